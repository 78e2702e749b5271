"""The Play view."""

import pytest
from playwright.sync_api import expect

from tests.web.page.visiting import (
    at_both_sizes,
    button,
    drop,
    expect_nothing_too_wide,
    expect_score,
    face_rotate,
    on_a_phone,
    on_phones,
    recent_games,
)

pytestmark = pytest.mark.slow


def choose_a_cycle(page, size):
    page.locator("#play-rules").select_option(f"cycle:{size}")
    expect(page.locator("#shapes button")).to_have_count(size)


@at_both_sizes
def test_a_game_can_be_taken_up_again_after_a_reload_and_in_another_tab(page, other):
    face_rotate(page)
    expect(page.locator("#about")).to_contain_text("rotate: throws the shapes in their order")
    button(page, "paper").click()
    expect(page.locator("#result")).to_contain_text("You win paper covers rock")
    page.keyboard.press("r")
    other.goto("/")
    expect_score(other, 1, 0, 1)
    button(other, "scissors").press("Enter")
    expect_score(page, 1, 1, 1)

    button(page, "New game").click()
    expect_score(other, 0, 0, 0)
    button(page, "rock").click()
    page.reload()
    expect_score(page, 0, 1, 0)
    button(page, "Go on against rotate (classic): 3 throws, lead 0").click()
    expect(page.locator("#result")).to_have_text("Back in your game against rotate, after 3 throws")
    for tab in (page, other):
        expect_score(tab, 1, 1, 1)
        expect(tab.get_by_role("img", name="Your lead over 3 throws, now 0")).to_be_visible()
    recent_games(other).press("Enter")
    expect_score(page, 0, 1, 0)


def test_no_change_of_opponent_loses_a_game(page):
    face_rotate(page)
    opponent = page.get_by_label("Opponent")
    page.keyboard.type("rrr")
    opponent.select_option("copy")
    expect(page.locator("#result")).to_contain_text("New game, old one kept")
    page.keyboard.type("p" * 60)
    recent_games(page).click()  # while many of those are still waiting
    expect_score(page, 1, 1, 1)
    opponent.select_option("markov")
    opponent.select_option("copy")
    expect(page.get_by_role("img", name="Your lead over 60 throws")).to_be_visible()
    expect(recent_games(page)).to_have_text(["Go on against rotate (classic): 3 throws, lead 0"])


def test_a_key_does_not_press_a_button_by_accident(page):
    face_rotate(page)
    button(page, "New game").click()
    page.keyboard.press("r")
    page.keyboard.press("Space")
    button(page, "paper").focus()
    for _ in range(10):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.keyboard.press("r")
    expect_score(page, 1, 2, 0)
    assert page.evaluate("scrollY") == 0


@pytest.mark.parametrize("menu", ["#bot", "#play-rules"])
def test_a_key_throws_once_a_menu_is_closed_again(page, menu):
    face_rotate(page)
    page.locator(menu).click()
    page.keyboard.press("Escape")
    page.keyboard.press("r")
    expect_score(page, 0, 1, 0)
    expect(page.locator("#bot")).to_have_value("rotate")
    expect(page.locator("#play-rules")).to_have_value("classic")


def test_keys_go_to_the_game_or_to_a_menu_and_never_to_both(page):
    face_rotate(page)
    rules, opponent = page.locator("#play-rules"), page.get_by_label("Opponent")
    rules.focus()
    rules.select_option("well")
    expect(page.locator("#shapes button")).to_have_count(4)
    for key in ("p", "e", "ArrowDown", "f", "w"):
        page.keyboard.press(key)
    expect_score(page, 1, 0, 1)
    expect(rules).to_have_value("well")

    opponent.focus()
    page.keyboard.type("markov")
    expect(page.locator("#result")).to_contain_text("markov has already chosen")
    page.keyboard.press("Enter")
    page.keyboard.press("r")
    expect(page.locator("#latest li")).to_have_count(1)
    recent_games(page).filter(has_text="rotate").click()
    expect_score(page, 1, 0, 1)
    expect(opponent).to_have_value("rotate")


@on_a_phone
def test_typed_entries_are_thrown_once_each_however_late_the_answers(page, network):
    face_rotate(page)
    choose_a_cycle(page, 15)
    network.hold("throw")
    move = page.get_by_label("Type a shape")
    move.press_sequentially("1\n2\n99\n3\n\n")
    network.release()
    expect_score(page, 0, 3, 0)
    expect(page.locator("#play-problem")).to_contain_text("Unknown shape '99'")
    expect(page.locator("#play-problem")).to_be_in_viewport(ratio=0.95)
    expect(move).to_have_value("")
    button(page, "15").click()
    expect(page.locator("#latest li")).to_have_count(4)
    expect(page.locator("#result")).to_be_in_viewport(ratio=0.95)
    expect_nothing_too_wide(page)


