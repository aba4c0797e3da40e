"""The shapes of the small parts beside a board: dice, scores, piles, loose shapes, buttons and tables."""

import math

from plywise.game.drawing.geometry.marks import (
    Drawing,
    Mark,
    Spot,
    circle,
    path,
    read_out,
    rounded,
    text,
    width_of,
)
from plywise.game.drawing.geometry.pieces import counter
from plywise.game.drawing.paints import paint_of
from plywise.game.drawing.parts import Buttons, Dice, Pile, Score, Shape, TextTable
from plywise.game.drawing.spots import name_in, spot_name, value_text

DIE, GAP, PIT, SQUARE, BUTTON, LINE = 104, 14, 128, 26, 88, 48
PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]]
"""The pips of each face, numbered in reading order in a square of nine."""
DICE_IN_A_ROW, SEEDS_SHOWN = 6, 24
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
"""Seeds that each turn this far from the last fill a pit evenly, as a sunflower's do."""


def dice_drawing(dice: Dice) -> Drawing:
    """Dice in rows."""
    paint, step, count = paint_of(dice.player, otherwise="card"), DIE + GAP, len(dice.faces)
    drawing = Drawing("Dice", step * min(count, DICE_IN_A_ROW), step * math.ceil(count / DICE_IN_A_ROW))
    outline, ink = rounded(0, 0, DIE, DIE, 20), f"{paint}/ink"
    for index, face in enumerate(dice.faces):
        figure = [path(rounded(0, 5, DIE, DIE, 20), "shadow"), path(outline, paint, f"{paint}/edge")]
        if isinstance(face, int) and 1 <= face < len(PIPS):
            figure += [circle(27 * (pip % 3 - 1), 27 * (pip // 3 - 1), 10, ink) for pip in PIPS[face]]
        else:
            figure.append(text(0, 0, "?" if face is None else str(face), 52, ink, "bold", DIE - 16))
        x, y = step * (index % DICE_IN_A_ROW + 0.5), step * (index // DICE_IN_A_ROW + 0.5)
        title = f"{dice.name}, {'not rolled' if face is None else face}"
        drawing.spots.append(Spot(name_in(dice.name, index), "item", title, x, y, outline, figure))
    return drawing


def score_drawing(score: Score) -> Drawing:
    """A plate with the label above the value."""
    value, paint = value_text(score.value), paint_of(score.player, otherwise="accent")
    size = 52 if len(value) <= 7 else 36
    width = max(240 if score.goal else 150, width_of(score.label, 25) + 40, width_of(value, size * 1.08) + 44)
    height = 88 + 32 * bool(score.label) + 20 * bool(score.goal)
    outline, top = rounded(0, 0, width - 4, height - 4, 20), -height / 2
    marks = [path(outline, "paper", "line" if score.player is None else paint, 3)]
    if score.label:
        marks.append(text(0, top + 31, score.label, 25, "faint"))
    ink = "ink" if score.player is None else f"{paint}/text"
    marks.append(text(0, top + 44 + 32 * bool(score.label), value, size, ink, "bold"))
    if score.goal:
        share = 0 if isinstance(score.value, str) else max(0, min(1, score.value / score.goal))
        full, y = width - 48, height / 2 - 22
        marks.append(path(rounded(0, y, full, 12, 6), "line"))
        marks += [path(rounded(full * (share - 1) / 2, y, full * share, 12, 6), paint)] if share else []
    title = f"{score.label}: {value}" if score.label else value
    return _item(title, width, height, score.spot, outline, [], marks)


def pile_drawing(pile: Pile) -> Drawing:
    """A pit. Beyond what it can show, only the number grows."""
    paint, height = paint_of(pile.player, otherwise="tile"), 2 * PIT + 36 if pile.tall else PIT
    outline, shown = rounded(0, 0, PIT - 4, height - 4, PIT), min(pile.count, SEEDS_SHOWN * (1 + pile.tall))
    spread = min(14.5, 44 / math.sqrt(max(1, shown / (1 + pile.tall))))
    seeds = []
    for seed in range(shown):
        distance = spread * math.sqrt((seed + 0.5) / (1 + pile.tall)) if shown > 1 else 0
        x, y = distance * math.cos(seed * GOLDEN_ANGLE), distance * math.sin(seed * GOLDEN_ANGLE)
        seeds.append(circle(x, y * (2.5 if pile.tall else 1), 11, paint, f"{paint}/edge"))
    title = f"{pile.label}: {pile.count}" if pile.label else str(pile.count)
    figure = [*seeds, *counter(36 - 36 * pile.tall, height / 2 - 23, pile.count)]
    drawing = _item(title, PIT, height, pile.spot, outline, [path(outline, "pit")], figure)
    if pile.label:
        drawing.ground.append(text(PIT / 2, height + 20, pile.label, 27, "rule", "", PIT))
        drawing.height += 38
    return drawing


def shape_drawing(shape: Shape) -> Drawing:
    """A polyomino, with room enough round it for a finger."""
    rows, columns = [row for row, _ in shape.squares] or [0], [column for _, column in shape.squares] or [0]
    middle_row, middle_column = (min(rows) + max(rows)) / 2, (min(columns) + max(columns)) / 2
    squares = [
        rounded(SQUARE * (column - middle_column), SQUARE * (row - middle_row), SQUARE - 2, SQUARE - 2, 3)
        for row, column in shape.squares
    ]
    width = max(BUTTON - 16, SQUARE * (max(columns) - min(columns) + 1) + 22)
    height = max(BUTTON, SQUARE * (max(rows) - min(rows) + 1) + 12)
    paint = paint_of(shape.player)
    title = f"{'Shape' if shape.spot is None else shape.spot}, {len(shape.squares)} squares"
    figure = [path("".join(squares), paint, f"{paint}/edge", 1.5)]
    name, outline = name_in("", "", shape.spot), rounded(0, 0, width - 4, height - 4, 12)
    return Drawing(
        title, width, height, [], [Spot(name, "shape", title, width / 2, height / 2, outline, figure)]
    )


def buttons_drawing(buttons: Buttons) -> Drawing:
    """Buttons of one size, with a last row that is short in the middle."""
    count = len(buttons.labels)
    width, height = max([BUTTON, *[width_of(label, 34) + 28 for label in buttons.labels]]) + 8, BUTTON + 4
    across = min(count, buttons.width)
    drawing = Drawing("Buttons", width * across, height * math.ceil(count / buttons.width))
    outline = rounded(0, 0, width - 8, height - 8, 14)
    for index, label in enumerate(buttons.labels):
        row, column = divmod(index, across)
        x = width * (column + 0.5 + max(0, across * (row + 1) - count) / 2)
        ink = _ink_of(label)
        figure = [path(outline, "button"), text(0, 0, label, 31, ink, "bold")]
        name = spot_name(buttons.spots[index]) if buttons.spots else label
        drawing.spots.append(Spot(name, "button", label, x, height * (row + 0.5), outline, figure))
    return drawing


def text_table_drawing(table: TextTable) -> Drawing:
    """Columns as wide as their longest text, with a rule under the headings."""
    rows = [table.headings, *table.rows] if table.headings else list(table.rows)
    widths = [
        max([56, *[width_of(row[column], 29) for row in rows if column < len(row)]]) + 26
        for column in range(max([0, *map(len, rows)]))
    ]
    width, height = sum(widths) + 24, LINE * len(rows) + 24
    title = ". ".join([", ".join(row) for row in rows])
    plate = path(rounded(width / 2, height / 2, width - 3, height - 3, 18), "paper", "line")
    drawing = Drawing("Table", width, height, [plate], read_out(title))
    if table.headings and table.rows:
        drawing.ground.append(path(f"M18 {12 + LINE}H{width - 18:.0f}", "", "line"))
    for number, row in enumerate(rows):
        for column, words in enumerate(row):
            x, y = 12 + sum(widths[:column]) + widths[column] / 2, 12 + LINE * (number + 0.5)
            is_heading = number == 0 and bool(table.headings)
            drawing.ground.append(text(x, y, words, 29, "faint" if is_heading else _ink_of(words)))
    return drawing


def _ink_of(label: str) -> str:
    return "red/text" if len(label) <= 3 and ("♥" in label or "♦" in label) else "ink"


def _item(
    title: str,
    width: float,
    height: float,
    spot: object,
    outline: str,
    ground: list[Mark],
    figure: list[Mark],
) -> Drawing:
    """A drawing that is one spot."""
    name = name_in("", "", spot)
    drawing = Drawing(title, width, height)
    centred = Drawing(title, 0, 0, ground, [Spot(name, "item", title, 0, 0, outline, figure)])
    drawing.insert(centred, width / 2, height / 2)
    return drawing
