"""Quiescence: past the depth, only forcing moves are played, until the position is quiet. Compiled."""

from plywise.compiler.native import heap_mark, heap_release
from plywise.engine import estimates, line, ordering, repetition, rules
from plywise.engine.score import Score, as_score, infinity
from plywise.engine.worker import FORCING, MAX_PLY, Worker

MAX_PLIES = 32


def quiesce(worker: Worker, ply: int, start: int, plies_left: int, alpha: Score, beta: Score) -> Score:
    """The score of the unfinished position at `ply`, with the same meaning as `alphabeta`'s."""
    position = worker.positions[ply]
    player = rules.mover(position)
    if plies_left == 0 or ply >= MAX_PLY:
        return estimates.estimate(worker, ply, player)

    # Step 1. A player may stand on the evaluation and force nothing, unless there is a threat to answer.
    if rules.is_threatened(position):
        best, labels = -infinity(), 0
        estimates.pass_through(worker, ply, player)
        end = rules.generate(worker, position, start)
    else:
        best, labels = estimates.estimate(worker, ply, player), FORCING
        if best >= beta:
            return best
        end = rules.generate_forcing(worker, position, start)

    # Step 2. Try the moves in the order of their priority.
    for index in range(end - start):
        word = ordering.priority_of(position, worker.moves[start + index])
        worker.order[start + index] = word | ordering.word_for(index)
    child, floor, mark = worker.positions[ply + 1], max(alpha, best), heap_mark()
    for at in range(start, end):
        index = ordering.index_in(ordering.take_best(worker, start, at, end))
        move = worker.moves[start + index]
        rules.follow(worker, ply, move, labels + index)
        rules.play(worker, position, child, move)
        if beta - alpha > 1:
            line.clear(worker, ply + 1)
        if rules.has_ended(child):
            score = rules.outcome(worker, child, player, ply + 1)
        elif repetition.is_drawn(worker, child, ply + 1):
            score = as_score(0)
        else:
            moves_again = child.turn == player
            low, high = (floor, beta) if moves_again else (-beta, -floor)
            score = quiesce(worker, ply + 1, end, plies_left - 1, low, high)
            score = score if moves_again else -score
        heap_release(mark)
        if score >= beta:
            return score
        best = max(best, score)
        if score > floor:
            floor = score
            line.extend(worker, ply, rules.label(move, labels + index))
    return best
