"""What people hand in: a class's folder, and the archives in it.

Files are read into memory under limits, and no name in an archive can lead out of its folder.
"""

import io
import os
import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from janken.errors import InputError
from janken.machine import holds_libraries
from janken.text import printable, quote, using_file

LARGEST_UNPACKED = 100_000_000  # bytes, which is also Kaggle's limit
MOST_FILES = 10_000

_TOO_LARGE = "an archive may unpack to at most {} MB"
_TOO_MANY = "an archive may hold at most {:,} files"
_MOST_SHOWN = 50
_LONGEST_NAME, _LONGEST_PATH = 255, 800  # which file systems take
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_TAR_MARK = slice(257, 262)
_DAMAGE = (EOFError, OSError, RuntimeError, ValueError, zlib.error)
_TAR_OVERHEAD = 4096  # for each file: its headers and its padding
# How many times the limits an archive may hold with its libraries, history and builds.
_SPARE_BYTES, _SPARE_FILES = 5, 10
# What macOS adds to the archives that it makes.
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$)")
_LITTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "submission_metadata.yml")
_ARCHIVE_SUFFIX = re.compile(r"(?i)\.(zip|tar|tgz|tar\.gz)$")
# Ada Lovelace_1815_assignsubmission_file is a folder, or starts the name of each file.
_MOODLE = re.compile(r"(?P<prefix>.+?)_assignsubmission_[a-z]+_?(?P<file>.*)")
# As in lovelaceada_LATE_1815_2042_day2.py, team_1_1815_text.html and LATE_anon_aB3xZ_2042_day2.py.
_CANVAS = re.compile(
    r"""(?x)
    (?: (?:LATE_)? (?P<anonymous>anon)
      | (?P<name> .+? (?: _\d\d? (?=_LATE_ | _\d{3,}_(?:\d{3,}_|text|link)) )? )
    )
    (?:_LATE|_late)? _(?P<id> (?(anonymous) [^_]{5} | \d+ ) )_
    (?: (?P<file_id>\d{3,})_ | (?P<page>(?=(?:text|link)\.html$)) )?
    (?P<file>.+)"""
)
# Canvas makes a second helper.py into helper-1.py, but part-1.py and day-2.py are their own names.
_RESUBMITTED = re.compile(r"(?i)(?<!part)(?<!day)-[1-9]\d?(?=(\.\w+)?$)")
_MOST_READ_FOR_NAMES = 1_000_000


@dataclass(frozen=True)
class LeftOut:
    """Something that janken was given and did not use, and why."""

    path: str
    reason: str


def left_out_lines(left_out: Sequence[LeftOut]) -> list[str]:
    lines = [printable(f"Left out {one.path}: {one.reason}") for one in left_out[:_MOST_SHOWN]]
    if more := len(left_out) - len(lines):
        lines.append(f"Left out {more:,} more; --json lists all.")
    return lines


@dataclass(frozen=True)
class HandIn:
    """One pupil's entries in a class's folder, each under the name that the pupil gave it."""

    name: str
    entries: dict[str, Path]

    def files(self) -> dict[str, bytes]:
        """Its files by their paths. Raises `InputError` if it is damaged or past the limits."""
        files: dict[str, bytes] = {}
        room = LARGEST_UNPACKED
        for name, path in self.paths():
            with using_file(path), path.open("rb") as file:
                data = file.read(room + 1)
            is_packed = is_archive_name(name) and "/" not in name and len(data) <= room
            found = files_in(data, printable(name)) if is_packed else {name: data}
            if twice := [inner for inner, new in found.items() if files.get(inner, new) != new]:
                raise InputError(f"it holds two versions of {quote(twice[0])}, so keep only one")
            files |= found
            if (room := room - sum(map(len, found.values()))) < 0:
                raise InputError(f"a hand-in may hold at most {LARGEST_UNPACKED // 10**6} MB")
            if len(files) > MOST_FILES:
                raise InputError(f"a hand-in may hold at most {MOST_FILES:,} files")
        check_paths(files)
        return files

    def paths(self) -> Iterator[tuple[str, Path]]:
        """Its files as they lie, each with its name in the hand-in."""
        for name, entry in self.entries.items():
            if entry.is_dir():
                yield from files_under(entry)
            elif entry.is_file():
                yield name, entry
            else:
                raise InputError("this is no file, or a link that leads nowhere", printable(name))


