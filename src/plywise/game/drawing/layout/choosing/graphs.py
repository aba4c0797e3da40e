"""Boards of points and lines: finds the lines among the constants, and where to draw the points."""

import graphlib
import itertools
import math
from collections import Counter
from typing import Any

from plywise.game.drawing.layout.choosing.clues import Clues
from plywise.game.drawing.layout.choosing.study import is_called
from plywise.game.drawing.layout.places import as_place
from plywise.game.drawing.layout.plain import Table, in_order, items_of, parts_of, words

MOST_POINTS = 80
SCALE = 100
"""The units in a line's length, since a cell's row and column are whole numbers."""

Graph = dict[Any, set[Any]]
"""The neighbours of each point."""


def graph_of(clues: Clues, used: set[Any]) -> Graph:
    """The sparsest constant that joins all the places in use, both ways. It is empty if there is none."""
    graphs = []
    for name, table in clues.constants.items():
        if is_called(words(name), "edge|link|connection|road") and not isinstance(table, Table):
            graphs.append(graph_along(_lines_in(table)))
        rows = {as_place(point): items_of(others) for point, others in parts_of(table).items()}
        graphs.append({point: set(map(as_place, others)) for point, others in rows.items() if others})
    fitting = [graph for graph in graphs if used <= graph.keys() and _is_undirected(graph)]
    return min(fitting, key=lambda graph: sum(map(len, graph.values())), default={})


def straight_lines(clues: Clues, used: set[Any]) -> list[list[Any]]:
    """A constant's lines of three or more places, if each place in use is on just two of them."""
    for table in clues.constants.values():
        lines = _lines_in(table)
        counts = Counter(itertools.chain(*lines))
        if used <= counts.keys() and set(counts.values()) == {2} and min(map(len, lines)) > 2:
            return lines
    return []


def placed(graph: Graph, clues: Clues) -> dict[Any, tuple[int, int]]:
    """A row and a column for each point: as a constant gives them, or as the lines or the numbering imply."""
    points = sorted(graph, key=in_order)
    if len(points) > MOST_POINTS:
        return {}
    spots = _given(graph, clues) or _squared(straight_lines(clues, set(graph))) or _in_rings(graph, points)
    spots = spots or _relaxed(graph, points)
    cells = {point: (round(SCALE * spot.imag), round(SCALE * spot.real)) for point, spot in spots.items()}
    return cells if len(set(cells.values())) == len(points) else {}


def _given(graph: Graph, clues: Clues) -> dict[Any, complex]:
    for name, table in clues.constants.items():
        given = {as_place(point): items_of(place) for point, place in parts_of(table).items()}
        are_pairs = all(len(pair) == 2 and {*map(type, pair)} <= {int, float} for pair in given.values())
        if (
            is_called(words(name), "coord|coordinate|xy|position|layout")
            and are_pairs
            and given.keys() == graph.keys()
        ):
            return {point: complex(*pair) for point, pair in given.items()}
    return {}


def _lines_in(table: Any) -> list[list[Any]]:
    lines = [[as_place(point) for point in items_of(line)] for line in items_of(table)]
    return lines if all(len(line) > 1 and None not in line for line in lines) else []


def graph_along(lines: list[list[Any]]) -> Graph:
    """The graph in which the points that follow each other on a line are neighbours."""
    graph: Graph = {}
    for one, other in itertools.chain.from_iterable(map(itertools.pairwise, lines)):
        graph.setdefault(one, set()).add(other)
        graph.setdefault(other, set()).add(one)
    return graph


def _is_undirected(graph: Graph) -> bool:
    """A table of opposite points is no board, so it must also be all of one piece."""
    is_mutual = all(
        point in graph.get(other, ()) and other != point for point in graph for other in graph[point]
    )
    return len(graph) > 3 and is_mutual and len(distances(graph, next(iter(graph)))) == len(graph)


def distances(graph: Graph, start: Any) -> dict[Any, int]:
    """The number of steps to each point that can be reached."""
    found, waiting = {start: 0}, [start]
    for point in waiting:
        for other in graph[point] - found.keys():
            found[other] = found[point] + 1
            waiting.append(other)
    return found


def _squared(lines: list[list[Any]]) -> dict[Any, complex]:
    """Lines that cross are drawn at right angles, each running right or down in the order of its points."""
    crossings = {
        one: {other for other in range(len(lines)) if other != one and {*lines[one]} & {*lines[other]}}
        for one in range(len(lines))
    }
    steps = distances(crossings, 0) if lines else {}
    if len(steps) < len(lines) or any(
        steps[one] % 2 == steps[other] % 2 for one in steps for other in crossings[one]
    ):
        return {}
    spots = dict.fromkeys(itertools.chain(*lines), 0j)
    for parity, direction in enumerate((1, 1j)):
        across = {point: one for one in steps if steps[one] % 2 != parity for point in lines[one]}
        earlier: Graph = {one: set() for one in across.values()}
        for line in (lines[one] for one in steps if steps[one] % 2 == parity):
            for first, second in itertools.pairwise(line):
                earlier[across[second]].add(across[first])
        ranks: dict[int, int] = {}
        try:
            for one in graphlib.TopologicalSorter(earlier).static_order():
                ranks[one] = max((ranks[other] + 1 for other in earlier[one]), default=0)
        except graphlib.CycleError:
            return {}
        spots = {point: spot + direction * ranks[across[point]] for point, spot in spots.items()}
    return spots


def _in_rings(graph: Graph, points: list[Any]) -> dict[Any, complex]:
    """Points that are numbered round equal rings, from the outermost, and perhaps one in the middle."""
    for size in range(len(points), 4, -1):
        rings = [points[first : first + size] for first in range(0, len(points) - size + 1, size)]
        spots = dict.fromkeys(points[len(rings) * size :], 0j)
        is_closed = all(ring[at - 1] in graph[point] for ring in rings for at, point in enumerate(ring))
        if not is_closed or len(spots) > 1:
            continue
        for depth, ring in enumerate(rings):
            for at, point in enumerate(ring):
                spot = math.e ** (1j * math.tau * (at / size - 3 / 8))
                spots[point] = (
                    (len(rings) - depth) * spot / (max(abs(spot.real), abs(spot.imag)) if size == 8 else 1)
                )
        turns = {point: at for ring in rings for at, point in enumerate(ring)}
        if all(
            (turns[one] - turns.get(other, turns[one]) + 1) % size <= 2
            for one in turns
            for other in graph[one]
        ):
            return spots
    return {}


def _relaxed(graph: Graph, points: list[Any]) -> dict[Any, complex]:
    """Stress majorization (Gansner, Koren and North 2004): each distance is near the number of steps."""
    steps = {point: distances(graph, point) for point in points}
    first = max(points, key=steps[points[0]].__getitem__)
    second = max(points, key=lambda point: min(steps[first][point], steps[points[0]][point]))
    spots = {
        point: complex(steps[first][point], steps[second][point]) + 0.1 * 1j ** (0.7 * at)
        for at, point in enumerate(points)
    }
    for _ in range(60):
        for point in points:
            pulls = [(spots[other], steps[point][other]) for other in points if other != point]
            away = [
                (spot + far * (spots[point] - spot) / (abs(spots[point] - spot) or 1)) / far**2
                for spot, far in pulls
            ]
            spots[point] = sum(away) / sum(far**-2 for _, far in pulls)
    return spots
