import csv
import math
import random
import re
from pathlib import Path

import numpy as np
import pytest

from janken import InputError, Rules
from janken.balance import Change, balance, units_of
from tests.helpers import ROOT, janken, janken_json, write

ARMY = str(ROOT / "examples/army.csv")
# Against an even mix, a gains 3 in all, b loses 1 and c loses 2. Each pair goes round a circle.
STAKES = ",a,b,c\na,0,4,-1\nb,-4,0,3\nc,1,-3,0\n"
RATES = ",a,b,c\na,50%,80%,40%\nb,20%,50%,60%\nc,60%,40%,50%\n"


def gains(rules, target):
    return np.array(list(target.values())) @ np.array(rules.payoffs)


def total_change(old, new):
    return np.abs(np.array(old.payoffs) - np.array(new.payoffs)).sum() / 2


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_the_army_by_pair():
    # Knights alone gain, 2 in all, and Catapults and Militia lose 1 each.
    rules = Rules.load(ARMY)
    result = balance(rules)
    assert result.changes == (("Knights", "Catapults", 2, 1), ("Knights", "Militia", 1.5, 0.5))
    assert (total_change(rules, result.rules), result.rules.balanced) == (2, True)
    assert (result.payoffs, result.adjustments) == (result.rules.payoffs, {})
    assert "Knights against Catapults: 2 -> 1\n" in janken("balance", ARMY).stdout


def test_the_army_by_shape():
    factors = janken_json("balance", ARMY, "--by", "shape")["adjustments"]
    assert [round(f, 4) for f in factors.values()] == [1.0547, 0.7082, 0.9575, 1.1813, 1.1836]
    assert "Knights    0.7082\n" in janken("balance", ARMY, "--by", "shape").stdout


def test_stakes_by_shape_take_away_each_mean():
    result = balance(Rules.parse_text(STAKES), by="shape")
    assert result.adjustments == pytest.approx({"a": -1, "b": 1 / 3, "c": 2 / 3})
    assert result.rules.stake("b", "a") == pytest.approx(8 / 3)


def test_win_rates_by_shape_undo_known_handicaps():
    skill = {"a": 1.0, "b": -0.25, "c": -0.75}
    circle = np.array([[0, 0.5, -0.5], [-0.5, 0, 0.5], [0.5, -0.5, 0]])
    odds = circle + np.subtract.outer(*[list(skill.values())] * 2)
    result = balance(Rules.from_table(skill, 10 / (1 + np.exp(-odds))), by="shape")
    assert result.adjustments == pytest.approx({shape: -x for shape, x in skill.items()})
    assert result.changes[0].new == pytest.approx(10 / (1 + math.exp(-0.5)))


def test_both_win_rates_change_and_stay_percentages(folder):
    done = janken("balance", write("r.csv", RATES), "--out", "out.csv")
    assert "a against b: 80% -> 60%\nb against a: 20% -> 40%\n" in done.stdout
    assert read_csv("out.csv")[1] == ["a", "50%", "60%", "40%"]


def test_a_turned_table_stays_turned(folder):
    rows = list(zip(*read_csv(ARMY), strict=True))
    text = "\n".join(map(",".join, rows)).replace("attacker \\ defender", "defender \\ attacker")
    report = janken_json("balance", write("t.csv", text), "--out", "out.csv")
    assert report["changes"][0] == {"row": "Catapults", "column": "Knights", "old": 2, "new": 1}
    assert read_csv("out.csv")[4][:3] == ["Catapults", "1", "1"]
    assert Rules.load("out.csv").payoffs == balance(Rules.load(ARMY)).payoffs
    assert "Knights against Catapults: 2 -> 1 (row Catapults" in janken("balance", "t.csv").stdout


def test_a_multiplier_falls_to_0_before_its_mirror_rises():
    # Only 3, 3, 3 or a change of more than 2 balances the circle 3, 3, 1.
    result = balance(Rules.parse_text(",a,b,c\na,1,4,1\nb,1,1,4\nc,2,1,1"))
    assert result.changes == (Change("a", "c", 1, 0), Change("c", "a", 2, 3))
    assert "1 immunity" in result.notices[0]


