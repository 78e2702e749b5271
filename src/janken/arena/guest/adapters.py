"""Makes a `Player` of a bot in each format. It runs on Python 2.7 too.

`prepare` does what many matches can share, such as compiling, and an adapter then loads the bot for
one match. Each imports only what its own format needs.
"""
# ruff: noqa: F401, UP031

import re
import sys
import warnings
from importlib import import_module
from random import Random
from types import CodeType, ModuleType

from .mishaps import IllegalThrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from janken.rules import Rules

    # What a seat tells the guest about the bot and the match; see `hosting/launching.py`.
    Setup = dict[str, Any]

ON_PYTHON_2 = str is bytes  # type: ignore[comparison-overlap]

_SHAPES = ("rock", "paper", "scissors")
_LETTER_OF = {shape: shape[0].upper() for shape in _SHAPES}
_SHAPE_OF = {letter: shape for shape, letter in _LETTER_OF.items()}
_ACTION_OF = {shape: action for action, shape in enumerate(_SHAPES)}
_REWARDS = (0, 1, -1)  # by how far your action lies ahead of the opponent's
_OVERAGE_TIME = 60
# freeCodeCamp's first call has "" for the opponent's play, and it ignores a player that hands that
# back, at once or from its history. Here a throw cannot be skipped, so it is rock.
_OPENING_THROWS = 10
# OpenSpiel's bots were written for this many throws, and greenberg crashes if made for fewer.
_ROSHAMBO_THROWS = 1000
_IMPORTED_BY = {
    "janken": ("pickle", "janken.rules.model"),
    "kaggle": (".kaggle_package",),
    "rpscontest": (".python2.runtime",),
}


def prepare(setup):
    # type: (Setup) -> CodeType
    """Compile the bot, and import what its adapter will."""
    source, filename = setup["source"], setup["filename"]
    if ON_PYTHON_2:  # the source is now UTF-8, whatever its first lines declare
        source = "\xef\xbb\xbf" + re.sub(r"\A((?:.*\n)?[ \t]*#.*coding)[:=]", r"\1 ", source) + "\n"
    else:
        for module in _IMPORTED_BY.get(setup["adapter"], ()):
            import_module(module, __package__)
        if setup["python2"] is not None:
            from .python2.semantics import compile_python2

            return compile_python2(setup["python2"], filename)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return compile(source, filename, "exec", 0, True)


class _NativePlayer:
    """A class in janken's format, whose throws are checked and given their shapes' names."""

    def __init__(self, code, setup):
        # type: (CodeType, Setup) -> None
        import pickle

        self._rules = pickle.loads(bytes.fromhex(setup["rules"]))
        positional, named = _arguments_of(setup)
        make = _imported(code, setup)[setup["member"]]
        self._player = make(self._rules, Random(setup["seed"]), *positional, **named)

    def throw(self):
        # type: () -> str
        return legal_shape(self._player.throw(), self._rules, self._player.throw)

    def observe(self, opponent, you):
        # type: (str, str) -> None
        self._player.observe(opponent, you)


def legal_shape(thrown, rules, function=None):
    # type: (object, Rules, object) -> str
    """The name of the shape that was thrown."""
    if not isinstance(thrown, str):
        raise IllegalThrow(thrown, "a throw is the name of a shape", function)
    try:
        return rules.parse(thrown)
    except ValueError as error:
        allowed = str(error)
    raise IllegalThrow(thrown, allowed, function)


class KagglePlayer:
    """An agent, held to rules as strict as Kaggle's, so that one which passes here passes there."""

    def __init__(self, agent, throws, path, named):
        # type: (Callable[..., Any], int, str, dict[str, Any]) -> None
        from .kaggle_package import Struct

        self._agent, self._named, self._struct = agent, named, Struct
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
            "signs": len(_SHAPES),
            "tieRewardThreshold": 20,
            "__raw_path__": path,
        }

    def throw(self):
        # type: () -> str
        arguments = (self._struct(self._observation), self._struct(self._configuration))
        action = self._agent(*arguments[: self._takes], **self._named)
        if action is None:
            action = 0
        if isinstance(action, bool) or not isinstance(action, int) or action not in (0, 1, 2):
            raise IllegalThrow(action, "Kaggle takes only a plain int: 0, 1 or 2", self._agent)
        return _SHAPES[action]

    def observe(self, opponent, you):
        # type: (str, str) -> None
        self._observation["step"] += 1
        self._observation["reward"] += _REWARDS[_ACTION_OF[you] - _ACTION_OF[opponent]]
        self._observation["lastOpponentAction"] = _ACTION_OF[opponent]


