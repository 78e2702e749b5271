"""Judges a learner's `WhoWins<Opponent, You>`, a TypeScript type, by asking the compiler.

Each question is a line that cannot compile, added to a copy. Its error says what the type gave.
"""

import json
import re
import shutil
import subprocess
import tempfile
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from janken.check.languages import nearest
from janken.check.report import Fault, Report, Unchecked
from janken.rules import CLASSIC, OUTCOMES
from janken.text import decode_file, printable

MOVES = ("👊🏻", "🖐🏾", "✌🏽")  # as day 17 of TypeHero's Advent of TypeScript 2023 has them
TIME_LIMIT = 60  # seconds

_COMMENT = re.compile(r"(?s)/\*.*?\*/|//[^\n]*")
_READS = re.compile(r"\b(read(?!only)\w*|createReadStream|Bun\.file)\s*\(|\bstdin\b|\.txt\b")
_ERROR = re.compile(r"questions\.ts\((\d+),\d+\): error (TS\d+): (.*)")
_NOT_ASSIGNABLE, _REFUSED, _NO_MODULE = "TS2322", "TS2344", "TS2307"
_OPTIONS = {"strict": True, "noEmit": True, "module": "nodenext", "lib": ["esnext"], "types": []}


class Question(NamedTuple):
    """The two arguments, each a union of one move or more."""

    opponent: tuple[str, ...]
    you: tuple[str, ...]

    def expected(self) -> str:
        return " | ".join(sorted({CLASSIC.who_wins(*pair) for pair in product(*self)}))

    def __str__(self) -> str:
        opponent, you = (" | ".join(f'"{move}"' for move in side) for side in self)
        return f"WhoWins<{opponent}, {you}>"


_SETS = [moves for size in (1, 2, 3) for moves in combinations(MOVES, size)]
_CELLS = [Question(*sides) for sides in product(_SETS[:3], repeat=2)]
_UNIONS = [Question(*sides) for sides in product(_SETS, repeat=2)]
_TYPO = Question(("rok",), MOVES[1:2])


class RefereeReport(Report):
    """The verdict on a type. Its fault is of part 0, and has outcomes in place of numbers."""

    def __str__(self) -> str:
        verdict = {"right": "right in all nine cells", "unchecked": f"unchecked: {self.reason}"}
        lines = [f"{printable(self.solution)}: WhoWins is {verdict.get(self.verdict, 'wrong')}"]
        for fault in self.faults:
            lines += ["", f"{fault.description.capitalize()} ({fault.id})."]
            lines += [f"{fault.guide} gives {fault.yours}, and should give {fault.expected}.", ""]
            lines += _grid(list(map(str, (fault.table or {}).values())))
        return "\n".join([*lines, *(f"Note: {note}." for note in self.notes)])


def is_referee(path: Path) -> bool:
    """Whether a file is TypeScript that declares `WhoWins`, and reads no guide."""
    is_typescript = path.suffix.lower() in (".ts", ".mts", ".cts", ".tsx") and path.is_file()
    code = _COMMENT.sub("", decode_file(path.read_bytes()).text) if is_typescript else ""
    return bool(re.search(r"\btype\s+WhoWins\s*[<=]", code)) and not _READS.search(code)


def check_referee(name: str, path: Path) -> Report:
    """The challenge asks for the nine cells alone, so unions and typos get notes."""
    try:
        gave = _ask(path.resolve(), [*_UNIONS, _TYPO])
    except Unchecked as why:
        return RefereeReport(name, "unchecked", reason=printable(str(why)))
    if wrong := [cell for cell in _CELLS if gave[cell] != cell.expected()]:
        table = {f"{cell.opponent[0]} {cell.you[0]}": gave[cell] for cell in _CELLS}
        (kind, cause), first = _cause(wrong, gave), wrong[0]
        fault = Fault(kind, 0, cause, str(first), first.expected(), gave[first], table)
        return RefereeReport(name, "wrong", faults=(fault,), runs=1)
    notes = []
    if union := next((each for each in _UNIONS if gave[each] != each.expected()), None):
        could = f"the outcomes that are possible are {union.expected()}"
        notes.append(f"it is not exact for unions: {union} gives {gave[union]}, and {could}")
    if gave[_TYPO] != "refused":
        notes.append(f"it lets a typo through: {_TYPO} compiles, and gives {gave[_TYPO]}")
    return RefereeReport(name, "right", notes=tuple(notes), runs=1)


