"""A file gives the game that its author meant, or a fault. A slash stands for a line's end."""

import io
import json
import random
from itertools import permutations

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from janken import Rules, RulesError
from janken.text import decode_file
from tests.helpers import cycle_of, janken, janken_json, write
from tests.rules.test_workbooks import ROWS, ods, saved, xlsx
from tests.rules.written import AWKWARD, FORMS, ORDINARY

CLASSIC = "Rock crushes Scissors / Paper covers Rock / Scissors cut Paper"
THREE = {("Rock", "Scissors"): 1, ("Paper", "Rock"): 1, ("Scissors", "Paper"): 1}
RPSLS = ["Rock beats Scissors and Lizard", "Paper beats Rock and Spock"]
RPSLS += ["Scissors beats Paper and Lizard", "Lizard beats Spock and Paper"]
RPSLS += ["Spock beats Scissors and Rock"]


def read(lines):
    return Rules.parse_text(lines.replace(" / ", "\n"))


def wins(rules):
    pairs = permutations(rules.shapes, 2)
    return {(w, x): pytest.approx(rules.stake(x, w)) for w, x in pairs if rules.stake(x, w) > 0}


@pytest.mark.parametrize(("pool", "most_refused"), [(ORDINARY, 0), (ORDINARY[:3] + AWKWARD, 15)])
def test_random_games_in_every_form(pool, most_refused):
    refused = []
    for seed in range(500):
        chance = random.Random(seed)
        game, worth, written = chance.choice(FORMS)(chance, pool)
        try:
            rules = Rules.parse_text(written)
        except RulesError as error:
            refused.append(f"{written}\n{error}")
            continue
        assert set(rules.shapes) == set(game.names), written
        assert wins(rules) == {(w, x): stake * worth for w, x, stake in game.wins()}, written
    assert len(refused) <= most_refused, refused[0]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            ",Tree,Rock,Human / Tree,,Tree wins,Human wins / Rock,,,Rock wins / Human,,,",
            {("Tree", "Rock"): 1, ("Human", "Tree"): 1, ("Rock", "Human"): 1},
        ),
        (
            ",a,Neutral,D / a,,Neutral,a / Neutral,,,D / D",
            {("Neutral", "a"): 1, ("a", "D"): 1, ("D", "Neutral"): 1},
        ),
        (",a,Player / a,,Player wins / Player,,", {("Player", "a"): 1}),
        (",1,2,3 / 1,,2,1 / 2,2,,3 / 3,1,3,", {("2", "1"): 1, ("1", "3"): 1, ("3", "2"): 1}),
        (",a,b,D / a,D,W,D / b,L,D,W / D,D,L,D", {("a", "b"): 1, ("b", "D"): 1}),
        (
            "shapes: Fire Mage, Ice Mage, Dark Knight / Fire Mage beats Ice Mage / Ice Mage beats "
            "Dark Knight / Dark Knight beats Fire Mage",
            {
                ("Fire Mage", "Ice Mage"): 1,
                ("Ice Mage", "Dark Knight"): 1,
                ("Dark Knight", "Fire Mage"): 1,
            },
        ),
        (
            f"Dynamite blasts Twig / {CLASSIC} / otherwise, a draw",
            THREE | {("Dynamite", "Twig"): 1},
        ),
        (
            f"{CLASSIC} /  / Have fun. / Tell a friend. / Well swallows Rock. / otherwise, a draw",
            THREE | {("Well", "Rock"): 1},
        ),
        (f"{CLASSIC} /  / Built with: / - Python / otherwise, a draw", THREE),
        (
            f"{CLASSIC} /  / Well is weak against Twig /  / otherwise, a draw",
            THREE | {("Twig", "Well"): 1},
        ),
        (f"Players choose Rock, Paper or Scissors at the same time. /  / {CLASSIC}", THREE),
        (f"Players choose Rock, Paper or Scissors. /  / {CLASSIC} /  / Built with Python", THREE),
        (
            f"{CLASSIC} / Well beats Rock and Scissors, loses to Paper, and ties with itself",
            THREE | {("Well", "Rock"): 1, ("Well", "Scissors"): 1, ("Paper", "Well"): 1},
        ),
        ("A is weak against D (D wins) / otherwise, a draw", {("D", "A"): 1}),
        (
            f"Rock = Well / {CLASSIC} / Well beats Paper and Scissors",
            THREE | {("Well", "Paper"): 1, ("Well", "Scissors"): 1},
        ),
        (",Rock,Paper,Scissors / Rock,,Paper,Rock / Paper,,,Scissors", THREE),
        (",Rock,Paper / Rock,, / Paper,Paper, / Scissors,Rock,Scissors", THREE),
        (",a,b,c / a,0.5,0.7,0.5 / b,,0.5,0.4 / c,,,0.5", {("a", "b"): 0.4, ("c", "b"): 0.2}),
        (",a,b / a,5.55e-17,1 / b,-1.0000000000000002,0", {("a", "b"): 1}),
        (",a,b / a,mirror,6-3-1 (60%) / b,,mirror", {("a", "b"): 0.3}),
        ('{"r": {"r": 0, "p": -1}, "p": {"r": 1, "p": 0}}', {("p", "r"): 1}),
        ('{"types": ["a", "b"], "chart": [[1, 2], [0.5, 1]]}', {("a", "b"): 1.5}),
        (
            '[{"name": "a", "damage": {"a": 1, "b": 2}},{"name": "b", "damage": {"a": 1, "b": 1}}]',
            {("a", "b"): 1},
        ),
        ('{"a": {"defeats": ["b, c"]}, "b, c": {"defeated_by": ["a"]}}', {("a", "b, c"): 1}),
        (
            '[[wins]] / winner = "a" / loser = "b" / [[wins]] / winner = "a" / loser = "b"',
            {("a", "b"): 1},
        ),
        ("deck2,deck1,wins,losses / a,b,3,1 / a,c,1,1 / b,c,2,2", {("b", "a"): 0.5}),
        ("2 = strong; blank = 1 / ,a,b / a,,2 / b,,", {("a", "b"): 1}),
    ],
)
def test_what_was_meant(lines, expected):
    assert wins(read(lines)) == expected


