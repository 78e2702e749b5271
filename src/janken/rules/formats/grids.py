"""A square of cells: what each one holds, the faults among them, and how it was read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations, permutations
from typing import NamedTuple

from janken.rules.formats.cells import BLANK, DRAW, Cell, Notation, alone, faulty
from janken.rules.formats.draft import Draft
from janken.rules.formats.labels import WINS, bare, winner_in
from janken.rules.questions import COUNTS, MULTIPLIERS, ROWS_DO, Choice, Notice, meanings_of
from janken.rules.table import Table, adds_up
from janken.text import quote

Place = tuple[int, int]  # a row and a column

_EVEN = (BLANK, DRAW, Cell("number", 0))
_ANOTHER_BLANK = Choice("A blank is something else", {"blank": ""})


class Grid(NamedTuple):
    """`texts[row][column]`, both in the order of `names`, and what the labels round them say."""

    names: list[str]
    texts: list[list[str]]
    lines: Sequence[int] = ()  # of each row
    separator: str = ","
    way: str = ""  # how it was made from a list, if it was
    turned_by: str = ""  # the label that says that the results are the columns'
    is_own: bool = False  # as janken writes a table, so that nothing is in doubt
    is_keyed: bool = False  # from JSON or TOML


class Square:
    """A grid being read. `meaning` has each text's cell, and `used` the texts off the diagonal."""

    def __init__(self, grid: Grid, draft: Draft) -> None:
        self.grid, self.names, self._draft = grid, tuple(grid.names), draft
        self._reading, self.faults = draft.reading, draft.faults
        self.stated, self.blank = draft.reading.cells, draft.reading.blank
        self.notices: dict[str, str] = {}  # by topic
        self.offers: list[Choice] = []  # other ways to read it
        self.diagonal = [row[place] for place, row in enumerate(grid.texts)]
        everywhere = Counter(chain.from_iterable(grid.texts))
        self.used = everywhere - Counter(self.diagonal)
        self.meaning = Notation(everywhere, grid.separator, self._reading).meanings
        self.in_percent = any(cell.is_percent for cell in self.cells())
        self.winners = self._winners()

    def _winners(self) -> dict[Place, Cell]:
        """The cells, if they name the winners. If the names are values too, all cells must."""
        names, texts = set(map(bare, self.names)), self.grid.texts
        unread = (text for text in self.used if text and not self._reading.meaning(text))
        named = {text for text in unread if names & {bare(text), WINS.sub("", bare(text))}}
        says_wins = any(WINS.search(bare(text)) for text in named)
        is_sure = says_wins or any(self.meaning[text].trouble for text in named)
        places = permutations(range(len(texts)), 2) if named else ()
        sides = {(r, c): winner_in(texts[r][c], self.names[r], self.names[c]) for r, c in places}
        others = {texts[r][c] for (r, c), side in sides.items() if not side}
        all_name_one = any(sides.values()) and all(self.meaning[text] in _EVEN for text in others)
        if not is_sure and (self.stated or self.grid.is_own or not all_name_one):
            return {}

        def read(text: str, side: int) -> Cell:
            cell = self.meaning[text]
            if not side:
                return cell if cell in _EVEN else faulty("names neither of the two")
            may_be_a_draw = cell in _EVEN and (text in others or text in self.diagonal)
            if may_be_a_draw or (cell.kind == "mark" and not is_sure):  # a shape called Draw, or x
                return DRAW if says_wins else faulty("may be a winner or a value: add 'wins'")
            return Cell("word", side)

        cells = {(r, c): read(texts[r][c], side) for (r, c), side in sides.items()}
        return cells | {(place, place): BLANK for place in range(len(texts))}

    def cell(self, row: int, column: int) -> Cell:
        return self.winners.get((row, column)) or self.meaning[self.grid.texts[row][column]]

    def cells(self) -> list[Cell]:
        return [self.meaning[text] for text in self.used]

    def pairs(self) -> Iterator[tuple[int, int, Cell, Cell]]:
        """Each pair's row, column, cell and mirror, if both cells could be read."""
        for row, column in combinations(range(len(self.names)), 2):
            one, mirror = self.cell(row, column), self.cell(column, row)
            if not (one.trouble or mirror.trouble):
                yield row, column, one, mirror

    def matrix(self, value: float) -> list[list[float]]:
        return [[value] * len(self.names) for _ in self.names]

    def filled(self, row: int, column: int, even: str, *choices: Choice) -> tuple[Cell, Cell]:
        """A pair with a blank that nothing settles, which is a fault unless a blank is stated."""
        one, mirror, blank = self.cell(row, column), self.cell(column, row), alone(self.blank)
        if blank == BLANK or blank.trouble or (blank.kind == "word" and one.value + mirror.value):
            place = (row, column) if one == BLANK else (column, row)
            blanks = Choice(f"A blank is {even}", {"blank": even}), _ANOTHER_BLANK
            self.fault(*place, f"{self.describe(*place)}, which settles nothing", *blanks, *choices)
            return one, mirror
        self.notices["blanks"] = f"Took blanks, dashes and missing pairs for {quote(self.blank)}."
        return blank if one == BLANK else one, blank if mirror == BLANK else mirror

    def report_troubles(self) -> None:
        """The diagonal may hold anything that is no result, such as "mirror"."""
        has_any = self.winners or any(cell.trouble for cell in self.cells())
        for row, column in permutations(range(len(self.names)), 2) if has_any else ():
            if trouble := self.cell(row, column).trouble:
                is_slashed = re.fullmatch(r"\d+/\d+", self.grid.texts[row][column])
                choices = [COUNTS, MULTIPLIERS] if is_slashed else self.marks
                self.fault(row, column, f"{self.describe(row, column)}, which {trouble}", *choices)

    def contradiction(self, row: int, column: int, *choices: Choice) -> None:
        cause = f"{self.pair(row, column)}, which contradict each other"
        is_a_log = self.grid.way and self.cell(row, column).kind in ("word", "score")
        self.fault(row, column, cause, *choices, *[COUNTS] * bool(is_a_log), *self.marks)

    def fault(self, row: int, column: int, cause: str, *choices: Choice) -> None:
        line = self.grid.lines[row] if self.grid.lines else 0
        self.faults.add(cause, self.names[row], self.names[column], line=line, choices=choices)

    def warn_of_totals(self, totals: dict[Place, float], whole: float) -> None:
        if odd := [pair for pair, total in totals.items() if not adds_up(total, whole)]:
            pairs = f"{len(odd):,} of {len(totals):,} pairs do not add up to {self.shown(whole)}"
            example = f"{self.pair(*odd[0])}, which add up to {self.shown(totals[odd[0]])}"
            self.notices["totals"] = f"Warning: {pairs}. In one, {example}."

    def hand_in(self, table: Table) -> None:
        """Give the draft the table's wins, the right way round, and say how it was read."""
        draft, grid = self._draft, self.grid
        if draft.faults:
            return
        is_turned = not self.winners and (self._reading.rows == "defend" or bool(grid.turned_by))
        draft.table = table.turned() if is_turned else table
        for winner, stakes in zip(self.names, draft.table.stakes(), strict=True):
            for loser, stake in zip(self.names, stakes, strict=True):
                if stake > 0:
                    draft.add_win(winner, loser, stake)
        way = "column against row" if is_turned else "row against column"
        way = grid.way + ", turned round" * is_turned if grid.way else way
        way += f", because of {quote(grid.turned_by)}" if is_turned and grid.turned_by else ""
        turn = [] if self.winners else [ROWS_DO["attack" if is_turned else "defend"]]
        how = f"Read the table as {way}: {self._example(draft.table)}."
        draft.notices[:0] = [Notice(how, turn + self.offers), *self.notices.values()]

    def _example(self, table: Table) -> str:
        for row, column in permutations(range(len(self.names)), 2):
            if self.grid.texts[row][column] and (stake := table.stake(row, column)):
                winner, loser = (row, column) if stake > 0 else (column, row)
                by = "" if abs(stake) == 1 else f" by {abs(stake):g}"
                win = f"{quote(self.names[winner])} beats {quote(self.names[loser])}"
                return f"{self.pair(row, column)}, so {win}{by}"
        return "every pair draws"

    def pair(self, row: int, column: int) -> str:
        mirror = quote(text) if (text := self.grid.texts[column][row]) else "is blank"
        return f"{self.describe(row, column)} and its mirror {mirror}"

    def describe(self, row: int, column: int) -> str:
        holds = f"holds {quote(text)}" if (text := self.grid.texts[row][column]) else "is blank"
        return f"row {quote(self.names[row])}, column {quote(self.names[column])} {holds}"

    def shown(self, total: float) -> str:
        return f"{100 * total:g}%" if self.in_percent else f"{total:g}"

    @cached_property
    def marks(self) -> list[Choice]:
        """An offer to say what each text means that is no figure, and no cell of a workbook's."""
        texts = (text for text, _ in self.used.most_common() if not self._reading.meaning(text))
        marks = (t for t in texts if self.meaning[t].kind in ("blank", "word", "mark", "fault"))
        return meanings_of(text for text in marks if not re.search(r"^$|\n| in [A-Z]+\d+$", text))
