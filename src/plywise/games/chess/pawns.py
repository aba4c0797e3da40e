"""The terms of the evaluation for pawns: their structure, those that are passed, and the king's shelter."""

from plywise.games.chess import squares as s
from plywise.games.chess import terms as t
from plywise.games.chess.activity import Reach
from plywise.games.chess.board import Board
from plywise.games.chess.squares import KING, PAWN, ROOK, bit
from plywise.games.chess.terms import weigh

FIRST_PASSER_RANK = 3
"""Before this rank, counted from 0, it is too early to ask how a passed pawn will get through."""


def score(board: Board, side: int, own: Reach, other: Reach) -> int:
    """The sum of the terms."""
    return _structure(board, side, own, other) + _passers(board, side, own, other) + _shelter(board, side)


def _structure(board: Board, side: int, own: Reach, other: Reach) -> int:
    pawns = board.pieces[PAWN] & board.sides[side]
    unopposed = pawns & ~s.ahead(board.pieces[PAWN] ^ pawns, 1 - side)
    isolated, abreast = pawns & ~s.beside(s.files_of(pawns)), pawns & s.beside(pawns)
    backward = pawns & ~s.beside(pawns | s.ahead(pawns, side)) & s.forward(other.pawns, 1 - side)
    advanced = s.turned(abreast | pawns & own.pawns, side, False) >> 32
    return (
        weigh(t.DOUBLED, (pawns & s.ahead(pawns, 1 - side)).bit_count())
        + weigh(t.ISOLATED, isolated.bit_count())
        + weigh(t.BACKWARD, backward.bit_count())
        + weigh(t.EXPOSED, ((isolated | backward) & unopposed).bit_count())
        + weigh(t.SUPPORTED, (pawns & own.pawns).bit_count())
        + weigh(t.SIDE_BY_SIDE, abreast.bit_count())
        + weigh(t.CONNECTED_FROM_FIFTH, advanced.bit_count())
        + weigh(t.CONNECTED_FROM_SIXTH, (advanced >> 8).bit_count())
    )


def _passers(board: Board, side: int, own: Reach, other: Reach) -> int:
    pieces, others, total = board.pieces, board.sides[1 - side], 0
    pawns, guarded = pieces[PAWN] & ~others, s.ahead(pieces[PAWN] & others, 1 - side)
    for square in (pawns & ~(guarded | s.beside(guarded) | s.ahead(pawns, 1 - side))).squares():
        rank, stop = s.rank_for(square, side), square - 8 if side else square + 8
        total += weigh(t.PASSED + rank - 1, 1)
        if rank >= FIRST_PASSER_RANK:
            step, way, king = rank - FIRST_PASSER_RANK, s.ahead(bit(square), side), board.king_of(1 - side)
            is_out_of_reach = s.distance(king, square & 7 | 56 * (1 - side)) - (side != board.turn) > 7 - rank
            has_no_pieces = others & ~(pieces[PAWN] | pieces[KING]) == 0
            behind = s.FILES[square & 63] & ~way & pieces[ROOK]
            total += (
                weigh(t.OWN_KING_DISTANCE + step, min(s.distance(board.king_of(side), stop), 5))
                + weigh(t.OTHER_KING_DISTANCE + step, min(s.distance(king, stop), 5))
                + weigh(t.BLOCKED_PASSER + step, int(bit(stop) & board.occupied() != 0))
                + weigh(t.STOPPED_PASSER + step, int(bit(stop) & other.once != 0))
                + weigh(t.ESCORTED_PASSER + step, int(bit(stop) & own.once != 0))
                + weigh(t.FREE_PASSER + step, int(way & (others | other.once) == 0))
                + weigh(t.UNSTOPPABLE, int(is_out_of_reach & has_no_pieces))
                + weigh(t.ROOK_BEHIND_PASSER, (behind & ~others).bit_count() - (behind & others).bit_count())
            )
    return total


def _shelter(board: Board, side: int) -> int:
    king, pawns = board.king_of(side), board.pieces[PAWN] & board.sides[side]
    others, middle = board.pieces[PAWN] ^ pawns, bit(king & 56 | min(max(king & 7, 1), 6))
    abreast = middle | s.beside(middle)
    near = s.forward(abreast, side)
    far = s.forward(near, side)
    storm = others & ~s.forward(pawns, side)
    return (
        weigh(t.NEAR_SHELTER, (pawns & (abreast | near)).bit_count())
        + weigh(t.FAR_SHELTER, (pawns & far).bit_count())
        + weigh(t.BARE_FILE, (abreast & ~s.files_of(pawns)).bit_count())
        + weigh(t.NEAR_STORM, (storm & far).bit_count())
        + weigh(t.FAR_STORM, (storm & s.forward(far, side)).bit_count())
    )
