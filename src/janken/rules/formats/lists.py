"""Tables that list their results a row at a time, and are known by their headings and names.

- `winner, verb, loser, stake`: a sentence to a row
- `shape, beats, loses to`: a shape to a row, with lists of others
- `deck1, deck2, wins, losses`: a pair or a match to a row
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import chain, combinations, product
from operator import add

from janken.rules.formats.cells import BLANK, GAMES, Cell, Notation, alone, is_result, record_of
from janken.rules.formats.draft import Draft, Result, blank_in
from janken.rules.formats.grids import Grid, read_grid
from janken.rules.formats.labels import bare, is_theirs, role_of, side_of, turned_by, winner_in
from janken.rules.formats.sentences import sense_of
from janken.rules.formats.sheets import ROWS_ABOVE, Row, Sheet
from janken.rules.questions import COUNTS, OTHER_COLUMNS, ROWS_DO, Choice, meanings_of
from janken.rules.spelling import fold, is_total
from janken.text import listing, quote, some, suggestion

Reader = Callable[[], None]
Pair = tuple[str, ...]
Meanings = dict[str, Cell]
Columns = dict[str, int]  # by role

# "Wins" heads a count in a row for a pair, and a list of shapes in a row for a shape.
_SENSES = {"beats": "win", "wins": "win", "loses": "lose", "losses": "lose", "ties": "draw"}
_STAKES = ("stake", "multiplier", "result")
_NOBODY = ("", "-", "\u2013", "\u2014", "none", "nothing", "n/a")
_ROWS_LOOKED_AT = 2000
_MOST_COLUMNS = 40
_MOST_TITLES = 4


def stated_reader(sheet: Sheet, draft: Draft) -> Reader | None:
    """The reader for the list with the columns that the user names, by heading or by number."""
    *others, last = draft.reading.columns
    names = [*others, last.removeprefix(GAMES)]
    roles = ("wins", "games" if last != names[-1] else "losses") if names[3:] else ("result",)
    for top, row in enumerate(sheet.rows[:ROWS_ABOVE]):
        column_of = {fold(label): column for column, label in reversed(row.labels().items())}
        found = [int(x) - 1 if x.isdecimal() else column_of.get(fold(x), -1) for x in names]
        if min(found) >= 0 and row.at(found[-1]) and len(set(found)) == len(found):
            one, other, *results = found
            below = {later.at(side) for later in sheet.rows[top + 1 :] for side in (one, other)}
            is_data = all(map(str.isdecimal, names)) and {row.at(one), row.at(other)} & below
            columns = dict(zip(roles, results, strict=True))
            return partial(
                _List(sheet, top - bool(is_data), draft).read_pairs, (one, other), columns
            )
    return None


def list_reader(sheet: Sheet, top: int, draft: Draft) -> Reader | None:
    """The reader for the list that this row heads. Its headings tell, or else its names must."""
    labels, rows = sheet.rows[top].labels(), sheet.rows[top + 1 :][:_ROWS_LOOKED_AT]
    has_figures = any(label[0].isdigit() and is_result(label) for label in labels.values())
    if not 2 <= len(labels) <= _MOST_COLUMNS or has_figures:
        return None
    table = partial(_List, sheet, top, draft)
    roles = {column: role_of(label) for column, label in labels.items() if len(label) > 1}
    if {"winner", "loser"} <= set(roles.values()):
        return lambda: table().read_wins()
    if (first := _names_column(rows, [c for c in roles if roles[c] in _SENSES])) is not None:
        return lambda: table().read_shapes(first)
    said = {side_of(label): column for column, label in labels.items() if not roles.get(column)}
    if len(labels) > 2 and {1, -1} <= said.keys() and "\n" not in rows[0].at(said[1]):
        return lambda: table().read_pairs((said[1], said[-1]))
    if top > _MOST_TITLES or len(rows[0].labels()) > len(labels) + 1:
        return None
    left = _names_column(rows, labels)
    lists = [column for column in labels if left is not None and _lists_shapes(rows, column, left)]
    if len(lists) < 2 and (sides := _sides(rows, labels)):
        return lambda: table().read_pairs(sides)
    return None if left is None else lambda: table().read_shapes(left)


def _sides(rows: list[Row], labels: dict[int, str]) -> tuple[int, int] | None:
    """The first two columns that hold the same few names, or are headed "deck1" and "deck2".

    Numbers are names only beside a known heading, as in PokeAPI's `type_efficacy.csv`.
    """
    names = {c: {row.at(c) for row in rows} - {""} for c in labels if not role_of(labels[c])}
    for one, other in combinations(names, 2) if len(labels) > 2 else ():
        both, fewer = names[one] | names[other], min(len(names[one]), len(names[other]))
        are_alike = 2 * len(names[one] & names[other]) >= fewer >= 2 and len(both) <= len(rows)
        are_numbered = {labels[one], labels[other]} == {labels[one][:-1] + n for n in "12"}
        are_figures = len(names) == len(labels) and all(map(is_result, both))
        are_names = not (are_figures or any("\n" in name for name in both))
        if are_numbered or (are_names and (are_alike or side_of(labels[other]) < 0)):
            is_turned = is_theirs(labels[one]) and not is_theirs(labels[other])
            return (other, one) if is_turned else (one, other)
    return None


def _names_column(rows: list[Row], lists: Collection[int]) -> int | None:
    """The first column with a name to a row, if one of these columns lists its names."""
    lefts = [c for c in rows[0].labels() if len({row.at(c) for row in rows}) > 0.9 * len(rows)]
    lefts.sort(key=lists.__contains__)
    return next((c for c, k in product(lefts[:4], lists) if _lists_shapes(rows, k, c)), None)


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


class _List:
    """The rows under some headings, without the notes among them."""

    def __init__(self, sheet: Sheet, top: int, draft: Draft) -> None:
        self._draft, self._faults = draft, draft.faults
        self._sheet, self._unread = sheet, sheet.rows[: max(top, 0)]
        numbers = [str(column + 1) for column in range(len(sheet.rows[0].cells))]
        self._header = sheet.rows[top] if top >= 0 else Row(0, numbers)
        self._labels, self._rows = self._header.labels(), []
        self._notes = [*sheet.notes, *(row.text() for row in self._unread)]
        for row in sheet.rows[top + 1 :]:
            if len(row.labels()) < 3 and blank_in(row.text()):
                self._notes.append(row.text())
            else:
                self._rows.append(row)

    def read_wins(self) -> None:
        column_of = {role_of(label): column for column, label in self._labels.items()}
        sides = column_of["winner"], column_of["loser"]
        if "wins" in column_of:  # as in winner,loser,winner_wins,loser_wins
            return self.read_pairs(sides)
        if (reading := self._draft.reading).cells == "counts":
            return self.read_pairs(sides, {})
        if reading.rows == "defend" or reading.cells not in ("", "stakes"):
            reading.refuse_all_but("a list of winners and losers", "table", "blank", "read")
        stakes = next((column_of[role] for role in _STAKES if role in column_of), -1)
        verbs = column_of.get("verb", column_of.get("", -1) if len(self._labels) == 3 else -1)
        numbers = self._cells([stakes])
        for row in self._rows_with(sides, "both a winner and a loser"):
            winner, loser, verb, stake = map(row.at, (*sides, verbs, stakes))
            draws = sense_of(verb) == 0 or numbers[stake][:2] in (("number", 0), ("word", 0))
            worth = numbers[stake].value if numbers[stake].kind == "number" and not draws else None
            if sense_of(verb) == -1:
                cause = f"{quote(winner)} stands under the winners, but its verb is {quote(verb)}"
                self._faults.add(cause, line=row.line)
            elif stakes >= 0 and worth is None and not draws:
                self._faults.add(f"the stake {quote(stake)} is not a number", line=row.line)
            elif not self._draft.state(Result(winner, loser, not draws, verb, worth), row.line):
                self._faults.offer(COUNTS)
        self._draft.require_all_pairs(blank_in(*self._notes))
        self._draft.say_how("the table as a list of winners and losers")
        return self._leave_out([*sides, verbs, stakes])

    def read_shapes(self, left: int) -> None:
        """A pair's cell is the heading that it stands under, which says who wins or is stated."""
        rows, stated = list(self._rows_with([left], "a name")), self._draft.reading.meaning
        names = {row.at(left): self._draft.add_shape(row.at(left), row.line) for row in rows}
        name_of = {bare(name): shape for name, shape in names.items()} | names
        labels = {c: x for c, x in self._labels.items() if stated(x) != "skip"}
        senses = {c: "" for c in labels if _lists_shapes(rows, c, left)}
        senses |= {c: _SENSES[role] for c in labels if (role := role_of(labels[c])) in _SENSES}
        unstated = (labels[column] for column in senses if not stated(labels[column]))
        self._faults.offer(*meanings_of(unstated), ROWS_DO["defend"])
        if any(alone(stated(label)).kind == "number" for label in labels.values()):
            senses = {}  # words do not go with figures
        senses |= {column: stated(label) for column, label in labels.items() if stated(label)}
        if unknown := [quote(labels[column]) for column in senses if not senses[column]]:
            fix = "give each heading its multiplier, such as 2, or one of win, lose, draw and skip"
            return self._faults.add(f"the lists under {some(unknown)} name no winner: {fix}")
        texts: dict[Pair, str] = {}
        for row, column in product(rows, senses):
            one, text = names[row.at(left)], row.at(column)
            for name in [text] if text and bare(text) in name_of else _names_in(text):
                if not (other := name_of.get(name) or name_of.get(bare(stated(name) or name))):
                    cause = f"{quote(name)} has no row{suggestion(name, names)}"
                    self._faults.add(cause, line=row.line, choices=meanings_of([name]))
                elif texts.setdefault((one, other), senses[column]) != senses[column]:
                    cause = f"{quote(one)} lists {quote(other)} under two headings"
                    self._faults.add(cause, one, other, line=row.line)
        # Where both shapes tell of every win, a pair that neither lists is not forgotten.
        if set(senses.values()) == {"win", "lose"} and all(pair[::-1] in texts for pair in texts):
            self._notes.append("otherwise, a draw")
        self._read_grid(dict.fromkeys(names.values()), texts, [left, *senses])
        return self._leave_out([left, *senses])

    def read_pairs(self, sides: tuple[int, int], columns: Columns | None = None) -> None:
        """Without `columns`, the headings tell the result's. If there are none, the first won."""
        columns = self._columns_by_heading(sides) if columns is None else columns
        if self._faults:
            return self._faults.offer(OTHER_COLUMNS)
        ties = [c for c, x in self._labels.items() if role_of(x) == "ties" and "wins" in columns]
        columns = columns | {"ties": ties[0]} if {*ties} - {*columns.values()} else columns
        self._end_with_the_pairs(sides, [*columns.values()])
        heading = self._header.at(columns.get("rate", columns.get("result", -1)))
        cells = {"rate": "rates", "multiplier": "multipliers"}.get(role_of(heading), "")
        meaning = self._cells(columns.values())
        numbers = {text: cell.value for text, cell in meaning.items() if cell.kind == "number"}
        repeats = len({tuple(map(row.at, sides)) for row in self._rows}) < len(self._rows)
        is_coded = numbers and role_of(heading) == "winner"  # where 0 or 1 may be either side
        is_a_log = is_coded or (self._draft.reading.columns and repeats and not numbers)
        has_counts = "wins" in columns or any(cell.kind == "record" for cell in meaning.values())
        self._draft.assume(cells="counts" if has_counts or is_a_log else cells)
        if is_coded:
            meaning |= dict.fromkeys(numbers, Cell("mark"))
        elif len(columns) == 1 and {*numbers.values()} <= {0, 0.5, 1}:  # one game, as in chess
            meaning |= {text: Cell("word", 2 * points - 1) for text, points in numbers.items()}
        texts: dict[Pair, str] = {}
        games: dict[Pair, list[float]] = {}
        for row in self._rows_with(sides, "the names of two shapes"):
            pair = tuple(self._draft.add_shape(row.at(side), row.line) for side in sides)
            if "wins" in columns or self._draft.reading.cells == "counts":
                more = self._games(row, pair, columns, meaning)
                games[pair] = list(map(add, games.get(pair, (0, 0, 0)), more))
                texts[pair] = "-".join(f"{count:.15g}" for count in games[pair])
            elif texts.setdefault(pair, text := row.at(*columns.values())) != text:
                cause = f"{quote(pair[0])} against {quote(pair[1])} has two results"
                self._faults.add(cause, *pair, line=row.line, choices=[COUNTS, OTHER_COLUMNS])
        self._read_grid(dict.fromkeys(chain(*texts)), texts, used := [*sides, *columns.values()])
        return self._leave_out(used, OTHER_COLUMNS)

    def _end_with_the_pairs(self, sides: tuple[int, int], results: list[int]) -> None:
        """What follows the last pair and an empty line is a note, or a table such as a ranking."""
        uses = Counter(row.at(side) for row in self._rows for side in sides)

        def is_a_pair(row: Row) -> bool:
            one, other = map(row.at, sides)
            are_names = one and other and (alone(one).kind, alone(other).kind).count("number") != 1
            return bool(are_names and uses[one] + uses[other] > 2 and any(map(row.at, results)))

        last = next((row.line for row in reversed(self._rows) if is_a_pair(row)), 0)
        if last and last + 1 not in (row.line for row in self._rows):
            self._unread += (row for row in self._rows if row.line > last)
            self._rows = [row for row in self._rows if row.line <= last]

    def _columns_by_heading(self, sides: tuple[int, int]) -> Columns:
        """Counts, else a win rate, else the only column, or the only one headed as a result."""
        labels = {column: label for column, label in self._labels.items() if column not in sides}
        width, line = len(self._header.cells), self._header.line
        is_short = all(len(row.cells) < width and not row.at(max(labels)) for row in self._rows)
        if is_short or all(any(row.cells[width:]) for row in self._rows):
            cause = f"every row is {'a cell short of' if is_short else 'longer than'} the headings"
            self._faults.add(f"{cause}: mend them, or number the columns", line=line)
            return {}
        columns: Columns = {}
        for column, label in labels.items():
            if (role := role_of(label)) != "losses" and is_theirs(label):
                role = "losses" if role == "wins" else "theirs"
            columns.setdefault(role, column)
        for roles in (("wins", "losses"), ("wins", "games"), ("rate",)):
            if columns.keys() >= set(roles):
                return {role: columns[role] for role in roles}
        known = [column for column in labels if role_of(labels[column]) in (*_STAKES, "winner")]
        results = known or [*labels]
        if len(results) == 1 and not is_theirs(labels[results[0]]):
            return {"result": results[0]}
        first = {label: self._rows[0].at(column) for column, label in labels.items()}
        answers = {f"{quote(x)} holds the result": [x] for x in first if is_result(first[x])}
        if len(counts := [label for label, text in first.items() if text.isdecimal()]) > 1:
            won, games = sorted(counts[:2], key=lambda label: float(first[label]))
            answers[f"{listing(map(quote, counts[:2]), 'and')} hold wins and losses"] = counts[:2]
            answers[f"{quote(won)} holds wins, out of {quote(games)}"] = [won, GAMES + games]
        names = [self._labels[side] for side in sides]
        choices = [Choice(label, {"columns": names + rest}) for label, rest in answers.items()]
        cause = f"it is unclear whether {listing(map(quote, first))} holds the first's result"
        self._faults.add(f"each row is a pair, but {cause}", line=line, choices=choices)
        return {}

    def _rows_with(self, columns: Iterable[int], what: str) -> Iterator[Row]:
        """The rows that have these cells. Any other holds totals, or is a fault."""
        for row in self._rows:
            if all(map(row.at, columns)):
                yield row
            elif is_total(next(filter(None, row.cells), "")):
                self._unread.append(row)
            else:
                self._faults.add(f"this row needs {what}", line=row.line)

    def _cells(self, columns: Iterable[int]) -> Meanings:
        texts = {row.at(column) for column in columns for row in self._rows}
        return Notation(texts, self._sheet.separator, self._draft.reading).meanings

    def _games(self, row: Row, pair: Pair, columns: Columns, meaning: Meanings) -> Iterable[float]:
        """Wins, losses and draws. A word, or a winner's name, tells of one game."""
        texts = list(map(row.at, columns.values()))
        if len(texts) < 2 and (side := winner_in(texts[0], *pair) if texts else 1):
            return record_of(Cell("word", side))
        blank = alone(self._draft.reading.blank)
        cells = [blank if meaning[text] == BLANK else meaning[text] for text in texts]
        won, lost, drawn = [*(c.value for c in cells), 0][:3] if cells[1:] else record_of(cells[0])
        lost -= won + drawn if "games" in columns else 0
        kinds = ("blank", "number") if cells[1:] else ("blank", "number", "word", "score", "record")
        is_spoilt = min(won, lost) < 0 or (cells[1:] and cells[:2].count(BLANK) == 1)
        if is_spoilt or any(cell.kind not in kinds or cell.is_percent for cell in cells):
            marks = meanings_of(text for text in texts if meaning[text].kind not in kinds)
            marks += [Choice("A blank is 0", {"blank": "0"})] * (BLANK in cells)
            cause = f"{some(map(quote, texts))} cannot be counted as games"
            self._faults.add(cause, *pair, line=row.line, choices=[*marks, OTHER_COLUMNS])
        return won, lost, drawn

    def _read_grid(self, names: Collection[str], texts: dict[Pair, str], used: list[int]) -> None:
        if not self._draft.reading.rows:  # a title may hint at the other way round
            turned_by("", {}, self._notes, self._faults, self._header.line)
        self._draft.assume(blank=blank_in(*self._notes))
        if names and not self._faults:
            rows = [[texts.get((one, other), "") for other in names] for one in names]
            way = f"a list, by the columns {some(quote(self._header.at(c)) for c in used)}"
            read_grid(Grid([*names], rows, separator=self._sheet.separator, way=way), self._draft)

    def _leave_out(self, used: list[int], *choices: Choice) -> None:
        columns = (f"the column {quote(x)}" for c, x in self._labels.items() if c not in used)
        lines = (f"the text on line {r.line}" for r in self._unread if not blank_in(r.text()))
        self._draft.leave_out([*columns, *lines], *choices)
