"""Whatever else a solution prints, the right one is right and a slip in either part is found."""

import itertools
import random

import pytest

from tests.check.functions import found, judged
from tests.helpers import PART_1, PART_2

THEIRS = {"A X": 4, "A Y": 1, "A Z": 7, "B X": 8, "B Y": 5, "B Z": 2, "C X": 3, "C Y": 9, "C Z": 6}
ADDRESSES = itertools.count(0x7F0000001230, 0x1110)


def printing(each, last, slips=(None, None)):
    """It prints `each` for every round and `last` at the end. A slip adds to a part's points."""

    def solution(text, say):
        one = two = theirs = mine = n = 0
        points, twos = [], []
        for n, line in enumerate(text.splitlines(), 1):
            mine = PART_1[line]
            one += mine + (slips[0](line, n) if slips[0] else 0)
            two += PART_2[line] + (slips[1](line, n) if slips[1] else 0)
            theirs += THEIRS[line]
            points.append(mine)
            twos.append(two)
            if each:
                say(each.format(line=line, n=n, mine=mine, one=one, two=two))
        figures = {"one": one, "two": two, "theirs": theirs, "mine": mine, "n": n, "index": n - 1}
        figures |= {"lead": one - theirs, "mean": one / n + 0.001, "bytes": 4 * n}
        figures |= {"far": 2 * one + 7, "farther": 3 * one + 7, "points": points}
        figures["log"], figures["twos"] = ("".join(f"{i}\n" for i in log) for log in (points, twos))
        figures["more"] = f"{n - 100}\n" if n > 100 else ""
        figures["dotted"] = f"{one:,}".replace(",", ".")
        figures["winner"] = "you win" if one > theirs else "the game is lost"
        figures["address"] = hex(next(ADDRESSES))
        say(last.format(**figures))

    return solution


def checked(each, last, slip=0, **terms):
    slips = [(lambda line, n: line == "C Y") if slip == part else None for part in (1, 2)]
    return judged(printing(each, last, slips), **terms)


BOTH = {
    "bare": ("", "{one}\n{two}"),
    "a tuple": ("", "({one},{two})"),
    "one label": ("", "Part 1: {one}\nPart 1: {two}"),
    "digits": ("", "Day 2, 2022\nanswer 1: {one} answer 2: {two}"),
    "no spaces": ("", "12:00:59 P1:{one}<br>P2:{two}<br>"),
    "labels after": ("", "{one} for part one, {two} for part two"),
    "headings": ("", "-- Part 1 --\n{n} rounds\n{one}\n-- Part 2 --\n{two}"),
    "questions": ("", "Part 1: what is your score?\n{one}\nPart 2: and now?\n{two}"),
    "titles": (
        "",
        "Part 1: Rock Paper Scissors\nPart 2: the same again\n\n{one} for part 1\n{two}",
    ),
    "times": ("", "{one} in {bytes} ms\n{two} {mean}s"),
    "the example": ("", "Part 1: 15\nPart 2: 12\nPart 1: {one}\nPart 2: {two}"),
    "a log": ("{line} is worth {mine} total {one}", "a {one}\nb {two}"),
    "lists": ("", "{points}\n{one}\n{points}\n{two}"),
    "labelled lists": ("", "Part 1 points: {points}\n{one}\nPart 2 points: {points}\n{two}"),
    "a count on long guides": ("", "{more}{one}\n{two}"),
    "dashes": ("", "part1-{one}\npart2-{two}"),
    "a bare log": ("{mine}", "{one}\n{two}"),
    "a log between": ("", "{one}\n{log}{two}"),
    "a log before each": ("{mine}", "{one}\n{log}{two}"),
    "two running totals": ("{one}", "{one}\n{twos}{two}"),
    "running totals alone": ("{one}", "{twos}"),
    "decimals": ("", "{one}.0\n{two}.0"),
}
PART_1_ONLY = {
    "the opponent's score": ("", "{one} {theirs}"),
    "players": ("", "Player 1: {theirs}\nPlayer 2: {one}"),
    "a count": ("", "{n}\n{one}"),
    "the last index": ("", "{one} {index}"),
    "an average": ("", "{one}\n{mean}"),
    "a count of errors": ("", "Score: {one}\nInvalid lines: 0"),
    "a count of bytes": ("", "{one}\n{bytes} bytes"),
    "the total under another label": ("", "Score: {one}\nYour total is {one}"),
    "the lead": ("", "{one}\n{lead}"),
    "a running total": ("total {one}", ""),
    "points and a running total": ("{mine}\n{one}", "{one}"),
    "a running total and points": ("{one}\n{mine}", "{one}"),
    "a log, then the opponent's": ("", "{one}\n{log}{theirs}"),
    "thousands": ("", "{one:,}"),
    "a last round": ("", "Score: {one}\nlast round: {mine}"),
    "words that change": ("", "{winner} with {one}"),
}


