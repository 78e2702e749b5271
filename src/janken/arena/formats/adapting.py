"""What the adapters share. It runs on Python 2.7 too."""
# ruff: noqa: F401

import sys
import warnings
from types import CodeType, ModuleType

from .mishaps import IllegalThrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # What a seat tells the guest about the bot and the match; see `process/launching.py`.
    Setup = dict[str, Any]

SHAPES = ("rock", "paper", "scissors")
LETTER_OF = {shape: shape[0].upper() for shape in SHAPES}
_SHAPE_OF = {letter: shape for shape, letter in LETTER_OF.items()}


def compiled(setup):
    # type: (Setup) -> CodeType
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code = compile(setup["source"], setup["filename"], "exec", 0, True)  # type: CodeType
    return code


def imported(code, setup):
    # type: (CodeType, Setup) -> dict[str, Any]
    """Run the bot as an imported module, and return its globals. Modules beside it come first."""
    sys.path.insert(0, setup["home"])
    module = sys.modules["janken_bot"] = ModuleType("janken_bot")
    module.__file__ = setup["path"]
    exec(code, vars(module))
    return vars(module)


def look_beside_last(setup):
    # type: (Setup) -> None
    """Let the bot import from beside it and from the user's folder, but after the libraries."""
    last = [setup["home"], setup["users_folder"]]
    sys.path[:] = [path for path in sys.path if path not in last] + last


def arguments_of(setup):
    # type: (Setup) -> tuple[tuple[Any, ...], dict[str, Any]]
    """What the user wrote in the brackets of `bot.py:Bot(order=3)`."""
    if not setup["arguments"]:
        return (), {}
    from ast import literal_eval

    positional, named = literal_eval(setup["arguments"])
    return positional, named


def shape_of_letter(letter, function=None):
    # type: (Any, object) -> str
    if not isinstance(letter, (str, type(b"".decode()))) or letter not in _SHAPE_OF:
        raise IllegalThrow(letter, 'a throw is "R", "P" or "S"', function)
    return _SHAPE_OF[letter]
