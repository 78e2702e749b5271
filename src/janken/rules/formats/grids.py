"""From a square of cells to a table in its own units. There is a function for each kind of cell.

A row's stake over a column is its cell less the mirror cell, unless one cell tells the whole
result, as a word, a signed number or a score does.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations, permutations
from operator import add
from typing import NamedTuple

from janken.rules.formats.cells import BLANK, DRAW, Cell, Notation, alone, faulty, record_of
from janken.rules.formats.draft import Draft
from janken.rules.formats.labels import WINS, bare, winner_in
from janken.rules.questions import (
    COUNTS,
    MULTIPLIERS,
    RATES,
    ROWS_DO,
    STAKES,
    Choice,
    Notice,
    meanings_of,
)
from janken.rules.spelling import fold
from janken.rules.table import WHOLES, Kind, Table, adds_up, are_marks, as_matrix, less, whole_of
from janken.text import quote, some

Place = tuple[int, int]  # a row and a column

_EVEN = (BLANK, DRAW, Cell("number", 0))
_ANOTHER_BLANK = Choice("A blank is something else", {"blank": ""})
_NOISE = 1e-13  # of the largest cell
_KINDS = ["word", "mark", "number", "score", "payoff", "record"]
_MAY_HOLD = {"multipliers": ["number"], "rates": ["number", "score", "record"]}
_EXES = ("x", "\xd7")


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


def read_grid(grid: Grid, draft: Draft) -> None:
    """Add the grid's wins and faults to a draft that has its shapes."""
    square = Square(grid, draft)
    if square.used and not (square.blank or set(square.cells()) - {BLANK}):
        return square.fault(0, 0, "the table has names, but every cell is blank")
    kind = "word" if square.winners else _one_kind(square)
    square.report_troubles()
    if kind == "payoff":
        _require_zero_sum(square)
    readers = {"record": _counts, "number": _numbers, "score": _scores, "mark": _marks}
    read = _counts if square.stated == "counts" else readers.get(kind, _results)
    return square.hand_in(read(square))


def _one_kind(square: Square) -> str:
    """The kind of most cells. Any other is a fault, unless it is even or nothing, as 0 is."""
    meaning, cells = square.meaning, square.cells()
    if {"+", "-"} <= square.used.keys() and (meaning["+"].kind, meaning["-"]) == ("mark", BLANK):
        meaning |= {"+": Cell("word", 1), "-": Cell("word", -1)}
    if any(cell.kind == "record" for cell in cells):  # then 5-5 is one too
        meaning |= {t: c._replace(kind="record") for t, c in meaning.items() if c.kind == "score"}
    # A blank, a draw and a 0 do not show what kind of table they are in.
    tells = {t for t, cell in meaning.items() if cell.value or cell.kind in ("mark", "record")}
    kinds: Counter[str] = Counter()
    for text, count in square.used.items():
        if (cell := meaning[text]).kind in _MAY_HOLD.get(square.stated, _KINDS):
            kinds[cell.kind] += count * (text in tells)
    kind = max(kinds, key=kinds.__getitem__, default="number" if square.stated else "word")
    # The commonest mark is a win. Beside another mark, an x is a cross.
    ticks = [fold(t) for t, _ in square.used.most_common() if meaning[t][:2] == ("mark", 1)]
    tick = min(ticks, key=_EXES.__contains__, default="")
    for text, cell in meaning.items():
        if cell.kind != kind and text in tells:
            meaning[text] = faulty(f"does not go with the {square.stated or f'{kind}s'}")
        elif square.in_percent and not cell.is_percent and kind == "number" and abs(cell.value) > 2:
            meaning[text] = faulty("lacks the % sign that other cells have")
        elif cell.kind == "mark" and not tick:
            meaning[text] = faulty("may mark a win or a loss")
        elif cell[:2] == ("mark", 1) and fold(text) != tick:
            meaning[text] = Cell("mark") if fold(text) in _EXES else faulty("is a second mark")
    return kind


def _results(square: Square, even: str = "draw") -> Table:
    """Each cell tells the whole result, so its mirror is blank or the opposite."""
    noise = _NOISE * max(abs(cell.value) for cell in square.meaning.values())
    bonuses, stakes = [MULTIPLIERS] if even == "0" else [], square.matrix(0)
    for place, text in enumerate(square.diagonal):
        if abs(square.cell(place, place).value) > noise and alone(text) != BLANK:
            cause = f"{square.describe(place, place)}, which cannot be: a shape draws with itself"
            square.fault(place, place, cause, *bonuses)
    for row, column, one, mirror in square.pairs():
        if one == mirror == BLANK:
            one, mirror = square.filled(row, column, even)
        stake = one.value or -mirror.value
        if one.value != -mirror.value and BLANK not in (one, mirror):
            if abs(less(one.value, -mirror.value)) > noise:
                square.contradiction(row, column, *bonuses)
            stake = stake if abs(stake) > noise else 0
        stakes[row][column], stakes[column][row] = stake, -stake
    return Table(square.names, "stakes", as_matrix(stakes))