def hand_ins(
    folder: str | os.PathLike[str], passed_over: Iterable[str | os.PathLike[str] | None] = ()
) -> list[HandIn]:
    """Each entry in a class's folder, but for litter and the command's own files."""
    with using_file(folder):
        entries = sorted(Path(folder).iterdir())
    own = {os.path.realpath(path) for path in passed_over if path}
    entries = [e for e in entries if not is_litter(e.name) and os.path.realpath(e) not in own]
    if not entries:
        raise InputError("this folder holds no hand-in", printable(os.fspath(folder)))
    delivered = _from_canvas([e for e in entries if not _MOODLE.match(e.name)])
    delivered |= _from_moodle(entries)
    grouped = {path for files in delivered.values() for path in files.values()}
    others = [entry for entry in entries if entry not in grouped]
    uses = Counter([*delivered, *map(_without_suffix, others)])
    found = [HandIn(name, files) for name, files in delivered.items()]
    for entry in others:
        name = _without_suffix(entry)
        if uses[name] > 1 or (name != entry.name and entry.with_name(name) in others):
            name = entry.name
        found.append(HandIn(f"{name}/" if name in delivered else name, {entry.name: entry}))
    return sorted(found, key=lambda hand_in: hand_in.name.casefold())


def is_litter(name: str) -> bool:
    return name.startswith(".") or name in _LITTER


def is_archive_name(name: str) -> bool:
    return bool(_ARCHIVE_SUFFIX.search(name))


def files_under(folder: Path) -> Iterator[tuple[str, Path]]:
    """The files that an archive of a folder would hold, without history, libraries and builds."""
    for top, folders, files in os.walk(folder):
        folders[:] = [name for name in sorted(folders) if not _is_spare(os.path.join(top, name))]
        for path in (Path(top, name) for name in sorted(files) if not _CLUTTER.search(name)):
            if path.is_file():
                yield path.relative_to(folder).as_posix(), path


def _is_spare(folder: str, exists: Callable[[str], bool] = os.path.exists) -> bool:
    """Whether a folder holds history, libraries or builds, and so none of its owner's work."""
    is_a_cache = exists(f"{folder}/CACHEDIR.TAG")
    return is_litter(os.path.basename(folder)) or holds_libraries(folder, exists) or is_a_cache


def write_files(files: Iterable[tuple[str, bytes]], folder: str | Path) -> None:
    """An archive forgets which files may be run, so each is asked for itself."""
    for name, data in files:
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        if data.startswith((b"#!", b"\x7fELF")):
            path.chmod(0o755)


def _without_suffix(entry: Path) -> str:
    if entry.is_dir():
        return entry.name
    return _ARCHIVE_SUFFIX.sub("", entry.name) if is_archive_name(entry.name) else entry.stem


def _from_moodle(entries: list[Path]) -> dict[str, dict[str, Path]]:
    """Each pupil's or team's entries, under a name that keeps its id only if another shares it."""
    pupils: dict[str, dict[str, Path]] = {}
    for entry in entries:
        if found := _MOODLE.fullmatch(entry.name):
            files = pupils.setdefault(found["prefix"], {})
            name = found["file"]
            files[name if name and name not in files else entry.name] = entry
    names = {prefix: re.sub(r"_\d+$", "", prefix) for prefix in pupils}
    uses = Counter([*names.values(), *map(_without_suffix, entries)])
    return {names[p] if uses[names[p]] == 1 else p: files for p, files in pupils.items()}


def _from_canvas(entries: list[Path]) -> dict[str, dict[str, Path]]:
    """The files that share each pupil's prefix.

    `day_2_ada.py` and `day_2_bo.py` are two pupils, and so are `cs_101_ada.py` and `cs_101_bo.py`.
    So a prefix needs two of three signs: an id that is no day or year, other ids in the class,
    and after it what Canvas puts there, which is a number that no other of its files has.
    """
    matches = {e: found for e in entries if e.is_file() and (found := _CANVAS.fullmatch(e.name))}
    ids_differ = len({found["id"] for found in matches.values()}) > 1
    uses = Counter(found.group("name", "id", "file_id") for found in matches.values())
    pupils: dict[str, dict[Path, str]] = {}
    for entry, found in matches.items():
        is_numbered = bool(found["file_id"]) and uses[found.group("name", "id", "file_id")] == 1
        is_marked = is_numbered or found["page"] is not None
        is_an_id = not re.fullmatch(r"0?\d|20[1-3]\d", found["id"])
        name = found["name"] or found["anonymous"]
        is_plain = not found["file_id"] and len(found["id"]) > 2 and "_" not in name
        if (is_marked or is_plain) and is_marked + is_an_id + ids_differ >= 2:
            pupils.setdefault(f"{name}_{found['id']}", {})[entry] = found["file"]
    return {prefix: _as_first_named(files) for prefix, files in pupils.items()}


def _as_first_named(files: dict[Path, str]) -> dict[str, Path]:
    """Take off what Canvas added, unless two names would clash or a file uses the name as it is."""
    words: set[str] = set()
    for entry in files if any(map(_RESUBMITTED.search, files.values())) else ():
        with suppress(OSError), entry.open(encoding="utf-8", errors="replace") as file:
            words.update(re.findall(r"[\w-]+", file.read(_MOST_READ_FOR_NAMES)))
    first = {entry: _RESUBMITTED.sub("", name) for entry, name in files.items()}
    uses = Counter(first.values())
    named: dict[str, Path] = {}
    for entry, name in files.items():
        name = first[entry] if uses[first[entry]] == 1 and Path(name).stem not in words else name
        named[entry.name if name in named else name] = entry
    return named


