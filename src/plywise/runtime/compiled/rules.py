"""How the search calls a game's methods and hooks."""

from typing import Any

from plywise.compiler import native
from plywise.compiler.native import BRANCHES, has_hook, inline, parameter, rehearsal
from plywise.game import Bitboard
from plywise.game.hooks import GIVEN_EVALUATE
from plywise.rules.contract import MAX_MOVES
from plywise.runtime.compiled import clock
from plywise.runtime.compiled.score import INTERPRETED, Score, as_score, estimated, finished
from plywise.runtime.compiled.worker import Move, Position, TooManyMoves, Worker

TURN = 0x5851F42D4C957F2D
"""Mixed into the key that a game's hook gives, so that the hook need not say whose turn it is."""
OFF_CENTRE_VALUES = "off-centre values"
OFF_CENTRE = parameter(OFF_CENTRE_VALUES)
"""The players' values add up to a constant other than 0, so a score stands for a lead over an even share."""
STALE_KEY = "stale key"
"""The parameter that is on when a subclass inherits a `key` that the table cannot go by."""
HAS_STALE_KEY = parameter(STALE_KEY)


def prepare(worker: Worker, positions: int) -> None:
    """Make the stacks, and put the root at the bottom."""
    worker.positions = native.allocate(Position, positions)
    worker.moves = native.allocate(Move, worker.room)
    worker.order = native.allocate(int, worker.room)
    worker.path_length = worker.line_length = 0
    native.copy_into(worker.positions[0], worker.root[0])


@rehearsal
def rehearse(worker: Worker) -> None:
    """What every search does with the rules."""
    position = worker.positions[0]
    generate(worker, position, 0)
    native.apply_move(position, worker.moves[0])
    if has_ended(position):
        position.utility(worker.players - 1)


@inline
def generate(worker: Worker, position: Position, start: int, is_root: bool = False) -> int:
    """Put the moves of an unfinished position on the stack from `start`, and return where they end."""
    moves, end, limit = worker.moves, start, min(start + MAX_MOVES, worker.room - 1)
    if has_hook(position, "candidates") and worker.uses_candidates and not is_root:
        for move in native.stream(position.candidates):
            end = _push(moves, end, limit, move)
    else:
        for move in native.stream(position.moves):
            end = _push(moves, end, limit, move)
    if end == start:
        raise ValueError("an unfinished game has no moves")
    _keep_links(worker, position, start, end)
    return end


@inline
def generate_forcing(worker: Worker, position: Position, start: int) -> int:
    """Like `generate`, for the forcing moves, of which there may be none."""
    moves, end, limit = worker.moves, start, min(start + MAX_MOVES, worker.room - 1)
    if has_hook(position, "forcing"):
        for move in native.stream(position.forcing):
            end = _push(moves, end, limit, move)
        _keep_links(worker, position, start, end)
    return end


@inline
def _keep_links(worker: Worker, position: Position, start: int, end: int) -> None:
    """Listing the moves may have changed the position, as by filling a cache that the moves refer to."""
    if native.settle(position):
        for at in range(start, end):
            worker.moves[at] = native.relocated(worker.moves[at])


@inline
def _push(moves: Any, end: int, limit: int, move: Move) -> int:
    if end >= limit:
        raise TooManyMoves
    moves[end] = move
    return end + 1


@inline
def label(move: Move, index: int) -> int:
    """How Python is told of a move: by its index, or by the number that the interpreter gave it."""
    return int(move) if INTERPRETED else index


@inline
def number_of(move: Move) -> int:
    """A word by which a move is known in any position: itself if it is an int, and otherwise its digest."""
    return int(move) if native.is_plain_int(move) else native.signed(native.digest(move))


@inline
def follow(worker: Worker, ply: int, move: Move, index: int) -> None:
    """Note that the position in hand is the one after `move`."""
    worker.path[ply] = label(move, index)
    worker.path_length = ply + 1


@inline
def play(worker: Worker, parent: Position, child: Position, move: Move) -> None:
    """Make `child` the position after `move`, which counts as a node."""
    clock.count_node(worker)
    native.note(BRANCHES)
    native.copy_into(child, parent)
    native.apply_move(child, native.relocated(move))


