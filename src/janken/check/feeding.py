"""Finds a way to give a solution a probe such that its output follows the probe."""

import os
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from janken.check import inputs
from janken.check.evidence import Evidence
from janken.check.languages import is_source
from janken.check.probes import FULL, Form, GuideFile, Probe, guide_in, looks_like_an_example
from janken.check.report import Unchecked
from janken.check.running import MOST_STOPS, Run, Setup, Subject
from janken.guide.rounds import PARTS

_MOST_RUNS = 30  # the rest are for finding the fault
_IS_BROKEN = re.compile(r"SyntaxError|IndentationError|ModuleNotFoundError|ImportError")
_TRY = "name the file that it reads with --input, or give a command with {} for the guide's path"


class Found(NamedTuple):
    """A setup that works, the user's real guide if they have one, and the runs so far."""

    setup: Setup
    yours: GuideFile | None
    evidence: Evidence


class Discovery:
    """The search for a setup. With `common`, that guide stands in for whatever the owner has."""

    def __init__(self, subject: Subject, named: Path | None, common: GuideFile | None) -> None:
        self._subject, self._named, self._common = subject, named, common
        self._program, self._scratch = subject.program, subject.scratch
        self._runs: dict[str, Evidence] = {}  # for each setup that made a difference, by its gist
        self.guides = inputs.guides_near(self._program, self._scratch)
        self.owned = inputs.owned(self.guides, self._program, self._scratch)

    def search(self) -> Found | None:
        """The first setup that it follows, or else the first that it is seen to take."""
        subject, taken, waiting = self._subject, None, list(self._likely())
        later = self._unlikely(waiting[0])
        while subject.count < _MOST_RUNS and subject.stops < MOST_STOPS:
            if not (setup := waiting.pop(0) if waiting else next(later, None)):
                break
            found = self._tried(setup)
            evidence, form = found.evidence, found.evidence.form
            run, rights = evidence.seen[evidence.first].run, evidence.rights(evidence.first)
            # A title in its guide may stop it in the same way, whatever rounds follow.
            if self._runs.setdefault(_gist(run), evidence) is not evidence and form.is_plain:
                continue
            name = inputs.missing_file(f"{run.out}\n{run.err}") if rights < len(PARTS) else None
            if name and (better := list(self._opening(setup, name))):
                waiting += better
            elif run.stopped:
                return found
            elif evidence.follows(evidence.first):
                return self._by_argument(found) if run.drained_input and rights < 2 else found
            elif _IS_BROKEN.search(run.err):
                later = iter(())
            elif self._takes(found):
                if evidence.follows(evidence.opening):
                    return found
                taken = taken or found
        return taken

    def reason(self) -> Unchecked:
        """Why nothing was found, from the first run that lacked no file."""
        outputs = (evidence.seen[evidence.first] for evidence in self._runs.values())
        output = min(outputs, key=lambda output: bool(inputs.NOT_THERE.search(output.run.err)))
        run = output.run
        cause, *last_words = run.why_no_answer.split("\n")
        if output.numbers and not run.status:
            cause = "its output doesn't change with the probe, so it is not reading it; " + _TRY
        elif inputs.missing_file(run.err) or (run.out and not run.crashed):
            cause += f"; if it cannot find its guide, {_TRY}"
        return Unchecked("\n".join([cause, *last_words]))

    def _likely(self) -> Iterator[Setup]:
        """In the guides, and on standard input; as an argument; from the folders above."""
        real = [g for g in self.owned if not (g.is_example or is_source(g.path))]
        plain = [guide for guide in real if guide.form.is_plain]
        files = (self._named,) if self._named else self._like(plain[0]) if plain else ()
        yield (setup := Setup(self._program.start, self._program.folders[0], files))
        if not self._named:
            yield setup._replace(as_an_argument=True)
            yield from (setup._replace(files=self._like(g)) for g in real[:1] if not plain)
        yield from (setup._replace(folder=up) for up in self._program.folders[1:])

    def _unlikely(self, setup: Setup) -> Iterator[Setup]:
        """In guides of other forms or pasted ones, files that could be its input, and examples."""
        if self._named:
            return
        real = dict.fromkeys(self._like(guide) for guide in self.guides if not guide.is_example)
        yield from (setup._replace(files=files) for files in [*real][:4] if files != setup.files)
        for name in islice(inputs.possible_inputs(self._program, self._scratch), 6):
            yield from self._opening(setup._replace(files=()), name)
        examples = sorted((g.path for g in self.guides if g.is_example), key=looks_like_an_example)
        yield from (setup._replace(files=(path,)) for path in examples[:4])

    def _like(self, guide: GuideFile) -> tuple[Path, ...]:
        """All real guides of one form are replaced together."""
        return tuple(g.path for g in self.guides if g.form == guide.form and not g.is_example)

    def _opening(self, setup: Setup, name: str) -> Iterator[Setup]:
        """For a file that it opens: from a folder where the name is good, and then as it is."""
        path = self._scratch.original(Path(os.path.normpath(setup.folder / name)))
        if path in setup.files or os.path.isdir(path):
            return
        is_outside = not self._scratch.path(path).exists()
        if is_outside and (guide := guide_in(path)) and guide.is_example:  # for its self-test
            self._scratch.copy_file(path)
            yield setup
            return
        name = os.path.relpath(path, setup.folder) if path.is_relative_to(setup.folder) else name
        for folder in (
            () if os.path.exists(path) else (self._program.working, *setup.folder.parents)
        ):
            if os.path.isfile(there := Path(os.path.normpath(folder / name))):
                self._scratch.copy_file(there)
                self._scratch.path(folder).mkdir(parents=True, exist_ok=True)
                yield setup._replace(folder=folder, files=(there, *setup.files))
                break
        yield setup._replace(files=(path, *setup.files))

    def _tried(self, setup: Setup) -> Found:
        """Probes take the form of the guide that they replace, or else of one of the owner's."""
        known = {guide.path: guide for guide in self.guides}
        replaced = filter(None, (known.get(path) or guide_in(path) for path in setup.files))
        choices = [*replaced, *(guide for guide in self.owned if guide.form.is_plain)]
        owners = min(choices, key=lambda guide: guide.is_example, default=None)
        guide = self._common or owners
        # A pasted guide has to keep its form, even in a class.
        form = owners.form if owners and is_source(owners.path) else guide.form if guide else Form()
        yours = guide if guide and not guide.is_example else None
        own = Probe(yours.rounds if yours else FULL, form)
        evidence = Evidence(partial(self._subject.run, setup), own)
        evidence.ask(evidence.first)
        return Found(setup, yours, evidence)

    def _takes(self, found: Found) -> bool:
        """Whether it does something else when the probe is taken away, or reads a long one."""
        evidence = found.evidence
        run, without = evidence.seen[evidence.first].run, self._subject.run(found.setup, None)
        if _gist(without) != _gist(run) and not without.waits:
            return True
        long = run.drained_input and evidence.ask(Probe(evidence.full, evidence.form))
        return bool(long and long.run.drained_input)  # more than a wait for a key would

    def _by_argument(self, found: Found) -> Found:
        """Standard input can be read only once, and `fileinput.input()` may be called twice."""
        other = self._tried(found.setup._replace(as_an_argument=True))
        outputs = (each.evidence.seen[each.evidence.first] for each in (found, other))
        before, after = (sum(bool(n.value) for n in output.numbers) for output in outputs)
        return other if after > before else found


def _gist(run: Run) -> str:
    """A run's output without what differs every time: times and addresses."""
    text = f"{run.status} {run.stopped} {run.out[:50_000]} {run.out[-50_000:]} {run.err[-50_000:]}"
    return re.sub(r"0x\w+|(?<!\d)(\d*\.\d+(e-\d+)?\s?\w*|\d+ ?[nµμum]?s\b)|\(\d+\)", "", text)
