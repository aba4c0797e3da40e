"""The hand-written evaluation: material, placement, mobility, pawns, threats and the safety of the kings."""

from typing import NamedTuple

from plywise.game import Bitboard
from plywise.games.chess import squares as s
from plywise.games.chess import terms as w
from plywise.games.chess.board import Board
from plywise.games.chess.squares import BISHOP, BLACK, KNIGHT, NONE, PAWN, QUEEN, ROOK, WHITE, bit

OUTPOST_RANKS = (Bitboard(0xFFFFFF << 24), Bitboard(0xFFFFFF << 16))
FULL_SCALE = 16


class Reach(NamedTuple):
    """The squares that one side attacks, and what its pieces' activity is worth."""

    pawns: Bitboard
    knights: Bitboard
    bishops: Bitboard
    rooks: Bitboard
    queens: Bitboard
    king: Bitboard
    score: int
    pressure: int
    """Units of attack on the other king."""

    def without_king(self) -> Bitboard:
        """All that the pawns and pieces attack."""
        return self.pawns | self.knights | self.bishops | self.rooks | self.queens


def evaluate(board: Board) -> int:
    """Centipawns for White."""
    middle, end = w.parts(_weighted_sum(board))
    phase = _phase_of(board)
    blended = middle * phase + end * (w.FULL_PHASE - phase)
    leader = WHITE if blended > 0 else BLACK
    lead = abs(blended) * _scale_for(board, leader) // (w.FULL_PHASE * FULL_SCALE) + _mopping_up(
        board, leader
    )
    return -lead if leader else lead


def _weighted_sum(board: Board) -> int:
    """For White: each weight times the count of its feature, with both parts in one int."""
    white, black = _reach(board, WHITE), _reach(board, BLACK)
    return board.balance + _side(board, WHITE, white, black) - _side(board, BLACK, black, white)


def _phase_of(board: Board) -> int:
    """From `FULL_PHASE` with all the pieces, to 0 with only pawns."""
    pieces = board.pieces
    minors = (pieces[KNIGHT] | pieces[BISHOP]).bit_count()
    return min(minors + 2 * pieces[ROOK].bit_count() + 4 * pieces[QUEEN].bit_count(), w.FULL_PHASE)


def _reach(board: Board, side: int) -> Reach:
    own_pawns = board.pieces[PAWN] & board.sides[side]
    room = ~(own_pawns | s.pawn_attacks(board.pieces[PAWN] ^ own_pawns, 1 - side))
    around_king = s.KING_ATTACKS[board.king_of(1 - side)]
    zone = around_king | s.forward(around_king, 1 - side)
    knights, knight_score, knight_pressure = _activity(board, side, KNIGHT, room, zone)
    bishops, bishop_score, bishop_pressure = _activity(board, side, BISHOP, room, zone)
    rooks, rook_score, rook_pressure = _activity(board, side, ROOK, room, zone)
    queens, queen_score, queen_pressure = _activity(board, side, QUEEN, room, zone)
    return Reach(
        s.pawn_attacks(own_pawns, side),
        knights,
        bishops,
        rooks,
        queens,
        s.KING_ATTACKS[board.king_of(side)],
        knight_score + bishop_score + rook_score + queen_score,
        knight_pressure + bishop_pressure + rook_pressure + queen_pressure,
    )


def _activity(
    board: Board, side: int, kind: int, room: Bitboard, zone: Bitboard
) -> tuple[Bitboard, int, int]:
    reached, score, pressure = NONE, 0, 0
    for square in (board.pieces[kind] & board.sides[side]).squares():
        attacks = s.attacks(kind, square, board.occupied())
        reached |= attacks
        moves = (attacks & room).bit_count()
        score += w.MOBILITY[kind] * (moves - w.USUAL_MOBILITY[kind])
        pressure += w.ATTACKER_UNITS[kind] if attacks & zone & room else 0
    return reached, score, pressure


