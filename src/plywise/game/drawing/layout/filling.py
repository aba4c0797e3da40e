"""Fills in a layout with one position's state. It looks things up, and guesses nothing."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

from plywise.game.drawing import parts
from plywise.game.drawing.layout.faces import face_of
from plywise.game.drawing.layout.places import read
from plywise.game.drawing.layout.plain import (
    ABSENT,
    ELIDED,
    attribute_text,
    is_int,
    items_of,
    part_at,
    parts_of,
    text_of,
    words,
)
from plywise.game.drawing.layout.plan import (
    OWN_TEXT,
    BoardPlan,
    CardsPlan,
    Cell,
    Faces,
    Fact,
    Field,
    Layer,
    Layout,
    Pit,
    PitsPlan,
    key_of,
)
from plywise.game.drawing.parts import Part, Piece

LONGEST_SCORE, LONGEST_FACT, LONGEST_ROW = 16, 300, 10
NOTHING = "\N{EN DASH}"
MARKS = {"dot": "•", "ring": "○", "block": "■"}


def fits(layout: Layout, state: Any) -> bool:
    """Whether the boards and the pits have a place for everything in their fields."""
    has_pits = layout.pits is None or has_room(layout.pits, state)
    return has_pits and all(has_room(board, state) for board in layout.boards)


def has_room(plan: BoardPlan | PitsPlan, state: Any) -> bool:
    """Whether one board has. A position that was set up by hand may be of another size."""
    if isinstance(plan, BoardPlan):
        return all(_layer_fits(layer, state) for layer in plan.layers)
    pits = [pit for side in (*plan.sides, plan.stores) for pit in side]
    holders = {pit.path[:-1] for pit in pits}
    is_whole = sum(len(parts_of(part_at(state, path))) for path in holders) == len(pits) + len(plan.others)
    return is_whole and all(is_int(count := part_at(state, pit.path)) and count >= 0 for pit in pits)


def pieces_on(board: BoardPlan, state: Any) -> Iterator[tuple[Cell, Layer, Piece]]:
    """All that stands on a board, with the layer that puts it there."""
    for layer in board.layers:
        for place, value in read(layer.reading, part_at(state, layer.field.path)):
            cell = layer.cells.get(place)
            if cell is not None and value not in layer.legend.blanks:
                yield cell, layer, _piece(layer, value)


def spot_of(board: BoardPlan, cell: Cell) -> tuple[Any, ...]:
    """The name by which a cell is clicked."""
    return (board.name, "column", cell[1]) if board.falls else (board.name, *cell)


def spot_of_pit(pit: Pit) -> tuple[Any, ...]:
    """The name by which a pit is clicked."""
    return "pit", *pit.path


def cards_in(plan: CardsPlan, state: Any) -> list[tuple[tuple[Any, ...], Any]]:
    """Each card with the name by which it is clicked. Cards that a move cannot tell apart share one."""
    value = part_at(state, plan.field.path)
    cards = [value] * (value not in (None, "", ABSENT)) if plan.is_single else items_of(value)
    is_indexed = plan.picked_by == "index"
    return [
        (("card", *plan.field.path, at if is_indexed else cards.index(card)), card)
        for at, card in enumerate(cards)
    ]


def filled(layout: Layout, state: Any, names: Sequence[str], turn: int, nearest: int = 0) -> list[Part]:
    """The picture of a state. `names` are the players', and the player `nearest` sits at the bottom."""
    facts = [*layout.facts, *_unforeseen(layout, state)]
    boards: list[Part] = []
    for board in layout.boards:
        if has_room(board, state):
            boards.append(_captioned(board, _board(board, state), names, len(layout.boards) > 1))
        else:
            facts += [Fact(layer.field) for layer in board.layers]
    if layout.pits and has_room(layout.pits, state):
        boards.append(_pits(layout.pits, state, nearest))
        facts += map(Fact, layout.pits.others)
    elif layout.pits:
        facts += map(Fact, layout.pits.fields)
    owned: dict[int | None, list[Part]] = {owner: [] for owner in (None, *range(len(names)))}
    contents: list[Part] = []
    for plan in layout.cards:
        if plan.is_single or isinstance(part_at(state, plan.field.path), tuple | frozenset):
            row, listed = _cards(plan, layout.faces, state)
            owned[plan.field.owner].append(row)
            contents += [listed] if listed else []
        else:
            facts.append(Fact(plan.field))
    for fact in facts:
        value = part_at(state, fact.field.path)
        is_known = value in fact.usual or (fact.style == "player" and value == turn)
        if value not in (ABSENT, ELIDED) and not is_known and fact.field.path != (OWN_TEXT,):
            owned[fact.field.owner].append(_fact(fact, value, names))
    seats = [_seat(owned[player], name, player) for player, name in enumerate(names) if owned[player]]
    counters = [seat for seat in seats if isinstance(seat, parts.Score)]
    panels = [seat for seat in seats if seat not in counters]
    return [
        *([parts.Row(boards)] if len(boards) > 1 else boards),
        *_arranged([*owned[None], *counters]),
        *([parts.Row(panels, "start")] if panels else []),
        *contents,
    ]


