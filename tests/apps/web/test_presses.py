"""Double clicks, quick play, the focus, and the controls on a phone."""

import pytest
from apps.web.playing import Tab, both_sides, expect

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
FINGER = 44


def centre_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click_twice(tab, locator):
    """A double click that is slow enough for the first click's move to be shown before the second."""
    tab.page.mouse.move(*centre_of(locator))
    for count in (1, 2):
        tab.page.mouse.down(click_count=count)
        tab.page.mouse.up(click_count=count)
        tab.settle()


def test_a_double_click_plays_one_move(server, page):
    tab = both_sides(page, server, "connect4")
    click_twice(tab, tab.spot("4"))
    assert tab.moves() == ["4"]
    tab.spot("5").dblclick()
    tab.settle()
    assert tab.moves() == ["4", "5"]
    click_twice(tab, page.locator("#undo"))
    assert tab.moves() == []

    tab = both_sides(page, server, "go")
    click_twice(tab, page.get_by_role("button", name="Pass"))
    assert tab.moves() == ["pass"]
    expect(tab.news).to_have_text("Black passed")

    tab = both_sides(page, server, "pig")
    click_twice(tab, page.get_by_role("button", name="Roll"))
    assert len(tab.moves()) == 2  # The roll and its die.


def test_a_double_click_does_not_answer_the_question_that_it_raises(server, page):
    tab = both_sides(page, server, "chess")
    tab.load("8/3P4/8/8/8/8/8/K6k w - - 0 1")
    tab.pick("d7")
    click_twice(tab, tab.spot("d8"))
    expect(page.locator("#chooser")).to_be_visible()
    assert tab.moves() == []


TAP = """([selector, timeStamp]) => {
  const target = document.querySelector(selector);
  const { x, y } = target.getBoundingClientRect();
  for (const type of ["pointerdown", "click"]) {
    const tap = { bubbles: true, pointerType: "touch", detail: 1, clientX: x, clientY: y };
    const event = new PointerEvent(type, tap);
    target.dispatchEvent(Object.defineProperty(event, "timeStamp", { value: timeStamp }));
  }
}"""


def test_a_double_tap_plays_one_move_and_a_run_of_taps_goes_on(server, page):
    """The taps carry their own times. Like a phone's, each says that it is a single click."""
    tab, counts = both_sides(page, server, "connect4"), []
    for column, milliseconds in [(1, 0), (1, 150), (7, 300), (7, 900), (7, 1200), (7, 1500)]:
        page.evaluate(TAP, [f'[data-spot="{column}"]', milliseconds])
        tab.settle()
        counts.append(len(tab.moves()))
    assert counts == [1, 1, 2, 3, 3, 4]


def test_a_held_key_plays_one_move(server, page):
    tab = both_sides(page, server, "connect4")
    tab.spot("1").focus()
    for _ in range(3):
        page.keyboard.down("Enter")
        tab.settle()
    page.keyboard.up("Enter")
    assert tab.moves() == ["1"]


def test_quick_clicks_are_all_played_while_the_server_is_slow(server, page):
    tab, held = both_sides(page, server, "connect4"), []
    page.route("**/play", lambda route: held.append(route), times=1)
    with page.expect_request("**/play"):
        tab.spot("4").click()
    for column in "545":
        tab.spot(column).click(force=True)
    held[0].continue_()
    expect(page.locator("#history .entry")).to_have_text(list("4545"))


def test_the_focus_stays_on_the_control_that_was_pressed(server, page):
    def press(locator):
        locator.focus()
        page.keyboard.press("Enter")
        tab.settle()

    tab = Tab(page, server, "tictactoe")
    tab.pick("5")
    for name in ("hint", "undo", "redo"):
        press(page.locator(f"#{name}"))
        expect(page.locator(f"#{name}")).to_be_focused()
    expect(page.locator("#redo")).to_be_disabled()
    page.keyboard.press("Enter")
    tab.settle()
    assert (len(tab.moves()), tab.problem.is_visible()) == (2, False)
    press(page.locator("#history .entry").first)
    expect(page.locator("#history .entry").first).to_be_focused()
    press(page.locator("#resume"))
    expect(page.locator("#stop")).to_be_focused()

    tab = both_sides(page, server, "pig")
    press(page.get_by_role("button", name="Roll"))
    expect(page.locator("#actions").get_by_role("button", name="Roll")).to_be_focused()


SIZES = """(all) => all.filter((each) => each.checkVisibility()).map((each) => {
  const { width, height } = each.getBoundingClientRect();
  return [each.id || each.textContent, Math.round(Math.min(width, height))];
})"""


def small_controls(page):
    sizes = page.locator("button, select, input, a").evaluate_all(SIZES)
    assert sizes
    return [name for name, size in sizes if size < FINGER]


@pytest.mark.parametrize("game", ["checkers", "backgammon-match"])
def test_a_phone_shows_the_board_the_settings_and_an_error(server, new_page, game):
    page = new_page(**PHONE)
    tab = both_sides(page, server, game)
    tab.play_any()
    page.evaluate("scrollTo(0, 0)")
    for selector in (".surface", "#restart", "#level", "#status", "#undo", "#hint"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    assert (page.evaluate("document.documentElement.scrollWidth"), small_controls(page)) == (390, [])
    tab.type_move("nonsense")
    page.locator("#typed").scroll_into_view_if_needed()
    expect(tab.problem).to_be_in_viewport(ratio=0.99)
    tab.part("Position").wait_for()
    assert small_controls(page) == []


def test_the_numbers_of_checkers_squares_can_be_read_on_a_phone(server, new_page):
    page = new_page(**PHONE)
    both_sides(page, server, "checkers")
    pixels = "all => all.map(each => parseFloat(getComputedStyle(each).fontSize) * each.getScreenCTM().a)"
    sizes = page.locator(".captions .number").evaluate_all(pixels)
    assert len(sizes) == 32 and min(sizes) >= 11
