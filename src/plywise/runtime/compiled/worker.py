"""What one thread of compiled search works with, and the ways in which it can be cut short."""

from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

from plywise.compiler.native import Buffer, Record, Room, Shared, Signal, Wide
from plywise.rules.contract import MAX_MOVES

if TYPE_CHECKING:
    Position: TypeAlias = Any
    Move: TypeAlias = Any
    Word = int
    WideScore = int
else:
    from plywise.compiler.native import Move, Position

    Word = Shared
    WideScore = Wide  # A record that Python reads holds a score at its widest.

MAX_PLY = 1000
"""The longest line that is searched."""
LONGEST_LINE = 1 << 16
"""The longest line that is reported, as a table or a graph may give one."""
MAX_THREADS = 256
NO_LIMIT = (1 << 63) - 1
NO_MOVE = -1
NULL_MOVE = -2
FORCING = MAX_MOVES
"""Added to the index of a move that came from the `forcing` hook."""


class Stopped(Signal):
    """A limit is reached, or the search is told to stop."""


class LineTooLong(Signal):
    """A line of play is longer than `MAX_PLY`."""


class TooManyMoves(Signal):
    """A position, or the positions along a line, have more moves than there is room for."""


class TooManyPositions(Signal):
    """A game has more positions than there is room for."""


class Worker(Record):
    """What every program needs. An algorithm adds its own state in a subclass."""

    root: Buffer[Position]
    players: int
    """How many the game has. Under interpreted rules, a position cannot say."""
    modelled: int
    """A bit for each player who follows a policy."""
    uses_candidates: bool
    number: int
    threads: int
    """Which thread this is, and how many there are."""

    # How values compare: see `rules/valuation.py`.
    nearness: int
    """The nearness of a game that ends at the root, or 0 if the length of a game is of no account."""
    ceiling: WideScore
    """The score, with no nearness, of the best utility there is."""
    even: float
    even_estimate: float
    """It is 0 for a game with no `evaluate`."""
    is_plain: bool
    least_estimate: float
    most_estimate: float
    knee: float

    # Other threads read `nodes`, and stop this one by lowering `node_limit`. See `clock.py`.
    nodes: Word
    node_limit: Word
    spared_nodes: Word
    is_out_of_time: Word

    # For a thread that keeps its own time.
    clock: int
    """The address of a C function that gives the time in nanoseconds."""
    deadline: float
    last_look: float
    next_look: int
    stride: int
    """The count of nodes at which it next looks at the clock, and the nodes between two looks."""

    # The moves that lead to the position in hand, from which Python replays a fault.
    path: Annotated[Buffer[int], Room(MAX_PLY + 1, is_zeroed=True)]
    path_length: int

    # Stacks. Each position on the current line has the next run of `moves` and of `order`.
    room: int
    positions: Buffer[Position]
    moves: Buffer[Move]
    order: Buffer[int]

    # The argument and the answer of a small entry point. Each says what it means by them.
    depth: int
    score: WideScore
    settled: bool
    total: int
    line: Annotated[Buffer[int], Room(LONGEST_LINE)]
    line_length: int
    handle_in_hand: int
    """For interpreted rules, in a program that keeps no `path`: the position at which to look for a fault."""