def _cause(wrong: list[Question], gave: dict[Question, str]) -> tuple[str, str]:
    are_turned = all(gave[cell] == Question(cell.you, cell.opponent).expected() for cell in wrong)
    if are_turned and wrong == [cell for cell in _CELLS if cell.opponent != cell.you]:
        return "arguments-swapped", "the arguments are swapped: the opponent comes first"
    (opponent,), (you,) = wrong[0]
    if are_turned and wrong == [wrong[0], Question((you,), (opponent,))]:
        return "rule-backwards", f"one rule is backwards: {CLASSIC.why(opponent, you)}"
    return "wrong-cells", f"it is wrong in {len(wrong)} of the nine cells"


def _grid(cells: list[str]) -> list[str]:
    """A row for each of the opponent's shapes. It has names, since emoji seldom line up."""
    pairs = zip(cells, map(Question.expected, _CELLS), strict=True)
    marked = [given if given == right else f"[{given}, not {right}]" for given, right in pairs]
    names = list(map(CLASSIC.parse, MOVES))
    rows = [["opponent \\ you", *names], *([names[n], *marked[3 * n :][:3]] for n in range(3))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _ask(path: Path, questions: list[Question]) -> dict[Question, str]:
    """What the type gives for each. Other errors, such as in its tests, do not matter."""
    lines = decode_file(path.read_bytes()).text.replace("@ts-nocheck", "").splitlines()
    code = re.sub(r"\bimport\b[^'\"]*|\bExpect<[^;]*", "", _COMMENT.sub("", "\n".join(lines)))
    # Wrapping each member of a union spells it out, where the error might only give its alias.
    lines.append(";type JankenSpelled<T> = T extends unknown ? [T] : never;")
    asked = [f"const janken{n}: [JankenSpelled<{each}>] = 0;" for n, each in enumerate(questions)]
    errors, gave = _compile(path, "\n".join(lines + asked)), {}
    for number, question in enumerate(questions, start=len(lines) + 1):
        said = {kind: message for line, kind, message in errors if int(line) == number}
        found = re.search(r"'\[\[?(.*?)\]?\]'", said.pop(_NOT_ASSIGNABLE, ""))
        if said.keys() - {_REFUSED} or not (found or said):
            why = [*said.values()] or [f"line {line}: {message}" for line, _, message in errors]
            raise Unchecked(f"it does not compile: {why[0]}")
        members = found[1].split("] | [") if found and not said else ["refused"]
        bare = (m.strip('"') if m.strip('"') in OUTCOMES else printable(m) for m in members)
        gave[question] = " | ".join(sorted(bare))
    is_wrong = any(gave[cell] != cell.expected() for cell in _CELLS)
    for line, kind, message in errors:  # What is built from a missing module is `any`.
        imported = {*re.findall(r"\b[A-Z]\w*", lines[int(line) - 1] if kind == _NO_MODULE else "")}
        if is_wrong and imported & {*re.findall(r"\w+", code)}:
            raise Unchecked(f"it needs a module that is not installed. {message}")
    return gave


def _compile(path: Path, text: str) -> list[tuple[str, str, str]]:
    """The errors in a copy, whose imports are found as if it stood in the original's place."""
    packages = nearest(path.parent, "node_modules") or path.parent
    if not (tsc := shutil.which("tsc", path=packages / ".bin") or shutil.which("tsc")):
        raise Unchecked("it needs the TypeScript compiler: run npm install --global typescript")
    with tempfile.TemporaryDirectory(prefix="janken-type-") as top:
        (folder := Path(top, *path.parent.parts[1:])).mkdir(parents=True, exist_ok=True)
        (copy := folder / "questions.ts").write_text(text, encoding="utf-8")
        options = _OPTIONS | {"rootDirs": [top, path.anchor], "paths": {"*": [f"{packages}/*"]}}
        project = {"compilerOptions": options, "files": [str(copy)]}
        Path(top, "tsconfig.json").write_text(json.dumps(project))
        command = [tsc, "--project", top, "--pretty", "false"]
        try:
            done = subprocess.run(command, capture_output=True, timeout=TIME_LIMIT)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Unchecked(f"the compiler gave no answer: {error}") from None
    if not (errors := _ERROR.findall(said := (done.stdout + done.stderr).decode(errors="replace"))):
        raise Unchecked(f"the compiler stopped: {said.strip()[:200]}")
    return errors
