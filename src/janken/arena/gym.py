"""A Gymnasium environment against any players: `gymnasium.make("janken.arena.gym:Janken-v0")`."""

from collections import deque
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from typing import Any, Unpack

from janken.arena.hosting.seat import Seats
from janken.arena.matches import Solo
from janken.arena.naming import Roster, Spec
from janken.arena.outputs import Prints
from janken.arena.settings import Options, check_count, settings_from
from janken.arena.stakes import largest_stake
from janken.bots import SUMMARIES
from janken.errors import InputError
from janken.machine import require_extra

require_extra("gym", "gymnasium", "the environment")

import gymnasium  # noqa: E402
import numpy as np  # noqa: E402
from numpy.typing import NDArray  # noqa: E402

Observation = NDArray[np.int64]


class JankenEnv(gymnasium.Env[Observation, np.int64]):
    """An episode is a match against one of the opponents, whose name is `info["opponent"]`.

    An action is a shape's position, and the reward is your stake. The observation is the last
    `recall` throws, oldest first, each as the opponent's position and then yours. Before there are
    that many, the number of shapes stands for "none".
    """

    def __init__(
        self,
        opponents: Iterable[Spec] = tuple(SUMMARIES),
        *,
        recall: int = 1,
        render_mode: None = None,
        **options: Unpack[Options],
    ) -> None:
        check_count("recall", recall)
        self._settings = settings = settings_from(options)
        self._opponents = Roster(opponents, settings).enter()
        if not self._opponents:
            raise InputError("the environment needs at least 1 opponent")
        self.rules = settings.rules
        self._first_seed = options.get("seed")
        self._none = len(self.rules.shapes)
        self._recent = deque([self._none] * 2 * recall, maxlen=2 * recall)
        self.action_space = gymnasium.spaces.Discrete(len(self.rules.shapes))
        self.observation_space = gymnasium.spaces.MultiDiscrete([self._none + 1] * 2 * recall)
        self._seats = Seats(settings)
        self._solo: Solo | None = None
        self._prints = Prints()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=self._first_seed if seed is None else seed)
        self._first_seed = None
        self._end_episode()
        self._opponent = self._opponents[self.np_random.integers(len(self._opponents))]
        settings = replace(self._settings, seed=int(self.np_random.integers(2**31)))
        self._solo = Solo(self._opponent, settings, self._seats)
        self._recent.extend([self._none] * len(self._recent))
        return np.array(self._recent, np.int64), {"opponent": self._opponent.label}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """The last throw truncates the episode. A forfeit ends it, and pays for the throws left."""
        if self._solo is None:
            raise gymnasium.error.ResetNeeded("call reset to start an episode")
        if not self.action_space.contains(action):
            raise InputError(f"an action is a position from 0 to {self._none - 1}, not {action!r}")
        info: dict[str, Any] = {"opponent": self._opponent.label}
        if forfeit := self._solo.forfeit:
            info["forfeit"] = forfeit
            reward = largest_stake(self.rules) * (self._settings.throws - self._solo.thrown)
        else:
            throw = self._solo.play(self.rules.shapes[int(action)])
            self._recent.extend([self.rules.shapes.index(throw.opponent), int(action)])
            reward = throw.stake
        terminated, truncated = forfeit is not None, self._solo.thrown == self._settings.throws
        if terminated or truncated:
            self._end_episode()
        return np.array(self._recent, np.int64), float(reward), terminated, truncated, info

    def close(self) -> None:
        with closing(self._seats):
            self._end_episode()

    def _end_episode(self) -> None:
        if self._solo:
            self._prints.show(self._opponent.label, self._solo.close())
            self._solo = None


gymnasium.register("Janken-v0", entry_point=f"{__name__}:JankenEnv")
