"""What the adapters for Python files share."""

import sys
import warnings
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

from janken.arena.failures import IllegalThrow
from janken.arena.formats.botfile import BotFile
from janken.rules import CLASSIC

LETTER_OF = {shape: shape[0].upper() for shape in CLASSIC.shapes}
_SHAPE_OF = {letter: shape for shape, letter in LETTER_OF.items()}


@lru_cache(maxsize=64)
def compiled(file: BotFile) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        return compile(file.source, file.path, "exec", dont_inherit=True)


def import_file(file: BotFile) -> dict[str, Any]:
    """Run the file as an imported module, and return its globals."""
    module = sys.modules["janken_bot"] = ModuleType("janken_bot")
    module.__file__ = file.path
    exec(compiled(file), vars(module))
    return vars(module)


def shape_of_letter(letter: object, function: object = None) -> str:
    if not isinstance(letter, str) or letter not in _SHAPE_OF:
        raise IllegalThrow(letter, 'a throw is "R", "P" or "S"', function)
    return _SHAPE_OF[letter]
