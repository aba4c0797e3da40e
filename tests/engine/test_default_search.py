"""The default search sees the short forced lines that MCTS overlooks."""

import itertools

import plywise
from plywise import Game

SIZE = 11
OPEN_THREE, BLOCKS = "59 0 60 10 61", (58, 62)


class Five(Game):
    """Five in a row, with no evaluation."""

    cells: list[int] = [0] * SIZE * SIZE
    won: bool = False

    def moves(self):
        for square in range(SIZE * SIZE):
            if self.cells[square] == 0:
                yield square

    def play(self, move):
        self.cells[move] = mark = self.turn + 1
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
            length = 1
            for way in (1, -1):
                row, column = move // SIZE + way * down, move % SIZE + way * across
                while 0 <= row < SIZE and 0 <= column < SIZE and self.cells[row * SIZE + column] == mark:
                    length, row, column = length + 1, row + way * down, column + way * across
            self.won = self.won or length >= 5
        self.turn = 1 - self.turn

    def is_over(self):
        return self.won or 0 not in self.cells

    def utility(self, player):
        return 0 if not self.won else -1 if player == self.turn else 1


class Hooked(Five):
    @plywise.hook
    def monte_carlo(self):
        return plywise.MonteCarlo(exploration=0.5)


def test_a_threat_that_alpha_beta_sees_at_once_is_answered():
    root, reports = Five.parse(OPEN_THREE), []
    nodes = 6 * plywise.search(root, depth=4).nodes
    alone = [plywise.search(root, nodes=nodes, seed=seed, algorithm="mcts").move for seed in range(5)]
    assert not set(alone) <= set(BLOCKS)
    for game, seed in itertools.product((Five, Hooked), range(5)):
        result = plywise.search(game.parse(OPEN_THREE), nodes=nodes, seed=seed, on_depth=reports.append)
        assert result.move == reports[-1].move in BLOCKS
        assert result.nodes <= nodes and not result.alternatives and not result.proven


def test_a_short_win_is_played_in_a_game_that_is_made_for_mcts():
    root = Hooked.parse(OPEN_THREE + " 120")
    result = plywise.search(root, nodes=10 * plywise.search(root, depth=3).nodes)
    assert (result.move in BLOCKS, result.value, result.proven) == (True, 1, True)


class Heap:
    def __init__(self, size):
        self.size = size


class Heaps(plywise.Game):
    """Nim, whose moves hold the position's own heaps."""

    def __init__(self):
        self.heaps, self.turn = [Heap(size) for size in (9, 14, 11, 16, 13)], 0

    def moves(self):
        return [(heap, taken) for heap in self.heaps for taken in (1, 2, 3) if heap.size >= taken]

    def play(self, move):
        move[0].size -= move[1]
        self.turn = 1 - self.turn

    def is_over(self):
        return all(heap.size == 0 for heap in self.heaps)

    def utility(self, player):
        return -1 if player == self.turn else 1


def test_the_move_of_mcts_is_checked_though_it_holds_an_object_of_the_position():
    position = Heaps()
    result = plywise.search(position, nodes=3000)
    assert result.playouts > 0
    assert result.move in position.moves()
