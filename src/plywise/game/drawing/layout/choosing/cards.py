"""Finds hands, decks and tricks, and the part of a move that picks a card."""

import dataclasses
import itertools
from collections import Counter, defaultdict
from typing import Any

from plywise.game.drawing.layout.choosing.study import Study, is_called, nearly_always
from plywise.game.drawing.layout.faces import is_card, rank_and_suit
from plywise.game.drawing.layout.places import as_place
from plywise.game.drawing.layout.plain import Path, Record, Table, is_int, items_of, part_at, parts_of
from plywise.game.drawing.layout.plan import CardsPlan, Faces, Field
from plywise.game.drawing.layout.steps import Move, picked_cards

CARD_WORDS = "hand|card|deck|discard|rack|talon|boneyard"
PILE_WORDS = "pile|stock|trick|tile|market|community|bag"
"""These also name counts and boards, so they stand for cards only in a collection whose size changes."""
MOST_CARDS, LARGEST_HAND, MOST_SUITS, MOST_STAGES = 120, 30, 6, 8


def choose_cards(study: Study, fields: list[Field]) -> tuple[list[CardsPlan], Faces]:
    """First the fields that are named or played as cards, and then all others that hold the same things."""
    fields = [field for field in fields if not is_called(field.name, "size|count|number|num")]
    plans = {field: plan for field in fields if (plan := _collection(study, field))}
    known = {card for field in plans for card in _items(study, field)}
    for field in fields:
        if field not in plans and (plan := _single(study, field, known) or _like(study, field, known)):
            plans[field] = plan
            known |= set(study.values(field.path)) - {None, ""} if plan.is_single else set()
    ordered = [_with_idle_moves(study, plans[field], fields) for field in fields if field in plans]
    return ordered, _faces(known) or _followed_suits(study, known, ordered)


def _items(study: Study, field: Field) -> set[Any]:
    """All that a field ever holds, if it is always a collection that is not too large."""
    values = study.values(field.path)
    is_collection = all(isinstance(value, tuple | frozenset) and len(value) <= MOST_CARDS for value in values)
    return set().union(*values) if is_collection else set()


def _may_be_card(item: Any) -> bool:
    is_short = not isinstance(item, tuple) or 0 < len(item) <= 4
    return is_short and not isinstance(item, bool | float | frozenset | Table | None)


def _collection(study: Study, field: Field) -> CardsPlan | None:
    items = _items(study, field)
    forms = {Record if isinstance(item, Record) else (type(item), len(parts_of(item))) for item in items}
    if len(forms) != 1 or not all(map(_may_be_card, items)):
        return None
    plan, sizes = _picked(study, field), set(map(len, study.values(field.path)))
    are_counts = len(sizes) == 1 and all(map(is_int, items)) and (0 in items or study.players in sizes)
    if is_called(field.name, CARD_WORDS) and (plan.picked_by or not are_counts):
        return plan
    is_pile = is_called(field.name, PILE_WORDS) and not any(isinstance(item, tuple) for item in items)
    if (is_pile and len(sizes) > 1) or all(map(is_card, items)):
        return plan
    # A player's pieces on a board are also named by the moves that take them away, but they come back.
    only_shrinks = all(len(new) < len(old) for _, old, new in study.changes(field.path))
    is_pool = all(isinstance(item, Record) and as_place(item) is None for item in items)
    is_hand = (field.owner is not None or is_pool) and max(sizes) <= LARGEST_HAND and only_shrinks
    return plan if is_hand and plan.picked_by == "value" else None


def _picked(study: Study, field: Field) -> CardsPlan:
    """Learns which part of a move is the card that leaves, or is that card's index."""
    series = study.series(field.path)
    losses = [(step, Counter(series[step.before]) - Counter(series[step.after])) for step in study.own_steps]
    losses = [(step, lost) for step, lost in losses if lost]
    slots: list[Path] = [
        (),
        *dict.fromkeys((key,) for step, _ in losses for key in parts_of(step.moment.move)),
    ]
    for (way, share), slot in itertools.product((("value", 0.6), ("index", 0.95)), slots):
        hits = defaultdict(list)
        for step, lost in losses:
            part = part_at(step.moment.move, slot)
            if way == "value" or is_int(part):
                hits[step.mover].append(
                    (part if way == "value" else part_at(series[step.before], (part,))) in lost
                )
        pickers = {player for player, each in hits.items() if len(each) > 2 and nearly_always(each, share)}
        if pickers:
            owners = pickers & {field.owner} if field.owner in pickers else pickers
            return CardsPlan(field, picked_by=way, slot=slot, pickers=frozenset(owners))
    return CardsPlan(field)


