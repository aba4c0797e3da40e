"""Fail-soft alpha-beta with principal-variation search, to a depth. Compiled.

Scores are for the player to move, and change sign only where the turn passes to the other player.
"""

from plywise.compiler.native import has_hook, heap_mark, heap_release, inline
from plywise.engine import line, ordering, picking, pruning, reductions, repetition, rules, table
from plywise.engine.quiescence import MAX_PLIES, quiesce
from plywise.engine.score import Score, as_score, estimated, infinity, is_estimate, win
from plywise.engine.worker import ALPHA, ANSWER, BETA, MAX_PLY, NO_MOVE, Worker


def search_root(worker: Worker) -> None:
    """Search the root to `worker.depth`, and report its score and its best line."""
    rules.prepare(worker, MAX_PLY + 1)
    line.prepare(worker)
    worker.verifying = 0
    worker.trail[worker.past] = rules.key_of(worker.positions[0])
    score, worker.settled = alphabeta(worker, 0, 0, worker.depth, worker.scores[ALPHA], worker.scores[BETA])
    worker.scores[ANSWER] = score
    line.report(worker, worker.scores[ALPHA] < score < worker.scores[BETA])


@inline
def score_of(
    worker: Worker, ply: int, start: int, depth: int, alpha: Score, beta: Score
) -> tuple[Score, bool]:
    """`alphabeta`, for any depth."""
    position = worker.positions[ply]
    if depth > 0:
        return alphabeta(worker, ply, start, depth, alpha, beta)
    if (has_hook(position, "forcing") or has_hook(position, "threatened")) and worker.quiescence:
        return quiesce(worker, ply, start, MAX_PLIES, alpha, beta), False
    return estimated(position.evaluate(rules.mover(position))), False


def alphabeta(
    worker: Worker, ply: int, start: int, depth: int, alpha: Score, beta: Score
) -> tuple[Score, bool]:
    """The score of the unfinished position at `ply`, and whether it is settled. `depth` is at least 1.

    A score at or below `alpha` is an upper bound on the true one, a score at or above `beta` is a lower
    bound, and one between them is exact. It is settled if it rests on finished games alone.
    """
    position, child = worker.positions[ply], worker.positions[ply + 1]
    player, key, is_on_line = rules.mover(position), rules.key_of(position), beta - alpha > 1
    table.expect(worker, key)

    # Step 1. No need to look if even the best or the worst end of the game is outside the window.
    least, most = rules.limits(worker, position, player, ply)
    if win() <= most <= alpha:
        return most, True
    if beta <= least <= -win():
        return least, True

    # Step 2. Ask the table. It only answers for null windows, so that the best line is never cut short.
    entry = table.look_up(worker, key, ply)
    if not is_on_line and table.decides(entry, alpha, beta) and _can_use(worker, entry, ply, depth):
        return entry.score, entry.settled

    # Step 3. Forward pruning: guess the outcome from the evaluation, or from a shallow search.
    is_calm = worker.prunes and not rules.is_threatened(position)
    if worker.prunes:
        worker.standing[ply] = estimated(position.evaluate(player)) if is_calm else -infinity()
    may_prune = is_calm and not is_on_line
    if may_prune and is_estimate(alpha) and is_estimate(beta):
        guess = pruning.guess(score_of, worker, ply, start, depth, beta)
        if guess != pruning.no_guess():
            return guess, False
    if worker.reductions and entry.move == NO_MOVE and depth >= reductions.UNGUIDED_DEPTH and ply > 0:
        depth -= 1

    # Step 4. List the moves. The best move of the shallower search goes first.
    first = worker.first_move if ply == 0 and worker.first_move != NO_MOVE else entry.move
    end, listed = picking.list_moves(worker, position, ply, start, first)

    best, best_index, settled, floor = -infinity(), NO_MOVE, True, alpha
    mark = heap_mark()
    for at in range(start, listed):
        word = picking.next_word(worker, position, player, ply, start, at, listed)
        index, number = ordering.index_in(word), at - start
        move = worker.moves[start + index]

        # Step 5. Skip what is outside the beam, or futile. All moves are tried before a loss is admitted.
        if best > -win() and 0 < worker.beam <= number:
            settled = False
            break
        if best > -win() and may_prune and pruning.is_futile(worker, ply, depth, number, word, alpha):
            best, settled = max(best, min(alpha, pruning.hope(worker, ply, depth))), False
            break

        # Step 6. A move has to beat the best so far. In an exact search, an earlier one need only equal it.
        to_beat = floor - 1 if worker.exact and index < best_index else floor

        # Step 7. Play it, and score what it leads to.
        rules.follow(worker, ply, move, index)
        rules.play(worker, position, child, move)
        if is_on_line:
            line.clear(worker, ply + 1)
        if rules.has_ended(child):
            score, is_settled = rules.outcome(worker, child, player, ply + 1), True
        elif repetition.is_drawn(worker, child, ply + 1):
            score, is_settled = as_score(0), False
        else:
            ordering.note_move(worker, ply, ordering.code_of(move, player))
            full, reduced = _child_depths(worker, ply, depth, number, word, is_on_line)
            ceiling = to_beat + 1 if number else beta
            score, is_settled = _principal_variation(
                worker, player, ply, end, full, reduced, to_beat, ceiling, beta
            )
        heap_release(mark)

        # Step 8. Cut off if the opponent has something better than to allow this position.
        if score >= beta:
            picking.learn(worker, position, player, ply, start, at, depth)
            _store(worker, key, ply, table.Entry(score, table.AT_LEAST, depth, is_settled, index))
            return score, is_settled
        best, settled = max(best, score), settled and is_settled
        if score > to_beat:
            floor, best_index = score, index
            line.extend(worker, ply, rules.label(move, index))

    if best_index == NO_MOVE:
        _store(worker, key, ply, table.Entry(best, table.AT_MOST, depth, settled, entry.move))
    else:
        _store(worker, key, ply, table.Entry(best, table.EXACTLY, depth, settled, best_index))
    return best, settled


