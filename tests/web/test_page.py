"""The three views, in a real Chromium."""

import re
import shutil
import tomllib

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import EXAMPLES
from tests.web.server import serving

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), ""
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the page's tests need Chromium on the PATH")
expect.set_options(timeout=60_000)

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, server):
    """A new visitor, who must meet no error, no dialog, and nothing from another host."""
    trouble = []
    with browser.new_context(base_url=server.address) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: trouble.append(dialog))
        page.on(
            "console", lambda said: "Security Policy" in said.text and trouble.append(said.text)
        )
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or trouble.append(sent.url))
        yield page
    assert not trouble


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def face(page, bot, address="/"):
    page.goto(address)
    expect(page.locator("#result")).to_contain_text("champion has already chosen")
    page.get_by_label("Opponent").select_option(bot)
    expect(page.locator("#result")).to_contain_text(f"{bot} has already chosen")


def expect_score(page, won, drawn, lost):
    expect(page.locator("#won, #drawn, #lost")).to_have_text([str(won), str(drawn), str(lost)])


def expect_shares(page, *shares):
    expect(page.locator("#mix td:nth-child(2)")).to_have_text([f"{s:.1f}%" for s in shares])


def drop(page, name, data):
    files = page.evaluate_handle(
        """([name, bytes]) => {
          const files = new DataTransfer();
          files.items.add(new File([new Uint8Array(bytes)], name));
          return files;
        }""",
        [name, list(data)],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": files})


def test_play_by_tap_and_by_key_and_reload(page):
    face(page, "rotate")
    button(page, "paper").click()
    expect(page.get_by_role("status")).to_contain_text("You win paper covers rock")
    expect(page.locator("#your-shape, #their-shape")).to_have_text(["paper", "rock"])
    page.get_by_label("Opponent").focus()  # as it is after a choice
    page.keyboard.press("r")
    page.keyboard.press("3")
    expect_score(page, 1, 1, 1)
    page.reload()
    expect_score(page, 1, 1, 1)
    expect(page.get_by_label("Opponent")).to_have_value("rotate")
    expect(page.get_by_role("img", name="Your lead over 3 throws, now 0")).to_be_visible()
    button(page, "New game").click()
    expect_score(page, 0, 0, 0)


def test_quick_taps_count_once_each_even_across_a_reload(page):
    face(page, "rotate")
    button(page, "rock").evaluate("button => { for (let n = 0; n < 60; n++) button.click() }")
    page.reload()
    expect_score(page, 20, 20, 20)
    expect(page.locator("#habit")).to_contain_text("throw rock")
    button(page, "paper").click()
    expect_score(page, 21, 20, 20)


def test_a_restart_loses_nothing(page, folder):
    with serving(folder) as first:
        face(page, "rotate", first.address)
        button(page, "paper").click()
        expect_score(page, 1, 0, 0)
    button(page, "scissors").click()
    expect(page.locator("#play-problem")).to_contain_text("cannot be reached")
    with serving(folder, first.port):
        button(page, "Try again").click()
        expect_score(page, 2, 0, 0)


def test_many_shapes_can_be_typed_and_fit_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    face(page, "rotate")
    page.locator("#play-rules").select_option("cycle:N")
    page.locator("#play-size input").fill("101")
    page.keyboard.press("Enter")
    expect(page.locator("#shapes button")).to_have_count(101)
    page.get_by_label("Type a shape").fill("nothing")
    page.keyboard.press("Enter")
    expect(page.locator("#play-problem")).to_contain_text("Unknown shape 'nothing'")
    expect(page.get_by_label("Type a shape")).to_have_value("nothing")
    page.get_by_label("Type a shape").fill("2")
    page.keyboard.press("Enter")
    expect_score(page, 1, 0, 0)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_edit_stakes_then_download_and_play_them(page):
    page.goto("/#rules")
    expect_shares(page, 33.3, 33.3, 33.3)
    expect(page.locator("#picture")).to_be_visible()
    before = page.locator("#picture").get_attribute("src")
    page.get_by_label("rock against paper").fill("-6")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("3")
    page.get_by_label("scissors against paper").fill("6")
    expect(page.get_by_label("paper against rock")).to_have_value("6")
    expect_shares(page, 40, 20, 40)  # Glico
    expect(page.locator("#picture")).not_to_have_attribute("src", before)

    page.reload()
    expect_shares(page, 40, 20, 40)
    with page.expect_download() as started:
        button(page, "TOML").click()
    written = tomllib.loads(started.value.path().read_text(encoding="utf-8"))
    assert written["paper"]["beats"] == {"rock": {"verb": "covers", "by": 6}}

    button(page, "Play these rules").click()
    page.get_by_label("Opponent").select_option("rotate")
    expect(page.locator("#result")).to_contain_text("rotate has already chosen")
    button(page, "paper").click()
    expect(page.locator("#lead")).to_have_text("+6")


def test_a_fault_is_shown_at_its_cell_and_the_typing_stays(page):
    page.goto("/#rules")
    cell = page.get_by_label("paper against scissors")
    cell.fill("lots")
    expect(cell).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#grid-problem")).to_contain_text("lots")
    expect(cell).to_have_value("lots")
    cell.fill("-1")
    expect(page.locator("[aria-invalid]")).to_have_count(0)

    page.get_by_text("Paste a table").click()
    page.get_by_label("Rules as text").fill("[rock]\nbeats = oops")
    button(page, "Read it").click()
    expect(page.locator("#source-problem")).to_contain_text(re.compile("line 2", re.I))
    expect(page.get_by_label("Rules as text")).to_have_value("[rock]\nbeats = oops")


def test_drop_a_file_and_remove_a_shape(page):
    page.goto("/#rules")
    expect_shares(page, 33.3, 33.3, 33.3)
    drop(page, "mine.txt", "Eau éteint Feu\nFeu brûle Bois\nBois boit Eau\n".encode("cp1252"))
    expect(page.locator("#mix th")).to_have_text(["Eau", "Feu", "Bois"])
    button(page, "Remove Bois").click()
    expect_shares(page, 100, 0)
    expect(page.locator("#advice")).to_contain_text("Feu")


def test_markup_in_a_name_stays_text(page):
    page.goto("/#rules")
    expect_shares(page, 33.3, 33.3, 33.3)
    page.get_by_label("New shape").fill(MARKUP)
    button(page, "Add").click()
    page.get_by_label(f"{MARKUP} against rock").fill("2")
    expect(page.locator("#mix th").last).to_have_text(MARKUP)
    button(page, "Play these rules").click()
    button(page, MARKUP).click()
    expect(page.locator("#your-shape")).to_have_text(MARKUP)
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_score_a_guide(page):
    page.goto("/#guide")
    answers = page.locator("#part1, #part2")
    page.get_by_label("Your puzzle input").fill("A Y\nB X\nC Z\n")
    page.get_by_label("Your program's number").fill("9")
    page.keyboard.press("Enter")
    expect(answers).to_have_text(["15", "12"])  # the puzzle's own example
    expect(page.locator("#diagnosis")).to_contain_text("too low")
    expect(page.locator("#explanation")).to_contain_text("paper covers rock")

    page.get_by_label("Your puzzle input").fill("A Y\nB Q\n")
    button(page, "Score").click()
    expect(page.locator("#guide-problem")).to_contain_text("line 2")
    expect(page.get_by_label("Your puzzle input")).to_have_value("A Y\nB Q\n")

    drop(page, "input.txt", (EXAMPLES / "guide.txt").read_text().encode("utf-16"))
    expect(answers).to_have_text(["34", "31"])
    page.locator("#guide-file").set_input_files(
        {"name": "huge.txt", "mimeType": "text/plain", "buffer": b"A Y\n" * 2_200_000}
    )
    expect(page.locator("#guide-problem")).to_contain_text("at most 8 MB")
