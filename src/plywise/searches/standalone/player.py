"""Prepares a player that needs no Python: each method's driver sets a worker up, as for its own search."""

import array
import copy
import ctypes
import itertools
from typing import Any

from plywise.compiler.native import WORD, address_of
from plywise.rules.valuation import valuation_of
from plywise.runtime.compiled.clock import KEEPS_ITS_OWN_TIME
from plywise.runtime.kernel import Kernel
from plywise.runtime.runner import Runner
from plywise.searches import hosted, methods
from plywise.searches.core.buffers import Buffers
from plywise.searches.core.compiled.model.records import EITHER_EVALUATION
from plywise.searches.core.engine_state import EngineState
from plywise.searches.core.request import SEARCH_CALLS, SearchRequest
from plywise.searches.core.shared_table import SharedTable, buckets_in
from plywise.searches.levels import choice
from plywise.searches.levels.gauge import styles_for
from plywise.searches.mcts import driver as mcts
from plywise.searches.mcts.tree import NODE_BYTES, SPARE_NODES, KeptTree, room_in
from plywise.searches.standalone.compiled.entry import answer
from plywise.searches.standalone.compiled.query import NO_DEPTH, USES, Method, Query, Sizes
from plywise.searches.standalone.compiled.sampling import SPARE_LIST_BYTES

PLAN_BYTES = 16 << 20
"""Room for the objects of the plans."""


class Standalone:
    """The program that answers a `Query`, and the memory that it starts with."""

    entry, calls = staticmethod(answer), SEARCH_CALLS

    def __init__(
        self,
        free: tuple[SearchRequest, bool],
        deep: tuple[SearchRequest, bool],
        state: EngineState,
        has_plain_moves: bool,
    ) -> None:
        """It is given the requests without a limit of depth and with one, each with its `may_combine`."""
        self._routes = hosted.route_of(*free), hosted.route_of(*deep)
        self._deep, self._table_mb, route = deep[0], state.table_mb, self._routes[0]
        self.root, model = self._deep.position, self._deep.model
        self.inputs = None if model is None else model._kernel_inputs
        self._method = method = methods.METHODS[self._deep.algorithm]
        self.entries = [answer, method.code.entries_for(self._deep)[0]]
        self.parameters = method.code.parameters_for(self.root) | {KEEPS_ITS_OWN_TIME, USES + method.module}
        self._samples = route.is_mcts or (route.may_combine and route.has_only_ends)
        self._settings, self._sampling = mcts.with_settings(free[0])
        if self._samples:
            self.parameters |= mcts.parameters_for(self.root) | {USES + methods.METHODS["mcts"].module}
            if self._sampling.model is not model:
                self.parameters |= {EITHER_EVALUATION}
        self._styles = styles_for(self._deep, hosted.state_for_levels(state))
        self._has_plain_moves, self.draws_seeds = has_plain_moves, False
        self._kept: list[object] = []

    @property
    def extra_bytes(self) -> int:
        """How much heap the entry point needs, beyond a `Runner`'s usual."""
        capacity, waypoint_bytes = room_in(max(self._table_mb, choice.TABLE_MB), 1)
        tree_bytes = (capacity + SPARE_NODES) * NODE_BYTES + 2 * waypoint_bytes + 2 * SPARE_LIST_BYTES
        return PLAN_BYTES + (tree_bytes if self._samples else 0)

    def prepare(self, kernel: Kernel, runner: Runner | None = None) -> tuple[Runner, Query]:
        """A query with no limits, and its runner. What it points to lasts until this is called again."""
        runner, self._kept = runner or Runner(kernel, self.extra_bytes), []
        query = Query(worker=address_of(runner.worker), depth=NO_DEPTH, has_plain_moves=self._has_plain_moves)
        query.free_route, query.route_to_depth = self._routes
        query.usual_sizes, query.level_sizes = map(_sizes, (self._table_mb, choice.TABLE_MB))
        self._describe_rooms(query, type(runner.worker))
        blank = bytes(runner.worker)
        self._kept.append(table := SharedTable(max(self._table_mb, choice.TABLE_MB)))
        table.attach(runner.worker)
        self._method.code.set_up(runner, self._deep)
        query.deepening = self._taken(runner, kernel, self._deep, blank)
        if self._samples:
            self._prepare_tree(query, runner, blank)
        return runner, query

    def _prepare_tree(self, query: Query, runner: Runner, blank: bytes) -> None:
        """The tree's nodes and waypoints are left to the entry point, since they need no zeroing."""
        kernel, model = copy.copy(runner.kernel), self._sampling.model
        if model is None:
            kernel.valuation = valuation_of(self.root, kernel.rules)
        self._kept.append(tree := KeptTree(kernel, self._settings, model, 0, 1))
        [walker], tree.record.nodes = tree.walkers, 0
        runner.adopt(kernel.valuation)
        tree.set_up(runner, is_ordinary=True)
        walker.begin(runner, 0)
        query.sampling = self._taken(runner, kernel, self._sampling, blank)
        query.walk, query.looks_ahead = address_of(walker.walk), self._settings.looks_ahead

    def _taken(self, runner: Runner, kernel: Kernel, request: SearchRequest, blank: bytes) -> Method:
        """Keep the worker as a driver has left it, and make it `blank` again."""
        runner.worker.threads, valuation = 1, kernel.valuation
        self._kept.append(template := type(runner.worker).from_buffer_copy(runner.worker))
        ctypes.memmove(address_of(runner.worker), blank, len(blank))
        return Method(
            template=address_of(template),
            is_averaged=kernel.is_averaged,
            has_model=request.model is not None,
            can_prove=request.can_prove,
            even=float(valuation.even),
            even_estimate=float(valuation.even_estimate),
            is_plain=valuation.is_plain,
            is_levelled=valuation.is_levelled,
        )

    def _describe_rooms(self, query: Query, kind: Any) -> None:
        rooms = [
            (getattr(kind, name).offset // WORD, room.words)
            for name, room in kind.rooms.items()
            if room.is_zeroed
        ]
        styles = array.array("d", itertools.chain(*self._styles))
        self._kept.append(buffers := Buffers(query, zeroed=2 * len(rooms), styles=len(styles)))
        buffers.ints("zeroed")[:], buffers.floats("styles")[:] = (
            array.array("q", itertools.chain(*rooms)),
            styles,
        )
        query.worker_words, query.zeroed_count = ctypes.sizeof(kind) // WORD, len(rooms)


def _sizes(megabytes: float) -> Sizes:
    return Sizes(buckets_in(megabytes), *room_in(megabytes, 1))
