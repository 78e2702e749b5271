import io
import pickle

import pytest

from janken import Guide, GuideError, InputError
from tests.helpers import PART_1, PART_2, ROUNDS

NINE_ROUNDS = {
    ("outcome-inverted", 1): [4, 2, 9, 7, 5, 3, 1, 8, 6],
    ("columns-swapped", 1): [4, 1, 7, 8, 5, 2, 3, 9, 6],
    ("opponents-shape", 1): [4, 7, 1, 2, 5, 8, 9, 3, 6],
    ("win-draw-swapped", 1): [7, 5, 3, 1, 8, 6, 4, 2, 9],
    ("negative-remainder", 1): [4, 8, 3, 1, 5, 9, -2, 2, 6],
    ("higher-wins", 1): [4, 8, 9, 1, 5, 9, 1, 2, 6],
    ("outcome-left-out", 2): [3, 1, 2, 1, 2, 3, 2, 3, 1],
    ("part-1-shape", 2): [1, 5, 9, 1, 5, 9, 1, 5, 9],
    ("win-lose-reversed", 2): [2, 4, 9, 3, 5, 7, 1, 6, 8],
    ("negative-remainder", 2): [0, 4, 8, 1, 5, 9, 2, 6, 7],
}
RIGHT = {1: PART_1, 2: PART_2}
TIMES = dict(zip(ROUNDS, [11, 23, 37, 53, 71, 97, 113, 149, 173], strict=True))


def guide_of(lines):
    return Guide.parse("\n".join(lines))


def total(points):
    return sum(TIMES[line] * points[line] for line in ROUNDS)


@pytest.fixture
def guide():
    return guide_of([line for line in ROUNDS for _ in range(TIMES[line])] + ["", "# end"])


@pytest.mark.parametrize(("name", "part"), NINE_ROUNDS)
def test_a_usual_mistake(guide, name, part):
    wrong = dict(zip(ROUNDS, NINE_ROUNDS[name, part], strict=True))
    found = guide.diagnose(total(wrong)).mistakes[0]
    assert (found.id, found.part) == (name, part)
    assert RIGHT[part][found.line] == found.expected != found.yours == wrong[found.line]


@pytest.mark.parametrize("part", [1, 2])
def test_the_last_line_dropped(guide, part):
    found = guide.diagnose(total(RIGHT[part]) - RIGHT[part]["C Z"], part).mistakes[0]
    assert (found.id, found.line) == ("last-line-dropped", "C Z")


def test_one_round_wrong_comes_last(guide):
    found = guide.diagnose(total(PART_1 | {"B Y": 7}), 1).mistakes
    assert [(m.id, m.line, m.yours) for m in found] == [("one-round-wrong", "B Y", 7)]
    found = guide.diagnose(total(PART_2 | {"A X": 0}), 2).mistakes
    assert [m.id for m in found] == ["negative-remainder", "one-round-wrong"]


def test_nothing_fits(guide):
    assert guide.diagnose(total(PART_1)).mistakes == guide.diagnose(1).mistakes == []


@pytest.mark.parametrize("part", [1, 2])
def test_the_explanation_adds_up(guide, part):
    explained = [(row.round, row.times, row.points) for row in guide.explain(part).rows]
    assert explained == [(line, TIMES[line], RIGHT[part][line]) for line in ROUNDS]


def test_sentences_up_to_twenty_rounds():
    told = guide_of(["A Y"] * 19 + ["B X"]).explain(1).sentences
    assert len(told) == 20
    assert told[-1].endswith("you throw rock; paper covers rock, so you lose: 1 + 0 = 1.")
    assert guide_of(["A Y"] * 21).explain(1).sentences == []


@pytest.mark.parametrize(
    ("name", "got"),
    [
        ("first-line-dropped", total(PART_2) - 3),
        ("last-line-twice", total(PART_2) + 7),
        ("blank-line-scored", total(PART_2) + 3),
        ("only-last-round", 7),
        ("equal-rounds-once", 45),
        ("total-lost", 0),
        ("overflow", total(PART_2) % 256),
        ("total-carried-over", total(PART_1) + total(PART_2)),
        ("part-1-for-part-2", total(PART_1)),
        ("shapes-from-zero", total(PART_2) - sum(TIMES.values())),
    ],
)
def test_what_one_number_shows(guide, name, got):
    (found,) = (mistake for mistake in guide.diagnose(got, 2).mistakes if mistake.id == name)
    assert found.expected == sum(map(PART_2.get, found.line.splitlines())) != found.yours


def test_it_says_when_it_cannot_tell(guide):
    several = guide_of(["A Y", "B X", "A Y"]).diagnose(9, 1).sentences
    assert "cannot tell" in several[1]
    assert "janken check" in several[-1]
    assert "cannot tell" not in guide.diagnose(total(PART_2 | {"A X": 0}), 2).sentences[1]


@pytest.mark.parametrize("typed", ["12,345", " 12 345", "12.345", "12_345", "12345.0", "12345n"])
def test_a_number_as_programs_print_it(guide, typed):
    assert guide.diagnose(typed).got == 12345


@pytest.mark.parametrize("typed", ["NaN", "undefined", "None", "12.5", "0" + "816" * 2500])
def test_an_answer_that_is_no_total(guide, typed):
    assert guide.diagnose(typed, 1)[:3] == (None, {1: "not a total"}, [])


def test_no_answer_and_no_part(guide):
    with pytest.raises(InputError, match="'many' is not a number"):
        guide.diagnose("many")
    with pytest.raises(InputError, match="parts 1 and 2"):
        guide.explain(3)


def test_a_guide_is_plain_data(guide):
    assert list(guide._asdict()) == ["rounds", "part1", "part2", "notices"]
    assert {str(kind): n for kind, n in pickle.loads(pickle.dumps(guide)).counts.items()} == TIMES


def test_a_stream_gives_the_rounds_before_a_bad_line():
    rounds = Guide.stream(io.BytesIO(b"Day 2 input\nA Y\nB X\nC\n"))
    assert [next(rounds).points(1), next(rounds).points(2)] == [8, 1]
    with pytest.raises(GuideError, match="line 4"):
        next(rounds)
