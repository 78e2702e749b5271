"""Tables that list results a row at a time, and are known by their headings and their names.

- `winner, verb, loser, stake`: a sentence to a row
- `shape, beats, loses to`: a shape to a row, with lists of others
- `deck1, deck2, wins, losses, win rate`: a cell of a square table to a row
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import combinations, product

from janken.errors import RulesError
from janken.rules.formats.cells import Notation, is_result, rates
from janken.rules.formats.draft import OTHERWISE, Draft, blank_in
from janken.rules.formats.grids import Grid, read_grid
from janken.rules.formats.labels import bare, is_of_the_other_side, side_of
from janken.rules.formats.sheets import Row, Sheet
from janken.rules.formats.words import sense_of
from janken.rules.schema import PLAIN_VERB
from janken.rules.spelling import fold, is_total
from janken.rules.table import less
from janken.text import listing, quote, suggestion

_HEADINGS = {
    "winner": r"winners?|victor|winning (?:move|shape|hand|choice|gesture|item)",
    "loser": r"losers?|loosers?|losing (?:move|shape|hand|choice|gesture|item)",
    "verb": r"verbs?|action|how|method",
    "stake": r"stakes?|by|points?|payoff|weight|score|value|worth|damage|margin|amount",
    "beats": r"beats?|defeats?|counters|victor(?:y|ies)|strengths|"
    r"(?:wins?|strong|good|(?:super )?effective) (?:against|over|vs|to)",
    "loses": r"(?:loses?|weak|vulnerable) (?:to|against|vs)|(?:beaten|defeated|countered) by"
    r"|weakness(?:es)?|loses?",
    "draws": r"(?:draws?|ties?|even|neutral) (?:with|against|vs|to)",
    "rate": r"(?:\w+ )?(?:win(?:ning)? ?(?:rate|ratio|pct|percent(?:age)?|prob\w*|chance|%)|wr)"
    r"(?: %)?",
    "wins": r"(?:\w+ )?(?:wins|won)|win|w",
    "losses": r"(?:\w+ )?(?:losses|lost)|loss|l",
    "ties": r"draws|ties|drawn|tied",
    "result": r"(?:\w+ )?(?:multiplier|factor|modifier|effectiveness|efficacy|result|outcome"
    r"|advantage)",
}
# "Wins" heads a count in a row for a pair, and a list of shapes in a row for a shape.
_SENSES = {"beats": 1, "wins": 1, "draws": 0, "ties": 0, "loses": -1, "losses": -1}
_NOBODY = ("", "-", "\u2013", "\u2014", "none", "nothing", "n/a")
_ROWS_LOOKED_AT = 2000


def list_reader(sheet: Sheet, top: int) -> Callable[[Draft], None] | None:
    """The reader for the list that this row heads, if it heads one."""
    labels = {column: label for column, label in enumerate(sheet.rows[top].cells) if label}
    has_figures = any(label[0].isdigit() and is_result(label) for label in labels.values())
    if top + 1 == len(sheet.rows) or not 2 <= len(labels) <= 20 or has_figures:
        return None
    sample = sheet.rows[top + 1 :][:_ROWS_LOOKED_AT]
    table = _List(sheet, top, labels)
    if {"winner", "loser"} <= set(table.roles.values()):
        return table.read_wins
    roles = {column: role for column, role in table.roles.items() if len(labels[column]) > 1}
    senses = {column: _SENSES[role] for column, role in roles.items() if role in _SENSES}
    if any(senses.values()) and (left := _column_of_names(sample, senses, labels)) is not None:
        return partial(table.read_shapes, senses, left)
    said = {side_of(label): column for column, label in labels.items()}
    if len(labels) > 2 and {1, -1} <= said.keys() and _are_pairs(sample, said[1], said[-1], 0):
        return partial(table.read_pairs, said[1], said[-1])
    has_results = "rate" in roles.values() or {"wins", "losses"} <= set(roles.values())
    return pairs_reader(sheet, top) if has_results else None


def pairs_reader(sheet: Sheet, top: int) -> Callable[[Draft], None] | None:
    """The reader for a row to each pair, under headings such as "deck1" that name no side."""
    labels = {column: label for column, label in enumerate(sheet.rows[top].cells) if label}
    sample = sheet.rows[top + 1 :][:_ROWS_LOOKED_AT]
    is_a_heading = not any(is_result(label) and not role_of(label) for label in labels.values())
    if not (3 <= len(labels) <= 20 and is_a_heading):
        return None
    with_names = [c for c in labels if not all(is_result(row.at(c) or "0") for row in sample)]
    has_roles = any(map(role_of, labels.values()))  # or else figures are no names
    columns = [c for c in (labels if has_roles else with_names) if not role_of(labels[c])]
    for one, other in combinations(columns, 2):
        names = {row.at(column) for row in sample for column in (one, other)}
        are_numbered = (labels[one][-1], labels[other]) == ("1", f"{labels[one][:-1]}2")
        fewest = 0 if are_numbered and top == 0 else 2
        if not {labels[one], labels[other]} & names and _are_pairs(sample, one, other, fewest):
            sides = (other, one) if _side(labels[one]) < _side(labels[other]) else (one, other)
            return partial(_List(sheet, top, labels).read_pairs, *sides)
    return None


def unknown_list(sheet: Sheet) -> str | None:
    """Why a sheet is no list, if a column lists its shapes under a heading that names no winner."""
    header, *rows = sheet.rows[:_ROWS_LOOKED_AT] or [Row(0, [])]
    for left, column in product(range(2), range(min(len(header.cells), 20))):
        if not role_of(header.at(column)) and _lists_shapes(rows, column, left):
            return _unknown_heading(header.at(column))
    return None


def _lists_shapes(rows: list[Row], column: int, left: int) -> bool:
    names = {bare(row.at(left)) for row in rows}
    listed = [bare(name) for row in rows for name in _names_in(row.at(column))]
    is_itself = all(bare(row.at(column)) == bare(row.at(left)) for row in rows)
    return bool(listed) and not is_itself and all(n in names and not is_result(n) for n in listed)


def _unknown_heading(label: str) -> str:
    return (
        f"{quote(label)} lists shapes, but does not say who wins: rename it 'beats', 'loses to' or "
        "'draws with', or remove it. Lists of damage need their figures, in a square of multipliers"
    )


@lru_cache(maxsize=1024)
def role_of(label: str) -> str:
    """What a heading says that its column holds, or "" for a heading that janken does not know."""
    label = re.sub(r"\(.*\)", "", bare(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label[:100])))
    words = " ".join(re.findall(r"[^\W\d_]+|%", label))
    return next((role for role, names in _HEADINGS.items() if re.fullmatch(names, words)), "")


def _column_of_names(rows: list[Row], senses: dict[int, int], labels: dict[int, str]) -> int | None:
    """The column whose cells the lists name most, if they name any that is no count."""
    named = {bare(name) for row in rows[:20] for c in senses for name in _names_in(row.at(c))}
    if all(re.fullmatch(r"[\d.%]+", name) for name in named) and "beats" not in map(
        role_of, labels.values()
    ):
        return None
    others = (column for column in range(max(labels) + 1) if column not in senses)
    hits = {column: sum(bare(row.at(column)) in named for row in rows) for column in others}
    return max(hits, key=hits.__getitem__) if any(hits.values()) else None


def _are_pairs(rows: list[Row], one: int, other: int, fewest: int) -> bool:
    """Whether two columns hold mostly the same few names. With a `fewest` of 0, any will do."""
    if any("\n" in row.at(column) for row in rows for column in (one, other)):
        return False
    ones, others = ({fold(row.at(column)) for row in rows} - {""} for column in (one, other))
    smaller, names = min(len(ones), len(others)), len(ones | others)
    are_few = len(rows) >= names or len(rows) == _ROWS_LOOKED_AT
    return not fewest or (2 * len(ones & others) >= smaller >= fewest and are_few)


def _side(label: str) -> int:
    """1 for a heading such as "attacker" or "deck1", and -1 for "target_type" or "deck2"."""
    if is_of_the_other_side(label) or re.search(r"(?i)2|(\b|_)(b|vs|versus|against)(\b|_)", label):
        return -1
    return side_of(label)


def _names_in(text: str) -> list[str]:
    """From JSON, each name has a line of its own."""
    marks = r"\n" if "\n" in text else r"[,;/&+]|\band\b"
    parts = re.split(marks, text if "\n" in text else re.sub(r"\([^()\d]*\)", "", text))
    return [part.strip() for part in parts if bare(part) not in _NOBODY]


class _List:
    """The rows under some headings, and three ways to read them."""

    def __init__(self, sheet: Sheet, top: int, labels: dict[int, str]) -> None:
        self._sheet, self._top, self._labels = sheet, top, labels
        self.roles = {column: role_of(label) for column, label in labels.items()}

    def read_wins(self, draft: Draft) -> None:
        rows, column_of = self._rows(), {role: column for column, role in self.roles.items()}
        if len(self.roles) == 3 and not {"verb", "stake"} & column_of.keys():
            (third,) = (column_of[role] for role in column_of.keys() - {"winner", "loser"})
            digits = all(re.search(r"\d", row.at(third)) for row in rows[:2])
            column_of["stake" if digits else "verb"] = third  # whatever its heading, it says how
        columns = [column_of.get(role, -1) for role in ("winner", "verb", "loser", "stake")]
        notation = Notation({row.at(columns[-1]) for row in rows}, self._sheet.separator)
        for row in rows:
            winner, verb, loser, stake = map(row.at, columns)
            number, line = notation.read(stake), row.line or None
            if not (winner and loser) and is_total(next(filter(None, row.cells))):
                draft.leave_out([f"the totals on line {row.line}"])
            elif not winner or not loser:
                draft.faults.add("this row needs both a winner and a loser", line=line)
            elif sense_of(verb) == -1:
                cause = (
                    f"{quote(winner)} stands under the winners, but it {quote(verb)} {quote(loser)}"
                )
                draft.faults.add(cause, line=line)
            elif number.kind != "number" and "stake" in column_of and sense_of(verb) != 0:
                draft.faults.add(f"the stake {quote(stake)} is not a number", line=line)
            else:
                draws = sense_of(verb) == 0 or number[:2] == ("number", 0)
                worth = number.value if number.kind == "number" and not draws else None
                draft.state(winner, loser, 0 if draws else 1, verb or PLAIN_VERB, worth, line)
        self._finish(draft, "a list of winners and losers", columns)

    def read_shapes(self, senses: dict[int, int], left: int, draft: Draft) -> None:
        rows = self._rows()
        names = {
            r.at(left): draft.add_shape(r.at(left), r.line or None) for r in rows if r.at(left)
        }
        name_of = {bare(name): shape for name, shape in names.items()} | names
        for column in self._labels.keys() - {left, *senses}:
            if _lists_shapes(rows, column, left):
                draft.faults.add(_unknown_heading(self._labels[column]))
        stated: set[tuple[str, str, int]] = set()
        for row in rows:
            if not row.at(left):
                draft.faults.add("this row has no name", line=row.line or None)
            for column, sense in senses.items() if row.at(left) else ():
                text = row.at(column)
                for name in [text] if text and bare(text) in name_of else _names_in(text):
                    if other := name_of.get(name) or name_of.get(bare(name)):
                        draft.state(row.at(left), other, sense, PLAIN_VERB, None, row.line or None)
                        stated.add((names[row.at(left)], other, sense))
                    else:
                        cause = f"{quote(name)} has no row{suggestion(name, names)}"
                        draft.faults.add(cause, line=row.line or None)
        # Where both shapes tell of every win, a pair that neither lists is not forgotten.
        says_all_twice = all((other, one, -sense) in stated for one, other, sense in stated)
        rest_draw = bool(stated) and says_all_twice and 0 not in senses.values()
        if rest_draw and len(stated) < len(names) * (len(names) - 1):
            draft.notices.append("Took the pairs that neither shape lists for draws.")
        self._finish(draft, "a list of what each shape beats", [left, *senses], rest_draw)

    def read_pairs(self, ours: int, theirs: int, draft: Draft) -> None:
        rows, columns = self._rows(), self._result_columns({ours, theirs})
        given: dict[tuple[str, str], str] = {}
        implied: dict[tuple[str, str], str] = {}
        shapes: dict[str, None] = {}
        for row, (text, mirror) in zip(rows, self._results(rows, columns), strict=True):
            line = row.line or None
            if not row.at(ours) or not row.at(theirs):
                if is_total(next(filter(None, row.cells))):
                    draft.leave_out([f"the totals on line {row.line}"])
                else:
                    draft.faults.add("this row needs the names of two shapes", line=line)
                continue
            one, other = (draft.add_shape(row.at(side), line) for side in (ours, theirs))
            shapes[one] = shapes[other] = None
            implied[other, one] = mirror
            if given.setdefault((one, other), text) != text:
                cause = (
                    f"{quote(one)} against {quote(other)} is given twice: give each pair one row"
                )
                draft.faults.add(cause, one, other, line=line)
        texts = [[given.get((a, b)) or implied.get((a, b), "") for b in shapes] for a in shapes]
        separator = self._sheet.separator if "result" in columns else ","
        grid = Grid(
            list(shapes), texts, [None] * len(shapes), "", separator, blank_in(self._notes())
        )
        read_grid(grid, draft)
        one, other, *by = (quote(self._labels[c]) for c in (ours, theirs, *columns.values()))
        cells = f"the cells from {listing(by, 'and')}"
        draft.notices.append(f"Took {one} as the rows, {other} as the columns, and {cells}.")
        self._leave_out(draft, [ours, theirs, *columns.values()])

    def _result_columns(self, sides: set[int]) -> dict[str, int]:
        """A win rate, or wins and losses; else the only other column, or one headed as a result."""
        others = [column for column in self._labels if column not in sides]
        is_theirs = {c: self.roles[c] != "losses" and _side(self._labels[c]) < 0 for c in others}
        column_of = {self.roles[c]: c for c in reversed(others) if not is_theirs[c]}
        if their_wins := [c for c in others if is_theirs[c] and self.roles[c] == "wins"]:
            column_of.setdefault("losses", their_wins[0])
        counts = {role: column_of[role] for role in ("wins", "losses", "ties") if role in column_of}
        counts = counts if {"wins", "losses"} <= counts.keys() else {}
        if "rate" in column_of or counts:
            return counts | {role: column_of[role] for role in ["rate"] if role in column_of}
        results = [c for c in others if self.roles[c] in ("result", "stake", "winner")]
        choices = others if len(others) == 1 else results
        if len(choices) == 1 and not is_theirs[choices[0]] and self.roles[choices[0]] != "losses":
            return {"result": choices[0]}
        labels = listing(quote(self._labels[column]) for column in others)
        fix = "head that one 'result' or 'win rate', or two of them 'wins' and 'losses'"
        cause = f"each row is a pair, but it is unclear whether {labels} holds the first's result"
        raise RulesError(f"{cause}: {fix}", None, self._sheet.rows[self._top].line or None)

    def _results(self, rows: list[Row], columns: dict[str, int]) -> list[tuple[str, str]]:
        """Each row's cell, and for a win rate the mirror cell that follows from it."""
        if "result" in columns:
            return [(row.at(columns["result"]), "") for row in rows]
        texts = {row.at(column) for row in rows for column in columns.values()}
        notation = Notation(texts, self._sheet.separator)
        numbers = {text: cell for text in texts if (cell := notation.read(text)).kind == "number"}
        given = [numbers.get(row.at(columns.get("rate", -1))) for row in rows]
        whole = 100 if any(rate and rate.value > 1 for rate in given) else 1
        in_percent = any(rate and rate.is_percent for rate in given)

        def sides(row: Row, rate: float | None) -> tuple[str, str]:
            cells = (row.at(columns.get(role, -1)) for role in ("wins", "losses", "ties"))
            won, lost, drawn = (numbers[text].value if text in numbers else 0 for text in cells)
            if won + lost + drawn > 0:
                figures = rates(won, lost, drawn, rate, whole)
            elif rate is not None and "wins" not in columns:
                figures = rate, less(whole, rate)
            else:
                return "" if rate is not None else row.at(columns.get("rate", -1)), ""
            one, other = (f"{100 * f:.14g}%" if in_percent else f"{f:.14g}" for f in figures)
            return one, other

        return [
            sides(row, rate.value if rate else None) for row, rate in zip(rows, given, strict=True)
        ]

    def _rows(self) -> list[Row]:
        width = max(self._labels) + 1
        rows = (self._sheet.unmerged(row, width) for row in self._sheet.rows[self._top + 1 :])
        return [row for row in rows if not _is_a_note(row)]

    def _notes(self) -> list[str]:
        above, below = self._sheet.rows[: self._top], self._sheet.rows[self._top + 1 :]
        rows = [*above, *filter(_is_a_note, below)]
        return [*self._sheet.notes, *(" ".join(filter(None, row.cells)) for row in rows)]

    def _finish(self, draft: Draft, way: str, used: list[int], rest_draw: bool = False) -> None:
        if not (rest_draw or any(map(OTHERWISE.fullmatch, self._notes()))):
            draft.require_all_pairs(" just below the table")
        draft.notices.insert(0, f"Read the table as {way}: {draft.example()}.")
        self._leave_out(draft, used)

    def _leave_out(self, draft: Draft, used: list[int]) -> None:
        columns = (
            f"the column {quote(label)}" for c, label in self._labels.items() if c not in used
        )
        above = (f"the text on line {row.line}" for row in self._sheet.rows[: self._top])
        draft.leave_out([*columns, *above])


def _is_a_note(row: Row) -> bool:
    return sum(map(bool, row.cells)) < 3 and bool(blank_in([" ".join(filter(None, row.cells))]))
