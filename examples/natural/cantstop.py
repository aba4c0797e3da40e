"""Can't Stop for two: the first to claim three columns wins. A roll is four sorted dice."""

from collections import Counter
from itertools import product

import plywise
from plywise.parts import Cell, Dice, Grid, Piece

HEIGHT = {column: 13 - 2 * abs(7 - column) for column in range(2, 13)}
ROLLS = Counter(tuple(sorted(dice)) for dice in product(range(1, 7), repeat=4))


class CantStop(plywise.Game):
    progress: list[Counter] = [Counter(), Counter()]
    runners: dict[int, int] = {}
    claimed: dict[int, int] = {}
    dice: tuple[int, ...] = ()
    active: int = 0

    def can_climb(self, column, runners):
        if column in self.claimed:
            return False
        return runners[column] < HEIGHT[column] if column in runners else len(runners) < 3

    def climb(self, column, runners):
        runners[column] = runners.get(column, self.progress[self.active][column]) + 1

    def options(self):
        a, b, c, d = self.dice
        found = set()
        for pair in [(a + b, c + d), (a + c, b + d), (a + d, b + c)]:
            for order in (pair, pair[::-1]):
                runners, used = dict(self.runners), []
                for column in order:
                    if self.can_climb(column, runners):
                        self.climb(column, runners)
                        used.append(column)
                if used:
                    found.add(tuple(sorted(used)))
        return sorted(found)

    def moves(self):
        if self.turn == plywise.CHANCE:
            return list(ROLLS)
        if self.dice:
            return self.options()
        return ["roll", "stop"] if self.runners else ["roll"]

    def probability(self, move):
        return ROLLS[move] / 6**4

    def end_turn(self):
        self.runners, self.dice = {}, ()
        self.turn = self.active = 1 - self.active

    def play(self, move):
        if self.turn == plywise.CHANCE:
            self.dice, self.turn = move, self.active
            if not self.options():
                self.end_turn()
        elif move == "roll":
            self.turn = plywise.CHANCE
        elif move == "stop":
            for column, height in self.runners.items():
                self.progress[self.active][column] = height
                if height == HEIGHT[column]:
                    self.claimed[column] = self.active
            self.end_turn()
        else:
            for column in move:
                self.climb(column, self.runners)
            self.dice = ()

    def is_over(self):
        return any(count >= 3 for count in Counter(self.claimed.values()).values())

    def utility(self, player):
        return 1 if Counter(self.claimed.values())[player] >= 3 else -1

    @plywise.hook
    def move_label(self, move):
        if self.turn == plywise.CHANCE:
            is_bust = self.after(move).active != self.active
            return " ".join(map(str, move)) + (", which is a bust" if is_bust else "")
        return f"Climb {' and '.join(map(str, move))}" if self.dice else move.capitalize()

    @plywise.hook
    def draw(self):
        cells = [[self.square(column, row) for column in HEIGHT] for row in range(13)]
        return [Grid(cells, [str(column) for column in HEIGHT]), Dice(self.dice or [None] * 4, self.active)]

    def square(self, column, row):
        """The columns are centred, and each has its number at its top."""
        height = HEIGHT[column] + abs(7 - column) - row
        if not 1 <= height <= HEIGHT[column]:
            return Cell(colour="none")
        pieces = [Piece(player=player) for player in (0, 1) if self.progress[player][column] == height]
        if self.runners.get(column) == height:
            pieces.append(Piece(shape="pawn", colour="grey"))
        return Cell(pieces, str(column) if height == HEIGHT[column] else "", player=self.claimed.get(column))

    @plywise.hook
    def clicks(self, move):
        """Every move has a button. Without this hook, the columns (8, 9) would be taken for a cell."""
        return None
