"""Mistakes that beginners really make. Those in Python run on Windows too."""

import os
from pathlib import Path

import pytest

from janken.check import Answer, check
from tests.check.functions import found
from tests.check.solutions import guide, needs, put, solution
from tests.helpers import EXAMPLES, PART_1, PART_2, janken, janken_json

START = f'P1 = {PART_1}\nP2 = {PART_2}\nrounds = open("input.txt").read().splitlines()\n'
ONE, TWO = "sum(map(P1.get, rounds))", "sum(map(P2.get, rounds))"
GUIDE = "A Y\n" + guide()
TOTALS = [sum(map(table.get, GUIDE.splitlines())) for table in (PART_1, PART_2)]


@pytest.fixture(autouse=True)
def _guide(folder):
    put("input.txt", GUIDE)


def program(text, opens="input.txt", name="day2.py"):
    return put(name, START.replace("input.txt", opens) + text)


def test_the_evidence_comes_first():
    name, (one, two) = solution("sh", ('"$total"', '"Part 1: $total"')), TOTALS
    report = check(name)
    assert report.answers == (Answer(1, f"Part 1: {one}", one, one), Answer(2, None, None, two))
    assert str(report).splitlines()[1:3] == [
        f"  part 1: it prints 'Part 1: {one}'; on input.txt the answer is {one}",
        f"  part 2: no answer; on input.txt the answer is {two}",
    ]
    (report,) = janken_json("check", name, "--part", "both", status=1)["solutions"]
    assert report["answers"][1] == {"part": 2, "printed": None, "yours": None, "expected": two}
    assert [(fault["part"], fault["id"]) for fault in report["faults"]] == [(2, "missing-part")]


def test_a_function_with_no_return_in_a_folder_named_for_a_part():
    text = f"def second():\n    {TWO}\nprint({ONE})\nprint(second())"
    put("part2/input.txt", GUIDE)
    program(text, name="part2/day2.py")
    report = check("day2.py", folder="part2", mend=False)
    assert (found(report), report.answers[1].printed) == ([(2, "no-answer")], "None")
    program(f"print({ONE})", name="part2/day2.py")
    assert check("day2.py", folder="part2").verdict == "right"


def test_the_none_of_a_function_that_prints_is_no_answer():
    report = check(program(f"def main():\n    print({ONE})\nprint(main())"))
    assert (report.verdict, report.parts) == ("right", (1,))


@pytest.mark.parametrize("comment", ["# day 02", "# day 02, second try: part 2"])
def test_a_comment_turns_no_verdict(comment):
    text = f"{comment}\nprint('Score:', {ONE})\nprint('In all, that makes', {ONE})"
    report = check(program(text))
    assert (report.verdict, report.parts) == ("right", (1,))


@pytest.mark.slow
def test_one_total_twice_is_wrong_only_once_a_mend_shows_a_second_part(monkeypatch):
    monkeypatch.setattr("janken.check.mending.search.MOST_SECONDS", 600)  # on a slow machine too
    name = program(f"print({ONE})\nprint({ONE})")
    assert check(name, mend=False).verdict == "unchecked"
    report = check(name)
    assert found(report) == [(2, "part-1-for-part-2")]
    assert [edit.new for edit in report.mend] == [f"print({TWO})"]


def test_a_crash_is_told_with_its_message():
    (fault,) = check(program("del P1['B Z']\nprint(sum(P1[r] for r in rounds))"), mend=False).faults
    assert fault.description == "on B Z it crashes with 'KeyError: 'B Z''"


@pytest.mark.slow
def test_each_run_starts_from_a_clean_folder():
    cache = "import os\nkept = __file__ + '.kept'\nif not os.path.exists(kept):\n"
    cache += f"    print({ONE}, file=open(kept, 'w'))\nprint(open(kept).read())\n"
    assert check(program(cache + "os.remove(__file__)")).verdict == "right"
    name = program(cache)
    put("day2.py.kept", str(TOTALS[0]))
    assert "it prints your guide's answer whatever the probe" in check(name).reason


def test_a_hang_and_its_children_are_ended(folder, monkeypatch):
    psutil = pytest.importorskip("psutil")
    monkeypatch.setenv("RECORD", str(folder / "record"))
    child = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'], cwd='/')"
    text = f"import os, subprocess, sys\nprint({child}.pid, file=open(os.environ['RECORD'], 'a'))\n"
    report = check(put("day2.py", text + "import time; time.sleep(99)"), timeout=1)
    assert report.reason.startswith("it hangs")
    children = [int(pid) for pid in Path("record").read_text().split()]
    running = [p for p in psutil.process_iter(["status"]) if p.info["status"] != "zombie"]
    assert children
    assert not set(children) & {process.pid for process in running}


def test_a_path_in_the_source_and_a_command(folder):
    name = program(f"print({ONE})", opens=str(folder / "input.txt").replace("\\", "\\\\"))
    assert check(name).verdict == "right"
    put("piped.py", START.replace('open("input.txt")', '__import__("sys").stdin') + f"print({TWO})")
    assert check("python piped.py < {}").parts == (2,)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "change", "faults"),
    [
        ("js", ("one = 0", 'one = ""'), [(1, "joined-as-text")]),
        ("c", ("+ 4) % 3", "+ 1) % 3"), [(1, "negative-remainder")]),
    ],
)
def test_a_mistake_of_one_language(language, change, faults):
    assert found(check(solution(language, change), mend=False)) == faults


@pytest.mark.parametrize("printing", ['print one > "/dev/stderr"', 'print one > "out.txt"'])
def test_an_answer_that_goes_elsewhere(printing):
    needs("awk")
    points = "".join(f'$0 == "{kind}" {{ one += {worth} }}\n' for kind, worth in PART_1.items())
    assert check(put("day2.awk", f"{points}END {{ {printing} }}")).verdict == "right"


def test_the_two_examples_differ_in_one_line():
    right, wrong = (
        (EXAMPLES / name).read_text().splitlines()[1:]
        for name in ("solution.py", "solution_with_bug.py")
    )
    assert sum(one != other for one, other in zip(right, wrong, strict=True)) == 1


@pytest.mark.slow
def test_javascript_requires_its_own_module():
    needs("node")
    put("data.js", "module.exports = 12345;")
    report = check(put("day2.js", 'console.log(require("./data"));'))
    assert report.reason.endswith("\n12345")


@pytest.mark.slow
def test_c_that_does_not_compile_shows_the_compilers_error_in_its_row():
    names = solution("sh"), solution("c", ("int total = 0;", "int total = nought;"))
    assert "error: " in janken("check", *names, status=1).stdout.splitlines()[2]


def test_a_program_that_hides_its_guides_name_is_told_what_to_try():
    os.remove("input.txt")
    name = put("day2.py", "try:\n    open('IN'.lower())\nexcept OSError:\n    print('Oh no')")
    assert "name the file that it reads with --input" in check(name).reason
