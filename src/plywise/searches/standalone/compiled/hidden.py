"""The searches of hidden information with no Python, as the drivers in `hidden/` run them with it."""

import contextlib
from collections.abc import Callable
from typing import Any

from plywise.compiler.native import Signal, allocate, buffer_at, copy_into, heap_mark, location, unoptimised
from plywise.game import CHANCE
from plywise.game.randomness import Random
from plywise.rules.traits import allies_of, has_evaluation, viewer_of
from plywise.runtime.compiled import clock
from plywise.runtime.compiled.worker import MAX_PLY, NO_LIMIT, Position, Stopped, Worker
from plywise.runtime.limits import Limits
from plywise.searches.core.compiled.endgames.keys import compiled_code
from plywise.searches.core.compiled.model.records import LEARNED
from plywise.searches.core.result import Result, result_with
from plywise.searches.hidden.cfr import plan as cfr
from plywise.searches.hidden.cfr.compiled import regrets, sequence_form
from plywise.searches.hidden.sampling.compiled.determinized import WorldSearch, search_worlds
from plywise.searches.hidden.sampling.compiled.ismcts import Edge, InformationSetTree, simulate
from plywise.searches.hidden.sampling.compiled.samples import Samples, blind
from plywise.searches.hidden.sampling.ismcts import ROLLOUT
from plywise.searches.hidden.sampling.plan import SLOTS_AN_EDGE, Sampling, determinize, edges_in
from plywise.searches.hidden.worlds import mixed_seed
from plywise.searches.standalone.compiled import positions
from plywise.searches.standalone.compiled.query import USES_CFR, USES_ISMCTS, Query
from plywise.searches.standalone.compiled.workers import Account, Values, free_since, fresh_worker, zeroed


class ChanceIsNext(Signal):
    """chance is to move, and in this game only Python can say what such a position is worth"""


class NoSample(Signal):
    """the game has no sample hook, which a search to a depth needs"""


@unoptimised
def seed_for(root: Any, seed: int) -> int:
    """`worlds.seed_for`."""
    player = viewer_of(root)
    return mixed_seed(seed, player, compiled_code(root.observation(player)))


class Sampler:
    """The one thread's results, and the state of determinized search."""

    def __init__(self, samples: Samples, search: WorldSearch) -> None:
        self.samples, self.search, self.visits, self.totals = samples, search, samples.visits, samples.totals


