"""All that the stepper needs of a trace, as JSON's types."""

import re
from collections.abc import Sequence
from typing import Any

from plywise.game.drawing.svg import diagram_of
from plywise.game.text import shorten
from plywise.textbook.pictures.figure import Figure, Spot
from plywise.textbook.pictures.layout import NOTE_SIZE, VALUE_SIZE, width_of
from plywise.textbook.problems.place import path_to
from plywise.textbook.stepper.frames import Frame, frames_of
from plywise.textbook.stepper.questions import practice_of
from plywise.textbook.stepper.stage import stage_of, thumbnail_size
from plywise.textbook.stepper.statement import rules_of
from plywise.textbook.tracing.listing import listing_of
from plywise.textbook.tracing.record import Recorded
from plywise.textbook.tracing.replay import Replay
from plywise.textbook.wording import number_text

LEAVES_WITH_BOARDS, SIBLINGS = 100, 40
ROOM_TO_ANSWER = "≤ 000"


def script_of(
    replay: Replay, sources: Sequence[Recorded], figure: Figure, evaluated: int, saved: int | None
) -> dict[str, Any]:
    """The nodes that `figure` has room for, with their steps. The two counts are of the search's leaves."""
    is_game = replay.record.is_game
    spots = {spot.node: spot for spot in figure.root.walk() if spot.node is not None}
    frames = frames_of(replay, spots)
    nodes = [_described(replay, sources[node], spot) for node, spot in spots.items()]
    searched = [node for node, spot in spots.items() if not spot.is_skipped]
    boards = {node: diagram_of(sources[node].subject()) for node in searched if is_game}
    for node, board in boards.items():
        spots[node].board_size = thumbnail_size(board)
    _make_room(spots, nodes, frames, is_game)
    is_whole = not is_game and len(spots) == len(replay.nodes)
    return {
        "title": shorten(figure.title or "", 200),
        "summary": figure.summary,
        "note": rules_of(replay),
        "evaluated": evaluated,
        "leaves": None if saved is None else evaluated + saved,
        "listing": list(listing_of(replay.method.function).lines),
        "stage": stage_of(figure, boards),
        "nodes": nodes,
        "frames": [vars(frame) for frame in frames],
        "practice": practice_of(replay) if is_whole else None,
        "mode": "watch",
        "step": 0,
    }


def without_search(script: dict[str, Any]) -> dict[str, Any]:
    """A script with only its tree: there are no steps to watch, and nothing says how they would end."""
    nodes = [node | {"is_principal": False} for node in script["nodes"]]
    return script | {"summary": "", "evaluated": 0, "nodes": nodes, "frames": [], "practice": None}


def _described(replay: Replay, source: Recorded, spot: Spot) -> dict[str, Any]:
    """A node of the script. Until the search gets there, `caption` shows what was typed, if anything."""
    node = replay.nodes[source.id]
    typed = None if replay.record.is_game else source.subject().value
    caption = "" if typed is None else shorten(number_text(typed), 30)
    return {
        "id": node.id,
        "parent": node.parent,
        "path": path_to(source),
        "name": shorten(node.name, 80),
        "form": spot.form,
        "caption": f"≈ {caption}" if caption and spot.form != "leaf" else caption,
        "is_principal": node.is_principal,
    }


def _make_room(
    spots: dict[int, Spot], nodes: Sequence[dict[str, Any]], frames: Sequence[Frame], is_game: bool
) -> None:
    """Give all inner nodes the widest words that any will show, so that the layout gives no answer away.

    A game has no practice, and needs the room for its boards.
    """
    captions = {node["id"]: [node["caption"] or "0"] for node in nodes}
    for frame in frames:
        captions[frame.node].append(frame.caption)
    inner = [text for node, spot in spots.items() if spot.form != "leaf" for text in captions[node]]
    caption = _masked(_widest([ROOM_TO_ANSWER, *inner], VALUE_SIZE))
    window = _masked(_widest([frame.window for frame in frames], NOTE_SIZE))
    for node, spot in spots.items():
        is_leaf = spot.form == "leaf"
        spot.caption = _widest(captions[node], VALUE_SIZE) if is_leaf else caption
        spot.window = "" if is_leaf else window
        if is_game and spot.is_skipped:
            spot.caption = spot.window = ""
        spot.is_skipped = spot.is_principal = spot.is_deep = False
        spot.reason = "Any edge may get a cut mark."


def _widest(texts: Sequence[str], size: float) -> str:
    return max(dict.fromkeys(texts), key=lambda text: width_of(text, size))


def _masked(text: str) -> str:
    return re.sub(r"\d", "0", text)
