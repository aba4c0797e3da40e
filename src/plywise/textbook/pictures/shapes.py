"""The few shapes that SVG and TikZ both draw. Lengths are in pixels, and `y` grows downwards."""

from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]
Part = Literal["edge", "mark", "move", "outline", "name", "caption", "window", "note"]
"""What a shape is to its node. The stepper styles and rewrites shapes by it."""


@dataclass(frozen=True)
class Pen:
    """How an outline is drawn, and what fills it."""

    colour: str
    width: float = 1.2
    is_dashed: bool = False
    fill: str | None = None


@dataclass(frozen=True)
class Path:
    """A line, or a polygon if its pen has a fill."""

    points: tuple[Point, ...]
    pen: Pen
    hint: str = ""
    """Shown when the pointer rests on it."""
    part: Part = "outline"


@dataclass(frozen=True)
class Circle:
    """A chance node."""

    middle: Point
    radius: float
    pen: Pen
    hint: str = ""
    part: Part = "outline"


@dataclass(frozen=True)
class Label:
    """One line of text. `at` is on its baseline."""

    at: Point
    text: str
    size: float
    colour: str
    anchor: Literal["start", "middle"] = "middle"
    is_bold: bool = False
    part: Part = "name"


Shape = Path | Circle | Label


@dataclass(frozen=True)
class Scene:
    """Shapes in the order of drawing."""

    width: float
    height: float
    shapes: list[Shape]
    description: str
