"""Unpruned minimax, and seeded random games to compare the engine with it on."""

import functools
from typing import ClassVar

import plywise
from plywise import Game

MODULUS = 2_147_483_647


def mix(first, second):
    return ((first * 48_271 + second * 69_621 + 12_345) % MODULUS) ** 2 % MODULUS // 8


class RandomGame(Game):
    """Few spots at each level, so lines transpose. Players may move twice, and games end at any level.

    Estimates are far larger than utilities, and both tie often.
    """

    seed: int = 0
    level: int = 0
    spot: int = 0

    def noise(self, purpose):
        return mix(mix(mix(self.seed, self.level), self.spot * 2 + self.turn), purpose)

    def moves(self):
        return range(1 + self.noise(0) % 4)

    def play(self, move):
        noise = self.noise(10 + move)
        self.level += 1 + (noise // 64 % 8 == 0)
        self.spot = noise % 7
        if noise // 8 % 4:
            self.turn = 1 - self.turn

    def is_over(self):
        return self.level >= 8 or (self.level > 0 and self.noise(1) % 7 == 0)

    def utility(self, player):
        return (self.noise(2) % 7 - 3) * (1 - 2 * player)

    def evaluate(self, player):
        return (self.noise(3) % 9 - 4) * 1000 * (1 - 2 * player)


class FloatGame(RandomGame):
    """Utilities that differ in the last bit, and estimates from tiny to huge."""

    def utility(self, player):
        worth = (0.1 + 0.2, 0.3, 0.0, -0.3, -(0.1 + 0.2), 5e-324, -2.5)[self.noise(2) % 7]
        return -worth if player else worth

    def evaluate(self, player):
        worth = (1e300, -1e300, 0.0, 0.5, -0.5, 1e-300, 0.5000000000000001, -7.0)[self.noise(3) % 8]
        return -worth if player else worth


class LargeGame(RandomGame):
    """Ints that no float tells apart."""

    unit: ClassVar[int] = 2**62

    def utility(self, player):
        worth = super().utility(player)
        return worth + self.unit * ((worth > 0) - (worth < 0))

    def evaluate(self, player):
        return (self.unit + self.noise(3) % 5) * (1 - 2 * player)


class HugeGame(LargeGame):
    """Ints far beyond 64 bits, which only the interpreter holds."""

    unit: ClassVar[int] = 10**60


class WinOrLose(RandomGame):
    """The engine can read from the source that no win is greater than another."""

    def utility(self, player):
        if self.noise(2) % 5 == 0:
            return 0
        return 1 if self.noise(4) % 2 == player else -1


class HookedGame(RandomGame):
    """Has the hooks that do not depend on knowing good moves."""

    @plywise.hook
    def bounds(self, player):
        return -3, 3

    @plywise.hook
    def key(self):
        return self.level, self.spot, self.seed

    @plywise.hook
    def priority(self, move):
        return (self.noise(20 + move) % 5 - 2) / 4

    @plywise.hook
    def candidates(self):
        return reversed(self.moves())


def minimax(root, depth=None, by_length=False):
    """The rank of the root, and of each of its moves. A rank is (class, value, preference for its length)."""
    player = root.turn

    @functools.cache
    def rank(position, ply):
        if position.is_over():
            utility = position.utility(player)
            sign = (utility > 0) - (utility < 0)
            return sign, utility, -sign * ply * by_length
        if ply == depth:
            return 0, position.evaluate(player), 0
        best = max if position.turn == player else min
        return best(rank(position.after(move), ply + 1) for move in position.moves())

    return rank(root, 0), {move: rank(root.after(move), 1) for move in root.moves()}


def end_of(position, line):
    """The position after a line, every move of which must be legal."""
    for move in line:
        position = position.after(move)
    return position


def plain_perft(position, depth):
    if depth == 0:
        return 1
    return (
        0 if position.is_over() else sum(plain_perft(position.after(m), depth - 1) for m in position.moves())
    )
