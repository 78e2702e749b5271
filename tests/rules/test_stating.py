"""The user says how a table is read, and janken asks where it would have to guess."""

import json
import random
import shlex
import zipfile
from itertools import combinations, permutations

import openpyxl
import pytest
import xlwt

from janken import InputError, Rules, RulesError
from janken.rules import Notice, Question
from tests.helpers import janken, janken_json, write
from tests.rules.test_never_misread import wins
from tests.rules.test_workbooks import saved
from tests.rules.written import AWKWARD, ORDINARY, records, rows_as_text

GAMES_WON = ",A,B,C / A,,60,450 / B,40,,2 / C,550,0,"
FROM_GAMES_WON = {("A", "B"): 0.2, ("B", "C"): 1, ("C", "A"): 0.1}
CYCLE = {("A", "B"): 1, ("B", "C"): 1, ("C", "A"): 1}
LOG = "day,home,away,outcome / 1,A,B,{0} / 2,A,B,{1} / 3,B,A,{2} / 4,B,C,{3} / 5,C,A,{4}"
FROM_LOG = {("A", "B"): 1 / 3, ("B", "C"): 1}
TYPES = "type,strong,weak,immune / A,B,C, / B,C,,A / C,,A,"


def read(lines, **reading):
    return Rules.parse_text(lines.replace(" / ", "\n"), **reading)


def question(lines, **reading):
    with pytest.raises(Question) as caught:
        read(lines, **reading)
    error = caught.value
    labels = [choice.label for choice in error.choices]
    assert "--" not in " ".join([error.text, *labels, *(fault.cause for fault in error.faults)])
    return error


@pytest.mark.parametrize(
    ("lines", "keywords", "expected"),
    [
        (GAMES_WON, {"cells": "counts"}, FROM_GAMES_WON),
        (GAMES_WON, {"cells": "multipliers"}, {("A", "B"): 20, ("B", "C"): 2, ("C", "A"): 100}),
        (",A,B / A,,13/7 / B,7/13,", {"cells": "counts"}, {("A", "B"): 0.3}),
        (
            ",A,B,C / A,,6/4,1/2 / B,4/6,,1/2 / C,2/1,2/1,",
            {"cells": "counts"},
            {("A", "B"): 0.2, ("C", "A"): 1 / 3, ("C", "B"): 1 / 3},
        ),
        ("Attacker →,A,B / A,1,2 / B,1,1", {"rows": "attack"}, {("A", "B"): 1}),
        ("Attacker →,A,B / A,1,2 / B,1,1", {"rows": "defend"}, {("B", "A"): 1}),
        (
            '{"damageTaken": {"A": {"A": 1, "B": 2}, "B": {"A": 1, "B": 1}}}',
            {"rows": "defend"},
            {("B", "A"): 1},
        ),
        (",A,B / A,,0.6 / B,,", {"cells": "rates"}, {("A", "B"): 0.2}),
        (",A,B / A,,3 / B,,", {"cells": "stakes"}, {("A", "B"): 3}),
        (",A,B / A,,3 / B,,", {"blank": "1"}, {("A", "B"): 2}),
        (",A,B / A,-1,+2 / B,-1,0", {"cells": "multipliers"}, {("A", "B"): 3}),
        (",A,B,C / A,,60%, / B,,,70% / C", {"blank": "50%"}, {("A", "B"): 0.2, ("B", "C"): 0.4}),
        (",A,B,Cost / A,,W,3 / B,L,,4", {"read": {"Cost": "skip"}}, {("A", "B"): 1}),
        (
            ",A,Blu,C / A,,W,L / Blue,L, / C,W,W",
            {"read": {"Blue": "Blu"}},
            {("A", "Blu"): 1, ("C", "A"): 1, ("C", "Blu"): 1},
        ),
        ("winner,loser / A,B / B,C", {"blank": "draw"}, {("A", "B"): 1, ("B", "C"): 1}),
        ("winner,loser / A,B / A,B / B,A", {"cells": "counts"}, {("A", "B"): 1 / 3}),
        (LOG.format("W", "L", "L", "W", "D"), {"cells": "counts"}, FROM_LOG),
        (LOG.format("A", "B", "A", "B", "draw"), {"cells": "counts"}, FROM_LOG),
        (LOG.format(1, 0, 0, 1, 0.5), {"cells": "counts"}, FROM_LOG),
        (
            "p,q,x,y / A,B,60,100 / B,C,2,2 / C,A,550,1000",
            {"columns": ["p", "q", "x", "games=y"]},
            FROM_GAMES_WON,
        ),
        (
            "p,q,x,y / A,B,6,4 / B,C,2,0 / C,A,11,9",
            {"columns": ["p", "q", "x", "y"]},
            FROM_GAMES_WON,
        ),
        (
            ",🔥,💧,🌿,⚡ / A,,W,L,D / B,,,W,D / C,,,,D / E,,,,D",
            {"read": {"🔥": "A", "💧": "B", "🌿": "C", "⚡": "E"}},
            CYCLE,
        ),
        (
            "deck,opponent,wins,games / A,B,,2 / B,C,2,2 / C,A,1,1",
            {"blank": "0"},
            {("B", "A"): 1, ("B", "C"): 1, ("C", "A"): 1},
        ),
        (
            '{"A": {"B": 9, "C": 0.5}, "B": {"C": 6}, "C": {}}',
            {"cells": "rates"},
            {("A", "B"): 8, ("C", "A"): 9, ("B", "C"): 2},
        ),
        (
            ",A,B,Total / A,0,1,-1 / B,-1,0,1 / Total,1,-1,0",
            {"read": {"Total": "'Total"}},
            {("A", "B"): 1, ("B", "Total"): 1, ("Total", "A"): 1},
        ),
        ("A defers to B", {"read": {"defers to": "lose"}}, {("B", "A"): 1}),
    ],
)
def test_a_question_offers_the_keywords_that_settle_it(lines, keywords, expected):
    assert keywords in [choice.keywords for choice in question(lines).choices]
    assert wins(read(lines, **keywords)) == expected


