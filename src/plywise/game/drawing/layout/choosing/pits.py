"""Finds the counts that moves take from: the two sides of a mancala board, or a row of heaps."""

import dataclasses
import itertools
from collections import defaultdict
from typing import Any, NamedTuple

from plywise.game.drawing.layout.choosing.study import Step, Study, nearly_always
from plywise.game.drawing.layout.plain import Path, is_atom, is_int, part_at, parts_of, text_of
from plywise.game.drawing.layout.plan import Field, Pit, PitsPlan

MOST_PITS = 25

Picks = dict[tuple[int, Any], Path]
"""The count that each player's each move takes from."""


class Taking(NamedTuple):
    """A step that lowers some counts, and may raise others."""

    step: Step
    lowered: list[Path]
    raised: list[Path]


def choose_pits(study: Study, fields: list[Field]) -> PitsPlan | None:
    """The first counts, alone or in one field for each player, of which a move picks one to lower."""
    for name in dict.fromkeys(field.name for field in fields):
        kin = tuple(field for field in fields if field.name == name)
        rows = [row for field in kin for row in _rows(study, field.path)]
        paths = list(itertools.chain(*rows))
        if len(rows) < len(kin) or not 2 <= len(paths) <= MOST_PITS:
            continue
        # A state that is one tuple may end with whose turn it is.
        has_turn = len(paths) > 6 and len(paths) % 2 and len(study.values(paths[-1])) == study.players
        others = (Field(paths.pop(), f"{name} {len(paths)}"),) if has_turn else ()
        takings = _takings(study, paths)
        slots: list[Path] = [
            *dict.fromkeys((key,) for each in takings for key in parts_of(each.step.moment.move)),
            (),
        ]
        slot, picks = next(((slot, picks) for slot in slots if (picks := _picks(takings, slot))), ((), {}))
        if picks and (sides := _sides(study, paths, picks, takings)):
            return dataclasses.replace(_mancala(kin, sides, picks), slot=slot, others=others)
        if picks and len(rows) == 1 and not any(each.raised for each in takings):
            return PitsPlan(
                kin, (tuple(_pit(path, None, picks) for path in paths),), slot=slot, others=others
            )
    return None


def _rows(study: Study, path: Path) -> list[list[Path]]:
    """The paths of the counts in a list or a dict, or in a list of two lists. Bits are not counts."""
    values = study.values(path)
    keys = list(parts_of(values[0])) if values else []
    if not keys or any(list(parts_of(value)) != keys for value in study.series(path)):
        return []
    parts = {part for value in values for part in parts_of(value).values()}
    if all(is_int(part) and part >= 0 for part in parts):
        return [[(*path, key) for key in keys]] if max(parts) > 1 else []
    rows = [row for key in keys for row in _rows(study, (*path, key))] if len(keys) == 2 else []
    return rows if len(rows) == 2 and not any(map(is_atom, parts)) else []


def _takings(study: Study, paths: list[Path]) -> list[Taking]:
    takings = []
    for step in study.own_steps:
        growth = {path: study.series(path)[step.after] - study.series(path)[step.before] for path in paths}
        if lowered := [path for path in paths if growth[path] < 0]:
            takings.append(Taking(step, lowered, [path for path in paths if growth[path] > 0]))
    return takings


def _picks(takings: list[Taking], slot: Path) -> Picks:
    """By the part of the move at `slot`. It is empty unless each picks a count of its own."""
    lowerings = defaultdict(list)
    for step, lowered, _ in takings:
        lowerings[step.mover, part_at(step.moment.move, slot)].append(lowered)
    picks = {}
    for pick, trials in lowerings.items():
        paths = dict.fromkeys(itertools.chain(*trials))
        always = [path for path in paths if nearly_always((path in lowered for lowered in trials), 0.75)]
        if len(always) == 1:
            picks[pick] = always[0]
    is_one_to_one = len({(player, path) for (player, _), path in picks.items()}) == len(picks)
    return (
        picks if is_one_to_one and len(set(picks.values())) > 1 and len(picks) >= 0.8 * len(lowerings) else {}
    )


def _sides(study: Study, paths: list[Path], picks: Picks, takings: list[Taking]) -> list[list[Path]]:
    """Each player's half of the ring in which seeds are sown, in that order. A store may end each."""
    half = len(paths) // 2
    if study.players != 2 or len(paths) % 2 or half < 3:
        return []
    for first, second in itertools.product((1, -1), repeat=2):
        ring = (paths[:half][::first] + paths[half:][::second]) * 3
        sowings = [each for each in takings if len(each.lowered) == 1]
        if not nearly_always((ring[ring.index(each.lowered[0]) + 1] in each.raised for each in sowings), 0.8):
            continue
        for start in range(len(paths)):
            sides = [ring[at : at + half] for at in (start, start + half)]
            is_divided = all(path in sides[player] for (player, _), path in picks.items())
            if is_divided and any(side[0] in picks.values() for side in sides):
                return sides
    return []


def _mancala(fields: tuple[Field, ...], sides: list[list[Path]], picks: Picks) -> PitsPlan:
    pits = tuple(tuple(_pit(path, player, picks) for path in side) for player, side in enumerate(sides))
    if any(side[-1].picks for side in pits):
        return PitsPlan(fields, pits)
    return PitsPlan(fields, tuple(side[:-1] for side in pits), tuple(side[-1] for side in pits))


def _pit(path: Path, owner: int | None, picks: Picks) -> Pit:
    """A pit is labelled with the move that takes from it, and a heap with its index if no move did."""
    own = sorted((pick for pick in picks if picks[pick] == path), key=lambda pick: pick[0])
    label = text_of(own[0][1]) if own else text_of(path[-1]) if owner is None else ""
    return Pit(path, label, owner, tuple(own))