@inline
def _child_depths(
    worker: Worker, ply: int, depth: int, number: int, word: int, is_on_line: bool
) -> tuple[int, int]:
    """The depth that a move is due, and the depth at which it is tried first."""
    if rules.is_threatened(worker.positions[ply + 1]):
        is_extended = worker.extensions and ply + depth < min(2 * worker.depth, MAX_PLY)
        full = depth if is_extended else depth - 1
        return full, full
    if not worker.reductions:
        return depth - 1, depth - 1
    return depth - 1, depth - 1 - reductions.plies_saved(depth, number, word, is_on_line)


@inline
def _principal_variation(
    worker: Worker,
    player: int,
    ply: int,
    start: int,
    full: int,
    depth: int,
    alpha: Score,
    ceiling: Score,
    beta: Score,
) -> tuple[Score, bool]:
    """The child's score for `player`. It is tried at `depth` with the window from `alpha` to `ceiling`.

    A later move is expected to fail, which a null window shows cheaply. If it does not, it is searched again:
    at its `full` depth, and then with the whole window.
    """
    moves_again = worker.positions[ply + 1].turn == player
    while True:
        low, high = (alpha, ceiling) if moves_again else (-ceiling, -alpha)
        score, settled = score_of(worker, ply + 1, start, depth, low, high)
        score = score if moves_again else -score
        worker.path_length = ply + 1
        if score > alpha and depth < full:
            depth = full
        elif alpha < score < beta and ceiling < beta:
            ceiling = beta
        else:
            return score, settled


@inline
def _can_use(worker: Worker, entry: table.Entry, ply: int, depth: int) -> bool:
    if not worker.aids & ordering.TABLE:
        return False
    is_deep_enough = entry.depth == depth if worker.exact else entry.depth >= depth or entry.settled
    return is_deep_enough and repetition.can_trust(worker, worker.positions[ply], ply, entry.score, entry.age)


@inline
def _store(worker: Worker, key: int, ply: int, entry: table.Entry) -> None:
    """The score of a root with some of its moves left out is not the position's."""
    if ply > 0 or not worker.is_restricted:
        bound = entry.bound if repetition.can_store(worker, worker.positions[ply]) else table.NOTHING
        table.store(worker, key, ply, table.Entry(entry.score, bound, entry.depth, entry.settled, entry.move))
