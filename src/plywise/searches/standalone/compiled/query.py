"""What a player without Python is asked, what it answers, and what Python has prepared for it."""

from plywise.compiler.native import Buffer, Record, parameter
from plywise.runtime.compiled.worker import Position
from plywise.searches.core.compiled.state import SearchWorker
from plywise.searches.core.plans import Route
from plywise.searches.hidden.cfr.compiled.regrets import Regrets
from plywise.searches.hidden.sampling.compiled.determinized import WorldSearch
from plywise.searches.mcts.compiled.records import Walk

USES = "uses "
"""Followed by the name of a method: the parameter that is on when the program has that method."""
USES_ALPHABETA, USES_MAXN = parameter(USES + "alpha-beta"), parameter(USES + "maxn")
USES_MCTS, USES_ISMCTS = parameter(USES + "mcts"), parameter(USES + "ismcts")
USES_WORLDS, USES_CFR = parameter(USES + "determinized"), parameter(USES + "cfr")
USES_BOOK, USES_STYLES = parameter(USES + "a book"), parameter(USES + "styles")
USES_HELD_MOVES = parameter(USES + "held moves")
"""Whether some moves hold objects of their position, so that they equal no move of another."""
NO_DEPTH = -1


class Method(Record):
    """One method of search, as its driver has set it up."""

    template: Buffer[SearchWorker]
    """Each of its searches starts with a copy of this worker."""
    is_averaged: bool
    has_model: bool
    can_prove: bool

    # The fields of its `Valuation`.
    even: float
    even_estimate: float
    is_plain: bool
    is_levelled: bool


class Sizes(Record):
    """The memory of a search, which bears on its result."""

    buckets: int
    capacity: int
    waypoint_bytes: int
    words: float


class BookRow(Record):
    """A book's move. It is known by the key of the position that it leads to, as a mirror image of it is."""

    position: int
    child: int
    salt: int
    weight: float
    value: float
    """It is NaN if the move was not searched."""
    depth: int
    is_proven: bool


class Query(Record):
    """One call of `answer`, which changes all that this points to: the next needs it as it was prepared."""

    worker: Buffer[SearchWorker]
    """The caller fills in its root, `trail`, `past` and `past_repeats`. A search changes only its rooms."""

    start: Buffer[Position]
    has_start: bool
    """See `hidden.keep_start`."""

    # The question. A limit or a level of 0 is none, and so is a depth of `NO_DEPTH`.
    seconds: float
    depth: int
    nodes: int
    level: int
    seed: int
    plies: int
    """How many moves have led to the root."""
    clock: int
    """The address of a C function that gives the time in nanoseconds."""

    # The answer, with the meanings that a `Result` gives.
    label: int
    """The move's index among all those of the root, or `NO_MOVE`."""
    value: float
    is_proven: bool
    reached: int
    searched: int
    """The result's `depth` and `nodes`."""

    # What has been prepared.
    free_route: Route
    route_to_depth: Route
    """Without a limit of depth, and with one."""
    usual_sizes: Sizes
    level_sizes: Sizes
    styles: Buffer[float]
    """The fields of each level's `Style`. They are not measured for a game whose levels sample."""
    deepening: Method
    sampling: Method
    """The method that searches to a depth, and MCTS or CFR. ISMCTS goes by the first."""
    walk: Buffer[Walk]
    looks_ahead: bool
    worlds: Buffer[WorldSearch]
    regrets: Buffer[Regrets]
    book: Buffer[BookRow]
    book_rows: int
    worker_words: int
    zeroed: Buffer[int]
    zeroed_count: int
    """For each room that starts zeroed: the index of its field among a worker's words, and its size."""

    # What `answer` keeps.
    searcher: Buffer[SearchWorker]
    """The worker of the search in hand."""
    numbers: Buffer[int]
    move_count: int
    """The `number_of` each of the root's moves."""
