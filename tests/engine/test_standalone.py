"""A whole search as one native call gives what `search` gives, since the two share their plans."""

import ctypes
import itertools
import random

import pytest
from support import Kalah, Pig

import plywise
from plywise.engine.standalone import standalone
from plywise.game.base import moves_played
from plywise.game.playouts import playout
from plywise.games import Kuhn, TicTacToe
from plywise.runtime.fallback import run_job
from plywise.runtime.runner import Runner
from plywise.searches.core.root import recall_past
from plywise.searches.standalone.compiled.entry import LevelWithDepth
from plywise.searches.standalone.compiled.hidden import ChanceIsNext
from plywise.searches.standalone.compiled.query import NO_DEPTH

Clock = ctypes.CFUNCTYPE(ctypes.c_int64)
TABLE_MB = 2
LIMITS = [{"depth": 0}, {"depth": 3}, {"nodes": 3}, {"nodes": 3000}, {"nodes": 40_000}]
LIMITS += [{"level": 1, "seed": 3}, {"level": 5, "seed": 4}]


class Token:
    def __init__(self):
        self.is_spent = False


class Stakes(plywise.Game):
    """Three in a row on a strip wins most of the pot. Each side may pass once, by a move that is an object.

    With no evaluation, proofs and MCTS take turns.
    """

    cells: list[int] = [0] * 16
    tokens: list[Token] = [Token(), Token()]
    winner: int = -1

    def moves(self):
        free = [at for at in range(16) if not self.cells[at]]
        return free if self.tokens[self.turn].is_spent else [*free, self.tokens[self.turn]]

    def play(self, move):
        if isinstance(move, Token):
            move.is_spent = True
        else:
            self.cells[move] = 1 + self.turn
            if any(self.cells[at : at + 3] == [1 + self.turn] * 3 for at in range(14)):
                self.winner = self.turn
        self.turn = 1 - self.turn

    def is_over(self):
        return self.winner >= 0 or all(self.cells)

    def utility(self, player):
        return 0.5 if self.winner < 0 else 0.9 if player == self.winner else 0.1


def ask(player, position, *, time=0.0, depth=NO_DEPTH, nodes=0, level=0, seed=0):
    """The move, the value, the proof, the depth and the nodes. Each look at the clock takes a millisecond."""
    ticks = itertools.count(0, 1_000_000)
    clock = Clock(lambda: next(ticks))

    def job(kernel):
        runner, query = player.prepare(kernel)
        recall_past(runner, position)
        (start := Runner(kernel)).set_root(player.root)
        query.start = start.worker.root
        query.seconds, query.depth, query.nodes, query.level, query.seed = time, depth, nodes, level, seed
        query.plies, query.clock = len(moves_played(position)), ctypes.c_void_p.from_buffer(clock).value
        runner.call(player.entry, query)
        assert kernel.compiled
        move = None if query.label < 0 else Runner(kernel).moves_of(position)[query.label]
        return move, query.value, bool(query.is_proven), query.reached, query.searched

    options = {"calls": player.calls, "parameters": player.parameters, "inputs": player.inputs}
    return run_job(position, player.entries, job, False, **options)


def searched(position, **limits):
    result = plywise.search(position, table_mb=TABLE_MB, **limits)
    return result.move, result.value, result.proven, result.depth, result.nodes


def along_a_game(start):
    """Positions from all stages of a random game, and its last few."""
    line = list(playout(start, 400, random.Random(1)))
    return line[:: len(line) // 3] + line[-3:]


@pytest.mark.parametrize("game", [Kalah, Stakes, Pig])
def test_it_gives_the_answer_of_search_within_any_limit_and_at_any_level(game):
    player = standalone(game(), table_mb=TABLE_MB)
    for position, limits in itertools.product(along_a_game(game()), LIMITS):
        assert ask(player, position, **limits) == searched(position, **limits), (position, limits)


def test_it_gives_the_answer_of_search_where_some_moves_hold_objects_and_utilities_share_a_sum():
    player = standalone(Stakes(), table_mb=TABLE_MB)
    for seed, limits in itertools.product(range(4), [{"nodes": 300}, {"nodes": 3000}, {"level": 3}]):
        for position in playout(Stakes(), 18, random.Random(seed)):
            expected = searched(position, seed=seed, **limits)
            assert ask(player, position, seed=seed, **limits) == expected, (position, limits)


@pytest.mark.parametrize("algorithm", [None, "ismcts"])
def test_it_gives_the_answer_of_search_where_something_is_hidden(algorithm):
    player = standalone(Kuhn(), algorithm=algorithm, table_mb=TABLE_MB)
    for seed, limits in itertools.product(range(6), [{"nodes": 2000}, {"level": 2}, {"depth": 2}]):
        for position in list(playout(Kuhn(), 9, random.Random(seed)))[2:]:
            asked = None if "depth" in limits else algorithm
            expected = searched(position, algorithm=asked, seed=seed, **limits)
            assert ask(player, position, seed=seed, **limits) == expected, (position, limits)


def test_it_refuses_what_it_cannot_answer_as_search_does():
    class Fickle(TicTacToe):
        @plywise.hook
        def monte_carlo(self):
            return plywise.MonteCarlo(exploration=1 + self.turn)

    class Resigning(Stakes):
        def moves(self):
            return [*super().moves(), frozenset([0])]

        def play(self, move):
            if isinstance(move, frozenset):
                self.winner = 1 - self.turn
            else:
                super().play(move)

    with pytest.raises(plywise.UnsupportedGameError, match=r"what monte_carlo\(\) gives changes"):
        standalone(Fickle())
    with pytest.raises(plywise.UnsupportedGameError, match=r"hold objects.* not frozenset"):
        standalone(Resigning())
    with pytest.raises(plywise.UnsupportedGameError, match="simulation"):
        standalone(Pig(), algorithm="simulation")
    with pytest.raises(ChanceIsNext):
        ask(standalone(Kuhn(), table_mb=TABLE_MB), Kuhn(), nodes=100)
    with pytest.raises(LevelWithDepth):
        ask(standalone(Stakes(), table_mb=TABLE_MB), Stakes(), level=1, depth=1)


def test_it_keeps_its_own_time():
    player = standalone(Kalah(), table_mb=TABLE_MB)
    (move, _, _, shallow, _), (_, _, _, deep, _) = (ask(player, Kalah(), time=time) for time in (1e-9, 0.5))
    assert move in Kalah().moves()
    assert shallow == 1 < deep


def test_it_draws_the_same_moves_from_a_book():
    book = plywise.build_book(TicTacToe(), plies=7, solve=True, replies="all")
    player, known = standalone(TicTacToe(), book=book, table_mb=TABLE_MB), 0
    for seed in range(30):
        for position in playout(TicTacToe(), 9, random.Random(seed)):
            known += position in book
            expected = searched(position, depth=2, seed=seed, book=book)
            assert ask(player, position, depth=2, seed=seed) == expected, (position, seed)
    assert known > 50