def test_sentences_in_any_order_are_no_table():
    assert {len(wins(Rules.parse_text("\n".join(order)))) for order in permutations(RPSLS)} == {10}


def test_numbered_shapes_keep_their_stakes():
    rules = Rules.load("cycle:5")
    assert Rules.parse_text(rules.to_text("csv")).payoffs == rules.payoffs


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (f"{CLASSIC} /  / Well beats: / - Rock / - Paper / otherwise, a draw", "not a rule"),
        (f"{CLASSIC} /  / Big Well swallows Rock /  / otherwise, a draw", "in quotes"),
        (f"{CLASSIC} / Rock beats Well and Big Twig / otherwise, a draw", "in quotes"),
        (f"{CLASSIC} / Scissors crumbles under Well", "two ways"),
        (f"{CLASSIC} / Scissors shatter against Well", "two ways"),
        (f"{CLASSIC} / Well beats Rock (five points)", "write a stake as 'by 3'"),
        (f"{CLASSIC} / Well beats Rock by 2 million", "write a stake as 'by 3'"),
        (f"{CLASSIC} / Well beats Rock (big time)", "change its meaning"),
        (f"{CLASSIC} / Well beats Rock at night", "change its meaning"),
        (
            f"{CLASSIC} /  / Well beats Rock whenever the moon is full and high",
            "change its meaning",
        ),
        (";a;b;c / a;0;1.000;500 / b;-1.000;0;250 / c;-500;-250;0", "thousands or decimals"),
        ("0,0,0,0 / 0,0,1,-1 / 0,-1,0,1 / 0,1,-1,0", "has no names"),
        ("1,2,0.5 / 0.5,1,2 / 2,0.5,1", "has no names"),
        (",x,y / x,, / y,x,", "a winner or a value"),
        (",a,b,Draw / a,,Draw,Draw / b,,,b / Draw", "a winner or a value"),
        (",a,b / a,,+50% / b,-25%,", "--cells multipliers"),
        (",Cloth,Mail / Sword,2,1 / Bow,1,0.5", "both sides must choose from one list"),
        ('{"a": {"beats": [{"name": "b"}]}, "b": []}', "must list names alone"),
        ('{"damageTaken": {"a": {"a": 1, "b": 2}, "b": {"a": 1, "b": 1}}}', "may mean"),
        ('[{"id": 1}, {"id": 2}]', "or list objects with the keys"),
        ("a,b,x,y / p,q,1,2 / q,r,3,4 / p,r,5,6", "--columns a,b,x,y"),
        ("name,beats,immune to / a,b,c / b,c, / c,a,", "the lists under 'immune to'"),
    ],
)
def test_a_fault_says_what_to_change(lines, cause):
    with pytest.raises(RulesError, match=cause):
        read(lines)


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        (",a,b,c / a,,57.3%,57.3% / b,57.3%,,57.3% / c,57.3%,50%,", "add up to 114.6%"),
        (",a,b,c / a,,60-40,4-6 / b,,,60-40 / c", "do not add up to 100"),
        ("Season 2 / ,a,b,Tier / a,,W,S / b,,,A", "the column 'Tier' and the text on line 1"),
    ],
)
def test_a_notice(lines, warning):
    assert warning in " ".join(read(lines).notices)


