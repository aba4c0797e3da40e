"""Games in the two shapes that the book's code has had."""

from collections import defaultdict, namedtuple

import pytest

import plywise
from plywise.adapters import from_aima

State = namedtuple("State", "to_move board")
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def worth(board, player):
    winners = [board[a] for a, b, c in LINES if a in board and board[a] == board.get(b) == board.get(c)]
    return 0 if not winners else 1 if winners[0] == player else -1


class Noughts:
    """Unhashable states, and a method that says who moves."""

    initial = State("X", {})

    def actions(self, state):
        return [square for square in range(9) if square not in state.board]

    def result(self, state, move):
        return State("O" if state.to_move == "X" else "X", {**state.board, move: state.to_move})

    def utility(self, state, player):
        return worth(state.board, player)

    def terminal_test(self, state):
        return worth(state.board, "X") != 0 or len(state.board) == 9

    def to_move(self, state):
        return state.to_move


class Board(defaultdict):
    to_move = "X"


class Crosses:
    """A set of actions, and a state that is a dict with attributes."""

    initial = Board()

    def actions(self, board):
        return {divmod(square, 3) for square in range(9) if square not in board}

    def result(self, board, move):
        after = Board(None, {**board, 3 * move[0] + move[1]: board.to_move})
        after.to_move = "O" if board.to_move == "X" else "X"
        return after

    def utility(self, board, player):
        return worth(board, player)

    def is_terminal(self, board):
        return worth(board, "X") != 0 or len(board) == 9


class TwoPly:
    """States are labels, moves are lists, and the tree is data."""

    initial = "A"

    def __init__(self, leaves):
        self.leaves = leaves

    def actions(self, state):
        return [[0], [1], [2]]

    def result(self, state, move):
        assert type(move) is list
        return state + str(move[0])

    def utility(self, state, player):
        value = self.leaves[int(state[1])][int(state[2])]
        return value if player == "MAX" else -value

    def terminal_test(self, state):
        return len(state) == 3

    def to_move(self, state):
        return "MIN" if len(state) == 2 else "MAX"


LEAVES = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]


@pytest.mark.parametrize("game", [Noughts(), Crosses()], ids=["to_move()", ".to_move"])
def test_tic_tac_toe_is_a_draw_and_its_lines_transpose(game):
    result = plywise.solve(from_aima(game))
    assert (result.value, result.proven, result.compiled) == (0, True, False)
    assert result.nodes < 9_000


def test_the_value_is_for_whoever_moves_in_the_given_state():
    result = plywise.search(from_aima(Noughts(), State("O", {0: "X", 1: "X", 3: "O", 4: "O", 8: "X"})))
    assert (result.move, result.value) == (5, 1)


def test_an_evaluation_gets_the_games_own_labels():
    position = from_aima(Crosses(), evaluate=lambda board, player: board.get(4) == player)
    assert plywise.search(position, depth=1).move == (1, 1)


def test_explain_and_solve_agree_on_the_books_tree():
    trace, result = (
        plywise.explain(from_aima(TwoPly(LEAVES)), depth=2),
        plywise.solve(from_aima(TwoPly(LEAVES))),
    )
    assert (trace.value, trace.evaluated, result.value, result.move) == (3, 7, 3, (0,))


def test_one_engine_tells_two_games_of_one_class_apart():
    engine = plywise.Engine()
    trees = (LEAVES, [[1] * 3, [7] * 3, [-4] * 3], LEAVES)
    assert [engine.solve(from_aima(TwoPly(leaves))).value for leaves in trees] == [3, 7, 3]


def test_a_chance_node_follows_each_move_of_a_stochastic_game():
    class Bet:
        initial = ()

        def actions(self, state):
            return [1, 10]

        def result(self, state, move):
            return (*state, move)

        outcome = result

        def chances(self, state):
            return [1, -1]

        def probability(self, chance):
            return 0.75 if chance == 1 else 0.25

        def utility(self, state, player):
            return state[0] * state[1]

        def terminal_test(self, state):
            return len(state) == 2

        def to_move(self, state):
            return "gambler"

    assert plywise.explain(from_aima(Bet()), depth=2).value == 5


def test_what_is_missing_is_named():
    with pytest.raises(
        TypeError, match="not written for AIMA: it has no actions, result, utility, terminal_test or"
    ):
        from_aima(object())
    with pytest.raises(TypeError, match="instance of Noughts"):
        from_aima(Noughts)


class Race:
    initial = 0, "a"

    def __init__(self, goal):
        self.goal = goal

    def actions(self, state):
        return [1, 2]

    def result(self, state, move):
        return state[0] + move, "b" if state[1] == "a" else "a"

    def to_move(self, state):
        return state[1]

    def is_terminal(self, state):
        return state[0] >= self.goal

    def utility(self, state, player):
        return -1 if player == state[1] else 1


def test_an_engine_tells_apart_games_that_differ_only_in_their_end():
    engine = plywise.Engine()
    assert [engine.solve(from_aima(Race(goal))).value for goal in (9, 10, 11, 12)] == [-1, 1, 1, -1]


class ExactRace:
    """A state is the mover, the squares that each has left, and the roll. A roll that overshoots is lost."""

    initial = (0, (1, 1), None)

    def to_move(self, state):
        return state[0]

    def actions(self, state):
        return [state[2]] if state[2] <= state[1][state[0]] else []

    def result(self, state, steps):
        return 1 - state[0], tuple(n - steps * (seat == state[0]) for seat, n in enumerate(state[1])), None

    def terminal_test(self, state):
        return 0 in state[1]

    def utility(self, state, player):
        return 1 if state[1][player] == 0 else -1

    def chances(self, state):
        return [1, 2]

    def outcome(self, state, roll):
        return state[0], state[1], roll

    def probability(self, roll):
        return 0.5


def test_a_start_with_no_roll_and_a_roll_with_no_action():
    start = from_aima(ExactRace())
    assert start.turn == plywise.CHANCE and start.after(1).after(1).utility(0) == 1
    passed = start.after(2).after(None)
    assert (passed.turn, passed.after(1).turn, passed.after(1).after(1).utility(0)) == (plywise.CHANCE, 1, -1)
