"""Finds a way to give a solution a probe such that its output follows the probe."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from janken.check import inputs
from janken.check.evidence import Evidence
from janken.check.judging import why_no_answer
from janken.check.languages import Start, is_source
from janken.check.output import Output
from janken.check.probes import FULL, Form, GuideFile, Probe, guide_in, looks_like_an_example
from janken.check.report import Unchecked
from janken.check.running import MOST_STOPS, Run, Setup, Subject
from janken.guide.rounds import PARTS

_MOST_RUNS = 28  # the rest are for finding the fault
_CANNOT_IMPORT = re.compile(r"ModuleNotFoundError|ImportError")
_LACKS_A_FILE = re.compile(r"ModuleNotFoundError|ImportError|No such file")
_IS_BROKEN = re.compile(r"SyntaxError|IndentationError|ModuleNotFoundError|ImportError")
_READS_A_FILE = re.compile(r"open|File|Path|[Rr]ead|Resource")  # for a hint, and no verdict
_TRY = "name the file that it reads with --input, or give a command with {} for the guide's path"


class Feed(NamedTuple):
    """A setup, and the owner's guide that it stands in for, if they have one."""

    setup: Setup
    guide: GuideFile | None


class Found(NamedTuple):
    """A setup that works, the user's real guide if they have one, and the runs so far."""

    setup: Setup
    yours: GuideFile | None
    evidence: Evidence


