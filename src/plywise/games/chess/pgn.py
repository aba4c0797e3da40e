"""PGN. Writing it takes python-chess, an optional extra, whose reader would pass over what it cannot read."""

import re
from collections.abc import Iterator
from typing import Any

from plywise.game import Game, NotationError, Record
from plywise.game.base import copy_position
from plywise.game.extras import needing_extra
from plywise.games.chess.fen import START
from plywise.games.chess.pgn_syntax import SCORES, entries
from plywise.games.tagged import Entry

STANDARD = ("standard", "chess", "classical", "normal", "from position", "")
WRITTEN_BY_US = ("white", "black", "result", "fen", "setup")


def read(game: type[Game], text: str) -> Iterator[Record | NotationError]:
    """The main line of each game. Comments and variations are passed over."""
    for entry in entries(text):
        try:
            yield entry.error(entry.flaw[1], entry.flaw[0]) if entry.flaw else _record(game, entry)
        except NotationError as error:
            yield error


def _record(game: type[Game], entry: Entry) -> Record:
    if entry.tag("Variant").casefold() not in STANDARD:
        raise entry.error(f"it is {entry.tag('Variant')!r}, not standard chess")
    try:
        start = game.parse(entry.tag("FEN", START))
    except NotationError as error:
        raise entry.error(f"the FEN tag: {error}") from None
    position: Any = copy_position(start)
    moves = []
    for line, word in entry.moves:
        try:
            moves.append(position.parse_move(word))
        except NotationError as error:
            raise entry.error(
                f"move {position.number}{'...' if position.turn else '.'} {error}", line
            ) from None
        position.play(moves[-1])
    players = entry.tag("White", "?"), entry.tag("Black", "?")
    others = {name: value for name, value in entry.tags.items() if name.casefold() not in WRITTEN_BY_US}
    return Record(
        start, moves, players, SCORES.get(entry.tag("Result", entry.result).replace("½", "1/2")), others
    )


def write(record: Record) -> str:
    """One game, with a blank line after it."""
    with needing_extra("chess", "writing PGN"):
        import chess.pgn

    game = chess.pgn.Game.from_board(chess.Board(record.start.notation()))
    node: chess.pgn.GameNode = game
    result = next((text for text, score in SCORES.items() if score == record.score), "*")
    tags = record.tags | dict(zip(("White", "Black"), record.players, strict=False)) | {"Result": result}
    for name, value in tags.items():
        game.headers[re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_") or "Tag"] = (
            " ".join(value.split()).replace("\\", "/").replace('"', "'")
        )
    for move in record.moves:
        node = node.add_variation(chess.Move.from_uci(record.start.format_move(move)))
    return f"{game.accept(chess.pgn.StringExporter(columns=80))}\n\n"
