"""Nine Men's Morris with flying. Moves are 'a1', 'a1-a4', and either with 'xd7'. 50 quiet plies draw."""

from collections import defaultdict

import plywise
from plywise.parts import Piece, Pile, Points, Row

MILLS = [line.split() for line in (
    "a1 d1 g1", "b2 d2 f2", "c3 d3 e3", "a4 b4 c4", "e4 f4 g4", "c5 d5 e5", "b6 d6 f6", "a7 d7 g7",
    "a1 a4 a7", "b2 b4 b6", "c3 c4 c5", "d1 d2 d3", "d5 d6 d7", "e3 e4 e5", "f2 f4 f6", "g1 g4 g7",
)]  # fmt: skip
POINTS = sorted({point for mill in MILLS for point in mill})
ADJACENT = defaultdict(list)
for a, b, c in MILLS:
    ADJACENT[a].append(b)
    ADJACENT[b] += [a, c]
    ADJACENT[c].append(b)


def in_mill(men, point):
    return any(point in mill and all(p in men for p in mill) for mill in MILLS)


class Morris(plywise.Game):
    board: dict[str, int | None] = {point: None for point in POINTS}  # noqa: C420
    in_hand: list[int] = [9, 9]
    quiet: int = 0

    def men(self, player):
        return {point for point, owner in self.board.items() if owner == player}

    def material(self, player):
        return len(self.men(player)) + self.in_hand[player]

    def moves(self):
        mine, theirs = self.men(self.turn), self.men(1 - self.turn)
        empty = [p for p in POINTS if self.board[p] is None]
        if self.in_hand[self.turn]:
            steps = [(None, p) for p in empty]
        elif len(mine) == 3:
            steps = [(s, p) for s in sorted(mine) for p in empty]
        else:
            steps = [(s, p) for s in sorted(mine) for p in ADJACENT[s] if p in empty]
        victims = sorted(p for p in theirs if not in_mill(theirs, p)) or sorted(theirs)
        moves = []
        for source, target in steps:
            text = f"{source}-{target}" if source else target
            if victims and in_mill(mine - {source} | {target}, target):
                moves.extend(f"{text}x{victim}" for victim in victims)
            else:
                moves.append(text)
        return moves

    def play(self, move):
        step, _, victim = move.partition("x")
        if "-" in step:
            source, target = step.split("-")
            self.board[source] = None
            self.quiet += 1
        else:
            target = step
            self.in_hand[self.turn] -= 1
        self.board[target] = self.turn
        if victim:
            self.board[victim] = None
            self.quiet = 0
        self.turn = 1 - self.turn

    def stuck(self):
        return self.material(self.turn) < 3 or not self.moves()

    def is_over(self):
        return self.quiet >= 50 or self.stuck()

    def utility(self, player):
        if not self.stuck():
            return 0
        return -1 if player == self.turn else 1

    def evaluate(self, player):
        return self.material(player) - self.material(1 - player)

    @plywise.hook
    def player_name(self, player):
        return ("White", "Black")[player]

    @plywise.hook
    def draw(self):
        men = {point: None if owner is None else Piece(player=owner) for point, owner in self.board.items()}
        hands = [
            Pile(self.in_hand[player], f"{self.player_name(player)} to place", player) for player in (0, 1)
        ]
        return [Points(men, MILLS), Row(hands) if any(self.in_hand) else None]

    @plywise.hook
    def clicks(self, move):
        return move.replace("x", "-").split("-")
