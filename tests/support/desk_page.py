"""Using the desk's pages in a browser, as the editor does."""

from playwright.sync_api import expect

from tests.support.magazines import TOP

LAPTOP = {"viewport": {"width": 1440, "height": 800}}
TABLET = {"viewport": {"width": 820, "height": 1100}, "has_touch": True, "is_mobile": True}


def settle(page):
    page.wait_for_selector("#work[aria-busy=false]", state="attached")


def visit(page, address):
    page.goto(address)
    settle(page)
    return page


def press(page, *keys):
    """As fast as they can be sent, with no wait between them."""
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def shown_levels(page):
    """Such as `554--`."""
    return page.evaluate(
        """[...document.querySelectorAll("[data-axis]")]
          .map((row) => row.querySelector("[aria-pressed=true]")?.dataset.key ?? "-").join("")"""
    )


def typed(verdict):
    return "".join(str(verdict.levels[axis]) for axis in TOP)


def warns(page, text):
    expect(page.get_by_role("alert")).to_contain_text(text)
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
