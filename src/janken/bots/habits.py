"""Finds a player's most exploitable habit: something they do, in some situation, beyond chance."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from janken.rules import Rules

FALSE_ALARMS = 0.01  # at most this share of players who throw at random are told of a habit
PREDICTED = "predicted, though by no habit that janken knows"

_LONGEST_ECHO = 10  # throws back, to a shape that a player may be repeating or answering
_NUMBERS = "no one two three four five six seven eight nine ten".split()  # noqa: SIM905
_STRIDE = 100_000  # throws that are held at once
_LEEWAY = 0.1  # a habit accounts for heavy losses if its share of throws comes this near to theirs
_AFTER = {"win": "after a win, ", "lose": "after a loss, ", "draw": "after a draw, "}


class Habit(NamedTuple):
    """It showed `times` out of `chances`, where chance alone gives `expected`."""

    description: str
    times: int
    chances: int
    expected: float

    def __str__(self) -> str:
        evidence = f"{self.times} times out of {self.chances}"
        return f"{self.description} ({evidence}, where chance gives about {self.expected:.0f})"


class _Voice(NamedTuple):
    """The words that differ between talking to a player and about one."""

    subject: str
    ending: str
    whose: str
    copy: str
    was: str


YOU = _Voice("you", "", "your", "copy", "were")
IT = _Voice("it", "s", "its", "copies", "was")


class _Answer(NamedTuple):
    """A way to answer a last shape: its words, the shapes that fit it, and their chance."""

    action: str
    shapes: frozenset[str]
    chance: float


@dataclass
class _Evidence:
    """How often an answer came, of how many chances, and how often chance would have given it."""

    times: int = 0
    chances: int = 0
    expected: float = 0.0

    def add(self, answer: _Answer, you: str, times: int) -> None:
        self.times += times * (you in answer.shapes)
        self.chances += times
        self.expected += times * answer.chance

    def habit(self, description: str) -> Habit:
        return Habit(description, self.times, self.chances, self.expected)


class Habits:
    """Running counts of one side's throws, so that asking after every throw costs little."""

    def __init__(self, rules: Rules, voice: _Voice = YOU) -> None:
        self._rules, self._voice = rules, voice
        even = 1 / len(rules.shapes)
        self._shares = {shape: max(share, even) for shape, share in rules.equilibrium().items()}
        self._recent: deque[tuple[str, str]] = deque(maxlen=_LONGEST_ECHO)
        self._losses = _Evidence()
        self._answers: dict[tuple[str, bool, int], list[_Answer]] = {}
        # By situation, then by what was thrown or done in it, and by how far back that answers.
        self._chances: Counter[str] = Counter()
        self._thrown: Counter[tuple[str, str]] = Counter()
        self._answered: defaultdict[tuple[str, str, int], _Evidence] = defaultdict(_Evidence)

    def add(self, throws: Iterable[tuple[str, str]]) -> None:
        """Count further throws, each as (opponent, you)."""
        throws = iter(throws)
        while new := list(islice(throws, _STRIDE)):
            # Each new throw has _LONGEST_ECHO places before it, empty at the start of a game.
            history = [*[None] * (_LONGEST_ECHO - len(self._recent)), *self._recent, *new]
            yours = [you for _, you in new]
            for ago in range(_LONGEST_ECHO + 1):
                pairs = zip(history[_LONGEST_ECHO - ago :], yours, strict=False)
                for (earlier, you), times in Counter(pairs).items():
                    self._count(earlier, ago, you, times)
            self._recent.extend(new)

    def strongest(self) -> Habit | None:
        """Of the habits beyond chance, the one that showed most.

        A player who lost more often than any of them showed was read in some other way, and is
        told that in place of a habit that would mislead.
        """
        predicted = self._losses.habit(f"{self._voice.subject} {self._voice.was} {PREDICTED}")
        distances = dict(self._habits()) | {predicted: 1}
        clear = self._beyond_chance(list(distances))
        if predicted in clear:
            least = predicted.times / predicted.chances - _LEEWAY
            known = [h for h in clear if h != predicted and h.times / h.chances >= least]
            clear = known or [predicted]
        best = None
        for ago in range(1, _LONGEST_ECHO + 1):
            echoes = (habit for habit in clear if distances[habit] == ago)
            if (top := max(echoes, key=_excess, default=None)) and _explains_more(top, best):
                best = top
        return best

    def _count(self, earlier: tuple[str, str] | None, ago: int, you: str, times: int) -> None:
        """Count a shape as an answer to the throw so many before it. 0 is its own throw."""
        if earlier and ago == 0:
            *_, losing = self._ways(earlier[0], False, ago)
            self._losses.add(losing, you, times)
            return
        situations = self._situations(earlier) if ago == 1 else [""]
        for situation in situations if ago == 1 else ():
            self._chances[situation] += times
            self._thrown[situation, you] += times
        if earlier:
            for answer in self._ways(earlier[1], True, ago) + self._ways(earlier[0], False, ago):
                for situation in situations:
                    self._answered[situation, answer.action, ago].add(answer, you, times)

    def _beyond_chance(self, habits: list[Habit]) -> list[Habit]:
        if not (habits := [habit for habit in habits if habit.times > habit.expected + 1e-9]):
            return []
        from scipy.special import bdtrc

        by_chance = bdtrc(
            [habit.times - 1 for habit in habits],
            [habit.chances for habit in habits],
            [habit.expected / habit.chances for habit in habits],
        ).tolist()
        # The more habits are tried, the more each must stand out (Bonferroni's correction).
        # Any shape might have been the one, so those that were never thrown count too.
        tried = len(self._chances) * len(self._shares) + len(self._answered) + 1
        return [h for h, p in zip(habits, by_chance, strict=True) if p * tried < FALSE_ALARMS]

    def _habits(self) -> Iterator[tuple[Habit, int]]:
        """Each, with how many throws back it looks."""
        subject, ending, *_ = self._voice
        for (situation, shape), times in self._thrown.items():
            chances = self._chances[situation]
            description = f"{situation}{subject} throw{ending} {shape}"
            yield Habit(description, times, chances, chances * self._shares[shape]), 1
        for (situation, action, ago), seen in self._answered.items():
            yield seen.habit(f"{situation}{subject} {action}"), ago

    def _situations(self, last: tuple[str, str] | None) -> list[str]:
        if last is None:
            return [""]
        theirs = f"after {self._voice.whose} opponent throws {last[0]}, "
        return ["", _AFTER[self._rules.who_wins(*last)], f"after throwing {last[1]}, ", theirs]

    def _ways(self, shape: str, own: bool, ago: int) -> list[_Answer]:
        if (shape, own, ago) not in self._answers:
            _, ending, whose, copy, _ = self._voice
            which = "last shape" if ago == 1 else f"shape of {_NUMBERS[ago]} throws ago"
            last = f"{whose} own {which}" if own else f"{whose} opponent's {which}"
            ways = {
                f"repeat{ending} {whose} {which}" if own else f"{copy} {last}": (shape,),
                f"throw{ending} what beats {last}": self._rules.shapes_for(shape, "win"),
                f"throw{ending} what loses to {last}": self._rules.shapes_for(shape, "lose"),
            }
            self._answers[shape, own, ago] = [
                _Answer(words, frozenset(shapes), sum(map(self._shares.__getitem__, shapes)))
                for words, shapes in ways.items()
            ]
        return self._answers[shape, own, ago]


def _excess(habit: Habit) -> float:
    return round(habit.times - habit.expected, 6)


def _explains_more(further: Habit, nearer: Habit | None) -> bool:
    """Play that goes round in a circle fits many distances, so a further one must fit better."""
    if nearer is None:
        return True
    noise = 0 if further.times == further.chances else 3 * math.sqrt(nearer.chances - nearer.times)
    return _excess(further) - _excess(nearer) > noise
