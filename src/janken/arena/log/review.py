"""Tries a log against the players of a run, to find whether they are still the same.

A player's trial is two seeded matches: other throws in those mean another player. One is against
`random`. Many bots show nothing of themselves until they find a habit, so the other is against the
rules' first shape.
"""

import hashlib
import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from janken.arena.classes import beyond_the_seed
from janken.arena.entrants import BuiltIn, Class
from janken.arena.log import version_1
from janken.arena.log.contents import Contents
from janken.arena.log.identity import NO_TEXT, fingerprint
from janken.arena.matches import Played
from janken.arena.outputs import notice
from janken.arena.runners import Pairing, Runner, Work
from janken.bots.simple import Constant, Uniform
from janken.errors import InputError
from janken.text import printable, quote, some

_LEARNS = "it plays among files that bots write"
_VARIES = "it does not repeat itself from a seed"

_FEWEST_THROWS = 50  # so that two players seldom throw alike by chance

_CONFIRMATIONS = 4  # so that a player which only tosses a coin seldom seems steady

_CHANGED = "it is refused"
_REVISED = "its matches read, but none can be added"
_SUSPECTED = "it plays otherwise, which need not be a change"
_UNKNOWN = "nothing can tell"
_Finding = tuple[str, str]  # one of those, and a sentence about the player


class Trial(NamedTuple):
    """A digest of how the matches went, and why that proves nothing, if it does not."""

    throws: str
    varies: str


def _hold(labels: Collection[str], times: int, work: Work, runner: Runner) -> dict[str, Trial]:
    """Each player's trial, played this many times over."""
    settings, matches = work.settings, defaultdict(list)
    opponents = {  # under blank labels, which no player can have
        "": BuiltIn("random", "built-in", "", Uniform),
        " ": BuiltIn("shape", "built-in", "", partial(Constant, settings.rules.shapes[0])),
    }
    longer = replace(settings, throws=max(settings.throws, _FEWEST_THROWS))
    pairings = [Pairing(label, other, 0) for label in labels for other in opponents] * times
    for pairing, played in _rehearse(pairings, Work(work.entrants | opponents, longer), runner):
        matches[pairing.first].append(played)
    return {label: _judged(matches[label], not settings.scratch) for label in matches}


def _rehearse(pairings: list[Pairing], work: Work, runner: Runner) -> list[tuple[Pairing, Played]]:
    """Play as the run does, but always in scratch folders, so that no bot learns from it."""
    work = Work(work.entrants, replace(work.settings, scratch=True))
    return list(runner(work, pairings)) if pairings else []


def _judged(matches: list[Played], keeps_files: bool) -> Trial:
    ways = sorted({f"{played.result.players[1]} {played.digest}" for played in matches})
    reasons = [forfeit.reason for played in matches for forfeit in played.result.forfeits]
    doubts = {
        _LEARNS: keeps_files and any(played.traces[0].discarded for played in matches),
        "it runs out of time": any(reason.startswith("timeout") for reason in reasons),
        _VARIES: len(ways) > 2,
    }
    digest = hashlib.sha256("\n".join(ways).encode()).hexdigest()
    return Trial(digest, next((doubt for doubt in doubts if doubts[doubt]), ""))


