"""Kaggle's format: the file's last callable gets an observation, and returns 0, 1 or 2.

It is as strict about throws as `kaggle-environments`, so a bot that passes here passes there.
"""

import sys
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from janken.arena.failures import IllegalThrow
from janken.arena.formats.botfile import BotFile
from janken.arena.formats.files import compiled
from janken.rules import CLASSIC

PACKAGE = "kaggle_environments"
_UTILS = f"{PACKAGE}.envs.rps.utils"
_OVERAGE_TIME = 60


class _Fields(dict[str, Any]):
    """A dict whose keys are also attributes."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.update(fields)
        self.__dict__ = self


def _get_score(left_move: int, right_move: int) -> float:
    """1.0 if the left move wins, -1.0 if it loses, and else 0."""
    return float(CLASSIC.payoffs[int(right_move)][int(left_move)]) or 0


def _stand_in_for_the_package() -> None:
    """Make `get_score` importable from where Kaggle keeps it."""
    parts = _UTILS.split(".")
    inner: dict[str, object] = {"get_score": _get_score}
    for depth in range(len(parts), 0, -1):
        module = ModuleType(".".join(parts[:depth]))
        vars(module).update(inner, __path__=[])
        sys.modules[module.__name__] = module
        inner = {parts[depth - 1]: module}


class KaggleBot:
    def __init__(self, file: BotFile, throws: int) -> None:
        needs_more = any(name.startswith(PACKAGE) and name != _UTILS for name in file.imports)
        if not (needs_more and find_spec(PACKAGE)):
            _stand_in_for_the_package()
        names: dict[str, Any] = {}
        exec(compiled(file), names)
        callables = [names[file.member]] if file.member else list(filter(callable, names.values()))
        if not callables:
            raise LookupError("the file defines nothing that can be called")
        self._agent = callables[-1]
        self._takes = getattr(getattr(self._agent, "__code__", None), "co_argcount", 2)
        self._observation = {"remainingOverageTime": _OVERAGE_TIME, "step": 0, "reward": 0}
        self._configuration = {
            "episodeSteps": throws + 1,
            "actTimeout": 1,
            "runTimeout": 1200,
            "agentTimeout": _OVERAGE_TIME,
            "signs": len(CLASSIC.shapes),
            "tieRewardThreshold": 20,
            "__raw_path__": file.path,
        }

    def throw(self) -> str:
        arguments = (_Fields(self._observation), _Fields(self._configuration))
        action = self._agent(*arguments[: self._takes])
        if action is None:
            action = 0
        if isinstance(action, bool) or not isinstance(action, int) or action not in (0, 1, 2):
            raise IllegalThrow(action, "Kaggle takes only a plain int: 0, 1 or 2", self._agent)
        return CLASSIC.shapes[action]

    def observe(self, opponent: str, you: str) -> None:
        theirs, yours = CLASSIC.shapes.index(opponent), CLASSIC.shapes.index(you)
        self._observation["step"] += 1
        self._observation["reward"] += CLASSIC.payoffs[theirs][yours]
        self._observation["lastOpponentAction"] = theirs
