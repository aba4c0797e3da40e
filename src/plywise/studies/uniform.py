"""A game whose tree has the same branching everywhere, as the theory assumes."""

import hashlib
from typing import ClassVar

from plywise.game import Game, LimitError
from plywise.game.quantities import check_count

MAX_LEAVES = 200_000


class UniformTree(Game):
    """It never ends, and every position has an estimate of its own, drawn at random."""

    branching: ClassVar[int] = 3
    seed: ClassVar[int] = 0
    node: int = 1

    def moves(self) -> range:
        return range(self.branching)

    def play(self, move: int) -> None:
        self.node = self.node * self.branching + move
        self.turn = 1 - self.turn

    def is_over(self) -> bool:
        return False

    def utility(self, player: int) -> int:
        return 0

    def evaluate(self, player: int) -> int:
        estimate = int.from_bytes(
            hashlib.blake2b(f"{self.seed} {self.node}".encode(), digest_size=8).digest()
        )
        return -estimate if player else estimate


def check_size(branching: int, depth: int) -> None:
    """Refuse a tree that plain Python would take many minutes over."""
    check_count("branching", branching, least=2)
    check_count("depth", depth, least=1, most=MAX_LEAVES.bit_length())
    if branching**depth > MAX_LEAVES:
        size = f"{branching}^{depth} leaves"
        raise LimitError(f"a study searches every leaf, and {size} is over its limit of {MAX_LEAVES:,}")
