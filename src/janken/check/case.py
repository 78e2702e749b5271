"""What the search for a mend is given."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from janken.check.languages import Start
from janken.check.probes import Probe
from janken.check.report import Fault
from janken.check.running import Run, Runner, Setup, Subject


class Case(NamedTuple):
    """A wrong solution in its scratch copy, and the means to judge an edited one.

    `probes` are for screening: those that it failed come first, and the last has the real size. A
    right solution may fail one that is not realistic. `right_parts` says which of `parts` are
    right in one run, and `passes` is the whole check.
    """

    subject: Subject
    setup: Setup
    probes: tuple[Probe, ...]
    parts: tuple[int, ...]
    faults: tuple[Fault, ...]
    right_parts: Callable[[Probe, Run], set[int]]
    passes: Callable[[Runner], bool]

    def runner(self, start: Start) -> Runner:
        """Real runs of the copy as it is now, started this way, with a budget of their own."""
        return partial(self.subject.afresh().run, self.setup._replace(start=start))
