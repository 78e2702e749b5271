"""One match of one Python bot, in its own process. It runs on Python 2.7, and on 3.6 or later.

It answers with an empty line once the bot has loaded, and then with a line for each throw. After
each it reads a line with the opponent's shape.
"""
# ruff: noqa: F401, UP031

import json
import linecache
import os
import signal
import sys
import time
from importlib import import_module

from .adapters import ADAPTERS, ON_PYTHON_2, prepare
from .mishaps import describe
from .seeding import seed_everything, take_over_entropy
from .watching import watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from types import CodeType
    from typing import Any

    from .adapters import Setup

# In the seat's folder: what to run; what the bot raised; and where it was if it ended suddenly.
SETUP, FAILURE, DUMP = "setup.json", "failure.json", "dump.txt"
FAILED = b"\0"  # the answer that says to look for a failure

_clock = getattr(time, "monotonic", time.time)
exit_at_once = os._exit


def main(folder):
    # type: (str) -> None
    setup = read_setup(folder)
    if setup["import_path"]:
        sys.path[:] = setup["import_path"]
    preload(setup["libraries"])
    play(setup)


def read_setup(folder):
    # type: (str) -> Setup
    with open(os.path.join(folder, SETUP)) as file:
        setup = json.load(file)  # type: Setup
    if ON_PYTHON_2:
        text = type(b"".decode())
        setup = {k: v.encode("utf-8") if isinstance(v, text) else v for k, v in setup.items()}
    return setup


def preload(libraries):
    # type: (Iterable[str]) -> None
    take_over_entropy()
    seed_everything(0)  # for what a library draws as it is imported
    for library in libraries:
        try:  # noqa: SIM105
            import_module(library)
        except Exception:  # the bot will meet the same error, at its own line
            pass


def play(setup, code=None, set_the_trap=lambda: None):
    # type: (Setup, CodeType | None, Callable[[], None]) -> None
    """A fork server has the `code` ready, and a trap that the guest's own files need not meet."""
    folder, moved = setup["folder"], {setup["real_folder"]: setup["users_folder"]}
    prompts, answers = _take_the_standard_streams(setup["terminal"])
    _leave_a_dump_on_a_sudden_end(os.open(os.path.join(folder, DUMP), os.O_WRONLY | os.O_CREAT))
    # Tracebacks and debuggers are to show this source, which may be in no file of that name.
    lines = [line + "\n" for line in setup["source"].split("\n")]
    linecache.cache[setup["filename"]] = (0, None, lines, setup["filename"])
    sys.argv = [setup["path"]]
    watch(folder, None if setup["is_trapped"] else setup["guard"])
    set_the_trap()
    allowed, started = setup["loading_time"], _clock()
    try:
        os.chdir(setup["working_folder"])
        code = code or prepare(setup)
        sys.path[:] = [moved.get(path, path) for path in sys.path if path not in setup["hidden"]]
        seed_everything(setup["seed"])
        player = ADAPTERS[setup["adapter"]](code, setup)
        if _clock() - started > allowed:  # the seat may have been too busy to see that
            return give_up({"late": allowed}, folder, answers)
        os.write(answers, b"\n")
        allowed, started = setup["first_time"], _clock()
        for _ in range(setup["throws"]):
            shape = player.throw()
            if _clock() - started > allowed:
                return give_up({"late": allowed}, folder, answers)
            os.write(answers, (shape + "\n").encode("utf-8"))
            line = prompts.readline()
            if not line:
                break
            allowed, started = setup["timeout"], _clock()
            player.observe(line[:-1].decode("utf-8"), shape)
    except:  # noqa: E722  # Python 2 can raise what is no BaseException
        _, error, trace = sys.exc_info()
        give_up(describe(error, trace, setup["filename"]), folder, answers)  # type: ignore[arg-type]


def give_up(facts, folder, answers):
    # type: (dict[str, Any], str, int) -> None
    if ON_PYTHON_2:
        facts = {
            k: v.decode("utf-8", "replace") if isinstance(v, bytes) else v for k, v in facts.items()
        }
    with open(os.path.join(folder, FAILURE), "w") as file:
        json.dump(facts, file)
    try:  # noqa: SIM105
        os.write(answers, FAILED + b"\n")
    except OSError:
        pass


def _take_the_standard_streams(terminal):
    # type: (int | str | None) -> tuple[Any, int]
    """Keep the seat's two pipes from the bot, which prints to standard error and reads nothing."""
    prompts, answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
    if not isinstance(terminal, int):
        terminal = os.open(terminal or os.devnull, os.O_RDONLY)
    os.dup2(terminal, 0)
    os.dup2(2, 1)
    return prompts, answers


def _leave_a_dump_on_a_sudden_end(dump):
    # type: (int) -> None
    """That is on a crash, on `os._exit`, and when the seat ends a hang with SIGTERM."""
    guest = os.getpid()

    def exit_with_dump(status, frame=None):
        # type: (int, Any) -> None
        frame = frame or sys._getframe()
        while frame and os.getpid() == guest:  # as faulthandler writes it
            place = (frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name)
            line = '  File "%s", line %d in %s\n' % place
            os.write(dump, line if isinstance(line, bytes) else line.encode("utf-8", "replace"))
            frame = frame.f_back
        exit_at_once(status)

    vars(os)["_exit"] = exit_with_dump
    if ON_PYTHON_2:
        signal.signal(signal.SIGTERM, exit_with_dump)
        return
    import faulthandler

    faulthandler.enable(dump, all_threads=False)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGTERM, dump, all_threads=False, chain=True)
