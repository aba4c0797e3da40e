"""A model's policy: the features of a move, and its logit. `learning/policy.py` does the same in Python.

`learning/move_codes.py` says which features a move has.
"""

from typing import Any

from plywise.compiler import inspection as sorts
from plywise.compiler import vectors
from plywise.compiler.inspection import fold_held, is_wide, sort_of
from plywise.compiler.library.containers import tables
from plywise.compiler.library.heap_support import as_table, key_at
from plywise.compiler.library.support import by_type
from plywise.compiler.native import (
    READS,
    Buffer,
    has_hook,
    heap_mark,
    heap_release,
    inline,
    location,
    parameter,
    signed,
    word_of,
)
from plywise.game import Bitboard
from plywise.rules.contract import MAX_MOVE_FEATURES
from plywise.runtime.compiled.score import INTERPRETED
from plywise.runtime.compiled.worker import Move, Position
from plywise.searches.core.compiled.model import walking
from plywise.searches.core.compiled.model.records import (
    CODE_DEPTH,
    FULL,
    ModelWorker,
    PolicyWeights,
    extended,
)

LEARNED_POLICY, READS_MOVE_FEATURES = "learned policy", READS + "the move_features hook"
HAS_POLICY = parameter(LEARNED_POLICY)
MOVE_FEATURES = parameter(READS_MOVE_FEATURES)
MOVES_FOLLOW = READS + "move."
"""Followed by the name of an attribute: the parameter that makes it count in a move's features."""
MAX_FEATURES = MAX_MOVE_FEATURES
WIDE_MODULUS = (1 << 63) - 25
"""A prime. A move that is too wide for a word stands for its remainder by this."""
CHECK_SHIFT = 16
"""An entry of the vocabulary is a code with these low bits replaced by 1 plus its feature. 0 is no entry."""
FEATURE_MASK = (1 << CHECK_SHIFT) - 1


def logit(worker: ModelWorker, units: Buffer[int], position: Position, move: Move) -> float:
    """The logit of a move. `units` is the accumulator of the position, as its mover sees it."""
    policy, features = _policy_of(worker), worker.move_features
    total, weights = 0, vectors.repeat(0)
    for at in range(list_features(worker, position, move, features)):
        feature = features[at]
        total += policy.biases[feature]
        if feature < policy.row_count:
            weights = vectors.add(weights, vectors.load(policy.rows, feature * vectors.VECTOR_WORDS))
    return (total + vectors.dot(weights, vectors.clamp(vectors.load(units, 0), FULL))) * policy.factor


@inline
def list_features(worker: ModelWorker, position: Position, move: Move, out: Buffer[int]) -> int:
    """Put a move's features in `out`, which has room for `MAX_FEATURES`, and return how many there are."""
    policy, known = _policy_of(worker), 0
    if INTERPRETED:
        for feature in position.features_of(move):
            out[known] = feature
            known += 1
        return known
    if MOVE_FEATURES:
        count, mark = 0, heap_mark()
        for place, value in enumerate(position.move_features(move)):
            if value is not None:
                count = by_type(_add_whole, value, extended(Bitboard(0), place), out, count)
        heap_release(mark)
    else:
        mover = 0 if has_hook(position, "observation") else position.turn
        count = by_type(_add_move, move, extended(Bitboard(0), mover), out, policy.base)
    for at in range(count):
        out[known] = feature = _look_up(policy, out[at])
        known += feature >= 0
    return known


@inline
def has_policy(worker: ModelWorker) -> bool:
    """Whether the worker's model has a policy."""
    return HAS_POLICY and location(worker.model[0].policy) != 0


@inline
def _policy_of(worker: ModelWorker) -> PolicyWeights:
    return worker.model[0].policy[0]


@inline
def _look_up(policy: PolicyWeights, code: int) -> int:
    """The feature that has a code, or -1."""
    place = signed(Bitboard(code) >> policy.shift)
    while (policy.vocabulary[place] ^ code) >> CHECK_SHIFT and policy.vocabulary[place]:
        place += 1
    return (policy.vocabulary[place] & FEATURE_MASK) - 1


