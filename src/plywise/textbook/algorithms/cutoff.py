"""The cut-off test: where a search stops and trusts the evaluation instead."""

from plywise.textbook.algorithms.node import Node


def cutoff_test(node: Node, depth: float) -> bool:
    """Whether to score `node` rather than search it. `depth` is the number of moves still allowed."""
    return node.is_terminal() or depth == 0 or node.is_cut_off()
