import io

import numpy as np
import pytest

from janken import Rules, RulesError
from tests.helpers import write

NAMES = ("Rock", "Paper", "Scissors")


def table(win, lose, same="", corner="", delimiter=","):
    rows = [[corner, *NAMES]]
    rows += [["Rock", same, lose, win], ["Paper", win, same, lose], ["Scissors", lose, win, same]]
    return "\n".join(delimiter.join(row) for row in rows) + "\n"


def stakes(rules):
    """Paper's stake over rock, scissors' over paper, and rock's over scissors."""
    assert len(rules.shapes) == 3
    return [rules.stake(NAMES[i], NAMES[(i + 1) % 3]) for i in range(3)]


def faults(text):
    with pytest.raises(RulesError) as caught:
        Rules.parse_text(text)
    return caught.value.faults


@pytest.mark.parametrize("delimiter", ["\t", ";", "|"])
@pytest.mark.parametrize(
    ("win", "lose", "same", "stake"),
    [
        ("1", "-1", "0", 1),
        ("+2.5", "\u22122.5", "\u2014", 2.5),
        ("3", "", "", None),
        ("+3", "", "", 3),
        ("", "-3", "", 3),
        ("win", "lose", "draw", 1),
        ("W", "L", "D", 1),
        ("Win!", "", "tie", 1),
        ("", "loss", "-", 1),
        ("You win", "Computer wins", "Tie", 1),
        ("x", "", "", 1),
        ("✓", "", "x", 1),
        ("✔️", "❌", "", 1),
        ("✓", "x", "", 1),
        ("○", "\xd7", "△", 1),
        ("TRUE", "FALSE", "FALSE", 1),
        ("1", "0", "0", 1),
        ("1", "", "", 1),
        ("1", "0", "½", 1),
        ("2", "0.5", "1", 1.5),
        ("2\xd7", "½", "1\xd7", 1.5),
        ("x2", "1/2", "x1", 1.5),
        ("1½", "¼\xd7", "1", 1.25),
        ("2", "0,5", "1", 1.5),
        ("200%", "50%", "100%", 1.5),
        ("200%", "", "100%", None),
        ("60%", "40%", "50%", 0.2),
        ("62,5 %", "", "", 0.25),
        ("0.6", "0.4", "0.5", 0.2),
        ("0.6", "", "0.5", 0.2),
        ("0.6", "", "", None),
        ("6", "4", "-", 2),
        ("6-4", "4-6", "5-5", 2),
        ("5,5:4,5", "", "", 1),
        ("55/45", "45/55", "", 10),
        ("(1, -1)", "(-1, 1)", "(0, 0)", 1),
        ("1,-1", "-1,1", "0,0", 1),
        ("1.000,5", "-1\xa0000,5", "0", 1000.5),
        ("1,000.5", "-1,000.5", "0", 1000.5),
    ],
)
def test_cells(win, lose, same, stake, delimiter):
    text = table(win, lose, same, delimiter=delimiter)
    if stake is None:
        assert [fault.shapes for fault in faults(text)] == [
            ("Rock", "Paper"),
            ("Paper", "Scissors"),
            ("Scissors", "Rock"),
        ]
    else:
        assert stakes(Rules.parse_text(text)) == [stake] * 3