def _with_idle_moves(study: Study, plan: CardsPlan, fields: list[Field]) -> CardsPlan:
    """A number may be a card in one move and a player in another, as a word of it or a stage tells.

    Where nothing tells them apart, no card is clicked.
    """
    states, series = study.series(()), study.series(plan.field.path)
    trials = [
        ((states[before], moment.move), series[before] != series[after])
        for mover, before, after, moment in study.own_steps
        if mover in plan.pickers
        and is_int(part_at(moment.move, plan.slot))
        and picked_cards(plan, states[before], [*map(Move, moment.moves), Move(moment.move)])[-1]
    ]
    if not trials or nearly_always((is_played for _, is_played in trials), 0.97):
        return plan
    signs: list[Path] = [(1, key) for (_, move), _ in trials for key in parts_of(move)]
    for sign in dict.fromkeys([*signs, *((0, *field.path) for field in fields)]):
        groups = defaultdict(list)
        for pair, is_played in trials:
            groups[part_at(pair, sign)].append(is_played)
        idle = frozenset(value for value, group in groups.items() if not nearly_always(group, 0.5))
        are_right = (each != (value in idle) for value, group in groups.items() for each in group)
        if idle and len(groups) <= MOST_STAGES and nearly_always(are_right, 0.97):
            return dataclasses.replace(plan, sign=sign, idle=idle)
    is_usual = nearly_always(is_played for _, is_played in trials)
    return plan if is_usual else dataclasses.replace(plan, pickers=frozenset())


def _single(study: Study, field: Field, known: set[Any]) -> CardsPlan | None:
    values = [value for value in study.values(field.path) if value not in (None, "")]
    is_named = field.name.endswith("card")
    are_cards = all(
        is_card(value) or (value in known and not is_int(value)) or (is_named and not items_of(value))
        for value in values
    )
    return (
        CardsPlan(field, is_single=True) if values and are_cards and all(map(_may_be_card, values)) else None
    )


def _like(study: Study, field: Field, known: set[Any]) -> CardsPlan | None:
    """A collection of the known cards, each perhaps with the player who played it."""
    items = _items(study, field)
    if not items or (all(map(is_int, items)) and len(set(map(len, study.values(field.path)))) == 1):
        return None
    if nearly_always((item in known for item in items), 0.7):
        return CardsPlan(field)
    are_pairs = all(isinstance(item, tuple) and len(item) == 2 for item in items)
    if are_pairs and nearly_always((card in known for _, card in items), 0.7):
        changes = study.changes(field.path)
        if nearly_always(
            (step.mover == pair[0] for step, old, new in changes for pair in {*new} - {*old}), 1
        ):
            return CardsPlan(field, has_players=True)
    return None


def _faces(cards: set[Any]) -> Faces | None:
    found = [each for card in cards if (each := rank_and_suit(card))]
    if len(found) <= 0.8 * len(cards) or len({suit for _, suit in found}) < 2:
        return None
    ranks = {rank for rank, _ in found if is_int(rank)}
    is_french = ranks <= set(range(1, 14)) or ranks <= set(range(2, 15))
    return Faces(has_suits=True, has_courts=is_french and 13 in ranks)


def _followed_suits(study: Study, cards: set[Any], plans: list[CardsPlan]) -> Faces:
    """Cards that are numbers have suits, if a player who may play only some of a hand has to follow one."""
    if not cards or not all(is_int(card) and 0 <= card < 1000 for card in cards):
        return Faces()
    turns = [
        (set(step.moment.moves), set(items_of(study.series(plan.field.path)[step.before])))
        for plan in plans
        for step in study.own_steps
        if step.mover in plan.pickers
    ]
    limited = [(legal, hand) for legal, hand in turns if legal < hand]
    divisors = sorted(study.clues.divisors.intersection(range(2, 101)))
    for divisor, axis in itertools.product(divisors if len(limited) > 4 else (), (0, 1)):
        suits = {card: divmod(card, divisor)[axis] for card in range(max(cards) + divisor)}
        follows = (
            legal == {card for card in hand if suits[card] == suits[min(legal)]} for legal, hand in limited
        )
        if len({suits[card] for card in cards}) <= MOST_SUITS and nearly_always(follows):
            return Faces(suits=suits)
    return Faces()
