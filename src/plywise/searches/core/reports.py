"""Makes results of the lines that `compiled/deepening.py` reports. This is a plan: see `plans.py`."""

import abc
import dataclasses
from typing import Any

from plywise.runtime.compiled.worker import MAX_PLY, NO_MOVE
from plywise.searches.core.compiled.state import DepthFirstWorker, Line
from plywise.searches.core.result import Result, Spending, Valued, result_with

TO_THE_END = MAX_PLY + 1
"""In place of a depth: one search, which no depth cuts short."""


class Reports(abc.ABC):
    """The deepest result of one search, which may run more than once. A subclass does the running."""

    worker: Any
    """The `DepthFirstWorker` that reports."""
    kernel: Valued
    has_model: bool
    can_repeat: bool
    can_prove: bool
    """Paranoid search cannot: its values are not those of perfect play."""
    has_tables = False

    def __init__(self, threads: Spending, asked: int | None, only: int | None = None) -> None:
        """`asked` is the limit of depth. With `only`, that is the one depth that is searched."""
        self.spending, self.has_depth, self._reports = threads, asked is not None, 0
        self.first_depth = 1 if only is None else only
        self.last_depth = only if only is not None else MAX_PLY if asked is None else asked
        self.best: Result | None = None

    def begin(self, worker: DepthFirstWorker, is_ahead: bool = False) -> None:
        """Get a worker ready to run. One that `is_ahead` skips the first depth."""
        state, self._reports = worker.deepening, 0
        state.depth, state.last_depth, state.reports = (
            self.first_depth - 1 + int(is_ahead),
            self.last_depth,
            0,
        )
        worker.leader, state.line_count = NO_MOVE, 1

    def read(self) -> bool:
        """Take the worker's lines if they are new and say more than the result in hand, and say if so."""
        state = self.worker.deepening
        if state.reports == self._reports:
            return False
        self._reports, lines, depth = state.reports, self.lines(), state.depth
        if self.best is not None and depth <= self.best.depth and not lines[0].is_proven:
            return False
        if self.worker.exact and self.has_depth and all(line.is_settled for line in lines):
            depth = self.last_depth  # Every deeper search gives the same.
        first, *others = [self._result(line, depth) for line in lines]
        self.best = dataclasses.replace(first, alternatives=others) if others else first
        return True

    def answer(self, takes_leader: bool) -> Result:
        """The deepest result, or else the root's own value and its most promising move.

        Where a depth is only a guide, `takes_leader` takes the move that leads in an unfinished one.
        """
        state, best = self.worker.deepening, self.unsearched() if self.best is None else self.best
        if takes_leader and self.best is not None and state.line_count == 1:
            best = self._with_leader(best)
        nodes, seconds, compiled = self.spending.nodes, self.spending.seconds, self.kernel.compiled
        return dataclasses.replace(
            self.guided(best), nodes=nodes, seconds=seconds, compiled=compiled, _growth=state.growth
        )

    def result(self, value: Any, ends_in: int | None, line: list[Any], depth: int, proven: bool) -> Result:
        """The result of a line."""
        return result_with(self.kernel, value, ends_in, line, self.spending, depth=depth, proven=proven)

    def _result(self, found: Line, depth: int) -> Result:
        """Where a line leads to a leaf, the game's own methods give the value, just as they return it."""
        if found.is_proof:
            return self.proof(found)
        score, is_averaged = found.score, self.kernel.is_averaged
        proven = bool(found.is_proven) and self.can_prove
        if found.is_spelt_out and not (score == 0 and self.has_tables):
            return self.result(self.value_of(score), None, self.moves_of(found), depth, proven)
        line, value, is_over = self.follow(found)
        depth = len(line) if depth == TO_THE_END else depth
        result = self.result(value, len(line) if is_over else None, line, depth, proven)
        if is_over or self.is_decisive(score):
            return result
        if self.has_model or (is_averaged and value != self.value_of(score)):
            return dataclasses.replace(result, value=self.value_of(score))
        is_drawn = score == 0 and (self.can_repeat or self.has_tables) and not is_averaged
        return dataclasses.replace(result, value=result._even) if is_drawn and result._lead else result

    def _with_leader(self, best: Result) -> Result:
        worker = self.worker
        is_open = best.ends_in is None and not best.proven and not self.is_decisive(worker.lead)
        if worker.leader == NO_MOVE or worker.depth <= best.depth or not is_open:
            return best
        if (move := self.move_labelled(worker.leader)) == best.move:
            return best
        return dataclasses.replace(best, move=move, line=[move], value=self.value_of(worker.lead))

    def guided(self, best: Result) -> Result:
        """A result as the endgame tables would have it."""
        return best

    @abc.abstractmethod
    def run(self, spared: int, is_alone: bool = False) -> None:
        """Search, and `read`. Until it has a move, it may go on to `spared` nodes after the time is up.

        With `is_alone`, no other thread helps.
        """

    @abc.abstractmethod
    def lines(self) -> list[Line]:
        """The lines that the worker last reported, best first."""

    @abc.abstractmethod
    def moves_of(self, found: Line) -> list[Any]:
        """The moves of a line that is spelt out."""

    @abc.abstractmethod
    def follow(self, found: Line) -> tuple[list[Any], Any, bool]:
        """A line's moves, what the rules say that its end is worth, and whether the game is over there."""

    @abc.abstractmethod
    def proof(self, found: Line) -> Result:
        """The result of the prover's line."""

    @abc.abstractmethod
    def unsearched(self) -> Result:
        """The root's own value, and the move of the highest `priority` or else the first."""

    @abc.abstractmethod
    def move_labelled(self, label: int) -> Any:
        """The root's move that has a label."""

    @abc.abstractmethod
    def is_decisive(self, score: int) -> bool:
        """Whether a score is a win or a loss that outranks every estimate."""

    @abc.abstractmethod
    def value_of(self, score: int) -> Any:
        """An estimate's score in the game's units."""
