"""Moves are made on a picture of parts, by mouse, touch and keyboard."""

import json
from pathlib import Path

import pytest
from apps.web.conftest import serving
from apps.web.playing import Tab, expect


@pytest.fixture(scope="module")
def sampler(private_cache):
    with serving(Path(__file__).with_name("sampler.py")) as running:
        yield running


@pytest.fixture
def opened(sampler, new_page):
    """Opens one of the sampler's pictures. No engine plays, so none is prepared."""

    def open_picture(name, **options):
        page = new_page(**options)
        page.route("**/prepare", lambda route: route.fulfill(body=json.dumps({}) + "\n"))
        tab = Tab(page, sampler)
        tab.press(name)
        return tab

    return open_picture


def spots(tab, selector):
    return tab.page.locator(f".spot{selector}").evaluate_all("all => all.map(each => each.dataset.spot)")


def buttons(tab):
    return tab.page.locator("#actions .move").all_inner_texts()


def test_each_click_narrows_the_moves_and_back_takes_back_one(opened):
    tab = opened("walk")
    assert (tab.open_spots(), buttons(tab)) == (["0,0", "3,3"], ["pass"])
    tab.pick("0,0", "0,1")
    assert tab.open_spots() == ["0,0", "0,2"]
    assert spots(tab, ":not(.is-empty)") == ["0,1", "3,3"]
    tab.press("Back")
    assert tab.open_spots() == ["0,1"]
    tab.pick("0,1", "0,0")
    assert tab.moves()[1:] == ["step, build back"]


def test_a_drag_that_fits_two_moves_asks_which_and_the_change_is_tinted(opened):
    tab = opened("walk")
    tab.spot("3,3").drag_to(tab.spot("2,3"), force=True)
    tab.page.locator("#chooser").get_by_role("button", name="queen").click()
    expect(tab.page.locator(".shade.latest")).to_have_count(2)
    assert tab.moves()[1:] == ["queen"]


def test_the_keyboard_makes_a_move_and_each_spot_says_what_is_on_it(opened):
    tab = opened("walk")
    tab.page.get_by_role("button", name="a4, Player 0 disc").focus()
    for key in ("Enter", "Escape", "Enter", "ArrowRight", "Enter", "ArrowRight", "Enter"):
        tab.page.keyboard.press(key)
    expect(tab.page.locator("#history .entry").last).to_have_text("step, build on")


def test_a_large_piece_is_shown_whole_and_turned_before_it_is_placed(opened):
    tab = opened("shapes", viewport={"width": 390, "height": 844}, has_touch=True)
    tab.pick("corner", "0,0")
    seen = []
    for _ in range(3):
        seen.append(spots(tab, ".previewed"))
        tab.pick("0,0")
    assert sorted(seen) == [["0,0", "0,1", "1,0"], ["0,0", "0,1", "1,1"], ["0,0", "1,0", "1,1"]]
    tab.pick("3,3", "2,3", "3,3")
    cells = [tuple(map(int, name.split(","))) for name in spots(tab, ".previewed")]
    assert {(3, 3), (2, 3)} < set(cells)
    tab.press("Place it")
    assert tab.moves()[1:] == [f"corner {cells}"]


def test_another_piece_can_be_taken_up_and_a_domino_is_laid_from_either_end(opened):
    tab = opened("shapes")
    tab.pick("corner")
    tab.spot("2,2").hover(force=True)
    assert len(spots(tab, ".previewed")) == 3
    tab.pick("2,2", "domino", "0,1", "0,0")
    assert tab.moves()[1:] == ["domino"]


def test_a_word_is_laid_in_any_order_with_either_twin_and_then_confirmed(opened):
    tab = opened("words")
    tab.pick("rack,H", "1,1", "rack,A#2", "1,0")
    assert (tab.open_spots(), buttons(tab)) == (["rack,A", "rack,?"], ["Play AH"])
    tab.pick("3,3", "rack,?", "1,2")
    assert buttons(tab) == ["S", "I"]
    tab.press("I")
    assert (tab.moves()[1:], spots(tab, ".is-cell:not(.is-empty)")) == ([], ["1,0", "1,1", "1,2"])
    tab.press("Play AHi")
    assert tab.moves()[1:] == ["AHi"]


def test_a_card_or_button_of_no_use_is_dimmed_and_a_back_is_no_spot(opened):
    tab = opened("cards")
    assert spots(tab, "") == ["A♠", "2♥", "3♥", "Pass", "Double"]
    assert [text[0] for text in tab.page.locator(".dimmed").all_text_contents()] == ["A", "D"]
    tab.pick("A♠", "Double", "3♥")
    assert tab.moves()[1:] == ["3♥"]


@pytest.mark.parametrize(("spot", "move"), [("0#2", "left"), ("pot", "right")])
def test_a_move_may_have_several_spots(opened, spot, move):
    tab = opened("columns")
    tab.pick(spot)
    assert tab.moves()[1:] == [move]


def test_hundreds_of_moves_are_a_slider_and_a_search(opened):
    tab = opened("many")
    tab.page.get_by_role("searchbox").fill("fed")
    tab.page.get_by_role("spinbutton", name="bet, exactly").fill("120")
    assert buttons(tab) == ["fed", "bet 120", "give 10"]
    tab.press("bet 120")
    assert tab.moves()[1:] == ["bet 120"]


def test_an_amount_plays_a_move_that_is_not_listed(opened):
    tab = opened("many")
    tab.page.get_by_role("slider", name="give").press("ArrowRight")
    tab.press("give 15")
    assert tab.moves()[1:] == ["give 15"]


def test_any_move_can_be_found_in_the_list(opened):
    tab = opened("walk")
    tab.press("List 5 moves")
    tab.press("rook")
    assert tab.moves()[1:] == ["rook"]
