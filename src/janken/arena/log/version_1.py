"""A log of version 1 knows a player by one digest of its own text, under its name in `bots`."""

from collections.abc import Collection, Mapping

from janken.arena.botfiles.reading import BotFile
from janken.arena.entrants import BuiltIn, Class, Entrant, Hosted
from janken.arena.hosting.launching import Program
from janken.arena.log.contents import Contents
from janken.arena.log.identity import NO_TEXT, Fingerprint, code_of, scripts_of
from janken.text import quote, some


def sources(entrants: Mapping[str, Entrant], now: Mapping[str, Fingerprint]) -> dict[str, str]:
    """Of two entrants with one name, it keeps the later one's."""
    by_name = {one.name: now[label].source for label, one in entrants.items() if not one.replaces}
    return {name: source for name, source in by_name.items() if source}


def has_changed(name: str, log: Contents, now: Mapping[str, str]) -> bool:
    return log.version == 1 and len({log.sources.get(name), now.get(name)} - {None, NO_TEXT}) > 1


def copies(names: Collection[str], log: Contents) -> set[str]:
    """Labels such as `bot.py#2`, which have changed if their name has."""
    labels = {label for pairing in log.matches if log.version == 1 for label in pairing[:2]}
    return {label for label in labels if label.rpartition("#")[0] in names}


def doubt(entrant: Entrant, now: Fingerprint) -> str:
    """What such a log cannot vouch for, to follow "this log"."""
    match entrant:
        case BuiltIn() if entrant.spec == "champion" or entrant.revision > 1:
            return "does not say which revision of it played"
        case Class():
            return "cannot tell whether it has changed, except by its own lines in a file"
        case Hosted(paths=()) if now.runtime:
            then = "as Python 3" if entrant.format == "rpscontest" else "by janken's own Python"
            return f"was written when such bots were run {then}, and now it is {now.runtime}"
        case Hosted(paths=(), bot=BotFile()) if entrant.files()[1:]:
            return "does not show whether the modules beside it have changed"
        case Hosted(paths=(), bot=Program() as bot) if rest := {*code_of(bot)} - {*scripts_of(bot)}:
            return f"does not show whether {some(map(quote, sorted(rest)))} has changed"
    return ""
