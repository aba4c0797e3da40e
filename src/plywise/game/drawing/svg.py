"""A position as SVG, for a notebook and for the nodes of a tree. It has no styles, ids or scripts."""

from dataclasses import dataclass
from html import escape
from typing import Any

from plywise.game.drawing.geometry.marks import Mark, moved
from plywise.game.drawing.geometry.scene import flattened, scene_of
from plywise.game.drawing.paints import attributes_of, colour_of
from plywise.game.drawing.parts import Column, Part
from plywise.game.drawing.pictures import picture_of, sides_of
from plywise.game.text import printable

PIXELS_PER_UNIT, PADDING = 0.4, 10


@dataclass(frozen=True)
class Diagram:
    """SVG elements, and the pixels that they fill. Coordinates and faint labels have the class `faint`."""

    width: float
    height: float
    elements: str

    def to_svg(self) -> str:
        """A whole document, on white whatever the page behind it."""
        size = f'width="{self.width:.0f}" height="{self.height:.0f}"'
        view = f"0 0 {self.width:.0f} {self.height:.0f}"
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{view}" role="img" '
            'font-family="Helvetica, Arial, sans-serif" text-anchor="middle" '
            'stroke-linejoin="round" stroke-linecap="round">'
            f'<rect {size} rx="8" fill="{colour_of("paper", (), False)}"/>{self.elements}</svg>'
        )


def diagram_of(position: Any, caption: str = "") -> Diagram:
    """The position's picture, above any caption."""
    return diagram_of_part(Column([picture_of(position), caption]), sides_of(position))


def diagram_of_part(part: Part, sides: tuple[str, ...] = ()) -> Diagram:
    """The diagram of a part that has been read, in a game whose players are called `sides`."""
    drawing = flattened(scene_of(part))
    figures = [moved(spot.figure, spot.x, spot.y, spot.scale) for spot in drawing.spots if spot.figure]
    margin = PADDING * PIXELS_PER_UNIT
    whole = moved([*drawing.ground, *figures], margin, margin, PIXELS_PER_UNIT)
    width, height = (PIXELS_PER_UNIT * length + 2 * margin for length in (drawing.width, drawing.height))
    return Diagram(width, height, _element(whole, sides))


def _element(mark: Mark, sides: tuple[str, ...]) -> str:
    attributes = attributes_of(mark.attributes, lambda paint: colour_of(paint, sides, False))
    start = " ".join([mark.tag, *(f'{name}="{value}"' for name, value in attributes.items())])
    content = escape(printable(mark.text), quote=False) + "".join(
        _element(child, sides) for child in mark.children
    )
    return f"<{start}>{content}</{mark.tag}>" if content else f"<{start}/>"