def _load_kaggle(code, setup):
    # type: (CodeType, Setup) -> KagglePlayer
    from .kaggle_package import stand_in_for_the_package

    _look_beside_last(setup)
    stand_in_for_the_package()
    names = {}  # type: dict[str, Any]
    exec(code, names)
    member = setup["member"]
    callables = [names[member]] if member else list(filter(callable, names.values()))
    if not callables:
        raise LookupError("the file defines nothing that can be called")
    agent = callables[-1]
    positional, named = _arguments_of(setup)
    if member and isinstance(agent, type):
        agent, named = agent(*positional, **named), {}
    return KagglePlayer(agent, setup["throws"], setup["path"], named)


class _RpsContestPlayer:
    """A script that is run once a throw, in globals that last for the match."""

    def __init__(self, code, setup):
        # type: (CodeType, Setup) -> None
        _look_beside_last(setup)
        self._code = code
        self._names = {"__name__": "__builtin__", "__file__": setup["path"], "input": ""}
        if not ON_PYTHON_2:
            from .python2.runtime import install

            self._names["__builtins__"] = install(translated=setup["python2"] is not None)

    def throw(self):
        # type: () -> str
        exec(self._code, self._names)
        if "output" not in self._names:
            raise IllegalThrow(None, 'it did not set output; note that __name__ is not "__main__"')
        return _shape_of_letter(self._names["output"])

    def observe(self, opponent, you):
        # type: (str, str) -> None
        self._names["input"] = _LETTER_OF[opponent]


class FreeCodeCampPlayer:
    """A function that is told the opponent's last letter, and returns its own."""

    def __init__(self, function, *positional, **named):
        # type: (Callable[..., Any], object, object) -> None
        self._function, self._positional, self._named = function, positional, named
        self._previous = ""
        self._thrown = 0

    def throw(self):
        # type: () -> str
        letter = self._function(self._previous, *self._positional, **self._named)
        self._thrown += 1
        if self._thrown <= _OPENING_THROWS and isinstance(letter, str) and not letter:
            return "rock"
        return _shape_of_letter(letter, self._function)

    def observe(self, opponent, you):
        # type: (str, str) -> None
        self._previous = _LETTER_OF[opponent]


def _load_fcc(code, setup):
    # type: (CodeType, Setup) -> FreeCodeCampPlayer
    positional, named = _arguments_of(setup)
    function = _imported(code, setup)[setup["member"] or "player"]
    return FreeCodeCampPlayer(function, *positional, **named)


class _OpenSpielPlayer:
    """One of the RoShamBo competitions' bots. They draw on the C library's `random()`."""

    def __init__(self, code, setup):
        # type: (CodeType, Setup) -> None
        pyspiel, throws = import_module("pyspiel"), setup["throws"]
        game = "repeated_game(stage_game=matrix_rps(),num_repetitions=%d)" % throws
        self._state = pyspiel.load_game(game).new_initial_state()
        self._bot = pyspiel.make_roshambo_bot(0, setup["member"], max(throws, _ROSHAMBO_THROWS))

    def throw(self):
        # type: () -> str
        action = self._bot.step(self._state)  # type: int
        return _SHAPES[action]

    def observe(self, opponent, you):
        # type: (str, str) -> None
        self._state.apply_actions([_ACTION_OF[you], _ACTION_OF[opponent]])


def _imported(code, setup):
    # type: (CodeType, Setup) -> dict[str, Any]
    """Run the bot as an imported module, and return its globals."""
    sys.path.insert(0 if setup["beside_first"] else len(sys.path), setup["home"])
    module = sys.modules["janken_bot"] = ModuleType("janken_bot")
    module.__file__ = setup["path"]
    exec(code, vars(module))
    return vars(module)


def _look_beside_last(setup):
    # type: (Setup) -> None
    """Let the bot import from beside it and from the user's folder, but after the libraries."""
    last = [path for path in (setup["home"], setup["users_folder"]) if path not in setup["hidden"]]
    sys.path[:] = [path for path in sys.path if path not in last] + last


def _arguments_of(setup):
    # type: (Setup) -> tuple[tuple[Any, ...], dict[str, Any]]
    """What the user wrote in the brackets of `bot.py:Bot(order=3)`."""
    if not setup["arguments"]:
        return (), {}
    from ast import literal_eval

    positional, named = literal_eval(setup["arguments"])
    return positional, named


def _shape_of_letter(letter, function=None):
    # type: (Any, object) -> str
    if not isinstance(letter, (str, type(b"".decode()))) or letter not in _SHAPE_OF:
        raise IllegalThrow(letter, 'a throw is "R", "P" or "S"', function)
    return _SHAPE_OF[letter]


ADAPTERS = {
    "janken": _NativePlayer,
    "kaggle": _load_kaggle,
    "rpscontest": _RpsContestPlayer,
    "fcc": _load_fcc,
    "openspiel": _OpenSpielPlayer,
}  # type: dict[str, Callable[[CodeType, Setup], Any]]
