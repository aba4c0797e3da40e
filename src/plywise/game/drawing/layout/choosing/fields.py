"""Splits the state, or an observation, into the fields that are each shown as one thing."""

import itertools
import operator
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from plywise.game.drawing.layout.choosing.study import Study, attribute_of, is_called, nearly_always
from plywise.game.drawing.layout.places import as_place, is_square
from plywise.game.drawing.layout.plain import Path, Record, Table, is_atom, is_int, parts_of, text_of, words
from plywise.game.drawing.layout.plan import UNNAMED, Field

MOST_KEYS = 8
"""A dict or a tuple with more items than this is one thing, such as a board, and not a record of several."""
PLAYER_WORDS = "player|seat|turn|side|mover|who|opponent|me"


class Splitter:
    """`fields` are in the order of the state, and `opened` is as in a `Layout`."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self.opened: dict[Path, frozenset[Any]] = {}
        state = parts_of(study.seen_by(None, ())[0])
        self._turns = {"turn", *(name for name in state if study.is_turn(study.seen_by(None, (name,))))}
        fields = list(self._split(Field((), "")))
        counts = Counter((field.name, field.owner) for field in fields)
        self.fields = [
            field._replace(name=" ".join(map(words, field.path[-2:])))
            if counts[field.name, field.owner] > 1
            else field
            for field in fields
        ]

    def _split(self, field: Field) -> Iterator[Field]:
        values = self._study.values(field.path)
        keys = list(dict.fromkeys(key for value in values for key in parts_of(value)))
        is_object = all(isinstance(value, Record) for value in values)
        is_regular = all(parts_of(value).keys() == set(keys) for value in values)
        is_whole = field.path in ((), ("state",), (UNNAMED,))
        owners = self._owners(field, keys) if field.path and is_regular and not is_object else {}
        has_parts = bool(keys) and (is_object or is_regular) and self._has_parts(field, values, is_whole)
        if field.path and not owners and not has_parts:
            yield field
            return
        self.opened[field.path] = frozenset(keys)
        for key in keys:
            part = Field((*field.path, key), field.name, owners.get(key, field.owner))
            yield from self._split(
                _owned(part) if owners else self._named(part, is_object or is_whole, len(keys))
            )

    def _has_parts(self, field: Field, values: list[Any], is_whole: bool) -> bool:
        """Whether these values hold several things. A card, a place and a board are each one."""
        first, parts = values[0], [part for value in values for part in parts_of(value).values()]
        if isinstance(first, Record):
            is_item = as_place(first) is not None or first.text or first.parts.keys() & {"rank", "suit"}
            return is_whole or not (first.kind.endswith("Card") or (is_item and all(map(is_atom, parts))))
        if is_called(field.name, "hands") and all(isinstance(part, tuple | frozenset) for part in parts):
            return field.owner is None
        if isinstance(first, Table):
            tables = [table for table in self._study.clues.constants.values() if isinstance(table, Table)]
            is_graph = any(
                each.keys() == first.keys() and not any(map(is_atom, each.values())) for each in tables
            )
            is_graph &= len(first) > self._study.players
            are_words = all(isinstance(key, str) and not is_square(key) for key in first)
            return are_words and not is_graph and (is_whole or len(first) <= MOST_KEYS)
        is_grid = all(isinstance(part, tuple) for part in parts) and len(set(map(len, parts))) == 1
        forms = [{_form(part) for part in parts_of(value).values() if part is not None} for value in values]
        is_mixed = all(len(form) > 1 for form in forms)
        return len(first) <= MOST_KEYS and (is_mixed or is_whole) and not is_grid

    def _named(self, part: Field, is_attribute: bool, count: int) -> Field:
        key = part.path[-1]
        if part.path[0] == UNNAMED and len(part.path) <= 2 and (source := self._source(part)):
            return source
        if is_int(key):
            unpacked = self._study.clues.unpacked.get(attribute_of(part), ())
            names = [each[key] for each in unpacked if 0 <= key < len(each) == count and each[key] != "_"]
            return part._replace(name=words(names[0]) if names else f"{_owned(part).name} {key}")
        return part._replace(name=words(key) if is_attribute else f"{part.name} {words(key)}")

    def _owners(self, field: Field, keys: list[Any]) -> dict[Any, int]:
        """Whose each item is, in a container that has one for each player.

        Its length is not enough, since two heaps or two dice belong to nobody.
        """
        study, players = self._study, self._study.players
        if field.owner is not None or len(keys) != players or players < 2:
            return {}
        by_number = {key: key for key in keys} if set(keys) == set(range(players)) else {}
        if study.viewer is not None and not self._is_public(field.path):
            is_rotated = self._is_rotated(field.path)
            return {key: (key + study.viewer) % players for key in by_number} if is_rotated else {}
        source = field.name.removeprefix("size of ").replace(" ", "_")
        indices = study.clues.indices.get(attribute_of(field)) or study.clues.indices.get(source, set())
        if by_number and indices & self._turns:
            return by_number
        movers = [{step.mover for step, *_ in study.changes((*field.path, key))} for key in keys]
        if all(len(each) == 1 for each in movers) and len(set().union(*movers)) == players:
            by_mover = {key: min(each) for key, each in zip(keys, movers, strict=True)}
            return by_mover if by_mover == by_number or not by_number else {}
        is_indexed = any(is_called(words(name), PLAYER_WORDS) for name in indices)
        return by_number if is_indexed or is_called(field.name, "players|hands|scores") else {}

    def _is_public(self, path: Path) -> bool:
        study = self._study
        return all(study.seen_by(player, path) == study.series(path) for player in range(study.players))

    def _is_rotated(self, path: Path) -> bool:
        """Whether each player sees the same items, listed from that player's own."""
        study = self._study
        is_first_own = (step.mover == study.viewer for step, *_ in study.changes((*path, 0)))
        return nearly_always(is_first_own, 0.4) and all(
            isinstance(first, tuple) and seen == first[player:] + first[:player]
            for player in range(study.players)
            for first, seen in zip(study.seen_by(0, path), study.seen_by(player, path), strict=True)
        )

    def _source(self, part: Field) -> Field | None:
        """Names a part of an observation after the field of the state that it always equals, or counts."""
        study = self._study
        turns = [step.before for step in study.steps]  # Nothing is shown during a deal.
        seen = [_unordered(study.series(part.path)[at]) for at in turns]
        for name, start in parts_of(study.seen_by(None, ())[turns[0]]).items() if len(set(seen)) > 1 else ():
            owners = [None, *range(study.players)] if len(parts_of(start)) == study.players else [None]
            for owner, measure in itertools.product(owners, (_unordered, _size, _sizes)):
                source = study.seen_by(None, (name,) if owner is None else (name, owner))
                if all(map(operator.eq, seen, (measure(source[at]) for at in turns))):
                    named = Field(part.path, "size of " * (measure is not _unordered) + words(name), owner)
                    return named if owner is None else _owned(named)
        return None


def _form(value: Any) -> type:
    return int if isinstance(value, int | float) else type(value)


def _unordered(value: Any) -> Any:
    """A hand reads the same whether it is a list, a sorted tuple or a set."""
    return tuple(sorted(map(text_of, value))) if isinstance(value, tuple | frozenset) else value


def _size(value: Any) -> Any:
    return len(value) if isinstance(value, tuple | frozenset | Table) else None


def _sizes(value: Any) -> Any:
    return _unordered(tuple(map(_size, parts_of(value).values())))


def _owned(field: Field) -> Field:
    """One player's share of `hands` is a `hand`."""
    singular = re.sub(r"\b(hand|score|rack|deck|purse|bid|stack|stake|position)s$", r"\1", field.name)
    return field._replace(name=singular)
