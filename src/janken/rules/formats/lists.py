"""Tables that list their results a row at a time, and are known by their headings and names.

- `winner, verb, loser, stake`: a sentence to a row
- `shape, beats, loses to`: a shape to a row, with lists of others
- `deck1, deck2, wins, losses`: a pair to a row, which is for `pairs` to read
"""

import re
from collections.abc import Callable, Collection
from functools import partial
from itertools import chain, combinations, islice

from janken.rules.formats.cells import Notation, alone, is_result
from janken.rules.formats.draft import Draft
from janken.rules.formats.labels import bare, is_of_the_other_side, role_of, side_of
from janken.rules.formats.pairs import Listed, Pair, read_pairs
from janken.rules.formats.sheets import Row, Sheet
from janken.rules.formats.values import read_grid
from janken.rules.formats.words import sense_of
from janken.rules.questions import COUNTS, ROWS_DO, meanings_of
from janken.rules.schema import PLAIN_VERB
from janken.text import quote, some, suggestion

Reader = Callable[[Draft], None]

# "Wins" heads a count in a row for a pair, and a list of shapes in a row for a shape.
_SENSES = {"beats": 1, "wins": 1, "draws": 0, "ties": 0, "loses": -1, "losses": -1}
_NOBODY = ("", "-", "\u2013", "\u2014", "none", "nothing", "n/a")
_ROWS_LOOKED_AT = 2000
_MOST_COLUMNS = 40
_MOST_TITLES = 4


def list_reader(sheet: Sheet, top: int) -> Reader | None:
    """The reader for the list that this row heads. Its headings tell, or else its names must."""
    labels, rows = sheet.rows[top].labels(), sheet.rows[top + 1 :][:_ROWS_LOOKED_AT]
    has_figures = any(label[0].isdigit() and is_result(label) for label in labels.values())
    if not rows or not 2 <= len(labels) <= _MOST_COLUMNS or has_figures:
        return None
    roles = {column: role_of(label) for column, label in labels.items() if len(label) > 1}
    if {"winner", "loser"} <= set(roles.values()):
        return partial(_read_wins, sheet, top)
    if (left := _names_column(rows, [c for c in roles if _SENSES.get(roles[c])])) is not None:
        return partial(_read_shapes, sheet, top, left)
    said = {side_of(label): column for column, label in labels.items()}
    if len(labels) > 2 and {1, -1} <= said.keys() and "\n" not in rows[0].at(said[1]):
        return partial(read_pairs, sheet, top, (said[1], said[-1]))
    if top > _MOST_TITLES or len(rows[0].labels()) > len(labels) + 1:
        return None
    left = _names_column(rows, labels)
    lists = [column for column in labels if left is not None and _lists_shapes(rows, column, left)]
    if (sides := _sides(rows, labels)) and (len(lists) < 2 or any(map(roles.get, lists))):
        return partial(read_pairs, sheet, top, sides)
    return None if left is None else partial(_read_shapes, sheet, top, left)


def _sides(rows: list[Row], labels: dict[int, str]) -> tuple[int, int] | None:
    """The first two columns that hold the same few names, or are headed "deck1" and "deck2"."""
    names = {c: {row.at(c) for row in rows} - {""} for c in labels if not role_of(labels[c])}
    has_roles = len(names) < len(labels)  # or else figures are no names
    for one, other in combinations(names, 2) if len(labels) > 2 else ():
        both, fewer = names[one] | names[other], min(len(names[one]), len(names[other]))
        are_alike = 2 * len(names[one] & names[other]) >= fewer >= 2 and len(both) <= len(rows)
        are_numbered = (labels[one][-1], labels[other]) == ("1", f"{labels[one][:-1]}2")
        are_names = not any("\n" in x or x in labels.values() for x in both)
        if (
            (are_alike or are_numbered)
            and are_names
            and (has_roles or not all(map(is_result, both)))
        ):
            ranks = [side_of(labels[c]) - is_of_the_other_side(labels[c]) for c in (one, other)]
            return (other, one) if ranks[0] < ranks[1] else (one, other)
    return None


def _names_column(rows: list[Row], lists: Collection[int]) -> int | None:
    """The first column with a name to a row, if one of these columns lists its names."""
    lefts = (c for c in rows[0].labels() if len({row.at(c) for row in rows}) > 0.9 * len(rows))
    return next(
        (c for c in islice(lefts, 4) if any(_lists_shapes(rows, k, c) for k in lists)), None
    )


def _lists_shapes(rows: list[Row], column: int, left: int) -> bool:
    """Figures are counts and no names, unless a cell lists several."""
    cells = [_names_in(row.at(column)) for row in rows[:_MOST_COLUMNS]]
    listed = set(map(bare, chain(*cells)))
    is_itself = all(bare(row.at(column)) == bare(row.at(left)) for row in rows)
    if is_itself or (all(len(cell) < 2 for cell in cells) and all(x[0].isdigit() for x in listed)):
        return False
    return 2 * len(listed & {bare(row.at(left)) for row in rows}) > len(listed)


def _names_in(text: str) -> list[str]:
    """From JSON, each name has a line of its own."""
    marks = r"\n" if "\n" in text else r"[,;/&+|]|\band\b"
    parts = re.split(marks, text if "\n" in text else re.sub(r"\([^()\d]*\)", "", text))
    return [part.strip() for part in parts if bare(part) not in _NOBODY]


