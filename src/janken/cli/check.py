"""Find the bug in a solution to the puzzle, by running it on small guides in a scratch copy.

The exit status is 0 only if every solution is right. A solution runs with your rights.
"""

import argparse
import signal
from collections import Counter
from dataclasses import asdict

from janken import outputs
from janken.check import Answer, Mark, Report, check_all, check_class, left_out
from janken.check.api import TIMEOUT
from janken.check.report import summary
from janken.cli.options import add_json, seconds, takes_file
from janken.cli.output import print_json, print_table, progress_bar
from janken.hand_ins import left_out_lines
from janken.text import counted

_COLUMNS = ("name", "part1", "part2", "feedback")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    what = "a source file, a folder, or a command in quotes, in which {} is a guide's path"
    takes_file(add("solutions", nargs="*", metavar="SOLUTION", help=what))
    where = "the file that the solution reads, where janken cannot find it"
    takes_file(add("--input", metavar="FILE", help=where))
    part = "the part that a lone number answers; with both, a missing part is wrong"
    add("--part", type=_part, choices=[1, 2, "both"], help=part)
    timeout = "seconds for one run (default: %(default)g)"
    add("--timeout", type=seconds, default=TIMEOUT, metavar="S", help=timeout)
    mend = "search for the line to change; this is the default, except with --class"
    add("--mend", action=argparse.BooleanOptionalAction, help=mend)
    mark = "mark a class: a row for each file, subfolder or archive in this folder"
    takes_file(add("--class", dest="hand_ins", metavar="FOLDER", help=mark))
    takes_file(add("--guide", metavar="FILE", help="with --class, judge everyone on this guide"))
    takes_file(add("--csv", metavar="FILE", help="with --class, write the rows for a spreadsheet"))
    add_json(parser)


def run(options: argparse.Namespace) -> int:
    if options.hand_ins is not None:
        if options.solutions or options.input or options.part in (1, 2):
            options.parser.error("--class takes no SOLUTION, --input or single --part")
    elif options.guide or options.csv:
        options.parser.error("--guide and --csv go with --class")
    elif not options.solutions:
        options.parser.error("name a solution, or a class's folder with --class")
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # the copies must go first
    try:
        return _check(options) if options.hand_ins is None else _mark(options)
    finally:
        signal.signal(signal.SIGTERM, before)


def _part(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def _check(options: argparse.Namespace) -> int:
    terms = {"input": options.input, "part": options.part, "timeout": options.timeout}
    terms["mend"] = options.mend is not False
    with progress_bar("checking") as bar:
        reports = check_all(options.solutions, **terms, progress=bar.update)
    passed_over = left_out(options.solutions)
    if options.json:
        solutions = list(map(_as_json, reports))
        print_json({"solutions": solutions, "left_out": list(map(asdict, passed_over))})
    else:
        _print_reports(reports)
        if passed_over:
            print(*left_out_lines(passed_over), "--class gives each entry a row.", sep="\n")
    return int(any(report.verdict != "right" for report in reports))


def _mark(options: argparse.Namespace) -> int:
    if options.csv is not None:
        inputs = {options.hand_ins: "the class's folder", options.guide: "the guide"}
        sheet = outputs.sheet("sheet of marks", options.csv, _COLUMNS)
        outputs.check([sheet], inputs)
    terms = {"guide": options.guide, "timeout": options.timeout, "passed_over": [options.csv]}
    terms["mend"] = bool(options.mend)
    with progress_bar("marking") as bar:
        marks = check_class(options.hand_ins, **terms, progress=bar.update)
    right = sum(mark.part1 == mark.part2 == "right" for mark in marks)
    if options.json:
        rows = [{column: getattr(mark, column) for column in _COLUMNS} for mark in marks]
        print_json({"hand_ins": rows})
    else:
        table = [[m.name, m.part1, m.part2, _programs(m), _why(m)] for m in marks]
        print_table(["name", "part 1", "part 2", "ran", "why"], table, "lllll")
        print(f"\n{right:,} of {counted(len(marks), 'hand-in')} right in both parts.")
    if options.csv:
        cells = [[m.name, m.part1, m.part2, m.feedback.split("\n")] for m in marks]
        outputs.write_sheet(options.csv, _COLUMNS, cells)
    return int(right < len(marks))


def _as_json(report: Report) -> dict[str, object]:
    return {key: value for key, value in asdict(report).items() if value is not None}


def _print_reports(reports: list[Report]) -> None:
    if len(reports) == 1:
        print(reports[0])
        return
    rows = [[r.solution, r.verdict, *_cells(r), summary(r)] for r in reports]
    print_table(["solution", "verdict", "part 1", "part 2", "why"], rows, "lllll")
    counts = Counter(report.verdict for report in reports)
    said = ", ".join(f"{counts[v]} {v}" for v in ("right", "wrong", "unchecked") if counts[v])
    more = " For the whole story of one, check it alone." if counts["right"] < len(reports) else ""
    print(f"\n{said}.{more}")


def _cells(report: Report) -> list[str]:
    return list(map(_in_short, report.answers)) or ["", ""]  # a type has no parts


def _in_short(answer: Answer) -> str:
    if answer.printed is None:
        return "none"
    yours = "no number" if answer.yours is None else str(answer.yours)
    return yours if answer.yours == answer.expected else f"{yours}, not {answer.expected}"


def _programs(mark: Mark) -> str:
    return ", ".join(report.solution for report in mark.reports)


def _why(mark: Mark) -> str:
    at_fault = [summary(report) for report in mark.reports if report.verdict != "right"]
    is_right = mark.part1 == mark.part2 == "right"
    return "; ".join(at_fault) or ("" if is_right else mark.feedback.splitlines()[-1])
