"""A game against any player, one throw at a time, for an app or a person."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Literal, Self, Unpack

from janken.arena import saving
from janken.arena.entrants import BuiltIn, Entrant
from janken.arena.matches import Solo
from janken.arena.naming import Spec, built_in, entrant_for, named
from janken.arena.outputs import Prints
from janken.arena.results import Forfeit, Throw, forfeit_line
from janken.arena.settings import Options, check_count, settings_from
from janken.arena.stakes import Exact, exact, largest_stake, plain
from janken.bots.habits import Habit, Habits
from janken.errors import InputError, JankenError
from janken.rules import Outcome
from janken.rules.model import OUTCOMES
from janken.text import counted, quote


class Game:
    """You against a bot, whose shape is fixed before yours is seen.

    It ends after `throws`, or when a side has won `first_to` throws. Without either it has no end,
    but other people's bots stop at 1,000 throws. Files and programs need `with`, or `close`.
    Games share nothing, but use each one from one thread at a time.
    """

    def __init__(
        self, bot: Spec = "champion", *, first_to: int | None = None, **options: Unpack[Options]
    ) -> None:
        settings = settings_from(options)
        if first_to is not None:
            check_count("first_to", first_to)
        self._entrant = entrant_for(bot, settings)
        if options.get("throws") is None and self._entrant.format in ("built-in", "class"):
            settings = replace(settings, throws=sys.maxsize)
        self.bot, self.rules, self.seed = self._entrant.name, settings.rules, settings.seed
        self.file = self._entrant.entry  # the one that plays, of a notebook or an archive
        self._limit, self._first_to = settings.throws, first_to
        self._given_seed = options.get("seed")
        self._throws: list[Throw] = []
        self._outcomes: dict[Outcome, int] = dict.fromkeys(OUTCOMES, 0)
        self._net: Exact = 0
        self._habits: Habits | None = None
        self._examined = 0
        self._closed = False
        self._solo = Solo(self._entrant, settings)

    @property
    def throws(self) -> tuple[Throw, ...]:
        """All of them so far."""
        return tuple(self._throws)

    @property
    def net(self) -> float:
        """Your net stakes: throws won less throws lost, where every stake is 1."""
        return plain(self._net)

    @property
    def outcomes(self) -> dict[Outcome, int]:
        """How many throws you have won, lost and drawn, under "win", "lose" and "draw"."""
        return dict(self._outcomes)

    @property
    def forfeit(self) -> Forfeit | None:
        """How the bot failed, if it has. That ends the game."""
        return None if self._decided() else self._solo.forfeit

    @property
    def over(self) -> bool:
        return self._closed or self._decided() or self.forfeit is not None

    @property
    def winner(self) -> Literal["you", "opponent"] | None:
        """Whoever was first to `first_to`, or else has the higher net. None until then, or if tied.

        A bot that forfeits loses all the throws that were left.
        """
        if not self.over:
            return None
        forfeited = self._limit - len(self._throws) if self.forfeit else 0
        if self._outcomes["lose"] == self._first_to:
            return "opponent"
        if self._first_to and self._outcomes["win"] + forfeited >= self._first_to:
            return "you"
        lead = self._net + forfeited * exact(largest_stake(self.rules))
        return "you" if lead > 0 else "opponent" if lead < 0 else None

    def play(self, shape: str) -> Throw:
        """Throw a shape, in any spelling. A bad one raises `InputError` and changes nothing."""
        return self._play(self.rules.parse(shape))

    def habit(self) -> Habit | None:
        """Your most exploitable habit, or None while the throws show none beyond chance."""
        self._habits = self._habits or Habits(self.rules)
        self._habits.add(throw[:2] for throw in self._throws[self._examined :])
        self._examined = len(self._throws)
        return self._habits.strongest()

    def to_dict(self) -> dict[str, Any]:
        """The game as small, plain JSON. A seed that it was given foretells the bot's throws."""
        limit = None if self._limit == sys.maxsize else self._limit
        bot, throws = _saved_as(self._entrant), [throw[:2] for throw in self._throws]
        terms = self.rules, self._given_seed, limit, self._first_to
        return saving.write(saving.Saved(bot, self.bot, *terms, throws))

    @classmethod
    def from_dict(
        cls,
        saved: Mapping[str, Any],
        *,
        bot: Spec | None = None,
        most_throws: int = saving.MOST_THROWS,
        most_shapes: int = saving.MOST_SHAPES,
    ) -> Self:
        """Go on with a saved game. Nothing that it names is opened or run: give that as `bot`.

        A game that was given no seed draws a new one each time.
        """
        read = saving.read(saved, most_throws, most_shapes)
        if bot is None and not built_in(read.bot, read.rules):
            cause = f"only a built-in player's game restores by itself, and {quote(read.bot)}"
            raise InputError(f"{cause} is none: give its player as bot=")
        bot = named(read.name, read.bot if bot is None else bot)
        game = cls(bot, rules=read.rules, seed=read.seed, throws=read.limit, first_to=read.first_to)
        with ExitStack() as on_failure:
            on_failure.enter_context(game)
            if _saved_as(game._entrant) != read.bot:
                raise InputError(f"this game was against {quote(read.bot)}, and bot= is another")
            for opponent, you in read.throws:
                if game._decided():
                    raise InputError("this saved game is damaged: it goes on after its end")
                game._play(you, opponent)
            on_failure.pop_all()
        return game

    def close(self) -> None:
        """End the bot's process, if it has one, and pass on what it printed."""
        if not self._closed:
            self._closed = True
            Prints().show(self.bot, self._solo.close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Game against {self.bot!r}: {counted(len(self._throws), 'throw')}, net {self.net}>"

    def _play(self, you: str, recorded: str | None = None) -> Throw:
        if self.forfeit:
            raise JankenError(forfeit_line(self.forfeit))
        if self.over:
            raise InputError("this game is over")
        throw = self._solo.play(you, recorded)
        self._throws.append(throw)
        self._outcomes[throw.outcome] += 1
        self._net += exact(throw.stake)
        return throw

    def _decided(self) -> bool:
        most_wins = max(self._outcomes["win"], self._outcomes["lose"])
        return len(self._throws) == self._limit or most_wins == self._first_to


def _saved_as(bot: Entrant) -> str:
    """Its name in a saved game, which never passes for a built-in player's unless it is one."""
    prefix = f"{bot.format}:"
    return bot.spec if isinstance(bot, BuiltIn) else prefix + bot.name.removeprefix(prefix)
