"""Python's side of simulation: it picks the candidates, and races them.

After each round of worlds, a candidate is dropped if a paired test shows that it is behind the leader. The
method is that of Tesauro and Galperin's rollouts and of Sheppard's Maven, and it needs nothing to be hidden.
"""

import math
from typing import Any

from plywise.compiler.native import address_of
from plywise.game import CHANCE, Game, MonteCarlo, Simulation
from plywise.game.monte_carlo import LONGEST_PLAYOUT
from plywise.rules import contract, traits
from plywise.runtime.runner import Runner
from plywise.searches.core.buffers import Buffers
from plywise.searches.core.result import Result
from plywise.searches.hidden.sampling.compiled.rollouts import (
    Rollouts,
    roll_out_worlds,
    spell_moves,
    weigh_moves,
)
from plywise.searches.hidden.sampling.driver import Sampler, SamplingSearch
from plywise.searches.mcts.compiled.records import HUGE, Tree
from plywise.searches.mcts.tree import tree_for
from plywise.searches.mcts.walker import Walker

FIRST_WORLDS, GROWTH = 8, 1.5
"""The worlds before any candidate is dropped, and the factor by which each later round multiplies them."""
STANDARD_ERRORS = 2.5
"""A candidate is dropped once it is so far behind."""


class RolloutSampler(Sampler):
    """A thread that plays rollouts."""

    def begin(self, tree: Tree, settings: Simulation) -> None:
        """`tree` has no nodes, and only tells a rollout how to take the game's values."""
        self._tree, self._walker = tree, Walker(tree)
        self._walker.begin(self.runner, 0)
        self.samples.random, count = self._walker.walk.random, self.samples.move_count
        self.search = Rollouts(samples=address_of(self.samples), walk=address_of(self._walker.walk))
        self.search.plies, self.search.rolls = settings.plies, settings.rolls
        self._sums = Buffers(self.search, priorities=count, squares=count)
        self.priorities, self.squares = self._sums.floats("priorities"), self._sums.floats("squares")

    def weigh(self) -> bool:
        """Fill in the priorities. It returns True, as a task of `SearchThreads.run` does when it is done."""
        self.call(weigh_moves, self.search)
        return True

    def race(self, candidates: list[int]) -> None:
        """Roll out only these moves from now on. The first is the leader."""
        allowed, chosen = self._buffers.ints("allowed"), set(candidates)
        for index in range(len(allowed)):
            allowed[index] = index in chosen
        self.search.leader = candidates[0]

    def replay(self) -> Game:
        return self._walker.replay()


class Race(SamplingSearch):
    """Of the candidates that last longest, the one with the best value is played."""

    entries, sampler = (spell_moves, weigh_moves, roll_out_worlds), RolloutSampler
    calls = (*SamplingSearch.calls, "priority")
    goes_by_visits = True

    def moves_of_root(self, runner: Runner) -> list[Any]:
        """Compiled code spells out moves that are ints, since Python may take long to list them."""
        runner.call(spell_moves)
        return runner.words("moves", runner.worker.total) or super().moves_of_root(runner)

    def search(self) -> None:
        root, request, main = self.root, self.request, self.samplers[0]
        settings = contract.simulation_of(contract.world_of(root, traits.viewer_of(root), self.seed))
        self.even, self.depth = main.runner.kernel.valuation.even, 1
        tree = tree_for(root, MonteCarlo(horizon=LONGEST_PLAYOUT))
        tree.even, tree.has_chance = float(self.even), True
        for sampler in self.samplers:
            sampler.begin(tree, settings)
        self._weight, self._priorities = settings.priority_weight, main.priorities
        self._alive = [index for index, is_allowed in enumerate(self.allowed) if is_allowed]
        if root.turn != CHANCE and "priority" in root.__anatomy__.hooks:
            self.threads.run([main.runner], lambda _: main.weigh())
            self._alive.sort(key=self._priorities.__getitem__, reverse=True)
            del self._alive[max(settings.candidates, request.lines) :]
            self._alive[1:] = [index for index in self._alive[1:] if self._priorities[index] > -HUGE]
        self._admit(self._alive)
        self._run_rounds(wants_value=root.turn == CHANCE or len(request.moves or ()) == 1)
        if not self._worlds and "priority" in root.__anatomy__.hooks:
            self._admit(self._alive[:1])

    def _admit(self, candidates: list[int]) -> None:
        """Leave all other moves out of the result."""
        chosen = set(candidates)
        self.allowed = [index in chosen for index in range(len(self.allowed))]

    def _run_rounds(self, wants_value: bool) -> None:
        """Go on until a limit is reached. One candidate alone goes on only if its value is what is wanted."""
        worlds = FIRST_WORLDS
        while True:
            for sampler in self.samplers:
                sampler.race(self._alive)
            self.gather(worlds)
            if self._worlds < worlds:
                return
            self._alive.sort(key=self._points, reverse=True)
            kept, others = self._alive[: self.request.lines], self._alive[self.request.lines :]
            self._alive = kept + [index for index in others if not self._is_behind(index, kept[0])]
            if len(self._alive) == 1 and not wants_value:
                return
            worlds = math.ceil(self._worlds * GROWTH)

    @property
    def _worlds(self) -> int:
        return sum(sampler.samples.drawn for sampler in self.samplers)

    def _points(self, index: int) -> float:
        """The sum of a candidate's values, in which its priority counts as some more of them."""
        return self.total_of(index) + self._weight * float(self._priorities[index])

    def _is_behind(self, index: int, leader: int) -> bool:
        """A candidate gathers no squares while it leads, so the greater of the two sums is the one to use."""
        squares = max(sum(sampler.squares[each] for sampler in self.samplers) for each in (index, leader))
        error = math.sqrt(squares / self._worlds * (self._worlds + self._weight))
        return self._points(leader) - self._points(index) > STANDARD_ERRORS * error

    def value_of(self, index: int, visits: int) -> Any:
        """The mean, drawn towards what the priority expects by comparison with the leader."""
        leader = self._alive[0]
        expected = self.total_of(leader) / self._worlds + self._priorities[index] - self._priorities[leader]
        return (self.total_of(index) + self._weight * expected) / (visits + self._weight) + self.even

    def counted(self, result: Result, ranking: list[int], visits: list[int]) -> Result:
        """Each visit is a rollout."""
        return self.with_visits(result, sum(visits[index] for index in ranking), ranking, visits)
