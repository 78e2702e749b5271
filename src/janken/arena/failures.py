"""Why a player forfeits, and at which line of its own code."""

import os
import re
import signal
import traceback

from janken.errors import InputError
from janken.rules import Rules
from janken.text import printable, quote

LONGEST_DETAIL = 300


class Failure(Exception):
    """A player cannot go on. The reason is short and stable; the detail is for its author."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = printable(reason), printable(detail[:LONGEST_DETAIL])


class IllegalThrow(Exception):
    """What a bot threw, what is allowed, and the function that returned it, if one did."""

    def __init__(self, thrown: object, allowed: str, function: object = None) -> None:
        super().__init__(allowed)
        self.shown = quote(thrown) if isinstance(thrown, str) else repr(thrown)[:LONGEST_DETAIL]
        self.code = getattr(function, "__code__", None)


def legal_shape(thrown: object, rules: Rules, function: object = None) -> str:
    """The name of the shape that was thrown."""
    if not isinstance(thrown, str):
        raise IllegalThrow(thrown, "a throw is the name of a shape", function)
    try:
        return rules.parse(thrown)
    except InputError as error:
        raise IllegalThrow(thrown, str(error), function) from None


def failure_from(error: BaseException, path: str, what: str = "") -> Failure:
    """An exception as a failure, placed at the deepest line that is in the bot's own file."""
    if isinstance(error, IllegalThrow):
        code = error.code
        place = _place(code.co_filename, code.co_firstlineno) if code else _place(path, None)
        return Failure(f"illegal throw {error.shown}{place}", str(error))
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == path]
    place = _place(path, lines[-1] if lines else None)
    try:
        detail = str(error)
    except Exception:  # the bot's own __str__
        detail = ""
    return Failure(f"{what or type(error).__name__}{place}", detail)


def failure_from_dump(what: str, dump: str, path: str, detail: str = "") -> Failure:
    """A hang or a crash as a failure, placed by what `faulthandler` wrote."""
    escaped = re.escape(path.encode("ascii", "backslashreplace").decode())
    deepest = re.search(rf'File "{escaped}", line (\d+)', dump)
    return Failure(what + _place(path, int(deepest[1]) if deepest else None), detail)


def timed_out(seconds: float) -> str:
    return f"timeout after {seconds:g} s"


def ending(status: int | None) -> str:
    """How a process ended, from its exit status, which is minus the signal if one ended it."""
    if status is None:
        return "crashed"
    if status >= 0:
        return f"exited with status {status}"
    return f"crashed ({signal.strsignal(-status)})"


def _place(path: str, line: int | None) -> str:
    name = os.path.basename(path)
    if not name:
        return ""
    return f" at {name}:{line}" if line else f" in {name}"
