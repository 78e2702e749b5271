"""Score a strategy guide (Advent of Code 2022, day 2), in both parts."""

import argparse
import os
import sys
from typing import TYPE_CHECKING

from janken.cli.options import add_json, takes_file
from janken.cli.output import notice, print_json, print_table, progress_bar
from janken.errors import InputError
from janken.guide.model import Guide
from janken.guide.rounds import PARTS

if TYPE_CHECKING:
    from janken.guide.explain import Explanation
    from janken.guide.mistakes import Diagnosis


def add_arguments(parser: argparse.ArgumentParser) -> None:
    file_help = "the guide; standard input for -, or if left out and input is piped"
    takes_file(parser.add_argument("file", nargs="?", metavar="FILE", help=file_help))
    parser.add_argument("--part", type=int, choices=PARTS, help="print this part's number alone")
    parser.add_argument("--explain", action="store_true", help="show how the totals arise")
    parser.add_argument(
        "--got", metavar="N", help="check your program's number, and look for its mistake"
    )
    add_json(parser)


def run(options: argparse.Namespace) -> None:
    guide = _read(options)
    for message in guide.notices:
        notice(message)
    parts = (options.part,) if options.part else PARTS
    explanations = [guide.explain(part) for part in parts if options.explain]
    diagnosis = None if options.got is None else _diagnose(guide, options)

    if options.json:
        result: dict[str, object] = {"rounds": guide.rounds}
        result |= {f"part{part}": guide.total(part) for part in PARTS}
        if explanations:
            result["explain"] = [
                {"part": each.part, **row._asdict()} for each in explanations for row in each.rows
            ]
        if diagnosis:
            result["got"] = diagnosis.got
            result["verdicts"] = {f"part{p}": said for p, said in diagnosis.verdicts.items()}
            result["mistakes"] = [mistake._asdict() for mistake in diagnosis.mistakes]
        print_json(result | {"notices": guide.notices} if guide.notices else result)
        return
    for explanation in explanations:
        _print_explanation(explanation, guide.rounds)
    for part in parts:
        print(guide.total(part) if options.part else f"part {part}: {guide.total(part)}")
    if diagnosis:
        print("", *diagnosis.sentences, sep="\n")


def _read(options: argparse.Namespace) -> Guide:
    from_input = options.file in (None, "-")
    if from_input and (sys.stdin is None or (options.file is None and sys.stdin.isatty())):
        options.parser.error("name a guide, or pipe one in")
    source = sys.stdin.buffer if from_input else options.file
    size = None if from_input or not os.path.isfile(options.file) else os.path.getsize(options.file)
    with progress_bar("reading", in_bytes=True) as bar:
        name = "<stdin>" if from_input else None
        return Guide.read(source, name=name, progress=lambda done: bar.update(done, size))


def _diagnose(guide: Guide, options: argparse.Namespace) -> "Diagnosis":
    parser: argparse.ArgumentParser = options.parser
    try:
        return guide.diagnose(options.got, options.part)
    except InputError as error:
        parser.error(f"argument --got: {error}")


def _print_explanation(explanation: "Explanation", rounds: int) -> None:
    print(f"{explanation.reading}\n")
    if explanation.sentences:
        print(*explanation.sentences, "", sep="\n")
    header = ["round", "times", "opponent", "you", "outcome", "shape + outcome", "total"]
    table = [
        [
            *(row.round, str(row.times), row.opponent, row.you, row.outcome),
            f"{row.shape_points} + {row.outcome_points} = {row.points}",
            str(row.total),
        ]
        for row in explanation.rows
    ]
    table.append(["all", str(rounds), *[""] * 4, str(explanation.total)])
    print_table(header, table, "lrlllrr")
    print()
