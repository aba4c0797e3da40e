"""How compiled code holds a string: as one word, and a long one also as a block of its characters."""

import hashlib
import struct

EMPTY_TEXT = -1


def text_code(text: str) -> int:
    """The word by which compiled code compares and hashes a string."""
    return stored_code(text)


def stored_code(text: str) -> int:
    """A string's word in stored models and tables, which never changes: a code point, or a negative hash."""
    if len(text) <= 1:
        return ord(text) if text else EMPTY_TEXT
    hashed = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return EMPTY_TEXT - 1 - (int.from_bytes(hashed) >> 2)


def is_hashed(code: int) -> bool:
    """Whether a string's word is a hash, so that its characters lie elsewhere."""
    return code < EMPTY_TEXT


def block_of(text: str) -> bytes:
    """The length as a word, and then 32-bit code points, padded to a word."""
    points = text.encode("utf-32-le", errors="surrogatepass")
    return struct.pack("q", len(text)) + points + bytes(-len(points) % 8)


def text_of(code: int) -> str:
    """The inverse of `text_code`, for a word that is not a hash."""
    return "" if code == EMPTY_TEXT else chr(code)
