"""Runs sampling CFR on a game, within a fixed amount of memory."""

import warnings

import numpy as np

from plywise.compiler.native import WORD, address_of
from plywise.game import Game, LimitError, SettingError
from plywise.game.blame import blamed, caller_level
from plywise.runtime.compiled.worker import MAX_PLY, NO_LIMIT, LineTooLong
from plywise.runtime.fallback import run_job
from plywise.runtime.kernel import Kernel
from plywise.runtime.limits import Limits
from plywise.runtime.runner import Runner
from plywise.runtime.threads import SearchThreads
from plywise.searches.core.buffers import Buffers
from plywise.searches.core.engine_state import EngineState
from plywise.searches.hidden.cfr import buckets
from plywise.searches.hidden.cfr.compiled import external_sampling
from plywise.searches.hidden.cfr.compiled.external_sampling import MOVE_WORDS, SET_WORDS, Table
from plywise.searches.hidden.cfr.compiled.sequence_form import UnlikeMoves
from plywise.searches.hidden.cfr.keyed_sets import KeyedSets
from plywise.searches.hidden.cfr.sizing import Capacities, is_hopeless
from plywise.searches.hidden.cfr.solver import Solver
from plywise.searches.hidden.cfr.strategy import Strategy
from plywise.searches.mcts.driver import parameters_for

LARGEST_TRAVERSAL = 1_000_000
"""A game is refused if one iteration seems to visit far more positions than this."""
DEFAULT_NODES: Capacities = {True: 200_000_000, False: 500_000}
"""Sampling never ends by itself, so this is its limit where none is given."""
FIRST_STAGE = 1000
"""With a target, the iterations before the first measure. Each later stage is half as long again."""
VETTED_DECISIONS = 50
PLACES = 2
"""The places in the hash table for each set that there may be."""


def solve(
    start: Game,
    earlier: Strategy | None,
    state: EngineState,
    iterations: int,
    judge: Solver | None,
    target: float | None,
) -> tuple[Strategy, bool]:
    """Sample on from an earlier strategy, until a limit or a target. Also say whether the rules compiled."""
    threads, name = state.threads, type(start).__name__
    with blamed():
        if any(is_hopeless(start, LARGEST_TRAVERSAL, player) for player in range(start.players)):
            raise LimitError(
                f"{name} is too large for CFR, even by sampling, which tries all of one player's moves in "
                "each iteration. Search it with determinized or ismcts"
            )
        buckets.check(start, VETTED_DECISIONS)

    def job(kernel: Kernel) -> tuple[Strategy, bool]:
        solver, limits = SampledSolver(kernel, state.table_mb, earlier), threads.limits
        if limits.time is None and limits.nodes is None:
            limits = Limits(nodes=threads.nodes + DEFAULT_NODES[kernel.compiled])
        stage, last = FIRST_STAGE if target else NO_LIMIT, min(solver.iterations + iterations, NO_LIMIT)
        while True:
            with threads.within(limits):
                has_time = solver.run(threads, min(solver.iterations + stage, last))
            strategy, stage = solver.strategy(), stage + stage // 2
            if judge is not None:
                strategy.value, strategy.exploitability = judge.measure(strategy._sets.entry)
            if not has_time or solver.iterations == last or (strategy.exploitability or 0) <= (target or 0):
                break
        if solver.is_full:
            problem = (
                f"{name} has more information sets than the {len(strategy):,} that table_mb has room for"
            )
            advice = "The rest were played at random: give more memory, or a coarser bucket hook"
            warnings.warn(f"{problem}. {advice}", RuntimeWarning, stacklevel=caller_level())
        return strategy, kernel.compiled

    entries, calls = [external_sampling.iterate], ("utility", "bucket")
    parameters = parameters_for(start)
    return run_job(
        start, entries, job, state.interpreted, calls=calls, parameters=parameters, threads=threads
    )


