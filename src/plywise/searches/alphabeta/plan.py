"""What is decided around a run of alpha-beta. This is a plan: see `core/plans.py`."""

import math
from typing import Any

from plywise.compiler.native import has_hook
from plywise.runtime.compiled.worker import NO_LIMIT
from plywise.searches.alphabeta.compiled.proof_handover import REACH
from plywise.searches.alphabeta.compiled.short_wins import switch_to_full_width
from plywise.searches.alphabeta.compiled.state import AlphaBetaWorker
from plywise.searches.core.reports import Reports
from plywise.searches.core.result import Result

SPARED_NODES = 10_000
"""Once the time is up, quiescence at depth 1 may go on until it has played this many moves."""


def allow_proofs(
    worker: AlphaBetaWorker, root: Any, has_depth: bool, lines: int, moves: list[Any] | None
) -> None:
    """Near the end of a game, the prover may take over a search for the one best move at any depth."""
    worker.first_proof_depth = NO_LIMIT
    is_plain = not (worker.exact or has_depth) and lines == 1 and moves is None
    if has_hook(root, "remaining") and is_plain and not root.is_over():
        worker.first_proof_depth = math.ceil(root.remaining()) - REACH


def deepen(search: Reports) -> Result:
    """Search ever deeper. If there is no time for all the forcing lines of depth 1, do without them."""
    quiesces = search.worker.quiescence
    search.run(SPARED_NODES if quiesces else NO_LIMIT)
    if search.best is None and quiesces:
        switch_to_full_width(search.worker)
        search.run(NO_LIMIT, is_alone=True)
    return search.answer(takes_leader=bool(search.worker.prunes))