@pytest.mark.parametrize(
    ("lines", "keywords", "expected"),
    [
        (
            ",A,B,C / A,,+,/ / B,,,+ / C,+,immune,",
            {"read": {"+": 2, "/": 0.5, "IMMUNE": 0}, "blank": 1},
            CYCLE | {("B", "C"): 2, ("C", "A"): 1.5},
        ),
        (
            TYPES,
            {"read": {"strong": 2, "weak": 0.5, "immune": 0}, "blank": 1},
            {("A", "B"): 2, ("B", "C"): 1},
        ),
        (
            TYPES,
            {"read": {"strong": 2}, "blank": 1, "rows": "defend"},
            {("B", "A"): 1, ("C", "B"): 1},
        ),
        ("name,eats / A,B / B,C / C,A", {"read": {"eats": "win"}}, CYCLE),
        (
            '{"double": {"A": ["B"], "B": ["C"]}, "half": {"A": ["C"], "C": []}}',
            {"read": {"double": 2, "half": 0.5}, "blank": 1},
            CYCLE | {("C", "A"): 0.5},
        ),
    ],
)
def test_marks_and_headings_are_asked_for_by_name(lines, keywords, expected):
    offered = [
        c.keywords["read"] for c in question(lines).choices if c.is_open and "read" in c.keywords
    ]
    assert {mark.lower() for mark in keywords["read"]} <= {
        mark for each in offered for mark in each
    }
    assert wins(read(lines, **keywords)) == expected


