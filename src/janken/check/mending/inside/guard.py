"""Runs an edited program under the guard: `python guard.py SCRIPT ...`, or with `-m MODULE`.

It may write only inside its copy, and may neither start a process nor open a socket. An attempt
ends the process at once, so that no `except` can hide it. This stops accidents, and not attacks.
With JANKEN_STDIN, each byte of input asks for a run on that file, and a line of JSON answers it.
"""

from __future__ import annotations  # the solution's Python may be as old as 3.8

import io
import json
import os
import re
import runpy
import sys
from contextlib import suppress
from typing import Any, NoReturn

COPY, STDIN = os.environ["JANKEN_COPY"], os.environ["JANKEN_STDIN"]
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
STREAMS = (os.devnull, "/dev/stdout", "/dev/stderr")
# The audit events that change one file, those that change two, and those that are never allowed.
CHANGES_ONE = re.compile(r"os\.(remove|rmdir|mkdir|truncate|ch(?!dir)|utime|setx)|sqlite3.connect$")
CHANGES_TWO = re.compile(r"os\.(rename|link|symlink)")
FORBIDDEN = re.compile(r"os\.(system|exec|fork|.*spawn|start|kill)|(?i:.*process)|socket|.*dlsym")
UNAUDITED = re.compile(r"_(g?dbm|tkinter)$|(?!.*\b(lib-dynload|DLLs|numpy|pandas)\b).*\.(so|pyd)$")

written: list[str] = []
compiled: set[str] = set()


def refuse(*arguments: object, **keywords: object) -> NoReturn:
    os.write(2, b"PermissionError: refused by the guard")
    os._exit(1)


def note_change(path: Any) -> None:
    if isinstance(path, int) or not os.path.realpath(os.fsdecode(path)).startswith(COPY):
        refuse()
    written.append(path)


def hear(event: str, facts: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(facts[0], int) and facts[0] not in STREAMS:
        if facts[2] & WRITING or os.path.isdir(facts[0]):  # paths can start from an open folder
            note_change(facts[0])
    elif CHANGES_ONE.match(event) or CHANGES_TWO.match(event):
        for path in facts[: 2 if CHANGES_TWO.match(event) else 1]:
            note_change(path)
    elif FORBIDDEN.match(event):
        refuse()
    elif event == "compile" and str(facts[1]).startswith(COPY):
        compiled.add(facts[1])
    elif event == "import" and UNAUDITED.match(facts[1] or facts[0]):
        raise ImportError(f"{facts[0]} is machine code that does not open files through Python")


def run(words: list[str]) -> None:
    """As `python` would with these words after it."""
    if words[0] == "-m":
        sys.argv, sys.path[0] = words[1:], os.getcwd()
        runpy.run_module(words[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv, sys.path[0] = words[:], os.path.dirname(os.path.realpath(words[0]))
        runpy.run_path(os.path.abspath(words[0]), run_name="__main__")


def captured(words: list[str]) -> dict[str, Any]:
    os.closerange(0, 1)  # so that the next file to be opened is standard input
    given = os.open(STDIN, os.O_RDONLY)
    sys.stdin = os.fdopen(given, newline=None if os.name == "nt" else "\n", closefd=False)
    sys.stdout, sys.stderr = out, err = io.StringIO(), io.StringIO()
    status = 0
    try:
        run(words)
    except BaseException as error:
        status = int(not isinstance(error, SystemExit) or bool(error.code))
        err.write(type(error).__name__ * status)
    return {"status": status, "out": out.getvalue(), "err": err.getvalue()}


def run_again_and_again(words: list[str]) -> None:
    folder, imports = os.getcwd(), sys.path[:]
    requests, replies, _ = os.dup2(0, 100), os.dup2(1, 101), os.dup2(2, 1)  # beyond an `open(3)`
    while os.read(requests, 1):
        reply = {**captured(words), "sources": [*compiled], "wrote": bool(written)}
        written.clear()
        os.chdir(folder)
        sys.path[:] = imports
        for name, module in list(sys.modules.items()):  # the user's, and those that keep a stream
            file = getattr(module, "__dict__", {}).get("__file__", "")  # None for a bare folder
            if file is None or file in compiled or name in ("fileinput", "logging"):
                del sys.modules[name]
        os.write(replies, f"{json.dumps(reply)}\n".encode())


if __name__ == "__main__":
    sys.modules["IPython"] = None  # type: ignore[assignment]  # a notebook does without its sockets
    with suppress(ImportError):  # these raise no audit event
        os.mkfifo = os.mknod = vars(__import__("_posixsubprocess"))["fork_exec"] = refuse
    sys.addaudithook(hear)
    (run_again_and_again if STDIN else run)(sys.argv[1:])
