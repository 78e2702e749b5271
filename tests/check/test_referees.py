"""`janken check` for a learner's own `WhoWins` type."""

import os
from pathlib import Path

import pytest

from janken.check import check
from janken.check.referees import is_referee
from tests.checkers import NODE_TOOLS, needs_tsc
from tests.helpers import EXAMPLES, janken, janken_json, write

pytestmark = needs_tsc

MOVE = 'type Move = "👊🏻" | "🖐🏾" | "✌🏽";\n'
BEATS = 'type Beats = { "👊🏻": "✌🏽"; "🖐🏾": "👊🏻"; "✌🏽": "🖐🏾" };\n'
WHO_WINS = """type WhoWins<A extends Move, B extends Move> =
  A extends B ? "draw" : Beats[B] extends A ? "win" : "lose";
"""
RIGHT = MOVE + BEATS + WHO_WINS
TESTS = """import { Expect, Equal } from "type-testing";
type test = Expect<
  Equal<WhoWins<"👊🏻", "🖐🏾">, "win">
>;
"""


@pytest.fixture(autouse=True)
def _compiler(folder, monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([str(NODE_TOOLS), os.environ["PATH"]]))


def test_the_lesson_is_right_with_no_note():
    report = check(EXAMPLES / "who_wins.ts")
    assert (report.verdict, report.notes) == ("right", ())


def test_unions_and_typos_are_notes():
    loose = RIGHT.replace("A extends Move,", "A,")
    shown = janken("check", write("day17.ts", TESTS + loose)).stdout
    assert "day17.ts: WhoWins is right" in shown
    assert 'WhoWins<"👊🏻", "👊🏻" | "🖐🏾"> gives draw,' in shown
    assert 'WhoWins<"rok", "🖐🏾"> compiles' in shown


@pytest.mark.parametrize("name", ["day17.d.ts", "DAY 17.mts"])
def test_files_as_people_keep_them(name):
    write("moves.ts", f"export {MOVE}")
    source = f'// @ts-nocheck\nimport type {{ Move }} from "./moves";\n{BEATS}{WHO_WINS}// done'
    Path(name).write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    assert check(name).verdict == "right"


@pytest.mark.parametrize(
    ("old", "new", "fault", "cell", "given"),
    [
        (
            "<A extends Move, B extends Move>",
            "<B extends Move, A extends Move>",
            "arguments-swapped",
            "👊🏻 🖐🏾",
            "lose",
        ),
        (
            "Beats[B] extends A",
            '[A, B] extends ["🖐🏾", "👊🏻"] | ["🖐🏾", "✌🏽"] | ["✌🏽", "👊🏻"]',
            "rule-backwards",
            "🖐🏾 👊🏻",
            "win",
        ),
        ('"draw"', "never", "wrong-cells", "✌🏽 ✌🏽", "never"),
        ('"draw"', "unknown", "wrong-cells", "👊🏻 👊🏻", "unknown"),
        ('"draw"', "any", "wrong-cells", "👊🏻 👊🏻", "any"),
        ('"draw"', '"tie"', "wrong-cells", "👊🏻 👊🏻", '"tie"'),
        ('"lose"', '"win" | "lose"', "wrong-cells", "🖐🏾 👊🏻", "lose | win"),
        ('| "✌🏽";', '| "✌";', "wrong-cells", "✌🏽 👊🏻", "refused"),
    ],
)
def test_a_wrong_type(old, new, fault, cell, given):
    write("day17.ts", TESTS + RIGHT.replace(old, new))
    (report,) = janken_json("check", "day17.ts", status=1)["solutions"]
    (found,) = report["faults"]
    assert (report["verdict"], found["id"], found["table"][cell]) == ("wrong", fault, given)


def test_the_grid_marks_the_wrong_cells():
    write("day17.ts", RIGHT.replace('"draw"', "never"))
    shown = janken("check", "day17.ts", status=1).stdout
    assert "rock [never, not draw] win lose" in " ".join(shown.split())
    assert "wrong in 3 of the nine" in janken("check", "day17.ts", "./day17.ts", status=1).stdout


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (RIGHT + "type Oops = ;", "does not compile: line 5"),
        (MOVE + "type WhoWins = unknown;", "not generic"),
        (TESTS + RIGHT.replace("A extends B", "Equal<A, B> extends true"), "'type-testing'"),
    ],
)
def test_what_cannot_be_judged(source, reason):
    report = check(write("day17.ts", source))
    assert report.verdict == "unchecked" and reason in report.reason


def test_the_projects_own_compiler_comes_first():
    os.makedirs("node_modules/.bin")
    os.chmod(write("node_modules/.bin/tsc", "#!/bin/sh\necho my own"), 0o755)
    os.mkdir("src")
    assert "my own" in check(write("src/day17.ts", RIGHT)).reason


def test_without_a_compiler(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "npm install" in janken("check", write("day17.ts", RIGHT), status=1).stdout


def test_a_solution_that_reads_a_guide_is_judged_as_one():
    assert not is_referee(Path(write("day2.ts", RIGHT + 'fs.readFileSync("input");')))
    assert not is_referee(Path(write("notes.ts", "// type WhoWins<A, B> = 0")))
