"""Who has won, as plain data. The page puts it into words."""

import sys
from typing import Any

from plywise.apps.web.play.boards import board_for
from plywise.game import Game
from plywise.game.wording import player_name
from plywise.rules import contract, traits
from plywise.rules.utility_range import possible_utilities

DECISIVE = 10_000
"""A finished game that is worth this much to two sides, as a checkmate is, has no margin worth showing."""


def sides_of(position: Game) -> list[str]:
    """The players' names."""
    names = None if "player_name" in position.__anatomy__.hooks else board_for(position).sides
    return list(names or (player_name(position, player) for player in range(position.players)))


def teams_of(position: Game) -> list[int]:
    """For each player, the first member of its team."""
    return [traits.team_of(position, player)[0] for player in range(position.players)]


def outcome_of(end: Game) -> dict[str, Any]:
    """A finished game's winners, its scores if they say more than that, and how it ended."""
    utilities = _utilities_of(end)
    scores = [number(each) for each in utilities] if is_score(end, max(map(abs, utilities))) else None
    return {"winners": winners_of(end), "scores": scores, "detail": board_for(end).ending(end)}


def winners_of(end: Game) -> list[int] | None:
    """There are none in a draw. A game with no opponents is won or lost only if it has no other ends."""
    utilities, players = _utilities_of(end), list(range(end.players))
    if len(traits.team_of(end, 0)) < end.players:
        return [player for player in players if min(utilities) < utilities[player] == max(utilities)]
    if len(possible := possible_utilities(end)) == 2:
        return players if utilities[0] == max(possible) else []
    return None


def score_of(end: Game) -> float:
    """A record's score for a finished game of two players."""
    first, second = end.utility(0), end.utility(1)
    return 1 if first > second else 0 if first < second else 0.5


def stakes_of(position: Game) -> tuple[Any, Any] | None:
    """The utilities of a loss and of a win, if the rules are seen to have no others but a draw."""
    if stakes := board_for(position).stakes(position):
        return stakes
    is_bounded = position.chance and "bounds" in position.__anatomy__.hooks and not position.is_over()
    if is_bounded and position.players > 1:
        shared_loss = -1 / (
            position.players - 1
        )  # The usual scale: the winner gets 1, and the others pay it.
        if contract.bounds_of(position, 0) == (shared_loss, 1):
            return shared_loss, 1
    possible = sorted(possible_utilities(position))
    is_drawn_between = len(possible) == 3 and possible[0] + possible[2] == 2 * possible[1]
    return (possible[0], possible[-1]) if len(possible) == 2 or is_drawn_between else None


def is_score(position: Game, utility: Any) -> bool:
    """Whether a utility is a count of something, and not just the code for a win, a draw or a loss."""
    if stakes_of(position):
        return False
    if len(traits.team_of(position, 0)) == position.players:
        return True
    return bool(abs(utility) > 1 and (abs(utility) < DECISIVE or not traits.has_two_sides(position)))


def number(value: Any) -> float:
    """The nearest number that JSON can hold."""
    return max(-sys.float_info.max, min(contract.nearest_float(value), sys.float_info.max))


def _utilities_of(end: Game) -> list[Any]:
    return [contract.value_of(end, "utility", player) for player in range(end.players)]
