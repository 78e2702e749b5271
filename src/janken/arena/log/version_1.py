"""A log of version 1 knows a player by one digest of its own text, under its name in `bots`."""

from collections.abc import Collection, Iterable, Mapping

from janken.arena.entrants import BuiltIn, Class, Command, Entrant, File, HandedInFile
from janken.arena.hosting.launching import Hosting
from janken.arena.log.identity import NO_TEXT, Fingerprint, code_of, scripts_of
from janken.arena.runners import Pairing
from janken.text import listing, quote


def sources(entrants: Mapping[str, Entrant], now: Mapping[str, Fingerprint]) -> dict[str, str]:
    """Of two entrants with one name, it keeps the later one's."""
    by_name = {one.name: now[label].source for label, one in entrants.items() if not one.replaces}
    return {name: source for name, source in by_name.items() if source}


def has_changed(name: str, logged: Mapping[str, str], now: Mapping[str, str]) -> bool:
    return len({logged.get(name, NO_TEXT), now.get(name, NO_TEXT)} - {NO_TEXT}) > 1


def copies(names: Collection[str], matches: Iterable[Pairing]) -> set[str]:
    """Labels such as `bot.py#2`, which have changed if their name has."""
    labels = {label for pairing in matches for label in pairing[:2]}
    return {label for label in labels if label.rpartition("#")[0] in names}


def doubt(entrant: Entrant, hosting: Hosting) -> str:
    """What such a log cannot vouch for, to follow "this log"."""
    match entrant:
        case BuiltIn() if entrant.spec == "champion" or entrant.revision > 1:
            return "does not say which revision of it played"
        case Class():
            return "cannot tell whether it has changed, except by its own lines in a file"
        case HandedInFile():
            return ""
        case File() if runtime := hosting.runtime(entrant.file):
            then = "as Python 3" if entrant.format == "rpscontest" else "by janken's own Python"
            return f"was written when such bots were run {then}, and now it is {runtime}"
        case File() if entrant.files()[1:]:
            return "does not show whether the modules beside it have changed"
        case Command() if others := sorted({*code_of(entrant)} - {*scripts_of(entrant)}):
            return f"does not show whether {listing(map(quote, others))} has changed"
    return ""
