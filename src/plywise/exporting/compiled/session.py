"""The record through which an exported program is asked and answers, and the text in it.

Text lies there as UTF-8, with a zero byte after each move. In between it is a string of those bytes.
"""

from typing import Annotated

from plywise.compiler.library.strings.stored_codes import utf8
from plywise.compiler.library.strings.text_support import built
from plywise.compiler.native import WORD, Buffer, Record, Room, Signal, inline, out_of_line, signed
from plywise.game import Bitboard
from plywise.rules.contract import MAX_MOVES
from plywise.searches.standalone.compiled.query import Query

TEXT_BYTES = 8 << 20


class TooMuchText(Signal):
    """The text of the moves is too long."""


class Session(Record):
    """The glue fills in the question, calls an entry point of `entries.py`, and reads the answer."""

    query: Buffer[Query]
    is_lenient: bool
    """Whether the game's `parse_move` is the default one, which ignores spaces and letter case."""
    draws_seeds: bool
    """Whether every search that is given no seed takes the fresh one. One at a level always does."""
    draws_seeds_with_time: bool
    """Whether one with a limit of time does."""

    # The question. A limit that is not given is NaN.
    given: Annotated[Buffer[int], Room(TEXT_BYTES // WORD)]
    given_count: int
    time: float
    depth: float
    nodes: float
    level: float
    seed: float
    fresh_seed: float

    # The answer.
    text: Annotated[Buffer[int], Room(TEXT_BYTES // WORD)]
    text_bytes: int
    is_illegal: bool
    """If so, the text is a message. Otherwise it is the legal moves, or the best one."""
    turn: int
    is_over: bool
    numbers: Annotated[Buffer[float], Room(MAX_MOVES)]
    number_count: int
    """Each player's utility if the game is over, and each move's probability if chance moves."""
    value: float
    is_proven: bool
    reached: int
    searched: int


@inline
def as_bytes(text: str) -> str:
    """A string with a character for each of a text's bytes."""
    return _as_bytes(built(text))


@out_of_line
def _as_bytes(text: str) -> str:
    return text if text.isascii() else "".join([chr(byte) for byte in utf8(text)])


@out_of_line
def read(session: Session, start: int) -> str:
    """The move that was given from a byte on."""
    characters = []
    while byte := session.given[start // WORD] >> start % WORD * 8 & 0xFF:
        characters.append(chr(byte))
        start += 1
    return "".join(characters)


@inline
def write(session: Session, text: str) -> None:
    """Add bytes to the answer."""
    _write(session, built(text))


@out_of_line
def _write(session: Session, text: str) -> None:
    for character in text:
        put(session, ord(character))


@out_of_line
def put(session: Session, byte: int) -> None:
    """Add one byte to the answer."""
    if session.text_bytes == TEXT_BYTES:
        raise TooMuchText
    word, place = divmod(session.text_bytes, WORD)
    session.text[word] = (session.text[word] if place else 0) | signed(Bitboard(byte) << place * 8)
    session.text_bytes += 1
