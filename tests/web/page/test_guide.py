"""The Puzzle view."""

import pytest
from playwright.sync_api import expect

from tests.helpers import EXAMPLES
from tests.web.page.visiting import (
    at_both_sizes,
    button,
    drop,
    expect_nothing_too_wide,
    on_a_phone,
    on_phones,
    paste,
    selected,
)

pytestmark = pytest.mark.slow

NO_ANSWERS = ["\u2013"] * 2


@pytest.fixture
def box(page):
    page.goto("/#guide")
    expect(button(page, "Undo")).to_be_disabled()
    return page.get_by_label("Your puzzle input")


def expect_answers(page, *answers):
    expect(page.locator("#part1, #part2")).to_have_text(list(map(str, answers)))


def enter_number(page, text):
    page.get_by_label("Your program's number").fill(text)
    page.keyboard.press("Enter")


@at_both_sizes
def test_a_dropped_guide_takes_the_box_and_outlasts_a_reload(page, other, box):
    button(page, "Load an example").click()
    expect_answers(page, 15, 12)  # the puzzle's own
    expect(page.locator("#part1")).to_be_in_viewport()
    expect(page.locator("#explanation")).to_contain_text("paper covers rock")

    text = (EXAMPLES / "guide.txt").read_text()
    drop(page, f"{'long' * 50}.txt", text.replace("\n", "\r\n").encode("utf-16"))
    expect(box).to_have_value(text)
    enter_number(page, "34")
    page.reload()
    expect_answers(page, 34, 31)
    expect(page.locator("#diagnosis")).to_contain_text("right for part 1")
    expect_nothing_too_wide(page)

    other.goto("/#guide")
    for _ in range(2):
        button(other, "Undo").press("Enter")
    expect_answers(page, 15, 12)
    expect(page.locator("#diagnosis")).to_be_empty()


def test_answers_and_verdict_belong_to_what_is_in_the_fields(page, network, box):
    network.hold("guide")
    button(page, "Load an example").click()
    network.let_new_ones_pass()
    box.press_sequentially("A X\n")
    expect_answers(page, 15 + 4, 12 + 3)
    network.release()

    enter_number(page, "19")
    expect(page.locator("#diagnosis")).to_contain_text("right for part 1")
    network.hold("guide")
    enter_number(page, "many")
    expect(page.locator("#diagnosis")).to_be_empty()
    network.release()
    expect(page.locator("#got-problem")).to_contain_text("'many' is not a number")
    expect_answers(page, 19, 15)

    network.hold("guide")
    box.fill("B Y")
    expect_answers(page, *NO_ANSWERS)
    expect(page.locator("#answers-status")).to_have_text("Scoring…")


@on_a_phone
def test_each_bad_guide_is_told_what_is_wrong_with_it(page, box):
    problem = page.locator("#guide-problem")
    button(page, "Score").click()
    expect(problem).to_contain_text("the guide is empty")

    drop(page, "input.txt", "A\xa0Y\n".encode("cp1252") * 50 + b"B Q\nC Z\n")
    expect(problem).to_contain_text("input.txt, line 51")
    expect(problem).to_be_in_viewport(ratio=0.95)
    assert selected(box) == "B Q"
    page.keyboard.type("B X")
    expect_answers(page, 50 * 8 + 1 + 6, 50 * 4 + 1 + 7)

    drop(page, "folder", b"", is_readable=False)
    expect(problem).to_contain_text("'folder' could not be read")


@pytest.mark.parametrize("encoding", ["utf-32", "utf-32-be", "utf-16-le", "utf-8-sig"])
def test_a_guide_is_read_in_each_encoding_that_the_command_reads(page, box, encoding):
    drop(page, "input.txt", "A Y\r\nB X\r\nC Z\r\n".encode(encoding))
    expect_answers(page, 15, 12)
    expect(box).to_have_value("A Y\nB X\nC Z\n")


def test_a_long_guide_can_be_edited_and_pasted_over(page, box):
    box.focus()
    paste(page, "A Y\n" * 30_000)
    expect_answers(page, 8 * 30_000, 4 * 30_000)
    expect(page.locator("#guide-name")).to_contain_text("first 25,000 lines")
    page.keyboard.press("Control+Home")
    page.keyboard.type("B X\n")
    expect_answers(page, 8 * 30_000 + 1, 4 * 30_000 + 1)
    page.keyboard.press("Control+a")
    paste(page, "C Z\n")
    expect_answers(page, 6, 7)
    expect(page.locator("#guide-name")).to_be_empty()


@on_phones((320, 568))
def test_the_explanation_keeps_within_its_card(page, box):
    drop(page, "input.txt", b"A Y\nB X\nC Z\nC X\n" * 2500)
    expect(page.locator("#explanation table")).to_have_count(2)
    expect_nothing_too_wide(page)
    for card in page.locator("#explanation .card").all():
        outer, table = card.bounding_box(), card.locator("table").bounding_box()
        assert table["x"] + table["width"] < outer["x"] + outer["width"]


def test_a_guide_too_large_to_store_or_to_send_says_so(page, box, folder):
    for name, rounds in [("large.txt", 1_500_000), ("huge.txt", 2_200_000)]:
        (folder / name).write_bytes(b"A Y\n" * rounds)
    page.locator("#guide-file").set_input_files(folder / "large.txt")
    expect_answers(page, 8 * 1_500_000, 4 * 1_500_000)
    expect(page.locator("#guide-storage")).to_contain_text("will not outlast a reload")
    page.locator("#guide-file").set_input_files(folder / "huge.txt")
    expect(page.locator("#guide-problem")).to_contain_text("at most 8 MB")
