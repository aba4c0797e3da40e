"""Reads and writes games as tag pairs and then numbered moves, as PGN, PDN and Othello's databases do."""

import dataclasses
import itertools
import re
import textwrap
from collections.abc import Callable, Iterator
from functools import partial

from plywise.formats.records import read_with, write_record
from plywise.formats.tagged_syntax import Dialect, GameText, game_texts
from plywise.game import Game, NotationError, Record
from plywise.game.base import start_of

DASHES = "\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}-"
"""The dashes that files use. The hyphen is last, so that they can end a character class."""
TOKENS = rf"""[%\#].* | (?<!\S)//.* | \$\d+ | \([!?]+\) | [!?]+ | (?P<number>\d+[ ]?[.…]+) | [.…,]+
    | (?P<word>(?:(?<=\d)[ ]?[x{DASHES}][ ]?(?=\d) | [^\s(){{}}\[;,.!?$])+ | \$)"""
"""The tokens of PDN and of Othello's files. A move stays one word even with spaces, as in `11 - 15`."""
DRAW = rf"(?:1/2|½)(?:[{DASHES}](?:1/2|½))?"
RESULT_TAG = re.compile(r'\[\s*Result\s*"[^"\n]*"\s*\]', re.IGNORECASE)
LINE_WIDTH = 79

Replay = Callable[[type[Game], GameText], Record]
"""Plays the moves of one game by its rules. It raises `NotationError` for an illegal one."""


def record_for(written: GameText, start: Game, moves: list[int]) -> Record:
    """The record of a game in which Black moves first, and so comes first in the result."""
    names = written.tag("Black"), written.tag("White")
    result = written.tag("Result") if written.result in (None, "*") else written.result
    return Record(start, moves, names if any(names) else (), score_in(result or ""), written.tags)


def score_in(result: str) -> float | None:
    """1, 0.5 or 0 from a result such as `1-0`, `1/2-1/2` or `21-43`, or None if it is not one."""
    points = re.fullmatch(rf"(\d{{1,3}})[:{DASHES}](\d{{1,3}})", "".join(result.split()))
    if points is None:
        return 0.5 if re.match(r"\s*(1/2|½|0?\.5|draw)", result, re.IGNORECASE) else None
    black, white = map(int, points.groups())
    return 1.0 if black > white else 0.0 if black < white else 0.5 if black else None


def read(game: type[Game], text: str, dialect: Dialect, replay: Replay) -> Iterator[Record | NotationError]:
    """Each game of a file or a table as `replay` makes it, or the reason why it cannot be read."""
    return read_with(game, partial(games_in, game, dialect=dialect, replay=replay), text)


def games_in(
    game: type[Game], text: str, dialect: Dialect, replay: Replay
) -> Iterator[Record | NotationError]:
    """Each game of a file as `replay` makes it, or the reason why it cannot be read."""
    number = 1
    for written in game_texts(text, dialect):
        written.number = number
        records = _by_lines(game, written, replay) or [_attempt(game, written, replay)]
        number += len(records)
        yield from records


def _attempt(game: type[Game], written: GameText, replay: Replay) -> Record | NotationError:
    try:
        return written.error(written.flaw[1], written.flaw[0]) if written.flaw else replay(game, written)
    except NotationError as error:
        return error


def _by_lines(game: type[Game], written: GameText, replay: Replay) -> list[Record | NotationError]:
    """A game for each line of some bare moves, or none if they are one game that has been wrapped.

    They are games if each line can be played from the start, or if most can and the whole cannot.
    """
    if not written.is_bare or written.flaw or len({line for line, _ in written.moves}) < 2:
        return []
    lines = enumerate(itertools.groupby(written.moves, lambda move: move[0]), written.number)
    parts = [GameText(line, moves=list(moves), number=number) for number, (line, moves) in lines]
    parts[-1] = dataclasses.replace(parts[-1], result=written.result)
    records = [_attempt(game, part, replay) for part in parts]
    good = sum(isinstance(record, Record) for record in records)
    is_list = good == len(parts) or (
        2 * good > len(parts) and not isinstance(_attempt(game, written, replay), Record)
    )
    return records if is_list else []


def write(record: Record, tags: dict[str, str], moves: list[str], result: str) -> str:
    """A game in which Black moves first. `tags` override the record's own, and an empty one removes it."""
    named = dict(zip(("Black", "White"), record.players, strict=False)) | {"Result": result} | tags
    replaced = {name.casefold() for name in named}
    kept = {name: text for name, text in record.tags.items() if name.casefold() not in replaced}
    header = tag_pairs({name: text for name, text in (kept | named).items() if text or name in kept})
    return header + movetext(moves, result, record.start.turn)


def continued(text: str, number: int, dialect: Dialect, record: Record, count: int) -> str:
    """A file in which one game, which had no result, has gone on. All else in the file stays as it is.

    `record` is that game as it is now, and its last `count` moves are new. The players take turns.
    """
    whole, turn = write_record(record), (record.start.turn + len(record.moves) - count) % 2
    *earlier, game = itertools.islice(game_texts(text, dialect), number)
    [now], start = game_texts(whole, dialect), earlier[-1].end if earlier else 0
    result, names = now.result or "*", [name for _, name in now.moves[-count:]]
    first = int(re.findall(r"(\d+)\.", whole)[-1]) - (turn + count - 1) // 2
    own = RESULT_TAG.sub(f'[Result "{result}"]', text[start : game.end], count=1)
    rest = text[game.end :].lstrip().removeprefix("*") if game.result else text[game.end :]
    return f"{text[:start]}{own}\n{movetext(names, result, turn, first).rstrip()}{rest}"


def fen_of(record: Record) -> str:
    """The value of the FEN tag, which is empty for a game from the usual start."""
    start = record.start.notation()
    return "" if start == start_of(record.start).notation() else start


def tag_pairs(tags: dict[str, str]) -> str:
    """A line for each tag."""
    names = (re.sub(r"\W", "_", name) for name in tags)
    texts = (re.sub(r'["\\]', r"\\\g<0>", " ".join(text.split())) for text in tags.values())
    return "".join(f'[{name} "{text}"]\n' for name, text in zip(names, texts, strict=True))


def movetext(moves: list[str], result: str, turn: int, number: int = 1) -> str:
    """The numbered moves and the result, and then a blank line. `turn` and `number` are the first move's."""
    words = [f"{number}..."] if moves and turn else []
    for ply, name in enumerate(moves, turn):
        words += [name] if ply % 2 else [f"{ply // 2 + number}.", name]
    return textwrap.fill(" ".join([*words, result]), LINE_WIDTH, break_on_hyphens=False) + "\n\n"
