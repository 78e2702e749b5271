"""Reads TOML and JSON, whose data is already in the schema of a rule file."""

import json
import re
import tomllib

from janken.errors import RulesError
from janken.rules.schema import MOST_SHAPES, TOO_MANY_SHAPES, Pairs
from janken.text import printable, quote

_TOO_DEEP = "this is nested too deeply to be a rule file"

_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_PATH = rf"{_KEY}(?:[ \t]*+\.[ \t]*+{_KEY})*+[ \t]*+"
# After any comments, a header that is no Markdown link, or a key that is not Excel's `sep=;`.
_TOML_START = re.compile(
    rf"(?:\s|#.*+)*+(?:\[[ \t]*+{_PATH}(?:\](?![(:])|\n)|(?!sep=[^\[]\n){_PATH}=)"
)
_TOML_HEADER = re.compile(rf"^[ \t]*+\[[ \t]*+({_KEY})", re.MULTILINE)
_TOML_ASSIGNMENT = re.compile(rf"^[ \t]*+({_KEY})[ \t]*+[=.]", re.MULTILINE)
_TOML_LONG_PATH = re.compile(rf"^[ \t\[]*+(?:{_KEY}[ \t]*+\.[ \t]*+){{20}}", re.MULTILINE)


def language_of(text: str, suffix: str) -> str | None:
    """Which of the two a text is in, if the file's name or its first statement says so."""
    if suffix in (".json", ".toml"):
        return suffix[1:]
    if text.lstrip().startswith("{"):
        return "json"
    return "toml" if _TOML_START.match(text) else None


def read_keyed(text: str, language: str) -> object:
    try:
        return _parse_json(text) if language == "json" else _parse_toml(text)
    except RecursionError:
        raise RulesError(_TOO_DEEP) from None


def _parse_json(text: str) -> object:
    try:
        # int() would raise on a very long one.
        return json.loads(text, object_pairs_hook=Pairs, parse_int=float)
    except json.JSONDecodeError as error:
        raise _syntax_error("JSON", error.msg, text, error.lineno) from None


def _parse_toml(text: str) -> object:
    _refuse_oversized_toml(text)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        number = int(line[1]) if line else text.rstrip().count("\n") + 1
        if cause.startswith("Cannot overwrite"):
            cause = "this key is given twice"
        raise _syntax_error("TOML", cause, text, number) from None


def _refuse_oversized_toml(text: str) -> None:
    """tomllib can take minutes over a huge file, so look for the hopeless ones first.

    A limit on length would not do: 1,001 shapes fill many megabytes, and one dotted key of 200 kB
    takes all memory.
    """
    if _TOML_LONG_PATH.search(text):
        raise RulesError(_TOO_DEEP)
    header = _TOML_HEADER.search(text)
    top = text[: header.start()] if header else text
    shapes = set()
    for keys in (_TOML_ASSIGNMENT.finditer(top), _TOML_HEADER.finditer(text)):
        for key in keys:
            shapes.add(key[1].strip("\"'"))
            if len(shapes) > MOST_SHAPES + 1:  # one may be $schema
                raise RulesError(TOO_MANY_SHAPES)


def _syntax_error(language: str, cause: str, text: str, line: int) -> RulesError:
    shown = quote(text.split("\n", line)[line - 1].strip())
    return RulesError(f"{shown} is not valid {language}: {printable(cause)}", None, line)