@pytest.mark.parametrize("style", BOTH | PART_1_ONLY)
def test_a_way_to_print(style):
    each, last = (BOTH | PART_1_ONLY)[style]
    parts = (1, 2) if style in BOTH else (1,)
    report = checked(each, last)
    assert (report.verdict, report.parts) == ("right", parts), report
    for part in parts:
        report = checked(each, last, slip=part)
        seen = [(f.part, f.guide, f.yours - f.expected) for f in report.faults]
        assert (seen, report.parts) == ([(part, "C Y\n", 1)], parts), report


@pytest.mark.parametrize("last", ["{one}{two}", "Part 1{one}\nscore2{two}", "{dotted}\n{two}"])
def test_answers_that_are_hard_to_make_out(last):
    report = checked("", last)
    assert (report.verdict, report.parts) == ("right", (1, 2))


def test_a_stale_label_is_a_note():
    report = checked("", "Part 1: {two}")
    assert (report.verdict, report.parts) == ("right", (2,))
    assert "what it calls part 1 is checked as part 2" in report.notes
    assert [fault.part for fault in checked("", "Part 1: {two}", slip=2).faults] == [2]


@pytest.mark.parametrize("told", [{"part": 2}, {"named_part": 2}])
def test_a_lone_number_for_the_other_part(told):
    assert found(checked("", "{one}", **told)) == [(2, "part-1-for-part-2")]


@pytest.mark.parametrize(
    "second",
    [
        "Part 2: {{b}}",
        "Part 2: {{score2}}",
        "Part two: ${{part2(lines)}}",
        "Part 2: %d",
        "Part 2: total",
        "Part 2: {points}",
        "Part 2: [\n  4, 8, 3, 1, 5, 9,\n  7, 2, 6, 4, 8, 3,\n  1,\n  ... {more} more items\n]",
        "Part 2: [['A', 'X']]",
        "Part 2: <function part2 at {address}>",
        "Part 2: <generator object <genexpr> at {address}>",
        "Part 2: [Function: second]",
        "Part 2: None",
        "None",
        "NaN",
        "Total: {{total}}",
    ],
)
def test_what_is_no_number_in_an_answers_place_is_wrong_and_is_quoted(second):
    report = checked("", "Part 1: {one}\n" + second)
    assert found(report) == [(2, "no-answer")]
    start = second.replace("{{", "{").replace("}}", "}").split("{points")[0][:8]
    assert f"it prints '{start}" in report.faults[0].description
    assert report.answers[1].printed.startswith(start)


@pytest.mark.parametrize(
    "second",
    [
        "Part 2: {bytes}",
        "Part 2: {n}",
        "Part 2\nYou would get None if all goes well",
        "Part 2, following the elf: {theirs}",
        "Answer 2: {one}",
        "gold 12",
        "0",
    ],
)
def test_a_wrong_second_answer_is_not_passed_over(second):
    assert {fault.part for fault in checked("", "Answer 1: {one}\n" + second).faults} == {2}


