"""Chooses a file's format, by asking each format how well the file fits it."""

from typing import Protocol

from janken.arena.formats.fcc import detection as fcc
from janken.arena.formats.kaggle import detection as kaggle
from janken.arena.formats.native import detection as native
from janken.arena.formats.outline import Fit, Outline
from janken.arena.formats.rpscontest import detection as rpscontest
from janken.errors import InputError
from janken.text import listing, quote, suggestion


class _Detection(Protocol):
    def fit(self, outline: Outline) -> Fit: ...

    def fit_of_member(self, name: str, outline: Outline) -> Fit: ...


_FORMATS: dict[str, _Detection] = {
    "janken": native,
    "kaggle": kaggle,
    "rpscontest": rpscontest,
    "fcc": fcc,
}
FILE_FORMATS = tuple(_FORMATS)

_NO_FORMAT = (
    "this is in no known format: it has no class with throw and observe (janken), does not set "
    "output (rpscontest), has no function player (freeCodeCamp), and does not end with a function "
    "that could be an agent (Kaggle)"
)


def format_and_member(
    outline: Outline, shown: str, stated: str | None, member: str
) -> tuple[str, str]:
    """The format, and the name to play where it takes one. `shown` is the path as it was typed."""
    if member and member not in outline.names:
        hint = suggestion(member, outline.names)
        raise InputError(f"it defines no {quote(member)}{hint}", shown)
    format_ = stated or _best_fit(outline, shown, member)
    if format_ == "janken" and not member:
        needs = "as a janken bot it needs a class with throw and observe"
        member = _only(native.players(outline), needs, shown)
    if format_ == "fcc" and not member and not {"player", "*"} & outline.names.keys():
        needs = "as a fcc bot it needs a function called player"
        member = _only(fcc.players(outline), needs, shown)
    return format_, member


def _best_fit(outline: Outline, shown: str, member: str) -> str:
    fits = {
        name: detection.fit_of_member(member, outline) if member else detection.fit(outline)
        for name, detection in _FORMATS.items()
    }
    best = [name for name, fit in fits.items() if fit == max(fits.values())]
    if not fits[best[0]]:
        raise InputError(_NO_FORMAT, shown)
    # Nothing has both methods by chance: whatever else is in the file wraps or serves that class.
    if len(best) > 1 and "janken" not in best:
        choices = listing(f"{name}:{shown}{member and ':'}{member}" for name in best)
        raise InputError(f"it fits more than one format, so state which: {choices}", shown)
    return best[0]


def _only(players: list[str], needs: str, shown: str) -> str:
    if not players:
        raise InputError(needs, shown)
    if len(players) > 1:
        choices = listing(f"{shown}:{name}" for name in players)
        raise InputError(f"it has several players, so name one: {choices}", shown)
    return players[0]
