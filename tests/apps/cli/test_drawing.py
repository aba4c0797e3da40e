from support import EXAMPLES, Kalah
from undrawn import without_drawing

from plywise.game.drawing.pictures import picture_text


def test_a_game_with_no_drawing_code_is_laid_out():
    text = picture_text(without_drawing(Kalah)(pits=list(range(21, 35))))
    assert text.index("33") < text.index("28") < text.index("21") < text.index("26")


def test_a_games_own_text_is_used(run, take_away):
    game = take_away(r"def __str__(self): return '\x1b[31m' + '|' * self.stones + '\x1b[0m\n\x1b[2J'")
    assert run("show", game).out.splitlines()[:2] == ["|" * 10, r"\x1b[2J"]


def test_the_draw_hook_is_used_and_checked(run, take_away):
    assert "│ X  2  3 │\n│ 4  O  6 │" in run("show", "tictactoe", "--moves", "1 5").out
    assert "use a plywise.Grid" in run("show", take_away("@hook\ndef draw(self): pass")).err


def test_every_example_is_drawn(run):
    for example in EXAMPLES.glob("*.py"):
        assert "to move" in run("show", example).out
