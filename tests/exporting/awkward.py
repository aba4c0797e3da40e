"""Games that use what differs between machines, and games that go wrong."""

import math
from dataclasses import dataclass

import plywise

NAMES = {"é": "é accent", "王": "the king of 王", "plain": "plain"}
WEIGHTS = [("é", [1, 2]), ("王", [3]), ("plain", [4, 5, 6])]


@dataclass
class Pile:
    name: str
    cards: list[int]


class Bazaar(plywise.Game):
    """Its position has pointers, its integers outgrow 64 bits late in a game, and its text is not ASCII."""

    piles: dict[str, Pile] = {name: Pile(name, list(cards)) for name, cards in WEIGHTS}
    taken: list[set[int]] = [set(), set()]
    product: int = 7
    plies: int = 0

    def moves(self):
        return [(name, count) for name, _ in WEIGHTS for count in (1, 2)]

    def play(self, move):
        name, count = move
        cards = self.piles[name].cards
        cards.append((cards[-1] * 7 + count + self.plies) % 23)
        self.taken[self.turn].add(cards[-1])
        self.product = self.product * (300 + cards[-1]) + count
        self.plies, self.turn = self.plies + 1, 1 - self.turn

    def is_over(self):
        return self.plies == 12

    def utility(self, player):
        return (1 if self.product // 1009 % 2 else -1) * (1 - 2 * player)

    def evaluate(self, player):
        lead = sum(self.taken[0]) - sum(self.taken[1])
        smooth = math.exp(lead / 17) + math.log(self.plies + 1.5) + 0.9 ** abs(lead) + math.tanh(lead / 9)
        return (smooth + self.product % 1013 / 997) * (1 - 2 * player)

    def format_move(self, move):
        return f"{NAMES[move[0]]} x{move[1]}"


def depth_of(count):
    return 0 if count == 0 else 1 + depth_of(count - 1) * 3 % 1000 + depth_of(0)


class Shuttle(plywise.Game):
    """Two men step along a line, so that positions repeat. Random games never find its traps' long codes."""

    men: list[int] = [0, 0]
    quiet: int = 0
    code: int = 0

    def moves(self):
        steps = [("step", step) for step in (-1, 1) if 0 <= self.men[self.turn] + step <= 3]
        return steps + [("key", digit) for digit in range(1, 10) if self.men == [0, 0] and self.code < 1000]

    def play(self, move):
        kind, amount = move
        if kind == "key":
            self.code = 10 * self.code + amount
        else:
            self.men[self.turn] += amount
        if self.code == 6789:
            self.men[amount] = 0  # The index is out of range.
        if self.code == 4321:
            self.quiet = depth_of(amount * 10**8)
        self.quiet = 0 if kind == "key" or self.men == [3, 0] else self.quiet + 1
        self.turn = 1 - self.turn

    def is_over(self):
        return False

    def utility(self, player):
        return 0

    def evaluate(self, player):
        x = (self.men[0] - self.men[1] + 4) / 8
        total = math.sqrt(x) + math.cbrt(x) + math.exp2(x) + math.expm1(x) + math.erf(x) + math.fmod(x, 0.3)
        total += math.log1p(x) + math.log2(x) + math.log10(x) + math.sin(x) + math.cos(x) + math.tan(x)
        total += math.asin(x) + math.acos(x) + math.atan(x) + math.atan2(x, 2) + math.sinh(x) + math.cosh(x)
        return round(100 * total) * (1 - 2 * player)

    @plywise.hook
    def key(self):
        return self.men[0], self.men[1], self.code

    @plywise.hook
    def draw_clock(self):
        return self.quiet, 14


class Race(plywise.Game):
    """Three players throw a loaded coin. It has no evaluation, so a search with no depth samples it."""

    players = 3
    places: list[int] = [0, 0, 0]
    runner: int = 0

    def moves(self):
        return ["heads", "tails"] if self.turn == plywise.CHANCE else ["Walk", "Dash"]

    def probability(self, move):
        return 0.375 if move == "heads" else 0.625

    def play(self, move):
        if move == "Dash":
            self.turn = plywise.CHANCE
            return
        self.places[self.runner] += {"Walk": 1, "heads": 3, "tails": 0}[move]
        self.turn = self.runner = (self.runner + 1) % 3

    def is_over(self):
        return max(self.places) >= 12

    def utility(self, player):
        return 2 if self.places[player] >= 12 else -1
