"""Score a strategy guide (Advent of Code 2022, day 2), in both parts."""

import argparse
import os
import sys

from janken.cli.options import add_json, takes_file
from janken.cli.output import notice, print_json
from janken.cli.progress import progress_bar
from janken.guide.reader import read_tally
from janken.guide.rounds import PARTS, total
from janken.guide.tally import Tally


def add_arguments(parser: argparse.ArgumentParser) -> None:
    file_help = "the guide; standard input for -, or if left out and input is piped"
    takes_file(parser.add_argument("file", nargs="?", metavar="FILE", help=file_help))
    parser.add_argument("--part", type=int, choices=PARTS, help="print this part's number alone")
    parser.add_argument("--explain", action="store_true", help="show how the totals arise")
    parser.add_argument(
        "--got", type=int, metavar="N", help="check your program's number, and look for its mistake"
    )
    add_json(parser)


def run(options: argparse.Namespace) -> None:
    tally = _read(options)
    for message in tally.notices:
        notice(message)
    parts = (options.part,) if options.part else PARTS
    totals = {part: total(tally.counts, part) for part in PARTS}
    result: dict[str, object] = {"rounds": tally.counts.total()}
    result |= {f"part{part}": score for part, score in totals.items()}

    if options.explain or options.got is not None:
        from janken.cli import score_help
    if options.json:
        if options.explain:
            result |= score_help.explanation_json(tally, parts)
        if options.got is not None:
            result |= score_help.diagnosis_json(tally, options.got, parts)
        print_json(result | {"notices": tally.notices} if tally.notices else result)
        return
    if options.explain:
        score_help.print_explanation(tally, parts)
    for part in parts:
        print(totals[part] if options.part else f"part {part}: {totals[part]}")
    if options.got is not None:
        score_help.print_diagnosis(tally, options.got, parts)


def _read(options: argparse.Namespace) -> Tally:
    from_input = options.file in (None, "-")
    if from_input and (sys.stdin is None or (options.file is None and sys.stdin.isatty())):
        options.parser.error("name a guide, or pipe one in")
    source = sys.stdin.buffer if from_input else options.file
    size = None if from_input or not os.path.isfile(options.file) else os.path.getsize(options.file)
    with progress_bar("reading", in_bytes=True) as bar:
        name = "<stdin>" if from_input else None
        return read_tally(source, name, lambda done: bar.update(done, size))
