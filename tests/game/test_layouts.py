"""Games with no drawing code: what their pictures show, and the clicks that make their moves."""

import dataclasses
import io
import logging
import os
import random
import subprocess
import sys

import numpy
import pytest
import undrawn
from menagerie import Menagerie
from support import EXAMPLES, ROOT, FourInARow, Ghost, Hex, Kalah, Nim, Pig, Santorini, load_module
from undrawn import Stuck, without_drawing

from plywise import CHANCE, Grid, Piece, hook, parts
from plywise.adapters import from_functions, from_object
from plywise.apps.web.play.boards import board_for
from plywise.game.base import label_of, legal_moves, state_of
from plywise.game.clicks import routes_of
from plywise.game.drawing.geometry.scene import scene_of, spot_names
from plywise.game.drawing.pictures import picture_of, picture_text
from plywise.game.drawing.spots import cell_of, parts_in, pieces_of
from plywise.game.playouts import playout
from plywise.game.views import picture_to_click


def example(path, name):
    return without_drawing(getattr(load_module(EXAMPLES / path), name))


FourInARow, Ghost, Hex, Kalah, Nim, Pig, Santorini = map(
    without_drawing, (FourInARow, Ghost, Hex, Kalah, Nim, Pig, Santorini)
)
Morris, CantStop = example("natural/morris.py", "Morris"), example("natural/cantstop.py", "CantStop")
Whist, OhHell = example("whist.py", "Whist"), example("oh_hell.py", "OhHell")
Pacman, BitHex = example("pacman.py", "Pacman"), example("hex.py", "Hex")


def after(position, *moves):
    for move in moves:
        position = position.after(move)
    return position


def shown(position, kind, player=0):
    return [part for part in parts_in(picture_to_click(position, player)) if isinstance(part, kind)]


def sketch(position, player=0):
    """The first board: a player's number for a plain piece, `#` for a wall and a space for a hole."""

    def letter(cell):
        marks = [piece.symbol or str(piece.player).replace("None", "*") for piece in pieces_of(cell)]
        return {"none": " ", "black": "#"}.get(cell.colour) or "".join(marks[:1]) or "."

    board = shown(position, parts.Grid | parts.HexGrid, player)[0]
    return ["".join(letter(cell_of(cell)) for cell in row) for row in board.cells]


def routes(position):
    moves, picture = legal_moves(position), picture_to_click(position, position.turn)
    return dict(zip(moves, routes_of(position, moves, spot_names(scene_of(picture))).of_moves, strict=True))


def scores(position, player=0):
    return {score.label: score.value for score in shown(position, parts.Score, player)}


def rows_of_cards(position, player=0):
    panels = [panel for panel in shown(position, parts.Panel, player) if isinstance(panel.part, parts.Cards)]
    return [(panel.title, [card.face for card in panel.part.cards]) for panel in panels]


def labels(position):
    return [board_for(position).label(position, move) for move in legal_moves(position)]


class Signs(Stuck):
    cells: numpy.ndarray = numpy.zeros((2, 3), numpy.int8)

    def moves(self):
        return [tuple(square) for square in numpy.argwhere(self.cells == 0).tolist()]

    def change(self, square):
        self.cells[square] = 1 - 2 * self.turn


