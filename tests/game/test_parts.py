"""The parts of a picture: how they are read, drawn and clicked."""

import enum
import itertools
import re
from xml.etree import ElementTree

import numpy
import pytest
from support import ROOT, load_module

import plywise
from plywise.game.clicks import routes_of
from plywise.game.drawing import paints
from plywise.game.drawing.characters import Typist, plain_text
from plywise.game.drawing.geometry.scene import flattened, scene_of, spot_names
from plywise.game.drawing.reading import PartError, read
from plywise.game.drawing.svg import diagram_of_part
from plywise.parts import (
    Amount,
    AnyOrder,
    Board,
    Buttons,
    Card,
    Cards,
    Cell,
    Choice,
    Column,
    Dice,
    Grid,
    HexGrid,
    OneOf,
    Panel,
    Piece,
    Pile,
    Points,
    Row,
    Score,
    Shape,
    Table,
    TextTable,
    Track,
    picture_text,
)

STONE = Piece(player=0)
Suit = enum.IntEnum("Suit", "CLUBS HEARTS")


class Pick(plywise.Game, interpreted=True):
    """One move ends it. A test's subclass gives it a picture."""

    picked: int = -1

    def moves(self):
        return [0, 1]

    def play(self, move):
        self.picked, self.turn = move, 1

    def is_over(self):
        return self.picked >= 0

    def utility(self, player):
        return 0


def game(picture, clicks=None):
    members = {
        "draw": plywise.hook(lambda self: picture),
        "clicks": clicks and plywise.hook(lambda self, m: clicks(m)),
    }
    return type("Drawn", (Pick,), members)()


def drawing_of(part):
    return flattened(scene_of(read(part)))


@pytest.mark.parametrize(
    ("part", "names"),
    [
        (Grid([[None, Cell(colour="none")], [Cell(spot=Suit.HEARTS), "x"]]), ["0,0", "2", "1,1"]),
        (HexGrid([[None], [None, None]], name="own"), ["own,0,0", "own,1,0", "own,1,1"]),
        (Points({"a1": None, "b2": STONE}, [["a1", "b2"]]), ["a1", "b2"]),
        (Points({(0, 1): None}, places={(0, 1): (0, 0), 7: (1, 1)}), ["0,1", "7"]),
        (Track([None, STONE], "ring", "lap", centre=Dice([1])), ["lap,0", "lap,1", "die,0"]),
        (Cards(["A♠", None, Card("K♠", spot=(1, ("k", 2)))], name="hand"), ["hand,A♠", "1,k,2"]),
        (Cards([None] * 3, "stack", "deck"), ["deck"]),
        (
            [Score(1), Score(1, spot="s"), Pile(1), Pile(1, spot=0), Shape([(0, 0)], spot="I")],
            ["s", "0", "I"],
        ),
        (Board(Row([Buttons(["Pass"]), Panel("Bids", Buttons("12", spots=[5, 6]))])), ["Pass", "5", "6"]),
    ],
)
def test_spots_have_the_names_that_the_manual_gives(part, names):
    assert list(spot_names(scene_of(read(part)))) == names


def places(part):
    return [(spot.x, spot.y) for spot in drawing_of(part).spots]


@pytest.mark.parametrize("style", ["right", "up", "snake", "ring"])
@pytest.mark.parametrize("count", [3, 10, 16])
def test_each_cell_of_a_track_touches_the_next(style, count):
    cells = places(Track([None] * count, style, width=4))
    steps = {abs(x - u) + abs(y - v) for (x, y), (u, v) in itertools.pairwise(cells)}
    assert (steps, len(set(cells))) == ({100}, count)


def test_a_ring_runs_clockwise_from_the_bottom_right_and_closes():
    cells = places(Track([None] * 40, "ring"))
    (x, y), corners = cells[0], [cells[index] for index in (10, 20, 30, 39)]
    assert corners == [(x - 1000, y), (x - 1000, y - 1000), (x, y - 1000), (x, y - 100)]


