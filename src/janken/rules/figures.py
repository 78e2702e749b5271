"""What all of janken's pictures share. Matplotlib is loaded only when one is asked for."""

import io
import os
import re
import warnings
from typing import IO, TYPE_CHECKING, Any

from janken import outputs
from janken.errors import InputError
from janken.machine import require_extra
from janken.text import listing, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Each format's metadata names its maker, by which an earlier plot is told from anyone else's file.
_MAKER = "janken"
_METADATA: dict[str, dict[str, Any]] = {
    "png": {"metadata": {"Software": _MAKER}},
    "svg": {"metadata": {"Creator": _MAKER}},
    "pdf": {"metadata": {"Creator": _MAKER}},
    "jpg": {"pil_kwargs": {"comment": _MAKER}},
    "jpeg": {"pil_kwargs": {"comment": _MAKER}},
}
# A document may hold one of these plots, metadata and all. So only the file's own is looked at:
# that of a PDF is the last object before its index, and the others have theirs at the start.
_AT_THE_START = re.compile(
    rb"\x89PNG.{33}tEXtSoftware\0janken"
    rb"|\xff\xd8\xff\xe0.{16}\xff\xfe\0\x08janken"
    rb"|(?:<[?!][^>]*>\s*)*<svg[^>]*>\s*"
    rb"<metadata>(?:(?!</metadata>).)*?<cc:Agent>\s*<dc:title>janken<",
    re.DOTALL,
)
_AT_THE_END = re.compile(
    rb" obj\n<<[^<>]*/Creator \(janken\)[^<>]*>>\nendobj\nxref\n[\d\sfn]*"
    rb"trailer\n<<[^<>]*>>\nstartxref\n\d+\n%%EOF\n\Z"
)
_ENOUGH = 1_000_000  # bytes, at either end


def output(path: outputs.FileName) -> outputs.Output:
    """A plot to be written, for `outputs.check`."""
    require_extra("plot", "matplotlib", "a plot")
    _format(path)
    return outputs.Output("plot", path, _names_janken)


def plain(text: str) -> str:
    """Text that stays text: between dollar signs, Matplotlib would read a formula."""
    return printable(text).replace("$", r"\$")


def save(figure: "Figure", path: outputs.FileName) -> bool:
    """Write the picture, and say whether the fonts had every character in it."""
    picture, kind = io.BytesIO(), _format(path)
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", category=UserWarning)
        figure.savefig(picture, format=kind, dpi=figure.dpi, **_METADATA[kind])
    outputs.write(path, picture.getvalue())
    return not any("missing from" in str(warning.message) for warning in caught)


def _format(path: outputs.FileName) -> str:
    name = os.fspath(path)
    if (suffix := os.path.splitext(name)[1][1:].lower()) in _METADATA:
        return suffix
    if outputs.is_stream(name):
        return "png"
    suffixes = listing(f".{suffix}" for suffix in _METADATA)
    raise InputError(f"a plot's name must end in {suffixes}", printable(name))


def _names_janken(file: IO[bytes]) -> bool:
    if _AT_THE_START.match(file.read(_ENOUGH)):
        return True
    file.seek(max(0, file.seek(0, os.SEEK_END) - _ENOUGH))
    return bool(_AT_THE_END.search(file.read()))
