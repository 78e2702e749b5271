"""Takes what the user typed, a file, a folder or a command, for a program in a scratch copy."""

import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from janken.check.languages import Command, Start, is_source, nearest, read_source, recipe
from janken.check.probes import guide_in
from janken.check.report import Unchecked
from janken.check.workspace import Scratch, TooLarge, walk
from janken.hand_ins import is_archive_name, is_litter
from janken.machine import split_command
from janken.text import printable, quote

PLACEHOLDER = "{}"

_OTHER_DAY = re.compile(r"(?i)(?:day|^d)[-_ ]?(?!0?2(?!\d))\d|^(?!0?2$|2022$)(\d\d?|20\d\d)$")
_NAMES_THE_DAY = re.compile(r"(?i)day[-_ ]?0?2(?!\d)")
_ABOUT_THE_GAME = re.compile(r"(?i:scissor)|XYZ|\bC ?Z\b|['\"]X['\"]")
TEST_OR_HEADER = re.compile(r"(?i)(^|[._-])(tests?|spec)([._-]|$)|Tests?\.|^__init__|\.h(pp)?$")
# A sign that stands outside quotes, or a variable that is set.
_NEEDS_A_SHELL = re.compile(r"""\w+=|(?>'[^']*'|"[^"$`]*"|\\.|[^|&;<>`$*])*+[|&;<>`$*]""")
_BUILD_TOOL = re.compile(r"\b(cabal|cargo|dotnet|go|gradlew?|make|mix|mvn|sbt|stack)\b(?![./])")
_PROJECT_FILES = ("Cargo.toml", "go.mod", "*.?sproj")


class Program(NamedTuple):
    """A solution, ready to run. All paths are the originals'.

    `folders` are those to run it from, likeliest first, and `name` is what may name its part.
    """

    start: Start
    builds: list[Command]
    home: Path
    folders: list[Path]
    sources: list[Path]
    working: Path
    name: str
    builds_itself: bool = False

    @property
    def source(self) -> str:
        return "\n".join(map(read_source, self.sources))

    def shown(self, path: Path) -> str:
        """A path as the user would type it."""
        inside = path.is_relative_to(self.working)
        return printable(path.relative_to(self.working).as_posix() if inside else str(path))


def sources_in(folder: Path) -> list[Path]:
    files = (path for path in walk(folder) if is_source(path) and path.is_file())
    return [path for path in files if not any(map(is_litter, path.relative_to(folder).parts))]


def solutions_in(folder: Path) -> list[Path]:
    """The source files under a folder that look like solutions to this day, or its only one."""
    programs = [path for path in sources_in(folder) if not TEST_OR_HEADER.search(path.name)]
    found = [path for path in programs if not why_no_solution(path, folder)]
    return found or (programs if len(programs) == 1 else [])


def why_no_solution(path: Path, folder: Path) -> str | None:
    """For a source file. In `day2/1.py` the number is a part's, and in `2022/01.py` a day's."""
    *folders, stem = path.relative_to(folder).with_suffix("").parts
    is_a_part = stem == "1" and len(list(path.parent.glob(f"[3-9]{path.suffix}"))) == 0
    if TEST_OR_HEADER.search(path.name):
        return "it is a test or a header"
    if any(map(_OTHER_DAY.search, folders if is_a_part else [*folders, stem])):
        return "its name is another day's"
    if not (_NAMES_THE_DAY.search(stem) or _ABOUT_THE_GAME.search(read_source(path))):
        return "nothing in it speaks of this puzzle"
    return None


def left_out_of(folder: Path, checked: Collection[Path], top: Path) -> Iterator[tuple[Path, str]]:
    """The largest entries under a folder that hold nothing that is checked, each with why not."""
    for entry in sorted(folder.iterdir()):
        if entry in checked or is_litter(entry.name) or guide_in(entry):
            continue
        if any(path.is_relative_to(entry) for path in checked):
            yield from left_out_of(entry, checked, top)
        elif entry.is_dir() or is_source(entry):
            sources = sources_in(entry) if entry.is_dir() else [entry]
            reasons = dict.fromkeys(filter(None, (why_no_solution(p, top) for p in sources)))
            yield entry, ", or ".join(reasons) or "it holds no program"
        elif is_archive_name(entry.name):
            yield entry, "it is an archive, which only --class opens"
        else:
            yield entry, "its suffix is of no language that janken knows"


