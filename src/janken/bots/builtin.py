"""The built-in players by name."""

from random import Random
from types import MappingProxyType
from typing import NamedTuple

from janken.bots import champion, simple
from janken.bots.simple import Player, PlayerClass
from janken.rules import Rules


class Builtin(NamedTuple):
    """Raise `revision` whenever a seed gives other throws, so that no log mixes old and new."""

    make: PlayerClass
    summary: str
    revision: int = 1


def _champion(rules: Rules, rng: Random) -> Player:
    return champion.Champion(rules, rng)  # only now is NumPy loaded


BUILTINS = {
    "champion": Builtin(
        _champion, "learns its opponent's habits and tricks; the strongest", champion.REVISION
    ),
    "random": Builtin(simple.Uniform, "throws every shape equally often, at random"),
    "nash": Builtin(simple.Nash, "throws the equilibrium, which cannot be beaten"),
    "rotate": Builtin(simple.Rotate, "throws the shapes in their order, round and round"),
    "copy": Builtin(simple.Copy, "throws the opponent's last shape"),
    "beat-last": Builtin(simple.BeatLast, "beats the opponent's last shape"),
    "frequency": Builtin(simple.Frequency, "beats the opponent's commonest shape"),
    "markov": Builtin(simple.Markov, "beats what most often followed the opponent's last shape"),
}

SUMMARIES = MappingProxyType({name: builtin.summary for name, builtin in BUILTINS.items()})
