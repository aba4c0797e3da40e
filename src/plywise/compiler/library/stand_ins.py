"""The tables that say which function of the library is compiled in place of each of Python's own."""

import bisect
import builtins
import copy
import dataclasses
import functools
import heapq
import itertools
import math
import operator
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from fractions import Fraction
from types import ModuleType
from typing import Any

from plywise.compiler.library import callables, support
from plywise.compiler.library.arrays import array_functions, array_indexing, array_totals, arrays
from plywise.compiler.library.containers import (
    buffers,
    counters,
    deques,
    dicts,
    ordering,
    records,
    sequences,
    sets,
    tables,
)
from plywise.compiler.library.iteration import combinatorics, iterables, streams
from plywise.compiler.library.numbers import arithmetic, maths, rationals
from plywise.compiler.library.positions import copies, move_text
from plywise.game import Game

Function = Callable[..., Any]


def _named(module: ModuleType, names: str) -> dict[str, Function]:
    """Some functions of the library, by Python's names for them. The library spells a built-in as `sum_`."""
    return {name: vars(module).get(f"{name}_") or vars(module)[name] for name in names.split()}


def _namesakes(home: ModuleType, module: ModuleType, names: str) -> dict[Any, Function]:
    """Maps some functions of Python's module `home` to the library's functions of the same names."""
    return {getattr(home, name): function for name, function in _named(module, names).items()}


_ON_ARRAYS: dict[str, Function] = {
    **_named(arrays, "astype copy diagonal ravel reshape"),
    **_named(array_functions, "clip cumsum dot mean"),
    **_named(array_totals, "all any argmax argmin max min sum trace"),
    "nonzero": array_indexing.nonzero,
    "transpose": support.transposed,
}
"""Both functions of NumPy and methods of an array."""

_OF_NUMPY: dict[str, Function] = {
    **_ON_ARRAYS,
    **_named(arrays, "array_equal diag flip fliplr flipud full ones rot90 sign zeros zeros_like"),
    **_named(array_functions, "add subtract multiply sqrt maximum minimum where"),
    **_named(array_functions, "logical_and logical_not logical_or logical_xor"),
    **_named(array_functions, "arange eye full_like ones_like"),
    **_named(array_functions, "append concatenate hstack vstack roll sort unique"),
    **_named(array_indexing, "argwhere flatnonzero ndenumerate"),
    "array": arrays.from_items,
    "asarray": arrays.as_array,
    "count_nonzero": array_totals.count_nonzero,
    "matmul": array_functions.dot,
}

FUNCTIONS: dict[Any, Function] = {
    **_namesakes(builtins, arithmetic, "divmod pow"),
    **_namesakes(builtins, iterables, "all any enumerate filter iter list max min next reversed sum tuple"),
    **_namesakes(builtins, sets, "frozenset set"),
    **_namesakes(builtins, streams, "map zip"),
    **_namesakes(bisect, ordering, "bisect_left bisect_right insort_left insort_right"),
    **_namesakes(dataclasses, records, "asdict astuple"),
    **_namesakes(heapq, ordering, "heapify heappop heappush heappushpop heapreplace nlargest nsmallest"),
    **_namesakes(itertools, combinatorics, "combinations combinations_with_replacement permutations product"),
    **_namesakes(itertools, iterables, "chain count pairwise takewhile"),
    **_namesakes(itertools, streams, "accumulate compress cycle dropwhile filterfalse groupby islice"),
    **_namesakes(itertools, streams, "repeat starmap zip_longest"),
    **_namesakes(math, maths, "comb factorial gcd isqrt lcm perm"),
    **_namesakes(math, maths, "degrees dist fabs hypot isclose isfinite isinf radians"),
    **_namesakes(operator, callables, "contains not_"),
    Counter: counters.counter,
    OrderedDict: dicts.ordered_dict,
    OrderedDict.fromkeys: dicts.ordered_from_keys,
    defaultdict: dicts.default_dict,
    deque: deques.deque_,
    dict: dicts.dict_,
    dict.fromkeys: dicts.from_keys,
    sorted: ordering.sorted_,
    copy.copy: copies.shallow_copy,
    copy.deepcopy: copies.checked_deep_copy,
    functools.reduce: iterables.reduce,
    itertools.chain.from_iterable: iterables.flattened,
    math.prod: iterables.prod,
    operator.truth: bool,
    Game.after: copies.after,
    Game.format_move: move_text.format_move,
    **{f"numpy.{name}": function for name, function in _OF_NUMPY.items()},
}
"""What stands in for a function. NumPy's go by name, so that it need not be imported."""

OF_ANY_NUMBER: dict[Any, Function] = {
    max: iterables.max_of_several,
    min: iterables.min_of_several,
    zip: iterables.columns,
    itertools.chain: iterables.flattened,
    itertools.product: combinatorics.product_of_any_number,
}
"""What stands in for `function(*items)` where the number of items varies. It is given a list of them."""

_OF_LISTS = _named(sequences, "clear count extend index insert pop remove reverse")
_OF_DEQUES = _named(deques, "append appendleft copy extend extendleft insert pop popleft rotate")
_OF_DICTS = _named(dicts, "copy get items keys move_to_end pop popitem setdefault update values")
_OF_SETS = _named(sets, "copy difference intersection symmetric_difference union")
_OF_SETS |= _named(sets, "isdisjoint issubset issuperset")
_BY_CLASS: dict[Any, dict[str, Any]] = {
    float: {"is_integer": maths.is_whole},
    range: _named(sequences, "count index"),
    tuple: _named(sequences, "count index"),
    list: {**_OF_LISTS, "append": support.append, "copy": iterables.list_, "sort": ordering.sort},
    deque: {**_OF_DEQUES, **_named(sequences, "clear count index remove reverse")},
    dict: {**_OF_DICTS, "clear": tables.clear},
    Counter: _named(counters, "elements most_common subtract total update"),
    dicts.ITEMS: _named(sets, "isdisjoint"),
    dicts.KEYS: _named(sets, "isdisjoint"),
    frozenset: _OF_SETS,
    set: {**_OF_SETS, **sets.CHANGING},
    "array": {**_ON_ARRAYS, **_named(arrays, "flatten tolist"), "fill": arrays.assign},
}

METHODS = {(cls, name): method for cls, methods in _BY_CLASS.items() for name, method in methods.items()}
"""What stands in for a method, by its class and its name. Those of `str` are in `strings/texts.py`."""

ATTRIBUTES: dict[str, Function] = {
    "T": support.transposed,
    "flat": arrays.flat,
    "ndim": support.axes,
    "shape": support.shape_of,
    "size": arrays.size,
}
"""The attributes of an array."""


CLASSES: dict[type, type] = {
    Fraction: rationals.Rational,
    bytes: buffers.Bytes,
    bytearray: buffers.ByteArray,
    array: buffers.Array,
}
"""For each class in `contents.REPLACED`, the class whose methods stand in for its own."""
