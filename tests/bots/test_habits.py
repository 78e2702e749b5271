from random import Random

import pytest

from janken.bots.habits import IT, Habits
from janken.rules import CLASSIC, Rules
from tests.helpers import OUTCOME, SHAPES

BEATER = {"rock": "paper", "paper": "scissors", "scissors": "rock"}


def strongest_habit(rules, throws, **options):
    habits = Habits(rules, **options)
    habits.add(throws)
    return habits.strongest()


def game(habit, seed, length=150):
    """Throws against a random opponent. `habit` gives your next shape, or None for any."""
    rng = Random(seed)
    throws = [(rng.choice(SHAPES), rng.choice(SHAPES))]
    while len(throws) < length:
        throws.append((rng.choice(SHAPES), habit(*throws[-1]) or rng.choice(SHAPES)))
    return throws


@pytest.mark.parametrize(
    ("habit", "description"),
    [
        (lambda opponent, you: BEATER[you], "you throw what beats your own last shape"),
        (lambda opponent, you: opponent, "you copy your opponent's last shape"),
        (
            lambda opponent, you: "rock" if OUTCOME[opponent, you] == "lose" else None,
            "after a loss, you throw rock",
        ),
    ],
)
def test_a_habit_is_named(habit, description):
    found = strongest_habit(CLASSIC, game(habit, seed=1))
    assert (found.description, found.times) == (description, found.chances)
    assert found.expected == pytest.approx(found.chances / 3)


def test_one_shape_all_the_time():
    throws = [(theirs, "rock") for theirs, _ in game(lambda *_: None, seed=1, length=20)]
    assert strongest_habit(CLASSIC, throws)[:3] == ("you throw rock", 20, 20)


def test_chance_is_no_habit():
    games = [game(lambda *_: None, seed, length=60) for seed in range(100)]
    assert sum(strongest_habit(CLASSIC, throws) is not None for throws in games) <= 2
    assert strongest_habit(CLASSIC, []) is strongest_habit(CLASSIC, [("paper", "rock")] * 4) is None


def test_chance_is_no_habit_among_many_shapes():
    rules = Rules.load("cycle:201")
    assert strongest_habit(rules, [("1", "7")]) is strongest_habit(rules, [("1", "7")] * 2) is None
    assert strongest_habit(rules, [("1", "7")] * 4).description == "you throw 7"


def test_a_bot_is_spoken_of_as_it():
    habit = strongest_habit(CLASSIC, game(lambda opponent, you: opponent, 1, 31), voice=IT)
    evidence = "30 times out of 30, where chance gives about 10"
    assert str(habit) == f"it copies its opponent's last shape ({evidence})"


def test_counting_as_the_throws_come_changes_nothing():
    throws, habits = game(lambda opponent, you: BEATER[you], seed=2, length=40), Habits(CLASSIC)
    for throw in throws:
        habits.add([throw])
    assert habits.strongest()[:3] == strongest_habit(CLASSIC, throws)[:3]


@pytest.mark.parametrize(
    ("ago", "answer", "description"),
    [
        (2, lambda opponent, you: opponent, "you copy your opponent's shape of two throws ago"),
        (7, lambda opponent, you: opponent, "you copy your opponent's shape of seven throws ago"),
        (
            3,
            lambda opponent, you: BEATER[opponent],
            "you throw what beats your opponent's shape of three throws ago",
        ),
    ],
)
def test_an_answer_to_an_earlier_throw(ago, answer, description):
    throws = game(lambda *_: None, seed=1, length=ago)
    for theirs, _ in game(lambda *_: None, seed=2, length=200):
        throws.append((theirs, answer(*throws[-ago])))
    assert strongest_habit(CLASSIC, throws)[:3] == (description, 200, 200)


@pytest.mark.parametrize("weights", [(1, 1, 1), (3, 2, 2)], ids=["no habit", "a slight one"])
def test_heavy_losses_that_no_habit_explains(weights):
    yours = Random(1).choices(SHAPES, weights, k=1000)
    throws = [(you if n % 10 == 0 else BEATER[you], you) for n, you in enumerate(yours)]
    predicted = "you were predicted, though by no habit that janken knows"
    assert strongest_habit(CLASSIC, throws)[:3] == (predicted, 900, 1000)


def test_heavy_losses_that_a_habit_explains():
    assert strongest_habit(CLASSIC, [("paper", "rock")] * 50).description == "you throw rock"
