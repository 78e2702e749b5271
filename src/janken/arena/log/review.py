"""What a log knows of its players, and whether they are still the same."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from janken.arena.entrants import Entrant, Fingerprint
from janken.arena.hosting.launching import Hosting
from janken.arena.hosting.opened import Opened, digest_of_file
from janken.text import printable, quote, some


class Review(NamedTuple):
    """How each changed player differs, doubts to tell of, and a record to log before playing."""

    changed: dict[str, list[str]]
    doubts: list[str]
    record: dict[str, Any]
    now: dict[str, Fingerprint]


class OpenedFiles:
    """The user's files that each player has read and written, over all its matches."""

    def __init__(self) -> None:
        self._read: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)  # paths and digests
        self._wrote: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, labels: Iterable[str], opened: Iterable[Opened]) -> dict[str, Any]:
        """Returns the part of it that is news, as a log keeps it."""
        news = {}
        for label, (read, wrote, _) in zip(labels, opened, strict=True):
            written = sorted(set(wrote) - self._wrote[label])
            self._wrote[label].update(written)
            # What it writes is no input, and would have another digest after every match.
            read = {path: "" if path in self._wrote[label] else read[path] for path in read}
            unknown = sorted(read.items() - self._read[label])
            self._read[label].update(unknown)
            if unknown or written:
                news[label] = {"read": unknown, "wrote": written}
        return news

    def take(self, record: Mapping[str, Any]) -> None:
        for label, files in record.items():
            self._read[label].update((str(path), str(digest)) for path, digest in files["read"])
            self._wrote[label].update(map(str, files["wrote"]))

    def record(self, without: Collection[str]) -> dict[str, Any]:
        labels = sorted(label for label in self._read if self._read[label] or self._wrote[label])
        return {
            label: {"read": sorted(self._read[label]), "wrote": sorted(self._wrote[label])}
            for label in labels
            if label not in without
        }

    def changed(self, label: str, run_here: bool) -> list[str]:
        """The files that it has read, that no bot writes, and that were not always as they are."""
        digests = defaultdict(set)
        for path, digest in self._read[label]:
            if not any(path in written for written in self._wrote.values()):
                digests[path].add(digest)
        for path, seen in digests.items():
            if (now := digest_of_file(Path(path))) or run_here:  # a cluster may have its own
                seen.add(now)
        return sorted(path for path, seen in digests.items() if len(seen) > 1)


class Register:
    """The fingerprints of a log's players, and the files that they have opened."""

    def __init__(self) -> None:
        self.opened = OpenedFiles()
        self._sources: dict[str, str] = {}  # by name: all that version 1 records
        self._known: dict[str, list[Fingerprint]] = {}  # by label

    def take(self, record: Mapping[str, Any]) -> None:
        self._sources |= dict(record["bots"].items())
        self.opened.take(record.get("opened", {}))
        for label, parts in record.get("fingerprints", {}).items():
            self._known.setdefault(label, []).append(Fingerprint(**parts))

    def review(
        self,
        entrants: Mapping[str, Entrant],
        hosting: Hosting,
        logged: Collection[str],
        playing: Collection[str],
        version: int,
        run_here: bool,
    ) -> Review:
        now = {label: entrant.fingerprint(hosting) for label, entrant in entrants.items()}
        # Of two entrants with one name, version 1 keeps the later one's.
        sources = {e.name: now[label].source for label, e in entrants.items() if not e.replaces}
        sources = {name: source for name, source in sources.items() if source}
        changed: dict[str, list[str]] = {}
        doubts: list[str] = []
        new = {}
        for label, entrant in entrants.items():
            known = self._known.get(label, [])
            differences = [*_differences(label, known, now[label], label in playing)]
            is_compared = version == 1 and entrant.name in sources and entrant.name in self._sources
            if is_compared and self._sources[entrant.name] != sources[entrant.name]:
                differences.append(_changed(entrant.name))
            if not differences and (files := self.opened.changed(label, run_here)):
                differences.append(f"{_changed(label)}, in {some(map(quote, files))}")
            if differences:
                changed[label] = differences
            if label in logged:
                doubts += _doubts(label, known, now[label])
                if version == 1 and (doubt := entrant.doubt_of_version_1(hosting)):
                    doubts.append(f"for {quote(label)}, this log of version 1 {doubt}")
            if label in playing and all(old.bytecode != now[label].bytecode for old in known):
                new[label] = now[label]
        joined = {name: sources[name] for name in sources if name not in self._sources}
        record = _record(joined if new else {}, new)
        return Review(changed, doubts, record, now)


def after_playing(before: Iterable[tuple[Entrant, Fingerprint]]) -> dict[str, Any]:
    """A record of the classes that their own play has changed, which is no edit."""
    now = ((e.label, old, e.fingerprint(Hosting())) for e, old in before if old.bytecode)
    return _record({}, {label: new for label, old, new in now if new != old})


def _differences(
    label: str, known: list[Fingerprint], now: Fingerprint, playing: bool
) -> Iterator[str]:
    if not known:
        return
    first = known[0]
    if codes := [old.code for old in known if old.bytecode == now.bytecode]:
        if now.code not in codes:
            yield _changed(label)
    elif now.source != first.source:
        yield _changed(label)
    if now.runtime != first.runtime:
        then, today = (printable(f.runtime) or "janken's own Python" for f in (first, now))
        yield f"{quote(label)} was logged under {then}, and this run has {today}"
    if now.revision != first.revision and playing:
        yield f"{_revised(label, first, now)}, so no match can be added for it"


def _doubts(label: str, known: list[Fingerprint], now: Fingerprint) -> Iterator[str]:
    cannot_tell = f"janken cannot tell whether {quote(label)} has changed since it was logged"
    if now.unseen:
        yield f"{cannot_tell}, because it depends on {now.unseen}"
    if any(old.bytecode != now.bytecode for old in known):
        yield f"{cannot_tell}, because that was under another version of Python"
    if known and now.revision != known[0].revision:
        yield _revised(label, known[0], now)


def _changed(name: str) -> str:
    return f"{quote(name)} has changed since it was logged"


def _revised(label: str, old: Fingerprint, now: Fingerprint) -> str:
    then = f"{quote(label)} was logged at revision {old.revision!r}"
    return f"{then}, and this janken has revision {now.revision}"


def _record(sources: dict[str, str], new: dict[str, Fingerprint]) -> dict[str, Any]:
    fingerprints = {
        label: {name: part for name, part in fingerprint._asdict().items() if part}
        for label, fingerprint in new.items()
    }
    return {"bots": sources, "fingerprints": fingerprints} if new else {}
