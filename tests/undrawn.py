"""Small games with no drawing code, each of which keeps its state in another way."""

import enum
import itertools
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from plywise import CHANCE, Game, hook

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Stuck(Game):
    """Two players take turns, and whoever cannot move loses."""

    def play(self, move):
        self.change(move)
        self.turn = 1 - self.turn

    def is_over(self):
        return not self.moves()

    def utility(self, player):
        return -1 if player == self.turn else 1


class Stacks(Stuck):
    columns: list[list[str]] = [[] for _ in range(5)]

    def moves(self):
        return [column for column in range(5) if len(self.columns[column]) < 4]

    def change(self, move):
        self.columns[move].append("ry"[self.turn])


class Crosses(Stuck):
    crosses: int = 0
    noughts: int = 0

    def moves(self):
        if any(all(self.crosses >> cell & 1 for cell in line) for line in LINES):
            return []
        return [cell for cell in range(9) if not (self.crosses | self.noughts) >> cell & 1]

    def change(self, cell):
        if self.turn:
            self.noughts |= 1 << cell
        else:
            self.crosses |= 1 << cell


class Swapped(Stuck):
    """The bits of the player to move, and those of the other."""

    size: ClassVar[int] = 4
    mine: int = 0
    theirs: int = 0

    def moves(self):
        return [cell for cell in range(self.size**2) if not (self.mine | self.theirs) >> cell & 1]

    def change(self, cell):
        self.mine, self.theirs = self.theirs, self.mine | 1 << cell


class Masked(Stuck):
    """The bits of the player to move, and those of both. Each column has a spare bit."""

    own: int = 0
    mask: int = 0

    def moves(self):
        return [column for column in range(4) if not self.mask >> 5 * column + 3 & 1]

    def change(self, column):
        self.own ^= self.mask
        self.mask |= self.mask + (1 << 5 * column)


STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


class Trails(Stuck):
    heads: list[tuple[int, int]] = [(0, 0), (3, 2)]
    trail: set[tuple[int, int]] = set()

    def target(self, move):
        x, y = self.heads[self.turn]
        return x + STEPS[move][0], y + STEPS[move][1]

    def moves(self):
        free = set(itertools.product(range(4), range(3))) - self.trail - set(self.heads)
        return [move for move in STEPS if self.target(move) in free]

    def change(self, move):
        self.trail.add(self.heads[self.turn])
        self.heads[self.turn] = self.target(move)


class Auction(Stuck):
    bids: list[tuple[int, int]] = []
    points: list[int] = [0, 0]

    def moves(self):
        return [bid for bid in itertools.product(range(1, 5), repeat=2) if [bid] > self.bids[-1:]]

    def change(self, bid):
        self.points[len(self.bids) % 2] += bid[1]
        self.bids.append(bid)


class Toads(Stuck):
    """Nine cells in a strip, which are no square."""

    strip: str = "TTT...FFF"

    def moves(self):
        own, step = ("T", 1) if self.turn == 0 else ("F", -1)
        hops = [(at, at + step * far) for at in range(9) for far in range(1, 3) if self.strip[at] == own]
        return [(at, to) for at, to in hops if 0 <= to < 9 and self.strip[to] == "."]

    def change(self, move):
        cells = list(self.strip)
        cells[move[0]], cells[move[1]] = ".", cells[move[0]]
        self.strip = "".join(cells)


class Chomp(Stuck):
    bar: set[tuple[int, int]] = set(itertools.product(range(3), range(5)))

    def moves(self):
        return sorted(self.bar - {(0, 0)})

    def change(self, move):
        self.bar = {(row, column) for row, column in self.bar if row < move[0] or column < move[1]}


class Amazons(Stuck):
    """Each move is a number that says nothing of its squares."""

    board: list[list[str]] = [list(row) for row in ("W...", "....", "....", "W.BB")]

    def options(self):
        cells = list(itertools.product(range(4), repeat=2))

        def near(cell):
            return [other for other in cells if max(abs(cell[0] - other[0]), abs(cell[1] - other[1])) == 1]

        free = {cell for cell in cells if self.board[cell[0]][cell[1]] == "."}
        own = [cell for cell in cells if self.board[cell[0]][cell[1]] == "WB"[self.turn]]
        return [
            (at, to, shot)
            for at in own
            for to in near(at)
            if to in free
            for shot in near(to)
            if shot in free | {at}
        ]

    def moves(self):
        return [1000 + number for number in range(len(self.options()))]

    def change(self, move):
        for (row, column), mark in zip(self.options()[move - 1000], (".", "WB"[self.turn], "#"), strict=True):
            self.board[row][column] = mark


MILLS = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (9, 10, 11), (12, 13, 14), (15, 16, 17), (18, 19, 20), (21, 22, 23)]
MILLS += [
    (0, 9, 21),
    (3, 10, 18),
    (6, 11, 15),
    (1, 4, 7),
    (16, 19, 22),
    (8, 12, 17),
    (5, 13, 20),
    (2, 14, 23),
]


