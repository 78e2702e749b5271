"""Find the bug in a solution to the puzzle, by running it on small guides in a scratch copy.

The exit status is 0 only if every solution is right. A solution runs with your rights.
"""

import argparse
from collections import Counter
from dataclasses import asdict

from janken.check import Fault, Report, check_all
from janken.check.api import TIMEOUT
from janken.cli.options import add_json, seconds, takes_file
from janken.cli.output import print_json, print_table
from janken.cli.progress import progress_bar
from janken.guide.rounds import KINDS, PARTS
from janken.text import listing, printable

_MOST_LINES_SHOWN = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "a source file, a folder, or a command in quotes, in which {} is a guide's path"
    takes_file(parser.add_argument("solutions", nargs="+", metavar="SOLUTION", help=what))
    where = "the file that the solution reads, where janken cannot find it"
    takes_file(parser.add_argument("--input", metavar="FILE", help=where))
    parser.add_argument(
        "--part", type=int, choices=PARTS, help="the part that a lone number answers"
    )
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=TIMEOUT,
        metavar="S",
        help="seconds for one run (default: %(default)g)",
    )
    add_json(parser)


def run(options: argparse.Namespace) -> int:
    with progress_bar("checking") as bar:
        reports = check_all(
            options.solutions,
            input=options.input,
            part=options.part,
            timeout=options.timeout,
            progress=bar.update,
        )
    if options.json:
        print_json({"solutions": [_as_json(report) for report in reports]})
    elif len(reports) == 1:
        _print_report(reports[0])
    else:
        _print_rows(reports)
    return int(any(report.verdict != "right" for report in reports))


def _as_json(report: Report) -> dict[str, object]:
    return {key: value for key, value in asdict(report).items() if value is not None}


def _print_report(report: Report) -> None:
    print(f"{printable(report.solution)}: {_verdict(report)}")
    for line in (report.reason or "").splitlines()[1:]:
        print(f"  {line}")
    for fault in report.faults:
        print(f"\nPart {fault.part}: {fault.description} ({fault.id}).")
        yours = "no number" if fault.yours is None else fault.yours
        print(f"On {_guide(fault.guide)} it gives {yours}, and the answer is {fault.expected}.")
        if fault.table and any(fault.table[str(k)] != k.points(fault.part) for k in KINDS):
            print()
            _print_tables(fault.table, fault.part)
    if report.faults and report.notes:
        print()
    for note in report.notes:
        print(f"Note: {note}.")


def _verdict(report: Report) -> str:
    if report.reason:
        return f"unchecked: {report.reason.splitlines()[0]}"
    wrong = {fault.part for fault in report.faults}
    if len(report.parts) == len(PARTS) and len(wrong) != 1:
        return f"{report.verdict} in both parts"
    verdicts = [f"{'wrong' if part in wrong else 'right'} in part {part}" for part in report.parts]
    alone = ", the only one that it answers" if len(verdicts) == 1 else ""
    return listing(verdicts, "and") + alone


def _guide(text: str) -> str:
    """A guide in a few words, with its line ends spelled out."""
    lines = text.splitlines(keepends=True)
    if len(lines) <= _MOST_LINES_SHOWN:
        return f'the guide "{printable(text)}"'
    if len({line.strip() for line in lines}) == 1:
        return f'a guide of {len(lines):,} lines "{printable(lines[0].strip())}"'
    return f'a guide of {len(lines):,} lines, "{printable("".join(lines[:3]))}..." (all in --json),'


def _print_tables(table: dict[str, int | None], part: int) -> None:
    yours = ["none" if table[str(kind)] is None else str(table[str(kind)]) for kind in KINDS]
    right = [str(kind.points(part)) for kind in KINDS]
    marks = ["" if one == other else "^" for one, other in zip(yours, right, strict=True)]
    rows = [["right", *right], ["yours", *yours], ["", *marks]]
    print_table(["round", *map(str, KINDS)], rows, "l" + "r" * len(KINDS))


def _print_rows(reports: list[Report]) -> None:
    rows = [
        [report.solution, report.verdict, " ".join(map(str, report.parts)), _summary(report)]
        for report in reports
    ]
    print_table(["solution", "verdict", "parts", "why"], rows, "llll")
    counts = Counter(report.verdict for report in reports)
    said = ", ".join(f"{counts[v]} {v}" for v in ("right", "wrong", "unchecked") if counts[v])
    more = " For the whole story of one, check it alone." if counts["right"] < len(reports) else ""
    print(f"\n{said}.{more}")


def _summary(report: Report) -> str:
    if report.reason:
        cause, *last_lines = report.reason.splitlines()
        return ": ".join([cause, *(line.strip() for line in last_lines[-1:])])
    return "; ".join(map(_in_short, report.faults) if report.faults else report.notes)


def _in_short(fault: Fault) -> str:
    yours = "no number" if fault.yours is None else fault.yours
    shown = f"{_guide(fault.guide)} gives {yours}, not {fault.expected}"
    return f"part {fault.part}: {fault.description} ({shown})"