@pytest.mark.parametrize(
    ("position", "board"),
    [
        (after(FourInARow(), 3, 3, 0), [*["......."] * 4, "...1...", "0..0..."]),
        (after(undrawn.Stacks(), 1, 1), [".....", ".....", ".1...", ".0..."]),
        (after(Signs(), (0, 1), (1, 2)), [".0.", "..1"]),
        (after(undrawn.Crosses(), 4, 2), ["..1", ".0.", "..."]),
        (after(undrawn.Swapped(), 0, 5, 3), ["0..0", ".1..", "....", "...."]),
        (after(undrawn.Masked(), 1, 1, 2), ["....", "....", ".1..", ".00."]),
        (after(undrawn.Trails(), "east", "north"), ["*0..", "...1", "...*"]),
        (after(undrawn.Toads(), (2, 3)), ["00.0..111"]),
        (after(undrawn.Chomp(), (1, 2)), ["*****", "**...", "**..."]),
        (after(undrawn.Honeycomb(), (0, 0)), ["  ...", " ....", "..0..", ".... ", "...  "]),
        (after(undrawn.Cube(), (2, 0, 1)), ["... ... .0.", "... ... ...", "... ... ..."]),
        (after(undrawn.Printed(), 101, 111), [".X..", "....", "...O"]),
        (after(BitHex(), 5, 18), ["....", "0...", "....", "...1"]),
        (Pacman(), ["#########", "#0**#**1#", "#*#***#*#", "#***#**2#", "#########"]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_board_is_found_in_each_kind_of_state(position, board):
    assert sketch(position) == board


def test_small_boards_in_a_list_are_drawn_in_blocks():
    assert sketch(after(undrawn.Ultimate(), (4, 2), (2, 3)))[:5] == [
        "... ... ...",
        "... ... O..",
        "... ... ...",
        " " * 11,
        "... ..X ...",
    ]


@pytest.mark.parametrize(
    ("game", "edges"),
    [
        (undrawn.Boxes, [("h", 0, 1), ("v", 0, 1), ("v", 0, 2), ("h", 1, 1)]),
        (undrawn.Fences, [(0, 0, 1), (1, 0, 1), (1, 0, 2), (0, 1, 1)]),
    ],
)
def test_edges_lie_between_dots_and_are_clicked_whatever_box_they_win(game, edges):
    assert routes(after(game(), *edges[:3]))[edges[3]] == "0,2,3"
    assert sketch(after(game(), *edges))[:3] == ["...━...", "..┃1┃..", "...━..."]


def test_hexagons_are_known_by_their_neighbours_or_by_how_the_game_is_won():
    for game in (Hex, BitHex):
        assert [(board.style, list(board.edges)) for board in shown(game(), parts.HexGrid)] == [
            ("rhombus", [0, 1])
        ]
    assert not shown(undrawn.Honeycomb(), parts.HexGrid)[0].edges
    assert not shown(undrawn.Crosses(), parts.HexGrid)


def test_points_and_lines_come_from_the_constants():
    [named], [numbered] = shown(Morris(), parts.Points), shown(undrawn.Mills(), parts.Points)
    assert (len(named.lines), named.places["a7"], named.places["d2"]) == (32, (0, 0), (3, 5))
    shapes = [
        {
            (x / max(max(each.places.values())), y / max(max(each.places.values())))
            for x, y in each.places.values()
        }
        for each in (named, numbered)
    ]
    assert shapes[0] == shapes[1] and len(numbered.lines) == 32
    [wheel], [house] = shown(undrawn.Wheel(), parts.Points), shown(undrawn.Rooms(), parts.Points)
    assert (len(wheel.lines), wheel.places["8"]) == (16, (100, 100))
    assert set(map(frozenset, house.lines)) == {
        frozenset({a, b}) for a, near in undrawn.HOUSE.items() for b in near
    }


def test_workers_stand_on_heights_and_a_move_takes_three_clicks():
    move = next(move for move in Santorini().moves() if move.to == (0, 2) and move.build == (1, 2))
    assert routes(Santorini())[move] == ["0,1,2", "0,0,2", "0,1,2"]
    [board] = shown(Santorini().after(move), parts.Grid)
    assert (board.cells[1][2].level, list(board.cells[0][2].pieces)) == (1, [Piece(player=0)])
    assert labels(Santorini())[0] == "worker 0, to (0, 1), build (0, 0)"


def test_a_move_is_clicked_where_it_says_or_where_it_changes_the_board():
    assert routes(FourInARow())[3] == "0,column,3"
    assert routes(undrawn.Chomp())[1, 2] == "0,1,2"
    assert routes(Pacman()) == {"east": "0,1,2", "south": "0,2,1"}
    assert routes(undrawn.Amazons())[1000] == ["0,0,0", "0,0,1", "0,0,0"]
    mill = routes(after(Morris(), "a1", "b2", "d1", "b4"))
    assert (mill["g7"], mill["g1xb4"]) == ("0,0,6", ["0,6,6", "0,3,1"])


def test_each_side_of_a_mancala_board_has_its_own_numbers_and_the_viewers_is_nearest():
    position = Kalah(pits=list(range(1, 15)), turn=1)
    piles = [(pile.count, pile.label) for pile in shown(position, parts.Pile, 1)]
    far, near = [(6 - pit, str(5 - pit)) for pit in range(6)], [(8 + pit, str(pit)) for pit in range(6)]
    assert piles == [(7, ""), *far, *near, (14, "")]
    assert routes(position) == {pit: f"pit,pits,{7 + pit}" for pit in range(6)}
    assert [pile.label for pile in shown(undrawn.Oware(), parts.Pile)] == list("43211234")


def test_heaps_are_piles_and_nobodys_even_if_there_is_one_for_each_player():
    for heaps in ([3, 4, 5], [2, 6], [1, 3, 5, 7]):
        assert [(pile.count, pile.player) for pile in shown(Nim(heaps=heaps), parts.Pile)] == [
            (heap, None) for heap in heaps
        ]
    assert routes(Nim())[2, 1] == routes(Nim())[2, 5] == "pit,heaps,2"
    assert labels(Nim())[0] == "heap 0, take 1"


def test_counters_dice_and_constants_have_their_names():
    pig = after(Pig(), 0, 5, 1, 0, 3)
    assert scores(pig) == {"Player 0: score": 5, "Player 1: score": 0, "pot": 3}
    assert labels(pig) == ["Roll", "Hold"] and pig.parse_move("hold") == 1
    assert [label_of(pig.after(0), face) for face in (1, 2)] == ["1", "2"]
    wager = after(undrawn.Wager(), 2, 6)
    assert (list(shown(wager, parts.Dice)[0].faces), scores(wager)["phase"]) == ([2, 6], "betting")
    assert labels(wager) == ["Fold", "Call", "Raise"]
    assert picture_text(Ghost.parse("d o")) == "fragment: do"


def test_markers_climb_tracks_of_their_own_lengths():
    board = sketch(after(CantStop(), "roll", (1, 1, 3, 4), (2, 7), "stop"))
    assert (board[0], board[-1]) == ("     .     ", "0....0.....")


def test_a_card_is_picked_by_its_index_and_labelled_by_its_face():
    court = undrawn.Court()
    assert rows_of_cards(court.after(1))[1:3] == [("top", ["Priest"]), ("hand", ["Guard", "Baron", "King"])]
    assert (labels(court), routes(court)[2]) == (["Guard", "Priest", "Baron"], "card,seats,0,hand,2")


def test_a_long_deck_is_a_stack_whose_cards_are_listed():
    court = undrawn.Court(deck=undrawn.DECK)
    assert shown(court, parts.Cards)[0] == parts.Cards([None] * 16, "stack")
    assert shown(court, str)[-1].startswith("deck: Guard (value 1), Guard (value 1), ")


class Men(Stuck):
    rows: list[list[str]] = [list("rnbqk"), *map(list, ["....."] * 3), list("RNBQK")]

    def moves(self):
        cells = [(row, column) for row in range(5) for column in range(5)]
        own = [
            (row, column) for row, column in cells if self.rows[row][column] in ("RNBQK", "rnbqk")[self.turn]
        ]
        return [(at, (row, at[1])) for at in own for row in range(5) if self.rows[row][at[1]] == "."]

    def change(self, move):
        (row, column), (to, _) = move
        self.rows[to][column], self.rows[row][column] = self.rows[row][column], "."


def test_chessmen_are_white_and_black():
    assert sketch(Men())[::4] == ["♜♞♝♛♚", "♖♘♗♕♔"]


def test_the_parts_of_an_observation_are_named_after_the_state():
    tricks = after(undrawn.Tricks(), *undrawn.PACK[4:10], undrawn.PACK[5])
    assert rows_of_cards(tricks, 1) == [("table", ["A♥"]), ("hand", ["10♠", "J♠", "Q♠"])]
    assert scores(tricks, 1) == {"Player 0: size of hand": 2}
    assert routes(tricks)[undrawn.PACK[8]] == "card,seen,0,1"


def dealt(game, seed=0):
    return next(each for each in playout(game(), 50, random.Random(seed)) if each.turn != CHANCE)


def test_lists_that_start_with_the_viewer_are_given_to_the_right_players():
    position = after(dealt(OhHell), 3, 0, 5)
    for viewer in range(3):
        bids = [score for score in shown(position, parts.Score, viewer) if score.label == "bid"]
        assert [(score.player, score.value) for score in bids] == [(0, 3), (1, 0), (2, 5)]
    assert set(routes(dealt(OhHell)).values()) == {None}  # A bid is no card.


def test_cards_that_are_numbers_are_coloured_by_the_suit_that_must_be_followed():
    cards = [card for row in shown(dealt(Whist), parts.Cards) for card in row.cards]
    assert (
        len({(card.colour, int(card.face) // 10) for card in cards})
        == len({card.colour for card in cards})
        > 1
    )


def test_nothing_hidden_changes_the_picture_or_the_clicks():
    one, other = (after(undrawn.Search(), treasure, (0, 0), (1, 1), (2, 2)) for treasure in ((0, 1), (2, 3)))
    assert (picture_to_click(one, 0), routes(one)) == (picture_to_click(other, 0), routes(other))
    assert (sketch(one), routes(one)[0, 1]) == (["....", ".x..", "...."], "0,0,1")


OPEN_GAMES = [
    *(game for game in vars(undrawn).values() if isinstance(game, type) and Stuck in game.__bases__),
    *(undrawn.Wager, FourInARow, Kalah, Pig, Santorini, Morris, CantStop, Pacman, BitHex, Menagerie),
]


@pytest.mark.parametrize("game", OPEN_GAMES, ids=lambda game: game.__name__)
def test_positions_that_differ_look_different_and_every_click_is_in_the_picture(game):
    states = {}
    for position in playout(game(), 12, random.Random(99)):
        if position.turn != CHANCE and not position.is_over():
            routes(position)
            for each in [position, *map(position.after, legal_moves(position)[:12])]:
                look = repr(picture_to_click(each, 0)), each.turn
                assert states.setdefault(look, state_of(each)) == state_of(each)
    assert len(states) > 2


def test_numbers_that_could_pass_for_places_make_no_board():
    position = after(undrawn.Auction(), (1, 2), (2, 3))
    assert not shown(position, parts.Grid)
    assert scores(position) == {"bids": "(1, 2), (2, 3)", "Player 0: points": 2, "Player 1: points": 3}


class Staged(Stuck):
    side: str = "white"
    costs: list[int] = [2, 2, 5]

    def moves(self):
        return [0]

    def change(self, move):
        self.side = "black" if self.side == "white" else "white"


def test_words_and_lists_that_never_change_are_no_rows_of_cells():
    assert scores(Staged()) == {"side": "white", "costs": "2, 2, 5"}


class Tangled(Staged):
    scattered: dict[tuple[int, int], int] = {(0, 0): 1, (10**6, 0): 2, (0, 10**6): 1}

    def __init__(self):
        super().__init__()
        self.loop = []
        self.loop += [self.loop] * 9


def test_cycles_and_places_that_are_far_apart_are_text():
    assert shown(Tangled(), str) == ["scattered: (0, 0): 1, (1000000, 0): 2, (0, 1000000): 1"]


def test_a_position_of_another_size_or_with_new_values_is_shown_whole():
    assert sketch(Signs()) == ["...", "..."]
    assert sketch(Signs(cells=numpy.array([[0, 0], [1, 0], [0, 0]]))) == ["..", "0.", ".."]
    assert sketch(Signs(cells=numpy.array([[0, 7, 0], [0, 0, -1]]))) == [".7.", "..1"]
    assert len(sketch(Hex(size=3))) == 3


def test_a_games_own_text_stands_alone_where_nothing_is_clicked():
    position = undrawn.Printed()
    assert picture_of(position) == f"{position}\n" == shown(position, str)[-1]
    assert routes(position)[105] == "0,1,1"


class Board:
    def __init__(self):
        self.rows, self.mover = [[None] * 3 for _ in range(3)], 0

    def free(self):
        return [(row, column) for row in range(3) for column in range(3) if self.rows[row][column] is None]

    def put(self, square):
        self.rows[square[0]][square[1]], self.mover = "XO"[self.mover], 1 - self.mover


def test_adapted_games_are_laid_out_too():
    ending = {"utility": lambda state, player: 0}
    board = from_object(
        Board(),
        turn=lambda b: b.mover,
        moves=Board.free,
        play=Board.put,
        is_over=lambda b: not b.free(),
        **ending,
    )
    assert (routes(board)[1, 2], sketch(board.after((1, 2)))) == ("0,1,2", ["...", "..X", "..."])

    def take(state, count):
        stones, player = state
        return stones - count, 1 - player

    pile = from_functions(
        (10, 0), turn=lambda s: s[1], moves=lambda s: [1], result=take, is_over=lambda s: not s[0], **ending
    )
    assert scores(pile) == {"stones": 10}


class Troubled(Stuck):
    cells: list[int] = [0] * 5

    def moves(self):
        return [cell for cell, owner in enumerate(self.cells) if not owner]

    def change(self, cell):
        print(random.random())
        self.cells[cell] = 1 + self.turn // (cell != 3)
        while sum(map(bool, self.cells)) == 4:
            pass


def test_the_study_leaves_no_trace_and_survives_errors_and_endless_loops(capsys):
    state, trace = random.getstate(), sys.gettrace()
    assert sketch(Troubled()) == ["....."]
    assert (random.getstate(), sys.gettrace(), capsys.readouterr().out) == (state, trace, "")
    assert routes(Troubled()) == {0: "0,0,0", 1: "0,0,1", 2: "0,0,2", 3: None, 4: "0,0,4"}


class Talkative(Signs):
    def change(self, square):
        print(numpy.random.random(), file=sys.stderr)
        logging.getLogger(__name__).warning("moved")
        super().change(square)
        if square == (0, 0):
            sys.exit()
        if square == (0, 1):
            input("Really? ")


def test_rules_that_log_ask_or_exit_are_not_noticed(capsys, caplog, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("the next move"))
    state = repr(numpy.random.get_state())
    assert sketch(Talkative()) == ["...", "..."] and repr(numpy.random.get_state()) == state
    assert [routes(Talkative())[0, column] for column in range(3)] == [None, None, "0,0,2"]
    assert (capsys.readouterr(), caplog.text, input()) == (("", ""), "", "the next move")


class Sized(Stuck):
    rows: list[list[int]] = [[0] * 4 for _ in range(4)]

    def moves(self):
        free = [(row, column) for row in range(4) for column in range(4) if not self.rows[row][column]]
        return [(size, *square) for size in (1, 2, 3) for square in free]

    def change(self, move):
        size, row, column = move
        self.rows[row][column] = size


class SizedUnseen(Sized):
    @hook
    def observation(self, player):
        return [[min(size, 2) for size in row] for row in self.rows]


@pytest.mark.parametrize("game", [Sized, SizedUnseen])
def test_the_choice_of_a_piece_is_no_click_on_the_board(game):
    assert routes(game()) == {move: f"0,{move[1]},{move[2]}" for move in game().moves()}


class Gifts(Stuck):
    """The number in a move is a card's index, or else a prize."""

    hands: list[list[str]] = [list("abcdef"), list("uvwxyz")]
    prizes: int = 0

    def moves(self):
        return [(verb, at) for verb in ("play", "claim") for at in range(len(self.hands[self.turn]))]

    def change(self, move):
        if move[0] == "play":
            self.hands[self.turn].pop(move[1])
        else:
            self.prizes += move[1]


class Rounds(Gifts):
    stage: str = "play"

    def moves(self):
        return list(range(len(self.hands[self.turn])))

    def change(self, move):
        super().change((self.stage, move))
        if self.turn == 1:
            self.stage = "claim" if self.stage == "play" else "play"


def test_a_number_is_a_card_only_in_the_moves_that_play_one():
    assert (routes(Gifts())["play", 1], routes(Gifts())["claim", 1]) == ("card,hands,0,1", None)
    assert (routes(Rounds())[1], labels(Rounds())[1]) == ("card,hands,0,1", "b")
    claiming = after(Rounds(), 0, 0)
    assert (routes(claiming)[1], labels(claiming)[1]) == (None, "1")


@dataclasses.dataclass(frozen=True)
class Man:
    owner: int
    is_king: bool = False


class Uncrowned(Signs):
    cells: list[list[Man | None]] = [[None] * 3 for _ in range(2)]

    def moves(self):
        return [(row, column) for row in range(2) for column in range(3) if not self.cells[row][column]]

    def change(self, square):
        self.cells[square[0]][square[1]] = Man(self.turn)


def test_an_attribute_that_no_sampled_game_changed_shows_once_it_does():
    assert sketch(Uncrowned(cells=[[Man(0), Man(1, True), None], [None] * 3])) == ["0king.", "..."]


@dataclasses.dataclass(frozen=True)
class Block:
    tall: bool
    dark: bool


class Pool(Stuck):
    left: list[Block] = [Block(tall, dark) for tall in (False, True) for dark in (False, True)]

    def moves(self):
        return list(self.left)

    def change(self, block):
        self.left.remove(block)


def test_objects_that_moves_take_from_a_common_pool_are_cards():
    assert rows_of_cards(Pool()) == [("left", ["plain", "dark", "tall", "tall dark"])]
    assert (routes(Pool())[Block(True, False)], labels(Pool())[2]) == ("card,left,2", "tall, not dark")


class Pushing(Stuck):
    """A cube is taken from one end of a row, and pushed in at the other."""

    rows: list[list[int]] = [[0] * 4 for _ in range(4)]

    def moves(self):
        return [(row, end) for row in range(4) for end in (0, 3) if self.rows[row][end] != 2 - self.turn]

    def change(self, move):
        row, end = move
        self.rows[row].pop(end)
        self.rows[row].insert(3 - end, self.turn + 1)


def test_a_move_that_shifts_the_pieces_is_clicked_on_the_cell_that_it_names():
    position = after(Pushing(), (1, 0), (1, 0), (2, 3))
    assert sketch(position) == ["....", "..01", "0...", "...."]
    assert routes(position) == {(row, end): f"0,{row},{end}" for row, end in position.moves()}


class Hounds(Stuck):
    pack: list[tuple[int, int]] = [(0, 1), (0, 3), (0, 5)]

    def moves(self):
        steps = [
            (at, side, (row + 1, column + side))
            for at, (row, column) in enumerate(self.pack)
            for side in (-1, 1)
        ]
        return [(at, side) for at, side, to in steps if 0 <= min(to) <= max(to) < 6 and to not in self.pack]

    def change(self, move):
        row, column = self.pack[move[0]]
        self.pack[move[0]] = row + 1, column + move[1]


class Pairs(Stuck):
    bids: list[tuple[int, int]] = [(0, 1), (0, 3), (0, 5)]

    def moves(self):
        return [at for at, (price, _) in enumerate(self.bids) if price < 9]

    def change(self, at):
        self.bids[at] = self.bids[at][0] + 1, self.bids[at][1]


def test_a_list_of_pairs_is_pieces_or_text_and_never_a_narrow_grid():
    assert sketch(Hounds().after((1, -1)))[:2] == [".*...*", "..*..."]
    assert not shown(Pairs(), parts.Grid)


class Coins(Stuck):
    taken: int = 0

    def __init__(self):
        super().__init__()
        self.coins = [3, 9, 1, 2]

    def moves(self):
        return ["take"] if self.taken < len(self.coins) else []

    def change(self, move):
        self.taken += 1


def test_a_short_constant_list_of_amounts_is_shown():
    assert scores(Coins()) == {"coins": "3, 9, 1, 2", "taken": 0}


class Counted(Kalah):
    """A picture with no clicks, in which the second player's pits run backwards."""

    @hook
    def draw(self):
        return Grid([[Piece(str(count)) for count in row] for row in (self.pits[12:6:-1], self.pits[:6])])


class UpsideDown(Signs):
    @hook
    def draw(self):
        return Grid(
            [[Piece("x", int(cell < 0)) if cell else None for cell in row] for row in self.cells[::-1]]
        )


def test_clicks_are_inferred_in_a_games_own_picture_too():
    assert routes(Counted(pits=[0, 0, 0, 0, 5, 1, 0, 1, 0, 0, 0, 2, 0, 0], turn=1)) == {0: "0,5", 4: "0,1"}
    assert routes(UpsideDown())[0, 2] == "1,2"


def test_every_process_chooses_the_same_layout():
    script = """if True:
        import hashlib, undrawn
        from plywise.game.drawing.pictures import picture_of
        for game in undrawn.Rooms, undrawn.Boxes, undrawn.Court, undrawn.Amazons, undrawn.Honeycomb:
            print(hashlib.sha1(repr(picture_of(game())).encode()).hexdigest())
    """
    runs = [
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=ROOT / "tests", env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    ]
    assert runs[0] == runs[1] and len(set(runs[0].split())) == 5