def _side(board: Board, side: int, own: Reach, other: Reach) -> int:
    return (
        own.score
        + (w.TEMPO if side == board.turn else 0)
        + _pawns(board, side, own, other)
        + _pieces(board, side, own)
        + _threats(board, side, own, other)
        + _shelter(board, side)
        + _attack(board, side, own, other)
    )


def _ahead(squares: Bitboard, side: int) -> Bitboard:
    """All the squares in front of these."""
    squares = s.forward(squares, side)
    for step in (8, 16, 32):
        squares |= squares >> step if side else squares << step
    return squares


def _files_of(squares: Bitboard) -> Bitboard:
    for step in (32, 16, 8):
        squares |= squares >> step
    return (squares & s.RANK_1) * s.FILE_A


def _pawns(board: Board, side: int, own: Reach, other: Reach) -> int:
    pawns = board.pieces[PAWN] & board.sides[side]
    guarded, behind_own = _ahead(board.pieces[PAWN] ^ pawns, 1 - side), _ahead(pawns, 1 - side)
    score = w.DOUBLED * (pawns & behind_own).bit_count()
    score += w.ISOLATED * (pawns & ~s.beside(_files_of(pawns))).bit_count()
    score += (
        w.SUPPORTED * (pawns & own.pawns).bit_count() + w.SIDE_BY_SIDE * (pawns & s.beside(pawns)).bit_count()
    )
    for square in (pawns & ~(guarded | s.beside(guarded) | behind_own)).squares():
        rank, stop = (square ^ 56 * side) >> 3 & 7, square - 8 if side else square + 8
        chances = w.OWN_KING_DISTANCE * s.distance(board.king_of(side), stop)
        chances += w.OTHER_KING_DISTANCE * (s.distance(board.king_of(1 - side), stop) - 1)
        chances += 0 if bit(stop) & (board.occupied() | other.without_king() | other.king) else w.FREE_PASSER
        score += w.PASSED[rank] + w.PASSER_URGENCY[rank] * chances
    return score


def _pieces(board: Board, side: int, own: Reach) -> int:
    pieces, ours = board.pieces, board.sides[side]
    pawns, bishops, rooks = pieces[PAWN] & ours, pieces[BISHOP] & ours, pieces[ROOK] & ours
    colours = (s.DARK_SQUARES if bishops & s.DARK_SQUARES else NONE) | (
        ~s.DARK_SQUARES if bishops & ~s.DARK_SQUARES else NONE
    )
    score = (w.BISHOP_PAIR if colours == s.ALL else 0) + w.PAWN_ON_BISHOPS_COLOUR * (
        pawns & colours
    ).bit_count()
    outposts = OUTPOST_RANKS[side] & own.pawns & ~s.beside(_ahead(pieces[PAWN] ^ pawns, 1 - side))
    score += w.OUTPOST * (outposts & (pieces[KNIGHT] & ours | bishops)).bit_count()
    score += w.HALF_OPEN_FILE * (rooks & ~_files_of(pawns)).bit_count()
    return score + w.OPEN_FILE * (rooks & ~_files_of(pieces[PAWN])).bit_count()


def _threats(board: Board, side: int, own: Reach, other: Reach) -> int:
    pieces, others = board.pieces, board.sides[1 - side]
    by_lesser = (own.knights | own.bishops) & (pieces[ROOK] | pieces[QUEEN]) | own.rooks & pieces[QUEEN]
    hanging = (own.without_king() | own.king) & ~(other.without_king() | other.king)
    officers = others & ~pieces[PAWN]
    return (
        w.ATTACKED_BY_PAWN * (own.pawns & officers).bit_count()
        + w.ATTACKED_BY_LESSER * (by_lesser & others).bit_count()
        + w.HANGING * (hanging & others).bit_count()
    )


