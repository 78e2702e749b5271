"""What a player is, and simple ones: yardsticks for your own, and examples of the protocol."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import accumulate
from random import Random
from typing import Protocol, runtime_checkable

from janken.rules import Rules


@runtime_checkable
class Player(Protocol):
    """Anything that picks shapes. Each match makes a new one, as `YourClass(rules, rng)`."""

    def throw(self) -> str:
        """Your next shape."""
        ...

    def observe(self, opponent: str, you: str) -> None:
        """Take note of what both sides threw."""
        ...


PlayerClass = Callable[[Rules, Random], Player]


class _Heedless:
    """A player whose throws do not depend on what was thrown."""

    def observe(self, opponent: str, you: str) -> None:
        pass


class Constant(_Heedless):
    """Always throws one shape."""

    def __init__(self, shape: str, rules: Rules, rng: Random) -> None:
        self._shape = rules.parse(shape)

    def throw(self) -> str:
        return self._shape


class Uniform(_Heedless):
    """The player `random`."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._shapes, self._rng = rules.shapes, rng

    def throw(self) -> str:
        return self._shapes[int(self._rng.random() * len(self._shapes))]  # faster than choice()


class Nash(_Heedless):
    """Throws the equilibrium, which cannot be beaten."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._shapes, self._rng = rules.shapes, rng
        self._running_shares = list(accumulate(rules.equilibrium().values()))

    def throw(self) -> str:
        return self._rng.choices(self._shapes, cum_weights=self._running_shares)[0]


class Rotate(_Heedless):
    """Throws the shapes in their order, round and round."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._after = dict(zip(rules.shapes, (*rules.shapes[1:], rules.shapes[0]), strict=True))
        self._last = rules.shapes[-1]

    def throw(self) -> str:
        self._last = self._after[self._last]
        return self._last


class Copy:
    """Throws the opponent's last shape."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._rules = rules
        self._next = rng.choice(rules.shapes)

    def throw(self) -> str:
        return self._next

    def observe(self, opponent: str, you: str) -> None:
        self._next = self._rules.parse(opponent)


class _Guesser:
    """Throws what gains most against the shape that it expects. A subclass says what to expect."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._rules, self._rng = rules, rng
        self._expected = rng.choice(rules.shapes)
        self._answers: dict[str, tuple[str, ...]] = {}

    def throw(self) -> str:
        shape = self._expected
        if shape not in self._answers:
            self._answers[shape] = self._best_answers(shape)
        return self._rng.choice(self._answers[shape])

    def _best_answers(self, shape: str) -> tuple[str, ...]:
        shapes = self._rules.shapes
        stakes = self._rules.payoffs[shapes.index(shape)]
        if (most := max(stakes)) == 0:  # a shape that nothing beats is met with itself
            return (shape,)
        return tuple(you for you, stake in zip(shapes, stakes, strict=True) if stake == most)

    def _expect_commonest(self, counts: Counter[str]) -> None:
        self._expected = max(counts, key=counts.__getitem__, default=self._expected)


class BeatLast(_Guesser):
    """Beats the opponent's last shape."""

    def observe(self, opponent: str, you: str) -> None:
        self._expected = self._rules.parse(opponent)


class Frequency(_Guesser):
    """Beats the opponent's commonest shape."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        super().__init__(rules, rng)
        self._counts: Counter[str] = Counter()

    def observe(self, opponent: str, you: str) -> None:
        self._counts[self._rules.parse(opponent)] += 1
        self._expect_commonest(self._counts)


class Markov(_Guesser):
    """Beats what most often followed the opponent's last shape."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        super().__init__(rules, rng)
        self._after: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
        self._last: str | None = None

    def observe(self, opponent: str, you: str) -> None:
        opponent = self._rules.parse(opponent)
        self._after[self._last][opponent] += 1
        self._last = opponent
        self._expect_commonest(self._after[opponent])
