"""Where each bot plays, and what it opens. Nothing it writes reaches the user or another seat.

Most bots write nothing, so a bot starts in the real folder, under a guard. At its first write it is
stopped, and from then on it plays in a mirror. A write through one of the mirror's links stops it
again, and that file becomes a copy. Where no guard can hear a bot, its whole folder is copied.
"""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import NamedTuple

from janken.arena.botfiles.reading import BotFile, modules_beside, read_all
from janken.arena.guest.watching import OPENED, STOPPED, WROTE, nearest_existing, within
from janken.arena.hosting.failures import Failure
from janken.arena.hosting.launching import UNPACKED_AT, Bot, OpenSpielBot, Place, Program
from janken.arena.hosting.mirror import HARD_LINKS, Layout, Mirror, layout_with
from janken.errors import JankenError
from janken.hand_ins import MOST_FILES, files_under, is_litter
from janken.machine import holds_libraries
from janken.text import printable, quote

LARGEST_COPY, MOST_COPIED = 4_000_000_000, 100_000  # bytes and files
TEMPORARY = "janken-seats-"  # starts the name of a worker's folder

# What no result rests on: the standard streams, Java's counters, and libraries' caches.
_SHARED = ("/dev/std", "/dev/fd/", "/proc/", "/tmp/hsperfdata_", os.path.expanduser("~/.cache/"))
_UPGRADE = "--no-scratch lets it write to the real folder"


class _Needs:
    """What one bot needs of its place, as far as is known. Its paths have no links in them."""

    def __init__(self, bot: BotFile | Program) -> None:
        if isinstance(bot, Program):
            working, named = bot.folder, [os.path.join(bot.folder, word) for word in bot.own_words]
        else:
            working = os.path.dirname(bot.path) if bot.is_unpacked else os.curdir
            named = [bot.path, *modules_beside(bot.path, bot.source)]
        # On a cluster, the user's folders may be missing.
        self.working = os.path.realpath(working if os.path.isdir(working) else os.curdir)
        self.scripts = [os.path.realpath(path) for path in named if os.path.isfile(path)]
        self.folders = {self.working, *map(os.path.dirname, self.scripts)}
        self.extra = self._extra(bot) if isinstance(bot, BotFile) and self.scripts else {}
        self.is_mirrored, self.is_whole = bool(self.extra), False

    def _extra(self, bot: BotFile) -> Layout:
        """What it expects in its working folder that is not there as it stands."""
        home = os.path.realpath(os.path.dirname(bot.path))
        if bot.is_unpacked:
            return {str(path): ("code", home) for path in (*Path(home).glob("*.py"), *self.scripts)}
        if home == self.working:
            return {}
        # As for open("weights.txt") in bots/a.py. Names may be put together, so a suffix will do.
        named = set(re.findall(r"""([\w.-]+)["'/]""", read_all(self.scripts).decode("latin-1")))
        suffixes = tuple({name[name.rfind(".") :] for name in named if "." in name[:-1]} - {".py"})
        return {
            place: ("alias", os.path.join(home, name))
            for name in os.listdir(home)
            if (name in named or name.endswith(suffixes))
            and not os.path.lexists(place := os.path.join(self.working, name))
        }


