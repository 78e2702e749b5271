"""A list with a row for each pair, or for each match, becomes a square of cells."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain

from janken.rules.formats.cells import Cell, Notation, is_result, record_of
from janken.rules.formats.draft import Draft, blank_in
from janken.rules.formats.grids import Grid
from janken.rules.formats.labels import is_of_the_other_side, role_of, turned_by, winner_in
from janken.rules.formats.reading import GAMES
from janken.rules.formats.sheets import Row, Sheet
from janken.rules.formats.values import read_grid
from janken.rules.questions import COUNTS, OTHER_COLUMNS, Choice, meanings_of
from janken.rules.schema import Faults
from janken.rules.spelling import fold, is_total
from janken.text import listing, quote, some

Pair = tuple[str, ...]
Columns = dict[str, int]  # by role

_ROWS_ABOVE = 50
_RESULTS = ("result", "stake", "winner")


class Listed:
    """The rows under some headings, without the notes among them."""

    def __init__(self, sheet: Sheet, top: int, draft: Draft) -> None:
        self._draft, self._separator = draft, sheet.separator
        self._above = sheet.rows[: max(top, 0)]
        numbers = [str(column + 1) for column in range(len(sheet.rows[0].cells))]
        self.header = sheet.rows[top] if top >= 0 else Row(0, numbers)
        self.labels, self.rows = self.header.labels(), []
        self._notes = [*sheet.notes, *(row.text() for row in self._above)]
        for row in sheet.rows[top + 1 :]:
            if sum(map(bool, row.cells)) < 3 and blank_in(row.text()):
                self._notes.append(row.text())
            else:
                self.rows.append(sheet.unmerged(row, len(self.header.cells)))
        self.blank = blank_in(*self._notes)

    def rows_with(self, columns: Iterable[int], what: str) -> Iterator[Row]:
        """The rows that have these cells. Any other holds totals, or is a fault."""
        for row in self.rows:
            if all(map(row.at, columns)):
                yield row
            elif is_total(next(filter(None, row.cells), "")):
                self._draft.leave_out([f"the totals on line {row.line}"])
            else:
                self._draft.faults.add(f"this row needs {what}", line=row.line)

    def grid(self, names: Iterable[str], texts: Mapping[Pair, str]) -> Grid:
        if not self._draft.reading.rows:  # a title may hint at the other way round
            turned_by("", {}, self._notes, self._draft.faults, self.header.line)
        rows = [[texts.get((one, other), "") for other in names] for one in names]
        return Grid(list(names), rows, separator=self._separator, blank=self.blank)

    def leave_out(self, used: list[int]) -> None:
        columns = (f"the column {quote(x)}" for c, x in self.labels.items() if c not in used)
        above = (f"the text on line {r.line}" for r in self._above if not blank_in(r.text()))
        self._draft.leave_out([*columns, *above])


def stated_reader(sheet: Sheet, stated: tuple[str, ...]) -> Callable[[Draft], None] | None:
    """The reader for the list with the columns that the user names, by heading or by number."""
    names = [*stated[:-1], stated[-1].removeprefix(GAMES)]
    roles = ("wins", "games" if stated[-1] != names[-1] else "losses") if names[3:] else ("result",)
    for top, row in enumerate(sheet.rows[:_ROWS_ABOVE]):
        column_of = {fold(label): column for column, label in reversed(row.labels().items())}
        found = [int(x) - 1 if x.isdecimal() else column_of.get(fold(x), -1) for x in names]
        if min(found) >= 0 and row.at(found[-1]) and len(set(found)) == len(found):
            one, other, *results = found
            below = {later.at(side) for later in sheet.rows[top + 1 :] for side in (one, other)}
            is_data = all(map(str.isdecimal, names)) and {row.at(one), row.at(other)} & below
            columns = dict(zip(roles, results, strict=True))
            return partial(read_pairs, sheet, top - bool(is_data), (one, other), columns=columns)
    return None


def read_pairs(
    sheet: Sheet, top: int, sides: tuple[int, int], draft: Draft, columns: Columns | None = None
) -> None:
    """Without `columns`, the headings tell the result's. If there are none, the first won."""
    table = Listed(sheet, top, draft)
    columns = _columns_by_heading(table, sides, draft.faults) if columns is None else columns
    if draft.faults:
        return
    ties = [c for c, label in table.labels.items() if role_of(label) == "ties"]
    if ties and "wins" in columns and ties[0] not in columns.values():
        columns = columns | {"ties": ties[0]}
    rows = list(table.rows_with(sides, "the names of two shapes"))
    pairs = [tuple(draft.add_shape(row.at(side), row.line) for side in sides) for row in rows]
    used = {row.at(column) for row in rows for column in columns.values()}
    meaning = Notation(used, sheet.separator, draft.reading).meanings
    headings = [table.labels.get(c, f"{c + 1}") for c in (*sides, *columns.values())]
    cells = "rates" if role_of(headings[-1]) == "rate" else ""
    cells = "multipliers" if "multiplier" in fold(headings[-1]) else cells
    has_records = any(cell.kind == "record" for cell in meaning.values())
    texts: dict[Pair, str] = {}
    if "wins" in columns or has_records or draft.reading.cells == "counts":
        cells, texts = "counts", _records(rows, pairs, columns, meaning, draft)
    for pair, row in zip(pairs, rows, strict=True) if cells != "counts" else ():
        if texts.setdefault(pair, text := row.at(*columns.values())) != text:
            cause = f"{quote(pair[0])} against {quote(pair[1])} has two results"
            draft.faults.add(cause, *pair, line=row.line, choices=[COUNTS, OTHER_COLUMNS])
    if not draft.faults:
        grid = table.grid(dict.fromkeys(chain(*pairs)), texts)
        read_grid(grid._replace(cells=cells, headings=headings), draft)
    table.leave_out([*sides, *columns.values()])


