"""A game that was played, as the `read_records` and `write_record` hooks exchange it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from plywise.game.base import Game, copy_position, moves_played
from plywise.game.errors import NotationError


@dataclass(frozen=True)
class Record:
    """A start position, the legal moves played from it, and what else its file says."""

    start: Game
    moves: list[Any]
    players: tuple[str, ...] = ()
    """Their names, player 0 first."""
    score: float | None = None
    """For player 0: 1, 0.5 or 0, or None if the game has no result."""
    tags: dict[str, str] = field(default_factory=dict)

    def positions(self) -> Iterator[Game]:
        """The start, and the position after each move."""
        position = copy_position(self.start)
        yield position
        for move in self.moves:
            position = copy_position(position)
            position.play(move)
            yield position


def read_records(game: Any, text: str) -> Iterator[Record | NotationError]:
    """The games in the text of a file. One that cannot be read comes as an error, and the rest follow.

    With no `read_records` hook a game is a line in the game's notation, and `#` starts a comment.
    """
    if "read_records" in game.__anatomy__.hooks:
        yield from game.read_records(text)
        return
    for number, line in enumerate(text.splitlines(), 1):
        if moves := line.partition("#")[0].strip():
            try:
                yield Record(game(), list(moves_played(game.parse(moves))))
            except NotationError as error:
                yield NotationError(f"line {number}: {error}")


def write_record(record: Record) -> str:
    """The text that `read_records` reads back, ending in a line break."""
    start: Any = record.start
    if "write_record" in start.__anatomy__.hooks:
        return str(start.write_record(record))
    *_, end = record.positions()
    result = "" if record.score is None else f" {record.score:g}-{1 - record.score:g}"
    comment = " ".join(f"{' v '.join(record.players)}{result}".split())
    return f"{end.notation()}  # {comment}\n" if comment else f"{end.notation()}\n"
