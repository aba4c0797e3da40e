"""Prepares a player that needs no Python: each method's driver sets a worker up, as for its own search."""

import array
import copy
import ctypes
import itertools
from typing import Any

from plywise.compiler.native import WORD, address_of
from plywise.compiler.program import EntryPoint
from plywise.game.base import start_of
from plywise.game.views import has_hidden_information
from plywise.rules.valuation import valuation_of
from plywise.runtime.compiled.clock import KEEPS_ITS_OWN_TIME
from plywise.runtime.kernel import Kernel
from plywise.runtime.runner import Runner
from plywise.runtime.threads import SearchThreads
from plywise.searches import hosted, methods
from plywise.searches.core.buffers import Buffers
from plywise.searches.core.compiled.model.records import EITHER_EVALUATION
from plywise.searches.core.engine_state import EngineState
from plywise.searches.core.request import SEARCH_CALLS, SearchRequest
from plywise.searches.core.root import use_model
from plywise.searches.core.shared_table import SharedTable, buckets_in
from plywise.searches.hidden.cfr.compiled import sequence_form
from plywise.searches.hidden.cfr.compiled.regrets import Regrets
from plywise.searches.hidden.cfr.sizing import solver_for
from plywise.searches.hidden.cfr.solver import SEQUENCE_BUFFERS
from plywise.searches.hidden.cfr.whole_tree import listing_for
from plywise.searches.hidden.sampling import ismcts
from plywise.searches.hidden.sampling.determinized import world_search
from plywise.searches.levels import choice
from plywise.searches.levels.gauge import styles_for
from plywise.searches.levels.ladder import Style
from plywise.searches.mcts import driver as mcts
from plywise.searches.mcts.tree import NODE_BYTES, SPARE_NODES, KeptTree, room_in
from plywise.searches.mcts.walker import Walker
from plywise.searches.standalone.compiled.entry import answer
from plywise.searches.standalone.compiled.query import NO_DEPTH, USES, BookRow, Method, Query, Sizes
from plywise.searches.standalone.compiled.sampling import SPARE_LIST_BYTES

Asked = tuple[SearchRequest, bool]
"""A request, and whether other methods may help with it."""

PLAN_BYTES = 16 << 20
"""Room for the objects of the plans."""


