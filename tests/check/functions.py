"""Solutions as plain functions of a guide's text, which are judged without a process."""

import io
from functools import partial

from janken.check.answers import Terms
from janken.check.evidence import Evidence
from janken.check.judging import judge
from janken.check.probes import FULL, Form, Probe
from janken.check.report import Report, Unchecked
from janken.check.running import Run
from tests.check.solutions import PYTHON, changed


def python(*changes):
    """The right solution in Python, with each (old, new) replaced."""
    code = compile(changed(PYTHON, *changes), "day2.py", "exec")
    return lambda text, say: exec(code, {"open": lambda name: io.StringIO(text), "print": say})


def run(solution, text):
    """A solution takes a guide's text, and a function with which to print."""
    out = io.StringIO()
    try:
        solution(text, partial(print, file=out))
    except (LookupError, ValueError, NameError, ImportError, AssertionError) as error:
        return Run(out.getvalue(), f"{type(error).__name__}: {error}", 1)
    except TimeoutError:
        return Run("", "", -9, stopped="hangs")
    return Run(out.getvalue(), "", 0)


def judged(solution, form=None, **terms):
    evidence = Evidence(lambda probe: run(solution, probe.text), Probe(FULL, form or Form()))
    try:
        report, _, doubt = judge(evidence, Terms(**terms))
    except Unchecked as why:
        doubt = str(why)
    assert len(evidence.seen) < 50
    return Report("", "unchecked", reason=doubt) if doubt else report


def found(report):
    return [(fault.part, fault.id) for fault in report.faults]
