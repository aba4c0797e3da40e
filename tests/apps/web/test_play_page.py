"""The controls around the board, in Chromium."""

import pytest
from apps.web.playing import Tab, expect


def test_undo_redo_and_the_list_of_moves(server, page):
    tab = Tab(page, server, "connect4")
    tab.pick("4")
    tab.pick("4")
    played = tab.moves()
    tab.press("Undo")
    assert (len(played), tab.moves()) == (4, played[:2])
    tab.press("Redo")
    assert tab.moves() == played
    page.locator("#history .entry").first.click()
    expect(tab.status).to_contain_text("The engine is paused")
    tab.press("Engine, move")
    assert page.locator("#history .entry").count() == 2


def test_the_engine_opens_for_a_person_who_takes_the_second_side(server, page):
    tab = Tab(page, server, "tictactoe")
    tab.choose("seat", "1")
    assert (len(tab.moves()), len(tab.open_spots())) == (1, 8)


def test_a_hint_gives_each_move_its_value(server, page):
    tab = Tab(page, server, "tictactoe", level="strongest")
    tab.load("1425")
    tab.press("Hint")
    rows = page.locator(".candidate").evaluate_all("all => all.map(each => each.innerText.split(/\\s+/))")
    assert {row[1]: row[0] for row in rows} == {
        "3": "win",
        "6": "draw",
        "7": "loss",
        "8": "loss",
        "9": "loss",
    }
    assert page.locator(".badge").count() == 5
    page.locator(".candidate").first.click()
    expect(tab.status).to_contain_text("You win")


def test_a_hint_in_poker_gives_the_mix_of_moves(server, page):
    tab = Tab(page, server, "kuhn", level="strongest")
    tab.load("J K bet")
    tab.press("Hint")
    expect(page.locator("#actions .move")).to_have_text(["Fold0%", "Call100%"])


def test_a_search_streams_in_and_can_be_stopped(server, page):
    tab = Tab(page, server, "checkers", level="strongest")
    tab.spot("11").click()
    tab.spot("15").click()
    expect(page.locator("#progress dt")).to_have_text(["depth", "nodes", "speed", "time"])
    expect(page.locator(".candidate")).to_have_count(7)
    expect(tab.status).to_contain_text("The engine is thinking")
    tab.press("Move now")
    assert tab.moves() == ["11-15", page.locator(".candidate strong").first.inner_text()]


def test_why_this_move_opens_the_lab_and_the_game_waits(server, page):
    tab = Tab(page, server, "tictactoe")
    tab.pick("1")
    played = tab.moves()
    page.get_by_role("link", name="Why this move?").click()
    page.wait_for_url("**/lab#*")
    expect(page.locator("#position")).to_contain_text(played[1])
    page.get_by_role("link", name="Play", exact=True).click()
    expect(page.locator("#history .entry")).to_have_text(played)


def test_the_keyboard_plays(server, page):
    tab = Tab(page, server, "tictactoe")
    tab.choose("seat", "")
    page.focus("#game")
    for key in ("Tab", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    tab.settle()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Space")
    tab.settle()
    tab.type_move("5")
    expect(tab.problem).to_contain_text("'5' is not a legal move")
    tab.type_move("9")
    assert tab.moves() == ["5", "2", "9"]


def test_pieces_are_dragged_and_tapped(server, new_page):
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True, reduced_motion="no-preference")
    tab = Tab(page, server, "checkers")
    tab.choose("seat", "")
    tab.spot("11").drag_to(tab.spot("15"))
    tab.settle()
    tab.spot("22").tap()
    tab.spot("18").tap()
    expect(page.locator("#history .entry")).to_have_text(["11-15", "22-18"])
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_is_saved_and_opened_again(server, page, tmp_path, encoding):
    tab = Tab(page, server, "go")
    tab.load("E5 C3 pass G7")
    with page.expect_download() as saving:
        tab.part("Record").get_by_role("button", name="Save").click()
    assert saving.value.suggested_filename == "go.sgf"
    (tmp_path / "game.sgf").write_text(saving.value.path().read_text(), encoding=encoding)
    tab.load("")
    assert tab.moves() == []
    tab.part("Record").locator("[type=file]").set_input_files(tmp_path / "game.sgf")
    expect(page.locator("#history .entry")).to_have_text(["E5", "C3", "pass", "G7"])


def test_text_that_is_refused_leaves_the_game_as_it_was(server, page):
    tab = Tab(page, server, "connect4")
    tab.load("4455")
    tab.offer("44<b>9</b>")
    expect(page.locator("#filing-problem")).to_contain_text("<")
    page.click("#filing-close")
    assert tab.saved() == "4455"


def test_a_copy_of_a_tab_has_a_game_of_its_own(server, page):
    tab = Tab(page, server, "connect4")
    tab.load("44")
    with page.expect_popup() as opening:
        page.evaluate("void window.open('/?game=connect4')")
    twin = Tab(opening.value, server, "connect4")
    twin.pick("1")
    page.reload()
    tab.settle()
    assert (tab.moves(), twin.moves()[0]) == (["4", "4"], "1")
