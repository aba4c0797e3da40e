"""Fail-soft alpha-beta with principal-variation search, to a fixed depth. Compiled.

Scores are for the player to move, and change sign only where the turn passes to the other player.
"""

from plywise.compiler.native import allocate, heap_mark, heap_release, inline
from plywise.engine import ordering, rules, table
from plywise.engine.score import Score, estimated, infinity, win
from plywise.engine.worker import ALPHA, ANSWER, BETA, MAX_PLY, NO_MOVE, Position, Worker

LINE_WORDS = MAX_PLY + 2
"""Each ply has the best line from there: its length, and then its moves."""


def search_root(worker: Worker) -> None:
    """Search the root to `worker.depth`, and report its score and its best line."""
    rules.prepare(worker, MAX_PLY + 1)
    worker.lines = allocate(int, (MAX_PLY + 1) * LINE_WORDS)
    worker.lines[0] = 0
    key = rules.key_of(worker.positions[0])
    score, worker.settled = alphabeta(
        worker, key, 0, 0, worker.depth, worker.scores[ALPHA], worker.scores[BETA]
    )
    worker.scores[ANSWER] = score
    worker.line_length = worker.lines[0]
    for place in range(worker.line_length):
        worker.line[place] = worker.lines[place + 1]


def alphabeta(
    worker: Worker, key: int, ply: int, start: int, depth: int, alpha: Score, beta: Score
) -> tuple[Score, bool]:
    """The score of the unfinished position at `ply`, and whether it is settled. `depth` is at least 1.

    A score at or below `alpha` is an upper bound on the true one, a score at or above `beta` is a lower
    bound, and one between them is exact. It is settled if it rests on finished games alone.
    """
    position, child = worker.positions[ply], worker.positions[ply + 1]
    player = rules.mover(position)

    # Step 1. No need to look if even the best or the worst end of the game is outside the window.
    least, most = rules.limits(worker, position, player, ply)
    if win() <= most <= alpha:
        return most, True
    if beta <= least <= -win():
        return least, True

    # Step 2. Ask the table. It only answers for null windows, so that the best line is never cut short.
    entry = table.look_up(worker, key, ply)
    if beta - alpha == 1 and _is_deep_enough(worker, entry, depth) and table.decides(entry, alpha, beta):
        return entry.score, entry.settled

    # Step 3. List the moves. The best move of the shallower search goes first.
    end = rules.generate(worker, position, start)
    first = worker.first_move if ply == 0 and worker.first_move != NO_MOVE else entry.move
    _order(worker, position, player, ply, start, end, first)

    best, best_index, settled, floor = -infinity(), NO_MOVE, True, alpha
    mark = heap_mark()
    for at in range(start, end):
        index = ordering.index_in(ordering.take_best(worker, start, at, end))
        move = worker.moves[start + index]

        # Step 4. A move has to beat the best so far. In an exact search, an earlier one need only equal it.
        to_beat = floor - 1 if worker.exact and index < best_index else floor

        # Step 5. Play it, and score what it leads to.
        rules.follow(worker, ply, move, index)
        rules.play(worker, position, child, move)
        if beta - alpha > 1:
            worker.lines[(ply + 1) * LINE_WORDS] = 0
        if child.is_over():
            score, is_settled = rules.outcome(worker, child, player, ply + 1), True
        elif depth == 1:
            score, is_settled = estimated(child.evaluate(player)), False
        else:
            score, is_settled = _principal_variation(
                worker, player, ply, end, depth, to_beat, beta, at == start
            )
        heap_release(mark)

        # Step 6. Cut off if the opponent has something better than to allow this position.
        if score >= beta:
            _learn(worker, player, ply, start, at, depth)
            table.store(worker, key, ply, table.Entry(score, table.AT_LEAST, depth, is_settled, index))
            return score, is_settled
        best, settled = max(best, score), settled and is_settled
        if score > to_beat:
            floor, best_index = score, index
            _extend_line(worker, ply, rules.label(move, index))

    if best_index == NO_MOVE:
        table.store(worker, key, ply, table.Entry(best, table.AT_MOST, depth, settled, entry.move))
    else:
        table.store(worker, key, ply, table.Entry(best, table.EXACTLY, depth, settled, best_index))
    return best, settled


@inline
def _principal_variation(
    worker: Worker, player: int, ply: int, start: int, depth: int, alpha: Score, beta: Score, is_first: bool
) -> tuple[Score, bool]:
    """The child's score for `player`. Later moves are expected to fail, which a null window shows cheaply."""
    child = worker.positions[ply + 1]
    key = rules.key_of(child)
    table.expect(worker, key)
    moves_again, ceiling = child.turn == player, beta if is_first else alpha + 1
    while True:
        low, high = (alpha, ceiling) if moves_again else (-ceiling, -alpha)
        score, settled = alphabeta(worker, key, ply + 1, start, depth - 1, low, high)
        score = score if moves_again else -score
        if ceiling == beta or not alpha < score < beta:
            return score, settled
        ceiling = beta


@inline
def _is_deep_enough(worker: Worker, entry: table.Entry, depth: int) -> bool:
    return entry.depth == depth if worker.exact else entry.depth >= depth or entry.settled


@inline
def _order(
    worker: Worker, position: Position, player: int, ply: int, start: int, end: int, first: int
) -> None:
    for index in range(end - start):
        move = worker.moves[start + index]
        code = ordering.code_of(move, player)
        word = ordering.priority_of(position, move) | ordering.killer_rank(worker, code, ply)
        word = ordering.FIRST if index == first else word | ordering.history_of(worker, code)
        worker.order[start + index] = word | ordering.word_for(index)


@inline
def _learn(worker: Worker, player: int, ply: int, start: int, cut_at: int, depth: int) -> None:
    for at in range(start, cut_at + 1):
        code = ordering.code_of(worker.moves[start + ordering.index_in(worker.order[at])], player)
        if at == cut_at:
            ordering.reward(worker, code, ply, depth)
        else:
            ordering.penalise(worker, code, depth)


def _extend_line(worker: Worker, ply: int, move: int) -> None:
    """The best line from `ply` is `move`, and then the best line of the child."""
    lines, here = worker.lines, ply * LINE_WORDS
    length = lines[here + LINE_WORDS]
    lines[here], lines[here + 1] = length + 1, move
    for place in range(1, length + 1):
        lines[here + 1 + place] = lines[here + LINE_WORDS + place]
