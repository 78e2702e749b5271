"""The scratch copy in which a solution runs. Only links to installed libraries lead out of it."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Self

from janken.check.inside import janitor
from janken.errors import InputError
from janken.machine import holds_libraries
from janken.text import printable

MOST_FILES = 20_000
MOST_MEGABYTES = 500

_PREFIX = "janken-check-"
_SKIPPED = (".git", ".hg", ".svn", ".gradle", ".stack-work", "dist-newstyle", "__pycache__")

# A file's time of change and its size, or None for a folder.
State = dict[str, tuple[int, int] | None]


class TooLarge(InputError):
    """A folder past the limits."""


class Scratch:
    """A temporary folder, in which each copy stands under the whole path of its original.

    Its janitor outlives janken, and cleans up if janken is killed.
    """

    def __init__(self) -> None:
        self.top = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
        self._janitor = subprocess.Popen(
            [sys.executable, "-P", janitor.__file__, self.top],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.own = self.top / "janken"  # for what has no original
        self.mirror, self.temporary = self.top / "files", self.top / "tmp"
        for folder in (self.own, self.mirror, self.temporary):
            folder.mkdir()
        self.files: dict[Path, None] = {}  # the originals, in order
        self._roots: list[Path] = []
        self._written: dict[Path, bytes | None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        janitor.remove(self.top)
        with self._janitor:
            self._janitor.kill()

    def path(self, original: Path) -> Path:
        """On Windows, the drive's letter becomes a folder."""
        drive = re.sub(r"\W", "", original.drive)
        return self.mirror / drive / original.relative_to(original.anchor)

    def original(self, path: Path) -> Path:
        """The reverse of `path`. Any other path stays as it is."""
        return Path(self.with_original_paths(f"{path}{os.sep}"))

    def with_original_paths(self, text: str) -> str:
        if os.name != "nt":
            return text.replace(str(self.mirror), "")
        mirror = re.escape(str(self.mirror)).replace(r"\\", r"[\\/]{1,2}")
        return re.sub(rf"{mirror}[\\/]{{1,2}}(\w)\b", r"\1:", text)

    def state(self) -> State:
        """What a run may change."""
        found: State = {}
        for top, folders, files in chain(os.walk(self.mirror), os.walk(self.temporary)):
            found |= dict.fromkeys(os.path.join(top, name) for name in folders)
            for path in (os.path.join(top, name) for name in files):
                with suppress(OSError):
                    found[path] = (facts := os.lstat(path)).st_mtime_ns, facts.st_size
        return found

    def changes_since(self, before: State) -> list[Path]:
        """All that was made, changed or removed. A folder comes before what it holds."""
        return sorted({Path(path) for path, _ in before.items() ^ self.state().items()})

    def undo(self, changes: list[Path], before: State) -> None:
        for path in changes:
            janitor.remove(path)
            if path in self._written:
                self.write(path, self._written[path])
            elif str(path) in before:
                with suppress(OSError):
                    self._copy_one(self.original(path))

    def holds(self, original: Path) -> bool:
        return any(original.is_relative_to(root) for root in self._roots)

    def write(self, path: Path, data: bytes | None) -> None:
        """Fill a file, or remove it for None. What lies outside the copy is left alone."""
        path = Path(os.path.realpath(path))
        if not path.is_relative_to(self.top):
            return
        self._written[path] = data
        with suppress(OSError):  # a name that no file can have
            if data is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)

    def copy(self, root: Path) -> None:
        """Add a file or a folder, and what its links lead to. `TooLarge` is raised first."""
        entries = list(_within_limits(root, walk(root, self._roots)))
        self._roots.append(root)
        self.path(root.parent).mkdir(parents=True, exist_ok=True)
        targets = []
        for original in entries:
            with suppress(OSError):  # what its owner cannot read, their solution cannot
                if original.is_symlink():
                    targets.append(Path(os.path.realpath(original)))
                    self.path(original).symlink_to(self.path(targets[-1]))
                else:
                    self._copy_one(original)
        for target in targets:
            if os.path.exists(target) and not self.holds(target):
                with suppress(TooLarge):
                    self.copy(target)

    def copy_file(self, original: Path) -> None:
        """Add a file even from a folder that is skipped, as a build's folder is."""
        if not os.path.lexists(copy := self.path(original)):
            copy.parent.mkdir(parents=True, exist_ok=True)
            self._copy_one(original)

    def _copy_one(self, original: Path) -> None:
        copy = self.path(original)
        if original.is_file() and not copy.exists():
            shutil.copy2(original, copy)
            copy.chmod(copy.stat().st_mode | 0o600)
            self.files[original] = None
        elif holds_libraries(original):
            copy.symlink_to(original)
        elif original.is_dir() and not _is_skipped(original):
            copy.mkdir(exist_ok=True)


def _within_limits(root: Path, paths: Iterable[Path]) -> Iterator[Path]:
    megabytes = 0.0
    for count, path in enumerate(paths):
        with suppress(OSError):
            megabytes += path.lstat().st_size / 1e6
        if count > MOST_FILES or megabytes > MOST_MEGABYTES:
            limit = f"{MOST_FILES:,} files" if count > MOST_FILES else f"{MOST_MEGABYTES} MB"
            raise TooLarge(
                f"solutions run in a copy of this folder, and it holds more than the limit of "
                f"{limit}; run janken from a smaller folder, such as the solution's own",
                printable(str(root)),
            )
        yield path


def walk(root: Path, leaving_out: Container[Path] = ()) -> Iterator[Path]:
    """All under a folder but libraries, history and caches. A folder comes before what it holds."""
    yield root
    for top, folders, files in os.walk(root):
        yield from (Path(top, name) for name in sorted(folders + files))
        paths = (Path(top, name) for name in sorted(folders))
        folders[:] = [p.name for p in paths if not (_is_skipped(p) or p in leaving_out)]


def _is_skipped(folder: Path) -> bool:
    """Whether it holds libraries, history or a cache, such as Cargo's target folder."""
    named = folder.name in _SKIPPED or folder.name.startswith(_PREFIX)
    return named or holds_libraries(folder) or os.path.exists(folder / "CACHEDIR.TAG")