def _columns_by_heading(table: Listed, sides: tuple[int, int], faults: Faults) -> Columns:
    """Counts, else a win rate, else the only other column or the only one headed as a result."""
    labels = {column: label for column, label in table.labels.items() if column not in sides}
    width, line = len(table.header.cells), table.header.line
    is_short = all(len(row.cells) < width and not row.at(max(labels)) for row in table.rows)
    if is_short or all(any(row.cells[width:]) for row in table.rows):
        cause = f"every row is {'a cell short of' if is_short else 'longer than'} the headings"
        faults.add(f"{cause}: mend them, or number the columns", line=line, choices=[OTHER_COLUMNS])
        return {}
    columns: Columns = {}
    for column, label in labels.items():
        if (role := role_of(label)) != "losses" and is_of_the_other_side(label):
            role = "losses" if role == "wins" else "theirs"
        columns.setdefault(role, column)
    for roles in (("wins", "losses"), ("wins", "games"), ("rate",)):
        if columns.keys() >= set(roles):
            return {role: columns[role] for role in roles}
    results = [c for c in labels if len(labels) == 1 or role_of(labels[c]) in _RESULTS]
    if len(results) == 1 and not is_of_the_other_side(labels[results[0]]):
        return {"result": results[0]}
    first = {label: table.rows[0].at(column) for column, label in labels.items()}
    answers = {f"{quote(x)} holds the result": [x] for x in first if is_result(first[x])}
    if len(counts := [label for label, text in first.items() if text.isdecimal()]) > 1:
        won, games = sorted(counts[:2], key=lambda label: float(first[label]))
        answers[f"{listing(map(quote, counts[:2]), 'and')} hold wins and losses"] = counts[:2]
        answers[f"{quote(won)} holds wins, out of {quote(games)}"] = [won, GAMES + games]
    names = [table.labels[side] for side in sides]
    choices = [Choice(label, {"columns": names + rest}) for label, rest in answers.items()]
    cause = f"it is unclear whether {listing(map(quote, first))} holds the first's result"
    faults.add(f"each row is a pair, but {cause}", line=line, choices=[*choices, OTHER_COLUMNS])
    return {}


def _records(
    rows: list[Row], pairs: list[Pair], columns: Columns, meaning: dict[str, Cell], draft: Draft
) -> dict[Pair, str]:
    """Each pair's rows added up. A word, a winner's name, or 1 and 0, tell of one game."""
    are_points = all(cell.value in (0, 0.5, 1) for cell in meaning.values())
    records: dict[Pair, list[tuple[float, ...]]] = {}
    for row, pair in zip(rows, pairs, strict=True):
        texts = list(map(row.at, columns.values()))
        first, *rest = cells = [meaning[text] for text in texts] or [Cell("word", 1)]
        if rest:
            drawn = rest[1].value if rest[1:] else 0
            lost = rest[0].value - (first.value + drawn if "games" in columns else 0)
            first = Cell("record", figures=(first.value, lost, drawn))
        elif texts and (winner := winner_in(texts[0], *pair)):
            cells = [first := Cell("word", winner)]
        elif are_points and first.kind == "number":
            first = Cell("word", 2 * first.value - 1)
        records.setdefault(pair, []).append(record := record_of(first))
        kinds = ("blank", "number") if rest else ("blank", "number", "word", "score", "record")
        if min(record) < 0 or any(cell.kind not in kinds or cell.is_percent for cell in cells):
            cause = f"{some(map(quote, texts))} cannot be counted as games"
            marks = meanings_of(text for text in meaning if meaning[text].kind not in kinds)
            draft.faults.add(cause, *pair, line=row.line, choices=[*marks, OTHER_COLUMNS])
            return {}
    if len(records) < len(rows):
        draft.notices.append("Added up the rows for each pair.")
    sums = {pair: map(sum, zip(*each, strict=True)) for pair, each in records.items()}
    return {pair: "-".join(f"{count:.15g}" for count in counts) for pair, counts in sums.items()}