def _piece(layer: Layer, value: Any) -> Piece:
    """Whatever no sampled game had is written out."""
    key = key_of(layer.legend, value)
    piece = layer.legend.pieces.get(key) or Piece(text_of(key), layer.field.owner)
    news = [
        attribute_text(name, part)
        for name, usual in layer.legend.implied.get(key, {}).items()
        if (part := part_at(value, (name,))) != usual
    ]
    return dataclasses.replace(piece, symbol=" ".join([piece.symbol, *news]).strip()) if news else piece


def _layer_fits(layer: Layer, state: Any) -> bool:
    places = {place for place, _ in read(layer.reading, part_at(state, layer.field.path))}
    if layer.reading.kind == "lines":
        return all(cell is None for place, cell in layer.cells.items() if place not in places)
    return layer.cells.keys() >= places and (not layer.is_dense or len(places) == len(layer.cells))


def _unforeseen(layout: Layout, state: Any) -> Iterator[Fact]:
    """The parts of the state that no sampled position had, or that have changed their form."""
    for path, keys in layout.opened.items():
        value = part_at(state, path)
        if path and not parts_of(value):
            yield Fact(Field(path, words(path[-1])))
        for key in parts_of(value):
            if key not in keys:
                yield Fact(Field((*path, key), " ".join(map(words, (*path[-1:], key)))))


def _captioned(board: BoardPlan, part: Part, names: Sequence[str], has_title: bool) -> Part:
    """Where several fields share a board, a key says what the marks that belong to nobody stand for."""
    key = []
    for layer in board.layers if len(board.layers) > 1 else ():
        marks = list(layer.legend.pieces.values())
        if len(marks) == 1 and marks[0].player is None and marks[0].shape != "text" and not layer.is_ground:
            key.append(f"{MARKS.get(marks[0].shape, marks[0].symbol)} {layer.field.name}")
    part = parts.Column([part, ", ".join(key)]) if key else part
    if not has_title:
        return part
    owner, name = board.layers[0].field.owner, board.layers[0].field.name
    if owner is None or not board.layers[0].is_dense:
        return parts.Panel(name, part)
    return parts.Panel(f"{names[owner]}: {name}", part, owner)


def _seat(own: list[Part], name: str, player: int) -> Part:
    """All that is one player's. A lone counter needs no frame."""
    if len(own) == 1 and isinstance(own[0], parts.Score):
        return dataclasses.replace(own[0], label=f"{name}: {own[0].label}")
    return parts.Panel(name, _arranged(own), player)


