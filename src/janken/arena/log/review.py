"""Tries a log against the players of a run, to find whether they are still the same."""

from collections.abc import Collection
from typing import Any, NamedTuple

from janken.arena.entrants import Class
from janken.arena.lasting import beyond_the_seed
from janken.arena.log import version_1
from janken.arena.log.contents import Contents
from janken.arena.log.identity import NO_TEXT, fingerprint
from janken.arena.log.trials import LEARNS, Trials
from janken.arena.outputs import notice
from janken.arena.runners import Runner, Work
from janken.errors import InputError
from janken.text import printable, quote, some

_CHANGED = "it is refused"
_REVISED = "its matches read, but none can be added"
_SUSPECTED = "it plays otherwise, which need not be a change"
_UNKNOWN = "nothing can tell"


class _Finding(NamedTuple):
    """A sentence about a player, and what follows from it."""

    kind: str
    sentence: str


class Review:
    """At most one finding for each label. A player that has not changed is never refused."""

    def __init__(self, log: Contents, work: Work, runner: Runner) -> None:
        self._log, self._entrants, self._settings = log, work.entrants, work.settings
        self._now = {label: fingerprint(one, work.settings) for label, one in work.entrants.items()}
        self._sources = version_1.sources(work.entrants, self._now)
        self._trials = Trials(work, runner)
        self._found = {label: found for label in work.entrants if (found := self._compare(label))}
        self._try_again()
        self._replay_the_untried()

    def stale(self) -> set[str]:
        """The players whose matches `--redo` plays again."""
        return self._found.keys() - self._those(_UNKNOWN)

    def settle(self, logged: Collection[str], playing: Collection[str]) -> None:
        """Refuse a changed player, and tell of any doubt about one whose logged matches count."""
        refusals = [self._found[label].sentence for label in sorted(self._those(_CHANGED))]
        for label in sorted(self._those(_REVISED).intersection(playing)):
            refusals.append(f"{self._found[label].sentence}, so no match can be added for it")
        if refusals:
            advice = "--redo plays a changed player's matches again, and keeps the others"
            raise InputError("; ".join([*dict.fromkeys(refusals), advice]), self._log.name)
        for label in filter(logged.__contains__, self._found):
            notice(f"{self._log.name}: {self._found[label].sentence}")

    def record_of(self, playing: set[str]) -> dict[str, Any]:
        """The line for the players that join, or have had no trial yet. It is empty if none has."""
        new = {label: self._now[label] for label in playing - self._log.fingerprints.keys()}
        untried = playing & self._untried() - self._those(_SUSPECTED)
        for label, throws, varies in self._trials.first(untried):
            new[label] = self._now[label]._replace(throws=throws, varies=varies)
        sources = {
            name: one for name, one in self._sources.items() if name not in self._log.sources
        }
        fingerprints = {label: new[label].record() for label in self._entrants if label in new}
        return {"bots": sources, "fingerprints": fingerprints} if new else {}

    def _compare(self, label: str) -> _Finding | None:
        """What shows without playing it."""
        entrant, log, now = self._entrants[label], self._log, self._now[label]
        old, logged = log.fingerprints.get(label, now), f"{quote(label)} was logged"
        if version_1.has_changed(entrant.name, log, self._sources):
            return _changed(entrant.name)
        if files := log.opened.changed(label, self._settings.is_local):
            return _changed(label, f", in {some(map(quote, files))}")
        texts = {old.source, now.source} - {NO_TEXT} if isinstance(entrant, Class) else ()
        if old.code not in ("", now.code) or len(texts) > 1:
            return _changed(label)
        if now.runtime != old.runtime:
            then, today = (printable(f.runtime) or "janken's own Python" for f in (old, now))
            return _Finding(_CHANGED, f"{logged} under {then}, and this run has {today}")
        if now.revision != old.revision:
            has = f"this janken has revision {now.revision}"
            return _Finding(_REVISED, f"{logged} at revision {old.revision!r}, and {has}")
        if log.version == 1 and (doubt := version_1.doubt(entrant, now)):
            return _Finding(_UNKNOWN, f"for {quote(label)}, this log of version 1 {doubt}")
        return _unknown(label, old.varies) if old.varies else None

    def _try_again(self) -> None:
        log, known, excuse = self._log, self._log.fingerprints, ""
        if log.opened.has_writes() or any(one.varies == LEARNS for one in known.values()):
            excuse = LEARNS
        elif log.settings and log.settings.rules.shapes != self._settings.rules.shapes:
            excuse = "the rules list the shapes in another order"
        tried = {label for label in known if known[label].throws and label in self._entrants}
        digests = {label: known[label].throws for label in tried - self._those(_CHANGED)}
        for label, varies in self._trials.again(digests):
            entrant = self._entrants[label]
            is_hashed_otherwise = known[label].hashing != self._now[label].hashing
            if varies or excuse:
                self._found[label] = _unknown(label, varies or excuse)
            elif isinstance(entrant, Class) and (
                cause := beyond_the_seed(entrant.make, sets_count=is_hashed_otherwise)
            ):
                self._suspect(label, f"it throws otherwise now, which may come from {cause}")
            else:
                self._found[label] = _changed(label, ": it throws otherwise from one seed")

    def _replay_the_untried(self) -> None:
        """An earlier janken held no trials, so one logged match of each player stands in."""
        sure = self._entrants.keys() - self._found.keys()
        untried = sure & self._untried()
        matches = [one for one in self._log.matches if untried and sure.issuperset(one[:2])]
        matches.sort(key=lambda pairing: untried.issuperset(pairing[:2]))  # a known opponent first
        samples = {label: one for one in reversed(matches) for label in untried & {*one[:2]}}
        wins = self._trials.replay(set(samples.values()))
        for label, pairing in sorted(samples.items()):
            if wins[pairing] != self._log.matches[pairing].wins:
                between = " and ".join(map(quote, pairing[:2]))
                self._suspect(label, f"a logged match between {between} ends otherwise now")

    def _those(self, kind: str) -> set[str]:
        return {label for label, finding in self._found.items() if finding.kind == kind}

    def _untried(self) -> set[str]:
        """The outside players that the log has no trial of."""
        tried = {label for label, old in self._log.fingerprints.items() if old.throws or old.varies}
        own = ("built-in", "openspiel")
        return {label for label, one in self._entrants.items() if one.format not in own} - tried

    def _suspect(self, label: str, seen: str) -> None:
        doubt = _unknown(label, f"{seen}; if it has, --redo plays its matches again")
        self._found[label] = doubt._replace(kind=_SUSPECTED)


def _changed(name: str, how: str = "") -> _Finding:
    return _Finding(_CHANGED, f"{quote(name)} has changed since it was logged{how}")


def _unknown(label: str, why: str) -> _Finding:
    doubt = f"janken cannot tell whether {quote(label)} has changed since it was logged"
    return _Finding(_UNKNOWN, f"{doubt}: {why}")