def prepare(solution: str, working: Path, scratch: Scratch) -> Program:
    """Copy what the solution needs. Raises `TooLarge` if the working folder is."""
    whole = os.path.lexists(working / solution)
    try:
        words = [solution] if whole else split_command(solution) or [""]
    except ValueError as error:
        raise Unchecked(f"it is no file, and no command either: {str(error).lower()}") from None
    first = Path(os.path.abspath(working / os.path.expanduser(words[0])))
    if whole and first.is_dir():
        if len(found := solutions_in(first)) != 1:
            raise Unchecked(f"{len(found)} files in this folder look like solutions; name one")
        first = found[0]
    shell = not whole and _NEEDS_A_SHELL.match(solution)
    if os.path.isfile(first) and (whole or is_source(first)) and not shell:
        return _from_file(first.parent.resolve() / first.name, words[1:], working, scratch)
    if not shell and not shutil.which(str(first) if os.path.dirname(words[0]) else words[0]):
        raise Unchecked(f"there is no file or command {quote(words[0])}")
    return _from_command(solution, words, working, scratch)


def widen(program: Program, scratch: Scratch) -> bool:
    """Also copy the project around the folders so far, if there is one and it isn't too large."""
    top, too_wide = program.folders[-1], (Path.home(), Path(tempfile.gettempdir()).resolve())
    repository = nearest(top, ".git")
    for folder in [repository.parent if repository else None, *top.parents[:2][::-1]]:
        if folder and not any(wide.is_relative_to(folder) for wide in too_wide):
            with suppress(TooLarge):
                if is_wider := not scratch.holds(folder):
                    scratch.copy(folder)
                return is_wider
    return False


def _from_file(file: Path, arguments: list[str], working: Path, scratch: Scratch) -> Program:
    suffix = file.suffix.lower()
    projects = (nearest(file.parent, pattern) for pattern in _PROJECT_FILES)
    project = next(filter(None, projects), None) if suffix in (".rs", ".go", ".cs") else None
    if not scratch.holds(file):
        scratch.copy(working if file.is_relative_to(working) else file.parent)
    if project and not scratch.holds(project):
        scratch.copy(project.parent)
    scratch.copy_file(file)
    if suffix in (".js", ".ts") and (package := nearest(file.parent, "package.json")):
        scratch.copy_file(package)  # it says whether the file is a module
    home = project.parent if project and suffix != ".go" else file.parent
    folders = [folder for folder in (home, *home.parents) if scratch.holds(folder)] or [home]
    start, builds = recipe(scratch.path(file), scratch)
    start = start._replace(command=(*start.command, *arguments))
    return Program(start, builds, home, folders, [file], working, _name(file, working))


def _from_command(typed: str, words: list[str], working: Path, scratch: Scratch) -> Program:
    if not scratch.holds(working):
        scratch.copy(working)
    paths = [Path(os.path.abspath(working / os.path.expanduser(word))) for word in words if word]
    sources = [path for path in paths if is_source(path) and path.is_file()]
    for source in (source for source in sources if not scratch.holds(source)):
        scratch.copy(source.parent)
    if os.path.isfile(paths[0]) and scratch.holds(paths[0]):  # it may be in a build's folder
        scratch.copy_file(paths[0])
    command = tuple(_moved(os.path.expanduser(word), scratch) for word in words)
    if _NEEDS_A_SHELL.match(typed) and os.name == "nt":
        line = re.sub(r'"?\{\}"?', '"{}"', typed)
        command = ("cmd", "/s", "/c", f'"{line}"')
    elif _NEEDS_A_SHELL.match(typed):
        line = re.sub(r"(?<![\w}./-])/[^\s'\";|&<>]+", lambda m: _moved(m[0], scratch), typed)
        command = ("/bin/sh", "-c", re.sub(r"(['\"]?)\{\}\1", '"$1"', line), "sh", PLACEHOLDER)
    home = sources[0].parent if sources else working
    name = " ".join(_name(path, working) for path in paths)
    builds = bool(_BUILD_TOOL.search(typed))
    sources = sources or solutions_in(working)  # as for `make run`, or a program that is built
    return Program(Start(command), [], home, [working], sources, working, name, builds)


def _name(path: Path, working: Path) -> str:
    """Folders outside the working folder say nothing of the solution."""
    steps = path.relative_to(working).parts if path.is_relative_to(working) else [path.name]
    return re.sub(r"(?i)(?<![a-z])p(?=[12]\b)", "part", "/".join(steps[-2:]))  # as in day2_p1.py


def _moved(word: str, scratch: Scratch) -> str:
    """A word of a command, which leads into the copy if it is the whole path of a user's file."""
    original = Path(os.path.realpath(os.path.dirname(word)), os.path.basename(word))
    return str(scratch.path(original)) if os.path.isabs(word) and scratch.holds(original) else word
