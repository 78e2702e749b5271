"""Takes what the user typed, a file, a folder or a command, for a program in a scratch copy."""

import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from janken.check.languages import Recipe, Start, is_source, nearest, read_source, recipe
from janken.check.probes import guide_in
from janken.check.report import Unchecked
from janken.check.workspace import Scratch, TooLarge, walk
from janken.hand_ins import is_archive_name, is_litter
from janken.machine import split_command
from janken.text import printable, quote, some

PLACEHOLDER = "{}"

_OTHER_DAY = re.compile(r"(?i)(?:day|^d)[-_ ]?(?!0?2(?!\d))\d|^(?!0?2$|2022$)(\d\d?|20\d\d)$")
_NAMES_THE_DAY = re.compile(r"(?i)day[-_ ]?0?2(?!\d)")
_ABOUT_THE_GAME = re.compile(r"(?i:scissor)|XYZ|\bC ?Z\b|['\"]X['\"]")
_TEST_OR_HEADER = re.compile(r"(?i)(^|[._-])(tests?|spec)([._-]|$)|Tests?\.|^__init__|\.h(pp)?$")
_EMBEDS = re.compile(r"include_(str|bytes)!|go:embed|#\s*(embed|include)\s*\"[^\"]*(txt|input)")
_NEEDS_A_SHELL = re.compile(r"[|&;<>`$*]|^\w+=")
_QUOTED = re.compile(r"'[^']*'|\"[^\"$`]*\"|\\.")
_BUILD_TOOLS = ("cabal", "dotnet", "go", "gradle", "gradlew", "make", "mix", "mvn", "sbt", "stack")
_PROJECT_FILES = ("Cargo.toml", "go.mod", "*.?sproj")


class Program(NamedTuple):
    """A solution, ready to run. All paths are the originals'.

    `folders` are those to run it from, likeliest first, and `name` is what may name its part.
    """

    recipe: Recipe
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

    @property
    def embeds_its_input(self) -> bool:
        return bool(_EMBEDS.search(self.source))

    @property
    def takes_a_path(self) -> bool:
        return any(PLACEHOLDER in word for word in self.recipe.starts[0].command)


def sources_in(folder: Path) -> list[Path]:
    files = (path for path in walk(folder) if is_source(path) and path.is_file())
    return [path for path in files if not any(map(is_litter, path.relative_to(folder).parts))]


def solutions_in(folder: Path) -> list[Path]:
    """The source files under a folder that look like solutions to this day, or its only one."""
    sources = sources_in(folder)
    programs = [path for path in sources if not is_test_or_header(path)]
    found = [path for path in programs if not why_no_solution(path, folder)]
    return found or (programs if len(programs) == 1 else [])


def is_test_or_header(path: Path) -> bool:
    return bool(_TEST_OR_HEADER.search(path.name))


def why_no_solution(path: Path, folder: Path) -> str | None:
    """For a source file. In `day2/1.py` the number is a part's, and in `2022/01.py` a day's."""
    *folders, stem = path.relative_to(folder).with_suffix("").parts
    is_a_part = stem == "1" and len(list(path.parent.glob(f"[3-9]{path.suffix}"))) == 0
    if is_test_or_header(path):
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
        words = [solution] if whole else split_command(solution)
    except ValueError as error:
        raise Unchecked(f"it is no file, and no command either: {str(error).lower()}") from None
    if not words or not words[0]:
        raise Unchecked("the command is empty")
    first = Path(os.path.abspath(working / os.path.expanduser(words[0])))
    if whole and first.is_dir():
        first = _only_solution(first)
    shell = not whole and bool(_NEEDS_A_SHELL.search(_QUOTED.sub("", solution)))
    if os.path.isfile(first) and (whole or is_source(first)) and not shell:
        return _from_file(first.parent.resolve() / first.name, words[1:], working, scratch)
    if not shell and not shutil.which(str(first) if os.path.dirname(words[0]) else words[0]):
        raise Unchecked(f"there is no file or command {quote(words[0])}")
    return _from_command(solution, words, shell, working, scratch)


def widen(program: Program, working: Path, scratch: Scratch) -> bool:
    """Also copy the project around the folders so far, if there is one and it isn't too large."""
    top = program.folders[-1]
    repository = nearest(top, ".git")
    choices = [repository.parent] if repository else []
    too_wide = (Path.home(), Path(tempfile.gettempdir()).resolve())
    for folder in [*choices, *top.parents[:2][::-1], working]:
        holds_all = any(wide.is_relative_to(folder) for wide in too_wide)
        if folder == working or not holds_all:
            if scratch.holds(folder):
                return False
            with suppress(TooLarge):
                scratch.copy(folder)
                return True
    return False


