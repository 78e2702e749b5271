"""Joins the champion's parts into a `Player`."""

from collections.abc import Mapping
from random import Random

import numpy as np

from janken.bots.champion.clues import CLUES, SHALLOW, Clue, Clues
from janken.bots.champion.corrections import CORRECTIONS, Corrections
from janken.bots.champion.decision import Decision
from janken.bots.champion.game import Array, game_of
from janken.bots.champion.history import History
from janken.bots.champion.instinct import Instinct, read_weights
from janken.bots.champion.mixer import Mixer, Prior
from janken.bots.champion.panel import JUDGES, Panel
from janken.bots.champion.rivals import CHIEFS, RIVALS, USUAL_RIVALS, Rivals
from janken.bots.champion.steps import Steps
from janken.bots.champion.tuning import Tuning
from janken.rules import Rules

# The student's clues, by their places.
_SHALLOW = [(place, clue) for place, clue in enumerate(CLUES) if clue.depth <= SHALLOW]
SHARES = [place for place, clue in _SHALLOW if clue.kind == "shares"]
_VOTES = [p for p, clue in _SHALLOW if clue.kind in ("commonest", "rarest") and not clue.recent]
_STUDIED = np.array(SHARES + _VOTES)
# The panel watches the clues from here on. The shares before them are too mild to stand out.
_WATCHED = [clue.kind for clue in CLUES].index("commonest")


class Champion:
    """janken's strongest player. `_weights` is for the scripts that cross-validate its instinct."""

    def __init__(
        self, rules: Rules, rng: Random, *, _weights: Mapping[str, Array] | None = None
    ) -> None:
        game = game_of(rules)
        self._rules = rules
        self._number_of = {shape: number for number, shape in enumerate(rules.shapes)}
        self._history, self._clues, self._steps = History(game), Clues(game), Steps(game)
        self._student = Mixer(student_prior(Tuning()))
        self._instinct = Instinct(game, _weights or read_weights())
        self._rivals, self._corrections = Rivals(game), Corrections(game)
        self._panel = Panel(game, len(CLUES) - _WATCHED + RIVALS + CORRECTIONS)
        self._mixer = Mixer(final_prior(Tuning()))
        self._decision = Decision(game, rng)
        self._choose()

    def throw(self) -> str:
        return self._next

    def observe(self, opponent: str, you: str) -> None:
        theirs = self._number_of[self._rules.parse(opponent)]
        ours = self._number_of[self._rules.parse(you)]
        self._rivals.learn(theirs, ours)
        for learner in (self._decision, self._mixer, self._student, self._panel):
            learner.learn(theirs)
        for memory in (self._history, self._steps, self._instinct, self._corrections):
            memory.add(theirs, ours)
        self._choose()

    def _choose(self) -> None:
        guesses = self._clues.guesses(self._history, self._steps.counts())
        studied = guesses.take(_STUDIED, axis=1)
        chiefs, rivals = self._rivals.guesses(guesses)
        watched = guesses[:, _WATCHED:], chiefs, rivals, self._corrections.guesses(guesses)
        opinions = (
            self._student.weigh(studied)[:, None],
            self._instinct.guess(studied[:, : len(SHARES)])[:, None],
            chiefs,
            rivals[:, :USUAL_RIVALS],
            self._panel.guesses(np.concatenate(watched, 1)),
        )
        self._mixer.weigh(np.concatenate(opinions, 1))
        self._next = self._rules.shapes[self._decision.choose(self._mixer.forecast)]


def student_prior(tuning: Tuning) -> Prior:
    def spread(clue: Clue) -> float:
        if (clue.side, clue.kind) != ("ours", "commonest"):
            return tuning.vote_spread
        return tuning.expected_from_both_spread if clue.view == "both" else tuning.expected_spread

    spreads = [tuning.share_spread] * len(SHARES)
    spreads += [spread(CLUES[place]) for place in _VOTES]
    return Prior(
        (0,) * len(spreads), tuple(spreads), tuning.student_confidence, tuning.student_drift
    )


def final_prior(tuning: Tuning) -> Prior:
    trusts, spreads = zip(
        (tuning.student_trust, tuning.student_spread),
        (tuning.instinct_trust, tuning.instinct_spread),
        *[(0, tuning.rival_spread)] * (CHIEFS + USUAL_RIVALS),
        *[(tuning.judge_trust, tuning.judge_spread)] * len(JUDGES),
        strict=True,
    )
    return Prior(trusts, spreads, tuning.confidence, tuning.drift)
