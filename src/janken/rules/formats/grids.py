"""From a square of cells to stakes. The cells name winners, or else they are values.

Of values, a row's stake over a column is its cell less the mirror cell, unless one cell tells the
whole result, as a word, a signed number or a score does.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, permutations
from statistics import median
from typing import NamedTuple

from janken.errors import RulesError
from janken.rules.formats.cells import BLANK, CROSSES, EXES, Cell, Notation, less
from janken.rules.formats.draft import Draft
from janken.rules.formats.labels import WINS, bare
from janken.rules.schema import Faults
from janken.rules.spelling import fold
from janken.rules.table import Table, as_matrix
from janken.text import counted, quote

_KINDS = {"word": "words", "mark": "marks", "number": "numbers", "score": "scores such as 6-4"}
_ZERO, _ONE, _DRAW = Cell("number", 0), Cell("number", 1), Cell("word", 0)
_WHOLES = (1, 10, 100)
_NOISE = 1e-13  # of the largest cell


class Grid(NamedTuple):
    """`texts[row][column]`, both in the order of `names`, and the line of each row."""

    names: list[str]
    texts: list[list[str]]
    lines: list[int | None]
    turned_by: str = ""  # the label that says that the results are the columns'
    separator: str = ","
    blank: str = ""  # what a note says that a blank cell is


def read_grid(grid: Grid, draft: Draft) -> None:
    """Add the grid's wins and faults to a draft that has its shapes."""
    stated = draft.reading
    if stated.rows:
        grid = grid._replace(turned_by=stated.rows * (stated.rows == "defend"))
    grid = grid._replace(blank=stated.blank or grid.blank)
    reading = _choose_reading(grid._replace(texts=_filled(grid)))
    is_turned = bool(grid.turned_by) and isinstance(reading, _Values) and not reading.has_names
    draft.faults += reading.faults
    example = ""
    for (row, column), stake in reading.stakes.items():
        if stake < 0:
            row, column, stake = column, row, -stake
        winner, loser = (grid.names[side] for side in (row, column)[:: -1 if is_turned else 1])
        draft.add_win(winner, loser, stake)
        if not example:
            by = "" if stake == 1 else f" by {stake:g}"
            example = f"{reading.pair(row, column)}, so {quote(winner)} beats {quote(loser)}{by}"
    way = f"column against row, because of {quote(grid.turned_by)}"
    way = way if is_turned else "row against column"
    draft.notices.insert(0, f"Read the table as {way}: {example or 'every pair draws'}.")
    if is_turned and "\\" not in grid.turned_by:
        draft.notices.append("If the cells are the rows' results, write 'you \\ opponent' instead.")
    if grid.blank and any(not grid.texts[r][c] for r, c in permutations(range(len(grid.names)), 2)):
        draft.notices.append(f"Took the cells that are not given for {quote(grid.blank)}.")
    if isinstance(reading, _Values) and not reading.faults:
        draft.notices += reading.warnings()
        draft.units = reading.units(is_turned)


def _choose_reading(grid: Grid) -> "_Reading":
    """Winners' names come first. Numbers may be both names and values, and then both must agree."""
    if not _Winners.fits(grid):
        return _Values(grid)
    winners, values = _Winners(grid), _Values(grid)
    if values.faults or values.has_names or not values.stakes:
        return winners
    if winners.faults:
        return values
    if pair := next(
        (p for p in winners.pairs() if winners.stakes.get(p) != values.stakes.get(p)), None
    ):
        fix = "write the winner as 'NAME wins', or give a stake its sign, as in '+2'"
        winners.fault(*pair, f"{winners.pair(*pair)}, which may be a winner or a value: {fix}")
    return winners