def _read_wins(sheet: Sheet, top: int, draft: Draft) -> None:
    table = Listed(sheet, top, draft)
    column_of = {role_of(label): column for column, label in table.labels.items()}
    sides = column_of["winner"], column_of["loser"]
    if len(table.labels) == 3 and not {"verb", "stake"} & column_of.keys():
        (third,) = table.labels.keys() - sides  # whatever its heading, it says how
        has_digits = all(re.search(r"\d", row.at(third)) for row in table.rows[:2])
        column_of["stake" if has_digits else "verb"] = third
    if draft.reading.cells == "counts":
        return read_pairs(sheet, top, sides, draft, {})
    verbs, stakes = column_of.get("verb", -1), column_of.get("stake", -1)
    notation = Notation({row.at(stakes) for row in table.rows}, sheet.separator, draft.reading)
    for row in table.rows_with(sides, "both a winner and a loser"):
        winner, loser, verb, stake = map(row.at, (*sides, verbs, stakes))
        number = notation.meanings[stake]
        draws = sense_of(verb) == 0 or number[:2] == ("number", 0)
        worth = number.value if number.kind == "number" and not draws else None
        if sense_of(verb) == -1:
            cause = f"{quote(winner)} stands under the winners, but it {quote(verb)} {quote(loser)}"
            draft.faults.add(cause, line=row.line)
        elif stakes >= 0 and worth is None and not draws:
            draft.faults.add(f"the stake {quote(stake)} is not a number", line=row.line)
        elif not draft.state(winner, loser, not draws, verb or PLAIN_VERB, worth, row.line):
            draft.faults.offer(COUNTS)
    return _finish(table, draft, "a list of winners and losers", [*sides, verbs, stakes])


def _read_shapes(sheet: Sheet, top: int, left: int, draft: Draft) -> None:
    """A heading says who wins, or the user says what it means: a result, or a figure."""
    table, meaning = Listed(sheet, top, draft), draft.reading.meaning
    rows, labels = list(table.rows_with([left], "a name")), table.labels
    names = {row.at(left): draft.add_shape(row.at(left), row.line) for row in rows}
    name_of = {bare(name): shape for name, shape in names.items()} | names
    senses: dict[int, float | None] = {c: None for c in labels if _lists_shapes(rows, c, left)}
    senses |= {c: _SENSES[role] for c in labels if (role := role_of(labels[c])) in _SENSES}
    stated = {c: alone(meaning(labels[c])) for c in labels if meaning(labels[c])}
    senses |= {column: cell.value for column, cell in stated.items()}
    offers = meanings_of(labels[column] for column in senses if column not in stated)
    has_figures = any(cell.kind == "number" for cell in stated.values())
    used = [c for c in senses if (c in stated or not has_figures) and meaning(labels[c]) != "skip"]
    listed = []
    for row, column in ((row, column) for row in rows for column in used):
        text = row.at(column)
        for name in [text] if text and bare(text) in name_of else _names_in(text):
            if other := name_of.get(name) or name_of.get(bare(name)):
                listed.append((names[row.at(left)], other, column, row.line))
            else:
                draft.faults.add(
                    f"{quote(name)} has no row{suggestion(name, names)}", line=row.line
                )
    if has_figures:
        texts: dict[Pair, str] = {(one, other): labels[column] for one, other, column, _ in listed}
        for one, other, column, line in listed:
            if texts[one, other] != labels[column]:
                draft.faults.add(f"{quote(one)} lists {quote(other)} twice", one, other, line=line)
        read_grid(table.grid(dict.fromkeys(names.values()), texts), draft)
        return table.leave_out([left, *used])
    if unknown := [quote(labels[column]) for column in used if senses[column] is None]:
        cause = f"{some(unknown)} lists shapes, but does not say who wins"
        fix = "give each heading its multiplier, such as 2, or one of win, lose, draw and skip"
        return draft.faults.add(f"{cause}: {fix}", choices=[*offers, ROWS_DO["defend"]])
    results = [(one, other, senses[column] or 0, line) for one, other, column, line in listed]
    for one, other, sense, line in results:
        if not draft.state(one, other, sense, PLAIN_VERB, None, line):
            draft.faults.offer(*offers, ROWS_DO["defend"])
    # Where both shapes tell of every win, a pair that neither lists is not forgotten.
    told = {result[:3] for result in results}
    is_told_twice = told and all((other, one, -sense) in told for one, other, sense in told)
    if is_told_twice and 0 not in senses.values() and len(told) < len(names) * (len(names) - 1):
        draft.notices.append("Took the pairs that neither shape lists for draws.")
        table.blank = "draw"
    return _finish(table, draft, "a list of what each shape beats", [left, *used])


def _finish(table: Listed, draft: Draft, way: str, used: list[int]) -> None:
    if draft.reading.rows == "defend" or draft.reading.cells not in ("", "stakes"):
        draft.reading.refuse_all_but(way, "table", "blank", "read")
    draft.require_all_pairs(table.blank)
    draft.notices.insert(0, f"Read the table as {way}: {draft.example()}.")
    table.leave_out(used)
