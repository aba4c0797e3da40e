"""The clicks that make each move in a layout: on its cards, its pits and its boards."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from plywise.game.drawing.layout.effects import Standing, Steps, effect_of, steps_by_effect, tried
from plywise.game.drawing.layout.filling import cards_in, has_room, pieces_on, spot_of, spot_of_pit
from plywise.game.drawing.layout.places import places_in
from plywise.game.drawing.layout.plain import ABSENT, is_int, part_at
from plywise.game.drawing.layout.plan import BoardPlan, CardsPlan, Layout, PitsPlan

MOST_TRIED = 2000
"""With more moves than this, each goes by the places that it names."""


class Move(NamedTuple):
    """A legal move as a plain value, with its text if a board reads that."""

    value: Any
    text: str = ""


def steps_of(
    layout: Layout, state: Any, mover: int, moves: Sequence[Move], state_after: Callable[[int], Any] | None
) -> list[Steps]:
    """The steps of each move. `state_after` tries the move with that index.

    It is None where information is hidden, since trying a move would show what it finds.
    """
    picks = [_on_cards(plan, state, moves) for plan in layout.cards if mover in plan.pickers]
    if layout.pits and has_room(layout.pits, state):
        picks.append(_on_pits(layout.pits, mover, moves))
    boards = [board for board in layout.boards if has_room(board, state)]
    if boards and state_after and len(moves) <= MOST_TRIED and not any(board.shifts for board in boards):
        states = [tried(state_after, index, state) for index in range(len(moves))]
        cells = [_on_board(board, state, mover, moves, states) for board in boards]
    else:
        cells = [
            [[spot_of(board, cell) for cell in _named(board, move)] for move in moves] for board in boards
        ]
    picked, on_boards = _first_of_each(picks, len(moves)), _first_of_each(cells, len(moves))
    # A card is picked before the cells only where they alone do not tell the moves apart.
    are_distinct = len({repr(steps) for steps in on_boards if steps}) == sum(map(bool, on_boards))
    return [
        rest if rest and are_distinct else first + rest for first, rest in zip(picked, on_boards, strict=True)
    ]


def picked_cards(plan: CardsPlan, state: Any, moves: Sequence[Move]) -> list[tuple[Any, Any] | None]:
    """The card that each move picks, with its spot.

    Bids may be numbers as cards are, so no number is a card unless all those in the moves are.
    """
    cards = {
        at if plan.picked_by == "index" else pair[1]: pair for at, pair in enumerate(cards_in(plan, state))
    }
    picks: list[Any] = [
        ABSENT if plan.idle and part_at((state, value), plan.sign) in plan.idle else part_at(value, plan.slot)
        for value, _ in moves
    ]
    are_cards = all(pick in cards for pick in picks if is_int(pick) and pick >= 0)
    return [cards.get(pick) if are_cards and not isinstance(pick, bool) else None for pick in picks]


def _first_of_each(ways: list[list[Steps]], count: int) -> list[Steps]:
    return [next((way[index] for way in ways if way[index]), []) for index in range(count)]


def _on_cards(plan: CardsPlan, state: Any, moves: Sequence[Move]) -> list[Steps]:
    return [[pair[0]] if pair else [] for pair in picked_cards(plan, state, moves)]


def _on_pits(plan: PitsPlan, mover: int, moves: Sequence[Move]) -> list[Steps]:
    spots = {pick: [spot_of_pit(pit)] for side in plan.sides for pit in side for pick in pit.picks}
    return [spots.get((mover, part_at(move.value, plan.slot)), []) for move in moves]


def _named(board: BoardPlan, move: Move) -> list[Any]:
    places = places_in(move.text if board.reads_text else move.value)
    meant = [place for at, place in enumerate(places) if (len(places), at) not in board.strays]
    return [board.named[place] for place in meant if place in board.named]


def _on_board(
    board: BoardPlan, state: Any, mover: int, moves: Sequence[Move], states: list[Any]
) -> list[Steps]:
    """A move that is a word, such as `stop`, keeps its button unless it moves one piece or names a cell."""

    def standing(of: Any) -> Standing:
        return {(cell, piece) for cell, layer, piece in pieces_on(board, of) if not layer.is_result}

    before = standing(state)
    effects = [
        effect_of(before, standing(after), _named(board, move))
        for move, after in zip(moves, states, strict=True)
    ]
    found = []
    for move, effect, steps in zip(moves, effects, steps_by_effect(effects, before, mover), strict=True):
        is_word = move.value is None or (
            isinstance(move.value, str) and not any(map(str.isdigit, move.value))
        )
        is_own = len(before) == 1 or any(piece.player == mover for _, piece in effect.come)
        is_one_step = is_own and list(map(len, effect.travel(mover))) == [1, 1]
        is_clicked = not is_word or is_one_step or effect.named
        found.append([_spots(board, step) for step in steps] if is_clicked else [])
    return found


def _spots(board: BoardPlan, step: Any) -> Any:
    return {spot_of(board, cell) for cell in step} if isinstance(step, set) else spot_of(board, step)
