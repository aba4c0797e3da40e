"""Iterative deepening: search to depth 1, 2, 3, ..., so that an answer is ready whenever time runs out."""

from plywise.textbook.algorithms.alpha_beta import alpha_beta
from plywise.textbook.algorithms.node import Best, Node, OutOfTime


def iterative_deepening(node: Node, limit: float) -> Best:
    """The answer of the deepest finished search. One that needed no estimate is final."""
    depth = min(1, limit)
    answer = alpha_beta(node, depth)
    while depth < limit and node.met_horizon():
        depth += 1
        try:
            answer = alpha_beta(node, depth)
        except OutOfTime:
            break
    return answer
