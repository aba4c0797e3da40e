"""A model as compiled code holds it."""

from plywise.compiler.native import Buffer, Record, parameter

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

BITS, RANGE, LISTED = range(3)
"""The kinds of slot: an input for each bit, for each of a run of ints, or for each of some listed values."""
ABSENT = -(1 << 63)
"""The word for None, and for the places past the end of a list."""
MAX_SCALED, MAX_SCORE = float(1 << 62), float(1 << 29)

FULL = 255
"""The sum at which a unit of a network is fully on."""
DIRECT_LANES = 2
"""A linear model's first sums are its piece-square values, for the mover and for the other player."""


class Slot(Record):
    """How one word of a position is read, and which inputs it has."""

    kind: int
    first: int
    count: int
    least: int
    """For a `RANGE`: the word of its first input."""
    scale: int
    """The bits of what a float is multiplied by, to become a word."""
    end: int
    """If a list starts here: the slot after it."""


class Weights(Record):
    """Vectors are held in buffers of words, and measured in words."""

    slots: Buffer[Slot]
    slot_count: int
    levels: Buffer[int]
    """For each input of a `LISTED` slot: the least word that has it."""
    rows: Buffer[int]
    row_words: int
    blank: Buffer[int]
    """The sums of a position whose words are all 0."""

    heads: Buffer[int]
    """For the mover and then the other player: a network's output weights, or a linear model's tables."""
    is_linear: bool
    patterns: int
    pattern_size: int
    biases: Buffer[int]
    factor: int
    gain: int
    resolution: int
    """The bits of what makes a score of the output, of the game's own estimate, and of any other amount."""