def _shelter(board: Board, side: int) -> int:
    king, pawns = board.king_of(side), board.pieces[PAWN] & board.sides[side]
    middle = bit(king & 56 | min(max(king & 7, 1), 6))
    abreast = middle | s.beside(middle)
    near = s.forward(abreast, side)
    far = s.forward(near, side)
    return (
        w.NEAR_SHELTER * (pawns & (abreast | near)).bit_count()
        + w.FAR_SHELTER * (pawns & far).bit_count()
        + w.BARE_FILE * (abreast & ~_files_of(pawns)).bit_count()
    )


def _attack(board: Board, side: int, own: Reach, other: Reach) -> int:
    """On the other king. Without a queen it counts for much less."""
    king, occupied = board.king_of(1 - side), board.occupied()
    safe = ~(board.sides[side] | other.without_king() | other.king)
    diagonals, straights = s.bishop_attacks(king, occupied) & safe, s.rook_attacks(king, occupied) & safe
    weak = other.king & own.without_king() & ~other.without_king()
    units = own.pressure + w.WEAK_SQUARE_UNITS * weak.bit_count()
    for kind, checks in (
        (KNIGHT, s.KNIGHT_ATTACKS[king] & safe & own.knights),
        (BISHOP, diagonals & own.bishops),
        (ROOK, straights & own.rooks),
        (QUEEN, (diagonals | straights) & own.queens),
    ):
        units += w.CHECK_UNITS[kind] if checks else 0
    danger = min(units * units // w.UNITS_PER_DANGER, w.MAX_DANGER)
    return danger * (w.DANGER if board.pieces[QUEEN] & board.sides[side] else w.DANGER_WITH_NO_QUEEN)


def _force(board: Board, side: int) -> int:
    """A side's pieces, in pawns."""
    pieces, ours = board.pieces, board.sides[side]
    minors = ((pieces[KNIGHT] | pieces[BISHOP]) & ours).bit_count()
    return 3 * minors + 5 * (pieces[ROOK] & ours).bit_count() + 10 * (pieces[QUEEN] & ours).bit_count()


def _scale_for(board: Board, leader: int) -> int:
    """The share of a lead, out of `FULL_SCALE`, that can be turned into a win."""
    pieces, ours = board.pieces, board.sides[leader]
    pawns = (pieces[PAWN] & ours).bit_count()
    if pawns == 0:
        has_only_knights = not (pieces[BISHOP] | pieces[ROOK] | pieces[QUEEN]) & ours
        force = _force(board, leader)
        return (
            2 if force - _force(board, 1 - leader) <= 3 or (has_only_knights and force <= 6) else FULL_SCALE
        )
    if not pieces[KNIGHT] | pieces[ROOK] | pieces[QUEEN] and pieces[BISHOP].bit_count() == 2:
        are_opposite = (
            (pieces[BISHOP] & s.DARK_SQUARES).bit_count() == 1 == (pieces[BISHOP] & ours).bit_count()
        )
        if are_opposite:
            return FULL_SCALE // 2
    return min(FULL_SCALE, FULL_SCALE - 3 + pawns)


def _mopping_up(board: Board, leader: int) -> int:
    """With no pawns left, drive the king to the edge. One bishop only mates in a corner of its own colour."""
    if board.pieces[PAWN] or _scale_for(board, leader) < FULL_SCALE:
        return 0
    king, ours = board.king_of(1 - leader), board.sides[leader]
    file, rank = king & 7, king >> 3
    outwards = max(3 - file, file - 4) + max(3 - rank, rank - 4)
    bishops = board.pieces[BISHOP] & ours
    if bishops.bit_count() == 1 and not (board.pieces[ROOK] | board.pieces[QUEEN]) & ours:
        outwards = 4 * abs(file + rank - 7 if bishops & s.DARK_SQUARES else file - rank)
    return w.TO_THE_EDGE * outwards + w.KINGS_CLOSE * (7 - s.distance(king, board.king_of(leader)))