class Discovery:
    """The search for a feed. With `common`, that guide stands in for whatever the owner has."""

    def __init__(self, subject: Subject, named: Path | None, common: GuideFile | None) -> None:
        self._subject, self._named, self._common = subject, named, common
        self._runs: dict[str, Run] = {}  # the first run of each feed, by its gist
        self.guides: list[GuideFile] = []
        self.owned: list[GuideFile] = []

    def search(self) -> Found | None:
        """It may be called again, once more has been copied."""
        program, scratch = self._subject.program, self._subject.scratch
        self.guides = inputs.guides_near(program, scratch)
        self.owned = inputs.owned(self.guides, program, scratch)
        for start in program.recipe.starts:
            if found := self._first_of(self._likely(start), self._unlikely(start)):
                return found
            if not _CANNOT_IMPORT.search(self._telling.err):
                break
        return None

    def reason(self) -> Unchecked:
        """Why nothing was found."""
        run = self._telling
        cause, *last_words = why_no_answer(run).split("\n")
        complains = (run.status or run.out) and not (run.stopped or _IS_BROKEN.search(run.err))
        if not run.status and Output(run, Probe(FULL, Form())).numbers:
            cause = "its output doesn't change with the probe, so it is not reading it; " + _TRY
        elif complains and _READS_A_FILE.search(self._subject.program.source):
            cause += f"; if it cannot find its guide, {_TRY}"
        return Unchecked("\n".join([cause, *last_words]))

    @property
    def _telling(self) -> Run:
        """The first run that found what it needs, or else the first that could import it."""
        runs = self._runs.values()
        return min(
            runs, key=lambda r: [bool(p.search(r.err)) for p in (_CANNOT_IMPORT, _LACKS_A_FILE)]
        )

    def _first_of(self, *groups: Iterable[Feed]) -> Found | None:
        """The first feed that it follows, or else the first that it is seen to take."""
        subject, taken = self._subject, None
        for group in groups:
            waiting = list(group)
            while waiting and subject.count < _MOST_RUNS and subject.stops < MOST_STOPS:
                feed = waiting.pop(0)
                found = self._tried(feed)
                evidence, first = found.evidence, found.evidence.first
                run = evidence.seen[first].run
                if self._runs.setdefault(_gist(run), run) is not run:
                    continue  # this feed changes nothing
                if evidence.rights(first) < len(PARTS) and (better := self._asked_for(feed, run)):
                    waiting += better
                elif evidence.follows(first):
                    return self._by_argument_if_better(feed, found)
                elif run.stopped:
                    return found
                elif _CANNOT_IMPORT.search(run.err):
                    waiting = [
                        other for other in waiting if other.setup.folder != feed.setup.folder
                    ]
                elif self._takes(found):
                    if evidence.follows(evidence.opening):
                        return found
                    taken = taken or found
                elif examples := feed.setup.examples:  # it reads nothing else
                    waiting.append(
                        Feed(feed.setup._replace(files=examples, examples=()), feed.guide)
                    )
            if _CANNOT_IMPORT.search(self._telling.err):
                break
        return taken

    def _tried(self, feed: Feed) -> Found:
        guide = self._common or feed.guide
        form = guide.form if guide else Form()
        if feed.guide and is_source(feed.guide.path):  # a pasted guide has to keep its form
            form = feed.guide.form
        yours = guide if guide and not guide.is_example else None
        own = Probe(yours.rounds if yours else FULL, form)
        evidence = Evidence(partial(self._subject.run, feed.setup), own)
        evidence.ask(evidence.first)
        return Found(feed.setup, yours, evidence)

    def _likely(self, start: Start) -> Iterator[Feed]:
        """In the guides, and on standard input; as an argument; from the folders above."""
        program = self._subject.program
        plain = [g for g in self.owned if g.form.is_plain and not g.is_example]
        feed = self._into(Setup(start, program.folders[0]), *plain[:1])
        if self._named:
            feed = Feed(feed.setup._replace(files=(self._named,)), self._stand_in(self._named))
        yield feed
        if not (program.takes_a_path or self._named):
            yield Feed(feed.setup._replace(path_given="as an argument"), feed.guide)
        yield from (Feed(feed.setup._replace(folder=up), feed.guide) for up in program.folders[1:])

    def _unlikely(self, start: Start) -> Iterator[Feed]:
        """In guides of other forms, files that could be its input, examples, and pasted guides."""
        program, scratch = self._subject.program, self._subject.scratch
        if self._named:
            return
        bare = Feed(Setup(start, program.folders[0]), None)
        real = {g.form: g for g in reversed(self.guides) if not g.is_example}
        yield from (
            self._into(bare.setup, guide) for guide in self.guides if guide in real.values()
        )
        for name in islice(inputs.possible_inputs(program, scratch), 6):
            yield from self._opening(bare, name)
        examples = [guide for guide in self.guides if guide.is_example]
        examples.sort(key=lambda guide: looks_like_an_example(guide.path))
        for guide in (*examples[:4], *islice(inputs.pasted_elsewhere(program, scratch), 2)):
            yield Feed(bare.setup._replace(files=(guide.path,)), self._stand_in(guide.path))

    def _into(self, setup: Setup, guide: GuideFile | None = None) -> Feed:
        """All real guides of one form are replaced together."""
        alike = (g.path for g in self.guides if guide and g.form == guide.form and not g.is_example)
        return Feed(setup._replace(files=tuple(alike)), guide or self._stand_in())

    def _stand_in(self, path: Path | None = None) -> GuideFile | None:
        """The real guide in a file, or else the one that best shows how the owner keeps theirs."""
        there = next((g for g in self.guides if g.path == path), guide_in(path) if path else None)
        choices = [*filter(None, [there]), *(guide for guide in self.owned if guide.form.is_plain)]
        return min(choices, key=lambda guide: guide.is_example, default=None)

    def _asked_for(self, feed: Feed, run: Run) -> list[Feed]:
        """The feeds that give it what it complains of."""
        if not (name := inputs.missing_file(f"{run.out}\n{run.err}")):
            return []
        if re.fullmatch("[ABC] [XYZ]", Path(name).stem):  # it asked for a name, and got a round
            return [Feed(feed.setup._replace(path_given="on standard input"), feed.guide)]
        return list(self._opening(feed, name))

    def _opening(self, feed: Feed, name: str) -> Iterator[Feed]:
        """For a file that it opens: from a folder where the name is good, and then as it is."""
        setup, program, scratch = feed.setup, self._subject.program, self._subject.scratch
        path = scratch.original(Path(os.path.normpath(setup.folder / name)))
        if path in (*setup.files, *setup.examples) or os.path.isdir(path):
            return
        if not os.path.lexists(path):
            name = (
                os.path.relpath(path, setup.folder) if path.is_relative_to(setup.folder) else name
            )
            for folder in (program.working, *setup.folder.parents):
                if os.path.isfile(there := Path(os.path.normpath(folder / name))):
                    scratch.copy_file(there)
                    scratch.path(folder).mkdir(parents=True, exist_ok=True)
                    yield self._with(Feed(setup._replace(folder=folder), feed.guide), there)
                    break
        yield self._with(feed, path)

    def _with(self, feed: Feed, path: Path) -> Feed:
        setup = feed.setup
        if looks_like_an_example(path) and not os.path.exists(path):
            return Feed(setup._replace(examples=(*setup.examples, path)), feed.guide)
        files = tuple(dict.fromkeys((*setup.files, path)))
        return Feed(setup._replace(files=files), self._stand_in(path))

    def _takes(self, found: Found) -> bool:
        """Whether it does something else when the probe is taken away, or reads a long one."""
        evidence = found.evidence
        run, without = evidence.seen[evidence.first].run, self._subject.run(found.setup, None)
        if _gist(without) != _gist(run) and not without.waits:
            return True
        long = run.drained_input and evidence.ask(Probe(evidence.full, evidence.form))
        return bool(long and long.run.drained_input)  # more than a wait for a key would

    def _by_argument_if_better(self, feed: Feed, found: Found) -> Found:
        """Standard input can be read only once, and some solutions read their guide twice."""
        first = found.evidence.first
        is_drained = found.evidence.seen[first].run.drained_input and not feed.setup.path_given
        if not is_drained or found.evidence.rights(first) == len(PARTS):
            return found
        other = self._tried(Feed(feed.setup._replace(path_given="as an argument"), feed.guide))
        outputs = (each.evidence.seen[first] for each in (found, other))
        before, after = (sum(bool(n.value) for n in output.numbers) for output in outputs)
        return other if after > before else found


def _gist(run: Run) -> str:
    """A run's output without what differs every time: times and addresses."""
    text = f"{run.status} {run.stopped} {run.out} {run.err}"
    text = text[:50_000] + text[50_000:][-50_000:]
    return re.sub(r"0x\w+|(?<!\d)(\d*\.\d+(e-\d+)?\s?\w*|\d+ ?[nµμum]?s\b)|\(\d+\)", "", text)
