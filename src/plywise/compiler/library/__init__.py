"""Python's built-in functions and methods, written in Python for the compiler to inline.

These functions are compiled and never run. They are generic over every type that the compiler has, which
a type checker cannot express, so they are annotated with `Any`.
"""

import copy
import itertools
import math
from collections.abc import Callable
from typing import Any

from plywise.compiler.library import arithmetic, arrays, iterables, positions, sequences, support
from plywise.game import Game

_ON_ARRAYS: dict[str, Callable[..., Any]] = {
    "all": arrays.all_,
    "any": arrays.any_,
    "copy": arrays.copy,
    "diagonal": arrays.diagonal,
    "max": arrays.max_,
    "min": arrays.min_,
    "nonzero": arrays.nonzero,
    "sum": arrays.sum_,
    "trace": arrays.trace,
    "transpose": support.transposed,
}

FUNCTIONS: dict[Any, Callable[..., Any]] = {
    all: iterables.all_,
    any: iterables.any_,
    divmod: arithmetic.divmod_,
    enumerate: iterables.enumerate_,
    filter: iterables.filter_,
    iter: iterables.iter_,
    list: iterables.list_,
    map: iterables.map_,
    max: iterables.max_,
    min: iterables.min_,
    next: iterables.next_,
    pow: arithmetic.pow_,
    reversed: iterables.reversed_,
    sorted: sequences.sorted_,
    sum: iterables.sum_,
    tuple: iterables.tuple_,
    zip: iterables.zip_,
    copy.deepcopy: positions.deep_copy,
    itertools.chain: iterables.chain,
    itertools.combinations: iterables.combinations,
    itertools.pairwise: iterables.pairwise,
    itertools.product: iterables.product,
    math.gcd: arithmetic.gcd,
    math.prod: iterables.prod,
    Game.after: positions.after,
    "numpy.argwhere": arrays.argwhere,
    "numpy.array_equal": arrays.array_equal,
    "numpy.count_nonzero": arrays.count_nonzero,
    "numpy.diag": arrays.diagonal,
    "numpy.flatnonzero": arrays.flatnonzero,
    "numpy.fliplr": arrays.fliplr,
    "numpy.flipud": arrays.flipud,
    "numpy.where": arrays.nonzero,
    "numpy.zeros": arrays.zeros,
    **{f"numpy.{name}": function for name, function in _ON_ARRAYS.items()},
}
"""What stands in for a function. NumPy's go by name, so that it need not be imported."""

METHODS: dict[tuple[Any, str], Callable[..., Any]] = {
    (int, "bit_count"): support.bit_count,
    (int, "bit_length"): support.bit_length,
    (list, "append"): support.append,
    (list, "clear"): sequences.clear,
    (list, "copy"): iterables.list_,
    (list, "extend"): sequences.extend,
    (list, "insert"): sequences.insert,
    (list, "pop"): sequences.pop,
    (list, "remove"): sequences.remove,
    (list, "reverse"): sequences.reverse,
    (list, "sort"): sequences.sort,
    **{(cls, "count"): sequences.count for cls in (list, tuple, range)},
    **{(cls, "index"): sequences.index for cls in (list, tuple, range)},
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
