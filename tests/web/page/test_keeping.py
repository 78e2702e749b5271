"""Nothing is lost: not what an earlier page stored, and nothing on a bad network."""

import json
from collections import Counter
from itertools import cycle
from random import Random

import pytest
from playwright.sync_api import expect

from tests.helpers import OUTCOME, ROOT
from tests.web.page.visiting import (
    button,
    cell,
    expect_score,
    expect_shares,
    face_rotate,
    recent_games,
)

pytestmark = pytest.mark.slow

SHAPES = ("rock", "paper", "scissors")


def store(page, commit):
    """Fill the storage as the page at that commit left it."""
    page.goto("/icon.svg")
    stored = json.loads((ROOT / f"tests/frozen/page/{commit}.json").read_text(encoding="utf-8"))
    page.evaluate("stored => void Object.assign(localStorage, stored)", stored)
    page.goto("/")


def test_what_the_first_page_stored_still_opens(page):
    """Two papers and an unsent rock against rotate, a grid of scores, a text and a guide."""
    store(page, "d7310d7")
    expect_score(page, 2, 1, 0)
    expect(page.get_by_label("Opponent")).to_have_value("rotate")
    page.get_by_role("link", name="Rules").click()
    expect_shares(page, 50, 25, 25)
    expect(page.locator("#rules-text")).to_have_value("a beats b")
    page.get_by_role("link", name="Puzzle").click()
    expect(page.locator("#diagnosis")).to_contain_text("15 is right for part 1")


def test_what_the_page_with_undo_stored_still_opens(page):
    """Each view had a step to undo and one to redo, and a throw of scissors was unsent."""
    store(page, "b8f2f30")
    expect_score(page, 3, 1, 1)
    expect(recent_games(page)).to_contain_text(["copy (rpsls): 4 throws", "(edited): 1 throw"])
    recent_games(page).last.click()
    button(page, "sheet").click()
    expect(page.locator("#lead")).to_have_text("+6")

    page.get_by_role("link", name="Rules").click()
    expect(page.locator("#mix tr")).to_have_count(5)
    expect(page.get_by_label("Target share of Pikes")).to_have_value("30")
    button(page, "Redo").click()
    expect(cell(page, "Militia", "Pikes")).to_have_value("-3")
    for _ in range(3):
        button(page, "Undo").click()
    expect(cell(page, "sheet", "rock")).to_have_value("6,0")
    expect_shares(page, 100 / 15, 200 / 15, 80)  # each as the stake between the other two

    page.get_by_role("link", name="Puzzle").click()
    expect(page.locator("#diagnosis")).to_contain_text("15 is right for part 1")
    button(page, "Redo").click()
    expect(page.locator("#part1")).to_have_text("4")


class Timeline:
    """What a view should hold, and what Undo and Redo should bring."""

    def __init__(self, state):
        self.states, self.at = [state], 0

    @property
    def state(self):
        return self.states[self.at]

    def change(self, state):
        if state != self.state:
            self.states[self.at + 1 :] = [state]
            self.at += 1

    def travel(self, tab, name):
        """Presses Undo or Redo, if there is such a step."""
        to = self.at + {"Undo": -1, "Redo": 1}[name]
        if 0 <= to < len(self.states):
            tab.keyboard.press({"Undo": "Control+z", "Redo": "Control+Shift+z"}[name])
            self.at = to


def show(tab, view):
    if not tab.locator(f"#{view}-view:not([inert])").is_visible():
        tab.evaluate("view => { location.hash = view }", view)
        expect(tab.locator(f"#{view}-title")).to_be_focused()


def play_at_random(tab, games, rng):
    """`games` has the throws of the game in play, and then those of each recent one."""
    show(tab, "play")
    action = rng.choices(["throw", "New game", "go back"], [6, 2, 2])[0]
    if action == "throw":
        for key in rng.choices("rps", k=rng.randint(1, 3)):
            tab.keyboard.press(key)
            games[0].append(SHAPES["rps".index(key)])
    elif action == "New game":
        button(tab, action).dispatch_event("click")
        games[:] = [[], *filter(None, games)]
    elif games[1:]:
        go_to_the_oldest(tab, games)


def go_to_the_oldest(tab, games):
    expect(recent_games(tab)).to_have_count(len(games) - 1)
    recent_games(tab).last.dispatch_event("click")
    games[:] = [games[-1], *filter(None, games[:-1])]


def edit_at_random(tab, grids, rng):
    show(tab, "rules")
    action = rng.choices(["edit", "Undo", "Redo"], [4, 1, 1])[0]
    if action == "edit":
        pair, stake = rng.choice(list(grids.state)), str(rng.randint(2, 9999))
        cell(tab, *pair).fill(stake)
        grids.change(grids.state | {pair: stake})
    else:
        grids.travel(tab, action)


def expect_game(tab, moves):
    outcomes = Counter(OUTCOME[pair] for pair in zip(cycle(SHAPES), moves))
    expect_score(tab, outcomes["win"], outcomes["draw"], outcomes["lose"])


def expect_grid(tab, stakes):
    a, b, c = stakes.values()
    cells = '[...document.querySelectorAll("#grid td input")].map((cell) => cell.value).join()'
    tab.wait_for_function(f'() => {cells} === "0,-{a},{c},{a},0,-{b},-{c},{b},0"')


def work_in(tab):
    return tab.evaluate("[localStorage['janken.games'], localStorage['janken.design']]")


def test_random_actions_on_a_bad_network_lose_and_double_nothing(page, other):
    rng = Random(24)
    face_rotate(page)
    other.goto("/")
    for each in (page, other):
        each.evaluate("sessionStorage.seed = 24; network.isBad = true")
    games = [[]]
    grids = Timeline(
        {("paper", "rock"): "1", ("scissors", "paper"): "1", ("rock", "scissors"): "1"}
    )

    tab = page
    for _ in range(50):
        chance = rng.random()
        if chance < 0.5:
            play_at_random(tab, games, rng)
        elif chance < 0.75:
            edit_at_random(tab, grids, rng)
        elif chance < 0.85:
            expect(tab.locator("#shapes button")).to_have_count(3)  # or it could not be used
            tab.evaluate("network.isDown = !network.isDown")
        elif chance < 0.9:
            tab.reload()
            expect(tab.locator("section:not([hidden], [inert])")).to_be_visible()
        else:
            left, tab = tab, other if tab is page else page
            while work_in(tab) != work_in(left):  # a person takes longer than that to change tabs
                pass

    for each in (page, other):
        each.evaluate("network.isDown = false")
    assert min(len(games), len(grids.states)) > 3
    for each in (page, other):
        show(each, "play")
        expect_game(each, games[0])
    for _ in range(len(games)):
        go_to_the_oldest(tab, games)
        expect_game(tab, games[0])

    for each in (page, other):
        show(each, "rules")
        expect_grid(each, grids.state)
    while grids.at < len(grids.states) - 1:
        grids.travel(tab, "Redo")
    while grids.at:
        expect_grid(tab, grids.state)
        grids.travel(tab, "Undo")
    expect_grid(tab, grids.state)
    expect(button(tab, "Undo")).to_be_disabled()
