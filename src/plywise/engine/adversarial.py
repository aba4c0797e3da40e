"""`search` and `solve` for two players with opposite aims, no chance and nothing hidden."""

import functools
from collections.abc import Callable
from typing import Any

from plywise.engine import endgame, root, solving
from plywise.engine.alphabeta import search_root
from plywise.engine.deepening import Deepening
from plywise.engine.graph import solve_graph
from plywise.engine.learned.choice import model_for
from plywise.engine.limits import Limits
from plywise.engine.prover import prove_root, trace_line
from plywise.engine.question import SEARCH_CALLS, SOLVE_CALLS, Question
from plywise.engine.repetition import report_key
from plywise.engine.result import Result
from plywise.engine.running.crew import Crew
from plywise.engine.running.fallback import run_job
from plywise.engine.running.kernel import Kernel
from plywise.engine.tablebases.probing import look_up_root
from plywise.engine.tablebases.sources import answers
from plywise.engine.worker import MAX_PLY, LineTooLong, TooManyPositions, Wandering
from plywise.engine.workshop import Workshop
from plywise.game import Game, LimitError

LAST_RESORT_NODES = {True: 20_000_000, False: 200_000}
"""For a game too large to list, compiled or not: the nodes in which to look for a forced win."""


def search(question: Question, workshop: Workshop) -> Result:
    """Alpha-beta, ever deeper."""
    model, deepening = question.model, Deepening(question, workshop.crew)
    purpose = question.exact, question.selectivity, model and model._digest
    provers = [prove_root, trace_line] if endgame.is_solvable(question.position) else []
    return run_job(
        question.position,
        [search_root, report_key, *provers, *_probes(workshop)],
        lambda kernel: deepening.run(kernel, workshop.runners(kernel, purpose)),
        calls=SEARCH_CALLS,
        interpreted=workshop.interpreted,
        inputs=None if model is None else model._inputs,
    )


def solve(question: Question, workshop: Workshop) -> Result:
    """A proof, or a short search's result if a limit is reached."""
    position = question.position
    if "draw_clock" in position.__anatomy__.hooks or answers(
        workshop.endgames, position, workshop.interpreted
    ):
        return _solve_by_search(position, workshop, True, "its draws depend on the moves played")
    try:
        result = _prove(position, workshop)
    except LineTooLong:
        result = _solve_with_cycles(position, workshop)
    return result or _search_as_usual(position, workshop)


def _prove(position: Game, workshop: Workshop) -> Result | None:
    """The prover goes deep first, so where lines are long it can miss a short forced win for ever.

    With no limit, a proof that is taking long on such lines makes way once for a search.
    """
    crew = workshop.crew

    def attempt(is_patient: bool) -> Result | None:
        def job(kernel: Kernel) -> Result | None:
            runners = workshop.runners(kernel, "solve")
            runners[0].worker.patience = 0 if is_patient else LAST_RESORT_NODES[kernel.compiled] // 20
            return solving.prove_value(kernel, runners, crew)

        entries = [prove_root, trace_line, *_probes(workshop)]
        return run_job(position, entries, job, calls=SOLVE_CALLS, interpreted=workshop.interpreted)

    try:
        return attempt(crew.limits != Limits() or endgame.is_solvable(position))
    except Wandering:
        crew.limits = Limits(nodes=2 * crew.nodes)
    try:
        result = _search_as_usual(position, workshop)
    finally:
        crew.limits = Limits()
    return result if result.proven or crew.is_stopped else attempt(True)


def _solve_with_cycles(position: Game, workshop: Workshop) -> Result | None:
    kernels: list[Kernel] = []

    def by_graph(kernel: Kernel) -> Result | None:
        kernels.append(kernel)
        return solving.solve_by_graph(kernel, workshop.crew)

    try:
        return run_job(
            position, [solve_graph], by_graph, calls=(), interpreted=workshop.interpreted, wide=True
        )
    except TooManyPositions:
        positions = f"{solving.graph_capacity(kernels[-1]):,} positions"
    cause = f"its play repeats or lasts over {MAX_PLY} moves, it has over {positions}"
    return _solve_by_search(position, workshop, kernels[-1].compiled, cause)


def _solve_by_search(position: Game, workshop: Workshop, compiled: bool, cause: str) -> Result:
    return last_resort(
        position, functools.partial(_search_as_usual, position, workshop), workshop.crew, compiled, cause
    )


def last_resort(
    position: Game, search: Callable[[bool], Result], crew: Crew, compiled: bool, cause: str
) -> Result:
    """For a game that has no end to search to. A forced win can still be proven.

    `search` is told whether to be exact. It is if every line repeats, since only then do the rules end it.
    """
    is_unlimited = crew.limits == Limits()
    if is_unlimited:
        crew.limits = Limits(nodes=crew.nodes + LAST_RESORT_NODES[compiled])
    result = search(False)
    if not result.proven and result.depth == MAX_PLY and "draw_clock" in position.__anatomy__.hooks:
        result = exact if (exact := search(True)).proven else result
    if result.proven or not is_unlimited or crew.is_stopped:
        return result
    raise LimitError(
        f"{type(position).__name__} cannot be solved: {cause}, and neither side forces the best result "
        f"within {result.depth} moves. Give a limit to search for longer"
    )


def _search_as_usual(position: Game, workshop: Workshop, exact: bool = False) -> Result:
    selectivity = root.selectivity_for(position, exact, {})
    return search(Question(position, selectivity, exact, model=model_for(position, None, exact)), workshop)


def _probes(workshop: Workshop) -> list[Callable[[Any], None]]:
    return [look_up_root] if workshop.endgames else []