@inline
def _add_move(move: Any, path: Any, out: Buffer[int], base: int) -> int:
    if sort_of(move) == sorts.NUMBER:
        return _add_number(move, path, out, base)
    count = _add_whole(move, path, out, 0)
    if sort_of(move) == sorts.TEXT:
        return _add_tokens(move, path, out, count)
    if sort_of(move) == sorts.SEQUENCE:
        return _add_items(move, path, out, count)
    if sort_of(move) == sorts.SET:
        return _add_members(move, path, out, count)
    if sort_of(move) == sorts.INSTANCE:
        return int(fold_held(_add_attribute, move, count, MOVES_FOLLOW, path, out))
    return count


@inline
def _add_number(number: Any, path: Any, out: Buffer[int], base: int) -> int:
    word = word_of(number % WIDE_MODULUS) if is_wide(number) and number >> 64 > 0 else signed(_code(number))
    count = _add(path, word, out, 0)
    if not base:
        return count
    high, low = divmod(word, base)
    return _add(extended(path, 1), high, out, _add(extended(path, 0), low, out, count))


@inline
def _add_tokens(text: str, path: Any, out: Buffer[int], count: int) -> int:
    token: Any = Bitboard(0)
    place = before = 0
    for character in text:
        point = ord(character)
        if starts_token(before, point):
            count = _add(extended(path, place), token, out, count)
            token, place = Bitboard(0), place + 1
        token, before = extended(token, point), point
    return _add(extended(path, place), token, out, count) if place else count


@inline
def starts_token(before: int, point: int) -> bool:
    """Whether a string is split between two code points, of which the first is 0 at its start."""
    is_digit, is_letter = ord("0") <= point <= ord("9"), ord("a") <= point | 32 <= ord("z")
    was_digit, was_letter = ord("0") <= before <= ord("9"), ord("a") <= before | 32 <= ord("z")
    return before != 0 and not was_letter and (is_letter or (is_digit and not was_digit))


@inline
def _add_items(items: Any, path: Any, out: Buffer[int], count: int) -> int:
    pair: Any = Bitboard(0)
    place, follows_number = 0, False
    for item in items:
        count = by_type(_add_part, item, extended(path, place), out, count)
        is_number = len(items) > 2 and by_type(_is_number, item)
        if is_number:
            code = by_type(_code, item)
            if follows_number:
                count = _add(pair, code, out, count)
            pair = extended(extended(path, place), code)
        place, follows_number = place + 1, is_number
    return count


@inline
def _add_attribute(value: Any, name: str, count: int, path: Any, out: Buffer[int]) -> int:
    return _add_part(value, extended(path, word_of(name)), out, count)


@inline
def _add_part(part: Any, path: Any, out: Buffer[int], count: int) -> int:
    if sort_of(part) == sorts.SET:
        return _add_members(part, path, out, count)
    if sort_of(part) == sorts.SEQUENCE and not _is_point(part):
        for item in part:
            count = by_type(_add_whole, item, extended(path, 0), out, count)
        return count
    count = _add_whole(part, path, out, count)
    if sort_of(part) == sorts.INSTANCE:
        return int(fold_held(_add_whole_attribute, part, count, MOVES_FOLLOW, path, out))
    return count


@inline
def _add_whole_attribute(value: Any, name: str, count: int, path: Any, out: Buffer[int]) -> int:
    return _add_whole(value, extended(path, word_of(name)), out, count)


@inline
def _add_members(members: Any, path: Any, out: Buffer[int], count: int) -> int:
    if count + len(members) <= MAX_FEATURES:
        table = as_table(members)
        for place in tables.places(table):
            count = by_type(_add_whole, key_at(table, place), extended(path, 0), out, count)
    return count


@inline
def _is_point(items: Any) -> bool:
    numbers = 0
    for item in items:
        numbers += by_type(_is_number, item)
    return numbers == len(items) <= 2


@inline
def _is_number(value: Any) -> bool:
    return sort_of(value) == sorts.NUMBER


@inline
def _add_whole(value: Any, path: Any, out: Buffer[int], count: int) -> int:
    return _add(path, _code(value), out, count)


@inline
def _add(path: Any, code: Any, out: Buffer[int], count: int) -> int:
    if count == MAX_FEATURES:
        return count
    out[count] = signed(extended(path, code))
    return count + 1


@inline
def _code(value: Any) -> Any:
    return walking.code_of(value, CODE_DEPTH, _with_attributes)


def _with_attributes(instance: Any, start: Any, depth: int) -> Any:
    return fold_held(walking.with_attribute, instance, start, MOVES_FOLLOW, depth, _with_attributes)
