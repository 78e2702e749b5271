"""A solution is judged as it stands: on the files that its owner has."""

import os

import pytest

from janken.check import check, check_class
from tests.check.functions import found
from tests.check.solutions import guide, put, solution
from tests.helpers import PART_1

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("folder")]

TOTAL = sum(map(PART_1.get, guide().splitlines()))
EXAMPLE = "A Y\nB X\nC Z\n"


def opening(path, name="day2.awk", slip=0):
    """A right part 1 in awk, which starts quickly, and fails as Python does on a missing file."""
    points = "".join(f'p["{kind}"] = {worth + slip}; ' for kind, worth in PART_1.items())
    reads = f'f = "{path}"; while ((got = (getline line < f)) > 0) total += p[line]'
    fails = 'if (got < 0) { print "No such file or directory: `" f "`" > "/dev/stderr"; exit 1 }'
    return put(name, f'BEGIN {{ {points}{reads}; {fails}; print "Part 1:", total + 0 }}')


@pytest.mark.parametrize(
    "path", ["inptu.txt", "/home/me/typo/input.txt", "day2\\\\input.txt", "data/input.txt"]
)
def test_it_opens_a_file_that_is_not_there(path):
    put("input.txt", guide())
    report = check(name := opening(path), mend=False)
    (fault,) = report.faults
    assert (fault.id, fault.yours, fault.expected) == ("wrong-file", None, TOTAL)
    assert "there, but your guide is in input.txt; as it stands, it crashes" in fault.description
    assert "given a guide, its logic is right" in report.notes

    os.remove("input.txt")
    report = check(name)
    assert report.verdict == "right"
    assert report.notes[0].endswith("is not there, so this is a verdict on its logic")


def test_a_backslash_in_python():
    put("day2/input.txt", guide())
    name = solution("py", ("input.txt", "day2\\input.txt"), name="day2/a.py")
    if os.name != "nt":
        assert found(check(name, mend=False)) == [(1, "wrong-file"), (2, "wrong-file")]


def test_it_opens_the_example():
    put("input.txt", guide())
    put("example.txt", EXAMPLE)
    report = check(name := opening("example.txt"))
    assert [(fault.id, fault.yours) for fault in report.faults] == [("wrong-file", 15)]
    assert "it opens example.txt, which seems to be an example, but your" in str(report)
    assert report.answers[0].printed == "Part 1: 15"
    assert check(name, input="example.txt").verdict == "right"


def test_one_part_opens_the_example():
    put("input.txt", guide())
    put("small.txt", EXAMPLE)
    again = '2:", sum({"A Y": 4, "B X": 1, "C Z": 7}[r[:3]] for r in open("small.txt"))'
    assert found(check(solution("py", ('2:", two', again)), mend=False)) == [(2, "constant-answer")]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "it is empty"),
        ("1000\n2000\n\n3000\n", "it starts with '1000'"),
        ("Puzzle inputs differ by user.  Please log in.\n", "it starts with 'Puzzle inputs"),
    ],
)
def test_a_file_that_holds_no_rounds(text, said):
    put("input.txt", text)
    report = check(name := opening("input.txt"))
    assert found(report) == [(1, "wrong-file")]
    assert f"it opens input.txt, which holds no rounds: {said}" in str(report)
    assert "as it stands, it prints 'Part 1: 0'" in str(report)
    report = check(name, input="input.txt")
    assert report.verdict == "right"
    assert "holds no rounds" in report.notes[0]


def test_the_file_comes_first_and_then_the_logic():
    put("input.txt", "")
    assert found(check(opening("input.txt", slip=1))) == [(1, "wrong-file"), (1, "every-round-off")]


def test_one_line_of_the_guide_is_unlike_the_rest():
    put("input.txt", guide()[:399] + " " + guide()[399:])
    (fault,) = check(opening("input.txt")).faults
    assert fault.description.startswith("it opens input.txt, whose line 100 is not written as")


@pytest.mark.parametrize("working", [".", "day2"])
def test_a_path_that_is_good_from_the_folder_above(working):
    put("day2/input.txt", guide())
    name = opening("day2/input.txt", name="day2/a.awk")
    assert check(os.path.relpath(name, working), folder=working).verdict == "right"


def test_a_default_name_is_no_wrong_file():
    put("input.txt", guide())
    reads = 'open((__import__("sys").argv + ["in.txt"])[1])'
    assert check(solution("py", ('open("input.txt")', reads))).verdict == "right"


def test_a_guide_that_is_a_few_rounds_short():
    put("input.txt", guide(size=2497))
    report = check(opening("input.txt"))
    assert (report.verdict, "2,497 rounds" in report.notes[0]) == ("right", True)


def test_a_class_is_judged_on_its_logic():
    opening("input.txt", name="class/ada/day2.awk")
    put("class/ada/input.txt", "")
    solution("py", (".splitlines()", '.split("\\n")'), name="class/bo/day2.py")
    put("class/bo/input.txt", guide(last=""))
    ada, bo = check_class("class")
    assert (ada.part1, "holds no rounds" in ada.feedback) == ("right", True)
    assert (bo.part1, "right on the guide that was handed in" in bo.feedback) == ("wrong", True)
    assert "a guide that ends with a newline" in bo.feedback


@pytest.mark.parametrize("where", [".", "day2"])
def test_a_title_in_its_guide_stops_it(where):
    put(f"{where}/input.txt", f"# my input\n{guide()}")
    adds = f'sum({PART_1}[line.strip()] for line in open("input.txt"))'
    report = check(put(f"{where}/day2.py", f"print({adds})"), mend=False)
    assert [fault.id for fault in report.faults] == ["start-of-file"]


def test_a_note_says_that_it_needs_its_title():
    put("input.txt", f"# my input\n{guide()}")
    adds = f'sum({PART_1}[line.strip()] for line in open("input.txt").readlines()[1:])'
    report = check(put("day2.py", f"print({adds})"))
    assert report.verdict == "right"
    assert "it fails on a guide that starts with its first round" in report.notes
