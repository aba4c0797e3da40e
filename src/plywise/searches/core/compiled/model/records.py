"""A model as compiled code holds it."""

from typing import Annotated

from plywise.compiler.native import READS, Buffer, Record, Room, inline, parameter
from plywise.compiler.text_codes import stored_code
from plywise.rules.contract import MAX_MOVE_FEATURES, MAX_OUTCOMES
from plywise.runtime.compiled.worker import Worker

LEARNED_EVALUATION = "learned evaluation"
EITHER_EVALUATION = "either evaluation"
READS_FEATURES = "reads the features hook"
CORRECTS_EVALUATION = "corrects the evaluation"
LEARNED = parameter(LEARNED_EVALUATION)
EITHER = parameter(EITHER_EVALUATION)
"""With `LEARNED`: the game's own evaluation is compiled too, and `Worker.uses_model` chooses."""
FEATURES = parameter(READS_FEATURES)
CORRECTS = parameter(CORRECTS_EVALUATION)
"""With `LEARNED`: the model's output is added to the game's own estimate."""
LEARNED_CHANCES = "learned chances"
CHANCES = parameter(LEARNED_CHANCES)
"""With `LEARNED`: the model reads the `outlook` hook, and gives the chance of each outcome."""

BITS, RANGE, LISTED = range(3)
"""The kinds of slot: an input for each bit, for each of a run of ints, or for each of some listed values."""
ABSENT = -(1 << 63)
"""The word for None, and for the places past the end of a list."""
MAX_SCALED, MAX_SCORE = float(1 << 62), float(1 << 29)

FOLLOWS = READS + "."
"""Followed by the name of a field or an attribute: the parameter that lets a model's paths go through it."""
FOLLOWS_PATHS = FOLLOWS
HAS_PATHS = parameter(FOLLOWS_PATHS)
OBSERVATION = "observation()"
"""The first step of the paths of a model that reads a player's observation in place of the position."""
OBSERVES = parameter(FOLLOWS + OBSERVATION)
SCALES_PATHS = READS + "scales()"
HAS_SCALES = parameter(SCALES_PATHS)
"""Whether the slot of some path has a scale, which an int that lies there must be multiplied by too."""
WHOLE, PARTS, BAG = range(3)
"""How the value at a path is read: as one code, by its parts in their places, or by counting its items."""
MODES, NO_MODE = 4, 3
"""A node's `use` is its slot times `MODES`, plus its mode. `NO_MODE` marks an empty place in the table."""
CODE_DEPTH = 4
"""A code tells values apart by so many levels of their parts."""
MAX_LIMBS = 16
"""The most words of a wide int that are read."""
PATH_FACTOR, WORD_MASK = 0x9E3779B97F4A7C15, (1 << 64) - 1

FULL = 255
"""The value in the accumulator at which a unit of a network is fully on."""
DIRECT_LANES = 2
"""A linear model's first two lanes are its piece-square values, for the mover and for the other player."""


@inline
def extended(path: int, step: int) -> int:
    """The hash of a path, or of a code, with one more step. Compiled code gives it a `Bitboard`."""
    return ((path ^ path >> 29) + step + 1) * PATH_FACTOR & WORD_MASK


def class_code(cls: type) -> int:
    """The word for the class of an instance."""
    return stored_code(cls.__name__)


class Slot(Record):
    """How one word of a position is read, and which inputs it has."""

    kind: int
    first: int
    count: int
    least: int
    """For a `RANGE`: the word of its first input."""
    scale: float
    """What a float is multiplied by, to become a word."""
    end: int
    """If a list starts here: the slot after it."""


class Node(Record):
    """A path that the model follows, in a hash table with linear probing."""

    path: int
    use: int


class PolicyWeights(Record):
    """A policy's arrays."""

    vocabulary: Buffer[int]
    """A hash table with linear probing, in which the high bits of a code are its first place."""
    shift: int
    base: int
    """What a move that is a number is divided by, to give its two parts. It has none if this is 0."""
    rows: Buffer[int]
    row_count: int
    biases: Buffer[int]
    factor: float


class Weights(Record):
    """A model's arrays. Vectors of 16-bit lanes are held in buffers of words, and measured in words."""

    slots: Buffer[Slot]
    slot_count: int
    nodes: Buffer[Node]
    node_shift: int
    """The high bits of a path are its first place in `nodes`."""
    flat_count: int
    """The slots that come before those of the paths."""
    levels: Buffer[int]
    """For each input of a `LISTED` slot: the least word that has it. A cache line of padding follows."""
    rows: Buffer[int]
    row_words: int
    blank: Buffer[int]
    """The accumulator of a position whose words are all 0."""

    players: int
    has_one_value: bool
    """Whether the mover's value says all: there is one player, or there are two opponents."""
    policy: Buffer[PolicyWeights]
    """It is null if the model has none."""

    heads: Buffer[int]
    """A network's output weights, or a linear model's tables. `accumulator.output` numbers them."""
    is_linear: bool
    patterns: int
    pattern_size: int
    biases: Buffer[int]
    factor: float
    gain: float
    resolution: float
    """The multipliers that make a score: of the output, of the game's estimate, and of other amounts."""
    least: float
    most: float
    """The limits of its scores."""
    unit: float
    """If it is not 0, the result between two opponents, from -1 to 1, is about `tanh(score / unit)`."""
    outcomes: Buffer[float]
    outcome_count: int
    """With `CHANCES`: the utilities whose chances it gives, from the least. Each has a head."""


class ModelWorker(Worker):
    """A worker that can evaluate by a model. See `accumulator.py`."""

    uses_model: bool
    model: Buffer[Weights]
    move_features: Annotated[Buffer[int], Room(MAX_MOVE_FEATURES)]
    frames: Buffer[Buffer[int]]
    is_current: Buffer[bool]
    """For each ply, from -1: its frame, and whether that is of the position that the search has there."""
    latest_frame: Buffer[int]
    spare_frame: Buffer[int]
    chances: Annotated[Buffer[float], Room(MAX_OUTCOMES)]
    viewer: int
    viewers_lead: float
    """What `chances.py` last found."""
