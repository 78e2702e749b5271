"""Finds a player's most exploitable habit: something they do, in some situation, beyond chance."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from janken.rules import Rules

FALSE_ALARMS = 0.01  # at most this share of players who throw at random are told of a habit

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


YOU = _Voice("you", "", "your", "copy")
IT = _Voice("it", "s", "its", "copies")


class _Answer(NamedTuple):
    """A way to answer a last shape: its words, the shapes that fit it, and their chance."""

    action: str
    shapes: frozenset[str]
    chance: float


@dataclass
class _Evidence:
    times: int = 0
    chances: int = 0
    expected: float = 0.0


class Habits:
    """Running counts of one side's throws, so that asking after every throw costs little."""

    def __init__(self, rules: Rules, voice: _Voice = YOU) -> None:
        self._rules, self._voice = rules, voice
        even = 1 / len(rules.shapes)
        self._shares = {shape: max(share, even) for shape, share in rules.equilibrium().items()}
        self._last: tuple[str, str] | None = None
        self._answers: dict[tuple[str, bool], list[_Answer]] = {}
        # By situation, and by situation and what was thrown or done in it.
        self._chances: Counter[str] = Counter()
        self._thrown: Counter[tuple[str, str]] = Counter()
        self._answered: defaultdict[tuple[str, str], _Evidence] = defaultdict(_Evidence)

    def add(self, throws: Iterable[tuple[str, str]]) -> None:
        """Count further throws, each as (opponent, you)."""
        turns: Counter[tuple[tuple[str, str] | None, str]] = Counter()
        for throw in throws:
            turns[self._last, throw[1]] += 1
            self._last = throw
        for (last, you), times in turns.items():
            answers = self._ways(last[1], True) + self._ways(last[0], False) if last else []
            for situation in self._situations(last):
                self._chances[situation] += times
                self._thrown[situation, you] += times
                for action, shapes, chance in answers:
                    evidence = self._answered[situation, action]
                    evidence.times += times * (you in shapes)
                    evidence.chances += times
                    evidence.expected += times * chance

    def strongest(self) -> Habit | None:
        """Of the habits beyond chance, the one that showed most."""
        habits = [habit for habit in self._habits() if habit.times > habit.expected + 1e-9]
        if not habits:
            return None
        from scipy.special import bdtrc

        by_chance = bdtrc(
            [habit.times - 1 for habit in habits],
            [habit.chances for habit in habits],
            [habit.expected / habit.chances for habit in habits],
        ).tolist()
        # The more habits are tried, the more each must stand out (Bonferroni's correction).
        shapes = sum(not situation for situation, _ in self._thrown)
        tried = len(self._chances) * shapes + len(self._answered)
        clear = (h for h, p in zip(habits, by_chance, strict=True) if p * tried < FALSE_ALARMS)
        return max(clear, key=lambda habit: round(habit.times - habit.expected, 6), default=None)

    def _habits(self) -> Iterator[Habit]:
        subject, ending, *_ = self._voice
        for (situation, shape), times in self._thrown.items():
            chances = self._chances[situation]
            description = f"{situation}{subject} throw{ending} {shape}"
            yield Habit(description, times, chances, chances * self._shares[shape])
        for (situation, action), seen in self._answered.items():
            yield Habit(f"{situation}{subject} {action}", seen.times, seen.chances, seen.expected)

    def _situations(self, last: tuple[str, str] | None) -> list[str]:
        if last is None:
            return [""]
        theirs = f"after {self._voice.whose} opponent throws {last[0]}, "
        return ["", _AFTER[self._rules.who_wins(*last)], f"after throwing {last[1]}, ", theirs]

    def _ways(self, shape: str, own: bool) -> list[_Answer]:
        if (shape, own) not in self._answers:
            _, ending, whose, copy = self._voice
            last = f"{whose} own last shape" if own else f"{whose} opponent's last shape"
            ways = {
                f"repeat{ending} {whose} last shape" if own else f"{copy} {last}": (shape,),
                f"throw{ending} what beats {last}": self._rules.shapes_for(shape, "win"),
                f"throw{ending} what loses to {last}": self._rules.shapes_for(shape, "lose"),
            }
            self._answers[shape, own] = [
                _Answer(words, frozenset(shapes), sum(map(self._shares.__getitem__, shapes)))
                for words, shapes in ways.items()
            ]
        return self._answers[shape, own]
