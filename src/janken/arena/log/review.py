"""Tries a log against the players of a run, to find whether they are still the same."""

from collections.abc import Collection, Iterator
from typing import Any

from janken.arena.entrants import BuiltIn, Class, OpenSpiel
from janken.arena.lasting import beyond_the_seed
from janken.arena.log import version_1
from janken.arena.log.contents import Contents
from janken.arena.log.identity import NO_TEXT, Fingerprint, fingerprint
from janken.arena.log.trials import LEARNS, Trials
from janken.arena.runners import Runner, Work
from janken.arena.settings import Settings
from janken.text import printable, quote, some


class Review:
    """Its findings are sentences, by label. A player that has not changed is never refused."""

    def __init__(self, log: Contents, work: Work, runner: Runner, run_here: bool) -> None:
        self._entrants, self._known = work.entrants, log.fingerprints
        hosting = work.settings.hosting
        self._now = {label: fingerprint(one, hosting) for label, one in work.entrants.items()}
        self._sources = version_1.sources(work.entrants, self._now)
        self._trials = Trials(work, runner)
        self._changed: dict[str, str] = {}  # these are refused
        self._revised: dict[str, str] = {}  # their matches read, but none can be added
        self._suspected: dict[str, str] = {}  # they play otherwise, which need not be a change
        self._doubted: dict[str, str] = {}  # nothing can tell
        for label, entrant in work.entrants.items():
            if log.version == 1 and version_1.has_changed(entrant.name, log.sources, self._sources):
                self._changed[label] = _has_changed(entrant.name)
            elif files := log.opened.changed(label, run_here):
                self._changed[label] = f"{_has_changed(label)}, in {some(map(quote, files))}"
            if label in self._known:
                self._compare(label, self._known[label], self._now[label])
            if log.version == 1 and (doubt := version_1.doubt(entrant, hosting)):
                self._doubted[label] = f"for {quote(label)}, this log of version 1 {doubt}"
        self._try_again(_excuse_for_all(log, work.settings))
        self._replay_the_untried(log)

    def differences(self, playing: Collection[str]) -> list[str]:
        revised = (self._revised[label] for label in self._revised if label in playing)
        blocked = (f"{revision}, so no match can be added for it" for revision in revised)
        return [*dict.fromkeys(self._changed.values()), *blocked]

    def doubts(self, logged: Collection[str]) -> Iterator[str]:
        for findings in (self._doubted, self._revised, self._suspected):
            yield from (findings[label] for label in findings if label in logged)

    def forget_changed(self) -> set[str]:
        """The players whose matches are to be played again. From now on they count as new."""
        labels = {*self._changed, *self._revised, *self._suspected}
        self._changed, self._revised, self._suspected = {}, {}, {}
        return labels

    def record_of(self, playing: Collection[str], log: Contents) -> dict[str, Any]:
        """The line for the players that join, or have had no trial yet. It is empty if none has."""
        untried = [label for label in playing if self._is_untried(label, log)]
        new = {label: self._now[label] for label in playing if label not in log.fingerprints}
        for label, throws, varies in self._trials.first({*untried} - {*self._suspected}):
            new[label] = self._now[label]._replace(throws=throws, varies=varies)
        sources = {name: self._sources[name] for name in self._sources if name not in log.sources}
        fingerprints = {label: new[label].record() for label in self._entrants if label in new}
        return {"bots": sources, "fingerprints": fingerprints} if new else {}

    def _compare(self, label: str, old: Fingerprint, now: Fingerprint) -> None:
        by_source = isinstance(self._entrants[label], Class) or not old.code
        has_other_text = by_source and len({old.source, now.source} - {NO_TEXT}) > 1
        if old.code not in ("", now.code) or has_other_text:
            self._changed[label] = _has_changed(label)
        elif now.runtime != old.runtime:
            then, today = (printable(f.runtime) or "janken's own Python" for f in (old, now))
            logged = f"{quote(label)} was logged under {then}"
            self._changed[label] = f"{logged}, and this run has {today}"
        elif now.revision != old.revision:
            logged = f"{quote(label)} was logged at revision {old.revision!r}"
            self._revised[label] = f"{logged}, and this janken has revision {now.revision}"
        elif old.varies:
            self._doubted[label] = _cannot_tell(label, old.varies)

    def _try_again(self, excuse: str) -> None:
        known = {label: self._known[label] for label in self._same() if label in self._known}
        digests = {label: old.throws for label, old in known.items() if old.throws}
        for label, varies in self._trials.again(digests):
            entrant, cause = self._entrants[label], ""
            if isinstance(entrant, Class):
                is_hashed_alike = known[label].hashing == self._now[label].hashing
                cause = beyond_the_seed(entrant.make, sets_count=not is_hashed_alike)
            if varies or excuse:
                self._doubted[label] = _cannot_tell(label, varies or excuse)
            elif cause:
                self._suspect(label, f"it throws otherwise now, which may come from {cause}")
            else:
                self._changed[label] = f"{_has_changed(label)}: it throws otherwise from one seed"

    def _replay_the_untried(self, log: Contents) -> None:
        """An earlier janken held no trials, so one logged match of each player stands in."""
        sure = self._same() - {*self._doubted, *self._revised, *self._suspected}
        untried = {label for label in sure if self._is_untried(label, log)}
        if not untried:
            return
        matches = [pairing for pairing in log.matches if sure.issuperset(pairing[:2])]
        matches.sort(key=lambda pairing: untried.issuperset(pairing[:2]))  # a known opponent first
        samples = {label: pairing for pairing in reversed(matches) for label in pairing[:2]}
        wins = self._trials.replay({samples[label] for label in untried & samples.keys()})
        for label in sorted(untried & samples.keys()):
            if wins[samples[label]] != log.matches[samples[label]].wins:
                between = " and ".join(map(quote, samples[label][:2]))
                self._suspect(label, f"a logged match between {between} ends otherwise now")

    def _same(self) -> set[str]:
        return self._entrants.keys() - self._changed.keys()

    def _is_untried(self, label: str, log: Contents) -> bool:
        old = log.fingerprints.get(label, Fingerprint())
        is_outside = not isinstance(self._entrants[label], BuiltIn | OpenSpiel)
        return is_outside and not (old.throws or old.varies)

    def _suspect(self, label: str, seen: str) -> None:
        advice = "if it has, --redo plays its matches again"
        self._suspected[label] = f"{_cannot_tell(label, seen)}; {advice}"


def _excuse_for_all(log: Contents, settings: Settings) -> str:
    """Why any player may throw otherwise now, though it has not changed."""
    if log.opened.has_writes() or any(one.varies == LEARNS for one in log.fingerprints.values()):
        return LEARNS
    if log.settings and log.settings.rules.shapes != settings.rules.shapes:
        return "the rules list the shapes in another order"
    return ""


def _has_changed(name: str) -> str:
    return f"{quote(name)} has changed since it was logged"


def _cannot_tell(label: str, why: str) -> str:
    return f"janken cannot tell whether {quote(label)} has changed since it was logged: {why}"
