"""What the person can do with a sitting, other than have the engine think."""

import dataclasses
from http import HTTPStatus
from typing import Any

from plywise.apps.common.failures import describe
from plywise.apps.web.play.discretion import discreetly
from plywise.apps.web.play.replay import Replay
from plywise.apps.web.play.sitting import Marking, Shown, Sitting
from plywise.apps.web.play.views import shown
from plywise.apps.web.refusals import Refusal
from plywise.game import CHANCE
from plywise.game.base import is_legal
from plywise.game.views import has_hidden_information
from plywise.games.go import Go


def look(sitting: Sitting) -> Shown:
    """The sitting under the rules as they are now. If they no longer have its seat, it gets the first."""
    with discreetly(sitting.rules):
        start = sitting.rules.position()
        is_everyone = sitting.seat is None and not has_hidden_information(start)
        if not is_everyone and sitting.seat not in range(start.players):
            sitting = dataclasses.replace(sitting, seat=0)
        return shown(Replay(sitting))


def change_seat(sitting: Sitting, seat: int | None) -> Shown:
    """The same game from another seat, or else a new game, if that would show what is hidden."""
    if has_hidden_information(sitting.rules.position()):
        return look(Sitting(sitting.rules, seat))
    return look(dataclasses.replace(sitting, seat=seat))


def play(sitting: Sitting, choice: int | str) -> Shown:
    """The person's move: by its place among the legal ones, or as it was typed."""
    with discreetly(sitting.rules):
        replay = Replay(sitting)
        check_turn(replay, is_persons=True)
        if isinstance(choice, int) and choice not in range(len(replay.now.moves)):
            raise Refusal("there is no such move")
        replay.play(replay.now.moves[choice] if isinstance(choice, int) else _typed(replay, choice))
        return shown(replay)


def go_to(sitting: Sitting, ply: int) -> Shown:
    """Take moves back, or make them again."""
    if has_hidden_information(sitting.rules.position()):
        raise Refusal("there is no undo in a game with hidden information: you would know too much")
    return look(dataclasses.replace(sitting, ply=min(ply, len(sitting.steps))))


def mark(sitting: Sitting, marking: Marking) -> Shown:
    """Keep the players' own count, which a saved record then has as its result."""
    with discreetly(sitting.rules):
        replay = Replay(dataclasses.replace(sitting, marking=marking))
        if not (isinstance(replay.now.position, Go) and replay.now.position.is_over()):
            raise Refusal("stones are marked only at the end of a game of Go")
        return shown(replay)


def check_turn(replay: Replay, is_persons: bool) -> None:
    """Refuse a request that is for another player's turn."""
    if not replay.now.moves:
        raise Refusal("the game is over", HTTPStatus.CONFLICT)
    if replay.now.position.turn == CHANCE or replay.is_persons_turn(replay.ply) != is_persons:
        raise Refusal(f"it is not {'your' if is_persons else 'its'} turn", HTTPStatus.CONFLICT)


def _typed(replay: Replay, text: str) -> Any:
    problem = f"{text!r} is not a legal move"
    try:
        if is_legal(replay.now.position, move := replay.now.position.parse_move(text)):
            return move
    except (ValueError, LookupError) as error:  # A game's own `parse_move` may meet a typo with either.
        problem = problem if replay.is_hidden else describe(error)
    raise Refusal(problem)
