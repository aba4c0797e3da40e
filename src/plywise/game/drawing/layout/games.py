"""Keeps each game's layout, and gives a position's picture, clicks and labels from it.

In each function `viewer` is the player whose observation is shown, or None for the state itself.
"""

import contextlib
import copy
from collections.abc import Callable, Collection, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from plywise.game.drawing.layout import labels
from plywise.game.drawing.layout.choosing.clues import Clues
from plywise.game.drawing.layout.choosing.layouts import choose_layout, move_words
from plywise.game.drawing.layout.choosing.samples import sample_games
from plywise.game.drawing.layout.choosing.study import Study
from plywise.game.drawing.layout.effects import Steps
from plywise.game.drawing.layout.faces import face_of
from plywise.game.drawing.layout.filling import filled, fits
from plywise.game.drawing.layout.plain import Record, Table, is_int, length_of, own_text, parts_of, plain
from plywise.game.drawing.layout.plan import OWN_TEXT, UNNAMED, Layout, MoveWords, unswapped
from plywise.game.drawing.layout.steps import Move, picked_cards, steps_of
from plywise.game.drawing.parts import Part
from plywise.game.state.graph import state_names
from plywise.game.wording import player_name

MOST_LAYOUTS = 16
"""For one class: each viewer, each choice of settings and each size of board has its own."""
LARGEST_CONSTANT = 400

_layouts: WeakKeyDictionary[type, list[tuple[Any, Layout | None]]] = WeakKeyDictionary()
_words: WeakKeyDictionary[type, MoveWords] = WeakKeyDictionary()


def laid_out(position: Any, viewer: int | None = None, nearest: int = 0) -> list[Part]:
    """The picture of the fields. The player `nearest` has the bottom side of a board that has two."""
    layout, seen = _laid(position, viewer)
    names = [player_name(position, player) for player in range(position.players)]
    return filled(layout, seen, names, position.turn, nearest)


def has_own_text(position: Any) -> bool:
    """Whether a game has a `__str__`, other than the one that writes its picture."""
    method: Any = type(position).__str__
    return (
        method is not object.__str__ and getattr(method, "__module__", "") != "plywise.game.drawing.pictures"
    )


def has_spots(position: Any) -> bool:
    """Whether the picture of the state has a board, pits or cards, and so something to click."""
    layout, _ = _laid(position, None)
    return bool(layout.boards or layout.pits or layout.cards)


def inferred_steps(
    position: Any, viewer: int | None, moves: Sequence[Any], after: Callable[[Any], Any]
) -> list[Steps]:
    """The clicks in that picture for each legal move. `after` gives the position that one leads to."""
    layout, seen = _laid(position, viewer)
    wanted = {layer.field.path[0] for board in layout.boards for layer in board.layers}
    is_read = any(board.reads_text for board in layout.boards)
    listed = [Move(plain(move), str(position.format_move(move)) if is_read else "") for move in moves]

    def state_after(index: int) -> Table:
        child = after(moves[index])
        return unswapped(_state(child, wanted), layout.swap, child.turn)

    return steps_of(layout, seen, int(position.turn), listed, state_after if viewer is None else None)


def constant_name(position: Any, move: Any) -> str:
    """The name that the rules have for a player's move, if any."""
    names = _move_words(position) if is_int(move) else MoveWords()
    return labels.name_of(move, names, lambda: list(position.moves())) if position.turn >= 0 else ""


def description(position: Any, move: Any) -> str:
    """A move with the names that the rules have for its parts, if any."""
    return labels.described(move, _move_words(position) if position.turn >= 0 else MoveWords())


def picked_face(position: Any, viewer: int | None, move: Any) -> str:
    """The face of the card that a move is the index of, if it is one."""
    layout, seen = _laid(position, viewer)
    for plan in layout.cards:
        if plan.picked_by == "index" and not plan.slot and position.turn in plan.pickers:
            *_, picked = picked_cards(plan, seen, [Move(plain(each)) for each in (*position.moves(), move)])
            if picked:
                return face_of(picked[1], layout.faces).face
    return ""


