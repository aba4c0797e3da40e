"""The state of alpha-beta."""

from typing import Annotated

from plywise.compiler.native import Buffer, Record, Room
from plywise.rules.contract import MAX_MOVES
from plywise.runtime.compiled.score import Score
from plywise.runtime.compiled.worker import MAX_PLY
from plywise.searches.core.probcut import MAX_PROBCUT_DEPTH
from plywise.searches.proof.compiled.state import ProofWorker


class Fit(Record):
    """How a shallow search predicts one of some depth, for ProbCut."""

    is_known: bool
    plies_saved: int
    slope: float
    offset: float
    margin: float


class Tuning(Record):
    """The numbers of `Selectivity`. A margin is a multiple of `futility`, so it has no units."""

    reverse_futility_margin: float
    razor_margin: float
    quiet_margin: float
    exchange_margin: float
    delta_margin: float
    null_move_margin: float
    singular_margin: float
    double_extension_margin: float
    reduction_base: float
    reduction_divisor: float
    history_divisor: float
    null_move_base: float
    null_move_divisor: float
    late_move_scale: float
    aspiration_scale: float
    policy_weight: float
    policy_depth: float
    correction_weight: float
    swing_weight: float


class AlphaBetaWorker(ProofWorker):
    """One thread of alpha-beta. It has the prover's state too, since it hands over near the end of a game."""

    # The techniques of `Selectivity`. `short_wins.py` switches them off for a while.
    quiescence: bool
    extensions: bool
    null_move: bool
    reductions: bool
    futility: float
    uses_probcut: bool
    needs_standing: bool
    """Whether any of them needs `standing`, the evaluation of each position on the line."""

    tuning: Tuning
    aids: int
    """The bits of `ordering.Aid`. Only a study switches any off."""
    probcut: Annotated[Buffer[Fit], Room((MAX_PROBCUT_DEPTH + 1) * len(Fit.kinds))]
    """The fit for each depth."""
    standing: Annotated[Buffer[Score], Room(2 * (MAX_PLY + 1), is_zeroed=True)]
    logits: Annotated[Buffer[float], Room(MAX_MOVES)]
    """See `policy_order.py`."""
    quiet_codes: Annotated[Buffer[int], Room(MAX_PLY + 1, is_zeroed=True)]
    """The code of the move in hand at each ply, or `NO_MOVE` unless it is quiet."""
    verifying: int
    """The ply at which a null move's cut-off is being checked."""
    expects_cut: bool
    """Whether the next position to be searched is likely to cut off."""
    plies_saved: int
    """By how much the move to the next position to be searched has been reduced."""
    left_out: int
    """The index of a move that the next position to be searched must do without. See `singular.py`."""

    # What goes on between depths.
    recent_scores: Buffer[Score]
    """See `aspiration.py`."""
    prunes: bool
    """Whether the techniques may leave out moves that minimax would try, and so hide a short win."""
    ruled_out: int
    """No win is this short."""
    first_proof_depth: int
    proof_nodes: int
    """See `proof_handover.py`."""
