"""Python's built-in functions and methods, written in Python for the compiler to inline.

These functions are compiled and never run. They are generic over every type that the compiler has, which
a type checker cannot express, so they are annotated with `Any`.
"""

import bisect
import collections
import copy
import functools
import heapq
import itertools
import math
from collections.abc import Callable
from typing import Any

from plywise.compiler.library import (
    arithmetic,
    array_indexing,
    array_totals,
    arrays,
    iterables,
    ordering,
    positions,
    sequences,
    sets,
    support,
)
from plywise.game import Game

_ON_ARRAYS: dict[str, Callable[..., Any]] = {
    "all": array_totals.all_,
    "any": array_totals.any_,
    "argmax": array_totals.argmax,
    "argmin": array_totals.argmin,
    "astype": arrays.astype,
    "copy": arrays.copy,
    "diagonal": arrays.diagonal,
    "max": array_totals.max_,
    "min": array_totals.min_,
    "nonzero": array_indexing.nonzero,
    "ravel": arrays.ravel,
    "reshape": arrays.reshape,
    "sum": array_totals.sum_,
    "trace": array_totals.trace,
    "transpose": support.transposed,
}
"""Both functions of NumPy and methods of an array."""

_ON_SETS: dict[str, Callable[..., Any]] = {
    "difference": sets.difference,
    "intersection": sets.intersection,
    "isdisjoint": sets.is_disjoint,
    "issubset": sets.is_subset,
    "issuperset": sets.is_superset,
    "union": sets.union,
}

FUNCTIONS: dict[Any, Callable[..., Any]] = {
    all: iterables.all_,
    any: iterables.any_,
    divmod: arithmetic.divmod_,
    enumerate: iterables.enumerate_,
    filter: iterables.filter_,
    frozenset: sets.frozenset_,
    iter: iterables.iter_,
    list: iterables.list_,
    map: iterables.map_,
    max: iterables.max_,
    min: iterables.min_,
    next: iterables.next_,
    pow: arithmetic.pow_,
    reversed: iterables.reversed_,
    set: sets.set_,
    sorted: ordering.sorted_,
    sum: iterables.sum_,
    tuple: iterables.tuple_,
    zip: iterables.zip_,
    bisect.bisect_left: ordering.bisect_left,
    bisect.bisect_right: ordering.bisect_right,
    bisect.insort_left: ordering.insort_left,
    bisect.insort_right: ordering.insort_right,
    collections.deque: sequences.deque_,
    copy.copy: positions.shallow_copy,
    copy.deepcopy: positions.checked_deep_copy,
    functools.reduce: iterables.reduce,
    heapq.heapify: ordering.heapify,
    heapq.heappop: ordering.heap_pop,
    heapq.heappush: ordering.heap_push,
    heapq.heappushpop: ordering.heap_push_pop,
    heapq.heapreplace: ordering.heap_replace,
    heapq.nlargest: ordering.largest,
    heapq.nsmallest: ordering.smallest,
    itertools.chain: iterables.chain,
    itertools.chain.from_iterable: iterables.flattened,
    itertools.combinations: iterables.combinations,
    itertools.count: iterables.count_from,
    itertools.pairwise: iterables.pairwise,
    itertools.product: iterables.product,
    itertools.takewhile: iterables.take_while,
    math.fabs: arithmetic.float_absolute,
    math.gcd: arithmetic.gcd,
    math.isfinite: arithmetic.is_finite,
    math.isinf: arithmetic.is_infinite,
    math.isqrt: arithmetic.whole_root,
    math.prod: iterables.prod,
    Game.after: positions.after,
    "numpy.argwhere": array_indexing.argwhere,
    "numpy.array": arrays.from_items,
    "numpy.array_equal": arrays.array_equal,
    "numpy.asarray": arrays.as_array,
    "numpy.count_nonzero": array_totals.count_nonzero,
    "numpy.diag": arrays.diag,
    "numpy.flatnonzero": array_indexing.flatnonzero,
    "numpy.flip": arrays.flip,
    "numpy.fliplr": arrays.fliplr,
    "numpy.flipud": arrays.flipud,
    "numpy.full": arrays.full,
    "numpy.ndenumerate": array_indexing.enumerated,
    "numpy.ones": arrays.ones,
    "numpy.rot90": arrays.rot90,
    "numpy.sign": arrays.sign,
    "numpy.where": array_indexing.where,
    "numpy.zeros": arrays.zeros,
    "numpy.zeros_like": arrays.zeros_like,
    **{f"numpy.{name}": function for name, function in _ON_ARRAYS.items()},
}
"""What stands in for a function. NumPy's go by name, so that it need not be imported."""

METHODS: dict[tuple[Any, str], Callable[..., Any]] = {
    (int, "bit_count"): support.bit_count,
    (int, "bit_length"): support.bit_length,
    (list, "copy"): iterables.list_,
    (list, "insert"): sequences.insert,
    (list, "pop"): sequences.pop,
    (list, "remove"): sequences.remove,
    (list, "reverse"): sequences.reverse,
    (list, "sort"): ordering.sort,
    **{(cls, "append"): support.append for cls in (list, collections.deque)},
    **{(cls, "extend"): sequences.extend for cls in (list, collections.deque)},
    **{(cls, "clear"): sequences.clear for cls in (list, set, collections.deque)},
    **{(cls, "count"): sequences.count for cls in (list, tuple, range)},
    **{(cls, "index"): sequences.index for cls in (list, tuple, range)},
    (collections.deque, "appendleft"): sequences.append_left,
    (collections.deque, "pop"): sequences.pop_right,
    (collections.deque, "popleft"): sequences.pop_left,
    (set, "add"): sets.add,
    (set, "copy"): sets.set_,
    (set, "discard"): sets.discard,
    (set, "pop"): sets.pop,
    (set, "remove"): sets.remove,
    (set, "update"): sets.update,
    **{(cls, name): function for cls in (set, frozenset) for name, function in _ON_SETS.items()},
    ("array", "fill"): arrays.assign,
    ("array", "flatten"): arrays.flatten,
    ("array", "tolist"): arrays.tolist,
    **{("array", name): function for name, function in _ON_ARRAYS.items()},
}

ATTRIBUTES: dict[str, Callable[..., Any]] = {
    "T": support.transposed,
    "flat": arrays.flat,
    "ndim": support.axes,
    "shape": support.shape_of,
    "size": arrays.size,
}
"""The attributes of an array."""