def _filled(grid: Grid) -> list[list[str]]:
    """With what a note says that a blank is. A draw is for pairs with both cells blank."""
    if not grid.blank:
        return grid.texts
    used = {text for row in grid.texts for text in row}
    notation = Notation(used, grid.separator)
    meanings = {text: notation.read(text) for text in used}
    blanks = {text for text in used if meanings[text] == BLANK}
    numbers = [cell for cell in meanings.values() if cell.kind == "number"]
    blank = grid.blank
    if fold(blank) in ("neutral", "normal") and numbers and not any(c.has_sign for c in numbers):
        is_damage = any(1 < cell.value < 5 for cell in numbers)
        blank = "1" if is_damage else blank
    is_draw = Notation([blank]).read(blank)[:2] in (("word", 0), ("score", 0))

    def fill(text: str, mirror: str) -> str:
        if text not in blanks or (is_draw and mirror not in blanks):
            return text
        return "draw" if is_draw else blank

    mirrors = zip(*grid.texts, strict=True)
    return [list(map(fill, *rows)) for rows in zip(grid.texts, mirrors, strict=True)]


class _Reading:
    """One way to read a grid: each pair's stake for its row, but for draws, and the faults."""

    blank_would_be = "draw"

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.faults = Faults()
        self.stakes: dict[tuple[int, int], float] = {}
        self.cells: list[list[Cell]] = []

    def pairs(self) -> Iterator[tuple[int, int]]:
        return combinations(range(len(self.grid.names)), 2)

    def pair(self, row: int, column: int) -> str:
        mirror = self.grid.texts[column][row]
        return f"{self._cell(row, column)} and its mirror {quote(mirror) if mirror else 'is blank'}"

    def fault(self, row: int, column: int, cause: str) -> int:
        names = self.grid.names
        self.faults.add(cause, names[row], names[column], line=self.grid.lines[row] or None)
        return 0

    def _settle(self) -> None:
        """Report the cells at fault, and take the stake of every other pair."""
        for row, cells in enumerate(self.cells):
            for column, cell in enumerate(cells):
                if cell.trouble:
                    self.fault(row, column, f"{self._cell(row, column)}, which {cell.trouble}")
        for row, column in self.pairs():
            one, mirror = self.cells[row][column], self.cells[column][row]
            if not (one.trouble or mirror.trouble) and (stake := self._stake(row, column)):
                self.stakes[row, column] = stake

    def _stake(self, row: int, column: int) -> float:
        """Where each of the two cells tells the whole result."""
        one, mirror = self.cells[row][column], self.cells[column][row]
        if one == mirror == BLANK:
            return self._blank(row, column)
        if one.value != -mirror.value and BLANK not in (one, mirror):
            return self._disagreement(row, column)
        return one.value or -mirror.value

    def _disagreement(self, row: int, column: int) -> float:
        return self.fault(row, column, f"{self.pair(row, column)}, which contradict each other")

    def _cell(self, row: int, column: int) -> str:
        names, text = self.grid.names, self.grid.texts[row][column]
        holds = f"holds {quote(text)}" if text else "is blank"
        return f"row {quote(names[row])}, column {quote(names[column])} {holds}"

    def _blank(self, row: int, column: int) -> int:
        fix = f"fill it in, or add a line such as 'blank = {self.blank_would_be}'"
        return self.fault(row, column, f"{self._cell(row, column)}, which settles nothing: {fix}")


class _Winners(_Reading):
    """Each cell names the winner, as in "Paper" or "Paper wins", or is a draw."""

    @staticmethod
    def fits(grid: Grid) -> bool:
        """Whether every filled cell is a draw or names its own row or column, and some do name."""
        named = False
        for row, column in permutations(range(len(grid.names)), 2):
            if _winner(grid, row, column):
                named = True
            elif _alone(grid.texts[row][column]) not in (BLANK, _DRAW, _ZERO):
                return False
        return named

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        places = range(len(grid.names))
        plain = ((r, c) for r in places for c in places if not _winner(grid, r, c))
        self._draws = {fold(grid.texts[row][column]) for row, column in plain}
        self._says_wins = any(WINS.search(bare(text)) for row in grid.texts for text in row)
        self.cells = [[self._read(row, column) for column in places] for row in places]
        self._settle()

    def _read(self, row: int, column: int) -> Cell:
        text, winner = self.grid.texts[row][column], _winner(self.grid, row, column)
        if row == column or (_alone(text) == BLANK and not winner):
            return BLANK
        # A shape may be called Draw, in a table that also says "Draw" of other pairs.
        if winner and fold(text) in self._draws and _alone(text) in (_DRAW, _ZERO):
            trouble = f"may be a draw, or the winner: write 'tie', or {quote(f'{text} wins')}"
            return _DRAW if self._says_wins else Cell("fault", trouble=trouble)
        return Cell("word", winner)


