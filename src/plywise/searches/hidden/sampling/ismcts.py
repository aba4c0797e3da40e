"""Python's side of information-set MCTS."""

import array
from typing import Any, NamedTuple

from plywise.compiler.native import WORD, address_of
from plywise.game import CHANCE, Game
from plywise.runtime.interpreter import Interpreter
from plywise.searches.core.buffers import Buffers
from plywise.searches.core.request import SearchRequest
from plywise.searches.core.result import Result
from plywise.searches.hidden.sampling.compiled.ismcts import InformationSetTree, simulate
from plywise.searches.hidden.sampling.driver import Sampler, SamplingSearch
from plywise.searches.hidden.sampling.plan import EDGE_WORDS, KEPT_SHARE, SLOTS_AN_EDGE, edges_in
from plywise.searches.mcts.compiled.records import Tree
from plywise.searches.mcts.driver import settings_of
from plywise.searches.mcts.tree import has_policy, tree_for
from plywise.searches.mcts.walker import Walker

EXPLORATION, ROLLOUT = 0.2, 32
"""With a policy: the weight of exploration, and the moves that it plays from a leaf."""


class KeptEdges(NamedTuple):
    """What one thread's search leaves for the same player's next."""

    words: "array.array[int]"
    low: float
    high: float
    interpreter: Interpreter | None
    """Its numbers for the moves are part of the edges' keys."""


class TreeSampler(Sampler):
    """A thread with a tree of its own."""

    def plant(self, tree: Tree, room: int, kept: KeptEdges | None) -> None:
        """Make a tree, which the first simulation fills with what is still of use in `kept`."""
        self._tree, self._walker = tree, Walker(tree)
        self._walker.begin(self.runner, 0)
        self.samples.random = self._walker.walk.random
        walk, most, self._kept = self._walker.walk, room + self.samples.move_count, kept
        self.search = search = InformationSetTree(
            samples=address_of(self.samples), walk=address_of(walk), capacity=SLOTS_AN_EDGE * most, room=room
        )
        search.rollout = ROLLOUT
        self._edges = Buffers(search, edges=EDGE_WORDS * most, table=search.capacity)
        if kept is not None:
            search.earlier, search.earlier_count = kept.words.buffer_info()[0], len(kept.words) // EDGE_WORDS
            walk.low, walk.high = kept.low, kept.high
            if self.runner.interpreter and kept.interpreter:
                self.runner.interpreter.number_as(kept.interpreter)

    def keep(self, most: int) -> KeptEdges:
        """The oldest edges, which are those nearest the root."""
        words, walk = array.array("q"), self._walker.walk
        words.frombytes(self._edges.bytes("edges")[: WORD * EDGE_WORDS * min(most, self.search.count)])
        return KeptEdges(words, walk.low, walk.high, self.runner.interpreter)

    def replay(self) -> Game:
        return self._walker.replay()


def tree_of(request: SearchRequest, even: Any) -> Tree:
    """A record with no nodes, which tells the playouts how to take the game's values."""
    tree = tree_for(request.position, settings_of(request.position))
    tree.even, tree.has_chance = float(even), True
    if has_policy(request.model):
        tree.horizon, tree.exploration = 0, EXPLORATION
    return tree


class Ismcts(SamplingSearch):
    """The move that was tried most often is played."""

    entries, sampler, goes_by_visits = (simulate,), TreeSampler, True

    def search(self) -> None:
        """Each seat has its own kept trees, and their size does not depend on the other seats' either."""
        root, samplers, kernel, model = (
            self.root,
            self.samplers,
            self.samplers[0].runner.kernel,
            self.request.model,
        )
        self.even, tree = kernel.valuation.even, tree_of(self.request, kernel.valuation.even)
        subject = "ismcts", kernel.rules, kernel.program, kernel.valuation, settings_of(root)
        seats = self.state.kept((*subject, model and model._digest), dict[int, list[KeptEdges]])
        words = self.state.table_mb * (1 << 20) / (WORD * len(samplers))
        for sampler, kept in zip(samplers, seats.pop(root.turn, [None] * len(samplers)), strict=True):
            sampler.plant(
                tree, edges_in(words, self.limits, len(kept.words) // EDGE_WORDS if kept else 0), kept
            )
        self.gather()
        if root.turn != CHANCE:
            most = int(words * KEPT_SHARE / (EDGE_WORDS * root.players))
            seats[root.turn] = [sampler.keep(most) for sampler in samplers]

    def counted(self, result: Result, ranking: list[int], visits: list[int]) -> Result:
        """Each world has had one playout."""
        return self.with_visits(result, sum(each.samples.drawn for each in self.samplers), ranking, visits)

    def advance(self, sampler: Any) -> None:
        """The depth is that of the deepest tree."""
        try:
            super().advance(sampler)
        finally:
            self.depth = max(self.depth, sampler.search.deepest)
