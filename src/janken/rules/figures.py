"""What all of janken's pictures share. Matplotlib is loaded only when one is asked for."""

import os
import warnings
from typing import TYPE_CHECKING

from janken.errors import InputError
from janken.machine import require_extra
from janken.text import listing, printable, using_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def check_target(path: str | os.PathLike[str]) -> None:
    """Refuse before the work what could not be written after it."""
    require_extra("plot", "matplotlib", "a plot")
    name = os.fspath(path)
    if not name.lower().endswith(SUFFIXES):
        raise InputError(f"a plot's name must end in {listing(SUFFIXES)}", printable(name))
    folder = os.path.dirname(name) or "."
    if not os.path.isdir(folder):
        raise InputError("no such folder", printable(folder))
    if os.path.isdir(name) or not os.access(name if os.path.exists(name) else folder, os.W_OK):
        raise InputError("a plot cannot be written there", printable(name))


def plain(text: str) -> str:
    """Text that stays text: between dollar signs, Matplotlib would read a formula."""
    return printable(text).replace("$", r"\$")


def save(figure: "Figure", path: str | os.PathLike[str]) -> bool:
    """Write the picture, and say whether the fonts had every character in it."""
    with using_file(path), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(path, dpi=figure.dpi)
    return not any("missing from" in str(warning.message) for warning in caught)