class Review:
    """At most one finding for each label. A player that has not changed is never refused."""

    def __init__(self, log: Contents, work: Work, runner: Runner) -> None:
        self._log, self._work, self._runner = log, work, runner
        self._now = {label: fingerprint(one, work.settings) for label, one in work.entrants.items()}
        self._changed_in_version_1 = version_1.changed(log, work.entrants, self._now)
        self._found = {label: found for label in self._now if (found := self._compare(label))}
        tried = {label for label, old in log.fingerprints.items() if old.throws or old.varies}
        self._untried = {label for label, now in self._now.items() if now.source} - tried
        self._try_again()
        self._replay_the_untried()

    def stale(self) -> set[str]:
        """The players whose matches `--redo` plays again."""
        return self._found.keys() - self._those(_UNKNOWN)

    def settle(self, logged: set[str], playing: set[str]) -> dict[str, Any]:
        """Refuse a changed player, and tell of any doubt about one whose `logged` matches count.

        Returns the line for the players that join or have had no trial yet, if there are any.
        """
        revised = self._those(_REVISED)
        ended = [f"{revised[k]}, so no match can be added for it" for k in revised if k in playing]
        if refusals := [*self._those(_CHANGED).values(), *ended]:
            advice = "--redo plays a changed player's matches again, and keeps the others"
            raise InputError("; ".join([*refusals, advice]), self._log.name)
        for label in filter(logged.__contains__, self._found):
            notice(f"{self._log.name}: {self._found[label][1]}")
        new = {label: self._now[label] for label in playing - self._log.fingerprints.keys()}
        untried = playing & self._untried - self._those(_SUSPECTED).keys()
        for label, (throws, varies) in _hold(untried, 2, self._work, self._runner).items():
            new[label] = self._now[label]._replace(throws="" if varies else throws, varies=varies)
        sources = {self._work.entrants[k].name: new[k].source for k in sorted(new) if new[k].source}
        fingerprints = {label: new[label].record() for label in self._now if label in new}
        return {"bots": sources, "fingerprints": fingerprints} if new else {}

    def _compare(self, label: str) -> _Finding | None:
        """What shows without playing it."""
        entrant, log, now = self._work.entrants[label], self._log, self._now[label]
        old, logged = log.fingerprints.get(label, now), f"{quote(label)} was logged"
        if files := log.opened.changed(label, self._work.settings.is_local):
            return _changed(label, f", in {some(map(quote, files))}")
        texts = {old.source, now.source} - {NO_TEXT} if isinstance(entrant, Class) else ()
        if old.code not in ("", now.code) or len(texts) > 1 or label in self._changed_in_version_1:
            return _changed(label)
        if now.runtime != old.runtime:
            then, today = (printable(f.runtime) or "janken's own Python" for f in (old, now))
            return _CHANGED, f"{logged} under {then}, and this run has {today}"
        if now.revision != old.revision:
            has = f"this janken has revision {now.revision}"
            return _REVISED, f"{logged} at revision {old.revision!r}, and {has}"
        if log.version == 1 and (doubt := version_1.doubt(entrant, now)):
            return _UNKNOWN, f"for {quote(label)}, this log of version 1 {doubt}"
        return _doubt(label, old.varies) if old.varies else None

    def _try_again(self) -> None:
        log, known, excuse = self._log, self._log.fingerprints, ""
        if log.opened.written or any(one.varies == _LEARNS for one in known.values()):
            excuse = _LEARNS
        elif log.settings and log.settings.rules.shapes != self._work.settings.rules.shapes:
            excuse = "the rules list the shapes in another order"
        same = known.keys() & self._now.keys() - self._those(_CHANGED).keys()
        once = _hold([k for k in same if known[k].throws], 1, self._work, self._runner)
        if others := [label for label in once if once[label].throws != known[label].throws]:
            time.sleep(1 - time.time() % 1)  # after `srand(time(0))`, a bot repeats for a second
        for label, again in _hold(others, _CONFIRMATIONS, self._work, self._runner).items():
            entrant, cause = self._work.entrants[label], ""
            if isinstance(entrant, Class):
                is_hashed_alike = known[label].hashing == self._now[label].hashing
                cause = beyond_the_seed(entrant.make, sets_count=not is_hashed_alike)
            if again != once[label] or again.varies or excuse:
                self._found[label] = _doubt(label, again.varies or excuse or _VARIES)
            elif cause:
                seen = f"it throws otherwise now, which may come from {cause}"
                self._found[label] = _doubt(label, seen, _SUSPECTED)
            else:
                self._found[label] = _changed(label, ": it throws otherwise from one seed")

    def _replay_the_untried(self) -> None:
        """An earlier janken held no trials, so one logged match of each player stands in."""
        sure, logged = self._now.keys() - self._found.keys(), self._log.matches
        matches = [one for one in logged if self._untried and sure.issuperset(one[:2])]
        matches.sort(key=lambda one: self._untried.issuperset(one[:2]))  # a known opponent first
        samples = {label: one for one in reversed(matches) for label in self._untried & {*one[:2]}}
        played = dict(_rehearse(list(set(samples.values())), self._work, self._runner))
        for label, pairing in sorted(samples.items()):
            if played[pairing].result.wins != logged[pairing].wins:
                seen = f"a logged match between {some(map(quote, pairing[:2]))} ends otherwise now"
                self._found[label] = _doubt(label, seen, _SUSPECTED)

    def _those(self, kind: str) -> dict[str, str]:
        return {label: sentence for label, (its, sentence) in self._found.items() if its == kind}


def _changed(name: str, how: str = "") -> _Finding:
    return _CHANGED, f"{quote(name)} has changed since it was logged{how}"


def _doubt(label: str, why: str, kind: str = _UNKNOWN) -> _Finding:
    doubt = f"janken cannot tell whether {quote(label)} has changed since it was logged: {why}"
    return kind, doubt + ("; if it has, --redo plays its matches again" if kind != _UNKNOWN else "")