def _board(board: BoardPlan, state: Any) -> Part:
    pieces: dict[Cell, list[Piece]] = {cell: [] for cell in board.labels}
    levels: dict[Cell, int] = {}
    for cell, layer, piece in pieces_on(board, state):
        if layer.is_ground and piece.symbol.isdecimal():
            levels[cell] = int(piece.symbol)
        else:
            pieces[cell].append(piece)
    cells = {
        cell: parts.Cell(
            pieces[cell],
            "" if board.style == "points" else label,
            colour="black" * (cell in board.walls),
            level=levels.get(cell, 0),
            spot=spot_of(board, cell),
        )
        for cell, label in board.labels.items()
    }
    if board.style == "points":
        names = board.labels
        lines = [(names[one], names[other]) for one, other in board.lines]
        places = {name: cell[::-1] for cell, name in names.items()}
        return parts.Points({name: cells[cell] for cell, name in names.items()}, lines, places)
    height, width = (1 + max(cell[axis] for cell in cells) for axis in (0, 1))
    hole = None if board.style == "centred" else parts.Cell(colour="none")
    rows = [
        list(filter(None, (cells.get((row, column), hole) for column in range(width))))
        for row in range(height)
    ]
    if board.style in ("squares", "chequered"):
        return parts.Grid(rows, board.columns, board.rows, board.style)
    return parts.HexGrid(rows, board.columns, board.rows, board.style, edges=board.edges)


def _pits(plan: PitsPlan, state: Any, viewer: int) -> Part:
    """Seeds go round against the clock, so a player's store is on that player's right."""

    def pile(pit: Pit, is_store: bool = False) -> parts.Pile:
        return parts.Pile(part_at(state, pit.path), pit.label, pit.owner, spot_of_pit(pit), is_store)

    if len(plan.sides) == 1:
        return parts.Panel(plan.fields[0].name, parts.Row(list(map(pile, plan.sides[0]))))
    near, far = plan.sides[viewer], plan.sides[1 - viewer]
    sides = parts.Column([parts.Row(list(map(pile, side))) for side in (far[::-1], near)])
    left, right = (
        pile(plan.stores[player], True) if plan.stores else None for player in (1 - viewer, viewer)
    )
    return parts.Board(parts.Row([left, sides, right]))


def _cards(plan: CardsPlan, faces: Faces, state: Any) -> tuple[Part, str]:
    """A row of cards. A long deck is a stack instead, and comes with a sentence that lists it."""
    cards = []
    for spot, item in cards_in(plan, state):
        has_player = plan.has_players and len(parts_of(item)) == 2 and is_int(item[0])
        player, card = item if has_player else (None, item)
        face = face_of(card, faces)
        cards.append(parts.Card(face.face, face.note, face.colour, player, spot))
    name, count = plan.field.name, len(cards)
    if plan.field.owner is None and not (plan.picked_by or plan.has_players) and count > LONGEST_ROW:
        faces_in_order = ", ".join(f"{card.face} ({card.note})" if card.note else card.face for card in cards)
        return parts.Panel(name, parts.Cards([None] * count, "stack")), f"{name}: {faces_in_order}"
    are_short = all(len(card.face) <= 3 and not card.note for card in cards)
    has_suits = faces.has_suits or bool(faces.suits)
    style = "row" if not are_short or count <= 7 or plan.has_players else "hand" if has_suits else "tiles"
    return parts.Panel(f"{name} ({count})" if count > 7 else name, parts.Cards(cards, style, slots=1)), ""


def _fact(fact: Fact, value: Any, names: Sequence[str]) -> Part:
    name, owner = fact.field.name, fact.field.owner
    if fact.style == "dice":
        faces = items_of(value) if isinstance(value, tuple) else [value]
        dice = [face or None if is_int(face) or face is None else text_of(face) for face in faces]
        return parts.Panel(name, parts.Dice(dice or [None], owner))
    if fact.style == "player" and is_int(value) and 0 <= value < len(names):
        return parts.Score(names[value], name, value)
    if is_int(value) and value not in fact.names and abs(value) < 10**15:
        return parts.Score(int(value), name, owner, fact.goal)
    text = NOTHING if value is None else fact.names.get(value) or text_of(value) or NOTHING
    if "\n" in text.strip():
        return parts.Panel(name, text)
    if len(text) <= LONGEST_SCORE:
        return parts.Score(text, name, owner)
    half = LONGEST_FACT // 2
    return f"{name}: {text if len(text) <= LONGEST_FACT else f'{text[:half]} … {text[-half:]}'}"


def _arranged(shown: list[Part]) -> list[Part]:
    """Cards, dice and counters in a row, and then each sentence."""
    row = [part for kind in (parts.Panel, parts.Score) for part in shown if isinstance(part, kind)]
    return [*([parts.Row(row)] if row else []), *(part for part in shown if isinstance(part, str))]