@inline
def play_listed(worker: Worker, ply: int, start: int, index: int) -> None:
    """Make the position at the next ply, by one of the moves that lie on the stack from `start`."""
    move = worker.moves[start + index]
    follow(worker, ply, move, index)
    play(worker, worker.positions[ply], worker.positions[ply + 1], move)


@inline
def mover(position: Position) -> int:
    """Whose turn it is in an unfinished game of two players."""
    turn = position.turn
    if turn != 0 and turn != 1:
        raise ValueError("turn is neither 0 nor 1")
    return int(turn)


@inline
def has_ended(position: Position) -> bool:
    """Whether the game is over, or dead by a rule that does not depend on its past."""
    return bool(position.is_over()) or (has_hook(position, "drawn") and bool(position.drawn()))


@inline
def is_threatened(position: Position) -> bool:
    """Whether the player to move has something to answer, so that the evaluation cannot be believed."""
    return has_hook(position, "threatened") and bool(position.threatened())


@inline
def nearness_at(worker: Worker, ply: int) -> int:
    """The nearness of a game that ends `ply` moves from the root."""
    return max(worker.nearness - ply, 0)


@inline
def outcome(worker: Worker, position: Position, player: int, ply: int) -> Score:
    """The score of a game that has ended."""
    if has_hook(position, "drawn") and not position.is_over():
        return as_score(0)
    if not OFF_CENTRE:
        return finished(position.utility(player), nearness_at(worker, ply))
    own = float(position.utility(player))
    lead = (own - float(position.utility(1 - player))) / 2 if worker.players == 2 else own - worker.even
    return finished(lead, nearness_at(worker, ply))


@inline
def estimate_of(position: Position, player: int) -> Any:
    """What the function that the search was given says, or else the game's `evaluate`."""
    if has_hook(position, GIVEN_EVALUATE):
        return position._plywise_evaluate(player)
    return position.evaluate(player)


@inline
def evaluation(worker: Worker, position: Position, player: int) -> Score:
    """The score of an unfinished game, by its `evaluate`."""
    if not OFF_CENTRE:
        return estimated(estimate_of(position, player))
    own = float(estimate_of(position, player))
    if worker.players == 2:
        return estimated((own - float(estimate_of(position, 1 - player))) / 2)
    return estimated(own - worker.even_estimate)


@inline
def limits(worker: Worker, position: Position, player: int, ply: int) -> tuple[Score, Score]:
    """The least and the most that an unfinished game can score under perfect play."""
    soonest = nearness_at(worker, ply + 1)
    if has_hook(position, "bounds"):
        least, most = position.bounds(player)
        if OFF_CENTRE:
            return _lower(least - worker.even, soonest), _upper(most - worker.even, soonest)
        return _lower(least, soonest), _upper(most, soonest)
    return -(ceiling(worker) + soonest), ceiling(worker) + soonest


@inline
def ceiling(worker: Worker) -> Score:
    """The score, with no nearness, of the best utility there is."""
    return as_score(worker.ceiling)


@inline
def _lower(utility: Any, soonest: int) -> Score:
    return finished(utility, soonest if utility < 0 else 0)


@inline
def _upper(utility: Any, soonest: int) -> Score:
    return finished(utility, soonest if utility > 0 else 0)


@inline
def key_of(position: Position) -> int:
    """The 64 bits by which the table knows a position."""
    if HAS_STALE_KEY:
        return position.whole_key() if INTERPRETED else native.signed(native.digest(position))
    return repetition_key(position)


@inline
def repetition_key(position: Position) -> int:
    """The 64 bits that a position shares with those that it repeats."""
    if has_hook(position, "key") or has_hook(position, "draw_clock"):
        return native.signed(native.digest(position.key())) ^ native.signed(Bitboard(position.turn) * TURN)
    return native.signed(native.digest(position))


@inline
def replace(position: Position, other: Position) -> None:
    """Overwrite `position` with `other`, whose memory is free to be used again."""
    native.copy_into(position, other)
    if INTERPRETED:
        position.move_in()
