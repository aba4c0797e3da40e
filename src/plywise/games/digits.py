"""The notation of games whose moves are single digits: a position is the moves so far, such as `4455`."""

from plywise.game import Game
from plywise.game.base import AnyGame, moves_played, play_moves

SIGNS = "+-\N{MINUS SIGN}"


def parse(start: AnyGame, text: str) -> AnyGame:
    """The position after the moves in `text`. Spaces and commas between them are allowed."""
    return play_moves(start, "".join(text.replace(",", " ").split()))


def notation(position: Game) -> str:
    """The moves that led to `position`."""
    return "".join(map(position.format_move, moves_played(position)))


def position_in(line: str) -> str:
    """The position on a line of a file.

    Test suites put a score after it, as in `4455 -2` or `4 2`, so the first word is all of it. But moves may
    be spaced out, as in `4 4 5` or `44 55 66`. They go on to a `;` or a last, signed score, so that a
    mistyped one is an error and not the end of the position.
    """
    line = line.partition(";")[0]
    words = line.replace(",", " ").split()
    if words and words[-1][0] in SIGNS:
        words.pop()
    if not words:
        return line
    is_scored = len(words) == 2 and line.split() == words and words[1].isdigit()
    is_grouped = (
        len(words) > 2 and len(words[0]) <= 2 and words[1].isdigit() and len(words[1]) == len(words[0])
    )
    return " ".join(words) if is_grouped or (len(words[0]) == 1 and not is_scored) else words[0]
