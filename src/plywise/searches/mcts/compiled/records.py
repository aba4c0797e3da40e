"""The tree that all threads share, and what each thread has to itself."""

from plywise.compiler.native import Buffer, Record, inline
from plywise.game.randomness import Random
from plywise.runtime.compiled.worker import Move, Position, Word
from plywise.searches.core.compiled.state import SearchWorker

ROOT = 0
UNSOLVED = -1
EXCLUDED = -1.0
"""The prior of a move that the search must leave out, or of an outcome that cannot happen."""
HOOKED = -1
"""In `Walk.labels`: the `playout` hook chose the move."""
OVER, UNASKED = -2, -3
"""In place of a turn."""
NOWHERE = -1
"""In place of the number of a waypoint."""
RAVE_SLOTS = 1 << 16
HUGE = 1e100
"""Values are clamped to this size, so that their sums stay finite."""


class Node(Record):
    """A position, and the move that leads to it.

    Children lie side by side, after their parent. With a policy, they are in order of their `share`.
    """

    visits: int
    total: float
    """The sum of the results for the player who makes the move, or for player 0 if chance does."""
    rave_visits: int
    rave_total: float
    """The same for RAVE (all moves as first): the simulations in which that player made the move later on."""
    prior: float
    """The `prior` hook's opinion, or the probability of an outcome."""
    share: float
    """The probability that a model's policy gives the move."""
    move: int
    """The move if it is an int, and otherwise a number that stands for it."""
    label: int
    """The index of the move in its position's list."""
    turn: Word
    """What `rules.turn` gives after the move, or `UNASKED`."""
    virtual_losses: Word
    """How many threads are below this node. Each counts as a loss, so that the others look elsewhere."""

    # What is certain, for `Tree.viewer`. Threads may overwrite each other, since all they write is true.
    least: float
    most: float
    exact: float
    plies: Word
    """The moves to the finished game that is worth `exact`, or `UNSOLVED`."""

    first: Word
    """The place of the first child, or 0."""
    claims: Word
    """The thread that finds this 0 makes the children."""
    siblings: int
    """In a first child: how many children there are. See also `compaction.py`."""


class Tree(Record):
    """The nodes, and the settings of the search that grows them."""

    nodes: Buffer[Node]
    capacity: int
    used: Word
    is_full: Word
    threshold: int
    """A node with fewer visits than this lost its children when room was last made."""
    new_root: int

    viewer: int
    """The player for whom proofs and bounds are kept."""
    has_one_value: bool
    """Whether player 0's value gives all: there is one player, or two whose utilities have a constant sum."""
    is_duel: bool
    """Whether it is the latter."""
    even: float
    """What is taken off all values, so that those of two opponents add up to 0."""
    has_chance: bool
    has_own_estimates: bool
    """Whether a model's values are on the scale of the game's `evaluate`, and not of its utilities."""
    win: float
    """If it is not 0, the model expects a result and not a margin, so every win counts for this much."""
    is_shared: bool
    """Whether several threads grow it."""
    wants_every_move: bool
    """Whether the root's lesser moves matter too."""
    least: float
    most: float
    """Bounds on every utility."""
    has_floats: bool
    """Whether some utility was not an int."""

    has_priors: bool
    """Whether the game has the `prior` hook."""

    # The fields of `MonteCarlo`.
    decided: float
    exploration: float
    rave: float
    prior_weight: float
    horizon: int
    puct: float
    first_play: float
    model_share: float


@inline
def result_for(tree: Tree, lead: float) -> float:
    """What a utility, less `Tree.even`, counts for in the means."""
    if tree.win == 0.0 or lead == 0.0:
        return lead
    return tree.win if lead > 0.0 else -tree.win


class Waypoint(Record):
    """The moves of a position that a thread has kept. See `descent.py`."""

    moves: Buffer[Move]
    below: Buffer[int]
    """For each move: the number of the waypoint that it leads to, or `NOWHERE`."""
    key: int
    """The position's key, if play could repeat it."""


class Waypoints(Record):
    """One thread's waypoints and their positions, by number. The first is the root's."""

    items: Buffer[Waypoint]
    positions: Buffer[Position]
    count: int
    current: int
    parent: int
    """Those of the node in hand and of its parent. A node that has none has `Walk.position`."""

    lists: int
    lists_end: int
    """The addresses between which the moves lie."""
    list_bytes: int
    position_bytes: int
    room: int
    """The bytes that the moves take so far, that each position takes, and that all may take."""
    misses: int
    """How often there has been no room for one more."""


class Walk(Record):
    """One thread's way down the tree and on to the end of the game."""

    tree: Buffer[Tree]
    worker: Buffer[SearchWorker]
    random: Buffer[Random]
    position: Buffer[Position]
    waypoints: Waypoints
    playouts: int
    pause_at: int

    # The simulation in hand. The lists go by ply.
    ply: int
    places: Buffer[int]
    """The nodes on the way down."""
    turns: Buffer[int]
    moves: Buffer[int]
    """Each as `Node.move` has it."""
    labels: Buffer[int]
    """The index of each move in its position's list."""
    draws: Buffer[int]
    """The state of `random` before each call of the `playout` hook. With `labels`, it replays a fault."""
    values: Buffer[float]
    """The result, for each player."""
    estimates: Buffer[float]
    """The model's values of the leaf, while it is played out."""
    shares: Buffer[float]
    """The probability of each listed move, by the policy of a modelled player or of the model."""

    low: float
    high: float
    """The range of the results so far. With a policy it starts as the game's range, if that is known."""
    largest: float
    """The greatest size of a utility so far."""
    first_played: Buffer[int]
    """For RAVE, by a hash of a move: the number of the last playout with it, and who played it first."""
