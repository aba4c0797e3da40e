"""Runs a search that samples worlds, on each thread apart, and adds up what the threads find."""

import abc
import array
import dataclasses
import threading
from collections.abc import Callable, Sequence
from typing import Any

from plywise.compiler.native import Record, address_of
from plywise.compiler.program import EntryPoint
from plywise.game import CHANCE, Game
from plywise.game.views import has_hidden_information, observation_text
from plywise.rules import contract, traits
from plywise.rules.contract import MAX_MOVES
from plywise.runtime.compiled.worker import Stopped, TooManyMoves
from plywise.runtime.kernel import Kernel
from plywise.runtime.runner import Runner
from plywise.runtime.workspace import Faulted
from plywise.searches.core.buffers import Buffers
from plywise.searches.core.engine_state import EngineState
from plywise.searches.core.request import SearchRequest
from plywise.searches.core.result import Result, ranked_visits
from plywise.searches.core.root import use_model
from plywise.searches.hidden import worlds
from plywise.searches.hidden.results import unproven
from plywise.searches.hidden.sampling.compiled.samples import Samples, blind
from plywise.searches.hidden.sampling.plan import FIRST_ROUND, Sampling
from plywise.searches.mcts.driver import parameters_for


class Sampler:
    """One thread: its `Samples`, and the memory that this points to."""

    search: Any
    """The record of the method's own state."""

    def __init__(self, kernel: Kernel, seed: int, allowed: list[bool]) -> None:
        self._root, self._player, self._is_blind = kernel.root, traits.viewer_of(kernel.root), False
        self.runner, count = Runner(kernel), len(allowed)
        worker = address_of(self.runner.worker)
        self.samples = Samples(worker=worker, player=self._player, seed=seed, move_count=count)
        self._buffers = Buffers(self.samples, random=1, allowed=count, visits=count, totals=count)
        self._buffers.ints("allowed")[:] = array.array("q", allowed)
        self.visits, self.totals = self._buffers.ints("visits"), self._buffers.floats("totals")

    def call(self, entry: EntryPoint, record: Record) -> None:
        """Run a search's entry point. The first call hides the true position."""
        if not self._is_blind and has_hidden_information(self._root):
            if not self.runner.kernel.compiled:
                self.runner.set_root(worlds.blinded(self._root, self._player, self.samples.seed))
            self.runner.call(blind, self.samples)
            self._is_blind = True
        self.runner.call(entry, record)

    def replay_fault(self) -> None:
        """Raise what Python does in the hooks. If nothing, leave the world in hand to be replayed."""
        if not has_hidden_information(self._root):
            self.replay()
            return
        base = worlds.blinded(self._root, self._player, self.samples.seed)
        if self._is_blind:
            world = self.runner.kernel.root = contract.sample_of(base, self._player, self.samples.world)
            worlds.check_alike(base, world, self._player)
            observation_text(self.replay(), self._player)

    def replay(self) -> Game:
        """The position that the search had reached, by playing from the kernel's root."""
        return self.runner.position_in_hand()


class SamplingSearch(Sampling):
    """One call of `search`. A subclass says how one thread samples."""

    entries: Sequence[EntryPoint]
    """The last of them advances a sampler's `search`."""
    sampler = Sampler
    calls: Sequence[str] = ("evaluate", "utility")

    def __init__(self, request: SearchRequest, state: EngineState) -> None:
        self.request, self.state, self.threads, self.root = request, state, state.threads, request.position
        self.limits, self.spending = state.threads.limits, state.threads
        self.lines, self.most_worlds, self.depth, self.even = request.lines, request.samples, 0, 0

    @abc.abstractmethod
    def search(self) -> None:
        """Fill in the samplers' visits and totals."""

    def moves_of_root(self, runner: Runner) -> list[Any]:
        """The moves of the player to move, in the order in which compiled code lists them."""
        return runner.moves_of(self.root)

    def run(self) -> Result:
        """The answer."""
        entries, parameters = [blind, *self.entries], parameters_for(self.root)
        return self.state.run_job(self.request, entries, self._job, calls=self.calls, parameters=parameters)

    def run_all(self, task: Callable[[Any], None], spared: int) -> None:
        """The search ends with the first thread, so that one waits for the others to use their nodes."""
        main, finished = self.samplers[0].runner, threading.Semaphore(0)
        by_runner = {sampler.runner: sampler for sampler in self.samplers}

        def work(runner: Runner) -> bool:
            try:
                task(by_runner[runner])
            except Stopped:
                pass
            finally:
                finished.release()
            for _ in self.samplers if runner is main else ():
                finished.acquire()
            return False

        self.threads.spare(main, spared)
        self.threads.run(list(by_runner), work)

    def run_first(self, task: Callable[[Any], None], share: float) -> None:
        """The other threads rest."""

        def work(_: Runner) -> bool:
            task(self.samplers[0])
            return True

        self.threads.run([self.samplers[0].runner], work, share)

    def advance(self, sampler: Any) -> None:
        """The first call hides the true position."""
        sampler.call(self.entries[-1], sampler.search)

    def end_round(self, sampler: Any) -> None:
        """The first thread also tells `on_depth`."""
        self.threads.release(sampler.runner)
        is_due = sampler is self.samplers[0] and sampler.samples.drawn >= FIRST_ROUND
        if is_due and self.request.on_depth is not None:
            self.request.on_depth(self.result())

    def with_visits(self, result: Result, playouts: int, ranking: list[int], visits: list[int]) -> Result:
        """For `counted`: the result with its playouts, and the visits of the moves that are ranked."""
        pairs = ranked_visits((self._moves[index], visits[index]) for index in ranking)
        return dataclasses.replace(result, playouts=playouts, visits=pairs if result.line else [])

    def _job(self, kernel: Kernel) -> Result:
        self.is_chance_next = contract.turn_of(self.root) == CHANCE
        self._moves = [None] if self.is_chance_next else self.moves_of_root(Runner(kernel))
        if len(self._moves) > MAX_MOVES:
            raise TooManyMoves
        chosen = None if self.is_chance_next or self.request.moves is None else set(self.request.moves)
        self.allowed = [chosen is None or move in chosen for move in self._moves]
        self.seed = worlds.seed_for(self.root, self.request.seed)
        count = self.state.thread_count if kernel.compiled else 1
        self.samplers = [
            self.sampler(kernel, self.seed + (each << 32), self.allowed) for each in range(count)
        ]
        for sampler in self.samplers:
            use_model(sampler.runner, self.request.model)
        try:
            self.search()
        except Faulted as faulted:
            next(each for each in self.samplers if each.runner is faulted.runner).replay_fault()
            raise
        return self.result()

    def answer(self, index: int, value: Any, depth: int) -> Result:
        """Its line is the move alone."""
        kernel = self.samplers[0].runner.kernel
        result = unproven(self.root, self._moves[index], value, self.state, kernel.compiled, depth)
        return dataclasses.replace(result, _even=kernel.valuation.even)

    def estimate(self) -> Any:
        """The game's `evaluate` is asked about a sample."""
        player = traits.viewer_of(self.root)
        if self.request.model is not None:
            return self.request.model.evaluate(self.root, player)
        if not traits.has_evaluation(self.root):
            return self.samplers[0].runner.kernel.valuation.even
        return contract.value_of(contract.world_of(self.root, player, self.seed), "evaluate", player)
