"""Where a solution finds its guide, and how it is started."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from janken.check import check, check_all, inside
from janken.check.inputs import missing_file
from janken.check.programs import prepare
from janken.check.workspace import Scratch
from tests.check.solutions import PYTHON, guide, needs, put, solution
from tests.helpers import PART_1

pytestmark = pytest.mark.slow

OPEN = 'open("input.txt")'
NO_FINAL_NEWLINE = (".splitlines()", '.split("\\n")')  # right only if the owner's form is found


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def assert_right(top, name, **options):
    before = snapshot(top)
    report = check(name, **options)
    assert (report.verdict, report.reason) == ("right", None), report
    assert report.runs <= 60
    assert snapshot(top) == before
    return report


@pytest.mark.parametrize(
    ("reads", "kept_in"),
    [
        ("< input.txt", "day2/input.txt"),
        ("< day2/mine", "day2/mine"),
        ("< inputs/02.in", "inputs/02.in"),
        ('< "${0%.sh}.txt"', "day2/solve.txt"),
        ("< HERE/inputs/2.txt", "inputs/2.txt"),
        ('< "$1"', "day2/input.txt"),
        ("", "day2/input.txt"),
    ],
)
def test_the_guide_is_found(folder, reads, kept_in):
    """The solution is right only on the owner's form, in which each line ends in CRLF."""
    put(kept_in, guide(end="\r\n", last="\r\n", size=1200))
    put("day2/example.txt", "A Y\nB X\nC Z\n")
    changes = ("< input.txt", reads.replace("HERE", str(folder))), ("$a$b", "$a${b%?}")
    assert_right(folder, solution("sh", *changes, name="day2/solve.sh"))


@pytest.mark.parametrize(
    ("language", "path"),
    [("py", "C:\\\\Users\\\\me\\\\two.txt"), ("sh", "../data/two"), ("c", "in/day2.txt")],
)
def test_a_guide_that_is_not_there(folder, language, path):
    assert_right(folder, solution(language, ("input.txt", path)))
    assert not os.path.exists(path)


@pytest.mark.parametrize(
    "message",
    [
        "Error: ENOENT: no such file or directory, open 'in/2'",
        "java.io.FileNotFoundException: in/2 (No such file or directory)",
        "panic: open in/2: no such file or directory",
        "day2.sh: line 7: in/2: No such file or directory",
    ],
)
def test_the_file_that_an_error_names(message):
    assert missing_file(f"before\n{message}\nafter") == "in/2"


def test_an_example_that_is_asserted_on_is_left_alone(folder):
    put("input.txt", guide())
    put("small.txt", "A Y\nB X\nC Z\n")
    check_first = (
        "one = two = 0",
        'assert open("small.txt").read().count(" ") == 3\none = two = 0',
    )
    assert_right(folder, solution("py", check_first))


def test_an_example_outside_the_working_folder_is_left_alone(folder):
    put("in/real", guide())
    put("in/few", "A Y\nB X\nC Z\n")
    tests_itself = "total=0", '[ "$(wc -l < ../in/few)" = 3 ] || exit 1; total=0'
    solution("sh", tests_itself, ("input.txt", "../in/real"), name="day2/a.sh")
    assert_right(folder, "a.sh", folder="day2")


@pytest.mark.parametrize("linked", ["work/in/input.txt", "work/in"])
def test_a_link_to_the_guide_is_not_written_through(folder, linked):
    put("private/input.txt", guide())
    Path(linked).parent.mkdir(parents=True)
    Path(linked).symlink_to(folder / ("private/input.txt" if linked.endswith("txt") else "private"))
    solution("sh", ("input.txt", "in/input.txt"), name="work/day2.sh")
    assert assert_right(folder, "day2.sh", folder="work").judged_on == "input.txt"


def test_what_it_writes_stays_in_the_copy(folder):
    put("input.txt", guide())
    put("notes.md", "mine")
    writes = f': > notes.md; : > "{folder}/notes.md"; total=0'
    assert_right(folder, solution("sh", ("total=0", writes)))


@pytest.mark.parametrize(
    ("working", "imports"),
    [(".", "from ..helper import read"), ("day2", "from helper import read")],
)
def test_a_helper_in_a_folder_above(folder, working, imports):
    put("aoc/.git/HEAD", "")
    put("aoc/helper.py", f"def read():\n    return {OPEN}")
    solution("py", (OPEN, "read()"), ("lines =", f"{imports}\nlines ="), name="aoc/day2/a.py")
    assert_right(folder, os.path.relpath("day2/a.py", working), folder=f"aoc/{working}")


def test_a_pasted_guide(folder):
    report = assert_right(folder, solution("py", (f"{OPEN}.read()", f'"""{guide()}"""')))
    assert "pasted" in report.notes[0]


def test_a_guide_that_is_pasted_into_a_module_in_another_folder(folder):
    put("data/two.py", f'TEXT = """{guide()}"""')
    name = solution("py", (f"lines = {OPEN}.read()", "from data.two import TEXT\nlines = TEXT"))
    assert "pasted" in assert_right(folder, name).notes[0]


def test_a_package_above_the_working_folder_is_copied(folder):
    """It says whether a script is a module."""
    put("package.json", '{"type": "module"}')
    solution("js", name="day2/a.js")
    with Scratch() as scratch:
        prepare("a.js", folder / "day2", scratch)
        assert scratch.path(folder / "package.json").exists()


