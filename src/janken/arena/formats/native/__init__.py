"""janken's own format: a class with `throw` and `observe`."""
