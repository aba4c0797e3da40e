"""What the tests of the stepper and of the lab do to a page."""

import json
from urllib.parse import urlencode

import pytest
from support import LECTURE

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = [
    "<img src=x onerror=document.title=1>",
    "</script><script>document.title=2</script>",
    "'\"&amp;<!--",
]
MARKED_UP_TREE = {
    "title": MARKUP[1],
    "tree": {
        "name": "top",
        "children": [
            {"name": label, "move": label, "children": [3 - at, 9]} for at, label in enumerate(MARKUP)
        ],
    },
}


def lecture_tree(name):
    cases = map(json.loads, LECTURE.read_text().splitlines())
    return next(case for case in cases if case["name"] == name)


def settled(page):
    """The lab's page, once it has made every change."""
    expect(page.locator("#bench")).to_have_attribute("aria-busy", "false")
    return page


def open_lab(page, server, **parts):
    page.goto("about:blank")
    page.goto(f"{server.url}/lab#{urlencode(parts)}")
    return settled(page)


def enter(page, label, text):
    page.locator(".editor").get_by_label(label).fill(text)
    page.keyboard.press("Enter")
    settled(page)


def answer(page, **values):
    for name, typed in values.items():
        page.get_by_label(f"Value of {name}").fill(typed)


def check(page):
    button(page, "Check").click()
    return sentence(page).text_content()


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def node(scope, name):
    return scope.locator(f'[data-node][aria-label^="{name},"]')


def shape(scope, name):
    return node(scope, name).locator(".outline")


def marked(scope, mark):
    """The names of the nodes that have a mark."""
    groups = scope.locator(f'[data-node][data-marks~="{mark}"]').all()
    return [group.get_attribute("aria-label").partition(",")[0] for group in groups]


def leaves(scope):
    return scope.locator("[data-node].leaf > .caption").all_text_contents()


def noughts_and_crosses(board):
    """The texts of a diagram of tic-tac-toe, row by row, in whatever order they are drawn."""
    texts = board.locator("text").evaluate_all(
        """all => all.map(text => {
            const { e, f } = text.getScreenCTM().translate(+text.getAttribute("x"), +text.getAttribute("y"));
            return [f, e, text.textContent];
        })"""
    )
    rows = [sorted(texts)[start : start + 3] for start in range(0, len(texts), 3)]
    return "".join(text for row in rows for _, _, text in sorted(row, key=lambda each: each[1]))


def evaluations(scope):
    return scope.locator(".tally b")


def sentence(scope):
    return scope.locator(".sentence")


def assert_labels_are_text(page):
    """For `MARKED_UP_TREE`, at its last step."""
    for label in MARKUP[1:]:
        expect(page.locator(".cuts")).to_contain_text(label[:30])
    drawn = "".join(page.locator(".canvas text").all_text_contents()).replace(" ", "")
    assert all(label.replace(" ", "") in drawn for label in MARKUP)
    expect(page.locator("h1")).to_have_text(MARKUP[1])
    assert page.locator(".stepper img, .stepper script").count() == 0
    assert page.title() not in ("1", "2")