@pytest.mark.parametrize("typed", ["bash day2.sh {}", "cat {} | bash day2.sh -", "day2.sh {}"])
def test_a_command(folder, typed):
    solution("sh", ("< input.txt", '< <(cat "$1")'))
    assert_right(folder, typed)


def test_a_program_that_asks_for_its_file_is_given_a_command(folder):
    name = solution("py", (OPEN, 'open(input("Which file? "))'))
    assert check(name).reason.startswith("it asks a question")
    assert_right(folder, f"echo {{}} | python {name}")


def test_a_named_input(folder):
    name = solution("sh", ("< input.txt", '< <(cat "$(echo in)put" 2> /dev/null)'))
    assert check(name).verdict == "unchecked"
    assert_right(folder, name, input="input")


def notebook(*cells):
    cells = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return put("day2.ipynb", json.dumps({"cells": cells}))


def test_a_notebook(folder):
    """Its Python has no IPython."""
    venv.create(".venv")
    name = notebook("%%time\n" + PYTHON.partition("print")[0] + "one", "!echo hello\ntwo")
    assert assert_right(folder, name).parts == (1, 2)


def test_ipython_runs_the_cells(folder):
    """Only as far as a first run, since IPython is slow to start."""
    put("input.txt", "A Y\nB X\nC Z\n")
    writes = "%%writefile solve.py\n" + PYTHON.partition("\n")[2].partition("print")[0]
    cells = [writes, "%%bash\ncp input.txt copy", "lines = !cat copy", "%run -i solve.py", "len?"]
    name = notebook(*cells, "%pip install nothing-at-all\none", "%timeit print(two)", "1 / 0")
    script = Path(inside.__file__).with_name("notebook.py")
    environment = os.environ | {"IPYTHONDIR": str(folder / "ipython")}
    done = subprocess.run([sys.executable, script, name], capture_output=True, env=environment)
    assert done.stdout.decode().splitlines()[-2:] == ["15", "12"]
    assert done.stderr == b"cell 8: ZeroDivisionError: division by zero\n"


def test_a_c_program_with_a_helper(folder):
    put("lib/files.h", "#include <stdio.h>\nFILE *guide(void);")
    put("lib/files.c", '#include "files.h"\nFILE *guide(void) { return fopen("input.txt", "r"); }')
    put("day2/input.txt", guide())
    changes = ("<stdio.h>", '"files.h"'), ('fopen("input.txt", "r")', "guide()")
    assert_right(folder, solution("c", *changes, name="day2/main.c"))


def test_a_guide_that_is_compiled_in(folder):
    needs("cc")
    put("input.txt", '"' + guide(end="\\n", last="\\n") + '"')
    text = 'char text[] =\n#include "input.txt"\n;\nint main'
    opening = ('fopen("input.txt", "r")', 'fmemopen(text, sizeof text - 1, "r")')
    assert_right(folder, solution("c", ("int main", text), opening))


def test_a_class(folder):
    for student, last, changes in [
        ("ada", "", [NO_FINAL_NEWLINE]),
        ("bo", "\n", [NO_FINAL_NEWLINE]),
        ("cy", "\n", [("one = two = 0", "one = two =")]),
    ]:
        put(f"students/{student}/input.txt", guide(last=last))
        solution("py", *changes, name=f"students/{student}/day2.py")
        put(f"students/{student}/day1.py", "print('A', 'X', 'Z')")
    told = []
    reports = check_all(
        ["students"], mend=False, progress=lambda done, total: told.append((done, total))
    )
    assert [(report.solution, report.verdict) for report in reports] == [
        ("students/ada/day2.py", "right"),
        ("students/bo/day2.py", "wrong"),
        ("students/cy/day2.py", "unchecked"),
    ]
    assert told == [(1, 3), (2, 3), (3, 3)]


def test_a_solution_that_reads_its_argument_twice(folder):
    twice = "import fileinput\nlist(fileinput.input())\nlines = list(fileinput.input())\n"
    first = (
        "lines = " + OPEN + ".read().splitlines()\n",
        twice.replace("\nlist", "\nfirst = list"),
    )
    assert_right(folder, solution("py", first, ('print("Part 1:"', 'print(len(first), "Part 1:"')))


# It "compiles" any source to a program that prints part 1 of the in.txt that lay beside the source.
RUSTC = f"""\
#!{sys.executable} -S
import pathlib, sys
program, source = map(pathlib.Path, sys.argv[-2:])
try:
    lines = source.with_name("in.txt").read_text().splitlines()
except OSError:
    sys.exit(f"error: couldn't read `{{source.parent}}/in.txt`: No such file or directory")
program.write_text(f"#!/bin/sh\\necho {{sum(map({PART_1}.get, lines))}}")
program.chmod(0o755)
"""


def test_a_rust_file_beside_a_crate_is_not_the_crate(folder, tmp_path_factory, monkeypatch):
    tools = tmp_path_factory.mktemp("bin")
    for name, stand_in in {"rustc": RUSTC, "cargo": "#!/bin/sh\necho day 1: 24000"}.items():
        put(tools / name, stand_in).chmod(0o755)
    monkeypatch.setenv("PATH", str(tools), prepend=os.pathsep)
    put("Cargo.toml", '[package]\nname = "aoc"\nversion = "0.1.0"\nedition = "2021"')
    put("src/main.rs", "mod day1; mod day2; fn main() { day1::run() }")
    assert "cargo run -- 2" in check(put("src/day2.rs", "pub fn run() {}")).reason
    assert_right(folder, put("old/day2.rs", 'fn main() { solve(include_str!("in.txt")) }'))
