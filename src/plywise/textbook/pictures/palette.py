"""The colours of every picture. Shape and dashes say the same things, for print and for colour-blind eyes."""

from plywise.textbook.pictures.figure import Spot

PAPER, INK, NOTE = "#ffffff", "#1f2933", "#52606d"
SKIPPED_LINE, SKIPPED_INK, SKIPPED_FILL = "#b4bcc4", "#7b8794", "#f5f7fa"
CUT, PRINCIPAL = "#d12b2b", "#0b7a53"
_FILLS = {"max": "#d4e6fb", "min": "#fde3c4", "chance": "#e9ddf7"}


def fill_of(spot: Spot) -> str:
    """The colour inside a node."""
    return SKIPPED_FILL if spot.is_skipped else _FILLS.get(spot.form, PAPER)


def line_of(spot: Spot) -> str:
    """The colour of a node's outline, and of the edge to it."""
    return SKIPPED_LINE if spot.is_skipped else PRINCIPAL if spot.is_principal else NOTE


def ink_of(spot: Spot) -> str:
    """The colour of a node's text."""
    return SKIPPED_INK if spot.is_skipped else INK
