"""All that the page is told of a sitting. Where information is hidden, it is the person's own view."""

import functools
import itertools
from collections.abc import Iterable
from typing import Any

from plywise.apps.web.play.boards import board_for
from plywise.apps.web.play.outcomes import outcome_of, sides_of, teams_of
from plywise.apps.web.play.replay import REMEMBERED, Moment, Replay
from plywise.apps.web.play.saving import texts_of
from plywise.apps.web.play.sitting import Shown
from plywise.formats.records import reread
from plywise.game import CHANCE
from plywise.game.views import told
from plywise.rules import contract, traits
from plywise.rules.traits import Trait


def shown(replay: Replay, notes: Iterable[str] = ()) -> Shown:
    """The view of a replay, once chance has had its turn."""
    replay.pass_chance()
    sitting, position = replay.sitting, replay.now.position
    board, is_over = board_for(position), bool(position.is_over())
    moves = replay.now.moves if replay.is_persons_turn(replay.ply) else []
    view = {
        "board": board.name,
        "sides": sides_of(position),
        "teams": teams_of(position),
        "seat": sitting.seat,
        "isHidden": replay.is_hidden,
        "turn": None if is_over else contract.turn_of(position),
        "isPaused": replay.is_paused,
        "outcome": outcome_of(position) if is_over else None,
        "marking": sitting.marking._asdict() if is_over and sitting.marking else None,
        "scene": board.scene(position, sitting.seat or 0, moves),
        "moves": [{"name": str(position.format_move(m)), "label": board.label(position, m)} for m in moves],
        "notes": [*notes, *_barred_moves(replay)],
        "texts": texts_of(replay),
    }
    return Shown(
        sitting, view | (_as_told(replay) if replay.is_hidden else _in_full(replay)), replay.has_branched
    )


def _barred_moves(replay: Replay) -> list[str]:
    if replay.barred is None:
        return []
    name = "" if replay.is_hidden else f" ({replay.sitting.steps[replay.barred].name})"
    return [
        f"The rules no longer allow move {replay.barred + 1}{name}, so the board stands before it. "
        "The whole game comes back once they do. If you play on from here, it stays in Earlier games."
    ]


def _as_told(replay: Replay) -> dict[str, Any]:
    """The history as the person was told it, in a game with hidden information. It has no undo and no lab."""
    history = []
    for before, moment in zip(replay.moments, replay.moments[1:], strict=False):
        player, label = int(before.position.turn), _told(before, moment, replay.sitting.seat)
        if label is not None or player != CHANCE:
            history.append({"player": player, "label": label or "(unseen)"})
    return {"history": history, "ply": len(history), "undo": None, "redo": None, "lab": None}


def _in_full(replay: Replay) -> dict[str, Any]:
    moments, ply, last = replay.moments, replay.ply, len(replay.moments) - 1
    history = [
        {"player": int(before.position.turn), "name": moment.name} | _described(before, moment)
        for before, moment in itertools.pairwise(moments)
    ]
    turns = list(filter(replay.is_persons_turn, range(last)))
    undo = max((turn for turn in turns if turn < ply), default=None)
    redo = min((turn for turn in (*turns, last) if turn > ply), default=None)
    return {"history": history, "ply": ply, "undo": undo, "redo": redo, "lab": _for_the_lab(replay)}


def _for_the_lab(replay: Replay) -> dict[str, str] | None:
    """The start position for a link to the tree lab, or None if the lab cannot show this game."""
    start, game = replay.moments[0].position, replay.sitting.rules.game()
    if traits.objection(start, Trait.CHANCE):
        return None
    if start == game():
        return {}
    return {"position": start.notation()} if type(start) is game and reread(start) == start else None


@functools.lru_cache(maxsize=REMEMBERED)
def _told(before: Moment, moment: Moment, seat: int) -> str | None:
    return told(before.position, moment.move, seat)


@functools.lru_cache(maxsize=REMEMBERED)
def _described(before: Moment, moment: Moment) -> dict[str, str | None]:
    board, position, move = board_for(before.position), before.position, moment.move
    return {"label": board.label(position, move), "news": board.news(position, move)}
