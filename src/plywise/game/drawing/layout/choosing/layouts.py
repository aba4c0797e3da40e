"""Chooses the whole layout."""

import dataclasses
from collections.abc import Collection
from typing import Any

from plywise.game.drawing.layout.choosing.boards import choose_boards
from plywise.game.drawing.layout.choosing.cards import choose_cards
from plywise.game.drawing.layout.choosing.clues import Clues
from plywise.game.drawing.layout.choosing.fields import Splitter
from plywise.game.drawing.layout.choosing.pits import choose_pits
from plywise.game.drawing.layout.choosing.study import Study, attribute_of, is_called
from plywise.game.drawing.layout.choosing.swaps import swap_in
from plywise.game.drawing.layout.choosing.texts import board_in_text
from plywise.game.drawing.layout.plain import is_int, items_of, text_of, words
from plywise.game.drawing.layout.plan import OWN_TEXT, Fact, Field, Layout, MoveWords, unswapped

LONGEST_CONSTANT = 60


def choose_layout(study: Study, state: Collection[str]) -> Layout:
    """`state` names the attributes that are shown even if no move is seen to change them."""
    if swap := swap_in(study):
        layout = _layout(
            study.with_states(lambda moment: unswapped(moment.sights[0], swap, moment.turn)), state
        )
        # The two names no longer mean what they say, so they may only be shown as the players' pieces.
        layers = [layer for board in layout.boards for layer in board.layers]
        owned = {
            layer.field.path
            for layer in layers
            if all(each.player is not None for each in layer.legend.pieces.values())
        }
        if owned >= {(swap.own,), (swap.other,)}:
            return dataclasses.replace(layout, swap=swap)
    return _layout(study, state)


def _layout(study: Study, state: Collection[str]) -> Layout:
    splitter = Splitter(study)
    fields = [field for field in splitter.fields if field.path != (OWN_TEXT,)]
    steady = {field: values[0] for field in fields if len(values := study.values(field.path)) == 1}
    for field, value in steady.items():
        if attribute_of(field) not in study.clues.constants:
            study.clues.add_constant(attribute_of(field), value)
    # What never changes inside an object may be a table of weights, which must not pass for the board.
    inner = [field for field in steady if field.path[0] not in state or str in map(type, field.path[1:])]
    left = [field for field in fields if field not in inner and not _is_dice(study, field)]
    cards, faces = choose_cards(study, left)
    shown = {plan.field for plan in cards}
    pits = choose_pits(study, [field for field in left if field not in shown])
    shown |= set(pits.fields if pits else ())
    boards, on_boards = choose_boards(study, [field for field in left if field not in shown])
    for field in splitter.fields:
        is_text = all(isinstance(value, str) and "\n" in value for value in study.series(field.path))
        if is_text and not (boards or pits) and (board := board_in_text(study, field)):
            boards = [board]
    facts = []
    for field in fields:
        is_wanted = field.path[0] in state or _are_amounts(steady.get(field))
        if field in inner and (not is_wanted or len(text_of(steady[field])) > LONGEST_CONSTANT):
            facts.append(Fact(field, usual=(steady[field],)))
        elif field not in shown and field not in on_boards:
            facts.append(_fact(study, field))
    return Layout(tuple(boards), pits, tuple(cards), faces, tuple(facts), splitter.opened)


def move_words(clues: Clues) -> MoveWords:
    """The constants that `moves` offers or that a move is compared with, and the names in `play`."""
    name = clues.move_name
    constants = clues.names_for(clues.offered | clues.equated.get(name, set()))
    unpacked = [names for each in ("move", "action", name) for names in clues.unpacked.get(each, ())]
    parts = {len(names): tuple(map(words, names)) for names in unpacked}
    return MoveWords(constants, parts)


def _are_amounts(value: Any) -> bool:
    """Whether a constant is a list of numbers such as prices, without which nobody could choose a move."""
    amounts = items_of(value)
    return len(amounts) > 2 and all(is_int(amount) and amount >= 0 for amount in amounts)


def _is_dice(study: Study, field: Field) -> bool:
    values = study.values(field.path)
    faces = {face for value in values for face in (items_of(value) if isinstance(value, tuple) else [value])}
    is_named = is_called(field.name, "dice|die|roll|rolled") and not field.name.endswith("rolls")
    is_count = is_called(field.name, "size|number|count|num|left|remaining")
    return is_named and not is_count and faces <= {None, *range(7)} and bool(faces & {4, 5, 6})


def _fact(study: Study, field: Field) -> Fact:
    values, clues = study.values(field.path), study.clues
    if _is_dice(study, field):
        return Fact(field, "dice")
    if study.is_turn(study.series(field.path)) and is_called(
        field.name, "turn|active|current|side|who|[a-z]+er"
    ):
        return Fact(field, "player")
    if field.name == "winner" and values[0] in (None, -1):
        return Fact(field, usual=(values[0],))
    names = clues.names_for(clues.equated.get(attribute_of(field), ()))
    goals = [value for name, value in clues.constants.items() if words(name) in ("goal", "target")]
    has_goal = goals and is_int(goals[0]) and is_called(field.name, "score|point")
    are_named = len(values) > 1 and names.keys() >= set(values)
    return Fact(field, names=names if are_named else {}, goal=goals[0] if has_goal else 0)
