"""A patience of two moves: the first chooses a picture, and the second is made on it."""

from itertools import product

import plywise
from plywise.parts import (
    Amount,
    AnyOrder,
    Buttons,
    Card,
    Cards,
    Cell,
    Choice,
    Grid,
    OneOf,
    Panel,
    Piece,
    Pile,
    Row,
    Score,
    Shape,
)

BOARD = set(product(range(4), repeat=2))
CORNERS = [{(0, 0), (0, 1), (1, 0), (1, 1)} - {missing} for missing in product(range(2), repeat=2)]
PLACEMENTS = [sorted((r + down, c + across) for r, c in shape) for shape in CORNERS for down, across in BOARD]


def grid(pieces=()):
    return Grid(
        [[dict(pieces).get((row, column)) for column in range(4)] for row in range(4)], "abcd", "4321"
    )


def word(letters):
    def tile(letter):
        return [("rack", letter)] if letter.isupper() else [("rack", "?")]

    def asked(letter):
        return [] if letter.isupper() else [Choice(letter.upper())]

    return AnyOrder([[*tile(letter), (1, place), *asked(letter)] for place, letter in enumerate(letters)])


PICTURES = {
    "walk": grid({(0, 0): Piece(player=0), (3, 3): Piece(player=0)}),
    "shapes": [grid(), Row([Shape(sorted(CORNERS[0]), 0, "corner"), Shape([(0, 0), (0, 1)], 0, "domino")])],
    "words": [grid(), Cards(["A", "A", "H", Card("?", note="0")], "tiles", name="rack")],
    "cards": [Panel("Hand", Cards(["A♠", "2♥", "3♥"]), 0), Cards([None] * 5), Buttons(["Pass", "Double"])],
    "columns": [Grid([[Cell(spot=column) for column in range(3)]] * 2), Pile(3, "Pot", spot="pot")],
    "many": [Score(7, "Chips"), Amount("give {}", 10, 90, step=5)],
}
CLICKS = {
    "walk": {
        "step, build back": [(0, 0), (0, 1), (0, 0)],
        "step, build on": [(0, 0), (0, 1), (0, 2)],
        "queen": [(3, 3), (2, 3)],
        "rook": [(3, 3), (2, 3)],
        "pass": None,
    },
    "shapes": {f"corner {cells}": ["corner", set(cells)] for cells in PLACEMENTS if BOARD.issuperset(cells)}
    | {"domino": ["domino", {(0, 0), (0, 1)}]},
    "words": {letters: word(letters) for letters in ("AH", "AHA", "AHs", "AHi")},
    "cards": {"2♥": "2♥", "3♥": "3♥", "Pass": "Pass"},
    "columns": {"left": 0, "right": OneOf([2, "pot"])},
    "many": dict.fromkeys(
        [f"bet {chips}" for chips in range(2, 400, 2)]
        + list(map("".join, product("abcdef", repeat=3)))
        + [f"a{rank}" for rank in range(1, 15)]
    ),
}


class Sampler(plywise.Game, interpreted=True):
    players = 1
    played: list[str] = []

    def moves(self):
        return list(CLICKS[self.played[0]] if self.played else PICTURES)

    def play(self, move):
        self.played.append(move)

    def is_over(self):
        return len(self.played) == 2

    def utility(self, player):
        return int(self.played[1] in ("step, build on", "domino"))

    def parse_move(self, text):
        return text

    @plywise.hook
    def allows(self, move):
        return move.startswith("give ")

    @plywise.hook
    def observation(self, player):
        return self.played

    @plywise.hook
    @staticmethod
    def draw_observation(played):
        if played[1:] == ["queen"]:
            return grid({(0, 0): Piece(player=0), (2, 3): Piece(player=0)})
        return PICTURES[played[0]] if played else "Choose a picture."

    @plywise.hook
    def clicks(self, move):
        return CLICKS[self.played[0]][move] if self.played else None