@pytest.mark.parametrize(
    "text",
    [
        "My game, version 2\n\n" + table("W", "L") + ",,,\n\nW means a win\n",
        "sep=;\n" + table("W", "L", delimiter=";"),
        "[draft]\n" + table("W", "L"),
        ",Scissors,ROCK, paper\nRock,W,,L\n\nPaper,L,W,\nScissors,,L,W",
        ",Rock,Paper,Scissors,Total wins\nRock,0,0,1,1\nPaper,1,0,0,1\nScissors,0,1,0,1"
        "\nTotal wins,1,1,1,3",
        ",Rock,Paper,Scissors,Tier\nRock,,L,W,A\nPaper,,,L,B\nScissors,,,,C\nAverage,1,1,1",
        ",,Defender,,\n,,Rock,Paper,Scissors\nAttacker,Rock,,L,W\n,Paper,,,L\n,Scissors",
        "#,Name,Rock,Paper,Scissors\n1,Rock,,L,W\n2,Paper,,,L\n3,Scissors",
        ",Rock,Paper,Scissors,,Key\nRock,,L,W,,2\nPaper,,,L,,3\nScissors",
        ",vs Rock,vs. Paper,✂️ Scissors\nRock,,L,W\nPaper,,,L\nScissors",
        "Paper,Rock,Move,Scissors\nL,,Rock,W\n,W,Paper,L\nW,L,Scissors,",
        ",Rock,Paper,Scissors,Artist\nRock,,L,W,not chosen\nPaper,,,L\nScissors",
        "```csv\nwinner,loser,by\nRock,Scissors,1\nPaper,Rock,1\nScissors,Paper,1\nTotal,,3\n```",
        ",R,Pap.,Scs\nRock,,L,W\nPaper,,,L\nScissors",
        "Rock,0,-1,1\nPaper,1,0,-1\nScissors,-1,1,0",
        "Rock,Paper,Scissors\nRock,0,-1,1\nPaper,1,0,-1\nScissors,-1,1,0",
        ",Rock,Paper,Scissors\nRock,Tie,Paper,Rock wins\nPaper,Paper,Tie,Scissors\nScissors",
        ",Rock,Paper,Scissors\nRock,,,2\nPaper,2\nScissors,,2\nBlank = 1",
        table("W", "L") + "\nAn older one\n" + table("L", "W"),
        "# Game\n| Key | Does |\n|--|--|\n| q | quits |\n\n"
        "| | Rock | Paper | Scissors |\n|:-|:-:|-|-|\n| **Rock** | - | L | _W_ |\n"
        "| [Paper](p.md) | W | | L |\n| `Scissors` | L | W | |\n\nHave fun, all!",
        "winner,loser\nRock,Scissors\nPaper,Rock\nScissors,Paper",
        "Loser;Winner\nScissors;Rock\nRock;Paper\nPaper;Scissors",
        "Move,Cost,Beats,Loses to\nRock,1,Scissors,Paper\nPaper,2,Rock,-\nScissors,1,Paper,Rock",
        "defender,attacker,result\nRock,Paper,win\nRock,Scissors,lose\nPaper,Scissors,win",
    ],
)
def test_layouts(text):
    assert stakes(Rules.parse_text(text)) == [1, 1, 1]


@pytest.mark.parametrize(
    ("title", "corner", "sign"),
    [
        ("", "", 1),
        ("", "Attacking", 1),
        ("", "attacker \\ defender", 1),
        ("", "Attack / Defense", 1),
        ("", "Attacker → Defender", 1),
        ("", "DEFENSE → ATTACK ↴", 1),
        ("", "Opponent →", 1),
        ("Row beats column\n", "", 1),
        (",Attack multipliers\n", "", 1),
        ("", "Defender \\ Attacker", -1),
        ("", "Computer \\ Player", -1),
        ("", "Enemy \\ Hero", -1),
        ("", "Enemy", 1),
        ("", "Boss", 1),
        ("", "loser\\winner", -1),
        ("", "↓ Def / Atk →", -1),
        ("", "column beats row", -1),
        (",Attacking type\n", "", -1),
        (",Attacker\n", "Defender", -1),
        ("Attackers are in the columns\n", "", -1),
        ("Columns attack\n", "", -1),
        ("Rows are defenders\n", "", -1),
        ("Row loses to column\n", "", -1),
        ("Damage taken\n", "attacker \\ defender", 1),
        ("Rows attack; columns defend\n", "", 1),
        ("L = column wins\n", "", 1),
    ],
)
def test_labels_say_which_way_round(title, corner, sign):
    rules = Rules.parse_text(title + table("2", "1", corner=corner))
    assert stakes(rules) == [sign] * 3
    assert ("row against column" if sign > 0 else "column against row") in rules.notices[0]
    assert ("'Paper' beats 'Rock'" if sign > 0 else "'Rock' beats 'Paper'") in rules.notices[0]


