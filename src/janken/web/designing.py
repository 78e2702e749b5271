"""The designer's table: reads rules in any form, and analyses, balances and writes them."""

import io
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from janken import InputError, Rules
from janken.balance import balance, scale_of
from janken.codegen import python_source, typescript_source
from janken.web.limits import MOST_SHAPES, Fields, field, optional, parse_fields, rules_in

_READING = ("table", "rows", "cells", "columns", "blank", "read")
_WISHES: dict[str, type[object]] = {"target": dict, "keep": list, "keep_pairs": list, "by": str}
_EVEN = {"stakes": "0", "multipliers": "1", "rates": "50%", "counts": "0-0-0"}
_AS_STAKES = {"w": 1, "win": 1, "wins": 1, "l": -1, "lose": -1, "loses": -1, "loss": -1}
_FLAG = re.compile(r" \(--[^)]*\)")  # which follows words that say the same


def without_flags(said: object) -> str:
    """A notice or an error for the page, which has buttons where a command has flags."""
    return _FLAG.sub("", str(getattr(said, "text", said)))


def choices_in(*said: object) -> list[Fields]:
    """The other readings that notices or a question offer."""
    choices = (choice for each in said for choice in getattr(each, "choices", ()))
    return [{"label": c.label, "reading": c.keywords, "is_open": c.is_open} for c in choices]


def analyse(body: bytes) -> Fields:
    fields = parse_fields(body)
    if not fields.keys() & {"rules", "text", "cells", "table"}:
        raise InputError("the request needs 'rules', 'text', or 'shapes' with 'cells' or 'table'")
    return _analysis(_game_in(fields), optional(fields, "target", dict))


def analyse_file(body: bytes, name: str, reading: str) -> Fields:
    """The name tells the format, and stands in messages. No file of that name is opened."""
    stream = io.BytesIO(body)
    stream.name = name
    keywords = _checked(parse_fields(reading.encode()))
    return _analysis(Rules.load(stream, most_shapes=MOST_SHAPES, **keywords), None)


def _analysis(rules: Rules, target: Fields | None) -> Fields:
    try:
        advice = rules.advice(target or None)
    except InputError as error:  # a target that is half typed must not take the mix away
        target, advice = None, (*rules.advice(), f"The targets are left aside: {error}.")
    columns: dict[str, Any] = {
        "share": rules.equilibrium(target or None),
        "strength": rules.strength(),
        "against_mix": rules.against_mix(),
        "confidence": rules.confidence() or dict.fromkeys(rules.shapes),
        "aliases": {shape: rules.aliases(shape) for shape in rules.shapes},
    }
    scale = () if target else scale_of(rules) or ()
    return _table(rules) | {
        "shapes": [{"name": s} | {key: by[s] for key, by in columns.items()} for s in rules.shapes],
        "cells": list(zip(*rules.payoffs, strict=True)),  # row over column
        "balanced": rules.balanced,
        "target": target,
        "advice": advice,
        "notices": list(map(without_flags, rules.notices)),
        "choices": choices_in(*rules.notices),
        "units": rules.table.kind,
        "scale": [f"{100 * x:g}%" if rules.table.in_percent else f"{x:g}" for x in scale],
    }


def _table(rules: Rules) -> Fields:
    """The designer's own cells, and all that it takes to edit them and send them back."""
    table = rules.table
    return {
        "rules": list(rules.to_dict().items()),
        "table": table.texts(),
        "reading": table.reading | {"blank": table.even},
        "mirrors": table.fixes_mirror,
    }


def balanced(body: bytes) -> Fields:
    fields = parse_fields(body)
    given = (key for key in _WISHES if fields.get(key) is not None)
    wishes: Fields = {key: field(fields, key, _WISHES[key]) for key in given}
    result = balance(_game_in(fields), values=fields.get("values"), **wishes)
    report = result.report()
    sentences = ("cautions", "changes", "remarks")
    said = {key: list(map(without_flags, getattr(report, key))) for key in sentences}
    return result.to_dict() | _table(result.rules) | {"report": report._asdict() | said}


