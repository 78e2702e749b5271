"""Watches the files that a bot opens. It runs on Python 2.7 too.

Each file is noted, so that a log can tell whether it has changed. And a write that would change one
of the user's is stopped before it happens, on the terms that `hosting/scratch.py` sets.
"""
# ruff: noqa: F401

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# In the seat's folder: for each file a letter, its path and a zero byte; and the path at which the
# bot was stopped, which is empty where not all its writes could be heard.
OPENED, STOPPED = "opened", "stopped"
READ, WROTE = b"r", b"w"
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

_MOST_NOTES = 10000
_JANKEN = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_STANDARD_LIBRARY = os.path.dirname(os.path.abspath(os.__file__))
_NOT_THE_BOTS = (_JANKEN + os.sep, _STANDARD_LIBRARY + os.sep, "/dev/", "/proc/", "/sys/")
_encode, _decode = getattr(os, "fsencode", str), getattr(os, "fsdecode", str)  # type: Any, Any

# What a call does to a path: it changes the file, even through a link; it removes or replaces the
# name alone; or it makes what is not there yet. A call's kind has a letter for each argument.
CHANGES, REPLACES, MAKES = "c", "r", "m"
_EVENTS = {"os.remove": "r", "os.rmdir": "r", "os.rename": "rr", "os.mkdir": "m", "os.link": "cm"}
_EVENTS.update({"os.symlink": "-m", "_winapi.CopyFile2": "-c", "shutil.rmtree": "c"})
_EVENTS.update(dict.fromkeys(["open", "os.truncate", "os.chmod", "os.utime"], "c"))
_STARTS_A_PROGRAM = {"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn"}


def watch(folder, guard):
    # type: (str, dict[str, Any] | None) -> None
    """With no `guard`, it only takes notes."""
    notes = open(os.path.join(folder, OPENED), "wb", 0)  # noqa: SIM115  # the bot may never end
    seen = set()  # type: set[bytes]
    end = os._exit

    def note(kind, path):
        # type: (bytes, str) -> None
        entry = kind + _encode(path) + b"\0"
        is_news = entry not in seen and len(seen) < _MOST_NOTES
        if is_news and not (is_installed(path) or path.startswith(_NOT_THE_BOTS)):
            seen.add(entry)
            notes.write(entry)

    def hear(event, arguments):
        # type: (str, tuple[Any, ...]) -> None
        if event in _STARTS_A_PROGRAM or (event == "import" and _writes_unheard(*arguments[:2])):
            cannot_hear()
        for place, does in enumerate(_EVENTS.get(event, "")):
            if does != "-" and not isinstance(arguments[place], int):
                path = _decode(arguments[place])
                path = path if os.path.isabs(path) else os.path.join(os.getcwd(), path)
                writes = event != "open" or arguments[2] & WRITING
                if writes and guard and not may_write(path, does, guard):
                    end(0)
                note(WROTE if writes else READ, os.path.normpath(path))

    def cannot_hear():
        # type: () -> None
        if guard and not guard["is_whole"]:
            stop(b"", guard)
            end(0)

    def watched_open(file, mode="r", *more, **named):
        # type: (Any, str, Any, Any) -> Any
        try:  # noqa: SIM105
            note(WROTE if set(mode) & set("wax+") else READ, os.path.abspath(_decode(file)))
        except (TypeError, ValueError):  # a descriptor, say, which must not harm the bot
            pass
        return plain_open(file, mode, *more, **named)

    for name, module in list(sys.modules.items()) if guard else ():
        if _writes_unheard(name, getattr(module, "__dict__", {}).get("__file__")):
            cannot_hear()
    if hasattr(sys, "addaudithook"):
        return sys.addaudithook(hear)
    cannot_hear()  # before Python 3.8, only `open` can be watched
    plain_open, sys.modules[object.__module__].open = open, watched_open  # type: ignore[attr-defined]


def may_write(path, does, guard):
    # type: (str, str, dict[str, Any]) -> bool
    """Whether this may be done to a full path. If not, the bot must be ended."""
    folder, name = os.path.split(path.rstrip(os.sep))
    real = os.path.join(os.path.realpath(folder), name)
    real = os.path.realpath(real) if does == CHANGES else os.path.normpath(real)
    is_a_stream = os.path.exists(real) and not (os.path.isfile(real) or os.path.isdir(real))
    changes_nothing = {CHANGES: is_a_stream, MAKES: os.path.lexists(real)}.get(does)
    is_shared = "__pycache__" in real or path.startswith(tuple(guard["shared"]))
    is_a_hard_link = guard["hard_links"] and os.path.isfile(real) and os.stat(real).st_nlink > 1
    is_its_own = within(real, guard["temporary"]) and not is_a_hard_link
    if changes_nothing or is_shared or is_its_own or _is_spelled_out(path, real, guard):
        return True
    stop(os.fsencode(real), guard)
    return False


def _is_spelled_out(path, real, guard):
    # type: (str, str, dict[str, Any]) -> bool
    """Whether the bot means a place outside the user's work, as a library does for its cache.

    That shows when it takes no notice of a mirror in which the place is a copy. A place that is
    newer than the run is one that such a write has made.
    """
    is_hidden = os.sep + "." in os.path.dirname(real)[len(guard["working"]) :]
    is_work = within(real, guard["working"]) and not is_hidden
    if is_work or within(path, guard["temporary"]) or not guard["is_mirrored"]:
        return False
    place = nearest_existing(real)
    return bool(place in guard["tried"] or os.lstat(place).st_ctime >= guard["since"])


def stop(path, guard):
    # type: (bytes, dict[str, Any]) -> None
    with open(os.path.join(guard["folder"], STOPPED), "wb") as file:
        file.write(path)


def within(path, folder):
    # type: (str, str) -> bool
    return bool(folder) and (path + os.sep).startswith(os.path.join(folder, ""))


def nearest_existing(path):
    # type: (str) -> str
    while not os.path.lexists(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path


def is_installed(path):
    # type: (str) -> bool
    return "site-packages" in path or "dist-packages" in path


def _writes_unheard(module, path):
    # type: (str, str | None) -> bool
    """Compiled code goes round the audit events, but NumPy and SciPy open files through Python."""
    is_compiled = bool(path and path.endswith((".so", ".pyd")) and is_installed(path))
    is_standard = module in ("_sqlite3", "_dbm", "_gdbm", "_multiprocessing")
    return is_standard or (is_compiled and not module.startswith(("numpy", "scipy")))