@on_a_phone
def test_an_outage_shows_moves_nothing_and_loses_nothing(page, network):
    face_rotate(page)
    button(page, "paper").click()
    expect_score(page, 1, 0, 0)
    place = button(page, "rock").bounding_box()

    network.set(isDown=True)
    page.get_by_label("Opponent").select_option("copy")
    page.get_by_label("Opponent").select_option("rotate")
    button(page, "scissors").click()
    button(page, "rock").click()
    expect(page.locator("#waiting")).to_contain_text("cannot be reached")
    expect(page.locator("#waiting")).to_contain_text("2 throws are kept")
    assert button(page, "rock").bounding_box() == place
    network.set(isDown=False)
    expect_score(page, 3, 0, 0)
    expect(button(page, "Try again")).to_be_hidden()

    network.hold("throw")
    button(page, "paper").click()
    network.let_new_ones_pass()
    expect(page.locator("#waiting")).to_contain_text("Waiting for the server… 1 throw is kept")
    button(page, "Try again").click()
    expect_score(page, 4, 0, 0)


@pytest.mark.parametrize(
    ("status", "kind", "body"),
    [
        (200, "text/html", "<h1>Log in to the guest network</h1>"),
        (404, "text/html", "<h1>Not found</h1>"),
        (400, "text/plain", "Invalid host header"),
        (429, "application/json", '{"error": "slow down"}'),
    ],
)
def test_an_answer_that_is_not_jankens_leaves_the_throws_kept(page, network, status, kind, body):
    face_rotate(page)
    network.set(impostor=[body, {"status": status, "headers": {"Content-Type": kind}}])
    page.keyboard.type("psr")
    expect(page.locator("#waiting")).to_contain_text("The server failed")
    expect(page.locator("#waiting")).to_contain_text("3 throws are kept")
    page.reload()
    expect_score(page, 3, 0, 0)


def test_the_first_request_is_tried_again(page):
    page.route("**/api/choices", lambda route: route.fulfill(status=502))
    page.goto("/")
    expect(page.locator("#waiting")).to_contain_text("status 502")
    page.unroute("**/api/choices")
    expect(page.locator("#result")).to_contain_text("champion has already chosen")


def test_a_dropped_file_leaves_the_game_as_it_is(page):
    face_rotate(page)
    choose_a_cycle(page, 5)
    page.keyboard.press("2")
    problem = page.locator("#play-problem")
    assert drop(page, "input.txt", b"A Y\n")
    expect(problem).to_contain_text("a guide under Puzzle")
    expect_score(page, 1, 0, 0)
    page.get_by_label("Opponent").select_option("copy")
    expect(page.locator("#result")).to_contain_text("copy has already chosen")
    expect(page.locator("#shapes button")).to_have_count(5)
    expect(problem).to_be_empty()


def places_in_view(page):
    """Where the buttons are. They, the score and the result must be whole and uncovered."""
    return page.locator("#shapes button, #stage dd, #result").evaluate_all(
        """(parts) => parts.map((part) => {
          const { left, top, right, bottom } = part.getBoundingClientRect();
          for (const y of [top + 2, bottom - 2]) {
            const found = document.elementFromPoint((left + right) / 2, y);
            if (!part.contains(found)) throw new Error(`${part.textContent} is not in view`);
          }
          return part.matches("button") && [left, top, right, bottom];
        }).filter(Boolean)"""
    )


@on_phones((320, 568), (375, 553), (390, 664), (568, 320), (844, 340))
def test_the_buttons_hold_still_under_a_finger(page, network):
    face_rotate(page)
    # The scores are those of fifteen rocks against each shape in turn.
    for rules, size, score in [("classic", 3, (5, 5, 5)), ("rpsls", 5, (6, 3, 6))]:
        page.locator("#play-rules").select_option(rules)
        expect(page.locator("#shapes button")).to_have_count(size)
        places = places_in_view(page)
        left, top, right, bottom = places[0]
        for throw in range(1, 13):
            page.touchscreen.tap((left + right) / 2, (top + bottom) / 2)
            expect(page.locator("#latest")).to_have_attribute("start", str(throw))
            assert places_in_view(page) == places
        expect(page.locator("#habit")).to_contain_text("throw rock")

        network.set(isDown=True)
        for _ in range(3):
            page.touchscreen.tap((left + right) / 2, (top + bottom) / 2)
            expect(page.locator("#waiting-text")).to_be_in_viewport(ratio=0.95)
            assert places_in_view(page) == places
        network.set(isDown=False)
        expect_score(page, *score)
        drop(page, "input.txt", b"")
        expect(page.locator("#play-problem")).to_be_in_viewport(ratio=0.95)
        assert places_in_view(page) == places
    choose_a_cycle(page, 9)
    assert len(places_in_view(page)) == 9
    expect_nothing_too_wide(page)


def test_quick_taps_outlast_a_reload(page):
    face_rotate(page)
    button(page, "rock").evaluate("button => { for (let n = 0; n < 21; n++) button.click() }")
    page.reload()
    expect_score(page, 7, 7, 7)


def test_one_throw_is_no_habit_among_many_shapes(page):
    face_rotate(page)
    choose_a_cycle(page, 201)
    button(page, "7").click()
    expect_score(page, 1, 0, 0)
    expect(page.locator("#habit")).to_have_text("No habit shows in your throws.")
