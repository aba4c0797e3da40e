"""Node counts, which any change to what the search does will alter, and which a refactor must not.

A change that is meant to alter them needs a match or a benchmark to justify it, and then the new counts here.
"""

import pytest
from support import FourInARow, Kalah, Pig

import plywise
from plywise.games import Checkers, Chess, ConnectFour, Go, Leduc, Othello

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def after_middle_moves(position, plies):
    for _ in range(plies):
        moves = list(position.moves())
        position = position.after(moves[len(moves) // 2])
    return position


SEARCHES = {
    "chess": (Chess.parse(KIWIPETE), {"depth": 11}, 101_410),
    "chess with no model": (Chess.parse(KIWIPETE), {"depth": 11, "model": False}, 109_320),
    "checkers": (Checkers(), {"depth": 15}, 162_279),
    "othello": (Othello(), {"depth": 13}, 83_981),
    "connect four": (ConnectFour(), {"depth": 12}, 62_961),
    "no hooks": (FourInARow(), {"depth": 9}, 14_307),
    "exact, with extra turns": (Kalah(), {"depth": 10, "exact": True}, 19_332),
    "chance": (Pig(), {"depth": 12}, 462_127),
}
PROOFS = {
    "connect four": (ConnectFour.parse("43443522"), 3_028_235),
    "othello": (after_middle_moves(Othello(), 42), 778_171),
    "no hooks": (Kalah(pits=[2, 2, 2, 1, 1, 1, 0] * 2), 3_645_919),
}
SAMPLES = {
    "mcts": (Kalah(), {"nodes": 200_000}, 1.8548282566429035),
    "mcts with hooks": (Go(size=9), {"nodes": 100_000}, 0.03875968992248062),
    "mcts with chance": (Pig(), {"nodes": 200_000}, 0.08143800440205429),
    "mcts interpreted": (Kalah(), {"nodes": 10_000, "interpreted": True}, 1.8775510204081634),
    "ismcts": (Leduc.parse("Qs Kh bet"), {"nodes": 50_000}, 3.0006050652606104),
    "determinized": (Leduc.parse("Qs Kh bet"), {"nodes": 50_000}, 1.2116991643454038),
}
"""These searches use up their nodes, so the signature is the mean of their samples."""


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_plays_as_many_moves_as_ever(name):
    position, options, nodes = SEARCHES[name]
    assert plywise.search(position, **options).nodes == nodes


@pytest.mark.parametrize("name", PROOFS)
def test_a_proof_plays_as_many_moves_as_ever(name):
    position, nodes = PROOFS[name]
    assert plywise.solve(position, book=False).nodes == nodes


@pytest.mark.parametrize("name", SAMPLES)
def test_a_seed_gives_the_same_samples_as_ever(name):
    position, options, mean = SAMPLES[name]
    result = plywise.search(position, algorithm=name.split()[0], seed=1, **options)
    assert result.value == pytest.approx(mean, rel=1e-9)


def test_cfr_takes_as_many_iterations_as_ever():
    assert plywise.solve(Leduc(), exploitability=1e-3).nodes == 7_423_744
