import numpy
from support import EXAMPLES, FourInARow, Ghost, Kalah

from plywise import Game, Grid, Piece
from plywise.game.drawing.pictures import picture_of, picture_text
from plywise.game.drawing.spots import parts_in


def undrawn(game):
    return type(game.__name__, (game,), {"draw": None})


def grid_of(position):
    return next(part for part in parts_in(picture_of(position)) if isinstance(part, Grid))


class Marks(Game):
    cells: list[str] = [" "] * 9

    def moves(self):
        return [square for square, cell in enumerate(self.cells) if cell == " "]

    def play(self, square):
        self.cells[square] = "xo"[self.turn]
        self.turn = 1 - self.turn

    def is_over(self):
        return " " not in self.cells

    def utility(self, player):
        return 0


class Signs(Marks):
    cells: numpy.ndarray = numpy.zeros((2, 3), numpy.int8)

    def moves(self):
        return [tuple(square) for square in numpy.argwhere(self.cells == 0)]

    def play(self, square):
        self.cells[square] = 1 - 2 * self.turn
        self.turn = 1 - self.turn

    def is_over(self):
        return self.cells.all()


def test_pieces_that_pile_up_are_drawn_from_the_bottom():
    grid = grid_of(undrawn(FourInARow).parse("3 3"))
    assert [row[3] for row in grid.cells] == [None] * 4 + [Piece("O", 1), Piece("X", 0)]
    assert list(grid.rows) == list("543210")


def test_an_array_is_drawn_from_the_top():
    grid = grid_of(Signs.parse("0,1 1,2"))
    assert grid.cells == [[None, Piece("X", 0), None], [None, None, Piece("O", 1)]]


def test_a_flat_square_board_is_folded_and_numbered():
    grid = grid_of(Marks.parse("4 0"))
    assert grid.cells == [[Piece("o", 1), "1", "2"], ["3", Piece("x", 0), "5"], ["6", "7", "8"]]


def test_counts_are_shown_as_they_are():
    [row] = grid_of(undrawn(Kalah)()).cells
    assert row == [Piece(count) for count in "4444440" * 2]


def test_other_fields_are_text():
    assert picture_text(undrawn(Ghost).parse("d o")) == "fragment: do"


def test_a_games_own_text_is_used(run, take_away):
    game = take_away(r"def __str__(self): return '\x1b[31m' + '|' * self.stones + '\x1b[0m\n\x1b[2J'")
    assert run("show", game).out.splitlines()[:2] == ["|" * 10, r"\x1b[2J"]


def test_the_draw_hook_is_used_and_checked(run, take_away):
    assert "│ X  2  3 │\n│ 4  O  6 │" in run("show", "tictactoe", "--moves", "1 5").out
    assert "use a plywise.Grid" in run("show", take_away("@hook\ndef draw(self): pass")).err


def test_every_example_is_drawn(run):
    for example in EXAMPLES.glob("*.py"):
        assert "to move" in run("show", example).out