@pytest.mark.parametrize(
    ("style", "lengths"), [("rhombus", [3, 3, 3]), ("staggered", [3, 3, 3]), ("centred", [2, 3, 2])]
)
def test_the_middle_hexagon_has_six_neighbours(style, lengths):
    cells = places(HexGrid([[None] * length for length in lengths], style=style))
    x, y = cells[len(cells) // 2]
    assert sum(round(((x - u) ** 2 + (y - v) ** 2) ** 0.5) == 100 for u, v in cells) == 6


def test_seats_go_clockwise_from_the_bottom():
    spots = drawing_of(Table([Score(0, spot=seat) for seat in range(4)], Score(0, spot="centre"))).spots
    at = {spot.name: (spot.x, spot.y) for spot in spots}
    x, y = at["centre"]
    assert [(numpy.sign(at[seat][0] - x), numpy.sign(at[seat][1] - y)) for seat in "0123"] == [
        (0, 1),
        (-1, 0),
        (0, -1),
        (1, 0),
    ]


ODD = [
    *(
        Grid([]),
        Grid([[]]),
        HexGrid([], edges=(0, 1)),
        HexGrid([[], [None]], "ab", "12", "centred", edges=(0, 1)),
    ),
    *(
        Points({}),
        Points({"a1": None}, [[]]),
        Track([]),
        Track([None], "ring", centre="x"),
        Cards([]),
        Dice([]),
    ),
    *(Cards([], "stack"), Cards([None] * 300), Buttons([]), TextTable([]), TextTable([[], ["a"]]), Shape([])),
    *(
        Row([]),
        Column([None]),
        Table([]),
        Panel("", ""),
        Board([]),
        {},
        "",
        "\n",
        Amount("{}", 0, 0),
        Pile(0),
    ),
    *(Pile(10**6, tall=True), Score(float("nan"), goal=3), Score(-2.5, goal=1), Dice([0, 7, "x", None], 9)),
    Grid(
        [[[STONE] * 40, Cell(level=9), Piece("\0" * 500, -1), Cell(label=" " * 9, band="red")]],
        ["\x1b"] * 9,
        "abc",
    ),
    Track([Cell([STONE] * 40, "a long name " * 40, "x", band="#102030", player=1)]),
    Cards([Card(" "), Card("♥"), Card("long " * 90, "note " * 90, "white", 0), 7], "hand", slots=9),
    Points({"a": None, "b": None, "c": None}, places={"a": (0, 0), "b": (1e-9, 0), "c": (1e9, 1)}),
]


@pytest.mark.parametrize("part", ODD, ids=lambda part: type(part).__name__)
def test_empty_and_crowded_parts_are_still_drawn(part):
    diagram = diagram_of_part(read(part))
    assert 0 < diagram.width < 1500 and 0 < diagram.height < 1500
    assert ElementTree.fromstring(diagram.to_svg()).tag.endswith("svg")
    assert not re.search("[\0\x1b]", plain_text(read(part)))


def test_a_grid_takes_any_rows_and_any_labels():
    rows = (row for row in ["ab", numpy.array([1, 2]), [Piece(3, numpy.int8(1)), (4, 5)]])
    assert read(Grid(rows, range(2))) == Grid([["a", "b"], ["1", "2"], [Piece("3", 1), "(4, 5)"]], ["0", "1"])


def test_a_subclass_of_a_part_is_drawn_as_that_part():
    class King(Piece):
        def __init__(self, player):
            super().__init__("K", player)

    assert read(Grid([[King(1)]])) == Grid([[Piece("K", 1)]])


@pytest.mark.parametrize(
    ("part", "message"),
    [
        (STONE, "put it in a board"),
        ([3], "3 as [0]: show a number with plywise.parts.Score"),
        (Grid([STONE]), "as Grid.cells[0]: give a list of cells"),
        (Grid([[Card("A")]]), "Grid.cells[0][0]: a cell holds a Piece"),
        (Grid([[Piece("X", "white")]]), "Piece.player: give a player's number"),
        (Grid([[Cell("x")]]), "Cell.pieces: give a Piece"),
        (Grid([], style="checkered"), "Did you mean chequered?"),
        ({"hand": Cards("A♠ K♠")}, "['hand'] > Cards.cards: give a list, such as text.split()"),
        (Row(Score(1)), "Row.parts: give a list"),
        (Panel(Score(1), "title"), "Panel.title: give a string"),
        (Dice(3), "even for one die"),
        (Pile(-1), "Pile.count: the least is 0"),
        (Score(1, spot=[1, 2]), "a spot's name is"),
        (Grid([[Cell(colour="#fff")]]), "six hexadecimal digits"),
        (Points({"north": None}), "'north': this point of Points has no place"),
        (Points({"a1": None}, [["a1", "a2"]]), "'a2': a line of Points runs through"),
        (Points({}, places={1: (0, 0), 2: (0, 0)}), "the same place"),
        (HexGrid([], edges=[0]), "two players"),
        (Track([], centre="x"), 'needs style="ring"'),
        (Buttons("ab", spots=[1]), "must match its 2 labels"),
        (Amount("raise", 1, 2), "has one {}"),
        (Amount("{}", 2, 1), "more than its `most`"),
    ],
)
def test_a_bad_part_is_refused_with_its_cause(part, message):
    with pytest.raises(PartError, match=re.escape(message)):
        read(part)


def test_an_error_names_the_hook():
    with pytest.raises(plywise.RulesError, match=r"test_parts.py.*draw\(\) returned 3 as Dice.faces"):
        picture_text(game(Dice(3)))


def test_text_is_compact():
    picture = [
        Table(
            [Panel("You", Cards(["A♠", "10♥"]), 0, active=True), Panel("Foe", Cards([None] * 2))],
            Dice([3, None]),
        ),
        {"pot": 4, "round": "flop"},
        HexGrid([[STONE, None], [None, Piece(player=1)]], "ab", "12"),
        Points({"a1": STONE, "b1": None, "b2": None}, [["a1", "b1", "b2"]]),
    ]
    assert [line.strip("│╭╮╰╯─").rstrip() for line in picture_text(game(picture)).splitlines()] == [
        *("Foe: 2 face down", "[3] [?]", "You*: A♠ 10♥", "pot: 4   round: flop"),
        *("", "     a   b", " 1   X   ·", "   2   ·   O", ""),
        *("", "     b2", "      │", "  X──b1", ""),
    ]


def test_text_keeps_to_the_characters_of_its_screen():
    typist = Typist(80, str.isascii, has_colours=True)
    assert typist.shown(read(Cards(["A♠", "10♥"]))).plain == "AS 10H"
    assert typist.shown(read(Track([Piece("●", 1), None]))).plain == "O  ."


def test_a_game_may_print_as_it_is_drawn_with_or_without_the_hook():
    class Printed(Pick):
        __str__ = picture_text

    assert "-1" in str(Printed())


def test_plain_text_tells_whose_a_shared_symbol_is():
    row = [Piece("3", 0), Piece("3", 1), Piece("K", 1), Piece("3")]
    assert plain_text(read(Track(row))).split() == ["X3", "O3", "K", "3"]
    assert "X3  O3" in plain_text(read(Grid([row])))


def test_the_players_colours_are_those_of_the_page():
    sheet = (ROOT / "src/plywise/apps/web/static/play/surface.css").read_text()
    styled = dict(re.findall(r"^\.([\w-]+) \{ --colour: (#\w+)", sheet, re.MULTILINE))
    own = {f"player-{player}": paints.colour_of(f"player-{player}", (), False) for player in range(6)}
    assert styled == own | {
        side.lower(): paints.colour_of("player-0", (side,), False) for side in paints.NAMED_SIDES
    }


def test_steps_become_plain_routes():
    steps = [{(0, 1), (0, 0)}, AnyOrder([["a", Choice("Queen")]]), OneOf(["a", (0, 0)])]
    routes = routes_of(
        game("", lambda move: steps if move else Amount("bet {}", 1, 9)), [0, 1], ["a", "0,0", "0,1"]
    )
    assert routes.of_moves == [
        None,
        [{"all": ["0,0", "0,1"]}, {"all": [["a", "choice:Queen"]]}, {"one": ["a", "0,0"]}],
    ]
    assert (routes.amounts, routes.choices) == ([Amount("bet {}", 1, 9)], {"choice:Queen": ("Queen", None)})


@pytest.mark.parametrize(
    ("picture", "clicks", "message"),
    [
        (Track([None] * 2), lambda move: move + 1, "clicks(1) gave 2: the picture has no such spot"),
        (Track([None] * 2), lambda move: (0, 1), "a tuple is the name of one spot"),
        (Track([None] * 2), lambda move: [], "one step or more"),
        ([Track([None] * 2), Buttons("01")], lambda move: move, "in several parts"),
        (Track([None] * 2), lambda move: move / 0, "clicks() raised"),
    ],
)
def test_check_finds_bad_clicks(picture, clicks, message):
    (problem,) = plywise.check(game(picture, clicks), games=1).problems
    assert message in str(problem)


class Peeking(Pick):
    turn: int = plywise.CHANCE
    card: int = 0

    def play(self, move):
        if self.turn == plywise.CHANCE:
            self.card, self.turn = move, 0
        else:
            self.picked = move

    @plywise.hook
    def observation(self, player):
        return self.picked

    @plywise.hook
    def sample(self, player, random):
        self.card = 0 if self.turn == plywise.CHANCE else random.randrange(2)

    @plywise.hook
    @staticmethod
    def draw_observation(seen):
        return Track([None] * 2)

    @plywise.hook
    def clicks(self, move):
        return move ^ self.card


def test_check_finds_clicks_that_give_a_secret_away():
    (problem,) = plywise.check(Peeking(), games=20).problems
    assert "cannot see" in str(problem)


def test_the_manuals_pictures_are_those_of_its_examples():
    pictures = dict(load_module(ROOT / "tools" / "drawing_pictures.py").pictures())
    stale = [path.name for path, svg in pictures.items() if path.read_text(encoding="utf-8") != svg]
    assert (len(pictures), stale) == (5, []), "run `python -m tools.drawing_pictures`"