def test_the_right_total_in_a_log_is_not_the_answer():
    report = checked("debug {one}", "Answer: {mine}")
    assert found(report) == [(1, "only-last-round")]


def test_the_count_at_the_end_of_a_list_is_not_taken_ahead_of_nan():
    report = checked("", "[ 'A Y', ... {bytes} more items ]\nNaN", part=1)
    assert (found(report), report.answers[0].printed) == ([(1, "no-answer")], "NaN")


def test_a_total_that_is_one_round_off_is_an_answer_in_any_language():
    drops_a_round = None, lambda line, n: -PART_2[line] * (n == 1)
    report = judged(printing("", "Ergebnis: {one}\nund danach: {two}", drops_a_round))
    assert found(report) == [(2, "first-line-dropped")]


def test_swapped_labels():
    report = checked("", "Part 1: {two}\nPart 2: {one}")
    assert found(report) == [(1, "part-2-for-part-1"), (2, "part-1-for-part-2")]


def test_a_lone_number_that_is_far_from_both_parts_is_wrong_as_either():
    report = checked("", "{far}")
    assert [fault.part for fault in report.faults] == [1, 2]
    assert str(report).startswith(": wrong as either part")
    assert [fault.part for fault in checked("", "{far}", part=2).faults] == [2]


@pytest.mark.parametrize(
    ("last", "said"),
    [
        ("silver {one}\ngold {far}", "could be 'gold"),
        ("silver {one}\ngold 0", "could be 'gold"),
        ("{one}\nTotal for all rounds: 0", "could be 'Total"),
        ("{one}\n{far}\n{farther}", "could be"),
        ("{one}\n{one}", "give --part 1"),
        ("debug {one}\nAnswer: {mine}", "print 'Part 1:' or 'Part 2:'"),
        ("lines: {n}", "finds no answer among the numbers that it prints; it prints 'lines"),
        ("Opponent's score: {theirs}", "finds no answer"),
    ],
)
def test_in_doubt_it_asks(last, said):
    report = checked("", last)
    assert report.verdict == "unchecked", report
    assert said in report.reason
    if "give --part 1" in report.reason and "debug" not in last:
        assert checked("", last, part=1).verdict == "right"


SLIPS = [
    lambda line, n: (line == "C Y") - (line == "A X"),
    lambda line, n: -"_XYZ".index(line[2]),
    lambda line, n: 3,
    lambda line, n: -4 * (n == 1),
    lambda line, n: (n % 2) * ("ABC".index(line[0]) - 5),
]
LOGS = ["", "debug {line} {mine}", "debug\n{one}", "round {n}: running total {two}", "{mine}"]
LABELLED = [
    "Part 1: {one}\nPart 2: {two}",
    "Part one, my score is {one}\nPart two, following the elf: {two}",
    "--- Part 1 ---\n{one}\n--- Part 2 ---\nplayer score: {two}",
]
UNLABELLED = ["{one}\n{two}", "Total: {one}\nTotal: {two}", "Mine: {one}\nNew strategy: {two}"]
EXTRAS = ["", "Opponent: {theirs}", "took {mean} ms", "{n} rounds"]


@pytest.mark.parametrize("seed", range(12))
def test_no_style_of_output_turns_a_verdict(seed):
    chance = random.Random(seed)
    answers, log = chance.choice(LABELLED + UNLABELLED), chance.choice(LOGS)
    wrong = chance.choice([(), (1,), (2,), (1, 2)])
    slips = [chance.choice(SLIPS) if part in wrong else None for part in (1, 2)]
    last = "\n".join(chance.sample([answers, chance.choice(EXTRAS)], 2))
    report = judged(printing(log, last, slips))
    assert report.verdict != ("right" if wrong else "wrong"), report
    if answers in LABELLED:
        assert report.verdict != "unchecked"
        assert {fault.part for fault in report.faults} == set(wrong)
