"""Games whose lists are replaced, or change length."""

import copy

from plywise import Game


class Chomp(Game):
    rows: list[int] = [5, 5, 5]

    def moves(self):
        return [(r, c) for r, length in enumerate(self.rows) for c in range(length)]

    def play(self, move):
        row, column = move
        self.rows[row:] = [min(length, column) for length in self.rows[row:]]
        self.turn = 1 - self.turn

    def is_over(self):
        return not any(self.rows)

    def utility(self, player):
        return 1 if player == self.turn else -1


class Mancala(Game):
    pits: list[int] = [3] * 8
    won: tuple[int, int] = (0, 0)

    def moves(self):
        return [pit for pit, seeds in enumerate(self.pits[:4]) if seeds]

    def play(self, pit):
        pits = copy.copy(self.pits)
        seeds, pits[pit] = pits[pit], 0
        for step in range(1, seeds + 1):
            pits[(pit + step) % len(pits)] += 1
        last, taken = (pit + seeds) % 8, 0
        if last >= 4 and pits[last] in (2, 3, 4):
            taken, pits[last] = pits[last], 0
        self.pits = pits[4:] + pits[:4]
        self.won = self.won[1], self.won[0] + taken
        self.turn = 1 - self.turn

    def is_over(self):
        return max(self.pits[:4]) == 0

    def utility(self, player):
        return (self.won[0] - self.won[1]) * (1 if player == self.turn else -1)

    def evaluate(self, player):
        return self.utility(player) / 3


class Stacks(Game):
    """Three in a row, with a list for each column and a record of the moves."""

    columns: list[list[int]] = [[], [], [], []]
    history: list[int] = []

    def moves(self):
        return [c for c, column in enumerate(self.columns) if len(column) < 4]

    def play(self, c):
        self.columns[c].append(self.turn)
        self.history.append(c)
        self.turn = 1 - self.turn

    def won(self):
        if not self.history:
            return False
        column = self.columns[self.history[-1]]
        row = [other[len(column) - 1] if len(other) >= len(column) else None for other in self.columns]
        return [column[-1]] * 3 in (column[-3:], row[:3], row[1:])

    def is_over(self):
        return self.won() or len(self.history) == 16

    def utility(self, player):
        return self.won() * (-1 if player == self.turn else 1)


class Coins(Game):
    """Take a coin from either end of a row."""

    coins: list[int] = [3, 9, 1, 2, 7, 4, 8, 5, 6, 2]
    lead: float = 0.0

    def moves(self):
        return 0, -1

    def play(self, end):
        self.lead += self.coins.pop(end) * (-1) ** self.turn
        self.turn = 1 - self.turn

    def is_over(self):
        return not self.coins

    def utility(self, player):
        return -self.lead if player else self.lead


class Divisors(Game):
    """Take a number and all its divisors, and look ahead to avoid taking the last."""

    numbers: list[int] = list(range(1, 11))

    def moves(self):
        return self.numbers

    def play(self, number):
        self.numbers = [other for other in self.numbers if number % other]
        self.turn = 1 - self.turn

    def is_over(self):
        return len(self.numbers) == 0

    def utility(self, player):
        return 1 if player == self.turn else -1

    def evaluate(self, player):
        safe = sum(not self.after(move).is_over() for move in self.moves())
        return safe if player == self.turn else -safe


class Hands(Game):
    """Cards in a tuple of lists. A move is tried on a copy, and `play` replaces the lists."""

    hands: tuple[list[int], list[int]] = ([1, 4, 5, 8], [2, 3, 6, 7, 9])
    total: int = 0

    def moves(self):
        for card in self.hands[self.turn]:
            trial = copy.deepcopy(self)
            before = trial.hands
            trial.play(card)
            if trial.total % 7 or card in before[1] or len(self.hands[self.turn]) == 1:
                yield card

    def play(self, card):
        self.hands = tuple([other for other in hand if other != card] for hand in self.hands)
        self.total += card
        self.turn = 1 - self.turn

    def is_over(self):
        return not self.hands[self.turn] or self.total > 30

    def utility(self, player):
        return (self.total % 3 - 1) * (1 - 2 * player)
