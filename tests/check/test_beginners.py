"""Mistakes that beginners really make. Those in Python run on Windows too."""

import os
from pathlib import Path

import pytest

from janken.check import Answer, check
from tests.check.solutions import guide, needs, put, solution
from tests.helpers import PART_1, PART_2, janken, janken_json

START = f'P1 = {PART_1}\nP2 = {PART_2}\nrounds = open("input.txt").read().splitlines()\n'
ONE, TWO = "sum(map(P1.get, rounds))", "sum(map(P2.get, rounds))"
GUIDE = "A Y\n" + guide()
TOTALS = [sum(map(table.get, GUIDE.splitlines())) for table in (PART_1, PART_2)]


@pytest.fixture(autouse=True)
def _guide(folder):
    put("input.txt", GUIDE)


def program(text, opens="input.txt", name="day2.py"):
    return put(name, START.replace("input.txt", opens) + text)


def found(report):
    return [(fault.part, fault.id) for fault in report.faults]


def test_the_evidence_comes_first():
    name = program(f'print("Part 1:", {ONE})')
    one, two = TOTALS
    assert check(name).answers == (
        Answer(1, f"Part 1: {one}", one, one),
        Answer(2, None, None, two),
    )
    assert janken("check", name).stdout.splitlines()[1:3] == [
        f"  part 1: it prints 'Part 1: {one}'; on input.txt the answer is {one}",
        f"  part 2: no answer; on input.txt the answer is {two}",
    ]
    (report,) = janken_json("check", name, "--part", "both", status=1)["solutions"]
    assert report["answers"][1] == {"part": 2, "printed": None, "yours": None, "expected": two}
    assert [(fault["part"], fault["id"]) for fault in report["faults"]] == [(2, "missing-part")]


def test_the_right_total_in_a_log_is_not_the_answer():
    loop = "total = 0\nfor r in rounds:\n    total += P1[r]\n    print('debug', total)\n"
    report = check(program(loop + "print('Answer:', P1[r])"))
    assert found(report) == [(1, "only-last-round")]
    assert report.answers[0].printed == f"Answer: {PART_1[GUIDE[-4:-1]]}"


@pytest.mark.slow
@pytest.mark.parametrize(("opens", "yours"), [("inptu.txt", None), ("example.txt", 15)])
def test_it_opens_another_file(opens, yours):
    put("example.txt", "A Y\nB X\nC Z\n")
    name = program(f"print({ONE})", opens)
    (fault,) = check(name).faults
    assert (fault.id, fault.yours, fault.expected) == ("wrong-file", yours, TOTALS[0])
    assert fault.description == f"it opens {opens}, but your guide is in input.txt"
    assert check(name, input=opens).verdict == "right"
    os.remove("input.txt")
    assert check(name).verdict == "right"


def test_one_part_opens_the_example():
    put("small.txt", "A Y\nB X\nC Z\n")
    again = f'print({ONE})\nrounds = open("small.txt").read().splitlines()\nprint({TWO})'
    assert found(check(program(again))) == [(2, "wrong-file")]


def test_a_default_name_is_no_wrong_file():
    reads = 'open((__import__("sys").argv + ["in.txt"])[1])'
    assert check(solution("py", ('open("input.txt")', reads))).verdict == "right"


def test_a_function_with_no_return_in_a_folder_named_for_a_part():
    text = f"def second():\n    {TWO}\nprint({ONE})\nprint(second())"
    put("part2/input.txt", GUIDE)
    program(text, name="part2/day2.py")
    report = check("day2.py", folder="part2")
    assert (found(report), report.answers[1].printed) == ([(2, "no-answer")], "None")
    program(f"print({ONE})", name="part2/day2.py")
    assert check("day2.py", folder="part2").verdict == "right"


def test_the_none_of_a_function_that_prints_is_no_answer():
    report = check(program(f"def main():\n    print({ONE})\nprint(main())"))
    assert (report.verdict, report.parts) == ("right", (1,))


@pytest.mark.parametrize("label", ["Part 2, following the elf:", "Part 2 player score:"])
def test_a_label_outranks_its_other_words(label):
    shapes = "sum(P2[r] - 3 * 'XYZ'.index(r[2]) for r in rounds)"
    report = check(program(f"print({ONE})\nprint({label!r}, {shapes})"))
    assert found(report) == [(2, "outcome-left-out")]


@pytest.mark.parametrize("first", ["A Y", "C X"])
def test_a_bonus_that_carries_over(first):
    put("input.txt", f"{first}\n{guide()}")
    loop = "total = 0\nfor r in rounds:\n    if P1[r] > 6:\n        bonus = 6\n"
    report = check(program(loop + "    total += 'XYZ'.index(r[2]) + 1 + bonus\nprint(total)"))
    assert (report.verdict, report.answers[0].yours > TOTALS[0]) == ("wrong", True)
    assert "crashes at day2.py:8 with" in report.faults[0].description


@pytest.mark.parametrize("last", ["\n", ""])
def test_lines_keep_their_newline(last):
    put("input.txt", guide(last=last))
    (fault,) = check(program('print(sum(P1.get(line, 0) for line in open("input.txt")))')).faults
    assert (fault.id, fault.yours) == ("newline-kept", 0)
    assert "prints 0: lines keep their newline" in fault.description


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


def test_a_mistyped_number_is_not_given_a_cause_that_the_source_lacks():
    (fault,) = check(program(f"P1['C X'] = 1\nprint({ONE})")).faults
    assert fault.id == "unnamed"
    assert "(one-round-wrong); or" in fault.description
    assert "(no-wrap-around)" in fault.description


@pytest.mark.slow
def test_javascript_joins_the_points_as_text():
    changes = ("one = 0", 'one = ""'), ("console.log(two);", "")
    report = check(solution("js", *changes))
    assert (found(report), report.parts) == ([(1, "joined-as-text")], (1,))


@pytest.mark.slow
def test_c_with_one_break_missing_gets_both_causes():
    switch = "switch ((b - 'X' - (a - 'A') + 4) % 3) {"
    switch += " case 1: more = 3; break; case 0: more = 0; case 2: more = 6; break; default: ; }"
    change = ("total += (b - 'X' - (a - 'A') + 4) % 3 * 3;", f"int more; {switch} total += more;")
    (fault,) = check(solution("c", change)).faults
    assert fault.id == "unnamed"
    assert "(always-true)" in fault.description
    assert "(fall-through)" in fault.description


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
