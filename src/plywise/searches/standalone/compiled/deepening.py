"""A search to a depth with no Python, as `core/deepening.py` and the methods' drivers run it with Python."""

from typing import Any

from plywise.compiler.native import (
    allocate,
    has_hook,
    heap_mark,
    heap_release,
    location,
    unoptimised,
)
from plywise.game import CHANCE
from plywise.rules.valuation import Valuation
from plywise.runtime.compiled import rules
from plywise.runtime.compiled.score import as_number, as_score, is_estimate
from plywise.runtime.compiled.worker import MAX_PLY, NO_LIMIT, NO_MOVE, LineTooLong, Stopped
from plywise.runtime.limits import Limits
from plywise.searches.alphabeta import plan as alphabeta
from plywise.searches.alphabeta.compiled.entry import search_by_alphabeta
from plywise.searches.core.compiled import deepening, line
from plywise.searches.core.compiled.model.records import LEARNED
from plywise.searches.core.compiled.state import Line
from plywise.searches.core.compiled.table import BUCKET_WORDS
from plywise.searches.core.reports import Reports
from plywise.searches.core.result import Result
from plywise.searches.core.shared_table import MEMORY_WORDS, Ageing
from plywise.searches.expectimax import plan as expectimax
from plywise.searches.expectimax.compiled import values
from plywise.searches.expectimax.compiled.expectiminimax import search_by_expectimax
from plywise.searches.expectimax.compiled.star import OutOfBounds
from plywise.searches.maxn.compiled.maxn import search_by_maxn
from plywise.searches.standalone.compiled import positions
from plywise.searches.standalone.compiled.query import USES_ALPHABETA, USES_HELD_MOVES, USES_MAXN, Query
from plywise.searches.standalone.compiled.workers import Account, Values, free_since, fresh_worker, zero


class Finding(Line):
    """A line that outlasts its search. Its `moves` are those of the root that equal them, or `NO_MOVE`."""

    value: float
    is_over: bool


class Table(Ageing):
    """The table that Python has prepared, or the start of it."""

    def __init__(self, query: Query, buckets: int) -> None:
        super().__init__(buckets)
        self._template: Any = query.deepening.template

    def _zero_entries(self) -> None:
        zero(location(self._template[0].table.words), self.buckets * BUCKET_WORDS)

    def _zero_histories(self) -> None:
        zero(location(self._template[0].history), MEMORY_WORDS)


