"""freeCodeCamp's format: a function `player(prev_play)`, with letters."""
