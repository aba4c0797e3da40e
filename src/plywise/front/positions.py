"""The position that `--position` and `--moves` describe, and moves as text."""

from collections.abc import Iterable
from typing import Any

from plywise.game import Game, IllegalMoveError, NotationError, RulesError
from plywise.game.base import copy_position, legal_moves, play_moves


def position_from(game: type[Game], text: str | None = None, moves: str | None = None) -> Game:
    """The start, or the position that `text` describes, after `moves`."""
    position = game() if text is None else game.parse(text.strip())
    if not isinstance(position, Game):
        raise RulesError(f"{game.__name__}.parse returned {position!r}: return the position")
    if type(position) in game.__mro__[1:]:
        raise RulesError(
            f"{game.__name__}.parse names a class, so --set and subclasses are lost: call cls(...)"
        )
    return _after_moves(position, moves) if moves else position


def move_names(position: Game) -> list[str]:
    """The legal moves."""
    return [str(position.format_move(move)) for move in legal_moves(position)]


def line_names(position: Game, line: Iterable[Any]) -> list[str]:
    """Each move of a line, as the position in which it is played writes it."""
    position, names = copy_position(position), []
    for move in line:
        names.append(str(position.format_move(move)))
        position.play(move)
    return names


def joined(names: list[str]) -> str:
    """Moves as `--moves` reads them: with commas between them if their names hold spaces."""
    return (", " if any(" " in name for name in names) else " ").join(names)


def _after_moves(position: Game, moves: str) -> Game:
    """Spaces part the moves. Where that fails commas do, as one move may be written `24/20 13/10`."""
    readings = [moves.split(), moves.split(", "), moves.split(",")]
    errors: list[NotationError] = []
    for texts in dict.fromkeys(tuple(filter(None, map(str.strip, texts))) for texts in readings):
        try:
            return play_moves(position, texts)
        except NotationError as error:
            errors.append(error)
    raise IllegalMoveError(f"--moves: {errors[min(', ' in moves, len(errors) - 1)]}")
