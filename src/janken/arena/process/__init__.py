"""Runs other people's bots in processes of their own.

    worker (`seat`, `hosts`)  --socket-->  host (`host`)  --fork-->  one match of one bot (`guest`)

A host loads Python and the bot's libraries once, and forks a guest for each match. The worker
then talks to the guest directly, over four pipes. The host kills its guests when it is told to,
and when its socket closes, so nothing outlives a worker, however that ends.
"""
