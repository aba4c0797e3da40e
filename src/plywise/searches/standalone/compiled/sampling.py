"""Monte Carlo tree search with no Python, as `mcts/driver.py` runs it with Python."""

import contextlib
from typing import Any

from plywise.compiler.native import WORD, allocate, has_hook, heap_mark, location
from plywise.game.randomness import Random
from plywise.runtime.compiled.worker import NO_LIMIT, NO_MOVE, Position, Stopped
from plywise.runtime.limits import Limits
from plywise.searches.core.result import Result
from plywise.searches.mcts.compiled import descent, playing, simulation
from plywise.searches.mcts.compiled.records import Node, Walk, Waypoint
from plywise.searches.mcts.reading import Reader
from plywise.searches.mcts.tree import SPARE_NODES
from plywise.searches.standalone.compiled import positions
from plywise.searches.standalone.compiled.query import Query, Sizes
from plywise.searches.standalone.compiled.workers import Account, Values, free_since, fresh_worker

SPARE_LIST_BYTES = 8 << 20
"""The moves of the last waypoint may go beyond the room for all."""


class Sampling(Reader):
    """One search, in a new tree."""

    def __init__(self, query: Query, account: Account, sizes: Sizes, seed: int) -> None:
        worker, walk = fresh_worker(query, query.sampling.template), query.walk[0]
        walk.worker, walk.random[0]._state = query.searcher, Random(seed).bits()
        _make_room(walk, sizes)
        super().__init__(
            walk.tree[0], walk.tree[0].nodes, Values(query.sampling), account, int(worker.root[0].turn)
        )
        self._query, self._account = query, account

    def search(self, limits: Limits, samples: int, runners_up: int) -> Result:
        """The result of at most so many playouts."""
        walk, mark = self._query.walk[0], heap_mark()
        self._account.start(limits, NO_LIMIT)
        with contextlib.suppress(Stopped):
            simulation.open_root(walk)
        self._account.finish()
        self._account.start(limits, 0)
        with contextlib.suppress(Stopped):
            playing.search(walk, samples)
        self._account.finish()
        free_since(mark)
        return self.result(1, runners_up, walk.playouts)

    def moves_to(self, line: list[int]) -> list[Any]:
        """Only the first is known. A node's label counts among the candidates."""
        first, is_narrowed = self._nodes[line[0]], has_hook(self._query.worker[0].root[0], "candidates")
        label = positions.label_numbered(self._query, first.move) if is_narrowed else first.label
        return [label] + [NO_MOVE] * (len(line) - 1)

    def estimate(self) -> float:
        """It is the game's own."""
        return positions.value_of_root(self._query.searcher[0], self._kernel.valuation, False)

    def exact(self, lead: float) -> Any:
        """It is a float."""
        return self._kernel.valuation.utility_for(lead) if self._tree.has_one_value else lead


def _make_room(walk: Walk, sizes: Sizes) -> None:
    tree, kept = walk.tree[0], walk.waypoints
    tree.capacity, tree.nodes = sizes.capacity, allocate(Node, sizes.capacity + SPARE_NODES)
    if descent.has_waypoints(walk):
        count, list_bytes = (
            sizes.waypoint_bytes // kept.position_bytes + 1,
            sizes.waypoint_bytes + SPARE_LIST_BYTES,
        )
        kept.positions, kept.items = allocate(Position, count), allocate(Waypoint, count)
        kept.room, kept.lists = sizes.waypoint_bytes, location(allocate(int, list_bytes // WORD))
        kept.lists_end = kept.lists + list_bytes // WORD * WORD
