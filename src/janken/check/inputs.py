"""The files that a solution may read: guides, known by their content, and names in its text."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from janken.check.languages import is_source, read_source
from janken.check.probes import LONGEST_EXAMPLE, GuideFile, guide_in, looks_like_an_example
from janken.check.programs import Program
from janken.check.workspace import Scratch, TooLarge

_INPUT_NAME = re.compile(r"(?i).*(\.(txt|in|dat|data|csv|input|text)|(input|data|puzzle)\w*)")
_NO_INPUT_NAME = re.compile(r"(?i)session|cookie|token|\.env|\.json$|out(put)?\b|^/(dev|proc)/")
_LITERAL = re.compile(r"""["'`\0]([^"'`\0\n{}$%*<>]{1,200})(?=["'`\0])|[<\s=]([\w./-]+\.txt)\b""")
_NOT_THERE = re.compile(
    r"(?i)no such file|not ?found|nosuchfile|enoent|does(n't| not) exist"
    r"|(cannot|can't|could ?n[o']t|failed to|unable to) (open|read|find|load)|no matching files"
)
_NAMES_IN_AN_ERROR = [
    re.compile(pattern)
    for pattern in (
        r"(?:FileNotFound|NoSuchFile)Exception: (.+?)(?: \(|$)",
        r"(?:directory|open|file|read),?:? ['\"`](.+?)['\"`]",
        r"rb_sysopen - (.+) \(",
        r"\w\((.+?)\): [Ff]ailed to open",
        r"(?:open |read |pattern |: |^)([^:]+): (?i:no such file|no matching files)",
        r"(?i)([^\s'\"`:(]+(?:\.txt|\.in|input))\b",
    )
]
# In quotes, or bare as in a shell; but not where it is joined on, as in `here + "/input.txt"`.
_ABSOLUTE = re.compile(
    r"""(?<![+.] )(?<![+.\w})])(["'`])((?:/|~/|\$HOME/)[^"'`\n{$%]*)"""
    r"""|(?<=[\s=<])()((?:/|~/|\$HOME/)[\w./-]+)"""
)
_ON_A_DRIVE = re.compile(r"""(["'`])([A-Za-z]:[\\/][^"'`\n{$%*?<>|]*)""")
_HOMES = ("home", "Users", "workspace", "workspaces", "content", "mnt", "media")
_SYSTEM = ("bin", "dev", "etc", "lib", "lib64", "nix", "proc", "sbin", "sys", "usr")


def guides_near(program: Program, scratch: Scratch) -> list[GuideFile]:
    """Those in the copy, nearest first. Of programs, only the solution's neighbours count."""
    source = program.source

    def distance(guide: GuideFile) -> tuple[int, bool, int]:
        steps = Path(os.path.relpath(guide.path.parent, program.home)).parts
        return steps.count(".."), guide.path.name not in source, len(steps)

    files = (path for path in scratch.files if not is_source(path) or path.parent == program.home)
    guides = sorted(filter(None, map(guide_in, files)), key=distance)
    # Beside a guide of the real size, a few rounds are an example under whatever name.
    beside_a_long_one = {g.path.parent for g in guides if len(g.rounds) > 10 * LONGEST_EXAMPLE}
    return [
        guide._replace(is_example=True)
        if len(guide.rounds) <= LONGEST_EXAMPLE and guide.path.parent in beside_a_long_one
        else guide
        for guide in guides
    ]


def pasted_elsewhere(program: Program, scratch: Scratch) -> Iterator[GuideFile]:
    """Guides in modules that the solution may import from another folder, nearest first."""
    files = [path for path in scratch.files if is_source(path) and path.parent != program.home]
    files.sort(key=lambda path: -len(os.path.commonpath([path, program.home])))
    return filter(None, map(guide_in, files))


def owned(guides: list[GuideFile], program: Program, scratch: Scratch) -> list[GuideFile]:
    """Those that don't lie in another program's folder, as a classmate's guide does."""
    others = {folder for path in scratch.files if is_source(path) for folder in path.parents}
    others -= {program.home, *program.home.parents}
    return [guide for guide in guides if others.isdisjoint(guide.path.parents)]


def missing_file(output: str) -> str | None:
    """The name of the file that an error says is not there."""
    for line in reversed(output[-5000:].splitlines()):
        if len(line) < 1000 and _NOT_THERE.search(line):
            for pattern in _NAMES_IN_AN_ERROR:
                if (match := pattern.search(line)) and _may_be_input(name := match[1].strip()):
                    return name.replace("\\\\", "\\")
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
        opening, written = match[1] or "", match[2] or match[4]
        typed = os.path.expanduser(written.replace("$HOME", "~"))
        if typed.count("/") < 2 or typed.split("/")[1] in _SYSTEM or "\0" in typed:
            return match[0]
        if len((path := Path(os.path.realpath(typed))).parts) < 3:
            return match[0]
        if not (scratch.holds(path) or path.parts[1] in _HOMES or os.path.isdir(path.parents[-2])):
            return match[0]
        if os.path.exists(path) and not scratch.holds(path):
            if not (guide_in(path) or (path.is_dir() and file.parent == program.home)):
                return match[0]
            try:
                scratch.copy(path)
            except TooLarge:
                return match[0]
        return f"{opening}{scratch.path(path)}{'/' * written.endswith('/')}"

    def moved_on_windows(match: re.Match[str]) -> str:
        path = Path(match[2].replace("\\\\", "\\"))
        if len(path.parts) < 2 or (path.exists() and not (scratch.holds(path) or guide_in(path))):
            return match[0]
        if path.is_file():
            scratch.copy_file(path)
        ending = "/" if match[2].endswith(("/", "\\")) else ""
        return f"{match[1]}{scratch.path(path).as_posix()}{ending}"

    pattern, move = (_ON_A_DRIVE, moved_on_windows) if os.name == "nt" else (_ABSOLUTE, moved)
    for file in files:
        if is_source(file) and (text := read_source(file)) != (new := pattern.sub(move, text)):
            scratch.write(scratch.path(file), new.encode(errors="surrogateescape"))