@pytest.mark.parametrize(
    ("text", "shapes", "line", "cause"),
    [
        (table("W", "L", corner="Defending"), (), 1, "may mean"),
        (table("2", "1", corner="Weaknesses"), (), 1, "may mean"),
        (table("2", "1", corner="PC / User >"), (), 1, "may mean"),
        (table("2", "1", corner="Countered by"), (), 1, "may mean"),
        ("Damage taken\n" + table("2", "1"), (), 2, "may mean"),
        ("x = loses to\n" + table("x", ""), (), 2, "may mean"),
        (table("W", "L", corner="Defender / Attacker"), (), 1, "may mean"),
        ("Column beats row\n" + table("W", "L", corner="you \\ them"), (), 2, "may mean"),
        (",a,b\na,,win\nb,win,", ("a", "b"), 2, "contradict"),
        (",a,b\na,,x\nb,x,", ("a", "b"), 2, "contradict"),
        (",a,b\na,,2\nb,-1,", ("a", "b"), 2, "contradict"),
        (",a,b\na,,6-4\nb,6-4,", ("a", "b"), 2, "contradict"),
        (",a,b\na,W,W\nb,L,", ("a", "a"), 2, "draws with itself"),
        (",a,b\na,,4-Jun\nb,4-6,", ("a", "b"), 2, "date"),
        (",a,b\na,,6-4\nb,06/04/2024,", ("b", "a"), 3, "date"),
        (",a,b\na,,2\nb,#REF!,", ("b", "a"), 3, "not a result"),
        (",a,b\na,,1e999\nb,1,", ("a", "b"), 2, "not a result"),
        (',a,b\na,,"1,500"\nb,1,', ("a", "b"), 2, "thousands"),
        (",a,b\na,,60%\nb,40,", ("b", "a"), 3, "% sign"),
        (",a,b\na,,W\nb,2,", ("b", "a"), 3, "does not go with"),
        (",a,b\na,,❌\nb,,", ("a", "b"), 2, "a win or a loss"),
        (",a,b,c\na,,◎,◎\nb,,,○\nc,,,", ("b", "c"), 3, "second mark"),
        (",a,b,c\na,,1,0\nb,,,1\nc,,,", ("c", "a"), 4, "settles nothing"),
        (",a,b,c\na,,W,\nb,,,W\nc,,,", ("a", "c"), 2, "settles nothing"),
        (",a,b\na,1,0,5\nb,2,1", ("a",), 2, "no heading"),
        (",a,b,c\na,,W,W\nb,L,,W", ("c",), 1, "has no row"),
        (",a,b\na,,W\nb,L,\nc,W,W", ("c",), 4, "has no column"),
        (",a,b\na,,x\nb,,\nc,x,x", ("c",), 4, "has no column"),
        (",a,b\na,,W\na,,W\nb,L,", ("a",), 3, "given twice"),
        (",a,b,a\na,,W\nb,L,", ("a",), 1, "given twice"),
        (",$a,b\n$a,,W\nb,L,", ("$a",), 2, "cannot start with"),
        (",a,b\na,,\nb,,", ("a", "a"), 2, "every cell is blank"),
        ("   a   b\na   0   1\nb  -1   0", (), None, "between commas, tabs or bars"),
        ("id,name,price\n1,tea,2\n2,milk,3", (), None, "no table of rules"),
        ("winner,loser\na,b\nb,a", ("b", "a"), 3, "another result on line 2"),
        ("winner,verb,loser\na,loses to,b", (), 2, "under the winners"),
        ("winner,loser,stake\na,b,-1", ("a", "b"), 2, "above 0"),
        ("winner,loser,stake\na,b,2\nb,c,", (), 3, "not a number"),
        ("winner,loser\na,b\nb,c", ("a", "c"), None, "no result"),
    ],
)
def test_a_fault_has_its_place(text, shapes, line, cause):
    (fault,) = faults(text)
    assert (fault.shapes, fault.line) == (shapes, line)
    assert cause in fault.cause


