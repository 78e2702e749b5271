"""Who takes part in a series: folders are opened, and each bot found in one is tried out first."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from typing import NamedTuple

from janken.arena.entrants import Entrant, numbered
from janken.arena.hosting.seat import Seats
from janken.arena.matches import Solo
from janken.arena.naming import Spec, entrant_for, members_of, read_each
from janken.arena.outputs import notice
from janken.arena.results import Checkup, why
from janken.arena.settings import Settings
from janken.errors import InputError
from janken.hand_ins import HandIn, LeftOut, hand_ins
from janken.outputs import FileName
from janken.text import printable


class _Candidate(NamedTuple):
    """It has a `path` if it came from a folder or a class, and then a run can go on without it."""

    spec: Spec
    name: str = ""
    path: str = ""


class Roster:
    """The players in a class's `folder`, then each of `singles`, then all that `specs` stand for.

    They are counted before any is read, which for a large folder is slow. The run's `outputs` are
    neither players nor left out.
    """

    def __init__(
        self,
        specs: Iterable[Spec] | Spec,
        settings: Settings,
        folder: FileName | None = None,
        outputs: Iterable[FileName] = (),
        singles: Iterable[Spec] = (),
    ) -> None:
        self._settings, self._used = settings, [*filter(None, [settings.rules.path]), *outputs]
        pupils = [] if folder is None else hand_ins(folder, self._used)
        self._pupils = [_Candidate(p, p.name, str(next(iter(p.entries.values())))) for p in pupils]
        self._candidates = [*self._pupils, *map(_Candidate, singles)]
        self._others: list[LeftOut] = []
        for spec in [specs] if isinstance(specs, str) or not isinstance(specs, Iterable) else specs:
            members, others = members_of(spec, settings.rules)
            found = [_Candidate(member, member, path) for member, path in members.items()]
            self._candidates += found or [_Candidate(spec)]
            self._others += others
        self.unplayed: dict[str, LeftOut] = {}  # by the name that each would have had

    def __len__(self) -> int:
        return len(self._candidates)

    def enter(self) -> list[Entrant]:
        """The entrants, with distinct labels, less any that was found and cannot make a throw."""
        # A seed of its own, so that a resumed run skips the same bots.
        settings, pupils, others = replace(self._settings, seed=0), list[Entrant](), list[Entrant]()
        with closing(Seats(settings)) as seats:
            for found, player in self._read():
                if isinstance(player, Entrant) and found.path and settings.is_local:
                    player = _checkup(player, settings, seats, 1).problem or player
                if isinstance(player, Entrant):
                    (pupils if isinstance(found.spec, HandIn) else others).append(player)
                else:
                    self.unplayed[found.name] = LeftOut(found.path, player)
                    notice(printable(f"skipped {found.name}: {player}"))
        # A hand-in keeps its name even while it cannot play, so no other's label depends on that.
        return pupils + numbered(others, taken={pupil.name for pupil in self._pupils})

    def try_out(self, throws: int) -> Iterator[Checkup]:
        with closing(Seats(self._settings)) as seats:
            for found, player in self._read():
                if isinstance(player, Entrant):
                    yield _checkup(player, self._settings, seats, throws)
                else:
                    yield Checkup(found.name, None, False, player)

    def left_out(self) -> tuple[LeftOut, ...]:
        """Those that could not play, and what else the folders hold that no player needs."""
        used = set(map(os.path.realpath, self._used))
        rest = (o for o in self._others if os.path.realpath(os.path.expanduser(o.path)) not in used)
        return (*self.unplayed.values(), *rest)

    def _read(self) -> Iterator[tuple[_Candidate, Entrant | str]]:
        """Each one's entrant, or why it has none. For one that was named, that is an error."""
        read = partial(entrant_for, settings=self._settings)
        named = iter(read_each((one.spec for one in self._candidates if not one.path), read))
        for one in self._candidates:
            try:
                entrant = read(one.spec) if one.path else next(named)
            except InputError as error:
                is_about_itself = error.source in (printable(one.name), printable(one.path))
                line = f"line {error.line}: " if error.line else ""
                yield one, line + error.cause if is_about_itself else str(error)
            else:
                self._used += entrant.files() if self._others else []
                yield one, entrant


def _checkup(entrant: Entrant, settings: Settings, seats: Seats, throws: int) -> Checkup:
    """Have a bot make the first throws of a match, against the shapes in turn."""
    with closing(Solo(entrant, settings, seats)) as solo:
        for shape in islice(cycle(settings.rules.shapes), min(throws, settings.throws) - 1):
            if not solo.forfeit:
                solo.play(shape)
    problem = f"throw {solo.forfeit.throw}: {why(solo.forfeit)}" if solo.forfeit else ""
    return Checkup(entrant.name, entrant.format, not problem, problem, entrant.entry)
