"""Reads a TOML or JSON rule file into plain data, for `schema` to check."""

import json
import re
import tomllib

from janken.errors import RulesError
from janken.rules.builtin import SUMMARIES
from janken.rules.schema import MOST_SHAPES, TOO_MANY_SHAPES, Pairs
from janken.text import decode_file, file_trouble, listing, printable, quote, suggestion

LARGEST_FILE = 64 * 1024 * 1024
_TOO_DEEP = "this is nested too deeply to be a rule file"

_TOML_KEY = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')"""
_TOML_HEADER = re.compile(rf"^[ \t]*+\[[ \t]*+({_TOML_KEY})", re.MULTILINE)
_TOML_ASSIGNMENT = re.compile(rf"^[ \t]*+({_TOML_KEY})[ \t]*+[=.]", re.MULTILINE)
_TOML_LONG_PATH = re.compile(rf"^[ \t\[]*+(?:{_TOML_KEY}[ \t]*+\.[ \t]*+){{20}}", re.MULTILINE)


def read_rule_file(path: str) -> object:
    """The data in a rule file. Without a telling extension, an opening brace means JSON."""
    source = printable(path)
    text = _read_text(path, source)
    name = path.lower()
    is_json = name.endswith(".json") or (not name.endswith(".toml") and text.lstrip()[:1] == "{")
    try:
        return _parse_json(text, source) if is_json else _parse_toml(text, source)
    except RecursionError:
        raise RulesError(_TOO_DEEP, source) from None


def _read_text(path: str, source: str) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except FileNotFoundError:
        hint = suggestion(path.lower(), SUMMARIES) or f" ({listing(SUMMARIES)})"
        raise RulesError(f"no such file, and no such built-in rule set{hint}", source) from None
    except OSError as error:
        raise RulesError(file_trouble(error), source) from None
    if len(data) > LARGEST_FILE:
        raise RulesError("a rule file may hold 64 MB at most", source)
    text = decode_file(data).text
    if "\0" in text:
        raise RulesError("this is a binary file, or UTF-16 with no byte order mark", source)
    return text


def _parse_json(text: str, source: str) -> object:
    try:
        # int() would raise on a very long one.
        return json.loads(text, object_pairs_hook=Pairs, parse_int=float)
    except json.JSONDecodeError as error:
        raise _syntax_error("JSON", error.msg, text, source, error.lineno) from None


def _parse_toml(text: str, source: str) -> object:
    _refuse_oversized_toml(text, source)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        number = int(line[1]) if line else text.rstrip().count("\n") + 1
        if cause.startswith("Cannot overwrite"):
            cause = "this key is given twice"
        raise _syntax_error("TOML", cause, text, source, number) from None


def _refuse_oversized_toml(text: str, source: str) -> None:
    """tomllib can take minutes over a huge file, so look for the hopeless ones first."""
    if _TOML_LONG_PATH.search(text):
        raise RulesError(_TOO_DEEP, source)
    header = _TOML_HEADER.search(text)
    top = text[: header.start()] if header else text
    shapes = set()
    for keys in (_TOML_ASSIGNMENT.finditer(top), _TOML_HEADER.finditer(text)):
        for key in keys:
            shapes.add(key[1].strip("\"'"))
            if len(shapes) > MOST_SHAPES + 1:  # one may be $schema
                raise RulesError(TOO_MANY_SHAPES, source)


def _syntax_error(language: str, cause: str, text: str, source: str, line: int) -> RulesError:
    shown = quote(text.split("\n", line)[line - 1].strip())
    return RulesError(f"{shown} is not valid {language}: {printable(cause)}", source, line)