def test_no_winner_is_reversed_unless_what_is_kept_forces_it():
    # k breaks even, so a must make up for beating k by losing to b, which it beats.
    rules = Rules.parse_text("a beats k\nk beats b\na beats b")
    free = balance(rules)
    assert not any(map(any, free.payoffs))
    assert "a, k and b now draw with every shape." in free.notices
    assert "--by shape" in free.cautions[-1]
    kept = balance(rules, keep=["k"])
    assert kept.changes == (("a", "b", 1, -1), ("b", "a", -1, 1))
    assert "reversed in 1 pair" in kept.notices[0]
    assert "b now beats a" in kept.notices[0]


def test_a_target_and_the_verbs_and_aliases():
    # In a circle, each share is in proportion to the stake between the other two.
    result = balance(Rules.load("classic"), {"✊": 0.5})
    assert result.target == {"rock": 0.5, "paper": 0.25, "scissors": 0.25}
    assert (result.rules.stake("p", "s"), result.rules.why("p", "s")) == (2, "scissors cuts paper")


def test_a_shape_with_no_share_may_go_on_losing():
    assert balance(Rules.load("well"), {"rock": 0}).changes == ()


def test_a_balanced_game_needs_no_change():
    assert "needs no change" in janken("balance", "rpsls").stdout
    assert janken_json("balance", "rpsls")["changes"] == []


def test_an_even_number_of_shapes_has_other_mixes():
    assert "do not pin the shares, as none can" in janken("balance", "well").stdout
    ranges = janken_json("balance", "well")["ranges"]
    assert any(least < 0.25 < greatest for least, greatest in ranges.values())


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--target Pikes=30", 1, "such as 30%"),
        ("--target Pikes=-5%", 1, "from 0% to 100%"),
        ("--target Pikes=nan", 1, "from 0% to 100%"),
        ("--target Pikes=1/0", 1, "from 0% to 100%"),
        ("--target Pikes", 1, "a shape and a share"),
        ("--target Pike=30%", 1, "did you mean"),
        ("--target Pikes=60% --target Knights=0.5", 1, "110%"),
        ("--target Pikes=10% --target pikes=20%", 1, "two targets"),
        ("--keep Pikes --by shape", 2, "--keep"),
        ("--keep-pair Pikes Knights --by shape", 2, "--keep-pair"),
        ("--values 1,2 --by shape", 2, "--values"),
        ("--keep-pair Pikes pikes", 1, "two different shapes"),
        ("--values 1,two", 1, "'two' is not"),
        ("--values 1,inf", 1, "'inf' is not"),
        ("--values=-1,2", 1, "from 0 up"),
        ("--values ,", 1, "such as 0.5,1,2"),
        ("--values 1", 1, "all draws. Give more values"),
        ("--values 1 --target Pikes=31%", 1, "rounder shares"),
        ("--keep Nobody", 1, "unknown shape"),
        ("--keep Knights", 1, "'Knights' gains 0.4 a throw"),
        ("--out army.csv", 1, "this is the rule file"),
        ("--out ./army.csv", 1, "this is the rule file"),
        ("--out army.xlsx", 1, "writes CSV"),
        ("--out no/such.csv", 1, "no/such.csv"),
    ],
)
def test_bad_input(folder, arguments, status, message):
    text = Path(ARMY).read_text()
    done = janken("balance", write("army.csv", text), *arguments.split(), status=status)
    assert message in done.stderr
    assert Path("army.csv").read_text() == text


@pytest.mark.parametrize(
    "table",
    [
        ",a,b,c\na,50%,100%,100%\nb,0%,50%,60%\nc,0%,40%,50%",
        ",a,b,c\na,50%,100%,40%\nb,0%,50%,60%\nc,60%,40%,50%",
        ",a,b,c\na,1,2,1\nb,0,1,2\nc,0,1,1",
    ],
)
def test_cells_that_no_number_can_tune(table):
    with pytest.raises(InputError, match=r"keep 'a'.* ahead of 'b'"):
        balance(Rules.parse_text(table), by="shape")