def sheet_with(change):
    book = openpyxl.Workbook()
    for row in [[None, "a", "b", "c"], ["a", None, 1, None], ["b", None, None, 1], ["c", 1]]:
        book.active.append(row)
    change(book)
    return saved(book)


@pytest.mark.parametrize(("value", "said"), [("#REF!", "an error"), ("=1+0", "never calculated")])
def test_a_cell_with_no_value_is_named(value, said):
    with pytest.raises(RulesError, match=f"row 'a', column 'c' holds .* D2', which .*{said}"):
        Rules.load(sheet_with(lambda book: book.active.cell(2, 4, value)))


def test_an_error_in_the_older_workbooks():
    book = xlwt.Workbook()
    sheet = book.add_sheet("s")
    for row, column, value in [(0, 1, "a"), (0, 2, "b"), (1, 0, "a"), (2, 0, "b"), (1, 2, 1)]:
        sheet.write(row, column, value)
    sheet.row(2).set_cell_error(1, "#REF!")
    with pytest.raises(RulesError, match="#REF! in B3"):
        Rules.load(saved(book))
    book = opendocument.load(ods({"s": [[None, "a", "b"], ["a", None, 1], ["b", None]]}))
    book.getElementsByType(table.TableCell)[-1].setAttribute("formula", "of:=1")
    with pytest.raises(RulesError, match="a formula in B3"):
        Rules.load(saved(book))


def test_a_merged_value_counts_for_all_its_cells():
    def merge(book):
        book.active["B4"] = None
        book.active.merge_cells("C2:D2")

    expected = {("a", "b"): 1, ("a", "c"): 1, ("b", "c"): 1}
    assert wins(Rules.load(sheet_with(merge))) == expected
    rows = [[None, "a", "b", "c"], ["a", None, 1, None], ["b", None, None, 1], ["c"]]
    book = opendocument.load(ods({"s": rows}))
    book.getElementsByType(table.TableCell)[6].setAttribute("numbercolumnsspanned", 2)
    assert wins(Rules.load(saved(book))) == expected


def test_noise_and_a_huge_sheet_beside_the_table():
    def add(book):
        book.active["B3"], book.active["C2"] = 5.55e-17, 0
        book.active["D2"] = book.active["C4"] = -1
        book.create_sheet("data")["XFD99999"] = 1
        book["data"].sheet_state = "hidden"

    assert wins(Rules.load(sheet_with(add))) == {("b", "c"): 1, ("c", "a"): 1}
    book = opendocument.load(ods({"s": ROWS}))
    book.spreadsheet.addElement(huge := table.Table(name="data"))
    huge.addElement(row := table.TableRow(numberrowsrepeated=16_000))
    row.addElement(cell := table.TableCell(numbercolumnsrepeated=16_000, valuetype="string"))
    cell.addElement(text.P(text="x"))
    with pytest.raises(RulesError, match="3,000,000 cells at most"):
        Rules.load(saved(book))


@pytest.mark.parametrize("pick", ["old", "2", 2])
def test_a_table_is_picked_by_its_name_or_number(folder, pick):
    old = [[None, "x", "y"], ["x", None, "W"], ["y", "L"]]
    page = (
        "# New\n|  | a | b |\n| a | | W |\n| b | | |\n\n# Old\n| | x | y |\n| x | | W |\n| y | | |"
    )
    stacked = "New\n,a,b\na,,W\nb,,\n\nOld\n,x,y\nx,,W\ny,,"
    assert Rules.load(xlsx({"New": ROWS, "Old": old}), table=pick).shapes == ("x", "y")
    for name in (write("page.md", page), write("stacked.csv", stacked)):
        assert janken_json("rules", name, "--table", pick)["shapes"] == ["x", "y"]
        assert "pick 1 ('New') or 2 ('Old')" in janken("rules", name, "--table=3", status=1).stderr


