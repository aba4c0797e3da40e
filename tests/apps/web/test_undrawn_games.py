"""Games with no drawing code, played by clicking."""

import pytest
from apps.web.playing import Tab, expect, without_engine
from support import EXAMPLES, ROOT

from plywise.apps.web.play.boards import board_for
from plywise.game.base import legal_moves
from plywise.games import Chess

UNDRAWN = """

class Undrawn({0}):
    draw = clicks = move_label = player_name = None
"""


@pytest.fixture
def both_sides(serve, page, tmp_path):
    """Opens a game from its source, less any hooks for the page."""

    def opened(source, name):
        (file := tmp_path / "rules.py").write_text(source + UNDRAWN.format(name), "utf-8")
        tab = Tab(without_engine(page), serve(f"{file}:Undrawn"))
        tab.choose("seat", "")
        return tab

    return opened


def test_each_player_of_kalah_clicks_the_pits_of_one_side(both_sides):
    tab = both_sides((EXAMPLES / "kalah.py").read_text("utf-8"), "Kalah")
    tab.pick("pit,pits,0")
    assert sorted(tab.open_spots()) == sorted(f"pit,pits,{pit}" for pit in range(7, 13))
    tab.pick("pit,pits,8")
    assert tab.moves() == ["0", "1"]


def test_moves_on_one_heap_are_chosen_from_a_list(both_sides, page):
    tab = both_sides((EXAMPLES / "nim.py").read_text("utf-8"), "Nim")
    tab.pick("pit,heaps,2")
    page.locator("#chooser").get_by_role("button", name="heap 2, take 4").click()
    expect(page.locator("#history .entry")).to_have_text(["heap 2, take 4"])


def test_buttons_have_the_names_of_the_constants(both_sides, page):
    both_sides((EXAMPLES / "pig.py").read_text("utf-8"), "Pig").press("Roll")
    expect(page.locator("#history .entry").first).to_have_text("Roll")


def test_the_tutorials_domino_is_placed_from_either_end(both_sides):
    tutorial = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    tab = both_sides(tutorial.split("```python\n")[1].partition("```")[0], "Domineering")
    tab.pick("0,1,2", "0,2,2")
    tab.pick("0,4,1", "0,4,0")
    assert tab.moves() == ["c2", "a5"]


class Renamed(Chess):
    def format_move(self, move):
        return super().format_move(move).upper()


def test_a_piece_is_moved_in_a_picture_that_has_no_clicks():
    position = Renamed()
    moves = legal_moves(position)
    routes = board_for(position).scene(position, 0, moves)["routes"]
    assert routes[moves.index(position.parse_move("Nf3"))] == ["7,6", "5,5"]
