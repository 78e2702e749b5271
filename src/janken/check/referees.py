"""Judges a learner's `WhoWins<Opponent, You>`, a TypeScript type, by asking the compiler.

Each probe is a line that cannot compile, added to a copy. Its error says what the type gave.
"""

import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from janken.check.report import Fault, Report, Unchecked
from janken.rules import CLASSIC, OUTCOMES
from janken.text import decode_file, printable

MOVES = ("👊🏻", "🖐🏾", "✌🏽")  # as day 17 of TypeHero's Advent of TypeScript 2023 has them
TIME_LIMIT = 60  # seconds

_COMMENT = re.compile(r"(?s)/\*.*?\*/|//[^\n]*")
_DECLARES = re.compile(r"\btype\s+WhoWins\s*[<=]")
_READS = re.compile(r"\b(read(?!only)\w*|createReadStream|Bun\.file)\s*\(|\bstdin\b|\.txt\b")
_ERROR = re.compile(r"(?m)^.*\((\d+),\d+\): error TS(\d+): (.*)")
_NOT_ASSIGNABLE, _REFUSED, _NO_MODULE = 2322, 2344, 2307  # the compiler's codes
_OPTIONS = {"strict": True, "noEmit": True, "module": "nodenext", "lib": ["esnext"], "types": []}


class Probe(NamedTuple):
    """The two arguments, each a union of one move or more."""

    opponent: tuple[str, ...]
    you: tuple[str, ...]

    def expected(self) -> str:
        return _shown({CLASSIC.who_wins(*pair) for pair in product(self.opponent, self.you)})

    def __str__(self) -> str:
        opponent, you = (" | ".join(f'"{move}"' for move in side) for side in self)
        return f"WhoWins<{opponent}, {you}>"


_CELLS = [Probe((opponent,), (you,)) for opponent, you in product(MOVES, MOVES)]
_SETS = [moves for size in (1, 2, 3) for moves in combinations(MOVES, size)]
_UNIONS = [Probe(*sides) for sides in product(_SETS, _SETS) if Probe(*sides) not in _CELLS]
_TYPO = Probe(("rok",), MOVES[1:2])


class RefereeReport(Report):
    """The verdict on a type. Its fault is of part 0, and has outcomes in place of numbers."""

    def __str__(self) -> str:
        verdict = {"right": "right in all nine cells", "unchecked": f"unchecked: {self.reason}"}
        lines = [f"{printable(self.solution)}: WhoWins is {verdict.get(self.verdict, 'wrong')}"]
        for fault in self.faults:
            said = f"{fault.guide} gives {fault.yours}, and should give {fault.expected}."
            cause = f"{fault.description[0].upper()}{fault.description[1:]} ({fault.id})."
            lines += ["", cause, said, "", *_grid(list(map(str, (fault.table or {}).values())))]
        return "\n".join([*lines, *(f"Note: {note}." for note in self.notes)])


def is_referee(path: Path) -> bool:
    """Whether a file is TypeScript that declares `WhoWins`, and reads no guide."""
    if path.suffix.lower() not in (".ts", ".mts", ".cts", ".tsx") or not path.is_file():
        return False
    code = _COMMENT.sub("", _source(path))
    return bool(_DECLARES.search(code)) and not _READS.search(code)


def check_referee(name: str, path: Path) -> Report:
    """The challenge asks for the nine cells alone, so unions and typos get notes."""
    try:
        gave = _compile(path.resolve(), [*_CELLS, *_UNIONS, _TYPO])
    except Unchecked as why:
        return RefereeReport(name, "unchecked", reason=printable(str(why)))
    if wrong := [cell for cell in _CELLS if gave[cell] != cell.expected()]:
        table = {f"{cell.opponent[0]} {cell.you[0]}": gave[cell] for cell in _CELLS}
        first = wrong[0]
        kind, cause = _cause(wrong, gave)
        fault = Fault(kind, 0, cause, str(first), first.expected(), gave[first], table)
        return RefereeReport(name, "wrong", faults=(fault,), runs=1)
    notes = []
    if inexact := next((p for p in _UNIONS if gave[p] != p.expected()), None):
        could = f"the outcomes that are possible are {inexact.expected()}"
        notes.append(f"it is not exact for unions: {inexact} gives {gave[inexact]}, and {could}")
    if gave[_TYPO] != "refused":
        notes.append(f"it lets a typo through: {_TYPO} compiles, and gives {gave[_TYPO]}")
    return RefereeReport(name, "right", notes=tuple(notes), runs=1)


def _cause(wrong: list[Probe], gave: dict[Probe, str]) -> tuple[str, str]:
    are_turned = all(gave[cell] == Probe(cell.you, cell.opponent).expected() for cell in wrong)
    if are_turned and wrong == [cell for cell in _CELLS if cell.opponent != cell.you]:
        return "arguments-swapped", "the arguments are swapped: the opponent comes first"
    (opponent,), (you,) = wrong[0]
    if are_turned and wrong == [wrong[0], Probe((you,), (opponent,))]:
        return "rule-backwards", f"one rule is backwards: {CLASSIC.why(opponent, you)}"
    return "wrong-cells", f"it is wrong in {len(wrong)} of the nine cells"


