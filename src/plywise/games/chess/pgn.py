"""PGN, through python-chess, which is an optional extra."""

import io
import re
from collections.abc import Iterator
from typing import Any

from plywise.game import Game, NotationError, PlywiseError, Record
from plywise.game.base import copy_position
from plywise.games.chess.fen import START

SCORES = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
STANDARD = ("standard", "chess", "classical", "normal", "from position", "")
TOKEN = re.compile(
    r"""\{[^}]*\} | ;.* | ^%.* | ^[ \t]*\[.*\][ \t]*$      # Comments, escapes and tags.
      | \$\d+ | \d+\s*\.+ | \.+ | … | e\.p\. | [!?]+ | [(){]  # Annotations, move numbers and brackets.
      | (?P<word>[^\s(){;$]+)""",
    re.VERBOSE | re.MULTILINE,
)
WRITTEN_BY_US = ("White", "Black", "Result", "FEN", "SetUp")


def read(game: type[Game], text: str) -> Iterator[Record | NotationError]:
    """The main line of each game. Comments and variations are passed over."""
    pgn = _python_chess().pgn

    stream, number, start = io.StringIO(text), 0, 0
    while (tags := pgn.read_headers(stream)) is not None:
        number, source, start = number + 1, text[start : stream.tell()], stream.tell()
        try:
            yield _record(game, dict(tags), source)
        except NotationError as error:
            yield NotationError(f"game {number}: {error}")


def _main_line(source: str) -> Iterator[str]:
    """The moves and the result. python-chess would pass over a word that it cannot read, or part of one."""
    depth = 0
    for token in TOKEN.finditer(source):
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0] == "{" or depth < 0:
            raise NotationError(f"a {'comment is not closed' if depth >= 0 else 'variation is not opened'}")
        if token["word"] and depth == 0:
            yield token["word"]
    if depth:
        raise NotationError("a variation is not closed")


def _record(game: type[Game], tags: dict[str, str], source: str) -> Record:
    if tags.get("Variant", "").casefold() not in STANDARD:
        raise NotationError(f"it is {tags['Variant']!r}, not standard chess")
    start = game.parse(tags.get("FEN", START))
    position: Any = copy_position(start)
    moves, words = [], list(_main_line(source))
    if words and words[-1].replace("½", "1/2") in (*SCORES, "*"):
        result = words.pop().replace("½", "1/2")
        tags.setdefault("Result", result)
    for word in words:
        try:
            moves.append(position.parse_move(word))
        except NotationError as error:
            raise NotationError(f"move {position.number}{'...' if position.turn else '.'} {error}") from None
        position.play(moves[-1])
    players = tags.get("White", "?"), tags.get("Black", "?")
    others = {name: value for name, value in tags.items() if name not in WRITTEN_BY_US}
    return Record(start, moves, players, SCORES.get(tags.get("Result", "*")), others)


def write(record: Record) -> str:
    """One game, with a blank line after it."""
    chess = _python_chess()
    game = node = chess.pgn.Game.from_board(chess.Board(record.start.notation()))
    result = next((text for text, score in SCORES.items() if score == record.score), "*")
    tags = record.tags | dict(zip(("White", "Black"), record.players, strict=False)) | {"Result": result}
    for name, value in tags.items():
        game.headers[name] = " ".join(value.split()).replace("\\", "/").replace('"', "'")
    for move in record.moves:
        node = node.add_variation(chess.Move.from_uci(record.start.format_move(move)))
    return f"{game.accept(chess.pgn.StringExporter(columns=80))}\n\n"


def _python_chess() -> Any:
    try:
        import chess.pgn
    except ImportError:
        raise PlywiseError(
            "PGN needs python-chess. In Plywise's folder, run: pip install '.[chess]'"
        ) from None
    return chess
