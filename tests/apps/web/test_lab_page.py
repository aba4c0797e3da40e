"""The tree lab, in a browser."""

import functools
import json
from pathlib import Path

import pytest
from apps.web.stepping import (
    MARKED_UP_TREE,
    assert_labels_are_text,
    button,
    enter,
    evaluations,
    expect,
    leaves,
    marked,
    node,
    noughts_and_crosses,
    open_lab,
    sentence,
    settled,
    shape,
)
from support import EXAMPLES, LECTURE

from plywise import explain
from plywise.textbook.methods import ALGORITHMS
from plywise.textbook.tracing.record import ORDERS

WORST_FIRST = "[[1, 2], [3, 4], [5, 6]]"


@pytest.fixture
def lab(server, page):
    return functools.partial(open_lab, page, server)


def test_the_lecture_file_is_pasted_and_its_running_example_stepped_through(lab):
    page = lab()
    page.get_by_label("The tree's text").fill(LECTURE.read_text())
    page.get_by_label("Which tree").select_option(label="5. running-example")
    expect(page.locator("h1")).to_have_text("running-example")
    button(page, "First step").click()
    counts, steps = [], int(page.get_by_role("slider").get_attribute("max"))
    for _ in range(steps):
        page.keyboard.press("ArrowRight")
        counts.append(int(evaluations(page).text_content()))
    assert (counts == sorted(counts), set(counts), counts[-1]) == (True, set(range(17)), 16)
    expect(sentence(page)).to_have_text(
        "Value 5, by move 1 (to C). Alpha-beta read 16 of 27 leaves and saved 11."
    )


def test_editing_by_hand_with_undo(lab):
    page = lab(tree="A: B C\nB: 3 12\nC: 2 4")
    shape(page, "C[0]").click()
    enter(page, "Value", "7/2")
    expect(sentence(page)).to_contain_text("Value 3.5, by move 1")
    enter(page, "Value", "lots")
    expect(page.locator("#problem")).to_contain_text("a value must be a number, not 'lots'")
    shape(page, "B").click()
    enter(page, "Name", "Left")
    button(page, "Add child").click()
    assert leaves(settled(page)) == ["3", "12", "0", "3.5", "4"]
    page.locator(".editor").get_by_label("Player").select_option("chance")
    expect(page.locator("#algorithm")).to_have_value("expectiminimax")
    shape(page, "Left[1]").click()
    expect(sentence(page)).to_contain_text("Value 5, by move 0 (to Left)")
    button(page, "Remove").click()
    assert leaves(settled(page)) == ["3", "0", "3.5", "4"]
    assert explain(page.locator("#tree").input_value()).value == 3.5
    for _ in range(5):
        button(page, "Undo").click()
    expect(page.locator("#tree")).to_have_value("A: B C\nB: 3 12\nC: 2 4")
    button(page, "Redo").click()
    assert leaves(settled(page)) == ["3", "12", "3.5", "4"]


def test_reordering_by_button_keys_and_dragging_changes_the_count(lab):
    page = lab(tree=WORST_FIRST)
    expect(page.locator("#score")).to_have_text("Reads 6 of 6 leaves")
    shape(page, "D").click()
    button(page, "Move left").click()
    expect(page.locator("#score")).to_have_text("Reads 5 of 6 leaves1 fewer")
    node(page, "A").focus()
    page.keyboard.press("ArrowDown")
    held = []
    page.route("**/lesson", lambda route: held.append(route), times=1)
    with page.expect_request("**/lesson"):
        page.keyboard.press("Shift+ArrowRight")
    for _ in range(2):  # These come while the first one's tree is on its way.
        page.keyboard.press("Shift+ArrowRight")
    while not held:
        page.evaluate("0")
    held[0].continue_()
    assert (leaves(settled(page)), evaluations(page).text_content()) == (list("563412"), "4")
    expect(node(page, "D")).to_be_focused()
    start, end = (shape(page, name).bounding_box() for name in "BD")
    page.mouse.move(start["x"] + start["width"] / 2, start["y"] + 10)
    page.mouse.down()
    page.mouse.move(end["x"] + 20, end["y"], steps=3)
    page.mouse.up()
    expect(page.locator("#score")).to_have_text("Reads 5 of 6 leaves1 more")
    assert leaves(page) == list("341256")