class _Member(NamedTuple):
    """A file in an archive. `open` is None for a link or a device."""

    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None


def is_archive(data: bytes) -> bool:
    return data.startswith((_GZIP, _ZIP)) or (data[_TAR_MARK] == b"ustar" and b"\0" in data[:257])


def files_in(data: bytes, shown: str) -> dict[str, bytes]:
    import tarfile
    import zipfile

    files: dict[str, bytes] = {}
    room = LARGEST_UNPACKED
    try:
        members = _wanted(_in_zip(data) if data.startswith(_ZIP) else _in_tar(data))
        if len(members) > MOST_FILES:
            raise InputError(_TOO_MANY.format(MOST_FILES))
        for member in members:
            if not (content := member.open and member.open()):
                raise InputError(f"{quote(member.name)} in it is a link or a device, not a file")
            files[member.name] = unpacked = content.read(room + 1)
            if (room := room - len(unpacked)) < 0:
                raise InputError(_TOO_LARGE.format(LARGEST_UNPACKED // 10**6))
        check_paths(files)
    except InputError as error:
        raise InputError(error.cause, shown) from None
    except (tarfile.TarError, zipfile.BadZipFile, *_DAMAGE) as error:
        cause = f"this archive is damaged, or cannot be read: {printable(str(error))}"
        raise InputError(cause, shown) from None
    return files


def _wanted(found: Iterable[_Member | None]) -> list[_Member]:
    """Spare folders stay if they are small and would work here, as a bot's own packages may."""
    members = []
    for count, member in enumerate(found, 1):
        if count > MOST_FILES * _SPARE_FILES:
            raise InputError(_TOO_MANY.format(MOST_FILES))
        if member and not _CLUTTER.search(member.name.replace("\\", "/")):
            members.append(member._replace(name=inner_path(member.name)))
    fits = len(members) <= MOST_FILES and sum(one.size for one in members) <= LARGEST_UNPACKED
    if fits and all(one.open and not one.name.endswith("/pyvenv.cfg") for one in members):
        return members
    own = set(own_among([one.name for one in members]))
    return [one for one in members if one.name in own]


def own_among(paths: Collection[str]) -> list[str]:
    """Those in no spare folder. An archive of a whole project also holds `.git` and libraries."""
    exists = {*paths, *map(os.path.dirname, paths)}.__contains__
    around_all = len(os.path.commonpath([*paths] or [""]))  # such a folder is the hand-in itself
    above = ((path, [f for f in _folders_above(path) if len(f) > around_all]) for path in paths)
    return [path for path, folders in above if not any(_is_spare(f, exists) for f in folders)]


def _folders_above(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


def inner_path(name: str) -> str:
    """A relative path with forward slashes, which cannot lead out of its folder."""
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
    if not parts or name[0] in "/\\" or ".." in parts or re.search(r"(^|[/\\])\w:|\0", name):
        raise InputError(f"{quote(name)} in it would land outside its folder")
    path = "/".join(parts)
    if len(path) > _LONGEST_PATH or max(len(os.fsencode(part)) for part in parts) > _LONGEST_NAME:
        raise InputError(f"{quote(name)} in it has too long a name")
    return path


def check_paths(files: dict[str, bytes]) -> None:
    for name in files:
        for folder in _folders_above(name):
            if folder in files:
                raise InputError(f"{quote(folder)} in it is both a file and a folder")


def _in_tar(data: bytes) -> Iterator[_Member | None]:
    """None stands for a folder."""
    import gzip
    import tarfile

    if data.startswith(_GZIP):  # first, because tarfile puts no limit on what headers may claim
        most = LARGEST_UNPACKED * _SPARE_BYTES + MOST_FILES * _TAR_OVERHEAD
        with gzip.open(io.BytesIO(data)) as file:
            data = file.read(most + 1)
        if len(data) > most:
            raise InputError(_TOO_LARGE.format(LARGEST_UNPACKED // 10**6))
    archive = tarfile.TarFile(fileobj=io.BytesIO(data))
    for member in archive:
        opener = partial(archive.extractfile, member) if member.isfile() else None
        yield None if member.isdir() else _Member(member.name, member.size, opener)


def _in_zip(data: bytes) -> Iterator[_Member | None]:
    """None stands for a folder, whose name Windows PowerShell ends with a backslash."""
    import zipfile

    archive = zipfile.ZipFile(io.BytesIO(data))
    for member in archive.infolist():
        # zipfile expands the rarer methods without any limit.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("it is compressed by a method other than the usual one, deflate")
        file = _Member(member.filename, member.file_size, partial(archive.open, member))
        yield None if file.name.endswith(("/", "\\")) else file
