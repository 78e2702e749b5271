"""Other people's text: decoding it on the way in, and making it safe to show on the way out."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from janken.errors import InputError

BOM = "\ufeff"
LONGEST_QUOTE = 80
_ENCODINGS = ("utf-8", "windows-1252", "mac-roman")

# These reorder what follows them on screen. Other invisible characters are parts of emoji.
_BIDI_CONTROLS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode_file(data: bytes) -> Decoded:
    """A whole file as text: by its byte order mark, or else in the first encoding that fits."""
    from bs4.dammit import UnicodeDammit

    # Mac Roman takes any bytes, so no detector that happens to be installed is ever asked. An empty
    # file goes in as text, since the library would print a warning about it.
    read = UnicodeDammit(data or "", user_encodings=_ENCODINGS)  # type: ignore[arg-type]
    return Decoded(read.unicode_markup or "", read.original_encoding or "utf-8")


def stream_encoding(start: bytes) -> str:
    """The encoding of bytes that are read or written piece by piece, from the first four.

    It names their byte order, so a byte order mark stays in the text.
    """
    if start[:4].isascii() and 0 not in start[:4]:  # as nearly always, which spares the import
        return "utf-8"
    import json

    encoding = json.detect_encoding(start).removesuffix("-sig")
    order = "-le" if start.startswith(b"\xff") else "-be"
    return encoding + order if encoding in ("utf-16", "utf-32") else encoding


def is_control(character: str) -> bool:
    """Whether a character would act on a terminal or break a line, instead of being shown."""
    category = unicodedata.category(character)
    return category in ("Cc", "Cs", "Zl", "Zp") or character in _BIDI_CONTROLS


def printable(text: str) -> str:
    """The text with its control characters spelled as escapes."""
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if is_control(c) else c for c in text)


def quote(text: str) -> str:
    """The text as a message shows it: in quotes, printable, and cut if it is long."""
    cut = "..." if len(text) > LONGEST_QUOTE else ""
    return f"'{printable(text[:LONGEST_QUOTE])}{cut}'"


def as_cell(text: str) -> str:
    """The text for a CSV, where a spreadsheet must not take it for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def listing(words: Iterable[str], last: str = "or") -> str:
    """Join words as a sentence does: "a, b or c"."""
    *most, final = words
    return f"{', '.join(most)} {last} {final}" if most else final


def some(things: Iterable[str], most: int = 8) -> str:
    """The first few, as a sentence lists them."""
    items = list(things)
    rest = len(items) - most
    return listing([*items[:most], f"{rest:,} more"] if rest > 1 else items, "and")


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: "1 round", "2,500 rounds"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message that offers the nearest known word, or "" if none is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(word[:LONGEST_QUOTE], list(known), n=1)
    return f"; did you mean {quote(nearest[0])}?" if nearest else ""


def file_trouble(error: OSError) -> str:
    """Why a file could not be used, in plain words."""
    if isinstance(error, FileNotFoundError):
        return "no such file or folder"
    # Windows calls opening a folder a matter of permissions.
    is_denied = isinstance(error, PermissionError) and isinstance(error.filename, str)
    denies_a_folder = is_denied and os.name == "nt" and os.path.isdir(error.filename)
    if isinstance(error, IsADirectoryError) or denies_a_folder:
        return "this is a folder (a directory), not a file"
    return (error.strerror or str(error)).lower()


@contextmanager
def using_file(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turn trouble with a user's file into an `InputError` that names it."""
    try:
        yield
    except BrokenPipeError:  # whoever was reading has left, which is no fault of the file's
        raise
    except OSError as error:
        raise InputError(file_trouble(error), printable(os.fspath(path))) from None
