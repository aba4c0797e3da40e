"""The notation of games whose moves are single digits: a position is the moves so far, such as `4455`."""

from plywise.game import Game
from plywise.game.base import AnyGame, moves_played, play_moves


def parse(start: AnyGame, text: str) -> AnyGame:
    """The position after the moves in `text`. Spaces and commas between them are allowed."""
    return play_moves(start, "".join(text.replace(",", " ").split()))


def notation(position: Game) -> str:
    """The moves that led to `position`."""
    return "".join(map(position.format_move, moves_played(position)))


def position_in(line: str) -> str:
    """The position on a line of a file.

    Test suites put a score after it, as in `4455 -2`, so the first word is all of it. But a line of single
    digits, three or more, is a list of moves.
    """
    words = line.split()
    if len(words) > 2 and all(len(word.rstrip(",")) == 1 for word in words):
        return line
    return words[0] if words else ""