def _winner(grid: Grid, row: int, column: int) -> int:
    """1 if a cell names its row, -1 if it names its column, and else 0."""
    text = grid.texts[row][column]
    for spell in (fold, bare) if text and row != column else ():
        sides = {spell(grid.names[row]): 1, spell(grid.names[column]): -1}
        if side := sides.get(spell(text)) or sides.get(WINS.sub("", spell(text))):
            return side
    return 0


def _alone(text: str) -> Cell:
    return Notation([text]).read(text) if text else BLANK


class _Values(_Reading):
    """Each cell is the row's result: a word, a mark, a number or a score, as most of them are."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self.has_names = False
        diagonal = [row[position] for position, row in enumerate(grid.texts)]
        used = Counter(text for row in grid.texts for text in row)
        notation = Notation(used, grid.separator)
        meaning = {text: notation.read(text) for text in used}
        used -= Counter(diagonal)
        if used and all(meaning[text] == BLANK for text in used):
            raise RulesError("the table has names, but every cell is blank", None, grid.lines[0])

        kinds: Counter[str] = Counter()
        for text, count in used.items():
            if meaning[text].value or meaning[text].kind == "mark":
                kinds[meaning[text].kind] += count
        self.kind = max(kinds, key=kinds.__getitem__, default="word")
        self._numbers = [meaning[text] for text in used if meaning[text].kind == "number"]
        self._even = {meaning[text].value for text in diagonal if meaning[text].kind == "number"}
        self._is_signed = self.kind == "number" and any(cell.has_sign for cell in self._numbers)
        self._has_percents = any(cell.is_percent for cell in self._numbers)
        if self.kind == "mark":
            meaning |= _marks(
                [text for text, _ in used.most_common() if meaning[text].kind == "mark"]
            )
        elif self.kind == "number" and 1 not in self._even and set(self._numbers) <= {_ZERO, _ONE}:
            self.kind = "mark"
            meaning |= {text: Cell("mark", 1) for text in used if meaning[text] == _ONE}
        self._is_a_difference = self.kind == "number" and not self._is_signed
        self.blank_would_be = {"word": "draw", "score": "5-5", "mark": "0"}.get(
            self.kind, "0" if self._is_signed else "1"
        )

        fitting = {text: self._in_this_table(cell) for text, cell in meaning.items()}
        self.cells = [[fitting[text] for text in row] for row in grid.texts]
        for position, text in enumerate(diagonal):
            self.cells[position][position] = self._on_the_diagonal(meaning[text])
        if self.kind == "word":
            self._take_named_winners()
        if self._is_a_difference and self._whole:
            self.blank_would_be = "50%" if self._has_percents else f"{self._whole / 2:g}"
        self._settle()

    def warnings(self) -> Iterator[str]:
        """Mirror cells that should add up to the same, and do not."""
        totals = self._totals
        if not totals or not (self._whole or self.kind == "score"):
            return
        whole = self._whole or Counter(totals.values()).most_common(1)[0][0]
        odd = [pair for pair, total in totals.items() if abs(total - whole) > 0.011 * whole]
        if odd and self.kind == "score":
            sums = f"{totals[odd[0]]:g}, and others to {whole:g}"
            example = self._adding(odd[0], sums)
            yield f"Warning: the totals differ, and so do the stakes' sizes. {example}"
        elif odd and 3 * len(odd) <= len(totals):
            few = f"in all but {counted(len(odd), 'pair')}: {self.pair(*odd[0])}"
            yield f"Mirror cells add up to about {self._shown(whole)} {few}."
        elif odd:
            sums = f"{self._shown(totals[odd[0]])}, not {self._shown(whole)}"
            example = self._adding(odd[0], sums)
            yield f"Warning: these look like win rates, but most do not add up. {example}"

    def units(self, is_turned: bool) -> Table:
        places = range(len(self.cells))
        wholes = {self._whole} if self.kind != "score" else set(self._totals.values())
        whole = wholes.pop() if len(wholes) == 1 else 0
        if not (self._is_a_difference or (self.kind == "score" and whole)):
            stakes = [
                [self.stakes.get((r, c)) or -self.stakes.get((c, r), 0) for c in places]
                for r in places
            ]
            is_turned = is_turned and not self.has_names
            cells = as_matrix(zip(*stakes, strict=True) if is_turned else stakes)
            return Table(tuple(self.grid.names), "stakes", cells, is_turned=is_turned)
        even = whole / 2 if whole else median(cell.value for cell in self._numbers)
        neutral = even if whole or even >= 5 else 1
        rows = [
            [self._own_figure(row, column, whole, neutral) for column in places] for row in places
        ]
        cells = tuple(zip(*rows, strict=True) if is_turned else map(tuple, rows))
        kind = "win rates" if whole else "multipliers"
        return Table(tuple(self.grid.names), kind, cells, whole or 1, self._has_percents, is_turned)  # type: ignore[arg-type]

    @cached_property
    def _totals(self) -> dict[tuple[int, int], float]:
        """What the two sides' figures add up to, in each pair that gives both."""
        totals = {}
        for row, column in self.pairs() if self._is_a_difference or self.kind == "score" else ():
            one, mirror = self.cells[row][column], self.cells[column][row]
            if self.kind == "score" and (sides := one.sides or mirror.sides) and any(sides):
                totals[row, column] = round(sum(sides), 6)
            elif one.kind == mirror.kind == "number" and not one.sides:
                totals[row, column] = round(one.value + mirror.value, 6)
        return totals

    @cached_property
    def _whole(self) -> float:
        """The scale of the numbers if they are win rates, and else 0.

        Rates stay within their scale, and have half of it on the diagonal or add up to about it.
        """
        if not self._is_a_difference:
            return 0
        largest, totals = max(cell.value for cell in self._numbers), self._totals.values()
        for whole in (1,) if self._has_percents else _WHOLES:
            exact = sum(abs(total - whole) <= 0.011 * whole for total in totals)
            adds_up = 3 * exact >= 2 * len(totals) or all(abs(t / whole - 1) < 0.3 for t in totals)
            is_said = self._has_percents or self._even == {whole / 2}
            if largest <= whole and whole not in self._even and adds_up and (totals or is_said):
                return whole
        is_short_of_all = self._has_percents and largest < 1 and 1 not in self._even
        return 1 if is_short_of_all else 0

    def _own_figure(self, row: int, column: int, whole: float, neutral: float) -> float:
        one, mirror = self.cells[row][column], self.cells[column][row]
        if one.sides or one.kind == "number":
            return one.sides[0] if one.sides else one.value
        if mirror.sides or mirror.kind == "number":
            return mirror.sides[1] if mirror.sides else less(whole, mirror.value)
        return neutral

    def _in_this_table(self, cell: Cell) -> Cell:
        if cell.kind not in (self.kind, "fault") and (cell.value or cell.kind == "mark"):
            return Cell(
                "fault", trouble=f"does not go with the {_KINDS[self.kind]} in the other cells"
            )
        if self._has_percents and not cell.is_percent and abs(cell.value) > 2:
            return Cell("fault", trouble="lacks the % sign that other cells have")
        return cell

    def _on_the_diagonal(self, cell: Cell) -> Cell:
        settles = cell.kind in ("word", "score") or (self._is_signed and cell.kind == "number")
        if settles and abs(cell.value) > self._noise:
            fix = self._if_bonuses if cell.kind == "number" else ""
            return Cell("fault", trouble=f"cannot be: a shape draws with itself{fix}")
        return BLANK if cell.trouble else cell

    def _take_named_winners(self) -> None:
        """Among words, "Human wins" is about the shape Human if there is one, not the player."""
        names = set(map(bare, self.grid.names))
        texts = {text for row in self.grid.texts for text in row}
        verdicts = {text for text in texts if WINS.search(bare(text))}
        of_a_shape = {text for text in verdicts if WINS.sub("", bare(text)) in names}
        for row, column in permutations(range(len(self.cells)), 2):
            if self.cells[row][column].trouble or self.grid.texts[row][column] in of_a_shape:
                if winner := _winner(self.grid, row, column):
                    self.cells[row][column], self.has_names = Cell("word", winner), True
                elif self.grid.texts[row][column] in of_a_shape:
                    self.cells[row][column] = Cell("fault", trouble="names neither of the two")

    def _stake(self, row: int, column: int) -> float:
        if self.kind == "mark":
            return self._from_marks(row, column)
        if self._is_a_difference:
            return self._from_difference(row, column)
        return super()._stake(row, column)

    def _from_marks(self, row: int, column: int) -> float:
        one, mirror = self.cells[row][column], self.cells[column][row]
        kinds = {one.kind, mirror.kind}
        if (one.value and mirror.value) or ("word" in kinds and (one.value or mirror.value)):
            return super()._disagreement(row, column)
        if kinds in ({"blank", "number"}, {"blank", "mark"}) and one.value == mirror.value:
            # In half a table, a 0 or a cross would be a loss, and in a whole one a draw.
            return self._blank(*((row, column) if one == BLANK else (column, row)))
        return one.value - mirror.value

    def _from_difference(self, row: int, column: int) -> float:
        one, mirror = self.cells[row][column], self.cells[column][row]
        if one.kind == mirror.kind != "blank":
            return less(one.value, mirror.value)
        if BLANK not in (one, mirror):
            return super()._disagreement(row, column)
        if self._whole and "number" in (one.kind, mirror.kind):  # half a table of win rates
            sides = ((row, column), (column, row))
            return less(*(self._own_figure(*side, self._whole, 0) for side in sides))
        for r, c in ((row, column), (column, row)):
            if self.cells[r][c] == BLANK:
                self._blank(r, c)
        return 0

    def _disagreement(self, row: int, column: int) -> float:
        one, mirror = self.cells[row][column].value, self.cells[column][row].value
        if not less(one, -mirror) or abs(one + mirror) <= self._noise:
            return one if abs(one) > self._noise else 0
        fix = self._if_bonuses if self._is_signed else ""
        return self.fault(
            row, column, f"{self.pair(row, column)}, which contradict each other{fix}"
        )

    @cached_property
    def _noise(self) -> float:
        return _NOISE * max((abs(cell.value) for cell in self._numbers), default=0)

    @property
    def _if_bonuses(self) -> str:
        example = "150% for +50%" if self._has_percents else "with no signs, such as 2 and 0.5"
        return f"; if the cells are bonuses, write multipliers, {example}"

    def _shown(self, total: float) -> str:
        return f"{100 * total:g}%" if self._has_percents else f"{total:g}"

    def _adding(self, pair: tuple[int, int], sums: str) -> str:
        return f"In one pair, {self.pair(*pair)}: they add up to {sums}."


def _marks(texts: list[str]) -> dict[str, Cell]:
    """The commonest mark is a win, and a cross is none. A second mark might be anything."""
    ticks = [fold(text) for text in texts if fold(text) not in CROSSES | EXES]
    tick = {ticks[0]} if ticks else EXES
    has_wins = any(fold(text) in tick for text in texts)
    meaning = {}
    for text in texts:
        if fold(text) in tick:
            meaning[text] = Cell("mark", 1)
        elif not has_wins:
            meaning[text] = Cell("fault", trouble="may mark a win or a loss: write W or L")
        elif fold(text) in ticks:
            meaning[text] = Cell("fault", trouble="is a second kind of mark: write W, L or numbers")
    return meaning
