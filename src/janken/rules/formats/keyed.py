"""Reads TOML and JSON: data in the schema of a rule file, or else tables like any other."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from typing import Any

from janken.errors import RulesError
from janken.rules.formats.labels import role_of
from janken.rules.formats.sheets import MOST_CELLS, TOO_MANY_CELLS, Row, Sheet, cell_text
from janken.rules.schema import Pairs, as_number, items_of, too_many_shapes
from janken.text import printable, quote

Record = dict[str, Any]
Keys = tuple[str, ...]

_NAME = "\0name"  # the field for a record's own key
_DEEPEST = 2  # keys above a table
_TOO_DEEP = "this is nested too deeply to be a rule file"

_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_PATH = rf"{_KEY}(?:[ \t]*+\.[ \t]*+{_KEY})*+[ \t]*+"
_COMMENTS = r"(?:\s|#.*+)*+"
_HEADING = rf"\[\[?[ \t]*+{_PATH}(?:\](?![(:])|\n)"
# One statement that could be nothing else, or two in a row. A table's title may look like one.
_TOML_START = re.compile(
    rf"{_COMMENTS}(?:{_PATH}=[ \t]*+[\[{{]"
    rf"|(?:{_HEADING}|{_PATH}=[ \t]*+(?:[\"'\d]|true|false)).*+{_COMMENTS}(?:{_HEADING}|{_PATH}=))"
)
_JSON_START = re.compile(r"""\s*(?:\{|\[\s*(?:\{|\[\s*(?:null|"[^"\n]*")\s*,))""")
_TOML_HEADER = re.compile(rf"^[ \t]*+\[[ \t]*+({_KEY})", re.MULTILINE)
_TOML_ASSIGNMENT = re.compile(rf"^[ \t]*+({_KEY})[ \t]*+[=.]", re.MULTILINE)
_TOML_LONG_PATH = re.compile(rf"^[ \t\[]*+(?:{_KEY}[ \t]*+\.[ \t]*+){{20}}", re.MULTILINE)


def language_of(text: str, suffix: str) -> str | None:
    """Which of the two a text is in, if the file's name or its first statements say so."""
    if suffix in (".json", ".toml"):
        return suffix[1:]
    if _JSON_START.match(text):
        return "json"
    return "toml" if _TOML_START.match(text) else None


def read_keyed(text: str, language: str, most_shapes: int) -> object:
    if language == "toml":
        _refuse_oversized_toml(text, most_shapes)
    try:
        if language == "json":  # int() would raise on a very long number
            return json.loads(text, object_pairs_hook=Pairs, parse_int=float)
        return tomllib.loads(text)
    except RecursionError:
        raise RulesError(_TOO_DEEP) from None
    except ValueError as error:
        cause, *place = re.split(r": line | \(at (?:line )?", str(error))
        number = re.match(r"\d+", "".join(place[-1:]))
        line = int(number[0]) if number else text.rstrip().count("\n") + 1
        cause = "this key is given twice" if cause.startswith("Cannot overwrite") else cause
        shown = quote(text.split("\n", line)[line - 1].strip())
        cause = f"{shown} is not valid {language.upper()}: {printable(cause)}"
        raise RulesError(cause, None, line) from None


def _refuse_oversized_toml(text: str, most_shapes: int) -> None:
    """tomllib can take minutes over a huge file, so look for the hopeless ones first.

    A limit on length would not do: 1,001 shapes fill many megabytes, and one dotted key of 200 kB
    takes all memory.
    """
    if _TOML_LONG_PATH.search(text):
        raise RulesError(_TOO_DEEP)
    top = _TOML_HEADER.split(text, maxsplit=1)[0]
    keys = {*_TOML_ASSIGNMENT.findall(top), *_TOML_HEADER.findall(text)}
    if len({key.strip("\"'") for key in keys}) > most_shapes + 2:  # for $schema and $unlisted
        raise too_many_shapes(most_shapes)


def sheets_in(data: object, path: Keys = ()) -> Iterator[Sheet]:
    """Whatever in the data could be a table, as rows under their keys, outermost first."""
    entries = _entries(data)
    notes = [f"{key} = {cell_text(value)}" for key, value in entries.items() if _is_plain(value)]
    for key, value in [("", data)] * (not path) + list(entries.items()):
        for keys, rows in _tables(_with_names(value, entries), (*path, key) if key else ()):
            name = f"the table under {quote('.'.join(keys))}" if keys else "the outermost table"
            title = keys[-1] if keys else ""
            cells = [Row(0, [title if cell is _NAME else _text(cell) for cell in r]) for r in rows]
            yield Sheet(cells, name, title, [*notes, title], is_keyed=True)
        if key and not path and items_of(value):
            yield from sheets_in(value, (key,))


def _with_names(value: object, beside: Record) -> object:
    """A square of lists as objects by shape. Its names are its keys, or the one list beside it."""
    rows = value if isinstance(value, list) else list(_entries(value).values())
    if not (rows and all(isinstance(row, list) and len(row) == len(rows) for row in rows)):
        return value
    is_by_shape = rows is not value and all(as_number(row[-1]) is not None for row in rows)
    lists = [[*_entries(value)]] if is_by_shape else beside.values() if rows is value else ()
    texts = (x for x in lists if isinstance(x, list) and [*map(type, x)] == [str] * len(rows))
    if len(fitting := set(map(tuple, texts))) != 1:
        return value
    (names,) = fitting
    return Pairs(zip(names, (Pairs(zip(names, row, strict=True)) for row in rows), strict=True))


def _tables(value: object, keys: Keys) -> Iterator[tuple[Keys, list[list[Any]]]]:
    """The ways to see a value as rows, each with the keys that lead to it."""
    if isinstance(value, list) and all(isinstance(row, list) for row in value):
        yield keys, value
    named = {k: v for k, v in _entries(value).items() if not _is_plain(v) and k[:1] != "$"}
    if all(isinstance(entry, list) and len(entry) == 1 for entry in named.values()):
        named = {name: entry[0] for name, entry in named.items()}  # as TOML's [[types.fire]] makes
    if pairs := list(_pairs(named)):
        yield keys, _rows(pairs)
        return
    records = [{_NAME: name} | _entries(x) for name, x in named.items() if not isinstance(x, list)]
    records = list(map(_entries, value)) if isinstance(value, list) else records
    if len(records) < 2:
        return
    fields = dict.fromkeys(key for record in records for key in record)
    is_sparse = any(len(record) < len(fields) for record in records)
    if is_sparse and 2 * len(named.keys() & fields) >= len(fields):  # so each shape needs a column
        records[0] = dict.fromkeys([*fields, *named]) | records[0]
    # Shapes may stand under their effect: {"strong": {"Fire": ["Ice"], ...}, ...}.
    listed = (x for cell in records[0].values() if isinstance(cell, list) for x in cell)
    is_by_effect = named and any(_text(name) in fields for name in listed)
    rows = _rows(records)
    yield keys, list(map(list, zip(*rows, strict=True))) if is_by_effect else rows
    # Results by shape may stand under a key of each record: {"name": "Fire", "damage": {...}}.
    label = next((key for key in (_NAME, "name", "type", "id") if key in fields), "")
    for field in fields if label and len(keys) <= _DEEPEST else ():
        inner = {cell_text(r.get(label)): r[field] for r in records if not _is_plain(r.get(field))}
        if len(inner) > 1 and role_of(field) in ("", "stake", "result", "multiplier", "rate"):
            yield from _tables(inner, (*keys, field))


def _pairs(named: Record) -> Iterator[Record]:
    """A record for each pair, from {"A": {"B": {"wins": 6, ...}}} or {"A": [{"vs": "B", ...}]}."""
    for name, entry in named.items():
        if isinstance(entry, list):
            items = list(filter(None, map(_entries, entry)))
            if any(isinstance(x, str) and x in named for item in items for x in item.values()):
                yield from ({"you": name} | item for item in items)
        elif named.keys() & (results := _entries(entry)):
            objects = {other: _entries(x) for other, x in results.items() if not _is_plain(x)}
            yield from ({"you": name, "opponent": other} | x for other, x in objects.items() if x)


def _rows(records: list[Record]) -> list[list[Any]]:
    keys = list(dict.fromkeys(key for record in records for key in record))
    if len(keys) * len(records) > MOST_CELLS:
        raise RulesError(TOO_MANY_CELLS)
    return [keys, *(list(map(record.get, keys)) for record in records)]


def _entries(value: object) -> Record:
    items = items_of(value) or []
    if len(entries := {str(key): entry for key, entry in items}) < len(items):
        twice = Counter(str(key) for key, _ in items).most_common(1)[0][0]
        raise RulesError(f"the key {quote(twice)} is given twice in one object")
    return entries


def _text(value: object) -> str:
    """A cell. A list, or an object of sentences by shape, gives its names, one on each line."""
    if _is_plain(value):
        return cell_text(value)
    items = value if isinstance(value, list) else _entries(value)
    names = (item if _is_plain(item) else _entries(item).get("name", "{...}") for item in items)
    return "".join(f"{cell_text(name)}\n" for name in names)


def _is_plain(value: object) -> bool:
    return not isinstance(value, list | Pairs | dict)
