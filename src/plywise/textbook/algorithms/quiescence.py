"""Alpha-beta with quiescence: past the depth limit, forcing moves are followed until the position is quiet.

There the player may also stand pat: take the evaluation rather than make any forcing move.
"""

from math import inf

from plywise.textbook.algorithms.node import MAX, Best, Node, Value


def quiescence(node: Node, depth: float, alpha: Value = -inf, beta: Value = inf) -> Best:
    """The node says whose turn it is, so a player may move twice."""
    if node.player == MAX:
        return max_value(node, depth, alpha, beta)
    return min_value(node, depth, alpha, beta)


def max_value(node: Node, depth: float, alpha: Value, beta: Value) -> Best:
    """The test for a cut comes first, since standing pat may already be enough."""
    if node.is_terminal():
        return node.score(), None
    at_horizon = depth <= 0 or node.is_cut_off()
    v, best = node.score() if at_horizon else -inf, None
    for move in node.forcing_moves() if at_horizon else node.moves():
        if v >= beta:
            return v, best
        alpha = max(alpha, v)
        score, _ = quiescence(node.after(move), 0 if at_horizon else depth - 1, alpha, beta)
        if score > v:
            v, best = score, move
    return v, best


def min_value(node: Node, depth: float, alpha: Value, beta: Value) -> Best:
    """The mirror image of `max_value`."""
    if node.is_terminal():
        return node.score(), None
    at_horizon = depth <= 0 or node.is_cut_off()
    v, best = node.score() if at_horizon else inf, None
    for move in node.forcing_moves() if at_horizon else node.moves():
        if v <= alpha:
            return v, best
        beta = min(beta, v)
        score, _ = quiescence(node.after(move), 0 if at_horizon else depth - 1, alpha, beta)
        if score < v:
            v, best = score, move
    return v, best
