"""The Rules view."""

import json
import tomllib

import pytest
from playwright.sync_api import expect

from tests.helpers import EXAMPLES, cycle_of
from tests.web.page.visiting import (
    MARKUP,
    at_both_sizes,
    button,
    cell,
    downloaded,
    drop,
    expect_nothing_too_wide,
    expect_shapes,
    expect_shares,
    on_a_phone,
    open_rules,
    paste,
    selected,
)

pytestmark = pytest.mark.slow

ELEMENTS = "Eau éteint Feu\nFeu brûle Bois\nBois boit Eau\n"


def expect_rows(page, *rows):
    """Each row's name and cells, with spaces between them."""
    shown = """[...document.querySelectorAll("#grid tbody tr")]
      .map((row) => [...row.querySelectorAll("input")].map((input) => input.value).join(" "))"""
    page.wait_for_function(f"rows => {shown}.join() === rows.join()", arg=list(rows))


def downloaded_toml(page):
    return tomllib.loads(downloaded(page, "TOML").decode())


def test_a_game_is_typed_from_nothing_as_in_a_spreadsheet_and_played(page):
    open_rules(page)
    page.get_by_label("Start from").select_option("an empty game")
    page.get_by_label("Name of shape 1").click()
    page.keyboard.type(f"a\nb\n{MARKUP}")
    for key in ("ArrowUp", "ArrowUp", "ArrowRight", "2", "Tab", "3", "Enter", "4", "Tab", "Tab"):
        page.keyboard.press(key)
    expect(cell(page, MARKUP, "b")).to_be_focused()
    expect(cell(page, MARKUP, "a")).to_have_value("-3")
    for key in ("Shift+Tab", "F2", "ArrowLeft", "1", "ArrowRight", "9", "Escape"):
        page.keyboard.press(key)
    expect_rows(page, "a 0 2 3", "b -2 0 4", f"{MARKUP} -3 -4 0")
    for key in ("Tab", "-", "6", "Tab", "7", "Enter"):  # off the end of the grid
        page.keyboard.press(key)
    expect_shares(page, 100, 0, 0)

    button(page, "Play these rules").click()
    page.get_by_label("Opponent").select_option("rotate")
    button(page, MARKUP).click()
    expect(page.locator("#lead, #your-shape")).to_have_text(["-3", MARKUP])
    expect(page.locator("img[src=x]")).to_have_count(0)


@at_both_sizes
def test_edits_and_loads_can_be_undone_after_a_reload_and_in_another_tab(page, other):
    open_rules(page)
    open_rules(other)
    cell(page, "paper", "rock").click()
    page.keyboard.type("6.0")
    expect(cell(other, "rock", "paper")).to_have_value("-6")
    cell(other, "rock", "scissors").fill("3")
    expect(cell(page, "scissors", "rock")).to_have_value("-3")
    cell(page, "scissors", "paper").fill("6")
    page.get_by_label("Name of shape 2").fill("sheet")
    expect_shares(other, 40, 20, 40)  # Glico
    assert downloaded_toml(page)["rock"]["beats"] == {"scissors": {"verb": "crushes", "by": 3}}

    drop(page, "mine.txt", ELEMENTS.encode("cp1252"))
    expect_shapes(other, "Eau", "Feu", "Bois")
    page.reload()
    button(page, "Undo").click()
    expect_shapes(other, "rock", "sheet", "scissors")
    expect_shares(page, 40, 20, 40)
    for _ in range(4):
        page.keyboard.press("Control+z")
    expect(cell(other, "paper", "rock")).to_have_value("1")
    expect(other.get_by_label("Start from")).to_have_value("classic")
    expect(button(page, "Undo")).to_be_disabled()


@on_a_phone
def test_one_slip_removes_one_shape_at_most(page):
    open_rules(page)
    button(page, "Add a shape").click()
    page.keyboard.type("well")
    page.get_by_label("Name of shape 2").tap(position={"x": 4, "y": 10})
    expect_shapes(page, "rock", "paper", "scissors", "well")
    button(page, "Remove paper").dblclick()
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    expect_shapes(page, "rock", "scissors", "well")
    button(page, "Undo").tap()
    expect(cell(page, "paper", "rock")).to_have_value("1")

    cell(page, "well", "rock").tap()
    page.locator("#turn-sign").tap()
    page.keyboard.type("2")
    expect(cell(page, "rock", "well")).to_have_value("2")
    page.locator("#turn-sign").tap()
    expect(cell(page, "rock", "well")).to_have_value("-2")