def test_limits():
    names = [f"s{number}" for number in range(1001)]
    settings = '"$schema" = "x"\n"$unlisted" = "draw"\n'
    assert len(Rules.parse_text(settings + "".join(f"{n} = []\n" for n in names)).shapes) == 1001
    five = Rules.load("rpsls")
    for written in (*map(five.to_text, ("toml", "json", "csv")), "\n".join(RPSLS)):
        assert Rules.parse_text(written, most_shapes=5).shapes
        with pytest.raises(RulesError, match="limit of 4 shapes"):
            Rules.load(io.BytesIO(written.encode()), most_shapes=4)
    with pytest.raises(RulesError, match="limit of 4 shapes"):
        Rules.from_dict("cycle:5", most_shapes=4)


def test_pairs_keep_their_order_and_may_not_repeat():
    pairs = json.loads(json.dumps(list(cycle_of(["3", "1", "2"]).items())))
    assert Rules.from_dict(pairs).shapes == ("3", "1", "2")
    with pytest.raises(RulesError, match="given twice"):
        Rules.from_dict([*pairs, pairs[0]])


def test_decoding_asks_no_detector(monkeypatch):
    monkeypatch.setattr("bs4.dammit._chardet_dammit", lambda data: "cp1251")
    assert decode_file(b"gar\x8don").text == "garçon"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("B > A / C beats B / A beats C", {("B", "A"): 1, ("C", "B"): 1, ("A", "C"): 1}),
        (
            "shapes: Ox, Ant, Bee, Cat / Ant bites Ox / Bee stings Ox / Cat > Ox / the rest draw",
            {("Ant", "Ox"): 1, ("Bee", "Ox"): 1, ("Cat", "Ox"): 1},
        ),
    ],
)
def test_sentences_that_resemble_something_else(lines, expected):
    assert wins(read(lines)) == expected


def test_a_plain_table_has_one_notice():
    assert len(read(",a,b / a,0,1 / b,-1,0").notices) == 1


def test_a_list_that_tells_each_win_twice_has_forgotten_no_pair():
    rules = read("name,strong vs,weak to / a,b, / b,c,a / c,,b")
    assert wins(rules) == {("a", "b"): 1, ("b", "c"): 1}
    assert "missing pairs for 'draw'" in " ".join(rules.notices)
    with pytest.raises(RulesError, match="--blank draw"):
        read("name,strong vs,weak to / a,b, / b,c,a / c,,")


def test_a_note_may_give_the_default():
    pairs = '[{"attacking": "a", "defending": "b", "multiplier": 2},'
    pairs += '{"attacking": "b", "defending": "c", "multiplier": 0.5}]'
    rules = read(f'{{"about": "Types. Unlisted pairs default to 1.0x.", "chart": {pairs}}}')
    assert wins(rules) == {("a", "b"): 1, ("c", "b"): 0.5}
    with pytest.raises(RulesError, match="--blank 1"):
        read(f'{{"chart": {pairs}}}')
    assert wins(read(f'{{"blank": 1, "chart": {pairs}}}')) == wins(rules)


def test_a_key_that_lists_shapes_but_no_winner_is_named():
    with pytest.raises(RulesError, match="the lists under 'effective'"):
        read('[{"name": "a", "effective": ["b"]}, {"name": "b", "effective": []}]')


def test_keyed_multipliers_may_leave_the_ones_out():
    text = '[a] / name = "a" / b = 1.5 / [b] / name = "b" / a = 0.5 / c = 2'
    text += ' / [c] / name = "c" / a = 2'
    rules = read(text)
    assert wins(rules) == {("a", "b"): 1, ("b", "c"): 1, ("c", "a"): 1}
    assert "Took blanks, dashes and missing pairs for '1'." in rules.notices
    with pytest.raises(RulesError, match="is blank"):
        read(text.replace("c = 2", "c = 1"))
