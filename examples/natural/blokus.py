"""Blokus Duo: 14 by 14, all 21 pieces. A move is (piece, cells), or None to pass. Most squares win."""

from string import ascii_lowercase

import plywise
from plywise.parts import Cell, Grid, Panel, Piece, Row, Shape

SIZE = 14
COLUMNS = ascii_lowercase[:SIZE]
STARTS = [(4, 4), (9, 9)]
EDGES = [(0, 1), (1, 0), (0, -1), (-1, 0)]
CORNERS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
PICTURES = {
    "I1": "#", "I2": "##", "I3": "###", "V3": "##/#.", "I4": "####", "L4": "###/#..", "T4": "###/.#.",
    "O4": "##/##", "S4": "##./.##", "F": ".##/##./.#.", "I5": "#####", "L5": "####/#...", "N": "###./..##",
    "P": "###/##.", "T5": "###/.#./.#.", "U": "###/#.#", "V5": "###/#../#..", "W": "##./.##/..#",
    "X": ".#./###/.#.", "Y": "####/.#..", "Z": "##./.#./.##",
}  # fmt: skip


def orientations(picture):
    cells = [(r, c) for r, row in enumerate(picture.split("/")) for c, mark in enumerate(row) if mark == "#"]
    found = set()
    for _ in range(2):
        for _ in range(4):
            cells = [(c, -r) for r, c in cells]
            top, left = min(r for r, _ in cells), min(c for _, c in cells)
            found.add(tuple(sorted((r - top, c - left) for r, c in cells)))
        cells = [(r, -c) for r, c in cells]
    return sorted(found)


SHAPES = {name: orientations(picture) for name, picture in PICTURES.items()}
BOARD = {(r, c) for r in range(SIZE) for c in range(SIZE)}


def around(cells, steps):
    return {(r + dr, c + dc) for r, c in cells for dr, dc in steps}


class BlokusDuo(plywise.Game):
    cells: list[set[tuple[int, int]]] = [set(), set()]
    pieces: list[set[str]] = [set(SHAPES), set(SHAPES)]
    passes: int = 0

    def moves(self):
        mine = self.cells[self.turn]
        free = BOARD - mine - self.cells[1 - self.turn] - around(mine, EDGES)
        anchors = (around(mine, CORNERS) if mine else {STARTS[self.turn]}) & free
        found = set()
        for name in self.pieces[self.turn]:
            for shape in SHAPES[name]:
                for ar, ac in anchors:
                    for sr, sc in shape:
                        placed = tuple((r - sr + ar, c - sc + ac) for r, c in shape)
                        if free.issuperset(placed):
                            found.add((name, placed))
        return sorted(found) or [None]

    def play(self, move):
        if move is None:
            self.passes += 1
        else:
            name, placed = move
            self.pieces[self.turn].remove(name)
            self.cells[self.turn].update(placed)
            self.passes = 0
        self.turn = 1 - self.turn

    def is_over(self):
        return self.passes >= 2

    def evaluate(self, player):
        return len(self.cells[player]) - len(self.cells[1 - player])

    def utility(self, player):
        lead = self.evaluate(player)
        return (lead > 0) - (lead < 0)

    @plywise.hook
    def move_label(self, move):
        if move is None:
            return "Pass"
        name, placed = move
        return f"{name} on {' '.join(f'{COLUMNS[c]}{r + 1}' for r, c in placed)}"

    @plywise.hook
    def draw(self):
        cells = [[self.square((r, c)) for c in range(SIZE)] for r in range(SIZE)]
        return [Grid(cells, COLUMNS, [str(r + 1) for r in range(SIZE)]), Row([self.tray(0), self.tray(1)])]

    def square(self, cell):
        pieces = [Piece(player=player, shape="block") for player in (0, 1) if cell in self.cells[player]]
        if not pieces and cell in STARTS:
            pieces.append(Piece(player=STARTS.index(cell), shape="ring"))
        return Cell(pieces)

    def tray(self, player):
        left = [
            Shape(SHAPES[name][0], player, (player, name)) for name in SHAPES if name in self.pieces[player]
        ]
        return Panel(f"Player {player}: {len(self.cells[player])} squares", Row(left), player)

    @plywise.hook
    def clicks(self, move):
        if move is None:
            return None
        name, placed = move
        return [(self.turn, name), set(placed)]
