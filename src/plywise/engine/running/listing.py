"""Tells Python the order in which compiled code lists a position's moves. Compiled.

The two differ where the rules loop over a set or shuffle their moves, so there a move is known by its value.
"""

from plywise.compiler.native import (
    ORDER_VARIES,
    Buffer,
    Record,
    allocate,
    parameter,
    poke,
    signed,
    value_digest,
)
from plywise.engine import rules
from plywise.engine.worker import Move, Worker

IS_NEEDED = parameter(ORDER_VARIES)


class Listing(Record):
    """Python's moves for the worker's root, and room for the digests of those and then of compiled code's."""

    worker: Buffer[Worker]
    is_forcing: bool
    given: Buffer[Move]
    given_count: int
    digests: int
    count: int


def list_root(listing: Listing) -> None:
    """Fill in the digests, and count compiled code's moves."""
    if IS_NEEDED:
        worker, given = listing.worker[0], listing.given_count
        for place in range(given):
            poke(listing.digests, place, signed(value_digest(listing.given[place])))
        worker.moves = allocate(Move, worker.room)
        root = worker.root[0]
        listing.count = (
            rules.generate_forcing(worker, root, 0) if listing.is_forcing else rules.generate(worker, root, 0)
        )
        for place in range(listing.count):
            poke(listing.digests, given + place, signed(value_digest(worker.moves[place])))
