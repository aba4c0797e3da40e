"""`four_in_a_row.py` beside the same rules and evaluation in easyAI, with its table and an undo."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any

from easyAI import Negamax, TranspositionTable, TwoPlayerGame

import plywise
from benchmarks.common import Row, agree, race, timed
from examples.four_in_a_row import COLUMNS, EMPTY, ROWS, FourInARow
from plywise.game.base import rule_of

WIN = 1000


class EasyFour(TwoPlayerGame):  # type: ignore[misc]
    """The example's own methods, behind easyAI's interface."""

    possible_moves = FourInARow.moves
    make_move = rule_of(FourInARow.play)
    is_over = FourInARow.is_over
    run_length = FourInARow.run_length

    def __init__(self) -> None:
        self.players, self.current_player = [None, None], 1
        self.board, self.winner, self.turn = [[EMPTY] * COLUMNS for _ in range(ROWS)], EMPTY, 0

    def unmake_move(self, column: int) -> None:
        row = ROWS - 1
        while self.board[row][column] == EMPTY:
            row -= 1
        self.board[row][column] = self.winner = EMPTY
        self.turn = 1 - self.turn

    def scoring(self) -> Any:
        if self.winner != EMPTY:
            return WIN * FourInARow.utility(self, self.turn)
        return FourInARow.evaluate(self, self.turn)

    def ttentry(self) -> Any:
        return tuple(map(tuple, self.board))


def run(quick: bool) -> Iterator[Row]:
    for depth in itertools.count(1):
        player = Negamax(depth, tt=TranspositionTable())
        _, theirs = timed(functools.partial(player, EasyFour()))
        if theirs >= (0.1 if quick else 10):
            break
    agree("the value", plywise.search(FourInARow(), depth=depth, exact=True).value, player.alpha)
    for how, interpreted in (("compiled", False), ("interpreted", True)):
        search = functools.partial(plywise.search, FourInARow(), interpreted=interpreted)
        search(depth=1)
        _, ours = timed(functools.partial(search, depth=depth))
        yield race(f"`four_in_a_row.py` to depth {depth}, {how}", ours, "easyAI", theirs)