class Mills(Stuck):
    men: list[int] = [0] * 24

    def moves(self):
        has_mill = any(self.men[a] == self.men[b] == self.men[c] != 0 for a, b, c in MILLS)
        return [] if has_mill else [point for point in range(24) if not self.men[point]]

    def change(self, point):
        self.men[point] = self.turn + 1


WHEEL = {point: [(point - 1) % 8, (point + 1) % 8, 8] for point in range(8)} | {8: list(range(8))}
HOUSE = {"attic": ["hall", "den"], "hall": ["attic", "den", "yard"], "den": ["attic", "hall", "shed"]}
HOUSE |= {"yard": ["hall", "shed"], "shed": ["den", "yard"]}


class Wheel(Stuck):
    """Mu Torere: nine points, which are no square either."""

    men: list[int | None] = [0, 0, 0, 0, 1, 1, 1, 1, None]

    def moves(self):
        return [
            (at, to) for at in WHEEL if self.men[at] == self.turn for to in WHEEL[at] if self.men[to] is None
        ]

    def change(self, move):
        self.men[move[0]], self.men[move[1]] = None, self.turn


class Rooms(Stuck):
    rooms: dict[str, int | None] = {"attic": 0, "hall": None, "den": None, "yard": None, "shed": 1}

    def moves(self):
        return [
            (at, to)
            for at in HOUSE
            if self.rooms[at] == self.turn
            for to in HOUSE[at]
            if self.rooms[to] is None
        ]

    def change(self, move):
        self.rooms[move[0]], self.rooms[move[1]] = None, self.turn


AXIAL = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]


class Honeycomb(Stuck):
    stones: dict[tuple[int, int], str] = {}

    def moves(self):
        cells = [(q, r) for q in range(-2, 3) for r in range(-2, 3) if abs(q + r) <= 2]
        own = "bw"[self.turn]
        return [
            (q, r)
            for q, r in cells
            if (q, r) not in self.stones and all(self.stones.get((q + a, r + b)) != own for a, b in AXIAL)
        ]

    def change(self, move):
        self.stones[move] = "bw"[self.turn]


class Ultimate(Stuck):
    boards: list[list[str]] = [[" "] * 9 for _ in range(9)]
    forced: int = 4

    def moves(self):
        small = self.boards[self.forced]
        is_won = any(small[a] == small[b] == small[c] != " " for a, b, c in LINES)
        return [] if is_won else [(self.forced, cell) for cell in range(9) if small[cell] == " "]

    def change(self, move):
        self.boards[move[0]][move[1]], self.forced = "XO"[self.turn], move[1]


class Cube(Stuck):
    cells: list[list[list[int]]] = [[[0] * 3 for _ in range(3)] for _ in range(3)]

    def moves(self):
        return [(z, y, x) for z, y, x in itertools.product(range(3), repeat=3) if not self.cells[z][y][x]]

    def change(self, move):
        self.cells[move[0]][move[1]][move[2]] = 1 - 2 * self.turn


class Boxes(Stuck):
    """Dots and boxes, with a set of edges."""

    edges: set[tuple[str, int, int]] = set()
    boxes: dict[tuple[int, int], int] = {}

    def moves(self):
        flat = [("h", row, column) for row in range(3) for column in range(3)]
        upright = [("v", row, column) for row in range(2) for column in range(4)]
        return [edge for edge in flat + upright if edge not in self.edges]

    def change(self, edge):
        self.edges.add(edge)
        for r, c in itertools.product(range(2), range(3)):
            if {("h", r, c), ("h", r + 1, c), ("v", r, c), ("v", r, c + 1)} <= self.edges:
                self.boxes.setdefault((r, c), self.turn)


class Fences(Stuck):
    """The same, with an array for each direction."""

    across: list[list[bool]] = [[False] * 3 for _ in range(3)]
    down: list[list[bool]] = [[False] * 4 for _ in range(2)]
    owners: list[list[int]] = [[-1] * 3 for _ in range(2)]

    def moves(self):
        grids = enumerate((self.across, self.down))
        return [
            (way, r, c)
            for way, grid in grids
            for r, row in enumerate(grid)
            for c, on in enumerate(row)
            if not on
        ]

    def change(self, move):
        (self.across, self.down)[move[0]][move[1]][move[2]] = True
        for r, c in itertools.product(range(2), range(3)):
            if (
                self.across[r][c]
                and self.across[r + 1][c]
                and self.down[r][c]
                and self.down[r][c + 1]
                and self.owners[r][c] < 0
            ):
                self.owners[r][c] = self.turn


