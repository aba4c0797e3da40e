"""Writes positions to a `SampleLog`: those of a game, and those of its searches' trees.

Learning from the whole tree is TreeStrap (Veness, Silver, Uther and Blair, 2009).
"""

from plywise.compiler import vectors
from plywise.compiler.native import Buffer, digest, has_hook, inline, multiply_high, out_of_line
from plywise.game import Bitboard
from plywise.runtime.compiled import rules
from plywise.runtime.compiled.score import Score, as_number, is_estimate, utility_in
from plywise.runtime.compiled.worker import NO_MOVE
from plywise.searches.core.compiled import estimates, table
from plywise.searches.core.compiled.model import accumulator, chances, policy, reading, records
from plywise.searches.core.compiled.model import sample_log as logs
from plywise.searches.core.compiled.model.records import CHANCES, CORRECTS, FEATURES
from plywise.searches.core.compiled.model.sample_log import ODDS, RECORDS, Lists, SampleLog
from plywise.searches.core.compiled.state import SearchWorker

SHARES = 1 << 53


@inline
def note_node(worker: SearchWorker, ply: int, start: int, end: int, found: table.Entry) -> None:
    """Perhaps record what alpha-beta has found at `ply`, whose moves lie from `start` to `end`.

    A mere bound from a search of one ply says too little to repay the time of learning it.
    """
    if RECORDS and ply > 0:
        log = worker.log[0]
        is_telling = found.depth > 1 or found.bound == table.EXACTLY
        if is_telling and random(log, ODDS) < log.tree_odds and has_room(log):
            flags = logs.AT_LEAST if found.bound == table.AT_LEAST else 0
            flags |= logs.AT_MOST if found.bound == table.AT_MOST else 0
            best = NO_MOVE if found.bound == table.AT_MOST else found.move
            wants_choice = random(log, ODDS) < log.choice_odds
            add_searched(worker, ply, start, end, found.score, best, flags, wants_choice)


@out_of_line
def add_searched(
    worker: SearchWorker,
    ply: int,
    start: int,
    end: int,
    score: Score,
    best: int,
    flags: int,
    wants_choice: bool,
) -> None:
    """Record a position of two opponents, with its score for the mover and the index of its best move."""
    log, mover = worker.log[0], rules.mover(worker.positions[ply])
    worker.path_length = ply
    if has_policy(worker) and wants_choice and best != NO_MOVE and end - start > 1:
        shares = add_choice(worker, ply, mover, start, end, best)
        shares[0] = logs.WHOLE_SHARE
    flags |= logs.QUIET if is_quiet(worker, ply, start, end, best) else 0
    if flags & (logs.QUIET | logs.PLAYED):
        value = as_number(score) / log.unit if is_estimate(score) else utility_in(score)
        if mover == 1 and flags & (logs.AT_LEAST | logs.AT_MOST):
            flags ^= logs.AT_LEAST | logs.AT_MOST
        values = add_row(worker, ply, mover, flags | (0 if is_estimate(score) else logs.DECIDED))
        values[0] = -value if mover == 1 else value


@inline
def is_quiet(worker: SearchWorker, ply: int, start: int, end: int, best: int) -> bool:
    """Whether a position is not threatened, and its best move is not a forcing one."""
    position = worker.positions[ply]
    if rules.is_threatened(position):
        return False
    if not has_hook(position, "forcing") or best == NO_MOVE:
        return True
    move = digest(worker.moves[start + best])
    return all(
        digest(worker.moves[at]) != move for at in range(end, rules.generate_forcing(worker, position, end))
    )


@out_of_line
def add_row(worker: SearchWorker, ply: int, turn: int, flags: int) -> Buffer[float]:
    """Add the row of the position at `ply`, and return its values and luck, which are 0 so far."""
    log = worker.log[0]
    width = logs.VALUES + 2 * log.outputs
    row = vectors.from_word(log.rows, log.row_count * width)
    for at in range(width):
        row[at] = 0.0
    row[logs.GAME], row[logs.TURN], row[logs.FLAGS] = float(log.game), float(turn), float(flags)
    if CORRECTS and flags & logs.QUIET:
        row[logs.ESTIMATE] = as_number(estimates.own_estimate(worker, ply, max(turn, 0)))
    for view in range(reading.views()):
        if flags & logs.QUIET:
            _list_inputs(worker, ply, view, log.inputs)
        _close(log.inputs)
    if CHANCES and flags & logs.QUIET:
        row[logs.VIEWER] = float(log.words[0])
    log.row_count += 1
    return vectors.from_word(row, logs.VALUES)


@inline
def value_count(log: SampleLog) -> int:
    """How many of the outputs are values. Any others are chances."""
    return 1 if CHANCES else log.outputs


@inline
def put_chances(worker: SearchWorker, values: Buffer[float]) -> None:
    """Write the chances that were last found among the values of a row."""
    for output in range(1, worker.log[0].outputs):
        values[output] = chances.for_first_player(worker, output - 1)


@out_of_line
def add_choice(worker: SearchWorker, ply: int, mover: int, start: int, end: int, best: int) -> Buffer[int]:
    """Add the moves from `start` to `end`, and return their shares, which are 0 so far. The best is first.

    Where there are too many, a random run of the others stands for them all, as in a sampled softmax.
    """
    log, position, others = worker.log[0], worker.positions[ply], end - start - 1
    shares, features = vectors.from_word(log.shares, log.features.count), log.features
    _list_inputs(worker, ply, mover if FEATURES else 0, log.choice_inputs)
    _close(log.choice_inputs)
    for place in range(log.width):
        shares[place] = 0 if place <= others else logs.NO_MOVE_SHARE
        if place <= others:
            step = place if place == 0 or others < log.width else 1 + random(log, others)
            move = worker.moves[start + (best + step) % (others + 1)]
            room = vectors.from_word(features.items, features.used)
            features.used += policy.list_features(worker, position, move, room)
        _close(features)
    return shares


@out_of_line
def _list_inputs(worker: SearchWorker, ply: int, view: int, lists: Lists) -> None:
    log, model = worker.log[0], worker.model[0]
    items, used = lists.items, lists.used
    position = worker.positions[ply]
    for at in range(reading.read(model, position, reading.viewer(position, view), log.words)):
        slot, word = model.slots[at], log.words[at]
        if slot.kind == records.BITS:
            for bit in Bitboard(word).squares():
                items[used], used = slot.first + bit, used + 1
        else:
            items[used] = accumulator.input_for(model, slot, word)
            used += items[used] != log.usual[at]
    items[used], lists.used = log.always_on, used + 1


@inline
def _close(lists: Lists) -> None:
    lists.count += 1
    lists.ends[lists.count] = lists.used


@inline
def has_policy(worker: SearchWorker) -> bool:
    """Whether `add_choice` may be called. In a match, an older model may lack the policy of a newer one."""
    return policy.has_policy(worker)


@inline
def has_room(log: SampleLog) -> bool:
    """Whether a position off the line of play may be recorded."""
    return max(log.row_count, log.choice_inputs.count) < log.room


@inline
def random(log: SampleLog, count: int) -> int:
    """A seeded number below `count`."""
    log.seed += 1
    return multiply_high(digest(log.seed), count)


@inline
def random_share(log: SampleLog) -> float:
    """A seeded number from 0 up to 1."""
    return random(log, SHARES) / SHARES
