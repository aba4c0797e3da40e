"""Iterative deepening with aspiration windows: search to depth 1, 2, 3 and so on until a limit is reached."""

import dataclasses
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction

from plywise.engine import contract
from plywise.engine.alphabeta import search_root
from plywise.engine.result import Result, result_of
from plywise.engine.running.crew import Crew
from plywise.engine.running.kernel import Kernel, Runner
from plywise.engine.scale import Scale
from plywise.engine.worker import ALPHA, BETA, MAX_PLY, NO_MOVE
from plywise.game import Game

FIRST_ASPIRATION = 5
"""Shallower searches are too cheap, and their scores too unsteady, for a narrow window to pay."""
RECENT_DEPTHS = 3
WIDENING = 4
LARGEST = Fraction(sys.float_info.max)


class Deepening:
    """One call of `search`. It keeps its deepest result if the rules have to go on interpreted."""

    def __init__(
        self, root: Game, crew: Crew, exact: bool, on_depth: Callable[[Result], object] | None
    ) -> None:
        self.root, self.crew, self.exact, self.on_depth = root, crew, exact, on_depth
        self.last_depth = MAX_PLY if crew.limits.depth is None else crew.limits.depth
        self.best: Result | None = None

    def run(self, kernel: Kernel, runners: list[Runner], share: float = 1.0) -> Result:
        """Search with a thread for each runner. Only the first reports: the others fill the table for it."""
        if self.root.is_over():
            return result_of(
                self.root, [], self.root, self.crew, depth=0, proven=True, compiled=kernel.compiled
            )
        contract.turn_of(self.root)
        for runner in runners:
            runner.aim(by_length=not self.exact, uses_candidates=not self.exact)
            runner.worker.exact = self.exact
        if self.best is None:
            self.crew.spare(runners[0])
        self.crew.run(runners, self._deepen, share)
        best = self.best or self._unsearched()
        return dataclasses.replace(
            best, nodes=self.crew.nodes, seconds=self.crew.seconds, compiled=kernel.compiled
        )

    def _unsearched(self) -> Result:
        move = contract.moves_of(self.root)[0]
        estimate = result_of(self.root, [], self.root, self.crew, depth=0, proven=False, compiled=False)
        return dataclasses.replace(estimate, move=move, line=[move])

    def _deepen(self, runner: Runner) -> bool:
        """Every other helper starts a depth ahead, so that the threads seldom search the same positions."""
        is_main, scores = runner.worker.number == 0, list[int]()
        for depth in range(1 + runner.worker.number % 2, self.last_depth + 1):
            scores.append(_search_with_aspiration(runner, depth, scores))
            labels = runner.words("line", runner.worker.line_length)
            if runner.kernel.compiled:
                runner.worker.first_move = labels[0]
            if is_main and self._report(runner, depth, labels):
                break
            self.crew.release(runner)
        return is_main

    def _report(self, runner: Runner, depth: int, labels: list[int]) -> bool:
        """Record a finished depth, and return whether a deeper one could change nothing."""
        if self.best is not None and depth <= self.best.depth:
            return False
        line, end = runner.replay(labels)
        settled = bool(runner.worker.settled)
        result = result_of(
            self.root, line, end, self.crew, depth=depth, proven=settled, compiled=runner.kernel.compiled
        )
        if result.ends_in is not None and _is_utmost(runner.kernel, result.value):
            result = dataclasses.replace(result, proven=True)
        if settled and self.exact and self.crew.limits.depth is not None:
            result = dataclasses.replace(result, depth=self.last_depth)  # Every deeper search gives the same.
        self.best = result
        if self.on_depth is not None:
            self.on_depth(result)
        # An exact search goes on after a proof, since an earlier move may turn out to win as much.
        return settled if self.exact else result.proven


def _is_utmost(kernel: Kernel, utility: float) -> bool:
    """Whether a forced win is the greatest there can be, or a forced loss the worst."""
    least, most = -kernel.best_utility, kernel.best_utility
    if "bounds" in kernel.root.__anatomy__.hooks:
        least, most = contract.bounds_of(kernel.root, int(kernel.root.turn))
    return 0 < utility >= most or 0 > utility <= least


def _search_with_aspiration(runner: Runner, depth: int, scores: list[int]) -> int:
    scale = runner.kernel.scale
    lower, upper = _widening_bounds(scale, scores, -1), _widening_bounds(scale, scores, +1)
    alpha, beta = next(lower), next(upper)
    runner.worker.depth = depth
    while True:
        runner.set_score(ALPHA, alpha)
        runner.set_score(BETA, beta)
        runner.call(search_root)
        score = runner.score()
        if alpha < score < beta:
            return score
        if score <= alpha:
            alpha = next(bound for bound in lower if bound < score)
        else:
            beta = next(bound for bound in upper if bound > score)
            runner.worker.first_move = NO_MOVE  # The table has the move that did so well.


def _widening_bounds(scale: Scale, scores: list[int], side: int) -> Iterator[int]:
    """One side of ever wider windows. Recent scores give the width, as a game's units could be anything."""
    recent = scores[-RECENT_DEPTHS:]
    if len(scores) >= FIRST_ASPIRATION - 1 and not any(map(scale.is_decisive, recent)):
        values = list(map(scale.value, recent))
        centre, width = values[-2], (max(values) - min(values)) / 2  # The same player had the last move then.
        for _ in range(2):
            yield max(1 - scale.win, min(scale.rank(_plain(centre + side * width)) + side, scale.win - 1))
            width *= WIDENING
    yield side * scale.infinity


def _plain(value: Fraction) -> float:
    """A float near `value`, since a fraction would need a label of its own."""
    return float(max(-LARGEST, min(value, LARGEST)))