def test_switching_algorithm_and_options(lab):
    page = lab(tree="[[3, 5], [3, 1], [2, 8]]")
    for menu, choices in (("#algorithm", ALGORITHMS), ("#order", ORDERS)):
        assert page.locator(f"{menu} option").evaluate_all("all => all.map(o => o.value)") == list(choices)
    page.get_by_label("No cut on a tie").check()
    expect(evaluations(page)).to_have_text("5")
    page.locator("#algorithm").select_option("minimax")
    expect(evaluations(page)).to_have_text("6")
    expect(page.locator(".code")).to_contain_text("def minimax(")
    assert (marked(page, "cut"), page.locator(".window").count()) == ([], 0)
    page.locator("#algorithm").select_option("negamax")
    expect(node(page, "B").locator(".caption")).to_have_text("= -3")
    expect(evaluations(page)).to_have_text("4")
    page.locator("#algorithm").select_option("beam")
    expect(page.locator("#set-aside")).to_contain_text("has no estimate")
    button(page, "Clear").click()
    page.locator("#order").select_option("worst-first")
    assert leaves(settled(page)) == list("318253")
    expect(page.locator("#set-aside")).to_be_hidden()


def test_every_example_and_a_random_tree(lab):
    page = lab()
    titles = page.locator("#examples option").all_text_contents()[1:]
    summaries = set()
    for title in titles:
        page.locator("#examples").select_option(title)
        button(settled(page), "Last step").click()
        summaries.add(sentence(page).text_content())
    assert len(summaries) == len(titles) > 3
    page.get_by_label("Width of a random tree").fill("2")
    button(page, "Random").click()
    assert len(set(leaves(settled(page)))) == 8


def test_a_link_reproduces_the_tree_the_options_and_the_step(lab, new_page):
    page = lab(tree="Ünï & #1:\n3 12 8 2", branching="2", min_root="true", order="right-to-left", step=7)
    button(page, "Step forward").click()
    button(page, "Copy link").click()
    page.wait_for_url("**step=8")
    other = new_page()
    other.goto(page.url)
    expect(settled(other).locator(".count")).to_contain_text("Step 8 of")
    wanted = explain("3 12 8 2", branching=2, min_root=True, order="right-to-left").steps[7].text
    assert sentence(other).text_content() == wanted
    assert other.locator("#tree").input_value() == "Ünï & #1:\n3 12 8 2"
    other.goto(f"{page.url}x")
    expect(other.locator("#problem")).to_contain_text("The link is damaged")


def test_practice_hides_the_count_and_survives_a_reload(lab):
    page = lab(tree="[[3, 12], [2, 4]]")
    button(page, "Practise").click()
    page.reload()
    expect(settled(page).locator("#score")).to_be_hidden()
    for name, typed in zip("ABC", "332", strict=True):
        page.get_by_label(f"Value of {name}").fill(typed)
    page.keyboard.press("Enter")
    expect(sentence(page)).to_contain_text("A cut is missing")
    shape(page, "C[1]").click()
    button(page, "Check").click()
    expect(sentence(page)).to_contain_text("All correct")


def test_labels_stay_text(lab):
    assert_labels_are_text(lab(tree=json.dumps(MARKED_UP_TREE), step=999))


def test_a_bad_tree_is_named_and_the_others_are_shown(lab):
    page = lab(tree="[1, [2]\n[5, 6]")
    expect(page.locator("#other-problems")).to_contain_text("line 1: the '[' opened here is never closed")
    assert leaves(page) == ["5", "6"]
    page.locator("#tree").fill(str([0] * 257))
    expect(page.locator("#problem")).to_contain_text("257 leaves, and the lab takes at most 256")


def test_the_page_is_saved_as_the_command_writes_it(lab):
    page = lab(tree=WORST_FIRST, algorithm="minimax")
    with page.expect_download() as download:
        button(page, "Page").click()
    assert Path(download.value.path()).read_text() == explain(WORST_FIRST, algorithm="minimax").to_html()


def test_why_this_move_has_boards_and_goes_on_from_a_node(lab):
    page = lab(game="tictactoe", moves=json.dumps(list("51932")), played="8", depth=2)
    expect(page.locator("#verdict")).to_have_text(
        "The engine played 8, and a textbook search to depth 2 picks it too."
    )
    assert noughts_and_crosses(node(page, "[8]").locator(".board")) == "OXO4X67OX"
    button(page, "Search from here").click()
    expect(page.locator("#line")).to_have_text("From the start: 5, 1, 9, 3, 2, 8")
    button(page, "Take back a move").click()
    expect(page.locator("#verdict")).to_have_text("A textbook search to depth 2 picks 8.")


def test_a_users_game_has_its_picture_at_the_nodes(serve, page):
    page.goto(f"{serve(EXAMPLES / 'nim.py').url}/lab#game=nim.py&depth=1")
    before, after = (node(settled(page), name).locator(".board circle") for name in ("the root", "[0,1]"))
    assert 11 * before.count() == 12 * after.count() > 0  # One of the twelve counters has gone.
