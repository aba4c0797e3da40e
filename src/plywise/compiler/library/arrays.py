"""NumPy's whole-array operations. Each recurses over the axes, whose number is known at compile time."""

import math
import operator
from collections.abc import Iterator
from typing import Any

from plywise.compiler.library.support import (
    axes,
    dtype_of,
    each,
    empty_array,
    is_generator,
    is_list,
    main_diagonal,
    refuse,
    shape_of,
    transposed,
)


def _not(value: Any) -> bool:
    return not value


def _same(value: Any) -> Any:
    return value


ON_BOOLS: dict[Any, Any] = {operator.invert: _not, operator.add: operator.or_, operator.mul: operator.and_}
"""What NumPy's operators mean where the result is an array of bools."""


def compute(result: Any, operation: Any, *operands: Any) -> None:
    for place in range(len(result)):
        parts = each(_part, operands, result, place)
        if axes(result) == 1:
            result[place] = operation(*parts)
        else:
            compute(result[place], operation, *parts)


def _part(operand: Any, result: Any, place: int) -> Any:
    """What an operand adds to one place along the first axis. An operand with fewer axes is broadcast."""
    if axes(operand) < axes(result):
        return operand
    if len(operand) != len(result):
        raise ValueError("arrays of different shapes are combined")
    return operand[place]


def copy(array: Any, /) -> Any:
    result = empty_array(shape_of(array), dtype_of(array))
    compute(result, _same, array)
    return result


def assign(target: Any, source: Any, /) -> None:
    """The source is copied first, because it may overlap the target."""
    if is_list(source) or isinstance(source, tuple) or is_generator(source) or axes(source) > axes(target):
        refuse("a sequence is assigned to part of an array", "assign its items in a loop")
    compute(target, _same, copy(source) if axes(source) else source)


def zeros(shape: Any, dtype: Any = float) -> Any:
    result = empty_array(shape, dtype)
    compute(result, _same, 0)
    return result


def size(array: Any) -> int:
    return math.prod(shape_of(array))


def flat(array: Any) -> Iterator[Any]:
    for item in array:
        if axes(item) or is_list(item):
            yield from flat(item)
        else:
            yield item


def flatten(array: Any, /) -> Any:
    result = empty_array(size(array), dtype_of(array))
    for place, item in enumerate(flat(array)):
        result[place] = item
    return result


def tolist(array: Any, /) -> Any:
    if axes(array) > 1:
        return [tolist(row) for row in array]
    return [item if dtype_of(array) in ("bool", "float64") else int(item) for item in array]


def contains(array: Any, wanted: Any) -> bool:
    return any(flat(array == wanted))


def array_equal(array: Any, other: Any, /) -> bool:
    return shape_of(array) == shape_of(other) and all(flat(array == other))


def _reduced(reduce: Any, array: Any, axis: Any, dtype: Any) -> Any:
    if axis is None:
        return reduce(flat(array))
    if axes(array) != 2 or axis not in (0, 1, -1):
        refuse("axis= is supported as a constant, on two axes", "loop over the array's items")
    lines = transposed(array) if axis == 0 else array
    result = empty_array(len(lines), dtype)
    for place, line in enumerate(lines):
        result[place] = reduce(line)
    return result


def _total(items: Any) -> int:
    return sum(int(item) for item in items)


def _how_many(items: Any) -> int:
    return sum(1 for item in items if item)


def sum_(array: Any, /, axis: Any = None) -> Any:
    if dtype_of(array) == "float64" or dtype_of(array).startswith("u"):
        refuse("NumPy sums floats and unsigned integers in a way of its own", "add the items in a loop")
    return _reduced(_total, array, axis, "int64")


def count_nonzero(array: Any, /, axis: Any = None) -> Any:
    return _reduced(_how_many, array, axis, "int64")


def any_(array: Any, /, axis: Any = None) -> Any:
    return _reduced(any, array, axis, "bool")


def all_(array: Any, /, axis: Any = None) -> Any:
    return _reduced(all, array, axis, "bool")


def min_(array: Any, /, axis: Any = None) -> Any:
    return _reduced(min, array, axis, dtype_of(array))


def max_(array: Any, /, axis: Any = None) -> Any:
    return _reduced(max, array, axis, dtype_of(array))


def diagonal(array: Any, /, offset: int = 0) -> Any:
    return main_diagonal(array[:, offset:] if offset >= 0 else array[-offset:, :])


def trace(array: Any, /) -> Any:
    return sum_(main_diagonal(array))


def fliplr(array: Any, /) -> Any:
    return array[:, ::-1]


def flipud(array: Any, /) -> Any:
    return array[::-1]


def _places(array: Any) -> Iterator[tuple[int, ...]]:
    for place, item in enumerate(array):
        if axes(item):
            for rest in _places(item):
                yield (place, *rest)
        elif item:
            yield (place,)


def argwhere(array: Any, /) -> Any:
    result = empty_array((count_nonzero(array), axes(array)), "int64")
    for row, place in enumerate(_places(array)):
        for axis, number in enumerate(place):
            result[row, axis] = number
    return result


def nonzero(array: Any, /) -> Any:
    return (*transposed(argwhere(array)),)


def flatnonzero(array: Any, /) -> Any:
    return nonzero(flatten(array))[0]
