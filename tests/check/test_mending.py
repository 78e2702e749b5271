"""The mend, from a wrong program to the line to change."""

import json

import pytest

from janken.check import check
from janken.check.mending import search
from janken.check.probes import FULL, Form, Probe

pytestmark = pytest.mark.slow

GUIDE = Probe(FULL, Form()).text
SCORES = """\
def points(line):
    elf, me = "ABC".index(line[0]), "XYZ".index(line[2])
    return me + 1 + [3, 6, 0][(me - elf) % 3]
"""
WRONG_SCORES = SCORES.replace("[3, 6, 0]", "[3, 5, 0]")
THE_MEND = ("    return me + 1 + [3, 5, 0][(me - elf) % 3]", SCORES.splitlines()[-1])
PRINTS = 'print("Part 1:", sum(points(line) for line in open("input.txt")))\n'
JS_SCORES = """\
function points(line) {
  const elf = "ABC".indexOf(line[0]), me = "XYZ".indexOf(line[2]);
  return me + 1 + [3, 6, 0][(me - elf) % 3];
}
"""
JS_MEND = (JS_SCORES.splitlines()[2], "  return me + 1 + [3, 6, 0][(me - elf + 3) % 3];")
BOTH_PARTS = """\
import sys
one = two = 0
for line in sys.stdin:
    elf, me = "ABC".index(line[0]), "XYZ".index(line[2])
    one += me + 1 + [3, 6, 0][(me - elf) % 3]
    two += 3 * me + (elf + me + 2) % 3 + 1
print("Part 1:", one)
print("Part 2:", two)
"""


