"""Runs an rpscontest script. It runs on Python 2.7 too."""
# ruff: noqa: F401

import re

from ..adapting import LETTER_OF, compiled, look_beside_last, shape_of_letter
from ..mishaps import IllegalThrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from ..adapting import Setup

_ON_PYTHON_2 = str is bytes  # type: ignore[comparison-overlap]


class _RpsContestPlayer:
    def __init__(self, code, names):
        # type: (CodeType, dict[str, Any]) -> None
        self._code, self._names = code, names
        names["input"] = ""

    def throw(self):
        # type: () -> str
        exec(self._code, self._names)
        if "output" not in self._names:
            raise IllegalThrow(None, 'it did not set output; note that __name__ is not "__main__"')
        return shape_of_letter(self._names["output"])

    def observe(self, opponent, you):
        # type: (str, str) -> None
        self._names["input"] = LETTER_OF[opponent]


def prepare(setup):
    # type: (Setup) -> CodeType
    if _ON_PYTHON_2:  # the source is now UTF-8, whatever its first lines declare
        source = re.sub(r"\A((?:.*\n)?[ \t]*#.*coding)[:=]", r"\1 ", setup["source"])
        return compiled(dict(setup, source="\xef\xbb\xbf" + source + "\n"))
    from ..python2 import runtime, semantics  # now, for a fork server to load both just once

    if setup["python2"] is None:
        return compiled(setup)
    return semantics.compile_python2(setup["python2"], setup["filename"])


def load(code, setup):
    # type: (CodeType, Setup) -> _RpsContestPlayer
    look_beside_last(setup)
    names = {"__name__": "__builtin__", "__file__": setup["path"]}  # type: dict[str, Any]
    if not _ON_PYTHON_2:
        from ..python2 import runtime

        names["__builtins__"] = runtime.install(translated=setup["python2"] is not None)
    return _RpsContestPlayer(code, names)