class SampledSolver:
    """The table of one run."""

    def __init__(self, kernel: Kernel, table_mb: float, earlier: Strategy | None) -> None:
        self._runner = Runner(kernel)
        words = int(table_mb * (1 << 20)) // WORD
        capacity = max(1, words // (PLACES + SET_WORDS + 2 * MOVE_WORDS))
        self._table = table = Table(worker=address_of(self._runner.worker), capacity=capacity)
        table.free_words = max(0, words - PLACES * capacity)
        # Only the memory that is written to is ever taken, and `free_words` bounds that.
        sizes = dict.fromkeys(("keys", "starts", "signatures", "visits", "totals"), capacity + 1)
        sizes |= dict.fromkeys(("regrets", "weights"), table.free_words // MOVE_WORDS + 1)
        self._buffers = Buffers(table, places=PLACES * capacity, **sizes)
        if earlier is not None:
            self._resume(earlier)

    @property
    def is_full(self) -> bool:
        """Whether some sets were left out for want of room."""
        return bool(self._table.is_full)

    @property
    def iterations(self) -> int:
        """Those that are finished."""
        return self._table.iterations

    def run(self, threads: SearchThreads, last_iteration: int) -> bool:
        """Sample up to an iteration, and return whether that came before any of the call's limits."""
        self._table.last_iteration, name = last_iteration, type(self._runner.kernel.root).__name__
        try:
            return threads.call(self._runner, external_sampling.iterate, self._table)
        except LineTooLong:
            raise LimitError(f"{name} is too large for CFR: a game can last over {MAX_PLY} moves") from None
        except UnlikeMoves:
            raise buckets.unlike_moves(self._runner.position_in_hand(), "in another position") from None

    def strategy(self) -> Strategy:
        """The average strategy so far. Its value is the mean result of the iterations."""
        table, kernel = self._table, self._runner.kernel
        starts, even = self._array("starts", table.sets + 1, np.int64), float(kernel.valuation.even)
        visits, totals = self._array("visits", table.sets), self._array("totals", table.sets)
        values = np.divide(totals, visits, out=np.full(table.sets, even), where=visits > 0)
        sets = KeyedSets(
            table.iterations,
            keys=self._array("keys", table.sets, np.uint64).copy(),
            counts=np.diff(starts).astype(np.uint32),
            values=values.astype(np.float32),
            weights=self._array("weights", starts[-1]).astype(np.float32),
            visits=visits.astype(np.float32),
            regrets=self._array("regrets", starts[-1]).astype(np.float32),
        )
        value = table.total / _triangle(table.iterations) if table.iterations else even
        return Strategy(kernel.root, value, None, sets)

    def _resume(self, earlier: Strategy) -> None:
        sets, table = earlier._sets, self._table
        if not isinstance(sets, KeyedSets) or sets.regrets is None or sets.visits is None:
            raise SettingError("resume needs a strategy that sampling found, and that was saved as resumable")
        count, moves = len(sets), len(sets.weights)
        table.free_words -= SET_WORDS * count + MOVE_WORDS * moves
        if count > table.capacity or table.free_words < 0:
            raise SettingError(f"the strategy's {count:,} information sets need a larger table_mb")
        table.sets, table.iterations = count, sets.iterations
        table.total = earlier.value * _triangle(sets.iterations)
        self._array("keys", count, np.uint64)[:] = sets.keys
        self._array("starts", count + 1, np.int64)[:] = sets.starts
        self._array("visits", count)[:] = sets.visits
        self._array("totals", count)[:] = sets.visits * sets.values
        self._array("weights", moves)[:], self._array("regrets", moves)[:] = sets.weights, sets.regrets

    def _array(self, name: str, count: int, kind: type = np.float64) -> "np.ndarray":
        return np.frombuffer(self._buffers.bytes(name), kind, count)


def _triangle(iterations: int) -> float:
    """The sum of the weights of so many iterations."""
    return iterations * (iterations + 1) / 2
