"""What went wrong in a bot, as plain data that can leave its process. It runs on Python 2.7 too."""
# ruff: noqa: F401, UP031

import linecache
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import TracebackType
    from typing import Any

    Frame = tuple[str, int, str]  # a file, a line and a function

LONGEST_DETAIL = 300
_ARENA = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + os.sep
_MOST_FRAMES = 20
_MOST_CAUSES = 2


class IllegalThrow(Exception):
    """What a bot threw, what is allowed, and the function that returned it, if one did."""

    def __init__(self, thrown, allowed, function=None):
        # type: (object, str, object) -> None
        Exception.__init__(self, allowed)
        self.thrown = thrown
        self.code = getattr(function, "__code__", None)


def describe(error, trace, path):
    # type: (BaseException, TracebackType | None, str) -> dict[str, Any]
    """The error, placed at the deepest line that is in the bot's own file."""
    facts = {"detail": _message(error), "path": path, "line": None}  # type: dict[str, Any]
    if isinstance(error, IllegalThrow):
        if error.code:
            facts.update(path=error.code.co_filename, line=error.code.co_firstlineno)
        if isinstance(error.thrown, str):
            return dict(facts, thrown=error.thrown[:LONGEST_DETAIL])
        return dict(facts, what="illegal throw " + repr(error.thrown)[:LONGEST_DETAIL])
    frames = _frames(trace)
    if isinstance(error, SyntaxError) and error.filename == path and error.lineno:
        frames.append((path, error.lineno, "<module>"))
    lines = [line for filename, line, _ in frames if filename == path]
    return dict(
        facts,
        what=error.__class__.__name__,
        kinds=[kind.__name__ for kind in type(error).__mro__],
        line=lines[-1] if lines else None,
        traceback=_causes(error, _MOST_CAUSES) + format_stack(frames, _last_line(error)),
    )


def format_stack(frames, last_line, line_of=linecache.getline):
    # type: (list[Frame], str, Callable[[str, int], str]) -> str
    """A traceback as Python writes it, less janken's own frames."""
    lines = [
        '  File "%s", line %d, in %s' % frame + _indented(line_of(frame[0], frame[1]))
        for frame in frames
        if not frame[0].startswith((_ARENA, "<frozen "))
    ]
    if len(lines) > _MOST_FRAMES:
        half = _MOST_FRAMES // 2
        lines[half:-half] = ["  ... %d more frames ..." % (len(lines) - _MOST_FRAMES)]
    if not lines:
        return ""
    lines.insert(0, "Traceback (most recent call last):")
    lines.append(last_line)
    return "\n".join(lines)


def _frames(trace):
    # type: (TracebackType | None) -> list[Frame]
    frames = []
    while trace:
        code = trace.tb_frame.f_code
        frames.append((code.co_filename, trace.tb_lineno or code.co_firstlineno, code.co_name))
        trace = trace.tb_next
    return frames


def _causes(error, most):
    # type: (BaseException, int) -> str
    """The tracebacks of the errors that led to this one."""
    cause = getattr(error, "__cause__", None)
    if cause is None and not getattr(error, "__suppress_context__", True):
        cause = error.__context__
    if cause is None or not most:
        return ""
    stack = format_stack(_frames(cause.__traceback__), _last_line(cause))
    return stack and _causes(cause, most - 1) + stack + "\n\nThat led to:\n\n"


def _indented(line):
    # type: (str) -> str
    line = line.strip()[:LONGEST_DETAIL]
    return line and "\n    " + line


def _last_line(error):
    # type: (BaseException) -> str
    return ": ".join(filter(None, [error.__class__.__name__, _message(error)]))


def _message(error):
    # type: (BaseException) -> str
    try:
        return str(error)[:LONGEST_DETAIL]
    except Exception:  # the bot's own __str__
        return ""
