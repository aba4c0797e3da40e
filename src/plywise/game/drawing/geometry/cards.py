"""The shapes of cards and tiles."""

from plywise.game.drawing.geometry.marks import (
    Drawing,
    Mark,
    Spot,
    moved,
    paragraph,
    path,
    read_out,
    rounded,
    text,
)
from plywise.game.drawing.geometry.pieces import counter, piece_marks
from plywise.game.drawing.paints import paint_of
from plywise.game.drawing.parts import Card, Cards, Piece
from plywise.game.drawing.spots import SUITS, card_of, name_in, suit_of

WIDTH, HEIGHT, CORNER, GAP, TILE = 116, 162, 12, 10, 96
FANNED, FANNED_BACKS, FANNED_ROWS = 60, 13, 92
"""How much shows of each card in a hand, in a hand that is all face down, and in a row under another."""
BACKS_SCALE = 0.7
LIFT = 14
"""The room above the cards, into which one rises when it is picked."""


def cards_drawing(cards: Cards, room: float) -> Drawing:
    """As many rows as are needed to fit the `room`. Cards with long faces do not overlap."""
    held = [card_of(card) for card in cards.cards]
    if cards.style == "stack":
        return _stack(held, cards.name)
    is_tiles = cards.style == "tiles"
    is_hidden = all(not card.face and card.spot is None for card in held)
    if is_hidden and not is_tiles and len(held) >= max(1, cards.slots):
        return _backs(len(held), room)
    is_fanned = cards.style == "hand" and all(len(card.face) <= 3 and not card.note for card in held)
    width, height = (TILE, TILE) if is_tiles else (WIDTH, HEIGHT)
    step, down = (FANNED, FANNED_ROWS) if is_fanned and not cards.slots else (width + GAP, height + GAP)
    slots: list[Card | None] = [*held, *[None] * (max(cards.slots, 1) - len(held))]
    rows = _rows(slots, max(1, int((room - width) // step) + 1))
    across = width + step * (max(map(len, rows)) - 1)
    drawing = Drawing(cards.name or "Cards", across + 6, LIFT + height + down * (len(rows) - 1) + 6)
    for number, row in enumerate(rows):
        for place, card in enumerate(row):
            x, y = 3 + width / 2 + step * place, LIFT + height / 2 + down * number
            if card is None:
                drawing.ground.append(_slot(x, y, width, height))
                continue
            figure = _tile(card) if is_tiles else _face(card) if card.face else _back()
            if card.face or card.spot is not None:
                # Only what shows of a card can be clicked.
                wide = width if place == len(row) - 1 else min(width, step)
                high = height if number == len(rows) - 1 else min(height, down)
                outline = rounded((wide - width) / 2, (high - height) / 2, wide, high, CORNER)
                name = name_in(cards.name, card.face, card.spot)
                drawing.spots.append(
                    Spot(name, "tile" if is_tiles else "card", _title(card), x, y, outline, figure)
                )
            else:
                drawing.ground.append(moved(figure, x, y))
    return drawing


def _rows(cards: list[Card | None], most: int) -> list[list[Card | None]]:
    """A sorted hand that is too long for one row has a row for each suit."""
    if len(cards) <= most:
        return [cards]
    suits = [suit_of(card.face) if card else "" for card in cards]
    starts = [place for place, suit in enumerate(suits) if place == 0 or suit != suits[place - 1]]
    if not 1 < len(starts) <= len(SUITS):
        starts = list(range(0, len(cards), most))
    return [cards[start:end] for start, end in zip(starts, [*starts[1:], len(cards)], strict=True)]


def _backs(count: int, room: float) -> Drawing:
    width, height = WIDTH * BACKS_SCALE, HEIGHT * BACKS_SCALE
    step = min(max(FANNED_BACKS, 60 / count), (room - width) / count)
    marks = [moved(_back(), 3 + width / 2 + step * n, 3 + height / 2, BACKS_SCALE) for n in range(count)]
    return Drawing("Cards", width + step * (count - 1) + 6, height + 9, marks, read_out(f"{count} face down"))


def _stack(cards: list[Card], name: str) -> Drawing:
    x, y = WIDTH / 2 + 3, HEIGHT / 2 + LIFT
    drawing = Drawing(name or "Stack", WIDTH + 24, HEIGHT + LIFT + 22, [_slot(x, y, WIDTH, HEIGHT)])
    drawing.ground += [moved(_blank(), x + offset, y + offset) for offset in (8, 4)[: max(0, len(cards) - 1)]]
    top = cards[-1] if cards else Card()
    figure = [*(_face(top) if top.face else _back()), *counter(44, 72, len(cards))] if cards else []
    title = f"{name or 'Stack'}, {len(cards)}{f', {_title(top)}' if cards else ''}"
    outline = rounded(0, 0, WIDTH, HEIGHT, CORNER)
    drawing.spots.append(Spot(name_in("", name or top.face, top.spot), "item", title, x, y, outline, figure))
    return drawing


def _title(card: Card) -> str:
    owner = "" if card.player is None else f"{{{card.player}}}"
    return ", ".join([each for each in (card.face or "face down", card.note, owner) if each])


def _slot(x: float, y: float, width: float, height: float) -> Mark:
    outline = path(rounded(x, y, width - 4, height - 4, CORNER), "", "faint")
    return Mark("path", outline.attributes | {"stroke-dasharray": "4 9", "opacity": 0.6})


def _blank() -> list[Mark]:
    shadow = path(rounded(0, 3, WIDTH + 3, HEIGHT, CORNER), "shadow")
    return [shadow, path(rounded(0, 0, WIDTH, HEIGHT, CORNER), "card", "card/edge", 1.5)]


def _back() -> list[Mark]:
    pattern = path("M0 -44L28 0L0 44L-28 0zM0 -20L13 0L0 20L-13 0z", "", "back/wash", 3)
    return [*_blank(), path(rounded(0, 0, WIDTH - 14, HEIGHT - 14, 7), "back"), pattern]


def _face(card: Card) -> list[Mark]:
    suit, marks = suit_of(card.face), _blank()
    ink = f"{card.colour}/print" if card.colour else "#cf2a2f" if suit in ("♥", "♦") else "black"
    if card.player is not None:
        marks.append(path(rounded(0, HEIGHT / 2 - 10, WIDTH - 20, 9, 4), paint_of(card.player)))
    corner = FANNED / 2 - WIDTH / 2
    if suit:
        rank = text(corner, -54, card.face.replace(suit, ""), 42, ink, "bold", FANNED - 6)
        marks += [rank, text(corner, -14, suit, 42, ink)]
        marks.append(text(26, -2, suit, 48, ink) if card.note else text(24, 30, suit, 66, ink))
    elif len(card.face) <= 3:
        marks += [text(corner, -54, card.face, 36, ink, "bold", FANNED - 10)]
        marks += [] if card.note else [text(26, 30, card.face, 58, ink, "bold", WIDTH - FANNED - 6)]
    else:
        marks += paragraph(-24 if card.note else 0, card.face, 28, ink, "bold", WIDTH - 12)
    return marks + paragraph(42, card.note, 40 if len(card.note) <= 2 else 26, "black", "", WIDTH - 14)


def _tile(card: Card) -> list[Mark]:
    colour = card.colour if card.face else "back"
    return piece_marks(Piece(card.face, card.player, "tile", colour, card.note))
