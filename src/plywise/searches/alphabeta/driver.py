"""`search` and `solve` for two opponents.

`solve` uses the prover if play ends, the graph of positions if it repeats, and otherwise a search.
"""

import contextlib

from plywise.compiler.program import EntryPoint
from plywise.game import Game
from plywise.runtime.compiled.worker import LineTooLong
from plywise.runtime.kernel import Kernel
from plywise.runtime.limits import Limits
from plywise.runtime.runner import Runner
from plywise.searches.alphabeta.compiled.entry import search_by_alphabeta
from plywise.searches.alphabeta.compiled.proof_handover import HANDS_OVER_TO_PROVER
from plywise.searches.alphabeta.plan import allow_proofs, deepen
from plywise.searches.alphabeta.techniques import select
from plywise.searches.core.deepening import Deepening
from plywise.searches.core.engine_state import EngineState
from plywise.searches.core.last_resort import HAS_CLOCK, LAST_RESORT_NODES, solve_by_search
from plywise.searches.core.request import SEARCH_CALLS, SOLVE_CALLS, SearchRequest
from plywise.searches.core.result import Result
from plywise.searches.proof.compiled.state import Wandering
from plywise.searches.proof.compiled.targets import solve_root
from plywise.searches.proof.driver import prove_value, share_tracks
from plywise.searches.proof.each_move import prove_lines
from plywise.searches.proof.graph_driver import solve_with_cycles

PARTITION_SHARE = 0.5
"""Of a search's limits: what a proof by partition search may use."""


def search(request: SearchRequest, state: EngineState) -> Result:
    """Alpha-beta, ever deeper. A game that is made for partition search first has a try at a proof."""
    if proof := _proof_by_partition(request, state):
        return proof
    model, deepening = request.model, Deepening(request, state.threads, search_by_alphabeta)
    purpose = request.exact, request.selectivity, model and model._digest

    def job(kernel: Kernel) -> Result:
        runners = state.runners(kernel, purpose, request.endgames)
        share_tracks(runners)
        for runner in runners:
            set_up(runner, request)
            allow_proofs(runner.worker, request.position, deepening.has_depth, request.lines, request.moves)
        deepening.use(runners)
        return deepen(deepening)

    parameters = parameters_for(request.position)
    return state.run_job(request, entries_for(request), job, calls=SEARCH_CALLS, parameters=parameters)


def entries_for(request: SearchRequest) -> list[EntryPoint]:
    """The entry points of the program."""
    return [search_by_alphabeta, *request.beside_deepening]


def parameters_for(position: Game) -> frozenset[str]:
    """What the program has to be compiled with."""
    return frozenset([HANDS_OVER_TO_PROVER] if _knows_its_end(position) else [])


def set_up(runner: Runner, request: SearchRequest) -> None:
    """Fill in a worker for a request."""
    worker = runner.worker
    runner.aim(by_length=not request.exact, uses_candidates=not request.exact)
    select(runner, request.selectivity, request.model)
    worker.exact, worker.aids, worker.prunes = request.exact, int(request.aids), request.prunes
    worker.deepening.proof_margin = 2 if request.prunes else 1  # Pruning can hide a sooner end.


def _proof_by_partition(request: SearchRequest, state: EngineState) -> Result | None:
    if "outline" not in request.position.__anatomy__.hooks or request.exact or state.threads.limits.depth:
        return None
    with state.threads.until(PARTITION_SHARE), contextlib.suppress(LineTooLong):
        if (proof := prove_lines(request, lambda each: _prove(each, state))) and request.on_depth is not None:
            request.on_depth(proof)
        return proof
    return None


def solve(request: SearchRequest, state: EngineState) -> Result:
    """A proof, or a short search's result if a limit is reached."""
    position, tables = request.position, request.endgames
    if "draw_clock" in position.__anatomy__.hooks or (tables and tables.answers(position, state.interpreted)):
        return solve_by_search(search, request, state, True, HAS_CLOCK)

    def prove(each: SearchRequest) -> Result | None:
        try:
            return _prove(each, state)
        except LineTooLong:
            return solve_with_cycles(search, each, state)

    return prove_lines(request, prove) or search(request.as_search(False), state)


def _prove(request: SearchRequest, state: EngineState) -> Result | None:
    """The prover goes deep first, so where lines are long it can miss a short forced win for ever.

    With no limit, a proof that is taking long on such lines makes way once for a search.
    """
    position, threads = request.position, state.threads

    def attempt(is_patient: bool) -> Result | None:
        def job(kernel: Kernel) -> Result | None:
            runners = state.runners(kernel, "solve", request.endgames)
            runners[0].worker.patience = 0 if is_patient else LAST_RESORT_NODES[kernel.compiled] // 20
            return prove_value(runners, threads, request.guess)

        entries = [solve_root, *request.probes]
        return state.run_job(request, entries, job, calls=SOLVE_CALLS)

    try:
        return attempt(threads.limits != Limits() or _knows_its_end(position))
    except Wandering:
        limits = Limits(nodes=2 * threads.nodes)
    with threads.within(limits):
        result = search(request.as_search(False), state)
    return result if result.proven or threads.is_stopped else attempt(True)


def _knows_its_end(position: Game) -> bool:
    """Whether a game says how near its end is, and a search can hand it over to the prover."""
    hooks = position.__anatomy__.hooks
    return "remaining" in hooks and hooks.isdisjoint(("draw_clock", "outline"))