@on_a_phone
def test_a_fault_is_marked_in_its_cell_and_a_mirror_follows(page):
    open_rules(page)
    edited, problem = cell(page, "paper", "scissors"), page.locator("#grid-problem")
    for typed in ("abc", "6-4", "1,000"):
        edited.fill(typed)
        expect(problem).to_contain_text(f"'{typed}'")
        expect(problem).to_be_in_viewport()
        expect(edited).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#mix tr")).to_have_count(0)
    button(page, "CSV").click()
    expect(page.locator("#take-problem")).to_contain_text("Nothing was downloaded")

    mirrors = {"2": "-2", "0,5": "-0.5", "w": "-1", "Loss": "1", "": "0", "\u22121/2": "0.5"}
    for typed, mirror in mirrors.items():
        edited.fill(typed)
        expect(cell(page, "scissors", "paper")).to_have_value(mirror)
    expect_shares(page, 20, 40, 40)
    for typed, words in [("rock", "twice"), ("$x", "cannot start")]:
        page.get_by_label("Name of shape 3").fill(typed)
        expect(problem).to_contain_text(words)
        expect(page.locator("#grid [aria-invalid]")).to_have_value(typed)
    page.get_by_label("Name of shape 3").fill(" ")
    expect(problem).to_have_text("Each shape needs a name")


def test_nothing_old_stands_beside_new_rules(page, network):
    open_rules(page)
    expect(page.locator("#picture")).to_be_visible()
    network.hold("export/svg")
    drop(page, "army.csv", (EXAMPLES / "army.csv").read_bytes())
    expect(page.locator("#rules-notices")).to_contain_text("row against column")
    expect(page.locator("#picture")).to_be_hidden()
    network.release()
    expect(page.locator("#picture")).to_be_visible()
    cell(page, "Pikes", "Militia").fill("3")
    expect(page.locator("#rules-notices")).to_be_empty()

    page.get_by_text("Paste a table").click()
    box = page.get_by_label("Rules as text")
    box.fill("[rock]\nbeats = oops\n")
    button(page, "Read it").click()
    expect(page.locator("#source-problem")).to_contain_text("Line 2")
    assert selected(box) == "beats = oops"
    page.keyboard.type("beats")
    expect(page.locator("#source-problem")).to_contain_text("Line 2")  # while it is being mended
    expect(page.locator("#not-taken")).to_contain_text("your pasted text has not been read")
    expect(page.locator("#taken")).to_contain_text("army.csv, edited")

    box.fill(ELEMENTS)
    network.hold("rules")
    button(page, "Read it").click()
    network.let_new_ones_pass()
    cell(page, "Pikes", "Militia").fill("2")
    network.release()
    expect(page.locator("#source-problem")).to_contain_text("was not loaded")
    expect(cell(page, "Pikes", "Militia")).to_have_value("2")
    page.locator("#source-problem button").click()
    expect_shapes(page, "Eau", "Feu", "Bois")
    expect(page.locator("#not-taken")).to_be_empty()


@at_both_sizes
def test_balancing(page):
    open_rules(page)
    cell(page, "rock", "scissors").fill("3")
    expect_shares(page, 20, 60, 20)
    button(page, "Balance it").click()
    expect(page.locator("#changes li")).to_contain_text(["rock against scissors: 3 -> 1"])
    expect(page.locator("#mixes tr").nth(2)).to_have_text("paper60%33.3%")
    expect(page.locator("td[data-new='-1'] input")).to_have_value("-3")
    expect(button(page, "Apply the changes")).to_be_in_viewport()

    page.get_by_text("Set targets").click()
    page.get_by_label("Keep rock").check()
    expect(page.locator("#proposal")).to_be_hidden()
    expect(page.locator("[data-new]")).to_have_count(0)
    for target, words in [("lots", "target of 'paper'"), ("", "too much is kept")]:
        page.get_by_label("Target share of paper").fill(target)
        button(page, "Balance it").click()
        expect(page.locator("#balance-problem")).to_contain_text(words, ignore_case=True)

    page.get_by_label("Keep rock").uncheck()
    page.get_by_label("Target share of paper").fill("50%")
    button(page, "Balance it").click()
    expect(button(page, "Apply the changes")).to_be_visible()
    expect_nothing_too_wide(page)
    button(page, "Apply the changes").click()
    expect_shares(page, 25, 50, 25)
    expect(cell(page, "rock", "scissors")).to_have_value("2")
    page.reload()
    button(page, "Undo").click()
    expect_shares(page, 20, 60, 20)


@on_a_phone
def test_a_large_game_with_long_names_fits_and_its_picture_enlarges(page, network):
    open_rules(page)
    page.get_by_label("Start from").select_option("cycle:9")
    page.get_by_label("Name of shape 9").fill("long" * 30)
    expect(page.locator("#mix th").last).to_contain_text("longlong")
    expect(page.locator("#grid-scrolls")).to_be_visible()
    drop(page, "long" * 50, b"", is_readable=False)
    expect(page.locator("#source-problem")).to_contain_text("could not be read")
    expect(page.locator("#source-problem")).to_be_in_viewport()
    expect_nothing_too_wide(page)

    network.set(drawsPictures=True)
    drop(page, "long" * 50, ELEMENTS.encode())
    expect_shares(page, 33.3, 33.3, 33.3)
    expect_nothing_too_wide(page)
    button(page, "Enlarge").click()
    picture = page.locator("#enlarged img")
    assert picture.evaluate("image => image.decode().then(() => image.width)") > 2 * 390
    button(page, "Close").click()
    expect(picture).to_be_hidden()