def _only_solution(folder: Path) -> Path:
    found = solutions_in(folder)
    if len(found) == 1:
        return found[0]
    names = some(printable(str(path.relative_to(folder))) for path in found)
    holds = f"several solutions ({names})" if found else "no source file that looks like a solution"
    raise Unchecked(f"this folder holds {holds}; name the file")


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
    if guide := _guide_named_from(working, file):
        scratch.copy_file(guide)
        scratch.path(working).mkdir(parents=True, exist_ok=True)
        folders.insert(0, working)
    found = recipe(scratch.path(file), scratch)
    more = tuple(_in_the_copy(word, working, scratch, anywhere=True) for word in arguments)
    starts = tuple(start._replace(command=start.command + more) for start in found.starts)
    return Program(
        found._replace(starts=starts), home, folders, [file], working, _name(file, working)
    )


def _guide_named_from(working: Path, file: Path) -> Path | None:
    """A guide whose path in the source is good from the working folder, and not from its own."""
    for name in re.findall(r"""["']([\w./-]{1,200})["']""", read_source(file)):
        if not os.path.exists(file.parent / name) and guide_in(working / name):
            return Path(os.path.normpath(working / name))
    return None


def _from_command(
    typed: str, words: list[str], shell: bool, working: Path, scratch: Scratch
) -> Program:
    if not scratch.holds(working):
        scratch.copy(working)
    named = [path for path in _paths(words, working) if _is_the_users(path, scratch)]
    for path in named:
        if not scratch.holds(path):
            with suppress(TooLarge):
                scratch.copy(path.parent if is_source(path) else path)
        if path.is_file():
            scratch.copy_file(path)
    command = tuple(_in_the_copy(word, working, scratch) for word in words)
    if shell and os.name == "nt":
        line = re.sub(r'"?\{\}"?', '"{}"', typed)
        command = ("cmd", "/s", "/c", f'"{line}"')
    elif shell:
        line = re.sub(r"(?<![\w}./-])/[^\s'\";|&<>]+", lambda m: _moved(m[0], scratch), typed)
        command = ("/bin/sh", "-c", re.sub(r"(['\"]?)\{\}\1", '"$1"', line), "sh")
        command += (PLACEHOLDER,) * (PLACEHOLDER in typed)
    builds = []
    if command[:2] == ("cargo", "run"):
        flags = command[2 : command.index("--")] if "--" in command else command[2:]
        builds = [("cargo", "build", *flags), ("cargo", "build")]
    sources = [path for path in named if is_source(path) and path.is_file()]
    home = next((p if p.is_dir() else p.parent for p in [*sources, *named]), working)
    if not sources:  # as for `make run`, or a program that is already built
        with suppress(TooLarge):
            sources = solutions_in(home if any(map(is_source, home.iterdir())) else working)
    builds_itself = any(os.path.basename(word) in (*_BUILD_TOOLS, "cargo") for word in words)
    found = Recipe((Start(command),), tuple(builds))
    name = " ".join(_name(Path(os.path.abspath(working / word)), working) for word in words)
    return Program(found, home, [working], sources, working, name, builds_itself and not builds)


def _name(path: Path, working: Path) -> str:
    """Folders outside the working folder say nothing of the solution."""
    steps = path.relative_to(working).parts if path.is_relative_to(working) else [path.name]
    return "/".join(steps[-2:])


def _paths(words: list[str], working: Path) -> Iterator[Path]:
    for word in words:
        path = working / os.path.expanduser(word)
        if word and os.path.exists(path) and (os.path.isfile(path) or os.path.isdir(path)):
            yield path.parent.resolve() / path.name if path.is_file() else path.resolve()


def _is_the_users(path: Path, scratch: Scratch) -> bool:
    """An interpreter or a tool that is named by its path is not."""
    installed = (path.parent.name == "bin" or path.stem == "python") and not is_source(path)
    return (scratch.holds(path) and not path.is_symlink()) or (path.is_file() and not installed)


def _in_the_copy(word: str, working: Path, scratch: Scratch, *, anywhere: bool = False) -> str:
    """A word of a command. With `anywhere`, a path in it is good from any folder."""
    word = os.path.expanduser(word)
    if anywhere and word and os.path.isfile(working / word):
        path = (working / word).resolve()
        scratch.copy_file(path)
        return str(scratch.path(path))
    flag, equals, value = word.rpartition("=")
    return flag + equals + _moved(value, scratch) if os.path.isabs(value) else word


def _moved(path: str, scratch: Scratch) -> str:
    original = Path(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    return str(scratch.path(original)) if scratch.holds(original) else path
