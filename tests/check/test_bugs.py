"""Each usual mistake gets its id and the shortest guide that shows it."""

import itertools
import re

import pytest

from janken.check.probes import Form
from tests.check.functions import found, judged, python, run
from tests.check.solutions import RIGHT
from tests.helpers import PART_1

OUTCOME = "3 if a == b else 6 if b == (a + 1) % 3 else 0"
SHAPE_2 = "(a + b + 2) % 3 + 1"
ONLY_PART_1 = ('print("Part 2:", two)\n', "")
SPLIT = (".splitlines()", '.split("\\n")')


def looping(over):
    return [("in lines", f"in {over}"), ONLY_PART_1]


def each_round(statement):
    return ("    a, b =", f"    {statement}\n    a, b =")


def printing(total):
    return [('1:", one', f'1:", {total}')]


# The id, the part, the rounds in the shortest guide that shows it, and the changes.
BUGS = [
    ("outcome-inverted", 1, 1, ("b == (a + 1)", "a == (b + 1)")),
    ("columns-swapped", 1, 1, ("b == (a + 1)", "a == (b + 1)"), ("+= b + 1", "+= a + 1")),
    ("opponents-shape", 1, 1, ("one += b", "one += a")),
    ("win-draw-swapped", 1, 1, ("3 if a == b else 6", "6 if a == b else 3")),
    ("negative-remainder", 1, 1, (OUTCOME, "3 * (b - a + 1 if b - a < 2 else 0)")),
    ("negative-remainder", 2, 1, (SHAPE_2, "(a + b if a + b < 4 else 1) * (a + b > 0)")),
    ("higher-wins", 1, 1, ("b == (a + 1) % 3", "b > a")),
    ("outcome-left-out", 2, 1, (" + 3 * b", "")),
    ("part-1-shape", 2, 1, (SHAPE_2, "b + 1")),
    ("win-lose-reversed", 2, 1, ("a + b + 2", "a - b + 1")),
    ("draws-never-found", 1, 1, ("a == b", "line[0] == line[2]")),
    ("draws-never-found", 1, 1, (OUTCOME, "[0, 6, 0][(b - a) % 3]")),
    ("shapes-from-zero", 1, 1, ("+= b + 1 +", "+= b +")),
    ("scissors-worth-zero", 2, 1, (SHAPE_2, "(a + b) % 3")),
    ("no-wrap-around", 1, 1, ("(a + 1) % 3", "a + 1")),
    ("no-wrap-around", 2, 1, (SHAPE_2, "a + b")),
    ("always-true", 1, 1, ("b == (a + 1) % 3", "line == 'A Y' or 'B Z'")),
    ("fall-through", 1, 1, ("+= b + 1", "+= [6, 5, 3][b]")),
    ("one-round-wrong", 1, 1, each_round("one += line == 'B Y'")),
    ("two-rounds-wrong", 1, 1, each_round("one -= line in ('A Y', 'C Y')")),
    ("wrong-table", 2, 1, each_round("two += line[0] == 'B'")),
    ("every-round-off", 2, 1, each_round("two += 1")),
    ("shape-points", 1, 1, ("+= b + 1", "+= [1, 2, 4][b]")),
    ("outcome-points", 1, 1, ("else 6 if", "else 5 if")),
    ("first-line-dropped", 1, 1, *looping("lines[1:]")),
    ("last-line-dropped", 1, 1, *looping("lines[:-1]")),
    ("last-line-twice", 1, 1, *looping("lines + lines[-1:]")),
    ("only-first-round", 1, 2, *looping("lines[:1]")),
    ("every-other-round", 1, 2, *looping("lines[::2]")),
    ("equal-rounds-once", 1, 2, *looping("set(lines)")),
    ("long-guide", 1, 1001, *looping("lines[:1000]")),
    ("only-last-round", 1, 2, ("one +=", "one =+")),
    ("total-carried-over", 2, 1, ('2:", two', '2:", one + two')),
    ("total-lost", 2, 1, ("two +=", "lost =")),
    ("total-reset", 1, 2, each_round("one *= line != 'C Y'")),
    ("extra-points", 1, 1, *printing("one + 1")),
    ("overflow", 1, 60, *printing("one % 256")),
    ("constant-answer", 1, 1, *printing("12345")),
    ("part-1-for-part-2", 2, 1, ('2:", two', '2:", one')),
    ("no-answer", 1, 1, each_round("{'C Y': {}}.get(line, [0])[0]"), ONLY_PART_1),
    ("no-answer", 2, 1, ('print("Part 2', '[0]["B Y" in lines]\nprint("Part 2')),
    ("unnamed", 1, 2, *printing("one + sum(map(str.__eq__, lines, lines[1:]))")),
]


def assert_seen(solution, fault):
    """Run the solution by hand on the fault's guide, and compare both of the fault's numbers."""
    rounds = re.findall("[A-C] [X-Z]", fault.guide)
    assert fault.expected == sum(map(RIGHT[fault.part].get, rounds))
    printed = re.search(rf"Part {fault.part}: (-?\d+)", run(solution, fault.guide).out)
    assert fault.expected != fault.yours == (printed and int(printed[1]))


@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: f"{bug[0]}-{bug[1]}")
def test_a_bug(bug):
    name, part, rounds, *changes = bug
    report = judged(solution := python(*changes))
    assert (report.verdict, found(report)) == ("wrong", [(part, name)]), report
    (fault,) = report.faults
    assert len(fault.guide.splitlines()) == rounds
    assert_seen(solution, fault)
    assert not re.search(r"\bas (when|with|in|if it)\b|likely|[%=<>]|compared", fault.description)


