"""The task that practice sets, and the conventions by which it is marked. Courses differ on several."""

from math import inf

from plywise.textbook.tracing.replay import Replay
from plywise.textbook.wording import ALPHA, BETA

_WITH_CUTS = "Give each inner node the value that it returns, and {} each branch that is skipped."
TASKS = {
    "alpha-beta": _WITH_CUTS,
    "negamax": _WITH_CUTS,
    "minimax": "Give each inner node its value.",
    "expectiminimax": "Give each inner node its value, as a fraction or to two decimals.",
}
"""The algorithms that need nothing but the leaves."""
_TIES = {
    False: f"A tie cuts: a node stops when v ≥ {BETA} or v ≤ {ALPHA}.",
    True: f"No cut on a tie: a node stops only when v > {BETA} or v < {ALPHA}.",
}
_RESULTS = {
    False: "Fail-soft: it returns the best value that it found.",
    True: f"Fail-hard: its result is clamped to its window, from {ALPHA} to {BETA}.",
}
_NEGAMAX = (
    "Negamax's numbers are for the player to move. The leaves are drawn as MAX sees them. "
    f"A tie cuts: a node stops when v ≥ {BETA}."
)


def task_of(replay: Replay, on_paper: bool = False) -> str:
    """What a student is to do. Children that the search sorts are drawn sorted."""
    marking = "cross out" if on_paper else "click or tap"
    order = "right to left" if replay.record.order == "right-to-left" else "left to right"
    return f"Run {replay.method.name} from {order}. {TASKS[replay.method.name].format(marking)}"


def rules_of(replay: Replay) -> str:
    """All else that decides the answers."""
    method = replay.method
    rules = {
        "alpha-beta": [_TIES[method.strict], _RESULTS[method.fail_hard]],
        "negamax": [_NEGAMAX, _RESULTS[False]],
    }.get(method.name, [])
    if method.depth != inf and not replay.record.is_game:
        rules.append(f"The search goes to depth {method.depth}.")
    return " ".join(rules)
