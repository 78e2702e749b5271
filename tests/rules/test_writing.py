import csv
import io
from itertools import combinations

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from janken import JankenError, Rules
from tests.helpers import AWKWARD, EXAMPLES

FORMULAS = ["=1+1", "+x", "-y", "@z", " =A1", "'quoted"]
LOOKALIKES = ["Total", "Mean", "wins", "winner", "loser", "1", "2", "6-4", "W", "x", "vs x", "🔥 x"]
NAMES = [*AWKWARD, *FORMULAS, *LOOKALIKES, "a,b", "a;b", "a|b", "a.b", "# c", "{", "グー", "**b**"]
STAKES = st.sampled_from([1, 3, 0.1, 1.234, 1500]) | st.floats(1e-30, 1e30)


@st.composite
def games(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=7, unique=True))
    table = {name: {"beats": {}} for name in names}
    for pair in combinations(names, 2):
        if draw(st.integers(0, 3)):
            winner, loser = draw(st.permutations(pair))
            verb = draw(st.sampled_from(["beats", "3", 'says "no" to\\']))
            table[winner]["beats"][loser] = {"verb": verb, "by": draw(STAKES)}
    return Rules.from_dict(table | {"$unlisted": "draw"})


@settings(max_examples=200)
@given(games())
@example(Rules.from_dict({"x": ["vs x"], "vs x": []}))
def test_there_and_back(rules):
    assert Rules.parse_text(rules.to_text("toml")) == rules
    assert Rules.parse_text(rules.to_text("json")) == rules
    back = Rules.parse_text(rules.to_text("csv"))
    assert (back.shapes, back.payoffs) == (rules.shapes, rules.payoffs)


def test_aliases_are_kept():
    rules = Rules.load(EXAMPLES / "duel.toml")
    assert Rules.parse_text(rules.to_text("toml")).parse("blade") == "sword"


def test_a_csv_is_row_against_column_and_holds_no_formula():
    rules = Rules.from_dict({"$unlisted": "draw"} | dict.fromkeys(FORMULAS, ()) | {"a": ["@z"]})
    header, *rows = csv.reader(io.StringIO(rules.to_text("csv")))
    assert header[1:] == [row[0] for row in rows] == [*(f"'{name}" for name in FORMULAS), "a"]
    assert rows[-1][header.index("'@z")] == "1"


def test_an_unknown_format():
    with pytest.raises(JankenError, match="use toml, json or csv"):
        Rules.load("classic").to_text("yaml")
