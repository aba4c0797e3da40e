"""A line of play as text."""

from collections.abc import Iterable
from typing import Any

from plywise.game.base import Game, copy_position, own_move, play_moves
from plywise.game.errors import IllegalMoveError, NotationError


def line_names(position: Game, line: Iterable[Any]) -> list[str]:
    """Each move of a line, as the position in which it is played writes it."""
    position, names = copy_position(position), []
    for move in line:
        names.append(str(position.format_move(move := own_move(position, move))))
        position.play(move)
    return names


def joined(names: list[str]) -> str:
    """Moves as `after_moves` reads them: with commas between them if their names hold spaces."""
    return (", " if any(" " in name for name in names) else " ").join(names)


def after_moves(position: Game, moves: str) -> Game:
    """Spaces part the moves. Where that fails commas do, as one move may be written `24/20 13/10`."""
    separators: dict[tuple[str, ...], str] = {}
    for parts, separator in ((moves.split(), " "), (moves.split(", "), ", "), (moves.split(","), ",")):
        separators.setdefault(tuple(filter(None, map(str.strip, parts))), separator)
    errors: list[NotationError] = []
    for texts, separator in separators.items():
        try:
            return play_moves(position, texts, separator)
        except NotationError as error:
            errors.append(error)
    raise IllegalMoveError(str(errors[min(", " in moves, len(errors) - 1)]))
