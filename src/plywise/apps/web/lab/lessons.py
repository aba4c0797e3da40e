"""Puts a search in the forms that the page wants: on the screen, and as a file to save."""

from typing import Any

from plywise.apps.web.lab import odds
from plywise.apps.web.lab.bodies import Query, Screen
from plywise.apps.web.lab.searching import search_for
from plywise.apps.web.lab.verdicts import verdict_on
from plywise.apps.web.menu import Rules
from plywise.game import NotationError, SettingError
from plywise.game.text import shorten
from plywise.textbook import Picture, Trace
from plywise.textbook.exercises import Sheet
from plywise.textbook.moments import Moment
from plywise.textbook.stepper.script import LEAVES_WITH_BOARDS, without_search
from plywise.textbook.stepper.statement import task_of
from plywise.textbook.trees.numerals import exact
from plywise.textbook.wording import number_text


def lesson_for(query: Query, rules: Rules | None) -> dict[str, Any]:
    """The stepper's script, with what the lab needs to edit a node or to go on from it."""
    trace, set_aside, max_leaves = search_for(query, rules)
    script = trace._script(max_leaves)
    if unfinished := _unfinished_odds(trace):
        script = without_search(script) | {"summary": f"{unfinished} The search waits until they do."}
    facts = _typed_facts if rules is None else _played_facts
    game = rules and {
        "title": rules.title,
        "depth": trace._record.depth,
        "verdict": verdict_on(trace, trace._featured),
        "played": trace._featured,
        "is_folded": len(script["nodes"]) < len(trace.nodes),
    }
    return {
        "script": script,
        "facts": {node["id"]: facts(trace, node["id"]) for node in script["nodes"]},
        "algorithm": trace.algorithm,
        "set_aside": set_aside,
        "game": game,
    }


def picture_for(screen: Screen, rules: Rules | None, form: str) -> str:
    """The text of a file that shows what the screen does."""
    trace, _, max_leaves = search_for(screen, rules)
    if unfinished := _unfinished_odds(trace):
        raise NotationError(unfinished)
    picture: Picture = _sheet_of(trace) if screen.mode == "practice" else Moment(trace, screen.step)
    max_leaves = max_leaves or (LEAVES_WITH_BOARDS if rules else None)
    return (picture.to_html if form == "html" else picture.to_svg)(max_leaves=max_leaves)


def _sheet_of(trace: Trace) -> Sheet:
    script = trace._script(None)
    if script["practice"] is None:
        raise SettingError("this search cannot be practised")
    return Sheet(
        trace,
        f"{task_of(trace._full_replay, on_paper=True)} {script['note']}".strip(),
        script["title"] or "Exercise",
    )


def _unfinished_odds(trace: Trace) -> str | None:
    """What is wrong at the first chance node whose probabilities do not sum to 1."""
    for node in () if trace._record.is_game else trace.nodes:
        tree = trace.position(node.id)
        if node.children and odds.is_unfinished(tree):
            total = number_text(odds.total_of(odds.odds_of(tree)))
            return f"The probabilities at {shorten(node.name)} sum to {total}, and must sum to 1."
    return None


def _typed_facts(trace: Trace, number: int) -> dict[str, Any]:
    tree, node = trace.position(number), trace.nodes[number]
    parent = tree if node.parent is None else trace.position(node.parent)
    is_outcome = node.probability is not None
    return {
        "name": tree.name or "",
        "value": "" if tree.value is None else str(tree.value),
        "player": (tree.player or "") if tree.children else None,
        "probability": number_text(exact(odds.odds_of(parent)[node.index])) if is_outcome else None,
        "may_take_rest": is_outcome and odds.is_unfinished(parent) and odds.rest_for(parent, node.index) >= 0,
        "may_scale": odds.is_unfinished(tree),
    }


def _played_facts(trace: Trace, number: int) -> dict[str, Any]:
    moves, node = list[str | None](), trace.nodes[number]
    while node.parent is not None:
        moves.insert(0, node.move)
        node = trace.nodes[node.parent]
    return {"moves": moves}
