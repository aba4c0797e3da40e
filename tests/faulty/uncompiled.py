"""A correct game that cannot be compiled. Right: the first player wins, interpreted, with one warning."""

from plywise import Game


class Uncompiled(Game):
    coins: int = 4

    def moves(self):
        return [n for n in (1, 2) if n <= self.coins]

    def play(self, take):
        self.coins = eval(f"{self.coins} - {take}")
        self.turn = 1 - self.turn

    def is_over(self):
        return self.coins == 0

    def utility(self, player):
        return -1 if player == self.turn else 1
