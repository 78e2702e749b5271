"""A log of version 1 knows a player by one digest of its own text, under its name in `bots`."""

from collections.abc import Mapping

from janken.arena.botfiles.reading import BotFile
from janken.arena.entrants import BuiltIn, Class, Entrant, Hosted
from janken.arena.hosting.launching import Program
from janken.arena.log.contents import Contents
from janken.arena.log.identity import NO_TEXT, Fingerprint, code_of, scripts_of
from janken.text import quote, some

_NO_TEXTS = {None, "", NO_TEXT}


def changed(log: Contents, players: Mapping[str, Entrant], now: dict[str, Fingerprint]) -> set[str]:
    """By label. Of two players with one name, it has the later one's text."""
    texts = {one.name: now[label].source for label, one in players.items() if not one.replaces}
    names = {name for name in texts if len({texts[name], log.sources.get(name)} - _NO_TEXTS) > 1}
    logged = {label for pairing in log.matches if log.version == 1 for label in pairing[:2]}
    unknown = logged - log.fingerprints.keys()  # which a later janken gives those that play on
    return {label for label, one in players.items() if label in unknown and one.name in names}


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
