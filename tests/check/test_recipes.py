"""How sources are built and started. Java and Rust are only asked for, since CI has neither."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from janken.check.programs import prepare
from janken.check.workspace import Scratch


@pytest.fixture
def recipe_for(folder, tmp_path, monkeypatch):
    for tool in ("javac", "rustc"):
        (tmp_path / tool).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    def recipe(name, data):
        Path(name).write_bytes(data)
        return prepare(name, folder, scratch)

    with Scratch() as scratch:
        yield recipe


MAIN = b"public static void main(String[] a) {}"


@pytest.mark.parametrize(
    ("source", "file", "main"),
    [
        (b"public record Day2() { MAIN }", "Day2.java", "Day2"),
        (b"enum Shape {}\ninterface Day2 { MAIN }\nclass Round {}", "ada.java", "Day2"),
        (b"public final class Day2 {\nrecord Round() {}\nMAIN\n}", "Day2.java", "Day2"),
        (b"/*\npublic class Old {\n*/ class Day2 { char c = '{'; MAIN }", "ada.java", "Day2"),
        (b"package aoc;\n  public class Day2 { MAIN }", "Day2.java", "aoc.Day2"),
    ],
)
def test_javas_main_class(recipe_for, source, file, main):
    recipe = recipe_for("ada.JAVA", source.replace(b"MAIN", MAIN))
    built = Path(recipe.builds[0][-1])
    assert (built.name, recipe.start.command[-1]) == (file, main)
    assert MAIN in built.read_bytes()


@pytest.mark.parametrize(("saved", "told"), [("utf-8", "UTF-8"), ("cp1252", "ISO-8859-1")])
def test_javac_is_told_an_encoding_that_fits(recipe_for, saved, told):
    (build,) = recipe_for("A.java", "// Zoë\nclass A { ".encode(saved) + MAIN + b"}").builds
    assert build[build.index("-encoding") + 1] == told


def test_a_lone_rust_file_is_tried_in_both_editions(recipe_for):
    first, second = recipe_for("day 2.rs", b"fn main() {}").builds
    assert "--edition=2021" in first and "--edition=2024" in second


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("DAY2.C", b"int main(void) { int new = 7; return new; }"),
        ("day2.C", b"namespace std {}\nint main() { return *new int(7); }"),
        ("DAY2.CC", b"int main() { return *new int(7); }"),
    ],
)
def test_c_under_a_name_in_capitals(recipe_for, name, source):
    recipe = recipe_for(name, source)
    subprocess.run(recipe.builds[0], check=True)
    assert subprocess.run(recipe.start.command).returncode == 7


@pytest.mark.parametrize("flags", [["-S"], pytest.param([], marks=pytest.mark.slow)])
def test_a_notebooks_tags_are_heeded(recipe_for, folder, flags):
    """With -S, Python finds no IPython."""
    tagged = {
        "print(1); 1 / 0": ["raises-exception"],
        "def (": ["raises-exception"],
        "print(2)": ["skip-execution"],
        "x = 3\nx": ["other"],
        "1 / 0": [],
        "print(4)": [],
    }
    cells = [{"cell_type": "code", "source": s, "metadata": {"tags": t}} for s, t in tagged.items()]
    _, *script = recipe_for("DAY2.IPYNB", json.dumps({"cells": cells}).encode()).start.command
    environment = os.environ | {"IPYTHONDIR": str(folder / "ipython")}
    done = subprocess.run([sys.executable, *flags, *script], capture_output=True, env=environment)
    assert done.stdout.split() == [b"1", b"3"]
    assert done.stderr == b"cell 5: ZeroDivisionError: division by zero\n"


@pytest.mark.parametrize("data", [b"", b"[]", b'{"worksheets": []}', b'{"cells": [{"cell_t'])
def test_a_damaged_notebook(recipe_for, data):
    _, *script = recipe_for("day2.ipynb", data).start.command
    done = subprocess.run([sys.executable, "-S", *script], capture_output=True, text=True)
    assert done.stderr.startswith("the notebook is damaged")