class WorldSampling(Sampling):
    """One search, from a copy of the root that is at once replaced by a sample."""

    def __init__(
        self, query: Query, account: Account, limits: Limits, lines: int, seed: int, most: int
    ) -> None:
        worker = fresh_worker(query, query.deepening.template)
        worker.root, worker.past = allocate(Position, 1), 0
        copy_into(root := worker.root[0], query.worker[0].root[0])
        self._query, self._account, self._values = query, account, Values(query.deepening)
        self.limits, self.spending, self.lines, self.most_worlds = limits, account, lines, most
        self.seed, self.is_chance_next, self.depth, self.even = (
            seed_for(root, seed),
            root.turn == CHANCE,
            0,
            0.0,
        )
        count = 1 if self.is_chance_next else query.move_count
        self.allowed, self._samples = [True] * count, zeroed(Samples, 1)
        samples = self._samples[0]
        samples.worker, samples.random, samples.seed = query.searcher, allocate(Random, 1), self.seed
        samples.player, samples.move_count, samples.allowed = viewer_of(root), count, allocate(int, count)
        samples.visits, samples.totals = zeroed(int, count), zeroed(float, count)
        for index in range(count):
            samples.allowed[index] = True
        self.samplers, self._tree = [Sampler(samples, query.worlds[0])], zeroed(InformationSetTree, 1)
        mark = heap_mark()
        blind(samples)
        free_since(mark)

    def by_depth(self) -> Result:
        """The result of determinized search."""
        search, samples = self._query.worlds[0], self._samples[0]
        search.samples, search.allies = self._samples, allies_of(samples.worker[0].root[0], samples.player)
        search.killers = zeroed(int, MAX_PLY + 1)
        self.goes_by_visits = False
        determinize(self)
        return self.result()

    def by_tree(self, words: float) -> Result:
        """The result of information-set MCTS, in a tree of so many words."""
        search, samples, walk = self._tree[0], self._samples[0], self._query.walk
        search.samples, search.walk, search.rollout = self._samples, walk, ROLLOUT
        search.room = edges_in(words, self.limits, 0)
        search.capacity = SLOTS_AN_EDGE * (search.room + samples.move_count)
        search.edges, search.table = (
            zeroed(Edge, search.room + samples.move_count),
            zeroed(int, search.capacity),
        )
        walk[0].worker, samples.random = samples.worker, walk[0].random
        self.goes_by_visits, self.even = True, self._values.valuation.even
        self.gather()
        self.depth = search.deepest
        return self.result()

    def run_all(self, task: Callable[[Any], None], spared: int) -> None:
        """There is only one."""
        self._run(task, spared, 1.0)

    def run_first(self, task: Callable[[Any], None], share: float) -> None:
        """It is not spared."""
        self._run(task, 0, share)

    def _run(self, task: Callable[[Any], None], spared: int, share: float) -> None:
        self._account.start(self.limits, spared, share)
        with contextlib.suppress(Stopped):
            task(self.samplers[0])
        self._account.finish()

    def advance(self, sampler: Any) -> None:
        """The entry point's memory is freed, however it ends."""
        mark = heap_mark()
        try:
            if USES_ISMCTS and self.goes_by_visits:
                simulate(self._tree[0])
            else:
                search_worlds(sampler.search)
        except Stopped:
            free_since(mark)
            raise
        free_since(mark)

    def end_round(self, sampler: Any) -> None:
        """Nobody is told."""
        clock.release(self._query.searcher[0])

    def answer(self, index: int, value: Any, depth: int) -> Result:
        """The index is the move's label."""
        line = [] if self.is_chance_next else [index]
        return result_with(self._values, value, None, line, self._account, depth=depth, proven=False)

    def estimate(self) -> Any:
        """The root is a sample already."""
        worker, valuation = self._query.searcher[0], self._values.valuation
        if LEARNED:
            return positions.value_of_root(worker, valuation, True)
        root = worker.root[0]
        return positions.estimate(root, viewer_of(root)) if has_evaluation(root) else valuation.even


def keep_start(query: Query) -> None:
    """The caller does this before it plays any move on the root, since CFR solves a game from its start."""
    if USES_CFR and not query.has_start:
        copy_into(query.start[0], query.worker[0].root[0])
        query.has_start = True


def by_cfr(query: Query, account: Account, limits: Limits, seed: int, samples: int) -> Result:
    """Solve the whole game, and draw the move from the strategy. Listing the tree counts as no nodes."""
    worker, state = fresh_worker(query, query.sampling.template), query.regrets[0]
    root, tree, values = worker.root, state.tree[0], Values(query.sampling)
    if root[0].turn == CHANCE:
        raise ChanceIsNext
    codes, unlimited = allocate(int, query.move_count), Limits()
    mark = heap_mark()
    tree.worker, worker.root = buffer_at(Worker, location(query.searcher)), query.start
    account.start(unlimited, NO_LIMIT)
    sequence_form.build(tree)
    free_since(mark)
    size, worker.root = worker.nodes + 1, root
    state.target, state.last_iteration = (
        cfr.target_for(tree.stake, size),
        cfr.iterations_for(limits, size, samples),
    )
    account.start(limits, 0)
    with contextlib.suppress(Stopped):
        regrets.improve(state)
    regrets.conclude(state)
    mark = heap_mark()
    sequence_form.locate(tree)
    if tree.found == sequence_form.NOWHERE:
        raise ValueError("play from the start does not lead to the position")
    _list_codes(worker, codes)
    free_since(mark)
    labels = range(query.move_count)
    shares = [state.average[worker.line[label]] for label in labels]
    label = cfr.drawn(shares, [codes[label] for label in labels], seed_for(root[0], seed))
    value = state.values[tree.found] + values.valuation.even
    return result_with(values, value, None, [label], account, depth=0, proven=False)


@unoptimised
def _list_codes(worker: Any, codes: Any) -> None:
    for label in range(worker.line_length):
        codes[label] = int(compiled_code(worker.moves[label]) >> 1)
