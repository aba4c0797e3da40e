"""A user's file, with no code for the page."""

import textwrap

import pytest
from apps.web.playing import Tab, Table, expect, save
from support import write_module

from plywise.apps.web.play.boards import board_for
from plywise.games import Chess

COUNTING = """\
import plywise
from steps import STEPS

class Counting(plywise.Game, interpreted=True):
    left: int = 9

    def moves(self):
        return [step for step in STEPS if step <= self.left]

    def play(self, step):
        self.left -= step
        self.turn = 1 - self.turn

    def is_over(self):
        return self.left == 0

    def utility(self, player):
        return -1 if player == self.turn else 1
"""


@pytest.fixture
def counting(tmp_path):
    (tmp_path / "steps.py").write_text("STEPS = [1, 2]")
    (tmp_path / "counting.py").write_text(COUNTING)
    return tmp_path / "counting.py"


def test_saving_reloads_the_rules_and_an_error_shows_its_line(serve, page, counting):
    counting.write_text(COUNTING.replace("def play(self, step):", "def play(self, step)"))
    tab, buttons = Tab(page, serve(counting.name, cwd=counting.parent)), page.locator("#actions .move")
    expect(tab.problem).to_contain_text("SyntaxError")
    expect(tab.problem).to_contain_text("counting.py, line 10")

    save(counting, COUNTING)
    expect(buttons).to_have_text(["1", "2"])
    tab.choose("seat", "")
    tab.press("2")
    save(counting.parent / "steps.py", "STEPS = [1, 3]")
    expect(page.locator("#notes")).to_contain_text("no longer allow move 1")
    save(counting.parent / "steps.py", "STEPS = [3, 2, 1]")
    expect(buttons).to_have_text(["3", "2", "1"])
    assert (tab.moves(), page.get_by_role("img", name="left: 7").count()) == (["2"], 1)

    with page.expect_response("**/look"):
        save(counting, COUNTING.replace("-= step", "-= step // (step != 3)"))
    tab.settle()
    tab.press("3")
    expect(tab.problem).to_contain_text("ZeroDivisionError")
    expect(tab.problem).to_contain_text("counting.py, line 11self.left -= step // (step != 3)")


def test_the_drawing_hook_is_used_and_labels_stay_text(serve, page, counting):
    drawing = """
    def format_move(self, step):
        return f"<img src=x>{step}"

    @plywise.hook
    def draw(self):
        cells = [plywise.Piece("<b>", 1) if at == self.left else "<i>" for at in range(10)]
        return plywise.Grid([cells[:5], cells[5:]], columns=["<u>"] * 5)
    """
    counting.write_text(COUNTING + textwrap.indent(textwrap.dedent(drawing), "    "))
    tab = Tab(page, serve(counting))
    tab.pick("1,4", "1,2")
    assert tab.moves()[0] == "<img src=x>2"
    assert (page.locator(".pieces").text_content(), page.locator(".spot").count()) == ("<b>", 10)
    assert page.locator("main :is(img, b, i, u)").count() == 0


def test_a_crash_in_the_rules_leaves_the_server_running(serve, connect, counting):
    crash = "self.left -= step if step == 1 else __import__('os')._exit(7)"
    counting.write_text(COUNTING.replace("self.left -= step", crash))
    table = Table(connect(serve(counting)), "counting.py", seat=None)
    assert "ended with status 7" in table.play("2")["error"]["message"]
    assert table.play("1")["view"]["ply"] == 1


def test_a_subclass_keeps_its_board_unless_it_changes_the_moves(tmp_path):
    source = """
    from plywise.games import Chess

    class Cautious(Chess):
        def evaluate(self, player):
            return 0

    class Renamed(Chess):
        def format_move(self, move):
            return super().format_move(move).upper()
    """
    module = write_module(tmp_path, source)
    assert board_for(module.Cautious()) is board_for(Chess())
    assert board_for(module.Renamed()).name == "drawn"
