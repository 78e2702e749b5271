"""How a source file of each language is built and started."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from janken.check.report import Unchecked
from janken.check.workspace import Scratch
from janken.text import listing

Command = tuple[str, ...]


class Start(NamedTuple):
    command: Command
    environment: tuple[tuple[str, str], ...] = ()


# How to start a program, after the first of the builds that succeeds.
Recipe = tuple[Start, list[Command]]

# For each suffix, the first of these that is installed.
_INTERPRETERS = {
    **dict.fromkeys((".js", ".cjs", ".mjs"), ("node", "bun", "deno run -A")),
    **dict.fromkeys((".sh", ".bash"), ("bash", "sh")),
    ".awk": ("gawk -f", "awk -f"),
    ".clj": ("bb", "clj -M", "clojure"),
    ".dart": ("dart run",),
    ".exs": ("elixir",),
    ".fish": ("fish",),
    ".fsx": ("dotnet fsi",),
    ".groovy": ("groovy",),
    ".hs": ("runghc",),
    ".jl": ("julia",),
    ".kts": ("kotlin",),
    ".lisp": ("sbcl --script", "clisp"),
    ".lua": ("lua", "lua5.4", "luajit"),
    ".ml": ("ocaml",),
    ".php": ("php",),
    ".pl": ("perl",),
    ".ps1": ("pwsh -NoProfile -File",),
    ".r": ("Rscript",),
    ".raku": ("raku",),
    ".rb": ("ruby",),
    ".rkt": ("racket",),
    ".scala": ("scala-cli run", "scala -nc"),  # or else Scala 2 leaves a server running
    ".scm": ("guile -s",),
    ".swift": ("swift",),
    ".tcl": ("tclsh",),
    ".zig": ("zig run",),
    ".zsh": ("zsh",),
}
_IS_A_MODULE = "it is part of a larger program; give the command that runs this day, as in '{}'"
_ENVIRONMENTS = (".venv", "venv", "env")
_PYTHON = "Scripts/python.exe" if os.name == "nt" else "bin/python"
_NOTEBOOK = str(Path(__file__).parent / "inside/notebook.py")
_PROGRAM = "program.exe" if os.name == "nt" else "program"
_C_FAMILY = (".c", ".cc", ".cpp", ".cxx")
_INCLUDE = re.compile(r'#\s*include\s*["<](?:\.\.?/)*([^">]+)[">]')
_JAVA_COMMENT_OR_TEXT = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'\\?.'""")
_JAVA_TYPE = re.compile(
    r"(\bpublic\s+)?(?:(?:final|abstract)\s+)?\b(?:class|record|enum|interface)\s+(\w+)"
)


def read_source(path: Path) -> str:
    """A program's text, such that writing it back gives the same bytes."""
    with suppress(OSError):
        return path.read_bytes().decode(errors="surrogateescape")
    return ""


