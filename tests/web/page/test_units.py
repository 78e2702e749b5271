"""A designer's table stays in its own units, and the page agrees with the commands."""

import pytest
from playwright.sync_api import expect

from tests.helpers import EXAMPLES, janken
from tests.web.page.visiting import (
    button,
    cell,
    downloaded,
    drop,
    expect_nothing_too_wide,
    expect_shares,
    on_phones,
    open_rules,
)

pytestmark = pytest.mark.slow

ARMY = (EXAMPLES / "army.csv").read_text()
RATES = ",A,B,C\nA,50%,65%,45%\nB,35%,50%,60%\nC,55%,40%,50%\n"
COUNTS = "deck,opponent,wins,games\nA,B,70,100\nB,C,60,100\nC,A,550,1000\n"
TABLES = {
    "multipliers": ARMY,
    "turned": "defender \\ attacker,A,B,C\nA,1,0.5,3\nB,2,1,0.5\nC,0.5,2,1\n",
    "percent": RATES,
    "tenths": ",A,B,C\nA,5,7,4\nB,3,5,6\nC,6,4,5\n",
    "scores": ",A,B,C\nA,,7-3,4-6\nB,3-7,,6-4\nC,6-4,4-6,\n",
    "counts": COUNTS,
    "stakes": ",Épée,B,C\nÉpée,0,-6,3\nB,6,0,-6\nC,-3,6,0\n",
}


def load(page, text):
    open_rules(page)
    drop(page, "table.csv", text.encode())
    expect(page.locator("#taken")).to_contain_text("table.csv")
    expect(page.locator("#mix-card")).to_have_attribute("aria-busy", "false")


def command(folder, name, text, *flags):
    (folder / "table.csv").write_text(text, encoding="utf-8")
    return janken(name, folder / "table.csv", *flags).stdout


def expect_the_commands_patch(page, folder, text, *flags):
    printed = command(folder, "balance", text, *flags, "--out", folder / "out.csv")
    button(page, "Balance it").click()
    expect(page.locator("#not-taken")).to_contain_text("are not applied")
    changes = page.locator("#changes li").all_inner_texts()
    assert changes
    assert all(change in printed.replace(" (--out)", "") for change in changes)
    assert "--" not in page.locator("#rules-view").inner_text()
    button(page, "Apply the changes").click()
    expect(page.locator("#balance-status")).to_have_text("The changes are in your table.")
    assert downloaded(page, "CSV") == (folder / "out.csv").read_bytes()


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("by", ["pair", "shape"])
def test_the_download_is_the_commands_file(page, folder, kind, by):
    load(page, TABLES[kind])
    page.get_by_label("Method").select_option(by)
    expect_the_commands_patch(page, folder, TABLES[kind], "--by", by)
    expect(page.locator("#advice")).to_contain_text("The game is balanced")


def test_the_grid_and_the_changes_are_in_the_designers_multipliers(page):
    load(page, ARMY)
    cell(page, "Militia", "Knights").fill("0.25")
    expect(cell(page, "Knights", "Militia")).to_have_value("1.5")
    button(page, "Undo").click()
    button(page, "Balance it").click()
    expect(page.locator("#changes")).to_contain_text("Knights against Catapults: 2 -> 1")
    expect(page.locator("td[data-new='1']").get_by_label("Knights against")).to_have_value("2")


@pytest.mark.parametrize(
    ("text", "typed", "mirror", "even"),
    [(RATES, "70%", "30%", "50%"), (COUNTS, "7-3-1", "3-7-1", "0-0-0")],
    ids=["rates", "counts"],
)
def test_a_mirror_and_a_new_shape_follow_the_units(page, text, typed, mirror, even):
    load(page, text)
    cell(page, "B", "C").fill(typed)
    expect(cell(page, "C", "B")).to_have_value(mirror)
    button(page, "Add a shape").click()
    page.reload()
    expect(cell(page, "A", "shape 4")).to_have_value(even)
    assert f",{mirror}," in downloaded(page, "CSV").decode()


def test_the_verdict_is_the_commands(page, folder):
    text = ",A,B,C\nA,50%,60.4%,40%\nB,39.6%,50%,60%\nC,60%,40%,50%\n"
    load(page, text)
    verdict = page.locator("#advice li").first.inner_text()
    assert "balanced to within 0.14 points" in verdict
    assert verdict in command(folder, "rules", text)


