"""What the tests do on the page, and the network between it and the server."""

import pytest
from playwright.sync_api import expect

LAPTOP = {"viewport": {"width": 1024, "height": 640}}
PHONE = {"viewport": {"width": 390, "height": 660}, "is_mobile": True, "has_touch": True}
on_a_phone = pytest.mark.parametrize("screen", [PHONE], ids=["phone"])
at_both_sizes = pytest.mark.parametrize("screen", [PHONE, LAPTOP], ids=["phone", "laptop"])


def on_phones(*sizes):
    screens = [PHONE | {"viewport": {"width": width, "height": height}} for width, height in sizes]
    return pytest.mark.parametrize("screen", screens, ids=[f"{w}x{h}" for w, h in sizes])


MARKUP = "<img src=x onerror=alert(1)>"


class Network:
    """The controls of network.js in one tab, until that reloads."""

    def __init__(self, page):
        self._page = page

    def set(self, **settings):
        self._page.evaluate("settings => void Object.assign(network, settings)", settings)

    def hold(self, route):
        self.set(holding=route)

    def let_new_ones_pass(self):
        """Once one is held."""
        self._page.wait_for_function("() => network.held.length")
        self.set(holding=None)

    def release(self):
        self.set(holding=None)
        self._page.evaluate("network.held.splice(0).forEach((goOn) => goOn())")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def cell(page, row, column):
    return page.get_by_label(f"{row} against {column}", exact=True)


def face_rotate(page, address="/"):
    """Its throws are rock, paper and scissors, round and round."""
    page.goto(address)
    expect(page.locator("#result")).to_contain_text("champion has already chosen")
    page.get_by_label("Opponent").select_option("rotate")
    expect(page.locator("#result")).to_contain_text("rotate has already chosen")


def open_rules(page):
    page.goto("/#rules")
    expect_shares(page, 33.3, 33.3, 33.3)


def expect_score(page, won, drawn, lost):
    expect(page.locator("#won, #drawn, #lost")).to_have_text([str(won), str(drawn), str(lost)])


def expect_shares(page, *shares):
    expect(page.locator("#mix-card")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#mix .share")).to_have_text([f"{s:.1f}%" for s in shares])


def expect_shapes(page, *names):
    expect(page.locator("#grid thead span")).to_have_text(list(names))


def expect_nothing_too_wide(page):
    """Neither the page nor a table of results scrolls sideways."""
    too_wide = page.evaluate(
        """[document.documentElement, ...document.querySelectorAll(":has(> .data)")]
          .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.outerHTML)"""
    )
    assert (too_wide, page.evaluate("innerWidth")) == ([], page.viewport_size["width"])


def paste(page, text):
    """Into the field that has the focus, through the clipboard."""
    page.context.grant_permissions(["clipboard-write", "clipboard-read"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+v")


def downloaded(page, name):
    with page.expect_download() as started:
        button(page, name).click()
    return started.value.path().read_bytes()


def recent_games(page):
    return page.locator("#recent button")


def selected(box):
    return box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)")


def drop(page, name, data, is_readable=True):
    """Returns whether the page kept the browser from opening the file in its place."""
    return page.evaluate(
        """([name, bytes, isReadable]) => {
          const file = new File([new Uint8Array(bytes)], name);
          if (!isReadable) file.arrayBuffer = () => Promise.reject(new DOMException("gone"));
          const drop = new Event("drop", { bubbles: true, cancelable: true });
          drop.dataTransfer = { types: ["Files"], files: [file] };
          return !document.body.dispatchEvent(drop);
        }""",
        [name, list(data), is_readable],
    )
