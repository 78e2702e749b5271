"""Tries edits, the likeliest first, until one passes the whole check."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import takewhile
from pathlib import Path

from janken.check.case import Case
from janken.check.mending.guarded import INTERPRETER, Guarded
from janken.check.mending.sources import Patch, Source
from janken.check.probes import Probe
from janken.check.report import Edit
from janken.check.running import Run, Runner
from janken.guide.rounds import KINDS, PARTS

MOST_SECONDS = 20.0
_SECONDS_FOR_PAIRS = 7
_DEAREST_IN_A_PAIR = 3.75  # two far-fetched edits make a mend that teaches nothing
_MOST_MEASURED, _MOST_FOLLOWED = 300, 3
_WHOLE_NUMBER = re.compile(r"(?<![\d.])\d++(?!\.\d)")  # and so no time
_NO_ANSWER = re.compile(r"(?m)\w: *(\[]|None|NaN|undefined)$")


def find_mend(case: Case) -> tuple[Edit, ...]:
    """The edits with which the solution has passed the whole check, or none."""
    if name := INTERPRETER.fullmatch(Path(case.setup.start.command[0]).name):  # no shell is guarded
        guarded = Guarded(case, bool(name["python"]), time.monotonic() + MOST_SECONDS)
        with closing(guarded), suppress(TimeoutError):
            patch = sorted((search := _Search(case, guarded)).mend().items())
            return tuple(search.sources[path].edit(index, new) for (path, index), new in patch)
    return ()


class _Search:
    """The search in the files that the solution loads. There are none if the guard ends it."""

    def __init__(self, case: Case, guarded: Guarded) -> None:
        self._case, self._guarded, scratch = case, guarded, case.subject.scratch
        self._probes = [probe for probe in case.probes if probe.is_realistic]
        main = [] if guarded.quickly(self._probes[0]).stopped else case.subject.program.sources
        own = scratch.files.keys() & {*main, *map(scratch.original, map(Path, guarded.loaded))}
        self.sources = {path: Source(path, guarded.is_python, case) for path in sorted(own)}
        self._written: Patch = {}

    def mend(self) -> Patch:
        effects: dict[str, Patch] = {}  # the likeliest edit for each output
        for cost, patch, run in self._trials({}):
            if not run:
                return patch
            if cost <= _DEAREST_IN_A_PAIR and len(effects) < _MOST_MEASURED:
                effects.setdefault(" ".join(_WHOLE_NUMBER.findall(run.out)), patch)
            if self._guarded.deadline - time.monotonic() < _SECONDS_FOR_PAIRS:
                break
        for first in self._mending_most(list(effects.values())):
            likely = takewhile(lambda trial: trial[0] <= _DEAREST_IN_A_PAIR, self._trials(first))
            if patch := next((patch for _, patch, run in likely if not run), {}):
                return patch
        return {}

    def _trials(self, base: Patch) -> Iterator[tuple[float, Patch, Run | None]]:
        """Each further edit with its cost, and its run on the worst probe, or None for a mend."""
        probe = min(self._probes, key=lambda probe: len(self._right_parts(base, probe)))
        before = self._run(self._guarded.quickly, base, probe)
        right, seen = self._case.right_parts(probe, before), _totals_in(before, probe)
        changes = [(c, path) for path, each in self.sources.items() for c in each.changes(base)]
        for change, path in sorted(changes, key=lambda pair: pair[0].cost):
            patch = {**base, **{(path, index): new for index, new in change.lines.items()}}
            totals = _totals_in(run := self._run(self._guarded.quickly, patch, probe), probe)
            # A total is new, and they are not in reverse; or else a total has moved to its place.
            is_new = totals[-2:] != [2, 1] and {*(Counter(totals) - Counter(seen))} - right
            gains = is_new or ({*totals} - right and self._case.right_parts(probe, run) > right)
            # Of a program that never answered, the part that works may be all that is left.
            is_half = len({*totals}) == 1 and (change.silences or _NO_ANSWER.search(run.out))
            is_a_mend = gains and (self._case.faults or not is_half) and self._is_proven(patch)
            yield change.cost, patch, None if is_a_mend else run

    def _mending_most(self, patches: list[Patch]) -> list[Patch]:
        """Those that leave the most parts right, and then the most kinds of round."""
        sample, gains = self._probes[0], Counter[int]()
        for probe in (sample, *(Probe((kind,) * 3, sample.form) for kind in KINDS)):
            before = len(self._right_parts({}, probe))
            for nth, patch in enumerate(patches):
                gain = len(self._right_parts(patch, probe)) - before
                gains[nth] += gain * (len(KINDS) + 1 if probe is sample else 1)
        return [patches[nth] for nth, gain in gains.most_common(_MOST_FOLLOWED) if gain > 0]

    def _is_proven(self, patch: Patch) -> bool:
        """By the whole check: first in the one process, which is quick, and then in real ones."""
        runners = self._guarded.quickly, self._case.runner(self._guarded.start())
        return all(self._case.passes(partial(self._run, each, patch)) for each in runners)

    def _right_parts(self, patch: Patch, probe: Probe) -> set[int]:
        return self._case.right_parts(probe, self._run(self._guarded.quickly, patch, probe))

    def _run(self, runner: Runner, patch: Patch, probe: Probe) -> Run:
        if self._case.subject.cancelled.is_set():
            raise KeyboardInterrupt
        if time.monotonic() > self._guarded.deadline:
            raise TimeoutError
        for path in {path for path, _ in (*patch, *self._written)}:
            probe = self.sources[path].write(patch, probe)
        self._written = patch
        return runner(probe)


def _totals_in(run: Run, probe: Probe) -> list[int]:
    """The parts whose totals are among the digits, in order: far quicker than `right_parts`."""
    parts = {str(probe.expected(part)): part for part in PARTS}
    return [parts[n] for n in re.findall("|".join(parts), re.sub(r"\D", "", run.out + run.err))]
