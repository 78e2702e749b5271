"""Writes rules as TOML, JSON or CSV, so that reading them back changes no stake."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import IO

from janken.rules.builtin import RuleData
from janken.rules.schema import PLAIN_VERB
from janken.rules.spelling import as_text

FORMATS = ("toml", "json", "csv")

_WIDTH = 100
_FIGURE = re.compile(r"-?[\d.]+(e[-+]\d+)?%?")
_LONGEST_LINE = 1_000_000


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


def _json_value(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _short(table: RuleData) -> RuleData:
    """The rules' data without what goes without saying."""
    for entry in table.values():
        if all(win == PLAIN_VERB for win in entry["beats"].values()):
            entry["beats"] = list(entry["beats"])
    return {shape: {k: v for k, v in entry.items() if v} for shape, entry in table.items()}


def as_csv(shapes: Sequence[str], cells: Iterable[Iterable[object]], turned: bool = False) -> str:
    """A square table. Its corner says whether the cells are the rows' results or the columns'."""
    names = list(map(as_text, shapes))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["opponent \\ you" if turned else "you \\ opponent", *names])
    writer.writerows([name, *row] for name, row in zip(names, cells, strict=True))
    return text.getvalue()


def is_table_of(shapes: Sequence[str], file: IO[bytes]) -> bool:
    """Whether a file is a table of these shapes, laid out exactly as `balance --out` writes one."""
    lines = list(islice(iter(lambda: file.readline(_LONGEST_LINE), b""), len(shapes) + 2))
    data = b"".join(lines)
    try:
        cells = [row[1:] for row in csv.reader(codecs.iterdecode(lines[1:], "utf-8"))]
        layouts = [as_csv(shapes, cells, turned).encode("utf-8-sig") for turned in (False, True)]
    except (ValueError, csv.Error):
        return False
    are_figures = (len(row) == len(shapes) and all(map(_FIGURE.fullmatch, row)) for row in cells)
    return data in layouts and all(are_figures)
