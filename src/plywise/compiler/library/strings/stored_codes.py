"""`text_codes.stored_code` of a string that is no constant: BLAKE2b of its UTF-8, as RFC 7693 defines it."""

import math
from typing import Any

from plywise.compiler.library.strings.text_drafts import ASCII, code_at, length
from plywise.compiler.library.support import specialised
from plywise.compiler.native import out_of_line, signed
from plywise.compiler.text_codes import EMPTY_TEXT
from plywise.game import Bitboard

CHUNK = 128
ROUNDS = 12
START = [Bitboard(math.isqrt(prime << 128)) for prime in (2, 3, 5, 7, 11, 13, 17, 19)]
SETTINGS = 0x0101_0008
"""A digest of eight bytes, with no key and no tree."""
ORDERS = [
    [int(digit, 16) for digit in order]
    for order in """
    0123456789abcdef ea489fd61c02b753 b8c052fdae367194 7931dcbe265a40f8 905724afe1bc683d
    2c6a0b834d75fe19 c51fed4a0763928b db7ec13950f4862a 6fe9b308c2d714a5 a2847615fb9e3cd0
    """.split()
]
"""The order in which each round takes the words of a chunk."""
ROTATIONS = [[32, 24], [16, 63]]


@out_of_line
def stored_code(text: str) -> int:
    data, state = utf8(text), list(START)
    state[0] ^= SETTINGS
    for start in range(0, len(data), CHUNK):
        stop = min(start + CHUNK, len(data))
        words = [Bitboard(0)] * 16
        for place in range(stop - start):
            words[place >> 3] |= Bitboard(data[start + place]) << 8 * (place & 7)
        _compress(state, words, stop, stop == len(data))
    return EMPTY_TEXT - 1 - signed(state[0].byte_swap() >> 2)


def utf8(text: str) -> list[int]:
    """The bytes of `text.encode()`."""
    data = []
    for place in range(length(text)):
        code = code_at(text, place)
        more = (code >= ASCII) + (code >= 0x800) + (code >= 0x10000)
        data.append(0xFF80 >> more & 0xFF | code >> 6 * more if more else code)
        while more:
            more -= 1
            data.append(0x80 | code >> 6 * more & 0x3F)
    return data


@specialised
def _compress(state: Any, words: Any, count: int, is_last: bool) -> None:
    work = state + START
    work[12] ^= count
    work[14] ^= -int(is_last)
    for step in range(16 * ROUNDS):
        a, slant = step >> 1 & 3, step >> 3 & 1  # The four columns come first, and then the four diagonals.
        b, c, d = 4 + (a + slant & 3), 8 + (a + 2 * slant & 3), 12 + (a + 3 * slant & 3)
        work[a] += work[b] + words[ORDERS[(step >> 4) % len(ORDERS)][step & 15]]
        work[d] = _rotated(work[d] ^ work[a], ROTATIONS[step & 1][0])
        work[c] += work[d]
        work[b] = _rotated(work[b] ^ work[c], ROTATIONS[step & 1][1])
    for place in range(8):
        state[place] ^= work[place] ^ work[place + 8]


def _rotated(bits: Any, places: int) -> Any:
    return bits >> places | bits << 64 - places
