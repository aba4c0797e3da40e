"""Python's side of iterative deepening: it starts `compiled/deepening.py`, and makes results of its lines."""

import ctypes
import dataclasses
import math
import weakref
from typing import Any

from plywise.compiler.native import Signal, from_ordinal, items_at
from plywise.compiler.program import EntryPoint, Outgrown
from plywise.game import CHANCE
from plywise.game.base import portable_move
from plywise.rules import contract, traits
from plywise.runtime.kernel import Kernel
from plywise.runtime.runner import Runner
from plywise.runtime.scale import Relabelled
from plywise.runtime.threads import SearchThreads
from plywise.runtime.workspace import Faulted
from plywise.searches.core import root
from plywise.searches.core.compiled.state import Line
from plywise.searches.core.last_resort import PROOF_SHARE
from plywise.searches.core.reports import TO_THE_END, Reports
from plywise.searches.core.request import SearchRequest
from plywise.searches.core.result import Result, result_of, result_with

OnReport = ctypes.CFUNCTYPE(ctypes.c_int64)

_vetted: weakref.WeakSet[type] = weakref.WeakSet()
"""A game's first search has each depth's line read, which shows at once if its values do not add up."""


class Deepening(Reports):
    """One call of `search`. It keeps its deepest result if the rules have to be run again in another way."""

    kernel: Kernel

    def __init__(
        self, request: SearchRequest, threads: SearchThreads, entry: EntryPoint, only: int | None = None
    ) -> None:
        super().__init__(threads, threads.limits.depth, only)
        self.request, self.threads, self.root, self._entry = request, threads, request.position, entry
        self.has_model, self.can_prove = request.model is not None, request.can_prove
        self.can_repeat = "draw_clock" in self.root.__anatomy__.hooks

    def use(self, runners: list[Runner]) -> None:
        """Search with a thread for each runner. Only the first reports: the others fill the table for it."""
        self._runners, self._main = runners, runners[0]
        self.worker, self.kernel = self._main.worker, self._main.kernel
        self.has_tables = self._main.attachment is not None

    def run(self, spared: int, is_alone: bool = False) -> None:
        """A search to the end of the game leaves some of the limits for a short one."""
        main, runners = self._main, self._runners[:1] if is_alone else self._runners
        if self.root.is_over():
            return
        contract.turn_of(self.root)
        for number, runner in enumerate(runners):
            self._set_up(runner, number)
        self.threads.spare(main, spared if self.best is None else 0)
        errors: list[BaseException] = []

        def on_report() -> bool:
            try:
                self._announce()
            except BaseException as error:  # It cannot pass through compiled code.
                errors.append(error)
            return bool(errors)

        def search(runner: Runner) -> bool:
            try:
                runner.call(self._entry)
            finally:
                if errors and runner is main:
                    raise errors.pop()
            return runner is main

        if self.request.on_depth is not None or type(self.root) not in _vetted:
            callback = OnReport(on_report)  # Native code may call it for as long as this name holds it.
            main.worker.deepening.on_report = ctypes.c_void_p.from_buffer(callback).value
        try:
            self.threads.run(runners, search, PROOF_SHARE if self.last_depth == TO_THE_END else 1.0)
        except (Faulted, Outgrown, Relabelled, Signal):
            self._announce()
            for runner in runners:  # A fault is replayed along the line in hand.
                runner.has_root_candidates = runner.worker.deepening.is_proving
            raise
        finally:
            main.worker.deepening.on_report = 0
        self._announce()
        _vetted.add(type(self.root))

    def _set_up(self, runner: Runner, number: int) -> None:
        """Without chance to share out, every other helper starts a depth ahead, to search other positions."""
        request, worker = self.request, runner.worker
        self.begin(
            worker, number % 2 == 1 and not self.kernel.is_averaged and self.first_depth < self.last_depth
        )
        worker.exact, runner.has_root_candidates = request.exact, False
        root.recall_past(runner, self.root)
        if (request.moves or request.lines > 1) and self.root.turn != CHANCE:
            worker.deepening.line_count = min(request.lines, root.restrict(runner, request.moves))

    def _announce(self) -> None:
        if self.read() and self.best is not None and self.request.on_depth is not None:
            self.request.on_depth(self.best)

    def guided(self, best: Result) -> Result:
        """The tables may know a way to win that the search could not prove."""
        if not self.has_tables or self.root.is_over():
            return best
        guided: Result = self._main.attachment.guided(best, self.request.moves)
        return guided

    def lines(self) -> list[Line]:
        """They lie in the first runner's heap."""
        return best_lines(self._main)

    def moves_of(self, found: Line) -> list[Any]:
        """They are ints."""
        return list(items_at(found.moves, found.length))

    def follow(self, found: Line) -> tuple[list[Any], Any, bool]:
        """Python replays the line, so that the moves and the value are the user's own objects."""
        line, end = self._main.replay(items_at(found.labels, found.length))
        return line, self.kernel.valuation.value_of(end, traits.viewer_of(self.root)), bool(end.is_over())

    def proof(self, found: Line) -> Result:
        """It is checked against the end of its line."""
        return proven_result(self._main, found, self.threads)

    def unsearched(self) -> Result:
        """A finished game is proven."""
        position, model, is_over = self.root, self.request.model, bool(self.root.is_over())
        result = result_of(
            self.kernel, [], position, self.threads, depth=0, proven=is_over and self.can_prove
        )
        if model is not None and not is_over:
            result = dataclasses.replace(result, value=model.evaluate(position, traits.viewer_of(position)))
        if is_over or position.turn == CHANCE:
            return result
        moves = self.request.moves or self._main.moves_of(position)
        move = moves[0]
        if "priority" in position.__anatomy__.hooks:
            move = max(moves, key=lambda each: contract.value_of(position, "priority", each))
        move = portable_move(position, move)
        return dataclasses.replace(result, move=move, line=[move])

    def move_labelled(self, label: int) -> Any:
        """It is one that any copy of the root can play."""
        return self._main.replay([label])[0][0]

    def is_decisive(self, score: int) -> bool:
        """An expectation never is."""
        return not self.kernel.is_averaged and self.kernel.scale.is_decisive(score)

    def value_of(self, score: int) -> Any:
        """It is an int if it is whole, but for an expectation."""
        kernel, model = self.kernel, self.request.model
        if kernel.is_averaged:
            return from_ordinal(score)
        value = kernel.scale.value(score)
        if model is not None:
            lead = model._value_of(int(value))
        else:
            lead = int(value) if value.denominator == 1 else float(value)
        return lead + kernel.valuation.even_estimate


def best_lines(runner: Runner) -> list[Line]:
    """The lines that a runner last reported. They lie in its heap, and last until its next call."""
    state = runner.worker.deepening
    return [Line.from_address(address) for address in items_at(state.best, state.line_count)]


def proven_result(runner: Runner, found: Line, threads: SearchThreads) -> Result:
    """The result of the prover's line. Wrong hooks can make a proof wrong, which its end often shows."""
    kernel, length, runner.has_root_candidates = runner.kernel, found.length, True
    if found.is_spelt_out:
        moves = items_at(found.moves, length)
        result = result_with(kernel, found.utility, length, moves, threads, depth=length, proven=True)
    else:
        line, end = runner.replay(items_at(found.labels, length))
        result = result_of(kernel, line, end, threads, depth=length, proven=True)
    least, most = kernel.scale.band(found.score)
    if abs(result.value) != math.inf and not least <= kernel.scale.finished(result._lead) <= most:
        proven = kernel.scale.value(found.score) + result._even
        if not (result._even and contract.is_about(proven, result.value)):
            cause = f"the proof gives {float(proven):g}, but its line ends in {result.value!r}"
            raise contract.contradiction(kernel.root, f"{contract.CONTRADICTION}: {cause}")
    return result