def _seen_by(position: Any, viewer: int | None) -> Table:
    """The state or the observation, by the names of its parts."""
    if viewer is None:
        return _state(position)
    seen = plain(position.observation(viewer))
    has_words = isinstance(seen, Table) and all(str(key)[:3].isalpha() and len(str(key)) > 2 for key in seen)
    return Table(parts_of(seen) if isinstance(seen, Record) or (seen and has_words) else {UNNAMED: seen})


def _laid(position: Any, viewer: int | None) -> tuple[Layout, Table]:
    """The layout, and the state or the observation as that reads it."""
    seen = _seen_by(position, viewer)
    layout = _layout_of(position, viewer, seen)
    return layout, unswapped(seen, layout.swap, position.turn)


def _fits(layout: Layout, position: Any, seen: Table) -> bool:
    return fits(layout, unswapped(seen, layout.swap, position.turn))


def _layout_of(position: Any, viewer: int | None, seen: Table) -> Layout:
    """The game's layout. A state that does not fit it, such as a larger board, gets one of its own.

    The layout of an observation comes from the start alone, so that it can tell nothing of what is hidden.
    """
    key = viewer, plain({name: vars(position).get(name) for name in position.__anatomy__.settings})
    known = _layouts.setdefault(type(position), [])
    if all(each != key for each, _ in known):
        known[:] = [*known[1 - MOST_LAYOUTS :], (key, _chosen(position, viewer, position._start))]
    for each, layout in known:
        if each == key and (viewer is not None or (layout and _fits(layout, position, seen))):
            return layout or Layout()
    layout = _chosen(position, None, lambda: copy.copy(position))
    layout = layout if layout and _fits(layout, position, seen) else Layout()
    if not position.is_over():  # A finished game shows nothing of the play.
        known[:] = [*known[1 - MOST_LAYOUTS :], (key, layout)]
    return layout


def _chosen(position: Any, viewer: int | None, start: Callable[[], Any]) -> Layout | None:
    """None if no start can be played. A state that defeats the study is still shown, as text."""
    viewers: list[int | None] = [None] if viewer is None else [None, *range(position.players)]
    try:
        clues, values = Clues(position), _state(position).values()
        if viewer is None and not clues.bitwise and all(isinstance(each, int | float) for each in values):
            return Layout()  # A few numbers need no study.
        games = sample_games(start, lambda each: tuple(_seen_by(each, who) for who in viewers))
        if not any(game[0].moves or game[0].is_over for game in games):
            return None
        is_declared = viewer is None and position.__held__ is None
        state = state_names(position) if is_declared else games[0][0].sights[viewers.index(viewer)]
        return choose_layout(Study(games, clues, position.players, viewer), state)
    except Exception:
        return Layout()


def _move_words(position: Any) -> MoveWords:
    if type(position) not in _words:
        _words[type(position)] = MoveWords()
        with contextlib.suppress(Exception):
            _words[type(position)] = move_words(Clues(position))
    return _words[type(position)]


def _state(position: Any, wanted: Collection[str] | None = None) -> Table:
    """A small constant is included, since the constructor may have drawn it by chance."""
    shown, settings = position._shown_parts(), position.__anatomy__.settings
    names = dict.fromkeys(state_names(position) if position.__held__ is None else shown)
    names |= {name: None for name, value in shown.items() if name not in settings and _is_small(value)}
    wanted = {*names, OWN_TEXT} - {"turn"} if wanted is None else wanted
    state = Table({name: plain(shown[name]) for name in names if name in shown and name in wanted})
    if OWN_TEXT in wanted and has_own_text(position) and (text := own_text(position)):
        state[OWN_TEXT] = text
    return state


def _is_small(value: Any) -> bool:
    return is_int(value) or 0 < length_of(value) <= LARGEST_CONSTANT