def _marks(square: Square) -> Table:
    """A mark or a 1 is a win. In half a table, a cross or a 0 may be a loss or a draw."""
    stakes = square.matrix(0)
    for row, column, one, mirror in square.pairs():
        if BLANK in (one, mirror) and {one, mirror} - {BLANK, DRAW} and one.value == mirror.value:
            one, mirror = square.filled(row, column, "0", RATES, *square.marks)
        stake = one.value - mirror.value
        if (one.value and mirror.value) or (stake and DRAW in (one, mirror)):
            square.contradiction(row, column, MULTIPLIERS)
        stakes[row][column], stakes[column][row] = stake, -stake
    return Table(square.names, "stakes", as_matrix(stakes))


def _scores(square: Square) -> Table:
    """Scores such as 6-4 are win rates if they all have one total, and else plain stakes."""
    figures = {(r, c): one.figures or mirror.figures for r, c, one, mirror in square.pairs()}
    totals = {pair: round(sum(sides), 6) for pair, sides in figures.items() if any(sides)}
    whole = Counter(totals.values()).most_common(1)[0][0] if totals else 10
    table = _results(square, f"{whole / 2:g}-{whole / 2:g}")
    square.warn_of_totals(totals, whole)
    square.offers += [] if square.stated else [COUNTS]
    if set(totals.values()) != {whole} or square.stated == "stakes":
        return table
    rates = as_matrix((less(whole, -stake) / 2 for stake in row) for row in table.cells)
    return Table(square.names, "win rates", rates, whole)


def _require_zero_sum(square: Square) -> None:
    """Payoffs such as (1, -1) must add up to the same in every cell, the diagonal's too."""
    places = range(len(square.names))
    cells = {(row, column): square.cell(row, column) for row in places for column in places}
    totals = {p: less(c.figures[0], -c.figures[1]) for p, c in cells.items() if c.figures}
    usual = min(totals.values(), key=abs, default=0)
    if odd := next((place for place, total in totals.items() if total != usual), None):
        sums = f"{square.describe(*odd)}, which adds up to {totals[odd]:g} and not to {usual:g}"
        square.fault(*odd, f"the game is not zero-sum, as janken's must be: {sums}")


def _counts(square: Square) -> Table:
    """A pair's two cells add up, unless most pairs tell of the same games from both sides."""
    wins, draws, rates = square.matrix(0), square.matrix(0), square.matrix(0.5)
    told = {}
    for row, column, one, mirror in square.pairs():
        if {one.kind, mirror.kind} == {"blank", "number"}:
            one, mirror = square.filled(row, column, "0")
        lost, won, drawn = record_of(mirror)
        told[row, column] = record_of(one), (won, lost, drawn)
        if min(*record_of(one), lost) < 0 or one.is_percent or mirror.is_percent:
            square.fault(row, column, f"{square.pair(row, column)}, which are no counts of games")
    both = [pair for pair, records in told.items() if all(map(any, records))]
    again = {pair for pair in both if told[pair][0] == told[pair][1]}
    again = again if 2 * len(again) > len(both) else set()
    for (row, column), (one_side, other) in told.items():
        won, lost, drawn = one_side if (row, column) in again else map(add, one_side, other)
        wins[row][column], wins[column][row] = won, lost
        draws[row][column] = draws[column][row] = drawn
        if games := won + lost + drawn:
            rates[row][column], rates[column][row] = won / games, lost / games
    if added := [pair for pair in both if pair not in again]:
        if not square.stated and all(one == mirror for *_, one, mirror in square.pairs()):
            square.contradiction(*added[0], COUNTS)
        square.notices["added"] = f"Added up both sides' games, as where {square.pair(*added[0])}."
    if unplayed := [pair for pair, records in told.items() if not any(map(any, records))]:
        pairs = some(" against ".join(quote(square.names[i]) for i in pair) for pair in unplayed)
        square.notices["unplayed"] = f"Took the pairs with no games for even: {pairs}."
    table = Table(square.names, "win rates", as_matrix(rates), in_percent=True)
    return table._replace(wins=as_matrix(wins), draws=as_matrix(draws))


