"""Against the real OpenSpiel and its bundled games."""

import random

import pytest

import plywise
from plywise.adapters import from_openspiel, openspiel_bot

pyspiel = pytest.importorskip("pyspiel")
minimax = pytest.importorskip("open_spiel.python.algorithms.minimax")


def late_state(game, seed, plies_left):
    rng, states = random.Random(seed), [game.new_initial_state()]
    while not states[-1].is_terminal():
        states.append(states[-1].child(rng.choice(states[-1].legal_actions())))
    return states[max(0, len(states) - 1 - plies_left)]


@pytest.mark.parametrize(
    "name", ["tic_tac_toe", "connect_four", "mancala", "othello", "dots_and_boxes", "nim", "breakthrough"]
)
def test_search_and_explain_give_openspiels_value(name):
    game = pyspiel.load_game(name)
    for seed in range(5):
        state = late_state(game, seed, 3)
        history, position = state.history(), from_openspiel(state)
        expected, _ = minimax.alpha_beta_search(game, state, lambda _: 0.0, maximum_depth=3)
        assert plywise.search(position, depth=3, exact=True).value == expected
        assert plywise.explain(position, depth=3).value == expected
        assert state.history() == history


def test_a_key_lets_lines_transpose():
    game = pyspiel.load_game("tic_tac_toe")
    plain, keyed = plywise.solve(from_openspiel(game)), plywise.solve(from_openspiel(game, key=str))
    assert (plain.value, keyed.value) == (0, 0)
    assert keyed.nodes < plain.nodes


def test_one_engine_tells_two_games_apart():
    engine = plywise.Engine()
    names = ["nim(pile_sizes=1;1,is_misere=True)", "nim(pile_sizes=1;1,is_misere=False)"]
    assert [engine.solve(from_openspiel(pyspiel.load_game(name))).value for name in names] == [1, -1]


def test_explain_averages_over_chance_as_openspiel_does():
    game = pyspiel.load_game("pig(winscore=6)")
    state = game.new_initial_state()
    expected, _ = minimax.expectiminimax(state, 4, lambda _: 0, 0)
    assert expected != 0
    assert plywise.explain(from_openspiel(state), depth=4).value == pytest.approx(expected)


def test_moves_have_openspiels_names():
    position = from_openspiel(pyspiel.load_game("tic_tac_toe"))
    after = position.after(position.parse_move("x(1,1)"))
    assert (after.notation(), after.turn, after == position.after(4), after == position) == (
        "4",
        1,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("name", "cause"), [("kuhn_poker", "hidden information"), ("matrix_rps", "take turns")]
)
def test_a_game_that_search_would_get_wrong_is_refused(name, cause):
    with pytest.raises(plywise.UnsupportedGameError, match=cause):
        from_openspiel(pyspiel.load_game(name))


def test_the_bot_never_loses_tic_tac_toe_inside_openspiel():
    game, returns = pyspiel.load_game("tic_tac_toe"), []
    for seed in range(8):
        seat = seed % 2
        bots = [pyspiel.make_uniform_random_bot(player, seed) for player in (0, 1)]
        bots[seat] = openspiel_bot(depth=9, key=str)
        returns.append(pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)[seat])
    assert min(returns) >= 0
    assert sum(returns) >= 4


@pytest.mark.parametrize(("players", "algorithm"), [(2, "expectiminimax"), (3, "maxn")])
def test_games_with_dice_and_more_players_are_searched(players, algorithm):
    state = pyspiel.load_game("pig", {"players": players, "winscore": 5}).new_initial_state()
    for action in (0, 5):  # Roll, and get a 6.
        state.apply_action(action)
    result = plywise.search(from_openspiel(state), depth=2)
    assert (result.algorithm, result.value, state.action_to_string(result.move)) == (algorithm, 1, "stop")


def test_the_outcomes_of_a_roll_are_listed_once():
    class Counted:
        calls = 0

        def chance_outcomes(self):
            self.calls += 1
            return [(0, 0.25), (1, 0.75)]

    position = from_openspiel(pyspiel.load_game("pig"))
    position.state = Counted()
    assert [position.probability(move) for move in (0, 1)] == [0.25, 0.75] and position.state.calls == 1
