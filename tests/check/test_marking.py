import csv
import os
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

from janken.check import check_class, left_out
from janken.check.programs import solutions_in
from tests.check.solutions import PYTHON, guide, put
from tests.helpers import JANKEN, PART_1, PART_2, janken, janken_json, wait_until

pytestmark = pytest.mark.slow


def awk(*parts, slip=0):
    """A solution that starts quickly."""
    cases = (f'$0 == "{r}" {{ s1 += {PART_1[r]} + {slip}; s2 += {PART_2[r]} }}\n' for r in PART_1)
    return "".join(cases) + "".join(f'END {{ print "Part {p}:", s{p} }}\n' for p in parts)


def archive(name, **files):
    with zipfile.ZipFile(put(name, ""), "w") as zipped:
        for inner, text in files.items():
            zipped.writestr(inner, text)


def grades(marks):
    return {mark.name: (mark.part1, mark.part2) for mark in marks}


@pytest.fixture
def mixed_class(folder):
    put("class/01_ada/day2.awk", awk(1, 2))
    put("class/02_bo/one.awk", awk(1, slip=1))
    put("class/02_bo/two.awk", awk(2))
    put("class/03_cy/day2.py", "def rock(:")
    put("class/=Zoë.awk", awk(1))
    put("class/day2.py.txt", PYTHON)
    archive("class/di.zip", **{"di/day2.awk": awk(1, 2), "__MACOSX/._day2.awk": ""})
    archive("class/ed.zip", **{"../day2.awk": awk(1, 2)})
    Path("class/flo").mkdir()
    put("class/.DS_Store", "")
    put("class/__MACOSX/x", "")


def test_every_hand_in_gets_a_row(mixed_class):
    arguments = ["check", "--class", "class", "--csv", "class/marks.csv"]
    rows = janken_json(*arguments, status=1)["hand_ins"]
    assert {row["name"]: (row["part1"], row["part2"]) for row in rows} == {
        "01_ada": ("right", "right"),
        "02_bo": ("wrong", "right"),
        "03_cy": ("unchecked", "unchecked"),
        "=Zoë": ("right", "missing"),
        "day2.py": ("unchecked", "unchecked"),
        "di": ("right", "right"),
        "ed": ("unchecked", "unchecked"),
        "flo": ("missing", "missing"),
    }
    feedback = {row["name"]: row["feedback"] for row in rows}
    assert "every round is worth 1 too much" in feedback["02_bo"]
    assert "SyntaxError" in feedback["03_cy"]
    assert "outside its folder" in feedback["ed"]
    assert Path("class/marks.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with open("class/marks.csv", encoding="utf-8-sig", newline="") as file:
        written = list(csv.DictReader(file))
    assert written == [{k: re.sub("^=", "'=", v) for k, v in row.items()} for row in rows]


def test_without_the_flag_each_entry_is_checked_or_left_out(mixed_class):
    reasons = {Path(one.path).name: one.reason for one in left_out(["class"])}
    checked = {path.relative_to("class").parts[0] for path in solutions_in(Path("class"))}
    entries = {path.name for path in Path("class").iterdir()} - {".DS_Store", "__MACOSX"}
    assert checked == entries - reasons.keys() == {"01_ada", "02_bo", "03_cy", "=Zoë.awk"}
    assert "it is an archive" in reasons["di.zip"]


def test_a_program_is_run_and_its_helper_is_not(folder):
    helper = PYTHON.replace("print", "if __name__ == '__main__': print")
    put("class/ada_101_5001_main-1.py", "from middle import *\nprint(one)\nprint(two + 1)")
    put("class/ada_101_5003_middle.py", "from helper import one, two")
    put("class/ada_101_5002_helper-1.py", helper)
    (mark,) = check_class("class")
    assert [report.solution for report in mark.reports] == ["main.py"]
    assert (mark.name, mark.part1, mark.part2) == ("ada_101", "right", "wrong")


def test_a_program_that_the_rounds_crash_is_wrong_and_not_missing(folder):
    put("class/ada.py", PYTHON.replace("line[2]", "line[1]"))
    assert grades(check_class("class")) == {"ada": ("wrong", "wrong")}


def test_two_parts_from_canvas(folder):
    for part in (1, 2):
        put(f"class/pupil_4412_9021{part}_part-{part}.awk", awk(part))
    (mark,) = check_class("class")
    assert (mark.name, mark.part1, mark.part2) == ("pupil_4412", "right", "right")
    assert [report.solution for report in mark.reports] == ["part-1.awk", "part-2.awk"]


def test_the_program_is_found_among_500_modules(folder):
    for n in range(500):
        put(f"class/ada/a{n}.py", f"import a{n // 2}")
    put("class/ada/day2.awk", awk(1, 2))
    (mark,) = check_class("class")
    assert [(one.solution, one.verdict) for one in mark.reports] == [("day2.awk", "right")]


def test_no_pupils_code_is_left_after_sigterm(folder):
    put("class/ada.sh", 'echo > "$RECORD"; exec sleep 100')
    temporary, record = folder / "tmp", folder / "record"
    temporary.mkdir()
    environment = os.environ | {"TMPDIR": str(temporary), "RECORD": str(record)}
    command = [*JANKEN, "check", "--class", "class", "--timeout", "100"]
    with subprocess.Popen(command, env=environment) as process:
        wait_until(record.exists, 60)
        process.terminate()
    assert (process.returncode, os.listdir(temporary)) == (130, [])


def test_everyone_is_judged_on_one_guide_in_one_spelling(folder):
    put("class/ada/day2.py", PYTHON.replace(".splitlines()", '.split("\\n")'))
    put("class/ada/input.txt", guide(last=""))
    assert grades(check_class("class")) == {"ada": ("wrong", "wrong")}
    put("class/guide.txt", guide(last="", size=2000))
    shown = janken("check", "--class", "class", "--guide", "class/guide.txt").stdout
    assert "1 of 1 hand-in right in both parts" in shown


def test_two_files_that_disagree_are_not_guessed_between(folder):
    put("class/ada/new.awk", awk(1, 2))
    put("class/ada/old.awk", awk(1, slip=1))
    told = []
    (mark,) = check_class("class", progress=lambda *counts: told.append(counts))
    assert (mark.part1, mark.part2, told) == ("unchecked", "right", [(1, 1)])
    assert "right in one file and wrong in another" in mark.feedback


def test_an_archive_past_the_limits_is_refused_in_its_own_row(folder, monkeypatch):
    monkeypatch.setattr("janken.hand_ins.MOST_FILES", 2)
    archive("class/ada.zip", a="", b="", c="")
    put("class/bo.awk", awk(1, 2))
    ada, bo = check_class("class")
    assert (ada.part1, bo.part1) == ("unchecked", "right")
    assert "at most 2 files" in ada.feedback


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ("a.py --csv marks.csv", 2, "go with --class"),
        ("a.py --class .", 2, "takes no SOLUTION"),
        ("--class gone", 1, "no such folder"),
        ("--class . --csv a.py", 1, "not replaced"),
        ("--class . --guide a.py", 1, "line 1"),
    ],
)
def test_bad_usage(folder, arguments, status, said):
    put("a.py", "print(1)")
    assert said in janken("check", *arguments.split(), status=status).stderr