def _numbers(square: Square) -> Table:
    """Signed numbers are stakes, ones among zeros are marks, and others multipliers or rates."""
    stated, percent = square.stated, square.in_percent
    numbers = {cell.value for cell in square.cells() if cell.kind == "number"} or {0}
    evens = [square.meaning[text] if text else alone(square.blank) for text in square.diagonal]
    diagonal = {cell.value for cell in evens if cell.kind == "number"}
    if stated == "stakes" or (not stated and any(cell.has_sign for cell in square.cells())):
        return _results(square, "0")
    if not (stated or percent) and are_marks(numbers, diagonal):
        return _marks(square)
    both = ((r, c, a, b) for r, c, a, b in square.pairs() if a.kind == b.kind == "number")
    totals = {(row, column): round(a.value + b.value, 6) for row, column, a, b in both}
    whole: float = 0 if stated else whole_of(max(numbers), [*totals.values()], diagonal, percent)
    if stated == "rates":
        halves = [2 * half for half in diagonal - {0, *WHOLES} if len(diagonal) == 1]
        wholes = [1] if percent else [*halves, *WHOLES, *[*totals.values()][:1]]
        if not (wholes := [w for w in wholes if 0 <= min(numbers) <= max(numbers) <= w]):
            square.fault(0, 1, "win rates must lie between 0 and 100%", COUNTS, MULTIPLIERS)
        whole = max(wholes or [1], key=lambda w: all(adds_up(t, w) for t in totals.values()))
    # JSON such as {"Fire": {"Water": 0.5, "Grass": 2}, ...} leaves the ones out.
    lacks_ones = 1 not in numbers and min(numbers - {0}, default=1) < 1 < max(numbers)
    may_be_half = not totals and len(numbers) > 2 and 2 * square.used[""] == square.used.total()
    if square.grid.is_keyed and lacks_ones and not (whole or may_be_half):
        square.blank = square.blank or "1"
    table = _differences(square, whole, is_half=not (totals or stated))
    if not (square.faults or square.grid.is_own or stated == "multipliers"):
        _doubt(square, whole, totals, diagonal)
    square.warn_of_totals(totals if whole else {}, whole)
    is_of_bonuses = min(numbers) < 0  # no multiplier is below 0
    return Table(square.names, "stakes", table.stakes()) if is_of_bonuses else table


def _differences(square: Square, whole: float, is_half: bool) -> Table:
    """Win rates out of a whole, of which half a table is enough. With no whole, multipliers."""
    cells = square.matrix(whole / 2 or 1)
    kind: Kind = "win rates" if whole else "multipliers"
    table = Table(square.names, kind, (), whole or 1, square.in_percent)
    for place, text in enumerate(square.diagonal):
        if square.meaning[text].kind == "number" and not whole:
            cells[place][place] = square.meaning[text].value
    for row, column, one, mirror in square.pairs():
        if whole and {one.kind, mirror.kind} == {"blank", "number"}:
            rest = Cell("number", less(whole, one.value + mirror.value))
            one, mirror = (rest if cell == BLANK else cell for cell in (one, mirror))
        elif BLANK in (one, mirror) and DRAW not in (one, mirror):
            one, mirror = square.filled(row, column, table.even, *[RATES, STAKES] * is_half)
        if one.kind == mirror.kind == "number":
            cells[row][column], cells[column][row] = one.value, mirror.value
        elif BLANK not in (one, mirror) and (one.value or one != mirror):
            square.contradiction(row, column)
    return table._replace(cells=as_matrix(cells))


def _doubt(square: Square, out_of: float, totals: dict[Place, float], diagonal: set[float]) -> None:
    """Ask about the numbers that a person would doubt too. Only win rates are `out_of` a whole."""
    numbers = {cell.value for cell in square.cells() if cell.kind == "number"} or {0}
    whole = out_of or next((whole for whole in WHOLES if diagonal == {whole / 2}), 1)
    odd = [pair for pair, total in totals.items() if not adds_up(total, whole)]
    pair = max(odd or totals, key=totals.__getitem__, default=(0, 1))
    may_be_draws = square.stated and totals.get(pair, 0) < whole
    is_even = all(one == mirror for *_, one, mirror in square.pairs())
    if odd and is_even and max(numbers) < whole and not may_be_draws:
        sums = f"{square.pair(*pair)}, which add up to {square.shown(totals[pair])}"
        square.fault(*pair, f"every pair has the same win rate both ways: {sums}", MULTIPLIERS)
    # Whole numbers may be games won, unless they add up or the diagonal shows what is even.
    are_whole = max(numbers) > 2 and all(t.isdigit() for t in square.used if alone(t).value)
    shows_even = diagonal and 0 not in diagonal and (len(diagonal) == 1 or diagonal <= numbers)
    has_slips = 3 * len(odd) <= len(totals) and all(abs(totals[p] - whole) < whole / 2 for p in odd)
    if are_whole and not (square.stated or shows_even or (out_of and has_slips)):
        cause = f"the cells may be counts of games won, or multipliers: {square.pair(*pair)}"
        square.fault(*pair, cause, COUNTS, MULTIPLIERS, *[RATES] * (max(numbers) <= 100))
    square.offers += [COUNTS] if are_whole and not square.stated else []
