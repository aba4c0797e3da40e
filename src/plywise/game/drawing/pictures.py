"""Descriptions of a position that any front end can show: from the `draw` hook, or from the fields."""

from typing import Any

from plywise.game.breaches import breach
from plywise.game.drawing.layout.games import has_own_text, laid_out
from plywise.game.drawing.parts import Part
from plywise.game.drawing.reading import PartError, read
from plywise.game.wording import player_name


def picture_of(position: Any, nearest: int = 0) -> Part:
    """The `draw` hook's picture, or else the game's own `__str__`, or else a layout of the fields.

    A layout with two sides has that of the player `nearest` at the bottom.
    """
    if "draw" in position.__anatomy__.hooks:
        return hooks_picture(position, "draw", position.draw())
    if has_own_text(position):
        return f"{position}\n"
    return read(laid_out(position, nearest=nearest))


def picture_text(position: Any) -> str:
    """The picture of a `position` as a terminal shows it, without colours.

    A game that says `__str__ = picture_text` prints as it is drawn.
    """
    from plywise.game.drawing.characters import plain_text

    return plain_text(picture_of(position))


def hooks_picture(position: Any, hook: str, drawn: Any) -> Part:
    """What a hook has `drawn`, once it has been read. An error in it is blamed on the hook."""
    try:
        if isinstance(drawn, list | tuple) and not drawn:
            raise PartError(drawn, "there is nothing to draw")
        return read(drawn)
    except PartError as error:
        raise breach(position, hook, f"{hook}() returned {error}") from None


def sides_of(position: Any) -> tuple[str, ...]:
    """The names of the players, which may give them their colours."""
    return tuple(player_name(position, player) for player in range(position.players))
