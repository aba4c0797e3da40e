"""Draws a position in the terminal."""

from rich.console import Group, RenderableType
from rich.text import Text

from plywise.apps.cli import terminal
from plywise.game import CHANCE, Game
from plywise.game.drawing.characters import Typist, player_style
from plywise.game.drawing.pictures import picture_of
from plywise.game.views import picture_for


def board_of(position: Game, player: int | None = None) -> RenderableType:
    """The position's picture. For a `player`, it has only what that player may see."""
    picture = picture_of(position) if player is None else picture_for(position, player)
    screen = terminal.out()
    has_colours = screen.color_system is not None and not screen.no_color
    return Typist(screen.width, terminal.can_show, has_colours).shown(picture) or Group()


def player_name(player: int) -> Text:
    """`player 0`, in that player's colour."""
    return Text("chance", "bold") if player == CHANCE else Text(f"player {int(player)}", player_style(player))
