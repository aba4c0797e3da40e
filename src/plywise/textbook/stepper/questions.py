"""What a student who works a tree by hand should write, in the order in which the search decides it."""

import hashlib
from typing import Any

from plywise.game.text import shorten
from plywise.textbook.stepper.statement import TASKS, rules_of, task_of
from plywise.textbook.tracing.data import Step, TraceNode
from plywise.textbook.tracing.replay import Replay
from plywise.textbook.wording import RELATIONS, number_text, player_text, window_text

_MEANINGS = {"exact": "exact", "lower": "only a lower bound", "upper": "only an upper bound"}


def practice_of(replay: Replay) -> dict[str, Any] | None:
    """The task and its questions. Each names its step, and says what to tell a student who gets it wrong."""
    if replay.method.name not in TASKS or len(replay.nodes) == 1:
        return None
    questions: list[dict[str, Any]] = []
    latest: dict[int, Step] = {}
    entries = {step.node: step for step in replay.steps if step.kind == "enter"}
    for number, step in enumerate(replay.steps, 1):
        node = replay.nodes[step.node]
        asked = {"step": number, "node": node.id}
        if step.kind in ("enter", "evaluate") and node.parent is not None:
            why = _why_searched(node, replay.nodes[node.parent], latest[node.parent])
            questions.append({**asked, "kind": "searched", "why": why})
        elif step.kind == "cut":
            questions.append({**asked, "kind": "cut", "skipped": list(step.skipped), "why": step.text})
        elif step.kind == "return":
            answer = {"value": _for_javascript(step.value), "relations": _relations(step, entries[node.id])}
            questions.append({**asked, **answer, "kind": "value", "why": _why_returned(replay, node, step)})
        latest[node.id] = step
    return {"task": task_of(replay), "key": _key_of(replay), "questions": questions}


def without_reasons(practice: dict[str, Any]) -> dict[str, Any]:
    """Only as much of the practice as marking needs."""
    untold = {"why": "", "step": None}
    return practice | {"questions": [question | untold for question in practice["questions"]]}


def _key_of(replay: Replay) -> str:
    """The name under which a browser keeps the answers. It changes with the tree and with the rules."""
    tree = [
        (node.parent, node.player, node.probability, node.is_leaf and node.value) for node in replay.nodes
    ]
    return hashlib.sha256(ascii([tree, task_of(replay), rules_of(replay)]).encode()).hexdigest()[:16]


def _why_searched(node: TraceNode, parent: TraceNode, before: Step) -> str:
    opening = f"{_name(node)} is not skipped"
    if before.alpha is None:
        return f"{opening}: this algorithm reads every leaf."
    if before.kind == "enter":
        return f"{opening}: a cut at {_name(parent)} needs a value, and this is the first child searched."
    alpha, beta, value = map(number_text, (before.alpha, before.beta, before.value))
    return f"{opening}: {_name(parent)} has v={value} with {window_text(alpha, beta)}, which makes no cut."


def _why_returned(replay: Replay, node: TraceNode, step: Step) -> str:
    searched = [replay.nodes[child] for child in node.children if not replay.nodes[child].is_skipped]
    if node.player == "chance":
        how = "the mean of its outcomes, weighted by their probabilities"
    elif all(child.value != node.value for child in searched):
        how = "the end of its window, since fail-hard search clamps what it finds"
    else:
        how = f"the best for {player_text(node.player)} of the children that were searched"
    return (
        f"{_name(node)} returns {number_text(step.value)}: {how}. It is {_MEANINGS[step.bound or 'exact']}."
    )


def _relations(step: Step, entry: Step) -> list[str]:
    """The relations that a student may write: what the leaves prove, or what the window alone says."""
    bounds = [step.bound or "exact"]
    if entry.alpha is not None:
        bounds += ["upper"] if step.value <= entry.alpha else []
        bounds += ["lower"] if step.value >= entry.beta else []
    return [RELATIONS[bound] for bound in dict.fromkeys(bounds)]


def _for_javascript(value: Any) -> str:
    """Text that `Number` reads, since JSON has no infinity."""
    return repr(value).replace("inf", "Infinity")


def _name(node: TraceNode) -> str:
    return shorten(node.name, 80)
