"""What a drawing is made of: SVG elements whose colours are still paints, and the spots among them."""

import dataclasses
from dataclasses import dataclass, field

UNIT = 100
LETTER_WIDTH, WIDE_LETTER_WIDTH, FIRST_WIDE_LETTER = 0.64, 1.15, 0x2E80
"""Fonts differ, so a letter is taken to be as wide as in a broad one. Wide letters include emoji."""
LONGEST_TEXT = 100
AS_TEXT = "\N{VARIATION SELECTOR-15}"
"""Asks for a character's text form. Without it, some systems draw suits and the black pawn as emoji."""


@dataclass(frozen=True)
class Mark:
    """An SVG element."""

    tag: str
    attributes: dict[str, float | str]
    text: str = ""
    children: list["Mark"] = field(default_factory=list)


@dataclass(frozen=True)
class Spot:
    """A place that can be clicked. Its `outline` and its `figure` are drawn about `x` and `y`, at a `scale`.

    The figure is what can move: a cell's pieces, or a whole card. `kind` is "cell", "point", "card", "tile",
    "button", "shape" or "item". `title` is for those who cannot see it, and `is_detailed` says that its print
    may be too small for anyone. A spot with no name cannot be clicked, and is only read out.
    """

    name: str
    kind: str
    title: str
    x: float
    y: float
    outline: str
    figure: list[Mark]
    scale: float = 1
    is_detailed: bool = False


@dataclass
class Drawing:
    """A picture of a fixed shape. Its spots lie over its `ground`."""

    title: str
    width: float
    height: float
    ground: list[Mark] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)

    def insert(self, other: "Drawing", left: float, top: float, scale: float = 1) -> None:
        """Put another drawing on this one."""
        self.ground.append(moved(other.ground, left, top, scale))
        for spot in other.spots:
            x, y = left + spot.x * scale, top + spot.y * scale
            self.spots.append(dataclasses.replace(spot, x=x, y=y, scale=spot.scale * scale))


def read_out(words: str) -> list[Spot]:
    """The spots of a drawing that has only something to say."""
    return [Spot("", "item", words, 0, 0, "", [])]


def moved(marks: list[Mark], x: float, y: float, scale: float = 1) -> Mark:
    """Marks as one group, in another place and at another size."""
    resized = "" if scale == 1 else f" scale({scale:.3f})"
    return Mark("g", {"transform": f"translate({x:.0f} {y:.0f}){resized}"}, children=marks)


def _painted(tag: str, attributes: dict[str, float | str], fill: str, stroke: str, weight: float) -> Mark:
    attributes["fill"] = fill or "none"
    if stroke:
        attributes["stroke"] = stroke
        attributes["stroke-width"] = weight
    return Mark(tag, attributes)


def path(outline: str, fill: str, stroke: str = "", weight: float = 2) -> Mark:
    """Any shape."""
    return _painted("path", {"d": outline}, fill, stroke, weight)


def circle(x: float, y: float, radius: float, fill: str, stroke: str = "", weight: float = 2) -> Mark:
    """A circle about `x` and `y`."""
    return _painted("circle", {"cx": x, "cy": y, "r": radius}, fill, stroke, weight)


def rounded(x: float, y: float, width: float, height: float, radius: float) -> str:
    """The outline of a box about `x` and `y`, with round corners."""
    radius = min(radius, width / 2, height / 2)
    across, down, r = width - 2 * radius, height - 2 * radius, f"{radius:.0f}"
    arc = f"a{r} {r} 0 0 1"
    return (
        f"M{x - across / 2:.0f} {y - height / 2:.0f}h{across:.0f}{arc} {r} {r}v{down:.0f}{arc} -{r} {r}"
        f"h-{across:.0f}{arc} -{r} -{r}v-{down:.0f}{arc} {r} -{r}z"
    )


def polyline(points: list[tuple[float, float]]) -> str:
    """The outline that joins some points."""
    return "M" + " ".join([f"{x:.0f} {y:.0f}" for x, y in points]) if points else ""


def width_of(words: str, size: float) -> float:
    """About how wide a line of text is."""
    letters = words[:LONGEST_TEXT]
    wide = sum([ord(letter) >= FIRST_WIDE_LETTER for letter in letters])
    return size * (LETTER_WIDTH * (len(letters) - wide) + WIDE_LETTER_WIDTH * wide)


def text(x: float, y: float, words: str, size: float, fill: str, style: str = "", room: float = 0) -> Mark:
    """A line about `x` and `y`, in smaller print if it would be wider than `room`.

    `style` is "bold", "mono", which starts at `x`, or "faint" for print that a thumbnail leaves out.
    """
    if room and words:
        size *= min(1, room / width_of(words, size * (1.1 if style == "bold" else 1)))
    attributes: dict[str, float | str] = {"x": x, "y": y + 0.35 * size, "font-size": size, "fill": fill}
    shown = words if len(words) <= LONGEST_TEXT else words[: LONGEST_TEXT - 1] + "…"
    if style == "bold":
        attributes["font-weight"] = "bold"
    elif style == "faint":
        attributes["class"] = "faint"
    elif style == "mono":
        attributes["font-family"], attributes["text-anchor"] = "monospace", "start"
        shown = shown.replace(" ", "\N{NO-BREAK SPACE}")
    return Mark("text", attributes, "".join([each + AS_TEXT if each in "♠♥♦♣♟" else each for each in shown]))


def wrapped(words: str, letters: int) -> list[str]:
    """Lines of about so many letters. Compiled code can run this, as it cannot `textwrap`."""
    lines: list[str] = []
    for word in words.split():
        if lines and len(lines[-1]) + len(word) < letters:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def paragraph(y: float, words: str, size: float, fill: str, style: str, room: float) -> list[Mark]:
    """A few lines about 0 and `y`, broken between words to fit the `room`."""
    letters = max([int(room / width_of("m", size)), len(words) // 2, *[len(word) for word in words.split()]])
    lines = wrapped(words, letters)
    size = min([size, *[room / width_of(line, 1.1 if style == "bold" else 1) for line in lines]])
    top = y - 0.56 * size * (len(lines) - 1)
    return [text(0, top + 1.12 * size * number, line, size, fill, style) for number, line in enumerate(lines)]
