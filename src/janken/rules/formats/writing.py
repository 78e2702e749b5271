"""Writes rules as TOML, JSON or CSV, so that reading them back changes no stake."""

import codecs
import csv
import json
import re
from collections.abc import Sequence
from itertools import islice
from typing import IO

from janken.rules.builtin import RuleData
from janken.rules.schema import PLAIN_VERB
from janken.rules.table import OWN_CORNER, as_csv

FORMATS = ("toml", "json", "csv")

_WIDTH = 100
_FIGURE = re.compile(r"-?[\d.]+(e[-+]\d+)?%?|[\d.]+-[\d.]+-\d+")
_LONGEST_LINE = 1_000_000
_json_value = json.JSONEncoder(ensure_ascii=False).encode


def as_toml(data: RuleData) -> str:
    tables = []
    for shape, entry in _short(data).items():
        lines = {key: f"{key} = {_toml_value(value)}" for key, value in entry.items()}
        if isinstance(entry.get("beats"), dict) and len(lines["beats"]) > _WIDTH:
            del lines["beats"]
            lines["wins"] = "\n".join([f"[{_toml_key(shape)}.beats]", *_toml_pairs(entry["beats"])])
        tables.append("\n".join([f"[{_toml_key(shape)}]", *lines.values()]))
    return "\n\n".join(tables) + "\n"


def _toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _json_value(key)


def _toml_pairs(table: dict[str, object]) -> list[str]:
    return [f"{_toml_key(key)} = {_toml_value(value)}" for key, value in table.items()]


def _toml_value(value: object) -> str:
    """TOML spells printable text, numbers and lists as JSON does."""
    if isinstance(value, dict):
        return f"{{ {', '.join(_toml_pairs(value))} }}"
    return _json_value(value)


def as_json(data: RuleData) -> str:
    lines = [f"  {_json_value(shape)}: {_json_value(e)}" for shape, e in _short(data).items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _short(table: RuleData) -> RuleData:
    """The rules' data without what goes without saying."""
    for entry in table.values():
        if all(win == PLAIN_VERB for win in entry["beats"].values()):
            entry["beats"] = list(entry["beats"])
    return {shape: {k: v for k, v in entry.items() if v} for shape, entry in table.items()}


def is_table_of(shapes: Sequence[str], file: IO[bytes]) -> bool:
    """Whether a file is a table of these shapes, laid out exactly as `balance --out` writes one."""
    lines = list(islice(iter(lambda: file.readline(_LONGEST_LINE), b""), len(shapes) + 2))
    try:
        (corner, *_), *rows = csv.reader(codecs.iterdecode(lines, "utf-8-sig"))
        layout = as_csv(corner, shapes, (row[1:] for row in rows)).encode("utf-8-sig")
    except (ValueError, csv.Error):
        return False
    is_full = all(
        len(row) == len(shapes) + 1 and all(map(_FIGURE.fullmatch, row[1:])) for row in rows
    )
    return is_full and bool(OWN_CORNER.fullmatch(corner)) and b"".join(lines) == layout
