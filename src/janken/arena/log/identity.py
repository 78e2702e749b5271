"""What a log remembers of a player without playing it: its text, and the files that it opened."""

import hashlib
import inspect
import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from janken.arena.botfiles.reading import BotFile, modules_beside, read_all
from janken.arena.entrants import BuiltIn, Class, Entrant, Hosted
from janken.arena.hosting.launching import OpenSpielBot, Program
from janken.arena.hosting.scratch import Traces, digest_of_file
from janken.arena.settings import Settings

NO_TEXT = hashlib.sha256().hexdigest()

_SCRIPTS = (".py", ".js", ".mjs", ".ts", ".sh", ".rb", ".pl", ".php", ".lua", ".jar", ".java")


class Fingerprint(NamedTuple):
    """What tells whether a player has changed. Parts may be empty."""

    source: str = ""  # a digest of its own text
    code: str = ""  # a digest of all its files, or of a class's arguments; or a built-in's name
    runtime: str = ""  # what runs a bot file, where that is not janken's own Python
    revision: int = 0  # of a built-in player
    hashing: int = 0  # tells apart the processes that would put a class's sets in other orders
    throws: str = ""  # a digest of its trial
    varies: str = ""  # why it has none

    @staticmethod
    def from_record(parts: Mapping[str, Any]) -> "Fingerprint":
        """An earlier janken knew a class by its bytecode, and listed what was `unseen`."""
        if "bytecode" in parts:
            return Fingerprint(parts["source"])
        return Fingerprint(**{name: part for name, part in parts.items() if name != "unseen"})

    def record(self) -> dict[str, Any]:
        return {name: part for name, part in self._asdict().items() if part}


def fingerprint(entrant: Entrant, settings: Settings) -> Fingerprint:
    match entrant:
        case BuiltIn():
            return Fingerprint(code=entrant.spec, revision=entrant.revision)
        case Class():
            text, arguments = _source_of(entrant.make).encode(), _arguments_of(entrant.make)
            return Fingerprint(_digest(text), _digest(arguments.encode()), hashing=hash("janken"))
        case Hosted(bot=BotFile() as bot):
            text, beside = bot.source.encode(), [] if entrant.paths else entrant.files()[1:]
            code = text + _joined(bot.packed) + read_all(beside)
            return Fingerprint(_digest(text), _digest(code), settings.runtime(bot))
        case Hosted(bot=Program(packed=()) as bot):
            return Fingerprint(_digest(read_all(scripts_of(bot))), _digest(read_all(code_of(bot))))
        case Hosted(bot=Program() as bot):
            return Fingerprint(whole := _digest(_joined(bot.packed)), whole)
    assert isinstance(entrant, Hosted) and isinstance(entrant.bot, OpenSpielBot)
    return Fingerprint(code=f"openspiel:{entrant.bot.name}")  # those are kept as they competed


def scripts_of(program: Program) -> list[str]:
    """The files that its line names as scripts, or else the program itself."""
    scripts = [word for word in program.command if word.endswith(_SCRIPTS) and os.path.isfile(word)]
    return scripts or list(filter(os.path.isfile, program.command[:1]))


def code_of(program: Program) -> list[str]:
    """The files that are surely its code. Any other that it is given may be its output."""
    command = program.command
    code = [word for word in scripts_of(program) if word.endswith(_SCRIPTS)]
    if os.path.isfile(command[0]) and not shutil.which(os.path.basename(command[0])):
        code.append(command[0])  # the bot itself, and not an interpreter
    if not code:  # as in `sh mybot`
        operands = [word for before, word in pairwise(command) if not before.startswith("--")]
        code = list(filter(os.path.isfile, [*operands, command[0]]))[:1]
    for script in [path for path in code if path.endswith(".py")]:
        code += modules_beside(script, read_all([script]).decode("latin-1"))
    return code


def _joined(packed: Iterable[tuple[str, bytes]]) -> bytes:
    return b"".join(b"\0%a %d %b" % (name, len(data), data) for name, data in packed)


def _source_of(make: Any) -> str:
    """A notebook keeps the text of a class's methods alone, and a prompt none."""
    if isinstance(make, partial):
        return _source_of(make.func)
    with suppress(OSError, TypeError):
        return inspect.getsource(make)
    members = vars(make).values() if isinstance(make, type) else ()
    return "".join(map(_source_of, filter(inspect.isfunction, members)))


def _arguments_of(make: Any) -> str:
    """Numbers and strings alone, since any other may read differently from run to run."""
    given = [*enumerate(make.args), *sorted(make.keywords.items())] if type(make) is partial else []
    return repr([(key, value) for key, value in given if type(value) in (bool, int, float, str)])


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class OpenedFiles:
    """The user's files that each player has read, and that any has written, over all matches."""

    def __init__(self) -> None:
        self.read: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)  # paths and digests
        self.written: set[str] = set()

    def add(self, labels: Iterable[str], opened: Iterable[Traces]) -> dict[str, Any]:
        """Returns the part of it that is news, as a log keeps it."""
        news = {}
        for label, one in zip(labels, opened, strict=True):
            wrote = set(one.wrote) - self.written
            # What a bot writes is no input, and would have another digest after every match.
            read = {file for file in one.read.items() if file[0] not in wrote | self.written}
            if (read := read - self.read[label]) or wrote:
                news[label] = {"read": sorted(read), "wrote": sorted(wrote)}
        self.take(news)
        return news

    def take(self, record: Mapping[str, Any]) -> None:
        for label, files in record.items():
            self.read[label].update((str(path), str(digest)) for path, digest in files["read"])
            self.written.update(map(str, files["wrote"]))

    def inputs(self) -> list[str]:
        return [path for read in self.read.values() for path, _ in read]

    def changed(self, label: str, is_local: bool) -> list[str]:
        """The files that it has read, that no bot writes, and that were not always as they are."""
        seen = {(path, digest) for path, digest in self.read[label] if path not in self.written}
        now = {(path, digest_of_file(Path(path))) for path, _ in seen}
        seen |= {file for file in now if file[1] or is_local}  # a cluster may have its own
        return sorted(path for path, n in Counter(path for path, _ in seen).items() if n > 1)