@pytest.mark.parametrize(
    ("lines", "keywords", "expected"),
    [
        ("deck,opponent,wins,games / A,B,60,100 / B,C,2,2 / C,A,550,1000", {}, FROM_GAMES_WON),
        (",A,B / A,,57-53-5 / B,53-57-5,", {}, {("A", "B"): 4 / 115}),
        (",A,B / A,,6-4 / B,4-6,", {}, {("A", "B"): 2}),
        (",A,B / A,,6-4 / B,4-6,", {"cells": "counts"}, {("A", "B"): 0.2}),
        ("defender \\ attacker,A,B / A,1,2 / B,1,1", {"rows": "attack"}, {("A", "B"): 1}),
        ("loses to,beats,name / C,B,A / A,C,B / B,A,C", {}, CYCLE),
        ("player1,player2,winner / A,B,A / C,B,B / A,C,C", {}, CYCLE),
        ("deck,opponent,wins,losses / A,B,1,0", {}, {("A", "B"): 1}),
        (LOG.format("W", "L", "L", "W", "D"), {"columns": "home,away,outcome"}, FROM_LOG),
        ("p1,p2,wins_a,wins_b / A,B,1,0 / B,C,2,0 / A,C,0,1 /  / name,elo / A,1500", {}, CYCLE),
        ('"A",\t"B",\t"W" / "B",\t"C",\t"W" / "C",\t"A",\t"W"', {"columns": "1,2,3"}, CYCLE),
        ("id,winner,loser / 1,A,B / 2,B,C / 3,C,A", {}, CYCLE),
        (
            "type_id,target_id,factor / 1,1,100 / 1,2,200 / 2,1,50 / 2,2,100",
            {},
            {("1", "2"): 150},
        ),
        ("A,B,6,4 / B,C,2,0 / C,A,11,9", {"columns": "1,2,3,4"}, FROM_GAMES_WON),
        ("attacker,defender,old,new / A,B,W,L", {"columns": "2, Attacker, 3"}, {("B", "A"): 1}),
        (
            '{"A": {"B": 5, "C": 0.5}, "B": {"C": 5}, "C": {}}',
            {},
            {("A", "B"): 4, ("B", "C"): 4, ("C", "A"): 0.5},
        ),
        (
            '{"A": {"B": {"wins": 3, "games": 4}}, "B": {"A": {"wins": 1, "games": 4}}}',
            {},
            {("A", "B"): 0.5},
        ),
        (
            '{"A": [{"vs": "B", "win_rate": 0.6}, {"vs": "C", "win_rate": 1}],'
            ' "B": [{"vs": "C", "win_rate": 0.5}], "C": []}',
            {},
            {("A", "B"): 0.2, ("A", "C"): 1},
        ),
        (',A,B / A,"(5, 5)","(6, 4)" / B,"(4, 6)","(5, 5)"', {}, {("A", "B"): 2}),
        (
            "shapes: Human, Rock, Well, Snake / Rock beats Human and Snake"
            " / Well beats Human, Rock and Snake / Snake beats Human",
            {},
            dict.fromkeys(
                [
                    ("Rock", "Human"),
                    ("Rock", "Snake"),
                    ("Well", "Human"),
                    ("Well", "Rock"),
                    ("Well", "Snake"),
                    ("Snake", "Human"),
                ],
                1,
            ),
        ),
        (
            "Snake puts out Lizard / Rock > Well / Rock is covered by Paper / Well > Paper by 2"
            " / otherwise, a draw",
            {},
            {
                ("Snake", "Lizard"): 1,
                ("Rock", "Well"): 1,
                ("Paper", "Rock"): 1,
                ("Well", "Paper"): 2,
            },
        ),
    ],
)
def test_what_is_read(lines, keywords, expected):
    assert wins(read(lines, **keywords)) == expected


@pytest.mark.parametrize(
    ("lines", "keywords", "cause"),
    [
        (
            "a,b,floor,games,a win rate,b win rate / X,Y,10,70,30 / Y,Z,10,60,40 / Z,X,10,55,45",
            {},
            "every row is a cell short of the headings",
        ),
        ("p,q,x", {"columns": "1,2,3"}, "at least 2 shapes"),
        ("1,1,100 / 1,2,200 / 2,1,50 / 2,2,100", {}, "--columns A,B,RESULT"),
        (",A,B,C / A,60%,70% / B,40%,55% / C,30%,45%", {}, "short of cells"),
        (
            ',Yield,Dare / Yield,"(0, 0)","(-1, 1)" / Dare,"(1, -1)","(-10, -10)"',
            {},
            "not zero-sum",
        ),
        (",A,B,C / A,,60%,60% / B,60%,,60% / C,60%,60%,", {}, "add up to 120%"),
        (",A,B,C / A,,60%,60% / B,60%,,60% / C,60%,60%,", {"cells": "rates"}, "add up to 120%"),
        (",A,B,C / A,0.5,0.7,0.4 / B,0.7,0.5,0.5 / C,0.4,0.5,0.5", {}, "add up to 1.4"),
        (",A,B / A,,6-4-0 / B,6-4-0,", {}, "contradict"),
        (",A,B / A,,3-7-0 (70%) / B,,", {}, "rate that does not go with"),
        (",A,B / A,,2024-06-04 / B,4-6,", {"cells": "counts"}, "is a date"),
        (",A,B / A,,60% / B,40%,", {"cells": "counts"}, "no counts"),
        (",A,B / A,,160% / B,40%,", {"cells": "rates"}, "between 0 and 100%"),
        (",A,B / A,,W / B,L,", {"cells": "rates"}, "does not go with the rates"),
        (",A,B / A,,+ / B,1,", {"read": {"+": "lots"}}, "given a value that is not a result"),
        (",A,B,C / A,,+,- / B,,,0 / C,0,0,", {}, "contradict"),
        ("deck,opponent,wins,games / A,B,6,4 / B,C,1,2 / C,A,1,2", {}, "cannot be counted"),
        ("p,q,x / A,B,W / B,C,W", {"columns": "p,q,y"}, "among the columns 'p', 'q' and 'x'"),
        ("winner,loser / A,B", {"rows": "defend"}, "'rows' is stated, but"),
        ('a = ["b"] / b = []', {"cells": "rates"}, "'cells' is stated, but"),
    ],
)
def test_a_fault(lines, keywords, cause):
    with pytest.raises(RulesError, match=cause):
        read(lines, **keywords)