def is_source(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def has_main(path: Path) -> bool:
    return bool(re.search(r"\bmain\s*\(", read_source(path)))


def nearest(folder: Path, pattern: str) -> Path | None:
    """The first match in this folder or one above it."""
    return next((found for up in (folder, *folder.parents) for found in up.glob(pattern)), None)


def recipe(file: Path, scratch: Scratch) -> Recipe:
    """For a file in the scratch copy."""
    suffix = file.suffix.lower()
    if suffix in _OWN_RECIPES:
        return _OWN_RECIPES[suffix](file, scratch)
    if command := _shebang(file):
        return _run([*command, file])
    if suffix in _INTERPRETERS:
        return _run([*_installed(file, *_INTERPRETERS[suffix]), file])
    if suffix in (".exe", ".bat", ".cmd") if os.name == "nt" else os.access(file, os.X_OK):
        return _run([file])
    raise Unchecked(
        "janken doesn't know how to run this kind of file; "
        "give the command, as in janken check 'ruby day2 {}'"
    )


def _run(command: Iterable[object], *builds: Iterable[object]) -> Recipe:
    start, *others = (tuple(map(str, words)) for words in (command, *builds))
    return Start(start), list(dict.fromkeys(others))


def _helpers_beside(file: Path) -> list[Path]:
    """The sources that may make one program with it."""
    others = set(file.parent.glob(f"*{file.suffix}")) - {file, *file.parent.glob("*_test.*")}
    return sorted(filterfalse(has_main, others) if has_main(file) else others)


def _installed(file: Path, *choices: str) -> Command:
    for name, *flags in map(str.split, choices):
        local = nearest(file.parent, "node_modules/.bin")
        if found := (local and shutil.which(name, path=local)) or shutil.which(name):
            return (found, *flags)
    names = listing(choice.split()[0] for choice in choices)
    raise Unchecked(f"it needs {names}, which is not installed or not on the PATH")


def _shebang(file: Path) -> Command:
    """The interpreter that the first line names, wherever this machine keeps it."""
    line = re.match(r"#!\s*(?:\S*/env\s+(?:-S\s+)?)?(.+)", read_source(file))
    name, *flags = (line[1].split() if line else None) or [""]
    found = shutil.which(name) or shutil.which(os.path.basename(name))
    return (found, *flags) if found else ()


def _python(file: Path, scratch: Scratch) -> Recipe:
    """As an editor runs it, with the folders above it open to imports."""
    above = [folder for folder in file.parents if scratch.holds(scratch.original(folder))]
    own = (scratch.original(up) / name / _PYTHON for up in above for name in _ENVIRONMENTS)
    # On Windows, python3 opens a shop.
    usual = [] if os.name == "nt" else [*_shebang(file)[:1], shutil.which("python3")]
    python = str(next(filter(None, (*filter(os.path.exists, own), *usual)), sys.executable))
    script: Command = (_NOTEBOOK, str(file)) if file.suffix.lower() == ".ipynb" else (str(file),)
    top = above[-1].parent if above else file.parent  # the project itself may be the package
    paths = [os.environ.get("PYTHONPATH"), *above, *(folder / "src" for folder in above), top]
    if re.search(r"(?m)^from \.", read_source(file)):
        script = ("-m", ".".join(file.with_suffix("").relative_to(top).parts))
    imports = os.pathsep.join(map(str, filter(None, paths)))
    return Start((python, *script), (("PYTHONPATH", imports),)), []


def _c(file: Path, scratch: Scratch) -> Recipe:
    """With the sources that belong to the headers that it includes, or else alone."""
    # To a compiler, DAY2.C is C++. To its author on Windows, it is C.
    is_c = file.suffix in ((".c",) if re.search(r"\bstd\b", read_source(file)) else (".c", ".C"))
    compiler = _installed(file, *(("cc", "gcc", "clang") if is_c else ("c++", "g++", "clang++")))
    copies = map(scratch.path, scratch.files)
    nearest_first = sorted(copies, key=lambda path: -len(os.path.commonpath([path, file])))
    needed, folders = [file], set()
    for source in needed:
        for name in _INCLUDE.findall(read_source(source)):
            namesakes = [p for p in nearest_first if p.stem == Path(name).stem and p not in needed]
            if header := next((path for path in namesakes if path.match(f"*/{name}")), None):
                folders.add(f"-I{str(header).removesuffix(name)}")
                needed += [header, *[path for path in namesakes if path.suffix in _C_FAMILY][:1]]
    helpers = [path for path in needed[1:] if path.suffix in _C_FAMILY]
    program, language = scratch.own / _PROGRAM, "-xc" if is_c else "-xc++"
    build = (*compiler, "-w", *sorted(folders), "-o", program, language, file, "-xnone")
    newest: Command = () if is_c else ("-std=c++2b",)
    return _run([program], [*build, *newest, *helpers, "-lm"], [*build, "-lm"])


def _rust(file: Path, scratch: Scratch) -> Recipe:
    """By Cargo, unless it is a program of its own beside the crate, or has none."""
    manifest = nearest(file.parent, "Cargo.toml")
    unit = file.parent if file.name == "main.rs" else file
    flag = {"bin": "--bin", "examples": "--example"}.get(unit.parent.name)
    if not manifest or not (flag or unit.name == "src" or not has_main(file)):
        program = scratch.own / _PROGRAM
        rustc = (*_installed(file, "rustc"), "--crate-name=solution")
        builds = ([*rustc, f"--edition={year}", "-o", program, file] for year in (2021, 2024))
        return _run([program], *builds)
    main = read_source(manifest.parent / "src/main.rs")
    if not has_main(file) and re.search(r"(?i)day_?(?!0?2\D)\d", main):
        raise Unchecked(_IS_A_MODULE.format("cargo run -- 2"))
    cargo = _installed(file, "cargo")
    choice = ["-q", "--manifest-path", manifest, *([flag, unit.stem] if flag else [])]
    return _run([*cargo, "run", *choice, "--"], [*cargo, "build", *choice])


def _go(file: Path, scratch: Scratch) -> Recipe:
    if not re.search(r"(?m)^package main\b", read_source(file)):
        raise Unchecked(_IS_A_MODULE.format("go run . 2"))
    build = (*_installed(file, "go"), "build", "-o", scratch.own / _PROGRAM, file)
    return _run([scratch.own / _PROGRAM], build, [*build, *_helpers_beside(file)])


def _java(file: Path, scratch: Scratch) -> Recipe:
    code = _JAVA_COMMENT_OR_TEXT.sub("", read_source(file))
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", code)
    folders = package[1].split(".") if package else []
    top = file.parents[min(len(folders), len(file.parents) - 1)]
    main = public = file.stem
    for found in _JAVA_TYPE.finditer(code):
        before = code[: found.start()]
        if before.count("{") == before.count("}"):
            main = main if re.search(r"void\s+main\b", before) else found[2]
            public = found[2] if found[1] else public
    named = file.with_name(f"{public}.java")  # javac insists on it
    if not (named.exists() and named.samefile(file)):
        named.unlink(missing_ok=True)
        named.hardlink_to(file)
    helpers = [path for path in _helpers_beside(named) if not path.samefile(file)]
    # Any bytes are good Latin-1, and those that are no UTF-8 are nearly always in comments.
    is_utf_8 = not any(re.search("[\udc80-\udcff]", read_source(p)) for p in (file, *helpers))
    classes = str(scratch.own / "classes")
    paths = os.pathsep.join(map(str, [classes, top, top.parent / "resources"]))
    build = (*_installed(file, "javac"), "-nowarn", "-d", classes, "-sourcepath", str(top))
    build += ("-encoding", "UTF-8" if is_utf_8 else "ISO-8859-1", str(named))
    java = ("java", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-cp", paths)
    return _run([*java, ".".join([*folders, main])], build, [*build, *helpers])


def _kotlin(file: Path, scratch: Scratch) -> Recipe:
    jar = scratch.own / "program.jar"
    build = (*_installed(file, "kotlinc"), "-include-runtime", "-d", jar, file)
    return _run(["java", "-jar", jar], build, [*build, *_helpers_beside(file)])


def _dotnet(file: Path, scratch: Scratch) -> Recipe:
    dotnet, project = _installed(file, "dotnet"), nearest(file.parent, "*.?sproj")
    start = [*dotnet, "run", "--no-build", "--project" if project else "--file", project or file]
    # A lone file is otherwise set to be compiled to machine code, which downloads a compiler.
    return _run([*start, "--"], [*dotnet, "build", project or file, "-p:PublishAot=false"])


def _typescript(file: Path, scratch: Scratch) -> Recipe:
    """Node runs it from version 22, and takes an `enum` only under a flag, where it has that."""
    choices = ["tsx", "bun", "ts-node -T", "deno run -A"]
    options = subprocess.getoutput("node --help")
    flag = "--experimental-transform-types" * ("transform-types" in options)
    choices += [f"node --no-warnings {flag}"] if "strip-types" in options else []
    return _run([*_installed(file, *choices), file])


_OWN_RECIPES: Mapping[str, Callable[[Path, Scratch], Recipe]] = {
    **dict.fromkeys((".py", ".ipynb"), _python),
    **dict.fromkeys(_C_FAMILY, _c),
    **dict.fromkeys((".cs", ".fs"), _dotnet),
    ".go": _go,
    ".java": _java,
    ".kt": _kotlin,
    ".rs": _rust,
    ".ts": _typescript,
}
SUFFIXES = {*_INTERPRETERS, *_OWN_RECIPES, ".h", ".hpp"}
