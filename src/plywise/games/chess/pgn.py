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
    r"""\{[^}]*\} | ;.* | ^%.* | ^[ \t]*(?P<tag>\[.*\])[ \t]*$  # Comments, escapes and tags.
      | (?P<number>\d+\s*\.+ | [1-9]\d*(?!\S)) | \.+ | … | [(){]  # Move numbers and brackets.
      | \$\d+ | e\.p\. | [!?]+ | \+/?[-=] | [-=]/?\+ | [=±∓⩲⩱∞]  # Annotations.
      | (?P<word>[^\s(){;$]+)""",
    re.VERBOSE | re.MULTILINE,
)
WRITTEN_BY_US = ("White", "Black", "Result", "FEN", "SetUp")


def read(game: type[Game], text: str) -> Iterator[Record | NotationError]:
    """The main line of each game. Comments and variations are passed over."""
    pgn = _python_chess().pgn

    for number, (tags, source) in enumerate(_games(text), 1):
        try:
            yield _record(game, dict(pgn.read_headers(io.StringIO("\n".join(tags))) or {}), source)
        except NotationError as error:
            yield NotationError(f"game {number}: {error}")


def _games(text: str) -> Iterator[tuple[list[str], str]]:
    """The tag lines and the text of each game. python-chess would split games at blank lines."""
    tags: dict[str, str] = {}
    start = end = depth = 0
    last_word, is_numbered = "", False
    for token in TOKEN.finditer(text):
        has_gap, has_ended = text.count("\n", end, token.start()) > 1, _is_result(last_word)
        name = token["tag"] and token["tag"].partition('"')[0]
        if name:
            is_next = bool(last_word) or name in tags
        elif depth or not last_word:
            is_next = False
        elif token["number"]:
            is_next = token[0] in ("1", "1.") and (has_gap or has_ended)
        else:
            is_next = bool(token["word"]) and has_gap and (has_ended or not (tags or is_numbered))
        if is_next:
            yield list(tags.values()), text[start : token.start()]
            tags, start, depth, last_word, is_numbered = {}, token.start(), 0, "", False
        if name:
            tags[name] = token["tag"]
        depth += (token[0] == "(") - (token[0] == ")")
        last_word = token["word"] if token["word"] and not depth else last_word
        end, is_numbered = token.end(), is_numbered or bool(token["number"])
    if tags or last_word or depth:
        yield list(tags.values()), text[start:]


def _is_result(word: str) -> bool:
    return word.replace("½", "1/2") in (*SCORES, "*")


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
    if words and _is_result(words[-1]):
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
