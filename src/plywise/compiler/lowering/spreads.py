"""Calls whose last argument is `*items`, where the number of items varies."""

import functools
import itertools
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from plywise.compiler.library import OF_ANY_NUMBER
from plywise.compiler.lowering import operators, sequences
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.callees import Callee
from plywise.compiler.lowering.context import Context
from plywise.compiler.lowering.flow import select
from plywise.compiler.lowering.numbers import as_index


@dataclass(eq=False)
class Spread(t.Transient):
    """An argument that stands for all the items of a list or a tuple."""

    items: t.Value


def call(
    cx: Context,
    callee: Any,
    arguments: list[t.Value],
    keywords: Collection[str],
    apply: Callable[[list[t.Value]], t.Value],
) -> t.Value:
    """Lower `apply` for each number of arguments that a `Callee`, a named tuple or a built-in can take."""
    *given, last = arguments
    items: t.Value = last.obj.items
    if (
        not given
        and not keywords
        and (stand_in := next((f for each, f in OF_ANY_NUMBER.items() if each is callee), None))
    ):
        return cx.call(stand_in, items)
    if isinstance(callee, Callee) and not callee.definition.node.args.vararg:
        spec = callee.definition.node.args
        names, optional = [each.arg for each in (*spec.posonlyargs, *spec.args)], callee.defaults
    elif hasattr(callee, "_fields"):
        names, optional = callee._fields, callee._field_defaults
    else:
        cx.refuse("* spreads a sequence whose length varies", "unpack it into names first")

    def with_count(count: int) -> t.Value:
        with cx.using(path=cx.here(count)):
            return apply([*given, *(operators.get_item(cx, items, [t.constant(at)]) for at in range(count))])

    open_names = list(itertools.takewhile(lambda name: name not in keywords, names[len(given) :]))
    counts = range(sum(name not in optional for name in open_names), len(open_names) + 1)
    paths = [functools.partial(with_count, count) for count in counts]
    size = as_index(cx, sequences.length(cx, items))
    return select(
        cx,
        size,
        [[count] for count in counts],
        paths,
        lambda: cx.fail("a call has too few or too many arguments", error=TypeError),
    )
