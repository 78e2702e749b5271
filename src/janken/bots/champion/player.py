"""Joins the champion's parts into a `Player`."""

from random import Random

import numpy as np

from janken.bots.champion import panel
from janken.bots.champion.clues import Counts, Precedents
from janken.bots.champion.decision import Decision
from janken.bots.champion.game import game_of
from janken.bots.champion.history import History
from janken.bots.champion.mixer import Mixer
from janken.bots.champion.steps import Steps
from janken.rules import Rules


class Champion:
    def __init__(self, rules: Rules, rng: Random) -> None:
        game = game_of(rules)
        self._shapes, self._parse = rules.shapes, rules.parse
        self._number_of = {shape: number for number, shape in enumerate(rules.shapes)}
        self._history = History(game.size)
        self._counts, self._steps, self._precedents = Counts(game), Steps(game), Precedents(game)

        others, precedents = self._counts.spreads + self._steps.spreads, self._precedents.spreads
        self._panel = panel.Panel(game, [False] * len(others) + [True] * len(precedents))
        judges = len(panel.JUDGES)
        self._mixer = Mixer(
            weights=[0.0] * len(others + precedents) + [panel.JUDGE_TRUST] * judges,
            spreads=others + precedents + [panel.JUDGE_SPREAD] * judges,
        )
        self._decision = Decision(game, rng)
        self._choose()

    def throw(self) -> str:
        return self._next

    def observe(self, opponent: str, you: str) -> None:
        theirs, ours = (self._number_of[self._parse(shape)] for shape in (opponent, you))
        self._decision.learn(theirs)
        self._mixer.learn(theirs)
        self._panel.learn(theirs)
        self._steps.add(theirs, ours)
        self._history.add(theirs, ours)
        self._choose()

    def _choose(self) -> None:
        counts = self._counts.guesses(self._history)
        precedents = self._precedents.guesses(self._history)
        guesses = np.concatenate([*counts, self._steps.guesses(), *precedents], axis=1)
        guesses = np.concatenate([guesses, self._panel.guesses(guesses)], axis=1)
        self._next = self._shapes[self._decision.choose(self._mixer.forecast(guesses))]