def _game_in(fields: Fields) -> Rules:
    reading = _checked(optional(fields, "reading", dict) or {})
    if "text" in fields:
        return Rules.parse_text(field(fields, "text", str), most_shapes=MOST_SHAPES, **reading)
    if "table" not in fields and "cells" not in fields:
        return rules_in(fields)
    names = field(fields, "shapes", list)
    if len(names) > MOST_SHAPES:
        raise InputError(f"these rules go past the limit of {MOST_SHAPES} shapes")
    if "table" in fields:
        bare = _from_own_cells(names, field(fields, "table", list), reading)
    else:
        bare = Rules.from_table(names, field(fields, "cells", list), reading)
    return _with_words(bare, fields).with_table(bare.table) if "like" in fields else bare


def _from_own_cells(names: list[Any], cells: list[Any], reading: Fields) -> Rules:
    """A grid that is being typed in. An empty pair is even, and "win" may stand among stakes."""
    if "" in names:
        raise InputError("each shape needs a name")
    units = optional(reading, "cells", str)
    usual = {"blank": _EVEN.get(units or ""), "read": _AS_STAKES if units == "stakes" else None}
    rules = Rules.from_table(names, cells, usual | reading)
    if units not in (None, rules.table.reading["cells"]):
        why = "only a stake can be below 0, and only counts look like 57-53-5"
        raise InputError(f"these cells cannot all be {units}: {why}")
    return rules


def _checked(reading: Fields) -> Fields:
    if reading.keys() - _READING:
        raise InputError(f"'reading' may state only {', '.join(_READING)}")
    return reading


def _with_words(bare: Rules, fields: Fields) -> Rules:
    """With the aliases and verbs of `like`, wherever they still apply."""
    data, like = bare.to_dict(), rules_in(fields, "like")
    was, unwanted = _former_names(fields, bare, like), optional(fields, "without", list) or []
    for shape, former in was.items():
        wanted = (alias for alias in like.aliases(former) if alias not in unwanted)
        data[shape]["aliases"] = [alias for alias in wanted if not _spells(bare, alias)]
        for loser in data[shape]["beats"].keys() & was.keys():
            if verb := like.verb(former, was[loser]):
                data[shape]["beats"][loser] = verb
    return Rules.from_dict(data)


def _former_names(fields: Fields, rules: Rules, like: Rules) -> dict[str, str]:
    """What each shape is called in `like`, if it is there. `was` tells of those renamed.

    A built-in shape that is renamed is another thing, with no use for a fist and "crushes".
    """
    was = field(fields, "was", list) if "was" in fields else rules.shapes
    if len(was) != len(rules.shapes):
        raise InputError("'was' needs a name, or null, for each of the shapes")
    is_built_in = like in (Rules.load(name) for name in Rules.built_in() if ":" not in name)
    return {
        shape: former
        for shape, former in zip(rules.shapes, was, strict=True)
        if former in like.shapes and (shape.casefold() == former or not is_built_in)
    }


def _spells(rules: Rules, text: str) -> bool:
    try:
        return bool(rules.parse(text))
    except InputError:
        return False


def _csv(rules: Rules, fields: Fields) -> str:
    """A designer's table is written as `janken balance --out` writes it."""
    is_own = fields.keys() & {"table", "text"}
    return f"\ufeff{rules.table.to_csv()}" if is_own else rules.to_text("csv")


def _name(fields: Fields) -> str:
    """What a referee's header calls its rules: a built-in set, or else the page's rule file."""
    return name if isinstance(name := fields.get("rules"), str) else "rules.toml"


def _picture(rules: Rules, fields: Fields) -> str:
    import matplotlib

    drawn = io.StringIO()
    # Names stay text, so that the browser's fonts draw the scripts and emoji that Matplotlib lacks.
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure = rules.plot(optional(fields, "target", dict) or None)
        figure.savefig(drawn, format="svg", bbox_inches="tight", metadata={"Date": None})
    return drawn.getvalue()


class Export(NamedTuple):
    write: Callable[[Rules, Fields], str]
    media_type: str


EXPORTS = {
    "csv": Export(_csv, "text/csv"),
    "toml": Export(lambda rules, _: rules.to_text("toml"), "application/toml"),
    "json": Export(lambda rules, _: rules.to_text("json"), "application/json"),
    "python": Export(lambda rules, of: python_source(rules, name=_name(of)), "text/x-python"),
    "typescript": Export(
        lambda rules, of: typescript_source(rules, name=_name(of)), "text/x-typescript"
    ),
    "svg": Export(_picture, "image/svg+xml"),
}


def export(body: bytes, form: str) -> str:
    fields = parse_fields(body)
    return EXPORTS[form].write(_game_in(fields), fields)