def test_a_first_click_replaces_a_cell_even_where_enter_has_led(page):
    open_rules(page)
    cell(page, "rock", "scissors").click()
    page.keyboard.type("2\n")
    cell(page, "paper", "scissors").click()
    page.keyboard.type("3")
    expect(cell(page, "paper", "scissors")).to_have_value("3")
    cell(page, "paper", "scissors").click()  # a second click puts the caret after the number
    page.keyboard.press("End")
    page.keyboard.type("0")
    expect(cell(page, "paper", "scissors")).to_have_value("30")


def test_escape_after_undo_brings_nothing_back(page):
    open_rules(page)
    cell(page, "rock", "paper").click()
    for key in ("5", "Tab", "Shift+Tab", "Control+z", "Escape"):
        page.keyboard.press(key)
    expect_rows(page, "rock 0 -1 1", "paper 1 0 -1", "scissors -1 1 0")


def test_a_cell_shows_a_rounded_figure_and_keeps_the_whole_one(page):
    open_rules(page)
    edited = cell(page, "paper", "rock")
    edited.fill("1.2142857142857")
    page.keyboard.press("Tab")
    expect_rows(page, "rock 0 -1.21 1", "paper 1.21 0 -1", "scissors -1 1 0")
    page.keyboard.press("Shift+Tab")
    assert selected(edited) == "1.2142857142857"
    assert downloaded_toml(page)["paper"]["beats"]["rock"]["by"] == 1.2142857142857


def test_a_pasted_block_fills_the_grid(page):
    open_rules(page)
    cell(page, "rock", "paper").click()
    paste(page, "-6\t3\r\n0\t-6\r\n")
    expect_shares(page, 40, 20, 40)  # Glico

    page.get_by_label("Name of shape 3").click()
    paste(page, "shears\t-3\t6\t0\t-1\nwell\t1\t-1\t1\t0\n")
    expect_rows(page, "rock 0 -6 3 -1", "paper 6 0 -6 1", "shears -3 6 0 -1", "well 1 -1 1 0")
    button(page, "Undo").click()
    expect_shapes(page, "rock", "paper", "scissors")

    cell(page, "rock", "paper").click()
    paste(page, (EXAMPLES / "army.csv").read_text().replace(",", "\t"))
    expect_shapes(page, "Pikes", "Knights", "Archers", "Catapults", "Militia")


def test_a_renamed_shape_drops_built_in_words_and_shows_its_designers(page):
    open_rules(page)
    page.get_by_label("Name of shape 1").fill("Knight")
    rules = downloaded_toml(page)
    assert (rules["Knight"], rules["paper"]["beats"]) == ({"beats": ["scissors"]}, ["Knight"])
    button(page, "Play these rules").click()
    expect(button(page, "Knight").locator(".face")).to_have_text("K")

    page.get_by_role("link", name="Rules").click()
    expect(page.locator("#rules-title")).to_be_focused()
    drop(page, "mine.toml", b'[a]\naliases = ["ay", "eh"]\nbeats = {b = "eats"}\n[b]\n')
    expect_shapes(page, "a", "b")
    page.get_by_label("Name of shape 1").fill("Ant")
    page.get_by_text("Other spellings").click()
    button(page, "Remove eh").click()
    expect(page.locator("#spellings")).to_have_text("AntRemove ay")
    assert downloaded_toml(page)["Ant"] == {"aliases": ["ay"], "beats": {"b": "eats"}}


@on_a_phone
def test_names_can_be_told_apart_and_a_heat_map_opens_at_them(page, network):
    names = ["Heavy Cavalry", "Heavy Catapult", *"abcdefg"]
    open_rules(page)
    network.set(drawsPictures=True)
    drop(page, "units.json", json.dumps(cycle_of(names)).encode())
    expect_shapes(page, *names)
    is_cut = (
        "name => name.scrollWidth > name.clientWidth || name.scrollHeight > name.clientHeight + 2"
    )
    for name in page.locator("#grid thead span").all()[:2]:
        assert not name.evaluate(is_cut)
    written = "name => getComputedStyle(name, '::after').content"
    assert page.locator("#grid tbody th").nth(1).evaluate(written) == '"Heavy Catapult"'
    button(page, "Enlarge").click()
    page.locator("#enlarged img").evaluate("image => image.decode()")
    assert page.locator("#enlarged img").bounding_box()["x"] == 0
