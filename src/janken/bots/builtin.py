"""The built-in players by name."""

from random import Random
from typing import NamedTuple

from janken.bots import simple
from janken.bots.player import Player, PlayerClass
from janken.rules import Rules


class Builtin(NamedTuple):
    make: PlayerClass
    summary: str


def _champion(rules: Rules, rng: Random) -> Player:
    from janken.bots.champion import Champion  # it loads NumPy

    return Champion(rules, rng)


BUILTINS = {
    "champion": Builtin(_champion, "learns its opponent's habits and tricks; the strongest"),
    "random": Builtin(simple.Uniform, "throws every shape equally often, at random"),
    "nash": Builtin(simple.Nash, "throws the equilibrium, which cannot be beaten"),
    "rotate": Builtin(simple.Rotate, "throws the shapes in their order, round and round"),
    "copy": Builtin(simple.Copy, "throws the opponent's last shape"),
    "beat-last": Builtin(simple.BeatLast, "beats the opponent's last shape"),
    "frequency": Builtin(simple.Frequency, "beats the opponent's commonest shape"),
    "markov": Builtin(simple.Markov, "beats what most often followed the opponent's last shape"),
}