class Oware(Stuck):
    houses: list[list[int]] = [[3] * 4, [3] * 4]

    def moves(self):
        return [house + 1 for house, seeds in enumerate(self.houses[self.turn]) if seeds]

    def change(self, house):
        at = 4 * self.turn + house - 1
        seeds, self.houses[self.turn][house - 1] = self.houses[self.turn][house - 1], 0
        for place in range(at + 1, at + 1 + seeds):
            self.houses[place // 4 % 2][place % 4] += 1


class Printed(Stuck):
    """Only its text shows a board."""

    code: int = 0

    def digits(self):
        return [self.code // 3**cell % 3 for cell in range(12)]

    def moves(self):
        return [100 + cell for cell, digit in enumerate(self.digits()) if not digit]

    def change(self, move):
        self.code += 3 ** (move - 100) * (self.turn + 1)

    def __str__(self):
        marks = [".XO"[digit] for digit in self.digits()]
        return "\n".join([*("|".join(marks[at : at + 4]) for at in (0, 4, 8)), f"{'XO'[self.turn]} to move"])


@dataclass(frozen=True)
class Card:
    name: str
    value: int


DECK = [
    Card(name, value) for value, name in enumerate(("Guard", "Priest", "Baron", "King"), 1) for _ in range(4)
]


@dataclass
class Seat:
    hand: list[Card]
    points: int = 0


class Court(Stuck):
    """A move is the index of a card in the hand."""

    seats: list[Seat] = [Seat(DECK[0:12:4]), Seat(DECK[5:16:4])]
    deck: list[Card] = DECK[2::4] + DECK[3::4]
    top: Card | None = None

    def moves(self):
        return list(range(len(self.seats[self.turn].hand)))

    def change(self, index):
        seat = self.seats[self.turn]
        self.top = seat.hand.pop(index)
        seat.points += self.top.value
        seat.hand += [self.deck.pop()] if self.deck else []


class Suit(enum.Enum):
    HEARTS, SPADES = 1, 2


class Pip(NamedTuple):
    rank: int
    suit: Suit


PACK = [Pip(rank, suit) for suit in Suit for rank in range(9, 15)]


class Tricks(Game):
    """Each player is dealt three cards, and sees only those and the table."""

    turn: int = CHANCE
    hands: list[list[Pip]] = [[], []]
    table: list[Pip] = []

    def moves(self):
        if self.turn == CHANCE:
            return [card for card in PACK if card not in self.hands[0] + self.hands[1]]
        return list(self.hands[self.turn])

    def play(self, card):
        if self.turn == CHANCE:
            self.hands[len(self.hands[0]) == 3].append(card)
            self.turn = 0 if len(self.hands[1]) == 3 else CHANCE
        else:
            self.hands[self.turn].remove(card)
            self.table.append(card)
            self.turn = 1 - self.turn

    def is_over(self):
        return len(self.table) == 6

    def utility(self, player):
        return 0

    @hook
    def observation(self, player):
        return self.hands[player], self.table, len(self.hands[1 - player])


class Search(Game):
    """Each player digs for a treasure that the other has been dealt, and sees only the holes."""

    turn: int = CHANCE
    treasures: list[tuple[int, int]] = []
    holes: list[dict[tuple[int, int], str]] = [{}, {}]

    def moves(self):
        dug = () if self.turn == CHANCE else self.holes[self.turn]
        return [cell for cell in itertools.product(range(3), range(4)) if cell not in dug]

    def play(self, cell):
        if self.turn == CHANCE:
            self.treasures.append(cell)
            self.turn = 0 if len(self.treasures) == 2 else CHANCE
        else:
            self.holes[self.turn][cell] = "$" if cell == self.treasures[self.turn] else "x"
            self.turn = 1 - self.turn

    def is_over(self):
        return any("$" in holes.values() for holes in self.holes)

    def utility(self, player):
        return -1 if player == self.turn else 1

    @hook
    def observation(self, player):
        return {"holes": self.holes[player], "tries": len(self.holes[1 - player])}


FOLD, CALL, RAISE = range(3)
BETTING, SHOWDOWN = 10, 20


class Wager(Game):
    turn: int = CHANCE
    dice: tuple[int, ...] = ()
    phase: int = BETTING
    stakes: list[int] = [1, 1]

    def moves(self):
        return range(1, 7) if self.turn == CHANCE else range(3 if max(self.stakes) < 5 else 2)

    def play(self, move):
        if self.turn == CHANCE:
            self.dice += (move,)
            self.turn = 0 if len(self.dice) == 2 else CHANCE
            return
        if move in (FOLD, CALL):
            self.phase = SHOWDOWN
        else:
            self.stakes[self.turn] = max(self.stakes) + 1
        self.turn = 1 - self.turn

    def is_over(self):
        return self.phase != BETTING

    def utility(self, player):
        return 0


def without_drawing(game):
    """A game as it would be had its author written no hook for the page."""
    hooks = ("draw", "draw_observation", "clicks", "move_label", "player_name")
    return type(game.__name__, (game,), dict.fromkeys(hooks) | {"__module__": game.__module__})
