"""Solves a game with cycles or very long lines, by listing all its positions. Compiled, with wide scores.

Every position starts as a draw, and takes the best score of its moves until nothing changes. Wins and losses
spread back from the finished games, so play that never ends stays a draw.
"""

from plywise.compiler.native import Buffer, Record, allocate, heap_mark, heap_release, inline, multiply_high
from plywise.engine import rules
from plywise.engine.score import Score, as_score, from_root, infinity
from plywise.engine.worker import ANSWER, Stopped, TooManyPositions, Worker
from plywise.game import Bitboard

EDGES_PER_POSITION = 12
BYTES_PER_POSITION = 8 * (8 + EDGES_PER_POSITION)
"""Beyond the position itself."""
FINISHED = -1


class Node(Record):
    """A position. Its moves lead to `edges[first_edge:]`, up to the next node's first edge."""

    key: int
    is_on_line: bool
    mover: int
    first_edge: int
    score: Score
    """For player 0, with its nearness counted from this position."""


class Graph(Record):
    """All the positions that the root leads to."""

    capacity: int
    count: int
    nodes: Buffer[Node]
    edges: Buffer[int]
    places: Buffer[int]
    """A hash table, at most half full, of 1 plus the number of each node."""


def solve_graph(worker: Worker) -> None:
    """Report the root's score for player 0, and a line of perfect play. `worker.total` is the capacity.

    The line stops where it would repeat a position, or where it fills `worker.depth` places.
    """
    # This is the first call on its heap, so what it allocates is zero.
    graph = allocate(Graph, 1)[0]
    graph.capacity, graph.count = worker.total, 0
    graph.nodes = allocate(Node, graph.capacity + 1)
    graph.edges = allocate(int, graph.capacity * EDGES_PER_POSITION)
    graph.places = allocate(int, 2 * graph.capacity)
    rules.prepare(worker, graph.capacity + 1)
    _explore(worker, graph)
    while _sweep(worker, graph):
        pass
    worker.scores[ANSWER] = graph.nodes[0].score
    _trace_line(worker, graph)


def _explore(worker: Worker, graph: Graph) -> None:
    _add(worker, graph)
    number, edge, mark = 0, 0, heap_mark()
    while number < graph.count:
        graph.nodes[number].first_edge = edge
        if graph.nodes[number].mover != FINISHED:
            position = worker.positions[number]
            for index in range(rules.generate(worker, position, 0)):
                if edge == graph.capacity * EDGES_PER_POSITION or graph.count == graph.capacity:
                    raise TooManyPositions
                rules.play(worker, position, worker.positions[graph.count], worker.moves[index])
                graph.edges[edge] = _add(worker, graph)
                edge += 1
            heap_release(mark)
        number += 1
    graph.nodes[number].first_edge = edge


def _add(worker: Worker, graph: Graph) -> int:
    """The number of the position that lies just past the last node. It becomes a node if it is new."""
    position, node = worker.positions[graph.count], graph.nodes[graph.count]
    if rules.has_ended(
        position
    ):  # A key need not tell finished games from the others, so they are never looked up.
        node.mover, node.score = FINISHED, rules.outcome(worker, position, 0, 0)
    else:
        node.key, node.mover, node.score = rules.key_of(position), rules.mover(position), as_score(0)
        place = _place(graph, node.key)
        if graph.places[place]:
            return graph.places[place] - 1
        graph.places[place] = graph.count + 1
    graph.count += 1
    return graph.count - 1


@inline
def _place(graph: Graph, key: int) -> int:
    place = multiply_high(Bitboard(key), 2 * graph.capacity)
    while graph.places[place] and graph.nodes[graph.places[place] - 1].key != key:
        place = place + 1 if place + 1 < 2 * graph.capacity else 0
    return place


def _sweep(worker: Worker, graph: Graph) -> bool:
    """Score every position from its moves, the last found first. Returns whether any score changed."""
    if worker.node_limit == 0:
        raise Stopped
    changed = False
    for number in range(graph.count - 1, -1, -1):
        node = graph.nodes[number]
        if node.mover != FINISHED:
            score = _best_score(graph, number)
            changed = changed or score != node.score
            node.score = score
    return changed


@inline
def _best_score(graph: Graph, number: int) -> Score:
    node, best = graph.nodes[number], -infinity()
    for edge in range(node.first_edge, graph.nodes[number + 1].first_edge):
        score = graph.nodes[graph.edges[edge]].score
        best = max(best, -score if node.mover else score)
    return from_root(-best if node.mover else best, 1)


def _trace_line(worker: Worker, graph: Graph) -> None:
    """A node may stand for a mirror image of the position on the line, so each move is played again."""
    position, child, mark = worker.positions[0], worker.positions[graph.count], heap_mark()
    while worker.line_length < worker.depth and not rules.has_ended(position):
        node = graph.nodes[graph.places[_place(graph, rules.key_of(position))] - 1]
        if node.is_on_line:
            return
        node.is_on_line = True
        best, best_index, player = -infinity(), 0, rules.mover(position)
        for index in range(rules.generate(worker, position, 0)):
            rules.play(worker, position, child, worker.moves[index])
            if rules.has_ended(child):
                score = rules.outcome(worker, child, 0, 0)
            else:
                found = graph.places[_place(graph, rules.key_of(child))]
                if not found:
                    raise ValueError("the hooks contradict the rules")
                score = graph.nodes[found - 1].score
            if (-score if player else score) > best:
                best, best_index = -score if player else score, index
        worker.line[worker.line_length] = rules.label(worker.moves[best_index], best_index)
        worker.line_length += 1
        rules.play(worker, position, child, worker.moves[best_index])
        rules.replace(position, child)
        heap_release(mark)