class Scratch:
    """One worker's mirrors, in its temporary folder, and what it has learned of its bots."""

    def __init__(self, folder: str, *, is_on: bool, may_trap: bool) -> None:
        self._folder, self._is_on, self._may_trap = os.path.realpath(folder), is_on, may_trap
        self._since = os.stat(folder).st_ctime
        self._needs: dict[Bot, _Needs] = {}
        self._tried: set[str] = set()  # the files and folders at which bots were stopped
        self._copied: set[str] = set()
        self._layout: Layout = {}
        self._idle: list[Mirror] = []

    def place(self, bot: Bot) -> Place:
        """For one process of the bot, until `leave`."""
        folder = tempfile.mkdtemp(dir=self._folder)
        if isinstance(bot, OpenSpielBot) or bot.packed:
            return Place(folder, folder)
        needs = self._needs[bot] = self._needs.get(bot) or _Needs(bot)
        if not (self._is_on or (isinstance(bot, BotFile) and bot.is_unpacked)):
            return Place(folder, needs.working)
        if isinstance(bot, Program) and not self._may_trap:
            self._copy_all(bot, needs)
        mirror = self._mirror_for(needs) if needs.is_mirrored else None
        if mirror and mirror.lacks_links and not needs.is_whole:
            self._copy_all(bot, needs)
            self._idle.append(mirror)
            mirror = self._mirror_for(needs)
        own = (self._folder, *needs.folders)
        guard = {
            "folder": folder,
            "temporary": self._folder,
            # A folder that holds the temporary files too is not all the user's own.
            "working": "" if within(self._folder, needs.working) else needs.working,
            "shared": [top for top in _SHARED if not any(path.startswith(top) for path in own)],
            "hard_links": HARD_LINKS,
            "tried": sorted(self._tried),
            "since": self._since,
            "is_mirrored": needs.is_mirrored,
            "is_whole": needs.is_whole,
        }
        return Place(folder, needs.working, mirror, guard, self._may_trap)

    def learn(self, bot: Bot, place: Place) -> bool:
        """Whether the bot was stopped, and will get further in its next place."""
        if (stopped_at := _stop_in(place)) is None:
            return False
        needs, path = self._needs[bot], stopped_at and nearest_existing(stopped_at)
        if not path and place.is_trapped:
            self._may_trap = False
        elif path and not (place.mirror and place.guard and path in place.guard["tried"]):
            self._tried.add(path)
            needs.is_mirrored = True
        elif not needs.is_whole:  # a link may have shown it the way to the real folder
            self._copy_all(bot, needs)
        else:
            hint = f"name it from the working folder or the bot's own, or {_UPGRADE}"
            name = path_from(needs.working, stopped_at)
            raise Failure(f"wrote to {quote(name)} by its full path", hint)
        return True

    def leave(self, place: Place) -> str:
        """Take back the mirror. Returns one of the files that the bot wrote, if it wrote any."""
        written = _stop_in(place)
        for name, path in files_under(Path(place.unpacked)):
            written = written if path.stat().st_mtime == UNPACKED_AT else f"{place.working}/{name}"
        with suppress(OSError):  # which costs the mirror, if the bot has locked a folder in it
            if place.mirror:
                written = next(iter(place.mirror.lay(place.mirror.layout)), written)
                self._idle.append(place.mirror)
        shutil.rmtree(place.folder, ignore_errors=True)
        return path_from(place.working, written) if written else ""

    def _mirror_for(self, needs: _Needs) -> Mirror:
        """All bots get the same copies, so that a mirror changes little from one to the next."""
        wanted = {*self._tried, *needs.folders, *needs.scripts}
        if not (self._layout and wanted <= self._copied):
            self._copied |= wanted
            self._layout = layout_with(self._copied)
        mirror = self._idle.pop() if self._idle else Mirror(tempfile.mkdtemp(dir=self._folder))
        if mirror.layout != (layout := self._layout | needs.extra):
            mirror.lay(layout)
        return mirror

    def _copy_all(self, bot: Bot, needs: _Needs) -> None:
        """Its folders, and what it names beside the working folder, as in ../data/m.txt."""
        if not needs.is_whole:
            code = repr(bot).encode() + read_all(needs.scripts)  # with a program's arguments
            above = re.findall(rb"""\.\.["'/\\, ]+(\w[\w.-]*)""", code)
            beside = (Path(needs.working).parent / name.decode() for name in above)
            for top in {*needs.folders, *map(os.path.realpath, beside)}:
                self._copied |= _all_under(top)
            self._layout = {}
            needs.is_mirrored = needs.is_whole = True


def _stop_in(place: Place) -> str | None:
    note = Path(place.folder, STOPPED)
    return place.original_of(os.fsdecode(note.read_bytes())) if note.exists() else None


def _all_under(top: str) -> set[str]:
    """What it holds or links to, without history, libraries, and janken's temporary folders."""
    found: set[str] = set()
    size, waiting = 0, {top}
    while waiting:
        with suppress(OSError):
            size += os.stat(path := waiting.pop()).st_size
            found.add(path)
            inner = (e for e in os.scandir(path) if not re.match(rf"\.git$|{TEMPORARY}", e.name))
            waiting |= {os.path.realpath(e) for e in inner if not holds_libraries(e)} - found
        if size > LARGEST_COPY or len(found) > MOST_COPIED:
            limit = f"{LARGEST_COPY // 10**9} GB or {MOST_COPIED:,} files"
            cause = f"a bot needs a copy of this, which holds over {limit}; use a smaller folder"
            raise JankenError(f"{cause}, or {_UPGRADE}", printable(top))
    return found


class Traces(NamedTuple):
    """What a bot did in a match, apart from its throws."""

    read: Mapping[str, str] = {}  # the user's files, each with its SHA-256 or ""
    wrote: tuple[str, ...] = ()
    discarded: str = ""  # one of the files that it wrote in its scratch folder
    printed: bytes = b""  # up to just over `MOST_PRINTED`


def opened_by(bot: BotFile, place: Place) -> Traces:
    """From its guest's notes, by paths from the user's folder. A copy stands for its original."""
    notes, home, here = Path(place.folder, OPENED), Path(bot.path).parent, Path.cwd()
    read, wrote = {}, {}
    for note in notes.read_bytes().split(b"\0")[:-1] if notes.exists() else ():
        path = Path(place.original_of(os.fsdecode(note[1:])))
        with suppress(ValueError):  # Python opens a module's compiled file in place of its source
            path = path if note.startswith(WROTE) else Path(source_from_cache(path))
        # On a cluster, the bot's folder is where the user has it, but the working folder is not.
        nearest = next((folder for folder in path.parents if folder in (home, here)), None)
        name = path_from(bot.users_folder if nearest == home else here, path)
        is_a_cache = any(is_litter(part) and part != ".." for part in Path(name).parent.parts)
        if is_a_cache or within(str(path), place.folder):
            continue
        if note.startswith(WROTE):
            wrote[name] = path
        elif name not in wrote and (nearest or path.suffix in (".py", ".csv")):
            read[name] = digest_of_file(path)
    kept = () if place.guard else sorted(name for name in wrote if wrote[name].is_file())
    return Traces(read, tuple(kept))


def digest_of_file(path: Path) -> str:
    """Its SHA-256, or "" if there is no such file."""
    with suppress(OSError):
        if path.is_file():
            status = path.stat()
            return _digest(path.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return ""


@lru_cache(maxsize=MOST_FILES)
def _digest(path: Path, *status: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def path_from(folder: str | Path, path: str | Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return Path(path).as_posix()
