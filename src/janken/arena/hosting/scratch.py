"""Where each bot plays, so that nothing it writes reaches the user's files or another seat.

Most bots write nothing, so a bot starts in the real folder, under a guard. At its first write it is
stopped, and from then on it plays in a mirror. A write through one of the mirror's links stops it
again, and that file becomes a copy. Where no guard can hear a bot, all its folder is copied.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from janken.arena.botfiles.reading import BotFile, modules_beside, read_all
from janken.arena.guest.guard import STOPPED, TOUCHED, nearest_existing, within
from janken.arena.hosting.failures import Failure
from janken.arena.hosting.launching import Bot, Hosting, OpenSpielBot, Place, Program, at_home
from janken.arena.hosting.mirror import Layout, Limits, Mirror, layout_with, nearby
from janken.arena.hosting.opened import path_from
from janken.errors import JankenError
from janken.hand_ins import is_litter
from janken.text import printable, quote

SMALL = Limits(size=20_000_000, files=1000, entries=10_000)
WHOLE = Limits(size=4_000_000_000, files=100_000, entries=200_000)

_UPGRADE = "--no-scratch lets it write to the real folder"


@dataclass
class _Needs:
    """What is known of one bot. Its paths have no links in them."""

    working: str
    scripts: list[str]
    beside: list[str]  # what it may look for in the working folder, though it lies beside the bot
    is_trapped: bool  # by Linux, rather than heard by Python
    is_mirrored: bool
    is_whole: bool = False
    is_unpacked: bool = False


class Scratch:
    """One worker's mirrors, which lie in `folder`, and what it has learned of its bots."""

    def __init__(self, folder: str, hosting: Hosting, may_trap: bool) -> None:
        self.folder, self._hosting, self._may_trap = os.path.realpath(folder), hosting, may_trap
        self._since = os.stat(folder).st_ctime
        self._needs: dict[Bot, _Needs] = {}
        self._copied: set[str] = set()  # the files and folders that bots have tried to write in
        self._layouts: dict[tuple[object, ...], Layout] = {}
        self._idle: list[Mirror] = []
        self._mirrors = 0

    @contextmanager
    def place(self, bot: Bot, folder: str) -> Iterator[Place]:
        """For one process, whose seat has this folder. Afterwards it says how that went."""
        if isinstance(bot, OpenSpielBot) or bot.packed:
            yield Place(folder)
            return
        needs = self._needs[bot] = self._needs.get(bot) or self._first_needs(bot)
        if not (self._hosting.scratch or needs.is_unpacked):
            yield Place(folder, needs.working)
            return
        mirror = self._mirror_for(needs) if needs.is_mirrored else None
        guard = {
            "mirror": mirror.root if mirror else "",
            # A folder that holds the temporary files too is not all the user's own.
            "working": "" if within(self.folder, needs.working) else needs.working,
            "copied": sorted(self._copied),
            "since": self._since,
            "is_whole": needs.is_whole,
        }
        place = Place(folder, needs.working, mirror, guard, needs.is_trapped)
        try:
            yield place
        finally:
            if mirror:
                is_touched = needs.is_whole or Path(folder, TOUCHED).exists()
                for path in mirror.undo()[:1] if is_touched else ():
                    place.discarded = path_from(needs.working, Path(path))
                self._idle.append(mirror)
            if (note := Path(folder, STOPPED)).exists():
                self._learn(json.loads(note.read_bytes() or "null"), bot, place)

    def _first_needs(self, bot: BotFile | Program) -> _Needs:
        working, is_trapped = os.getcwd(), self._may_trap
        if isinstance(bot, Program):
            if os.path.isdir(bot.folder):  # not so on a cluster
                working = os.path.realpath(bot.folder)
            own = (word for word in bot.command if not shutil.which(os.path.basename(word)))
            paths = (os.path.realpath(os.path.join(working, word)) for word in own)
            scripts = list(filter(os.path.isfile, paths))
            return _Needs(working, scripts, [], is_trapped, not is_trapped, not is_trapped)
        home, modules = os.path.dirname(bot.path), modules_beside(bot.path, bot.source)
        scripts = [os.path.realpath(path) for path in (bot.path, *modules) if os.path.isfile(path)]
        if bot.is_unpacked:
            return _Needs(os.path.realpath(home), scripts, [], is_trapped, True, is_unpacked=True)
        beside = _looked_for(home, bot.source + read_all(modules).decode("latin-1"), working)
        # Nobody wants to go through a breakpoint twice.
        return _Needs(working, scripts, beside, is_trapped, bool(beside) or self._hosting.debug)

    def _learn(self, path: str | None, bot: BotFile | Program, place: Place) -> None:
        """The bot was stopped at this path, or at a write that could not be made out."""
        needs = self._needs[bot]
        place.starts_again = True
        if path is None:
            if not needs.is_trapped or isinstance(bot, Program):
                needs.is_mirrored = needs.is_whole = True
            needs.is_trapped = False
            return
        path = place.mirror.original_of(path) if place.mirror else path
        place.discarded = place.discarded or path_from(needs.working, Path(path))
        if place.mirror and nearest_existing(path) in self._copied:
            hint = f"name it from the working folder or the bot's own, or {_UPGRADE}"
            place.refusal = Failure(f"wrote to {quote(place.discarded)} by its full path", hint)
        self._copied.add(nearest_existing(path))
        self._layouts.clear()
        needs.is_mirrored = True

    def _mirror_for(self, needs: _Needs) -> Mirror:
        if not self._idle:
            self._mirrors += 1
            self._idle.append(Mirror(os.path.join(self.folder, str(self._mirrors))))
        key = needs.working, needs.is_whole, *needs.scripts, *needs.beside
        layout = self._layouts[key] = self._layouts.get(key) or self._layout_for(needs)
        mirror = self._idle.pop()
        mirror.lay(layout)
        for path, (kind, _) in layout.items() if needs.is_unpacked else ():
            if kind == "copy" and path.endswith(".py") and within(path, needs.working):
                code = at_home(Path(path).read_bytes(), mirror.place_of(needs.working))
                mirror.rewrite(mirror.place_of(path), code)
        return mirror

    def _layout_for(self, needs: _Needs) -> Layout:
        homes = [*map(os.path.dirname, needs.scripts), needs.working]
        copied, is_all = nearby(homes, WHOLE if needs.is_whole else SMALL)
        if needs.is_whole and not is_all:
            cause = (
                f"a bot needs a copy of this folder, which holds over {WHOLE.size // 10**9} GB or "
                f"{WHOLE.files:,} files; run from a smaller one, or {_UPGRADE}"
            )
            raise JankenError(cause, printable(needs.working))
        if needs.is_whole:  # for ../data
            copied |= nearby([os.path.dirname(needs.working)], SMALL)[0]
        layout = layout_with({*copied, *homes, *needs.scripts, *self._copied})
        for path in needs.beside:
            layout[os.path.join(needs.working, os.path.basename(path))] = "alias", path
        return layout


def _looked_for(home: str, code: str, working: str) -> list[str]:
    """For `open("weights.txt")` in bots/a.py: the data in bots/ that the working folder lacks."""
    home = os.path.realpath(home)
    if home == working or not os.path.isdir(home):
        return []
    data = [name for name in os.listdir(home) if not (name.endswith(".py") or is_litter(name))]
    lacking = [name for name in data if not os.path.lexists(os.path.join(working, name))]
    is_named = any((os.path.splitext(name)[1] or name) in code for name in lacking)
    return [os.path.join(home, name) for name in lacking if is_named]