def test_a_scale_and_a_kept_pair(page, folder):
    load(page, ARMY)
    page.get_by_text("Set targets").click()
    expect(page.get_by_label("Values that")).to_have_attribute("placeholder", "0.5, 1, 1.5, 2")
    page.get_by_label("Values that").fill("0.5, 1, 1.5, 2, 2.5")
    page.locator("#pair-one").select_option("Knights")
    page.locator("#pair-other").select_option("Catapults")
    button(page, "Keep this pair").click()
    flags = "--values", "0.5,1,1.5,2,2.5", "--keep-pair", "Knights", "Catapults"
    expect_the_commands_patch(page, folder, ARMY, *flags)

    expect(cell(page, "Knights", "Catapults")).to_have_value("2")
    cell(page, "Pikes", "Knights").click()
    button(page, "Remove Pikes").click()
    button(page, "Stop keeping Knights against Catapults").click()
    expect(page.locator("#kept-pairs")).to_be_empty()


def test_a_design_keeps_its_target(page, folder):
    load(page, ARMY)
    page.get_by_text("Set targets").click()
    page.get_by_label("Target share of Pikes").fill("30")
    expect_the_commands_patch(page, folder, ARMY, "--target", "Pikes=30%")
    page.reload()
    expect_shares(page, 30, 17.5, 17.5, 17.5, 17.5)
    expect(page.locator("#advice")).to_contain_text("meets its target")
    expect(page.locator("#advice")).not_to_contain_text("Too strong")

    page.get_by_label("Start from").select_option("well")
    page.get_by_label("Target share of paper").fill("30")
    button(page, "Balance it").click()
    button(page, "Apply the changes").click()
    expect_shares(page, 70 / 3, 30, 70 / 3, 70 / 3)


@on_phones((320, 568))
def test_counts_give_intervals(page):
    load(page, COUNTS)
    games = [f"from {count} games" for count in ("1,100", "200", "1,100")]
    expect(page.locator("#mix .interval")).to_contain_text(games)
    expect_nothing_too_wide(page)


@pytest.mark.parametrize(
    ("text", "answer", "a_against_b"),
    [
        ("Attacker →,A,B,C\nA,1,2,0.5\nB,0.5,1,3\nC,2,0.5,1\n", "defend", "0.5"),
        (",A,B,C\nA,,,0.5\nB,0.5,,3\nC,2,0.5,\n", "A blank is 1", "1"),
        (",A,B,C\nA,,60,450\nB,40,,2\nC,550,0,\n", "count games", "60-40-0"),
    ],
    ids=["rows", "blank", "cells"],
)
def test_a_question_is_asked_with_buttons(page, text, answer, a_against_b):
    open_rules(page)
    drop(page, "table.csv", text.encode())
    problem = page.locator("#source-problem")
    expect(problem.get_by_role("button").first).to_be_visible()
    assert "--" not in problem.inner_text()
    problem.get_by_role("button", name=answer).click()
    expect(cell(page, "A", "B")).to_have_value(a_against_b)


def test_the_meaning_of_a_mark_is_asked_with_a_field(page):
    open_rules(page)
    page.get_by_text("Paste a table").click()
    page.get_by_label("Rules as text").fill(",A,B,C\nA,1,2,immune\nB,0.5,1,2\nC,2,0.5,1\n")
    button(page, "Read it").click()
    page.locator("#source-problem input").fill("0")
    page.keyboard.press("Enter")
    expect(cell(page, "A", "C")).to_have_value("0")


def test_a_reading_can_be_changed_after_loading(page):
    load(page, ",A,B,C\nA,1,2,0.5\nB,0.5,1,3\nC,2,0.5,1\n")
    page.locator("#other-readings").get_by_role("button", name="defend").click()
    expect(cell(page, "A", "B")).to_have_value("0.5")
    page.locator("#way").select_option("attack")
    expect(cell(page, "A", "B")).to_have_value("2")


def test_trying_other_units_loses_no_cell(page):
    load(page, ",A,B,C\nA,0.5,2,0.5\nB,0.5,1,3\nC,2,0.5,1\n")
    before = downloaded(page, "CSV")
    page.get_by_label("Cells hold").select_option("stakes")
    expect(page.locator("#grid-problem")).to_contain_text("contradict")
    page.get_by_label("Cells hold").select_option("multipliers")
    assert downloaded(page, "CSV") == before


def test_a_table_of_multipliers_can_be_typed_from_nothing(page):
    open_rules(page)
    page.get_by_label("Start from").select_option("an empty game")
    page.get_by_label("Cells hold").select_option("multipliers")
    expect(cell(page, "shape 1", "shape 2")).to_have_value("1")
    for row, column, text in [(1, 2, "3"), (2, 3, "2"), (3, 1, "2")]:
        cell(page, f"shape {row}", f"shape {column}").fill(text)
    expect_shares(page, 25, 25, 50)
    cell(page, "shape 1", "shape 1").fill("0.5")
    assert downloaded(page, "CSV").decode().splitlines()[1] == "shape 1,0.5,3,1"
    cell(page, "shape 2", "shape 1").fill("-1")
    expect(page.locator("#grid-problem")).to_contain_text("only a stake can be below 0")