@pytest.fixture
def mend(folder, monkeypatch):
    """The mend of the first of some files, which must all be left as they were."""
    monkeypatch.setattr(search, "MOST_SECONDS", 600)  # however busy the machine is

    def mend(files, command=None):
        for name, text in {"input.txt": GUIDE, **files}.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        before = {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
        report = check(command or next(iter(files)))
        assert {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")} == before
        assert report.verdict == "wrong"
        return [(edit.path, edit.line, edit.old, edit.new) for edit in report.mend]

    return mend


def test_the_line_is_shown_as_its_owner_wrote_it(mend, folder):
    line = f'for line in open("{folder}/input.txt").readlines()[1:]:\t# año'
    source = (
        f"# coding: cp1252\n\f\n{SCORES}total = 0\n{line}\n\ttotal += points(line)\nprint(total)"
    )
    found = mend({"part1.py": source.replace("\n", "\r\n").encode("cp1252")})
    assert found == [("part1.py", 7, line, line.replace("[1:]", ""))]


def test_a_helper_in_a_package_is_mended_though_it_starts_with_a_byte_order_mark(mend):
    main = (
        "import fileinput\nfrom game import win\n"
        'print("Part 1:", sum(map(win.points, fileinput.input())))\n'
    )
    helper = "WIN = 5\n" + SCORES.replace("6", "WIN")
    found = mend({"main.py": main, "game/win.py": helper.encode("utf-8-sig")}, "python3 main.py {}")
    assert found == [("game/win.py", 1, "WIN = 5", "WIN = 6")]


def test_a_guide_that_is_pasted_into_the_code_keeps_the_lines_in_their_places(mend):
    prints = PRINTS.replace('open("input.txt")', "GUIDE.splitlines()")
    source = f'GUIDE = """{GUIDE}"""\n{WRONG_SCORES}{prints}'
    assert mend({"day2.py": source, "input.txt": "no guide"}) == [("day2.py", 2504, *THE_MEND)]


def test_a_bug_in_each_part_takes_two_edits(mend):
    source = BOTH_PARTS.replace("one +=", "one =").replace("3 * me", "2 * me")
    right = BOTH_PARTS.splitlines()
    assert [(line, new) for _, line, _, new in mend({"day2.py": source})] == [
        (5, right[4]),
        (6, right[5]),
    ]


def test_two_bugs_in_one_part_take_two_edits(mend):
    source = 'WINS = {\n"A": "Z",\n"B": "Y",\n"C": "X",\n}\n' + SCORES.replace(
        "[3, 6, 0][(me - elf) % 3]", "3 * (me == elf) + 6 * (WINS[line[0]] == line[2])"
    )
    assert mend({"day2.py": source + PRINTS}) == [
        ("day2.py", 2, '"A": "Z",', '"A": "Y",'),
        ("day2.py", 3, '"B": "Y",', '"B": "Z",'),
    ]


def test_a_bug_that_only_a_long_guide_shows_gets_no_mend_that_only_suits_short_ones(mend):
    line = PRINTS.replace('.txt")', '.txt").read(1000).splitlines()')
    assert mend({"day2.py": SCORES + line}) == [
        ("day2.py", 4, line.strip(), line.strip().replace("1000", ""))
    ]


def test_to_drop_the_wrong_part_is_no_mend(mend):
    source = SCORES + PRINTS + 'print("Part 2:", len(open("input.txt").read()) * 7)\n'
    assert mend({"day2.py": source}) == []


def test_edits_that_loop_for_ever_or_eat_memory_are_passed_over(mend):
    source = f"""{SCORES}
lines, total, nth, seen = open("input.txt").readlines(), 0, 0, []
while nth < len(lines):
    try:
        seen.append("." * 10 ** 3)
        total += points(lines[nth]) * 1
    except:
        pass
    nth += 1
print("Part 1:", total)
""".replace('line[0]), "XYZ".index(line[2])', 'line[0]), "XZY".index(line[2])')
    ((_, line, _, new),) = mend({"day2.py": source})
    assert (line, new) == (2, SCORES.splitlines()[1])


@pytest.mark.parametrize(
    "files",
    [
        {
            "day2.js": 'const points = require("./points");\nlet total = 0;\n'
            'require("readline").createInterface({ input: process.stdin })\n'
            '  .on("line", (line) => (total += points(line)))\n'
            '  .on("close", () => { console.log("Part 1:", total); process.exit(); });\n',
            "points.js": JS_SCORES + "module.exports = points;\n",
        },
        {
            "day2.js": 'import { readFile } from "node:fs/promises";\n'
            'import points from "./points.js";\n'
            'const text = await readFile(new URL("input.txt", import.meta.url), "utf8");\n'
            'console.log("Part 1:", text.match(/.+/g).map(points).reduce((a, b) => a + b));\n',
            "points.js": f"\ufeff{JS_SCORES}export default points;\n".replace("\n", "\r\n"),
            "package.json": '{"type": "module"}',
        },
        {
            "day2.js": 'const points = require("./points");\ntotal = 0;\n'
            'for (line of require("fs").readFileSync(0, "utf8").match(/.+/g)) {\n'
            '  console.log(line, "is the round that is being played, and I wish you luck");\n'
            "  total += points(line);\n}\n"
            'if (require.main === module) console.log("Part 1:", total);\n',
            "points.js": JS_SCORES + "module.exports = points;\n",
        },
    ],
    ids=["commonjs", "es-modules", "globals-and-much-output"],
)
def test_javascript_is_mended(mend, files):
    assert mend(files) == [("points.js", 3, *JS_MEND)]


@pytest.mark.parametrize("name", ["day2.py", "day2.js"])
def test_the_users_file_survives_beside_a_temporary_one_that_is_deleted(mend, tmp_path, name):
    own = tmp_path / "thesis.txt"
    own.write_text("mine")
    # This mend is tried late, after THESIS has been put in each place of TEMP.
    source = {
        "day2.py": f'import os\nTHESIS, TEMP = "{own}", "temp.txt"\nopen(TEMP, "w").close()\n'
        f"os.remove(TEMP)\n{SCORES}{PRINTS}",
        "day2.js": f'const fs = require("fs"), THESIS = "{own}", TEMP = "temp.txt";\n'
        f'fs.writeFileSync(TEMP, "");\nfs.unlinkSync(TEMP);\n{JS_SCORES.replace(*JS_MEND)}'
        'const lines = fs.readFileSync("input.txt", "utf8").match(/.+/g);\n'
        'console.log("Part 1:", lines.map(points).reduce((a, b) => a + b));\n',
    }[name]
    ((_, _, old, new),) = mend({name: source.replace("me + 1 + ", "me + ")})
    assert new.replace(" + 1", "") == old
    assert own.read_text() == "mine"


def test_a_notebook_is_mended_in_its_code_and_stays_json(mend):
    texts = {"markdown": WRONG_SCORES, "code": WRONG_SCORES + PRINTS}
    cells = [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in texts.items()]
    old, new = (f'    "{line}\\n",' for line in THE_MEND)
    found = mend({"day2.ipynb": json.dumps({"cells": cells}, indent=1)})
    assert found == [("day2.ipynb", 16, old, new)]


def test_a_solution_that_opens_the_example_is_given_the_real_guide(mend):
    line = PRINTS.replace("input", "example")
    found = mend({"day2.py": SCORES + line, "example.txt": "A Y\nB X\nC Z\n"})
    assert found == [("day2.py", 4, line.strip(), PRINTS.strip())]


def test_to_read_standard_input_in_the_place_of_a_file_is_no_mend(mend, monkeypatch):
    monkeypatch.setattr(search, "_DEAREST_IN_A_PAIR", 0)
    source = f"""{SCORES}score, name = 0, "out.txt"
open("out.txt", "w").write(open("input.txt").read().translate({{65: 67, 66: 67, 90: 89}}))
for line in open(name):
    score += points(line)
print("Part 1:", score)
"""
    assert not any("open(score)" in new for *_, new in mend({"day2.py": source}))


def test_to_print_the_parts_in_reverse_is_no_mend(mend):
    source = BOTH_PARTS.replace("Part 1:", "DAY02_1").replace('Part 2:", two', 'DAY02_2", one')
    ((_, line, _, new),) = mend({"day2.py": source})
    assert (line, new) == (8, 'print("DAY02_2", two)')


def test_to_drop_the_part_that_crashes_first_is_no_mend(mend):
    crashes = 'def two():\n    return [{}[line] for line in open("input.txt")]\nprint(two())\n'
    assert mend({"day2.py": SCORES + crashes + PRINTS}) == []


@pytest.mark.parametrize(
    "needs", ["import os; os.system('exit 0')\n", "import socket; socket.socket()\n"]
)
def test_a_solution_that_needs_what_the_guard_forbids_gets_no_search(mend, needs):
    assert mend({"day2.py": needs + WRONG_SCORES + PRINTS}) == []


def test_a_shell_command_gets_no_search(mend):
    assert mend({"day2.py": WRONG_SCORES + PRINTS}, "python3 day2.py | cat") == []


def test_the_search_stops_when_its_time_is_up(mend, monkeypatch):
    monkeypatch.setattr(search, "MOST_SECONDS", 0)
    assert mend({"day2.py": WRONG_SCORES + PRINTS}) == []


@pytest.mark.parametrize("lines", ["open('input.txt')", "open('input.txt').readlines()[1:]"])
def test_to_make_up_for_the_points_of_a_title_is_no_mend(mend, lines):
    source = f"total = 1\nfor line in {lines}:\n    total += ord(line[2]) - 87\n"
    source += "    total += 3 * ((ord(line[2]) - ord(line[0]) + 2) % 3)\nprint('Part 1:', total)\n"
    found = mend({"day2.py": source, "input.txt": f"# The guide\n{GUIDE}"})
    assert {new for _, line, _, new in found if line == 1} <= {"total = 0"}
    assert found or "[1:]" not in lines
