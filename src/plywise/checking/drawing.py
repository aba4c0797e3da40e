"""Checks that a position can be drawn, and that the `clicks` hook names spots of its picture."""

import random
from typing import Any

from plywise.checking.report import Flaw
from plywise.checking.state import place_of_method
from plywise.game import CHANCE, Random
from plywise.game.base import copy_position, legal_moves
from plywise.game.clicks import routes_of
from plywise.game.drawing.geometry.scene import drawings_of, scene_of, spot_names
from plywise.game.drawing.layout.games import has_own_text
from plywise.game.drawing.pictures import picture_of
from plywise.game.views import picture_for

MOST_MOVES = 200
"""Of more moves than this, a sample is checked."""


def check_picture(position: Any) -> None:
    """Raise any error that the game's own drawing or text would."""
    if "draw" in position.__anatomy__.hooks or has_own_text(position):
        scene_of(picture_of(copy_position(position)))


def check_clicks(position: Any, choices: random.Random) -> None:
    """Each spot is in just one part of the mover's picture, and does not depend on what is hidden."""
    hooks = position.__anatomy__.hooks
    if "clicks" not in hooks or position.turn == CHANCE or position.is_over():
        return
    position, place = copy_position(position), place_of_method(position, "clicks")
    moves, scene = legal_moves(position), scene_of(picture_for(position, position.turn))
    moves = choices.sample(moves, min(len(moves), MOST_MOVES))
    routes = routes_of(position, moves, spot_names(scene))
    for name in sorted(routes.used):
        if sum(name in spot_names(drawing) for drawing in drawings_of(scene)) > 1:
            message = f"clicks() gives the spot {name!r}, which is in several parts: give each part a name"
            raise Flaw("clicks", message, place)
    if "sample" in hooks:
        position.sample(position.turn, Random(choices.getrandbits(62)))
        again = routes_of(position, moves, spot_names(scene))
        if again != routes:
            raise Flaw("clicks", "clicks() depends on what the player to move cannot see", place)
