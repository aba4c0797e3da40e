"""The state that the searches share. Each algorithm adds its own in a subclass of one of these workers."""

from typing import Annotated

from plywise.compiler.native import Buffer, Record, Room
from plywise.rules.contract import MAX_MOVES
from plywise.runtime.compiled.worker import MAX_PLY, WideScore, Word
from plywise.searches.core.compiled.model.records import ModelWorker
from plywise.searches.core.compiled.model.sample_log import SampleLog

MAX_PAST = 1 << 16
KILLERS_PER_PLY = 2
EVAL_CACHE_WORDS, CORRECTION_WORDS = 1 << 15, 1 << 14


class SearchWorker(ModelWorker):
    """For any search of a game whose past may matter, and whose root may have moves left out."""

    exact: bool
    is_restricted: bool
    allowed: Annotated[Buffer[int], Room(MAX_MOVES)]
    """If the root is restricted: for the label of each of its moves, whether to search it."""

    # The keys of earlier positions. See `repetition.py`.
    trail: Annotated[Buffer[int], Room(MAX_PAST + MAX_PLY + 1)]
    past: int
    past_repeats: bool

    log: Buffer[SampleLog]
    """Only self-play has one."""


class Table(Record):
    """A thread's view of the transposition table, which all threads share. See `table.py`."""

    words: Buffer[Word]
    buckets: int
    age: int
    first_age: int
    salt: int
    """Mixed into every key, so that a search with another salt does not find these entries."""


class Line(Record):
    """One of the root's best lines, as Python reads it."""

    score: WideScore
    is_settled: bool
    """Whether the score rests on finished games alone, so that every deeper search would give it too."""
    is_proven: bool
    is_proof: bool
    """Whether it is the prover's, whose first label counts among the root's candidates."""
    length: int
    labels: Buffer[int]
    is_spelt_out: bool
    """Whether Python can do without replaying it. If so, it has its `moves`, and a proof its `utility`."""
    moves: Buffer[int]
    utility: int


LineAddress = Buffer[Line]


class Deepening(Record):
    """The state of `deepening.py`."""

    line_count: int
    depth: int
    """The last depth that has been searched in full. It starts one short of the first."""
    last_depth: int
    proof_margin: int
    """A proven end is not final until the depth is this many times its distance."""
    on_report: int
    """The address of a C function to call when `best` has changed, or 0. It answers whether to stop."""
    reports: int
    growth: float
    """How many times more nodes it took to reach `depth` than to reach half of it."""
    best: Buffer[LineAddress]
    found: Buffer[LineAddress]
    """The lines of the last finished search, best first, and those of the search in hand."""
    heap_mark: int
    is_proving: bool
    """Whether the prover has its turn, so that the line in hand is like one that `is_proof`."""


class DepthFirstWorker(SearchWorker):
    """For alpha-beta and its relatives."""

    table: Table
    deepening: Deepening
    beam: int
    first_move: int
    """The index of the move to try first at the root."""
    leader: int
    lead: WideScore
    """The label and the score of the root's best move so far. A stopped search still has them."""
    lines: Buffer[int]
    """See `line.py`."""
    costs: Annotated[Buffer[int], Room(MAX_PLY + 2)]
    """The nodes that it took to finish each depth."""

    # What is learnt about the order of moves. See `ordering.py`.
    history: Buffer[int]
    killers: Annotated[Buffer[int], Room(KILLERS_PER_PLY * (MAX_PLY + 1), is_zeroed=True)]
    codes: Annotated[Buffer[int], Room(MAX_PLY + 3, is_zeroed=True)]
