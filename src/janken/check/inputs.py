"""The files that a solution may read: guides, known by their content, and names in its text."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from janken.check.languages import is_source, read_source
from janken.check.probes import LONGEST_EXAMPLE, GuideFile, guide_in, looks_like_an_example
from janken.check.programs import Program
from janken.check.workspace import Scratch, TooLarge

_INPUT_NAME = re.compile(r"(?i).*(\.(txt|in|dat|data|csv|input|text)|(input|data|puzzle)\w*)")
# A round is taken for a name by a program that asks which file to read.
_NO_INPUT_NAME = re.compile(r"(?i)session|cookie|token|\.env|\.json$|out(put)?\b|^[ABC] [XYZ]\b")
_LITERAL = re.compile(r"""["'`\0]([^"'`\0\n{}$%*<>]{1,200})(?=["'`\0])|[<\s=]([\w./-]+\.txt)\b""")
NOT_THERE = re.compile(
    r"(?i)no such file|not ?found|nosuchfile|enoent|does(n't| not) exist"
    r"|(cannot|can't|could ?n[o']t|failed to|unable to) (open|read|find|load)|no matching files"
)
_NAMES_IN_AN_ERROR = (
    r"(?:FileNotFound|NoSuchFile)Exception: (.+?)(?: \(|$)",
    r"(?:directory|open|file|read),?:? ['\"`](.+?)['\"`]",
    r"(?:^|: )(?:[^:]*\b(?:open|read|pattern) )?([^:]+): (?i:no such file|no matching files)",
    r"(?i)([^\s'\"`:(]+(?:\.txt|\.in|input))\b",
)
# In quotes, or bare as in a shell; but not where it is joined on, as in `here + "/input.txt"`.
_ROOT = r"[A-Za-z]:[\\/]" if os.name == "nt" else r"(?:/|~/|\$HOME/)"
_ABSOLUTE = re.compile(
    rf"""(?<![+.] )(?<![+.\w}})])["'`]({_ROOT}[^"'`\n\0{{$%*?<>|]*)|[\s=<]({_ROOT}[\w./-]+)"""
)
_HOMES = ("home", "Users", "workspace", "workspaces", "content", "mnt", "media")
_SYSTEM = ("bin", "dev", "etc", "lib", "lib64", "nix", "proc", "sbin", "sys", "usr")


def guides_near(program: Program, scratch: Scratch) -> list[GuideFile]:
    """Those in the copy, nearest first."""
    source = program.source

    def distance(guide: GuideFile) -> tuple[int, bool, int]:
        steps = Path(os.path.relpath(guide.path.parent, program.home)).parts
        return steps.count(".."), guide.path.name not in source, len(steps)

    guides = sorted(filter(None, map(guide_in, scratch.files)), key=distance)
    # Beside a guide of the real size, a few rounds are an example under whatever name.
    real = {g.path.parent for g in guides if len(g.rounds) > 10 * LONGEST_EXAMPLE}
    few = {g.path for g in guides if len(g.rounds) <= LONGEST_EXAMPLE and g.path.parent in real}
    return [guide._replace(is_example=guide.is_example or guide.path in few) for guide in guides]


def owned(guides: list[GuideFile], program: Program, scratch: Scratch) -> list[GuideFile]:
    """Those that don't lie in another program's folder, as a classmate's guide does."""
    others = {folder for path in scratch.files if is_source(path) for folder in path.parents}
    others -= {program.home, *program.home.parents}
    return [guide for guide in guides if others.isdisjoint(guide.path.parents)]


def missing_file(output: str) -> str | None:
    """The name of the file that an error says is not there."""
    for line in reversed(output[-5000:].splitlines()):
        if len(line) < 1000 and NOT_THERE.search(line):
            for pattern in _NAMES_IN_AN_ERROR:
                if (match := re.search(pattern, line)) and _may_be_input(match[1].strip()):
                    return match[1].strip().replace("\\\\", "\\")
    return None


def possible_inputs(program: Program, scratch: Scratch) -> Iterator[str]:
    """Names in its text, and files beside it, that could be its input's and are no guide's.

    A C program that finds no file names none. A file that is there may hold something else.
    """
    written = ((m[1] or m[2]).replace("\\\\", "\\") for m in _LITERAL.finditer(program.source))
    beside = (str(path) for path in scratch.files if path.parent == program.home)
    paths = {os.path.normpath(program.folders[0] / name): name for name in (*written, *beside)}
    for path, name in sorted(paths.items(), key=lambda item: looks_like_an_example(Path(item[0]))):
        is_a_module = any(os.path.exists(f"{path}{suffix}") for suffix in (".js", ".json"))
        is_like_one = _INPUT_NAME.fullmatch(name) and _may_be_input(name) and not is_a_module
        if is_like_one and Path(name).name.count(" ") < 2 and not guide_in(Path(path)):
            yield name


def _may_be_input(name: str) -> bool:
    return bool(name) and not (is_source(Path(name)) or _NO_INPUT_NAME.search(Path(name).name))


def redirect_absolute_paths(files: Iterable[Path], program: Program, scratch: Scratch) -> None:
    """In the copies of source files, make the paths to the user's files lead to their copies."""

    def moved(match: re.Match[str]) -> str:
        written = match[1] or match[2]
        typed = Path(os.path.expanduser(written.replace("$HOME", "~").replace("\\\\", "\\")))
        path = Path(os.path.realpath(typed))
        if min(len(typed.parts), len(path.parts)) < 3 or typed.parts[1] in _SYSTEM:
            return match[0]
        is_plausible = path.drive or path.parts[1] in _HOMES or os.path.isdir(path.parents[-2])
        if os.path.exists(path) and not scratch.holds(path):
            if not (guide_in(path) or (path.is_dir() and file.parent == program.home)):
                return match[0]
            with suppress(TooLarge):
                scratch.copy(path)
        if not (scratch.holds(path) or (is_plausible and not os.path.exists(path))):
            return match[0]
        return match[0][0] + scratch.path(path).as_posix() + "/" * written.endswith(("/", "\\"))

    for file in filter(is_source, files):
        if (text := read_source(file)) != (new := _ABSOLUTE.sub(moved, text)):
            scratch.write(scratch.path(file), new.encode(errors="surrogateescape"))
