"""`Engine`, its limits and its results."""

import threading

import pytest
from support import FourInARow, Kalah, Nim

import plywise
from plywise import Engine, SettingError
from plywise.games import TicTacToe


def test_an_engine_keeps_its_table_until_it_is_cleared():
    engine = Engine()
    first, again = engine.search(Kalah(), depth=12), engine.search(Kalah(), depth=12)
    engine.clear()
    assert again.nodes < first.nodes / 2
    assert engine.search(Kalah(), depth=12).nodes == first.nodes == engine.nodes


def test_an_engine_keeps_working_over_more_moves_than_its_table_has_ages():
    engine = Engine(table_mb=1)
    for size in range(150):
        heaps = [size % 5 + 1, size % 7, size % 3]
        assert engine.solve(Nim(heaps=heaps)).value == (1 if heaps[0] ^ heaps[1] ^ heaps[2] else -1)


@pytest.mark.parametrize("interpreted", [False, True])
def test_one_games_entries_are_never_used_for_another(interpreted):
    class Misere(Nim):
        def utility(self, player):
            return -super().utility(player)

    engine = Engine(interpreted=interpreted)
    values = [engine.solve(game(heaps=[1, 1, 1])).value for game in (Nim, Misere, Nim)]
    assert values == [1, -1, 1]


def test_each_finished_depth_is_reported():
    results = []
    last = plywise.search(Kalah(), depth=7, on_depth=results.append)
    assert [result.depth for result in results] == [1, 2, 3, 4, 5, 6, 7]
    assert (results[-1].line, results[-1].value) == (last.line, last.value)


def test_a_search_can_be_stopped_from_its_report_or_from_another_thread():
    engine = Engine(threads=2)
    assert (
        engine.search(Kalah(), depth=900, on_depth=lambda result: result.depth == 5 and engine.stop()).depth
        == 5
    )
    stopper = threading.Thread(target=engine.stop)
    assert engine.search(Kalah(), depth=900, on_depth=lambda r: r.depth == 3 and stopper.start()).depth >= 3
    stopper.join()


def test_an_error_in_the_report_reaches_the_caller():
    def report(result):
        raise KeyError(result.depth)

    with pytest.raises(KeyError):
        plywise.search(Kalah(), on_depth=report)


def test_an_engine_refuses_a_second_search_at_once():
    engine = Engine()
    with pytest.raises(RuntimeError, match="already searching"):
        engine.search(Kalah(), on_depth=lambda _: engine.search(Kalah()))


def test_threads_can_search_side_by_side():
    expected, found = plywise.search(Kalah(), depth=10), []
    threads = [
        threading.Thread(target=lambda: found.append(plywise.search(Kalah(), depth=10))) for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [(result.line, result.nodes) for result in found] == [(expected.line, expected.nodes)] * 4


@pytest.mark.parametrize("call", [plywise.search, plywise.solve])
def test_a_finished_game_has_its_utility_and_no_move(call):
    result = call(TicTacToe.parse("14253"))
    assert (result.move, result.value, result.proven, result.ends_in, result.line) == (None, -1, True, 0, [])


def test_a_search_leaves_the_position_alone():
    for interpreted in (False, True):
        root = FourInARow().after(3)
        plywise.search(root, depth=3, interpreted=interpreted)
        assert (root, root.notation()) == (FourInARow().after(3), "3")


def test_a_forced_win_is_proven_before_the_tree_is_exhausted():
    root = FourInARow.parse("3 3 2 2")
    result = plywise.search(root, time=60)
    assert (result.value, result.proven, result.ends_in, result.depth) == (1, True, 3, 3)


@pytest.mark.parametrize(
    "limit",
    [
        {"time": -1},
        {"time": 0},
        {"time": float("nan")},
        {"time": "1"},
        {"depth": -1},
        {"depth": 2.5},
        {"nodes": 0},
        {"threads": 0},
        {"table_mb": 0},
        {"table_mb": 1e12},
    ],
    ids=str,
)
def test_nonsense_limits_are_refused_by_name(limit):
    with pytest.raises(SettingError, match=next(iter(limit))):
        plywise.search(Nim(), **limit)


def test_a_class_in_place_of_a_position_is_pointed_out():
    with pytest.raises(TypeError, match=r"write Nim\(\)"):
        plywise.search(Nim)


def test_an_algorithm_may_be_spelt_loosely():
    assert plywise.search(Nim(), depth=1, algorithm="AlphaBeta").algorithm == "alpha-beta"
