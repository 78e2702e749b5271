"""From a square of cells to a table in its own units. There is a function for each kind of cell.

A row's stake over a column is its cell less the mirror cell, unless one cell tells the whole
result, as a word, a signed number or a score does.
"""

from collections import Counter
from operator import add

from janken.rules.formats.cells import BLANK, DRAW, Cell, alone, faulty, record_of
from janken.rules.formats.draft import Draft
from janken.rules.formats.grids import Grid, Place, Square
from janken.rules.questions import COUNTS, MULTIPLIERS, RATES, STAKES
from janken.rules.spelling import fold
from janken.rules.table import WHOLES, Kind, Table, adds_up, are_marks, as_matrix, less, whole_of
from janken.text import quote, some

_NOISE = 1e-13  # of the largest cell
_KINDS = ["word", "mark", "number", "score", "payoff", "record"]
_MAY_HOLD = {"multipliers": ["number"], "rates": ["number", "score", "record"]}
_EXES = ("x", "\xd7")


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
