"""The count at the end: which stones are dead, and whose each point is."""

import copy

from plywise.game import Random
from plywise.games.go import playouts
from plywise.games.go.board import BLACK, EDGE, EMPTY, WHITE, Board, beside, is_stone, make, other, points

NEUTRAL = BLACK | WHITE
"""The owner of a region that touches both colours or neither. It is `EDGE`, which is nobody's too."""
DEATHS, SURVIVALS = 24, 12
"""A chain is dead if it dies in so many playouts before it has survived so many."""
MOVES_A_POINT = 3
MOST_VACANT = 0.8
"""A board with a greater share of empty points is too open to be finished."""


def owners(board: Board, dead: list[int]) -> list[int]:
    """The colour that each point counts for, or `NEUTRAL`, once these stones are off the board."""
    cells = list(board.cells)
    for stone in dead:
        cells[stone] = EMPTY
    found, region = list(cells), [0] * len(cells)
    for start in range(len(cells)):
        if found[start] != EMPTY:
            continue
        found[start], region[0] = NEUTRAL, start
        count, done, borders = 1, 0, 0
        while done < count:
            for near in beside(board, region[done]):
                if found[near] == EMPTY:
                    found[near], region[count] = NEUTRAL, near
                    count += 1
                elif cells[near] != EDGE:
                    borders |= cells[near]
            done += 1
        for place in range(count):
            found[region[place]] = borders or NEUTRAL
    return found


def margin(board: Board, dead: list[int]) -> float:
    """Black's stones and territory, less White's and the komi."""
    found = owners(board, dead)
    return found.count(BLACK) - found.count(WHITE) - board.komi


def is_divided(board: Board) -> bool:
    """Whether both colours have stones, and every empty point is one colour's."""
    if board.vacancies > board.size * board.size * MOST_VACANT:
        return False
    found = owners(board, [])
    is_closed = all(found[board.vacant[place]] != NEUTRAL for place in range(board.vacancies))
    return is_closed and BLACK in board.cells and WHITE in board.cells


def dead_stones(board: Board) -> list[int]:
    """The stones that are usually lost when the game is played out. The same position gives the same."""
    if not playouts.has_sensible_move(board, BLACK) and not playouts.has_sensible_move(board, WHITE):
        return []
    heads = [point for point in points(board) if board.heads[point] == point]
    deaths, random, games = [0] * len(board.cells), Random(board.code), 0
    while any(deaths[head] < DEATHS and games - deaths[head] < SURVIVALS for head in heads):
        found = _played_out(board, games % 2, random)
        for head in heads:
            if games - deaths[head] < SURVIVALS:
                deaths[head] += found[head] == other(board.cells[head])
        games += 1
    return [
        point
        for point in points(board)
        if is_stone(board.cells[point]) and deaths[board.heads[point]] >= DEATHS
    ]


def _played_out(board: Board, first: int, random: Random) -> list[int]:
    twin = copy.copy(board)
    twin.turn, twin.passes = first, 0
    for _ in range(MOVES_A_POINT * board.size * board.size):
        if twin.passes >= 2:
            break
        make(twin, playouts.next_move(twin, random), twin.turn + BLACK)
    return owners(twin, [])