def _grid(cells: list[str]) -> Iterator[str]:
    """A row for each of the opponent's shapes. It has names, since emoji seldom line up."""
    marked = [
        given if given == cell.expected() else f"[{given}, not {cell.expected()}]"
        for cell, given in zip(_CELLS, cells, strict=True)
    ]
    names = list(map(CLASSIC.parse, MOVES))
    rows = [["opponent \\ you", *names]]
    rows += ([name, *marked[3 * row : 3 * row + 3]] for row, name in enumerate(names))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _compile(path: Path, probes: Sequence[Probe]) -> dict[Probe, str]:
    """What the type gives for each probe. Other errors, such as in its tests, do not matter."""
    source = _source(path).replace("@ts-nocheck", "")
    # Wrapping each member of a union spells it out, where the error might only give its alias.
    start = f"{source}\n;type JankenSpelled<T> = T extends unknown ? [T] : never;\n"
    lines = (f"const jankenProbe{i}: [JankenSpelled<{p}>] = 0;\n" for i, p in enumerate(probes))
    errors = [
        (int(line), int(code), message)
        for line, code, message in _ERROR.findall(_tsc(path, start + "".join(lines)))
    ]
    gave = {}
    for number, probe in enumerate(probes, start=len(start.splitlines()) + 1):
        said = {code: message for line, code, message in errors if line == number}
        if _REFUSED in said:
            gave[probe] = "refused"
        elif len(said) == 1 and (found := re.search(r"'\[(.*)\]'", said.get(_NOT_ASSIGNABLE, ""))):
            gave[probe] = _shown(set(found[1].removeprefix("[").removesuffix("]").split("] | [")))
        else:
            first = [f": line {line}: {message}" for line, _, message in errors[:1]]
            raise Unchecked("".join(["it does not compile", *first]))
    is_right = all(gave[cell] == cell.expected() for cell in _CELLS)
    missing = [message for _, code, message in errors if code == _NO_MODULE]
    if not is_right and (needed := _first_needed(missing, source)):
        raise Unchecked(f"it needs {needed!r}, which is not installed")
    return gave


def _first_needed(errors: list[str], source: str) -> str | None:
    """The first of the missing modules that `WhoWins` is built from, at any remove."""
    statements = re.split(r"(?m)^(?=\w)", _COMMENT.sub("", source))
    used = {"WhoWins"}
    for _ in statements:
        for statement in statements:
            if used & {*re.findall(r"\b(?:type|interface)\s+(\w+)", statement)}:
                used.update(re.findall(r"\b[A-Z]\w*", statement))
    for names, module in re.findall(r"""import([^"']*)["']([^"']*)""", source):
        if used & {*re.findall(r"\w+", names)} and any(f"'{module}'" in e for e in errors):
            return str(module)
    return None


def _tsc(path: Path, text: str) -> str:
    """The errors in a copy, whose imports are found as if it stood in the original's place."""
    packages = [up / "node_modules" for up in path.parents if (up / "node_modules").is_dir()]
    own = (shutil.which("tsc", path=folder / ".bin") for folder in packages)
    if not (tsc := next(filter(None, own), None) or shutil.which("tsc")):
        raise Unchecked("it needs the TypeScript compiler: run npm install --global typescript")
    with tempfile.TemporaryDirectory(prefix="janken-type-") as top:
        copy = Path(top, *path.parent.parts[1:], "janken-probes.ts")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text, encoding="utf-8")
        installed = {"*": [f"{folder}/*" for folder in packages] or ["./*"]}
        options = _OPTIONS | {"rootDirs": [top, path.anchor], "paths": installed}
        project = {"compilerOptions": options, "files": [str(copy)]}
        Path(top, "tsconfig.json").write_text(json.dumps(project))
        try:
            command = [tsc, "--project", top, "--pretty", "false"]
            done = subprocess.run(command, capture_output=True, timeout=TIME_LIMIT)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Unchecked(f"the compiler gave no answer: {error}") from None
    lines = (done.stdout + done.stderr).decode(errors="replace").splitlines()
    if not (errors := [line for line in lines if f"{copy.name}(" in line]):
        raise Unchecked(f"the compiler stopped: {' '.join(lines[:1])}")
    return "\n".join(errors)


def _source(path: Path) -> str:
    data = path.read_bytes()
    return "\n".join(decode_file(data).text.splitlines()) if data else ""


def _shown(members: set[str]) -> str:
    """A union in a fixed order, and with no quotes round an outcome."""
    bare = {m.strip('"') if m.strip('"') in OUTCOMES else printable(m) for m in members}
    return " | ".join(sorted(bare))