@pytest.mark.parametrize(
    "keywords",
    [
        {"rows": "up"},
        {"cells": 1.5},
        {"columns": "a,b"},
        {"blank": []},
        {"read": {"x": ""}},
        {"table": True},
    ],
)
def test_a_bad_keyword(keywords):
    with pytest.raises(InputError, match=f"{next(iter(keywords))} takes"):
        read(GAMES_WON, **keywords)
    with pytest.raises(InputError, match="may state"):
        Rules.from_table("ab", [[0, 1], [-1, 0]], {"colour": "red"})


def test_counts_are_kept_and_a_pair_with_no_games_is_named():
    rows = "deck1,deck2,wins,losses,draws / A,B,3,1,1 / B,A,1,2,0 / A,B,1,0,0 / B,C,0,2,0"
    rules = read(rows)
    assert (rules.table.kind, rules.stake("B", "A")) == ("win rates", pytest.approx(4 / 9))
    assert rules.table.wins == ((0, 6, 0), (2, 0, 0), (0, 2, 0))
    assert rules.table.draws == ((0, 1, 0), (1, 0, 0), (0, 0, 0))
    assert "Took the pairs with no games for even: 'A' against 'C'." in rules.notices


def test_a_winner_given_as_a_number_may_be_either_side():
    log = "p1,p2,winner / A,B,1 / A,B,1 / C,B,2 / C,A,1"
    offered = [choice.keywords for choice in question(log, cells="counts").choices]
    assert {"read": {"2": ""}} in offered
    assert wins(read(log, cells="counts", read={"1": "win", "2": "lose"})) == CYCLE


def test_games_that_are_told_from_both_sides_count_once():
    assert read("deck1,deck2,wins,losses / A,B,6,4 / B,A,4,6").table.wins == ((0, 6), (4, 0))
    assert read(",A,B / A,,6-4-0 / B,4-6-0,", rows="defend").table.wins == ((0, 4), (6, 0))


def test_a_line_about_blanks_has_one_notice():
    notices = read(",A,B,C / A,,60%, / B,40%,,70% / C,,30%, / blank = 50%").notices
    assert notices[1:] == ("Took blanks, dashes and missing pairs for '50%'.",)


def test_the_notice_names_the_flag_that_would_change_it():
    (notice,) = read(",A,B / A,,6-4 / B,4-6,").notices
    assert isinstance(notice, Notice)
    assert [choice.flags for choice in notice.choices] == ["--rows defend", "--cells counts"]
    assert all(choice.flags in notice for choice in notice.choices)
    assert "--" not in notice.text


def test_the_flags_in_a_message_can_be_pasted(folder):
    name = write("my log.csv", "it's,$(them),x y,-n\nA,B,6,4\nB,C,2,0\nC,A,11,9")
    offers = janken("rules", name, status=1).stderr.splitlines()
    flags = shlex.split(next(line for line in offers if "and losses" in line).partition(": ")[2])
    write("game.toml", janken("rules", name, *flags, "--as", "toml").stdout)
    assert wins(Rules.load("game.toml")) == FROM_GAMES_WON
    assert "janken rules 'my log.csv' --as toml" in janken("types", name, status=1).stderr
    name = write("marks.csv", ",A,B\nA,,+\nB,-,")
    shown = janken_json("rules", name, "--read", "+=2", "--read", "-=0.5", "--rows", "defend")
    assert "'B' beats 'A' by 1.5" in shown["notices"][0]


