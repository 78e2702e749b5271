"""The `Player` protocol and the built-in players. Each of them plays any rule set."""

from janken.bots.player import Player

__all__ = ["Player"]
