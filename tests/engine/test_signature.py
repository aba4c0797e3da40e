"""Node counts, which any change to what the search does will alter, and which a refactor must not.

A change that is meant to alter them needs a match or a benchmark to justify it, and then the new counts here.
"""

import pytest
from support import FourInARow, Kalah, Pig

import plywise
from plywise.games import Checkers, Chess, ConnectFour, Othello

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def after_middle_moves(position, plies):
    for _ in range(plies):
        moves = list(position.moves())
        position = position.after(moves[len(moves) // 2])
    return position


SEARCHES = {
    "chess": (Chess.parse(KIWIPETE), {"depth": 11}, 89_990),
    "chess with no model": (Chess.parse(KIWIPETE), {"depth": 11, "model": False}, 104_157),
    "checkers": (Checkers(), {"depth": 15}, 195_345),
    "othello": (Othello(), {"depth": 13}, 94_615),
    "connect four": (ConnectFour(), {"depth": 12}, 59_068),
    "no hooks": (FourInARow(), {"depth": 9}, 15_358),
    "exact, with extra turns": (Kalah(), {"depth": 10, "exact": True}, 18_770),
    "chance": (Pig(), {"depth": 12}, 462_127),
}
PROOFS = {
    "connect four": (ConnectFour.parse("43443522"), 3_028_235),
    "othello": (after_middle_moves(Othello(), 42), 778_171),
    "no hooks": (Kalah(pits=[2, 2, 2, 1, 1, 1, 0] * 2), 3_645_919),
}


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_plays_as_many_moves_as_ever(name):
    position, options, nodes = SEARCHES[name]
    assert plywise.search(position, **options).nodes == nodes


@pytest.mark.parametrize("name", PROOFS)
def test_a_proof_plays_as_many_moves_as_ever(name):
    position, nodes = PROOFS[name]
    assert plywise.solve(position).nodes == nodes
