"""Simple players: yardsticks for your own, and examples of the protocol."""

from collections import Counter, defaultdict
from itertools import accumulate, cycle
from random import Random

from janken.rules import Rules


class Constant:
    def __init__(self, shape: str, rules: Rules, rng: Random) -> None:
        self._shape = shape

    def throw(self) -> str:
        return self._shape

    def observe(self, opponent: str, you: str) -> None:
        pass


class Uniform:
    def __init__(self, rules: Rules, rng: Random) -> None:
        self._shapes, self._rng = rules.shapes, rng

    def throw(self) -> str:
        return self._shapes[int(self._rng.random() * len(self._shapes))]  # faster than choice()

    def observe(self, opponent: str, you: str) -> None:
        pass


class Nash:
    def __init__(self, rules: Rules, rng: Random) -> None:
        self._shapes, self._rng = rules.shapes, rng
        self._running_shares = list(accumulate(rules.equilibrium().values()))

    def throw(self) -> str:
        return self._rng.choices(self._shapes, cum_weights=self._running_shares)[0]

    def observe(self, opponent: str, you: str) -> None:
        pass


class Rotate:
    def __init__(self, rules: Rules, rng: Random) -> None:
        self._shapes = cycle(rules.shapes)

    def throw(self) -> str:
        return next(self._shapes)

    def observe(self, opponent: str, you: str) -> None:
        pass


class Copy:
    def __init__(self, rules: Rules, rng: Random) -> None:
        self._next = rng.choice(rules.shapes)

    def throw(self) -> str:
        return self._next

    def observe(self, opponent: str, you: str) -> None:
        self._next = opponent


class _Guesser:
    """Throws what beats the shape that it expects. A subclass says what to expect."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._rules, self._rng = rules, rng
        self._expected = rng.choice(rules.shapes)
        self._answers: dict[str, tuple[str, ...]] = {}

    def throw(self) -> str:
        shape = self._expected
        if shape not in self._answers:  # a shape that nothing beats is met with itself
            self._answers[shape] = self._rules.shapes_for(shape, "win") or (shape,)
        return self._rng.choice(self._answers[shape])

    def _expect_commonest(self, counts: Counter[str]) -> None:
        self._expected = max(counts, key=counts.__getitem__, default=self._expected)


class BeatLast(_Guesser):
    def observe(self, opponent: str, you: str) -> None:
        self._expected = opponent


class Frequency(_Guesser):
    def __init__(self, rules: Rules, rng: Random) -> None:
        super().__init__(rules, rng)
        self._counts: Counter[str] = Counter()

    def observe(self, opponent: str, you: str) -> None:
        self._counts[opponent] += 1
        self._expect_commonest(self._counts)


class Markov(_Guesser):
    def __init__(self, rules: Rules, rng: Random) -> None:
        super().__init__(rules, rng)
        self._after: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
        self._last: str | None = None

    def observe(self, opponent: str, you: str) -> None:
        self._after[self._last][opponent] += 1
        self._last = opponent
        self._expect_commonest(self._after[opponent])