BLANK_IS_A_DRAW = [SPLIT, each_round("if not line:\n        one += 3\n        continue")]
WHOLE_LINES = [(".splitlines()", '.split("\\n")[:-1]'), ("line[2]", "line[2:]")]


@pytest.mark.parametrize(
    ("name", "form", "cured_by", "changes"),
    [
        ("blank-line-scored", Form(), Form(after=""), BLANK_IS_A_DRAW),
        ("final-newline", Form(), Form(after=""), [SPLIT]),
        ("last-line-dropped", Form(after=""), Form(), WHOLE_LINES),
        ("line-ends", Form(between="\r\n", after="\r\n"), Form(), WHOLE_LINES),
        ("start-of-file", Form(before="\ufeff"), None, []),
    ],
)
def test_a_bug_on_the_owners_file_is_only_a_note_on_another(name, form, cured_by, changes):
    report = judged(solution := python(*changes), form)
    assert {fault.id for fault in report.faults} == {name}
    for fault in report.faults:
        assert fault.guide == f"{form.before}A X{form.after}"
        assert_seen(solution, fault)
    report = judged(solution, cured_by)
    assert report.verdict == "right"
    assert any(note.startswith("it fails on a guide") for note in report.notes) == bool(cured_by)


@pytest.mark.parametrize("between", [" ", ", "])
def test_a_guide_on_one_line(between):
    first, _ = judged(python(), Form(between=between)).faults
    assert first.description.startswith("on a guide that has all its rounds on one line it ")


@pytest.mark.parametrize("after", ["\n", ""])
@pytest.mark.parametrize("look_up", ["get(line, 0)", "__getitem__(line)"])
def test_lines_keep_their_newline(after, look_up):
    def solution(text, say):
        say(eval(f"sum(table.{look_up} for line in text.splitlines(True))", locals() | names))

    names = {"table": PART_1}
    assert found(judged(solution, Form(after=after), part=1)) == [(1, "newline-kept")]


def test_a_crash_on_the_final_newline_and_a_lost_sum_are_no_kept_newline():
    solution = python(SPLIT, ("one +=", "one ="), ONLY_PART_1)
    assert found(judged(solution, Form(after=""))) == [(1, "only-last-round")]


def test_points_that_are_joined_as_text():
    changes = [("one = two = 0", "one, two = '', 0"), ("b + 1 + outcome", "str(b + 1 + outcome)")]
    assert found(judged(python(*changes))) == [(1, "joined-as-text")]


def test_two_bugs_in_one_part_get_no_false_cause():
    solution = python(*looping("lines[1:]"), each_round("one -= line == 'B Z'"))
    (fault,) = judged(solution).faults
    assert fault.id == "unnamed"
    assert_seen(solution, fault)


@pytest.mark.parametrize(
    "rounds", ["[lines[i] for i in range(2500)]", "(lines + lines[-1:] * 2500)[:2500]"]
)
def test_a_solution_that_counts_on_2500_rounds(rounds):
    report = judged(python(*looping(rounds)))
    assert report.verdict == "right"
    assert "it fails on a guide that is much shorter than 2,500 rounds" in report.notes
    (fault,) = judged(solution := python(*looping(rounds), ("(a + 1) % 3", "a + 1"))).faults
    assert fault.id == ("no-wrap-around" if "range" in rounds else "unnamed")
    assert_seen(solution, fault)


def test_sixteen_bits_are_enough_for_a_real_guide():
    assert judged(python(*printing("one % 2**16"))).verdict == "right"


def test_a_bonus_that_carries_over():
    solution = python((f"outcome = {OUTCOME}", "if b == (a + 1) % 3: outcome = 6"), ONLY_PART_1)
    assert found(judged(solution)) == [(1, "no-answer")]


def test_a_total_that_differs_from_run_to_run_is_not_taken_for_a_time():
    luck = itertools.count()

    def solution(text, say):
        lines, slip = text.splitlines(), next(luck)
        say(sum(map(PART_1.get, lines)))
        say(sum(RIGHT[2][line] + slip * (line == "A X") for line in lines))

    assert [fault.part for fault in judged(solution).faults] == [2]


def test_a_hang_on_one_round():
    (fault,) = judged(
        python(each_round("if line == 'C Z': raise TimeoutError"), ONLY_PART_1)
    ).faults
    assert (fault.guide, fault.yours) == ("C Z\n", None)
    assert "hangs" in fault.description


def test_a_slow_solution_is_not_wrong():
    report = judged(python(each_round("if len(lines) > 999: raise TimeoutError")))
    assert report.reason == "on a long guide it hangs"


@pytest.mark.parametrize(
    ("change", "faults"),
    [
        (("line[2]", "line[1]"), [(1, "no-answer"), (2, "no-answer")]),
        (('2:", two', '2:", sum({}[line] for line in lines)'), [(2, "no-answer")]),
    ],
)
def test_a_crash_that_the_rounds_bring_about_is_wrong(change, faults):
    report = judged(solution := python(change))
    assert found(report) == faults
    assert_seen(solution, report.faults[0])


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (("one = two = 0", "one = two = nought"), "it crashes"),
        (each_round("import nothing_at_all"), "it crashes"),
        (('2:", two', '2:", tow'), "part 1 is right, but then it crashes"),
        (('print("Part 2', 'assert two == 12\nprint("Part 2'), "part 1 is right, but then"),
        (('print("Part 2', 'assert one == 12032\nprint("Part 2'), "it is right on your guide, but"),
    ],
)
def test_any_other_crash_is_unchecked(change, said):
    assert judged(python(change)).reason.startswith(said)
