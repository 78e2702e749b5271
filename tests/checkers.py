"""Runs the type checkers. For the four of Python, what counts is which lines they object to."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.helpers import ROOT

REFUSED = "  # refused"

_COMMANDS = {
    "mypy": ["--strict", "--cache-dir", os.devnull],
    "pyright": ["--pythonpath", sys.executable],
    "ty": ["check", "--python", sys.executable, "--output-format", "concise"],
    "pyrefly": ["check", "--python-interpreter-path", sys.executable, "--output-format=min-text"],
}
CHECKERS = list(_COMMANDS)

NODE_TOOLS = ROOT / ".venv/node/node_modules/.bin"
needs_tsc = pytest.mark.skipif(
    not (shutil.which("node") and NODE_TOOLS.exists()), reason="needs Node and npm"
)
SAME = """
type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? false : true) : false;
function same<A, B>(proof: Same<A, B>): void {}
"""


def tsc(*arguments):
    command = [NODE_TOOLS / "tsc", "--strict", "--module", "commonjs", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout


def union(values):
    return " | ".join(map(json.dumps, sorted(set(values))))


def objections(checker, folder):
    """The (file, line) of each error and warning in a folder's Python files, and the output."""
    (folder / "pyrefly.toml").write_text('python-version = "3.11"\n')
    files = sorted(path.name for path in folder.glob("*.py"))
    done = subprocess.run(
        [sys.executable, "-m", checker, *_COMMANDS[checker], *files],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"},
        check=False,
    )
    found = re.findall(r"(?m)(\w+\.py):(\d+)(?!\d|: note)", done.stdout)
    assert bool(done.returncode) == bool(found), done.stdout + done.stderr
    return {(name, int(line)) for name, line in found}, done.stdout


def assert_checked(checker, folder, lines):
    """The checker objects to the lines that end in REFUSED, and to nothing else in the folder.

    Where such a line holds the typo "rok", all that mypy says of it is short, and names it.
    """
    (folder / "baseline.py").write_text("\n".join(lines) + "\n", encoding="utf-8")
    marked = {("baseline.py", n) for n, line in enumerate(lines, start=1) if line.endswith(REFUSED)}
    found, output = objections(checker, folder)
    wrong = found ^ marked
    assert not wrong, [lines[n - 1] if name == "baseline.py" else (name, n) for name, n in wrong]
    for _, number in marked:
        if checker == "mypy" and "rok" in lines[number - 1]:
            said = "".join(re.findall(rf"(?m)^baseline.py:{number}:.*\n", output))
            assert "'rok'" in said
            assert len(said.encode()) < 2000, said[:500]


def literal(values):
    return f"Literal[{', '.join(map(repr, sorted(set(values))))}]"