class Standalone:
    """The program that answers a `Query`, and the memory that it starts with."""

    entry, calls = staticmethod(answer), SEARCH_CALLS

    def __init__(self, free: Asked, deep: Asked, state: EngineState, has_held_moves: bool) -> None:
        """It is given what `search` would be asked without a limit of depth, and with one."""
        self._routes = hosted.route_of(*free), hosted.route_of(*deep)
        self._free, self._deep, self._table_mb = free[0], deep[0], state.table_mb
        self.root, model = self._deep.position, self._deep.model
        self.inputs = None if model is None else model._kernel_inputs
        self.draws_seeds = methods.is_secret(self._free.algorithm, has_time=False)
        self.draws_seeds_with_time = methods.is_secret(self._free.algorithm, has_time=True)
        """Whether a search that is given no seed draws a fresh one: always, and if it has a limit of time."""
        self._methods, self._styles = {self._free.algorithm, self._deep.algorithm}, list[Style]()
        if choice.samples(self._routes[0]):
            self._methods.add("mcts")
        elif self._routes[0].has_depth:
            self._styles = styles_for(self._deep, hosted.state_for_levels(state))
        self.entries: list[EntryPoint] = [answer]
        self.parameters = mcts.parameters_for(self.root) | {KEEPS_ITS_OWN_TIME}
        if not has_hidden_information(self.root):
            code = methods.METHODS[self._deep.algorithm].code
            self.entries.append(code.entries_for(self._deep)[0])  # It names the kind of worker.
            self.parameters |= code.parameters_for(self.root)
        elif "sample" not in self.root.__anatomy__.hooks:
            self._methods.remove("determinized")
        if "mcts" in self._methods and mcts.with_settings(self._free)[1].model is not model:
            self.parameters |= {EITHER_EVALUATION}
        self.parameters |= {USES + name for name in [*self._methods, *(["styles"] if self._styles else [])]}
        self.compares_held_moves = has_held_moves and "mcts" in self._methods
        """Whether it has to tell which moves of a refutation can be those of the root too."""
        self.parameters |= {USES + "held moves"} if self.compares_held_moves else set()
        self._book, self._kept = b"", list[object]()

    def take_book(self, rows: bytes) -> None:
        """Have it consult a book first, which is given as its `BookRow`s."""
        self._book, self.parameters = rows, self.parameters | {USES + "a book"}

    @property
    def extra_bytes(self) -> int:
        """How much heap the entry point needs, beyond a `Runner`'s usual. The trees are made there."""
        sizes = _sizes(max(self._table_mb, choice.TABLE_MB))
        if "mcts" in self._methods:
            waypoints = 2 * (sizes.waypoint_bytes + SPARE_LIST_BYTES)
            return PLAN_BYTES + (sizes.capacity + SPARE_NODES) * NODE_BYTES + waypoints
        return PLAN_BYTES + int(sizes.words) * WORD * ("ismcts" in self._methods)

    def prepare(self, kernel: Kernel, runner: Runner | None = None) -> tuple[Runner, Query]:
        """A query with no limits, and its runner. What it points to lasts until this is called again."""
        runner, self._kept = runner or Runner(kernel, self.extra_bytes), []
        self._runner, self._blank = runner, bytes(runner.worker)
        query = Query(worker=address_of(runner.worker), depth=NO_DEPTH)
        query.free_route, query.route_to_depth = self._routes
        query.usual_sizes, query.level_sizes = map(_sizes, (self._table_mb, choice.TABLE_MB))
        self._write_tables(query, type(runner.worker))
        if has_hidden_information(self.root):
            self._prepare_worlds(query)
        else:
            self._kept.append(table := SharedTable(max(self._table_mb, choice.TABLE_MB)))
            table.attach(runner.worker)
            methods.METHODS[self._deep.algorithm].code.set_up(runner, self._deep)
        query.deepening = self._taken(kernel, self._deep)
        if "mcts" in self._methods:
            self._prepare_mcts(query)
        if "cfr" in self._methods:
            self._prepare_cfr(query)
        return runner, query

    def _prepare_mcts(self, query: Query) -> None:
        """The tree's nodes and waypoints are left to the entry point, since they need no zeroing."""
        runner, kernel = self._runner, copy.copy(self._runner.kernel)
        settings, request = mcts.with_settings(self._free)
        if request.model is None:
            kernel.valuation = valuation_of(self.root, kernel.rules)
        self._kept.append(tree := KeptTree(kernel, settings, request.model, 0, 1))
        [walker], tree.record.nodes = tree.walkers, 0
        runner.adopt(kernel.valuation)
        tree.set_up(runner, is_ordinary=True)
        walker.begin(runner, 0)
        query.sampling = self._taken(kernel, request)
        query.walk, query.looks_ahead = address_of(walker.walk), settings.looks_ahead

    def _prepare_worlds(self, query: Query) -> None:
        """Determinized search and ISMCTS have the same worker."""
        use_model(self._runner, self._deep.model)
        search, memory = world_search(self._deep)
        tree = ismcts.tree_of(self._free, self._runner.kernel.valuation.even)
        walker = Walker(tree)
        query.worlds, query.walk = address_of(search), address_of(walker.walk)
        self._kept += [search, memory, tree, walker]

    def _prepare_cfr(self, query: Query) -> None:
        """There is just room for the tree, which the entry point lists again."""
        size = solver_for(start_of(self.root), SearchThreads(), False).size
        tree = sequence_form.Tree(capacity=size + 2 * sequence_form.EMPTY_SEQUENCES)
        state = Regrets(tree=address_of(tree))
        self._kept += [
            tree,
            state,
            listing_for(tree),
            Buffers(state, **dict.fromkeys(SEQUENCE_BUFFERS, tree.capacity)),
        ]
        self._kept.append(Buffers(query, start=-(-self._runner.kernel.position_bytes // WORD)))
        query.regrets, query.sampling = address_of(state), self._taken(self._runner.kernel, self._free)

    def _taken(self, kernel: Kernel, request: SearchRequest) -> Method:
        """Keep the worker as a driver has left it, and make it blank again."""
        worker, valuation = self._runner.worker, kernel.valuation
        worker.threads = 1
        self._kept.append(template := type(worker).from_buffer_copy(worker))
        ctypes.memmove(address_of(worker), self._blank, len(self._blank))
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

    def _write_tables(self, query: Query, worker: Any) -> None:
        """Those of the rooms that start zeroed, of the levels' styles and of the book."""
        zeroed = {name: room.words for name, room in worker.rooms.items() if room.is_zeroed}
        rooms = [(getattr(worker, name).offset // WORD, words) for name, words in zeroed.items()]
        tables = {
            "zeroed": array.array("q", itertools.chain(*rooms)).tobytes(),
            "styles": array.array("d", itertools.chain(*self._styles)).tobytes(),
            "book": self._book,
        }
        tables = {name: data for name, data in tables.items() if data}  # The others stay null.
        self._kept.append(
            memory := Buffers(query, **{name: len(data) // WORD for name, data in tables.items()})
        )
        for name, data in tables.items():
            memory.bytes(name)[:] = data
        query.worker_words, query.zeroed_count = ctypes.sizeof(worker) // WORD, len(rooms)
        query.book_rows = len(self._book) // ctypes.sizeof(BookRow)


def _sizes(megabytes: float) -> Sizes:
    return Sizes(buckets_in(megabytes), *room_in(megabytes, 1), megabytes * (1 << 20) / WORD)
