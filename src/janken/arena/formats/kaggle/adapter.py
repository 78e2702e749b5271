"""Runs a Kaggle agent. It runs on Python 3.6 too.

It is as strict about throws as `kaggle-environments`, so a bot that passes here passes there.
"""

from types import CodeType

from ..adapting import SHAPES, arguments_of, compiled, look_beside_last
from ..mishaps import IllegalThrow
from .stand_in import Struct, get_score, stand_in_for_the_package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..adapting import Setup

_OVERAGE_TIME = 60
_ACTION_OF = {shape: action for action, shape in enumerate(SHAPES)}
_REWARD = {
    (opponent, you): int(get_score(yours, theirs))
    for opponent, theirs in _ACTION_OF.items()
    for you, yours in _ACTION_OF.items()
}

prepare = compiled


class KagglePlayer:
    def __init__(
        self, agent: "Callable[..., Any]", throws: int, path: str, named: "dict[str, Any]"
    ):
        self._agent, self._named = agent, named
        self._takes = 2
        if hasattr(agent, "__code__"):
            parameters = agent.__code__.co_varnames[: agent.__code__.co_argcount]
            self._takes = len([name for name in parameters if name not in named])
        self._observation = {"remainingOverageTime": _OVERAGE_TIME, "step": 0, "reward": 0}
        self._configuration = {
            "episodeSteps": throws + 1,
            "actTimeout": 1,
            "runTimeout": 1200,
            "agentTimeout": _OVERAGE_TIME,
            "signs": len(SHAPES),
            "tieRewardThreshold": 20,
            "__raw_path__": path,
        }

    def throw(self) -> str:
        arguments = (Struct(self._observation), Struct(self._configuration))
        action = self._agent(*arguments[: self._takes], **self._named)
        if action is None:
            action = 0
        if isinstance(action, bool) or not isinstance(action, int) or action not in (0, 1, 2):
            raise IllegalThrow(action, "Kaggle takes only a plain int: 0, 1 or 2", self._agent)
        return SHAPES[action]

    def observe(self, opponent: str, you: str) -> None:
        self._observation["step"] += 1
        self._observation["reward"] += _REWARD[opponent, you]
        self._observation["lastOpponentAction"] = _ACTION_OF[opponent]


def load(code: CodeType, setup: "Setup") -> KagglePlayer:
    look_beside_last(setup)
    stand_in_for_the_package()
    names: dict[str, Any] = {}
    exec(code, names)
    member = setup["member"]
    callables = [names[member]] if member else list(filter(callable, names.values()))
    if not callables:
        raise LookupError("the file defines nothing that can be called")
    agent = callables[-1]
    positional, named = arguments_of(setup)
    if member and isinstance(agent, type):
        agent, named = agent(*positional, **named), {}
    return KagglePlayer(agent, setup["throws"], setup["path"], named)
