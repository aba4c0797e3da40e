"""The colours of pictures, on a light page and on a dark one.

A paint is a colour's name, `player-N` or `#rrggbb`, followed by any of the `VARIANTS`, as in `red/wash/ink`.
"""

import functools
from collections.abc import Callable

THEME = {
    "ink": ("#20242b", "#e7e9ed"),
    "faint": ("#646a75", "#9aa3b1"),
    "paper": ("#ffffff", "#1d2128"),
    "line": ("#dcd8ce", "#353c47"),
    "accent": ("#2563c9", "#74a9ff"),
    "button": ("#e2ebfb", "#22334f"),
    "board": ("#dcc9a3", "#272d37"),
    "cell": ("#faf4e6", "#454e5d"),
    "shade": ("#c4a678", "#333b47"),
    "pit": ("#bfa577", "#171b21"),
    "rule": ("#6f5b38", "#a3adbc"),
    "felt": ("#d7e9dc", "#183026"),
    "card": ("#ffffff", "#f1efe8"),
    "tile": ("#f4d58d", "#e9cd8b"),
    "back": ("#31599f", "#3c63a8"),
    "shadow": ("#00000030", "#00000060"),
}
"""What boards and tables are made of."""
COLOURS = {
    "white": "#fbf8f1",
    "black": "#26272b",
    "grey": "#8b929c",
    "red": "#e5484d",
    "orange": "#f08c2e",
    "yellow": "#f7c843",
    "green": "#22a06b",
    "cyan": "#6cc7ee",
    "blue": "#2f6fe0",
    "purple": "#a766e0",
    "pink": "#ee7ab6",
    "brown": "#96613a",
}
"""The colours that a part may name."""
PLAYERS = ("#3b82f6", "#e8683a", "#22a06b", "#a766e0", "#c99a0c", "#e0569d")
NAMED_SIDES = ("White", "Black", "Red", "Yellow")
"""A side with one of these names has that colour. The page's style sheet agrees with both lists."""
BLACK, WHITE = "#000000", "#ffffff"


def _channels(colour: str) -> list[int]:
    return [int(colour[start : start + 2], 16) for start in (1, 3, 5)]


def _mixed(colour: str, other: str, share: float) -> str:
    """A colour with a `share` of the other in it."""
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + "".join(f"{round(own + (added - own) * share):02x}" for own, added in pairs)


def _brightness(colour: str) -> float:
    red, green, blue = _channels(colour)
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def _edge(colour: str, is_dark: bool) -> str:
    is_lost = is_dark and _brightness(colour) < 0.2
    return _mixed(colour, WHITE, 0.45) if is_lost else _mixed(colour, BLACK, 0.35)


def _text(colour: str, is_dark: bool) -> str:
    brightness = _brightness(colour)
    if is_dark:
        return _mixed(colour, WHITE, max(0, 0.68 - brightness) / max(0.32, 1 - brightness))
    return _mixed(colour, BLACK, 1 - 0.45 / max(0.45, brightness))


VARIANTS: dict[str, Callable[[str, bool], str]] = {
    "edge": _edge,
    "text": _text,
    "print": lambda colour, _: _text(colour, is_dark=False),
    "ink": lambda colour, _: "#23201d" if _brightness(colour) > 0.6 else WHITE,
    "wash": lambda colour, is_dark: _mixed(colour, THEME["cell"][is_dark], 0.42),
    "tint": lambda colour, is_dark: _mixed(colour, THEME["cell"][is_dark], 0.72),
}
"""A colour as an outline, as text on the page or on a card, as text upon itself, and two paler forms."""


def paint_of(player: int | None, colour: str = "", otherwise: str = "grey") -> str:
    """The paint of something that may have a colour of its own, and may belong to a player."""
    return colour or (otherwise if player is None else f"player-{player}")


@functools.lru_cache(maxsize=1024)
def colour_of(paint: str, sides: tuple[str, ...], is_dark: bool) -> str:
    """A paint as CSS writes it, in a game whose players are called `sides`."""
    name, *variants = paint.split("/")
    if name.startswith("player-"):
        player = int(name.removeprefix("player-"))
        side = sides[player] if 0 <= player < len(sides) else ""
        name = side.lower() if side in NAMED_SIDES else PLAYERS[player % len(PLAYERS)]
    colour = THEME[name][is_dark] if name in THEME else COLOURS.get(name, name)
    for variant in variants:
        colour = VARIANTS[variant](colour, is_dark)
    return colour


def attributes_of(attributes: dict[str, float | str], colour: Callable[[str], str]) -> dict[str, str]:
    """The attributes of an SVG element as text, with a `colour` in place of each paint."""

    def written(name: str, value: float | str) -> str:
        if not isinstance(value, str):
            return f"{round(value, 1):g}"
        return colour(value) if name in ("fill", "stroke") else value

    return {name: written(name, value) for name, value in attributes.items()}
