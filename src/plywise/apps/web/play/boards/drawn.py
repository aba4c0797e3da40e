"""Any game, as its picture has it. The page is sent shapes, and the clicks that make each move."""

import dataclasses
import re
from typing import Any

from plywise.apps.web.play.boards.base import Board, Scene
from plywise.game.base import has_own_notation
from plywise.game.clicks import routes_of
from plywise.game.drawing.geometry.marks import Drawing, Mark, Spot
from plywise.game.drawing.geometry.scene import Group, flattened, scene_of, spot_names
from plywise.game.drawing.layout.games import description, picked_face
from plywise.game.drawing.paints import attributes_of, colour_of
from plywise.game.drawing.parts import Amount
from plywise.game.drawing.pictures import sides_of
from plywise.game.drawing.spots import parts_in
from plywise.game.text import printable
from plywise.game.views import has_hidden_information, picture_to_click


class DrawnBoard(Board):
    def label(self, position: Any, move: Any) -> str:
        """A game with no words of its own for a move gets those that its rules use."""
        label, hooks = super().label(position, move), position.__anatomy__.hooks
        if "move_label" in hooks or has_own_notation(position) or label != position.format_move(move):
            return label
        viewer = position.turn if has_hidden_information(position) else None
        is_laid_out = position.turn >= 0 and hooks.isdisjoint(("draw", "draw_observation"))
        return (is_laid_out and picked_face(position, viewer, move)) or description(position, move) or label

    def scene(self, position: Any, viewer: int, moves: list[Any]) -> Scene:
        picture, writer = picture_to_click(position, viewer), _Writer(sides_of(position))
        shapes = scene_of(picture)
        routes = routes_of(position, moves, spot_names(shapes))
        amounts = [part for part in parts_in(picture) if isinstance(part, Amount)] + routes.amounts
        return {
            "picture": writer.scene(shapes),
            "routes": routes.of_moves,
            "choices": {
                name: {"label": label, "picture": part and writer.scene(flattened(scene_of(part)))}
                for name, (label, part) in routes.choices.items()
            },
            "amounts": [dataclasses.asdict(amount) for amount in dict.fromkeys(amounts)] if moves else [],
        }


@dataclasses.dataclass(frozen=True)
class _Writer:
    """Writes shapes as JSON, in the colours and with the names of a game's `sides`."""

    sides: tuple[str, ...]

    def scene(self, scene: Group | Drawing) -> Scene:
        if isinstance(scene, Group):
            return vars(scene) | {"children": list(map(self.scene, scene.children))}
        marks = {"ground": self._marks(scene.ground), "spots": list(map(self._spot, scene.spots))}
        return vars(scene) | marks | {"kind": "drawing"}

    def _spot(self, spot: Spot) -> Scene:
        title = re.sub(r"\{(\d+)\}", self._side, spot.title)
        return vars(spot) | {"title": title, "figure": self._marks(spot.figure)}

    def _side(self, found: re.Match[str]) -> str:
        player = int(found[1])
        return self.sides[player] if player < len(self.sides) else f"Player {player}"

    def _marks(self, marks: list[Mark]) -> list[Any]:
        """Each is `[tag, attributes, text, children]`."""
        return [
            [
                mark.tag,
                attributes_of(mark.attributes, self._colour),
                printable(mark.text),
                self._marks(mark.children),
            ]
            for mark in marks
        ]

    def _colour(self, paint: str) -> str:
        light, dark = colour_of(paint, self.sides, False), colour_of(paint, self.sides, True)
        return light if light == dark else f"light-dark({light},{dark})"