class Deepening(Reports):
    """One search, for so many `lines` among some `moves` or all."""

    def __init__(
        self,
        query: Query,
        account: Account,
        table: Table,
        limits: Limits,
        lines: int,
        moves: list[int] | None,
    ) -> None:
        super().__init__(account, limits.depth)
        self._query, self._account, self._table = query, account, table
        self._limits, self._lines, self._moves = limits, lines, moves
        self.worker, self.kernel = query.searcher[0], Values(query.deepening)
        self.has_model, self.can_prove = query.deepening.has_model, query.deepening.can_prove
        self.can_repeat = has_hook(self.worker.root[0], "draw_clock")
        self._findings = allocate(Finding, lines)
        for number in range(lines):
            self._findings[number].moves = allocate(int, MAX_PLY)

    def search(self) -> Result:
        """The result of the program's method."""
        if USES_ALPHABETA:
            self._set_up(True)
            alphabeta.allow_proofs(self.worker, self.worker.root[0], self.has_depth, self._lines, self._moves)
            return alphabeta.deepen(self)
        expectimax.deepen(self, lambda trusts_bounds: self._attempt(trusts_bounds))
        return self.answer(takes_leader=True)

    def _attempt(self, trusts_bounds: bool) -> None:
        self._set_up(trusts_bounds)
        expectimax.take_sides(self.worker, self.worker.root[0])
        self.worker.is_bounded &= trusts_bounds
        self.run(NO_LIMIT)

    def _set_up(self, purpose: bool) -> None:
        self._table.begin(purpose)
        self._table.stamp(fresh_worker(self._query, self._query.deepening.template))

    def run(self, spared: int, is_alone: bool = False) -> None:
        """The search's memory is freed before any result is made."""
        worker, moves, count = self.worker, self._moves, self._query.move_count
        self.begin(worker)
        if (moves is not None or self._lines > 1) and worker.root[0].turn != CHANCE:
            for label in range(count):
                worker.allowed[label] = moves is None or label in moves
            allowed = count if moves is None else len(moves)
            worker.is_restricted, worker.deepening.line_count = allowed < count, min(self._lines, allowed)
        self._account.start(self._limits, spared if self.best is None else 0)
        mark = heap_mark()
        try:
            _search(worker)
        except Stopped:
            pass
        except (LineTooLong, OutOfBounds):
            self._finish(mark)
            raise
        self._finish(mark)

    def _finish(self, mark: int) -> None:
        self._account.finish()
        state = self.worker.deepening
        for number in range(state.line_count if state.reports else 0):
            _keep(self._query, self.kernel.valuation, state.best[number][0], self._findings[number])
        free_since(mark)
        self.read()

    def lines(self) -> list[Line]:
        """They are findings."""
        return [self._findings[number] for number in range(self.worker.deepening.line_count)]

    def moves_of(self, found: Line) -> list[Any]:
        """Each is a label of the root."""
        return [found.moves[ply] for ply in range(found.length)]

    def follow(self, found: Any) -> tuple[list[Any], Any, bool]:
        """That was done when the line was kept."""
        return self.moves_of(found), found.value, found.is_over

    def proof(self, found: Any) -> Result:
        """It ends the game."""
        return self.result(found.value, found.length, self.moves_of(found), found.length, True)

    def unsearched(self) -> Result:
        """The root is not finished."""
        value = positions.value_of_root(self.worker, self.kernel.valuation, self.has_model)
        label = positions.most_promising(self.worker)
        return self.result(value, None, [] if label == NO_MOVE else [label], 0, False)

    def move_labelled(self, label: int) -> Any:
        """It is the label."""
        return label

    def is_decisive(self, score: int) -> bool:
        """An expectation never is."""
        return not self.kernel.is_averaged and not is_estimate(as_score(score))

    def value_of(self, score: int) -> Any:
        """It is a float."""
        if self.kernel.is_averaged:
            return values.to_float(as_score(score))
        lead = as_number(as_score(score))
        return (
            lead / self.worker.model[0].resolution if LEARNED else lead
        ) + self.kernel.valuation.even_estimate


@unoptimised
def _search(worker: Any) -> None:
    if USES_ALPHABETA:
        search_by_alphabeta(worker)
    elif USES_MAXN:
        search_by_maxn(worker)
    else:
        search_by_expectimax(worker)


@unoptimised
def _keep(query: Query, valuation: Valuation, found: Line, kept: Finding) -> None:
    """Follow a line to its end, while the search's stacks are still there."""
    worker: Any = query.searcher[0]
    kept.score, kept.length, kept.is_spelt_out = found.score, found.length, found.is_spelt_out
    kept.is_settled, kept.is_proven, kept.is_proof = found.is_settled, found.is_proven, found.is_proof
    deepening.restart(worker)
    mark, is_among_candidates = heap_mark(), found.is_proof and has_hook(worker.root[0], "candidates")
    for ply in range(found.length):
        is_root = ply == 0 and not is_among_candidates
        move = line.follow_from(worker, ply, found.labels[ply], is_root)
        is_comparable = ply == 0 or not USES_HELD_MOVES or positions.is_simple(move)
        label = positions.label_numbered(query, rules.number_of(move)) if is_comparable else NO_MOVE
        kept.moves[ply], kept.is_over = (
            found.labels[0] if is_root else label,
            positions.is_over(worker, ply + 1),
        )
        heap_release(mark)
    kept.is_over = kept.is_over and found.length > 0
    kept.value = positions.value_at(worker, valuation, found.length, kept.is_over)