def test_kept_shapes_that_would_need_impossible_rates():
    rules = Rules.parse_text(",a,b,k\na,50%,50%,100%\nb,50%,50%,0%\nk,0%,100%,50%")
    with pytest.raises(InputError, match=r"'k'.*over 100%"):
        balance(rules, {"k": 0.8}, ["k"])


def test_balance_reads_no_private_name_of_rules():
    private = {name for name in dir(Rules.load(ARMY)) if re.match("_[a-z]", name)}
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("src/janken/balance/*.py"))
    assert "_payoffs" in private and "rules.payoffs" in source
    assert not private & set(re.findall(r"\.(\w+)", source))


def test_the_mix_after_is_the_target_where_there_are_many():
    rows = balance(Rules.load("well"), {"paper": 0.3, "rock": 0.1}).report().mixes
    assert [row[rows[0].index("mix after")] for row in rows[1:]] == ["10%", "30%", "30%", "30%"]


def test_past_the_limit():
    assert "by shape" in janken("balance", "cycle:1001", status=1).stderr
    with pytest.raises(InputError, match="301 shapes"):
        balance(Rules.load("cycle:303"))


def random_table(chance, kind):
    size = chance.randint(2, 9)
    cells = [[""] * size for _ in range(size)]
    whole, sign = chance.choice([(1, ""), (10, ""), (100, ""), (100, "%")])
    for row in range(size):
        cells[row][row] = {"stakes": 0, "multipliers": 1}.get(kind, f"{whole / 2:g}{sign}")
        for column in range(row):
            if kind == "stakes":
                stake = chance.choice([0, 1, -1, 2, -0.3, 0.001, -1000, chance.uniform(-5, 5)])
                pair = f"{stake:+}", f"{-stake:+}"
            elif kind == "multipliers":
                pair = chance.choices([0.25, 0.5, 1, 1, 1.1, 2, 3, chance.uniform(0.1, 4)], k=2)
            else:
                rate = chance.choice(
                    [0.5, 0.5001, 0.6, 0.3, 0.99, round(chance.uniform(0.01, 1), 3)]
                )
                pair = (f"{whole * x:.6g}{sign}" for x in (min(rate, 0.99), 1 - min(rate, 0.99)))
            cells[row][column], cells[column][row] = pair
    names = [f"unité {number}" for number in range(size)]
    corner = chance.choice(["", "defender \\ attacker"])
    rows = [[corner, *names], *([name, *row] for name, row in zip(names, cells, strict=True))]
    return "\n".join(",".join(map(str, row)) for row in rows), names


@pytest.mark.parametrize("by", ["pair", "shape"])
@pytest.mark.parametrize("kind", ["stakes", "multipliers", "win rates"])
def test_random_games_come_back_balanced(folder, kind, by):
    chance = random.Random(f"{kind} by {by}")
    for _ in range(12 if by == "pair" else 25):
        text, names = random_table(chance, kind)
        target = chance.choice([[], [], [f"{names[0]}=40%"], [f"{names[1]}=0%"]])
        aim = [part for each in target for part in ("--target", each)] + ["--values=any"]
        Path("out.csv").unlink(missing_ok=True)
        report = janken_json("balance", write("in.csv", text), "--by", by, "--out", "out.csv", *aim)
        old, new = Rules.load("in.csv"), Rules.load("out.csv")
        before, after = np.array(old.payoffs), np.array(new.payoffs)
        assert gains(new, report["target"]).max() <= 1e-6 * np.abs(after).max(), text
        assert after == pytest.approx(np.array(report["payoffs"]))
        assert target or new.balanced, text
        assert by == "shape" or (before * after >= 0).all()
        if kind != "stakes" and after.any():
            assert units_of(new) == units_of(old) == kind


def test_a_stake_far_past_the_largest_is_named():
    # a gains 3 and b loses 3, and the only pair that they share is a draw.
    rules = Rules.parse_text("a beats x, y and z\nb loses to x, y and z\notherwise, a draw")
    last = balance(rules, values="any").notices[-1]
    assert last.startswith("b now beats a by 3, where the largest stake was 1.")
