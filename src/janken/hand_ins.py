"""What people hand in: a class's folder, and the archives in it.

Files are read into memory under limits, and no name in an archive can lead out of its folder.
"""

import io
import os
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from janken.errors import InputError
from janken.machine import holds_libraries
from janken.text import printable, quote, using_file

LARGEST_UNPACKED = 100_000_000  # bytes, which is also Kaggle's limit
MOST_FILES = 10_000

_MOST_SHOWN = 50
_LONGEST_NAME, _LONGEST_PATH = 255, 800  # which file systems take
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_TAR_MARK = slice(257, 262)
_DAMAGE = (EOFError, OSError, RuntimeError, ValueError, zlib.error)
_TAR_OVERHEAD = 4096  # for each file: its headers and its padding
# What macOS adds to the archives that it makes.
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$)")
_LITTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
_ARCHIVE_SUFFIX = re.compile(r"(?i)\.(zip|tar|tgz|tar\.gz)$")
# As in adalovelace_LATE_1815_2042_day2.py. Moodle's flat files have words for the second number.
_DELIVERED = re.compile(
    r"(?P<name>[^_]+?)(?:_(?:LATE|late))?_(?P<id>\d+)_"
    r"(?P<file_id>\d+_|assignsubmission_file_)?(?P<file>.+)"
)
_YEAR = re.compile(r"20[1-3]\d")
_RESUBMITTED = re.compile(r"-\d+(?=\.\w+$)")  # Canvas makes helper.py into helper-1.py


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
            if is_archive_name(name) and "/" not in name and len(data) <= room:
                found = files_in(data, printable(name))
            else:
                found = {name: data}
            if twice := [
                inner for inner in found if files.get(inner, found[inner]) != found[inner]
            ]:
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
    delivered = _delivered_flat(entries)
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
        folders[:] = [
            name
            for name in sorted(folders)
            if not (is_litter(name) or holds_libraries(Path(top, name)))
            and not os.path.exists(Path(top, name, "CACHEDIR.TAG"))
        ]
        for path in (Path(top, name) for name in sorted(files) if not _CLUTTER.search(name)):
            if path.is_file():
                yield path.relative_to(folder).as_posix(), path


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


def _delivered_flat(entries: list[Path]) -> dict[str, dict[str, Path]]:
    """The files that share each pupil's prefix.

    `day_2_ada.py` and `day_2_bo.py` are two pupils, and so are `cs_101_ada.py` and `cs_101_bo.py`.
    So a prefix counts if a file's id follows it, or if its own id is long and other files differ.
    """
    matches = {e: found for e in entries if e.is_file() and (found := _DELIVERED.fullmatch(e.name))}
    differ = len({found["id"] for found in matches.values()}) > 1
    pupils: dict[str, dict[str, Path]] = {}
    for entry, found in matches.items():
        file_id = found["file_id"] or ""
        is_an_id = (file_id or len(found["id"]) > 2) and not _YEAR.fullmatch(found["id"])
        has_a_file_id = len(file_id) > 3 and not _YEAR.fullmatch(file_id.rstrip("_"))
        if has_a_file_id or (is_an_id and differ):
            files = pupils.setdefault(f"{found['name']}_{found['id']}", {})
            names = (_RESUBMITTED.sub("", found["file"]), found["file"], entry.name)
            files[next(name for name in names if name not in files)] = entry
    return pupils


def is_archive(data: bytes) -> bool:
    return data.startswith((_GZIP, _ZIP)) or (data[_TAR_MARK] == b"ustar" and b"\0" in data[:257])


def files_in(data: bytes, shown: str) -> dict[str, bytes]:
    import tarfile
    import zipfile

    files: dict[str, bytes] = {}
    room = LARGEST_UNPACKED
    members = _in_zip(data) if data.startswith(_ZIP) else _in_tar(data)
    try:
        for count, (name, content) in enumerate(members, 1):
            if count > MOST_FILES:
                raise InputError(f"an archive may hold at most {MOST_FILES:,} files")
            if content is not None and not _CLUTTER.search(name):
                files[inner_path(name)] = unpacked = content.read(room + 1)
                if (room := room - len(unpacked)) < 0:
                    raise _too_large()
        check_paths(files)
    except InputError as error:
        raise InputError(error.cause, shown) from None
    except (tarfile.TarError, zipfile.BadZipFile, *_DAMAGE) as error:
        cause = f"this archive is damaged, or cannot be read: {printable(str(error))}"
        raise InputError(cause, shown) from None
    return files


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
        folder = name
        while folder := folder.rpartition("/")[0]:
            if folder in files:
                raise InputError(f"{quote(folder)} in it is both a file and a folder")


def _too_large() -> InputError:
    return InputError(f"an archive may unpack to at most {LARGEST_UNPACKED // 10**6} MB")


def _in_tar(data: bytes) -> Iterator[tuple[str, IO[bytes] | None]]:
    import gzip
    import tarfile

    if data.startswith(_GZIP):  # first, because tarfile puts no limit on what headers may claim
        most = LARGEST_UNPACKED + MOST_FILES * _TAR_OVERHEAD
        with gzip.open(io.BytesIO(data)) as file:
            data = file.read(most + 1)
        if len(data) > most:
            raise _too_large()
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for member in archive:
            if not (member.isfile() or member.isdir()):
                raise InputError(f"{quote(member.name)} in it is a link or a device, not a file")
            yield member.name, archive.extractfile(member)


def _in_zip(data: bytes) -> Iterator[tuple[str, IO[bytes] | None]]:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.infolist():
            # zipfile expands the rarer methods without any limit.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("it is compressed by a method other than the usual one, deflate")
            yield member.filename, None if member.is_dir() else archive.open(member)
