"""Sets, as lists without repeats. Nothing here depends on their order, which is not Python's."""

import operator
from typing import Any

from plywise.compiler.library.sequences import ABSENT, contains, place_of
from plywise.compiler.library.support import append, as_class, in_any_order, is_list, refuse, truncate


def set_(items: Any = (), /) -> Any:
    result = as_class([], set)
    update(result, items)
    return result


def frozenset_(items: Any = (), /) -> Any:
    return as_class(set_(items), frozenset)


def has(members: Any, item: Any) -> bool:
    if is_list(item) or isinstance(item, set):
        raise TypeError("a list or a set is used as a member of a set")
    return contains(in_any_order(members), item)


def add(members: Any, item: Any, /) -> None:
    if item not in members:
        append(members, item)


def update(members: Any, items: Any, /) -> None:
    for item in in_any_order(items):
        add(members, item)


def discard(members: Any, item: Any, /) -> None:
    items = as_class(members, list)
    if (place := place_of(items, item)) != ABSENT:
        items[place] = items[-1]
        truncate(items, len(items) - 1)


def remove(members: Any, item: Any, /) -> None:
    if item not in members:
        raise KeyError("remove() does not find the item")
    discard(members, item)


def pop(members: Any, /) -> None:
    refuse("pop() takes an arbitrary member of a set", "keep the items in a list")


def _like(model: Any, members: Any) -> Any:
    return as_class(members, type(model))


def union(members: Any, others: Any, /) -> Any:
    result = set_(members)
    update(result, others)
    return _like(members, result)


def intersection(members: Any, others: Any, /) -> Any:
    kept = _searchable(others)
    return _like(members, [item for item in in_any_order(members) if item in kept])


def difference(members: Any, others: Any, /) -> Any:
    dropped = _searchable(others)
    return _like(members, [item for item in in_any_order(members) if item not in dropped])


def symmetric_difference(members: Any, others: Any, /) -> Any:
    others = _searchable(others)
    return union(difference(members, others), difference(others, members))


def is_subset(members: Any, others: Any, /) -> bool:
    others = _searchable(others)
    return all(item in others for item in in_any_order(members))


def is_superset(members: Any, others: Any, /) -> bool:
    return is_subset(_searchable(others), members)


def is_disjoint(members: Any, others: Any, /) -> bool:
    return not any(item in members for item in in_any_order(others))


def _searchable(items: Any) -> Any:
    return items if isinstance(items, set | frozenset) else set_(items)


def compared(holds: Any, members: Any, others: Any) -> bool:
    if not holds(len(members), len(others)):
        return False
    return is_superset(members, others) if holds in (operator.gt, operator.ge) else is_subset(members, others)


def replace(members: Any, others: Any) -> None:
    truncate(members, 0)
    for item in in_any_order(others):
        append(members, item)


OPERATORS = {"|": union, "&": intersection, "-": difference, "^": symmetric_difference}