def test_all_faults_come_at_once_and_name_the_file(folder):
    text = ",Rock,Paper,Scissors\nRock,,?,W\nPaper,W,,W\nScissors,L,W,\nWel,W,W,W"
    with pytest.raises(
        RulesError, match=r"^t.csv: 3 faults:\n  line 2: row 'Rock', column 'Paper'"
    ):
        Rules.load(write("t.csv", text))


def test_a_table_in_a_web_page(folder):
    rows = ("<td>" + line.replace(",", "</td><td>") + "</td>" for line in table("2", "1").split())
    body = "".join(f"<tr>{row}</tr>\n" for row in ['<th colspan="4">My &amp; game</th>', *rows])
    page = f"<p>Hello, you</p>\n<table>\n{body}</table>"
    assert stakes(Rules.parse_text(page)) == [1, 1, 1]
    with pytest.raises(RulesError, match="no table of rules"):
        Rules.load(write("t.html", page.replace("<td>2", '<td rowspan="2">2', 1)))


def test_a_list_keeps_verbs_stakes_and_draws():
    text = "Winner,Verb,Loser,Points\nVideo game,puts out,b,3\nb,draws with,c,\notherwise a draw"
    rules = Rules.parse_text(text)
    assert rules.why("b", "video game") == "Video game puts out b"
    assert rules.payoffs == ((0, -3, 0), (3, 0, 0), (0, 0, 0))


def test_a_slip_in_win_rates_is_pointed_out():
    rules = Rules.parse_text(",a,b,c\na,,6,3\nb,4,,7\nc,7,7,")
    assert "1 of 3 pairs do not add up to 10. In one, row 'b', column 'c'" in rules.notices[1]


def test_of_two_tables_the_notice_names_the_one_read():
    text = table("W", "L", delimiter="|") + "\n" + table("L", "W", delimiter="|")
    rules = Rules.parse_text(text)
    assert stakes(rules) == [1, 1, 1]
    assert "read the table at line 1, and not the table at line 6" in rules.notices[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_stream(encoding):
    rules = Rules.load(io.BytesIO(";Épée;b\r\nÉpée;;2,5\r\nb;1;".encode(encoding)))
    assert (rules.stake("b", "épée"), rules.path) == (1.5, None)
    assert any("Windows-1252" in notice for notice in rules.notices) == (encoding == "cp1252")


def test_text_and_streams_never_name_a_file(folder):
    write("t.csv", table("W", "L"))
    stream = io.BytesIO(b"t.csv")
    stream.name = "t.csv"
    for text in ("t.csv", "classic", str(folder / "t.csv")):
        assert "is not a rule" in faults(text)[0].cause
    with pytest.raises(RulesError, match=r"^t\.csv: there is no table"):
        Rules.load(stream)


@pytest.mark.parametrize("kind", [list, np.array, lambda rows: np.array(rows, dtype=np.float32)])
def test_from_table_is_row_over_column(kind):
    rules = Rules.from_table(np.array(NAMES), kind([[0, -6, 3], [6, 0, -6], [-3, 6, 0]]))
    assert stakes(rules) == [6, 6, 3]
    assert rules.payoffs == ((0, 6, -3), (-6, 0, 6), (3, -6, 0))
    assert {type(name) for name in rules.shapes} == {str}


def test_from_table_takes_what_a_spreadsheet_holds():
    assert Rules.from_table("ab", [[None, "60%"], [np.nan, "-"]]).stake("b", "a") == 0.2
    assert Rules.from_table("ab", np.array([[0, 1], [0, 0]], dtype=bool)).stake("b", "a") == 1


@pytest.mark.parametrize(
    ("names", "cells", "message"),
    [
        ("ab", [[0, 1]], "2 names need as many rows"),
        ("ab", [[0, 1], [0]], "each a list of as many cells"),
        ("ab", [0, 1], "each a list of as many cells"),
        ("aA", [[0, 1], [0, 0]], "given twice"),
        (["a", ""], [[0, 1], [0, 0]], "is empty"),
        ("ab", [[0, np.inf], [0, 0]], "row 'a', column 'b'"),
        (range(1002), [], "more than 1,001"),
    ],
)
def test_a_bad_array(names, cells, message):
    with pytest.raises(RulesError, match=message):
        Rules.from_table(names, cells)
