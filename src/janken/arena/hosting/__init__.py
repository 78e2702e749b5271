"""janken's side of a bot's process.

A `Seat` is the worker's end of one match of one bot. It keeps the clock, and talks to the bot's
process a line at a time, over its standard streams. That process is a program, or the *guest*,
which loads a Python bot through its format's adapter. It is started in one of two ways:

- A *fork server* loads Python and the bot's libraries once, and forks for each match. It kills its
  children when told to, and when its socket closes, so nothing outlives a worker.
- A *plain process* needs no `fork` and can have the terminal, but starts anew for each match.

Each seat has a temporary folder. The guest reads its setup there, and leaves its failure there.
`scratch.py` says where the bot itself plays.
"""