def test_a_formula_with_a_dummy_result_was_never_calculated(folder):
    book = openpyxl.Workbook()
    for row in [[None, "A", "B"], ["A", 0.5, 0.6], ["B", "=1-C2", 0.5]]:
        book.active.append(row)
    with zipfile.ZipFile(saved(book)) as source, zipfile.ZipFile("book.xlsx", "w") as copy:
        for name in source.namelist():
            part = source.read(name).replace(b"<v />", b"<v>0</v>").replace(b"<v></v>", b"<v>0</v>")
            copy.writestr(name, part)
    assert b"</f><v>0</v>" in zipfile.Path("book.xlsx", "xl/worksheets/sheet1.xml").read_bytes()
    sheet = (old := xlwt.Workbook()).add_sheet("s")
    for place, value in enumerate([None, "A", "B", "A", 0.5, 0.6, "B", xlwt.Formula("1-C2"), 0.5]):
        sheet.write(*divmod(place, 3), value)
    for source in ("book.xlsx", saved(old)):
        with pytest.raises(RulesError, match="a formula in B3', which was never calculated"):
            Rules.load(source)


def test_half_a_workbook_of_percentages():
    book = openpyxl.Workbook()
    for row in [[None, "A", "B"], ["A", None, 0.6], ["B"]]:
        book.active.append(row)
    book.active["C2"].number_format = "0%"
    with pytest.raises(Question, match="--cells rates"):
        Rules.load(saved(book))
    assert wins(Rules.load(saved(book), cells="rates")) == {("A", "B"): 0.2}


def drawn_cells(chance, names):
    """Texts by pair, the keywords that describe them, each stake, and if half of them will do."""
    kind = chance.choice(["multipliers", "rates", "counts", "records", "stakes"])
    scale = chance.choice([[0, 0.5, 1, 2], [0, 50, 100, 200], [0.75, 1, 1.5, 5], range(1, 600)])
    whole, sign = chance.choice([(1, ""), (10, ""), (100, ""), (100, "%")])
    texts, stakes = {}, {}
    for number, (a, b) in enumerate(combinations(names, 2)):
        won, lost, drawn = chance.randint(3, 90), chance.randint(0, 400), chance.randint(0, 9)
        if kind == "multipliers":
            one, other = chance.sample(scale, 2) if number else (scale[-1], scale[1])
            cells, stake = (one, other), one - other
        elif kind == "rates":
            rate = chance.randint(1, 19) / 20 if number else 0.9
            cells = f"{rate * whole:g}{sign}", f"{(1 - rate) * whole:g}{sign}"
            stake = (2 * rate - 1) * (1 if sign else whole)
        elif kind == "counts":
            cells, stake = (won, lost), (won - lost) / (won + lost)
        elif kind == "records":
            cells = f"{won}-{lost}-{drawn}", f"{lost}-{won}-{drawn}"
            stake = (won - lost) / (won + lost + drawn)
        else:
            stake = chance.choice([-3, -1, 1, 2.5, 40])
            cells = f"{stake:+}", f"{-stake:+}"
        texts[a, b], texts[b, a] = map(str, cells)
        stakes[a, b], stakes[b, a] = stake, -stake
    keywords = {"cells": kind.replace("records", "counts")}
    if kind == "multipliers" and chance.random() < 0.3:
        keywords["blank"] = str(scale[2])
        texts = {pair: text for pair, text in texts.items() if text != keywords["blank"]}
    if kind not in ("multipliers", "counts") and chance.random() < 0.4:
        texts = {pair: texts[pair] for pair in combinations(names, 2)}
    return texts, keywords, {pair: pytest.approx(s) for pair, s in stakes.items() if s > 1e-9}


