"""A Python bot, as it was read."""

import os
from dataclasses import dataclass, field


@dataclass(frozen=True)
class BotFile:
    """All that it takes to run the bot, on this machine or another."""

    path: str  # absolute, of the file that the user named
    source: str = field(repr=False)
    format: str
    member: str = ""  # the class or function to use, where the format needs a name
    arguments: str = ""  # for the member: a literal of a tuple and a dict
    imports: tuple[str, ...] = ()
    python2: str | None = field(default=None, repr=False)  # if it is Python 2: in Python 3's syntax
    # Of a notebook or an archive: the name of the bot's file in it, and all its files.
    entry: str = ""
    packed: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)

    @property
    def filename(self) -> str:
        """What tracebacks call the source."""
        return os.path.join(self.path, self.entry) if self.entry else self.path

    @property
    def contents(self) -> bytes:
        """Bytes that change whenever the bot does, as far as the file itself can tell."""
        others = (b"\0%a %d %b" % (name, len(data), data) for name, data in self.packed)
        return self.source.encode() + b"".join(others)

    @property
    def classic_only(self) -> bool:
        return self.format != "janken"