def drawn_table(chance):
    names = chance.sample(chance.choice([ORDINARY, ORDINARY + AWKWARD[3:13]]), chance.randint(3, 6))
    texts, keywords, expected = drawn_cells(chance, names)
    layout = chance.choice(["square", "turned", "list", "keyed"])
    keywords["rows"] = "defend" if layout == "turned" else "attack"
    if layout == "list":
        rows = [[a, "x", b, texts.get((a, b), "")] for a, b in permutations(names, 2)]
        written = records(chance, ["first", "note", "second", "figure"], rows)
        return written, keywords | {"columns": "first,second,figure"}, expected
    if layout == "keyed":
        data = {a: {b: texts[a, b] for b in names if (a, b) in texts} for a in names}
        return json.dumps(data), keywords, expected
    way = -1 if layout == "turned" else 1
    rows = [[a, *(texts.get((a, b)[::way], "") for b in names)] for a in names]
    corner = chance.choice(["Attacker →", "Defending"]) if layout == "turned" else ""
    return rows_as_text(chance, [[corner, *names], *rows]), keywords, expected


@pytest.mark.parametrize("start", range(0, 400, 50))
def test_tables_load_with_their_flags_and_are_never_misread_without(start):
    for seed in range(start, start + 50):
        written, keywords, expected = drawn_table(random.Random(seed))
        assert wins(Rules.parse_text(written, **keywords)) == expected, (written, keywords)
        try:
            rules = Rules.parse_text(written)
        except RulesError:
            continue
        assert wins(rules) == expected, written


@pytest.mark.parametrize(
    ("table", "columns"),
    [(GAMES_WON, None), ("a,b,wins,losses / A,B,60,40 / A,C,450,550 / B,C,2,0", "a,b,wins,losses")],
)
@pytest.mark.parametrize(
    "ranking",
    [
        "Final ranking: / Rank,Name,Won / 1,C,550 / 2,A,510 / 3,B,42",
        "rank,name,wins,losses / ,C,550,452 / ,A,510,590 / ,B,42,60",
        "Name,Rate,Won,Lost / C,54.9%,550,452 / A,46.4%,510,590 / B,41.2%,42,60",
    ],
)
def test_a_ranking_below_the_table_is_left_out_and_named(table, columns, ranking):
    rules = read(f"{table} /  / {ranking}", cells="counts", columns=columns)
    assert wins(rules) == pytest.approx(FROM_GAMES_WON)
    assert "the text on line 6" in rules.notices[-1]


def test_an_empty_line_ends_no_table_that_goes_on():
    spaced = "a,b,wins,losses /  / A,B,60,40 /  / B,C,2,0 /  / C,A,550,450"
    assert wins(read(spaced)) == pytest.approx(FROM_GAMES_WON)
    with pytest.raises(RulesError, match="this row needs"):
        read("a,b,wins,losses / A,B,60,40 /  / Week 2 / B,C,2,0 / C,A,550,450")
    with pytest.raises(RulesError, match="'E' has no column"):
        read(",A,B /  / A,,W /  / B,L, /  / E,W,L")


def test_a_name_that_is_cut_short_can_be_settled_either_way():
    choices = question(",A,B,Agent-10 / A,,W,L / B,L,,W / Agent-100,W,L,").choices
    offered = [choice.keywords["read"] for choice in choices]
    assert {"Agent-10": "Agent-100"} in offered and {"Agent-100": "Agent-10"} in offered


def test_winners_and_losers_may_have_their_counts_beside_them():
    lines = "winner,loser,winner_wins,loser_wins / A,B,60,40 / B,C,2,0 / C,A,550,450 / A,A,7,7"
    assert wins(read(lines)) == wins(read(lines, cells="counts")) == pytest.approx(FROM_GAMES_WON)


def test_a_winner_that_is_a_number_is_asked_about():
    lines = "botA,botB,winner / A,B,1 / B,A,2 / B,C,1 / C,B,2 / A,C,2 / C,A,1"
    assert {"read": {"2": ""}} in [choice.keywords for choice in question(lines).choices]
    assert wins(read(lines, read={"1": "win", "2": "lose"}, cells="counts")) == CYCLE


def test_a_slip_in_a_list_of_names_can_be_stated():
    lines = "name,beats / Ant,Bees / Bee,Cat / Cat,Ant"
    assert {"read": {"Bees": ""}} in [choice.keywords for choice in question(lines).choices]
    assert read(lines, read={"Bees": "Bee"}).who_wins("Bee", "Ant") == "win"


def test_rows_with_no_names_are_in_the_order_of_the_columns():
    rules = read("A,B,C / 1,2,1 / 1,1,2 / 2,1,1")
    assert wins(rules) == CYCLE and "no names for the rows" in rules.notices[-1]
