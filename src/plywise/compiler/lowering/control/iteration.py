"""Loops over anything. A generator is seldom an object: its code and its consumer's are interleaved."""

import ast
import functools
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from plywise.compiler.library.containers import dicts, sets
from plywise.compiler.library.iteration import protocols
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.arithmetic.numbers import as_index
from plywise.compiler.lowering.containers import arrays, sequences
from plywise.compiler.lowering.control import coroutines, exceptions
from plywise.compiler.lowering.core import memory, objects
from plywise.compiler.lowering.core.context import Context, DeadEnd, Restart
from plywise.compiler.lowering.core.flow import Join, count_up, dispatch
from plywise.compiler.lowering.core.inference import is_transient, runtime
from plywise.compiler.lowering.core.samples import SETS
from plywise.compiler.lowering.functions.callees import Generator
from plywise.compiler.lowering.functions.invocation import run_body

MAX_UNROLLED = 4
"""A loop over this few constants or tuple items is written out, so that each copy sees its own constants."""
MAX_COPIES = 8
LONG_BODY = 400
ENDLESS_LENGTH = 1 << 32
"""A loop over a constant range that is longer than this is a way of writing `while True`."""
MAX_UNROLLED_DEPTH = 32
"""A generator that still calls itself with this many calls inlined becomes a coroutine."""

Body = Callable[[t.Value], None]


def for_each(cx: Context, items: t.Value, body: Body) -> None:
    """Lower `body` for every item."""
    objects.by_member(cx, items, "__iter__", lambda option: _for_each(cx, _iterator(cx, option), body))


def _iterator(cx: Context, items: t.Value) -> t.Value:
    """A sequence or a generator with the same items."""
    items = objects.unwrapped(cx, items)
    if isinstance(items.type, t.Table):
        return cx.call(sets.members if items.type.cls in SETS else dicts.entries, items)
    if method := objects.method_of(items.type, "__iter__"):
        return dispatch(cx, cx.call(method, items), lambda iterator: _stepped(cx, iterator))
    is_tuple = issubclass(objects.classes_of(items.type)[0], tuple)
    if objects.method_of(items.type, "__getitem__") and not is_tuple:
        return cx.call(protocols.by_index, items)
    if isinstance(runtime(items.type), t.INSTANCE):
        cx.fail(f"{t.describe(items.type)} cannot be looped over", error=TypeError)
    return sequences.in_order(cx, items)


def _in_any_order(cx: Context, items: t.Value) -> t.Value:
    return cx.call(dicts.entries_in_any_order, items) if isinstance(items.type, t.Table) else items


def _stepped(cx: Context, iterator: t.Value) -> t.Value:
    return cx.call(protocols.by_next, iterator) if objects.method_of(iterator.type, "__next__") else iterator


def _for_each(cx: Context, items: t.Value, body: Body) -> None:
    if isinstance(items.obj, sequences.Unordered):
        dispatch(cx, items.obj.table, lambda option: for_each(cx, _in_any_order(cx, option), body))
        return None
    if isinstance(items.obj, Generator):
        return _run(cx, items.obj, body)
    known = [t.constant(item) for item in items.obj] if isinstance(items.obj, list) else t.tuple_items(items)
    is_written_out = known is not None and (is_transient(items.type) or _is_worth_unrolling(cx, len(known)))
    if is_written_out and _unrolled(cx, known or [], body):
        return None
    sequence = sequences.indexable(cx, items)
    item_at = arrays.item_at if isinstance(sequence.type, t.Array) else sequences.item_at
    first_length = sequences.length(cx, sequence)

    count = str(first_length.obj if first_length.is_static else first_length.part)
    poll = memory.watch_loop(cx) if count.isdigit() and int(count) > ENDLESS_LENGTH else lambda: None

    def length() -> str:
        poll()
        size = as_index(cx, sequences.length(cx, sequence))
        if t.python_class(sequence.type) is deque:
            cx.fail_if(cx.op(f"icmp ne i64 {size}, {first_length.part}"), "a deque changes during a loop")
        return size

    return count_up(cx, length, lambda index: body(item_at(cx, sequence, index)))


def _unrolled(cx: Context, items: list[t.Value], body: Body) -> bool:
    """Unroll a loop and return True, unless its body turns out to be long and to allocate."""
    kinds = [runtime(item.type) for item in items]
    may_roll = len(items) > 1 and len(set(kinds)) == 1 and t.is_flat(kinds[0]) and kinds[0].slots
    before, variables, size, allocations = cx.checkpoint(), dict(cx.variables), cx.size(), cx.allocations
    with cx.using(copies=cx.copies * len(items)):
        for number, item in enumerate(items):
            body(item)
            is_heavy = cx.allocations > allocations and cx.size() - size > LONG_BODY
            if number == 0 and may_roll and is_heavy and not t.is_text(kinds[0]):
                cx.withdraw(before)
                cx.variables = variables
                return False
    return True


def _is_worth_unrolling(cx: Context, count: int) -> bool:
    return count <= 1 or (count <= MAX_UNROLLED and count * cx.copies <= MAX_COPIES)


def use_up(cx: Context, generator: Generator) -> None:
    """Note the one use of a generator that is inlined."""
    if generator.used or generator.loop_depth != cx.loop_depth:
        need_coroutine(cx, generator)
    generator.used = True


def need_coroutine(cx: Context, generator: Generator) -> NoReturn:
    """Start the pass again, with this generator as a coroutine."""
    definition = generator.callee.definition
    if not definition.is_generator or (generator.site, definition) in cx.facts.stepped:
        cx.refuse("a generator from a function with several returns is kept for later", "use yield from")
    cx.facts.stepped.add((generator.site, definition))
    cx.facts.note_change()
    raise Restart


def started(cx: Context, value: t.Value) -> t.Value:
    """Make a new generator a coroutine."""
    value.obj.coroutine = coroutines.start(cx, value.obj, _run_once)
    return value


def _run(cx: Context, generator: Generator, body: Body) -> None:
    if generator.coroutine is not None:
        return coroutines.resume(cx, generator.coroutine, body)
    use_up(cx, generator)
    yields = generator.callee.definition.is_generator
    if not yields and not generator.starts_at_once and generator.made_at != cx.position():
        cx.refuse("a generator from a function with several returns is kept for later", "use yield from")
    return _run_once(cx, generator, body)


def _run_once(cx: Context, generator: Generator, body: Body) -> None:
    callee = generator.callee
    is_deep = callee.definition in cx.running and len(cx.live_scopes) > MAX_UNROLLED_DEPTH
    if is_deep and not callee.belongs_to("compiler") and not callee.definition.node.name.startswith("<"):
        cx.facts.memo["recursive", callee.definition] = True
        cx.facts.note_change()
        raise Restart
    if ("recursive", callee.definition) in cx.facts.memo:
        return coroutines.resume(cx, coroutines.start_recursive(cx, generator, _inline), body)
    return _inline(cx, generator, body)


def _inline(cx: Context, generator: Generator, body: Body) -> None:
    yields, running, done = (generator.callee.definition.is_generator, cx.running, Join(cx))
    kept = "scope", "place", "checked", "is_suspect", "plan", "handlers"
    consumer = {name: getattr(cx, name) for name in kept}

    def on_yield(item: t.Value) -> None:
        with cx.using(**consumer, running=running, path=cx.here()):
            body(item)

    def on_return(node: ast.expr | None) -> None:
        if not yields:
            if node is None:
                cx.fail("None is returned where items are expected")
            for_each(cx, cx.evaluate(_without_list(node) if generator.may_skip_lists else node), on_yield)
        else:
            cx.evaluate(node)
        done.arrive()

    cx.variables.update(generator.captured)
    revived = dict.fromkeys(number for number, _ in generator.captured)
    with (
        suppress(DeadEnd),
        cx.using(live_scopes=(*cx.live_scopes, *revived), running=(*running, generator.callee.definition)),
    ):
        run = functools.partial(run_body, cx, generator.callee, generator.arguments, on_return, on_yield)
        exceptions.run_generator(cx, run) if yields and not generator.callee.belongs_to("compiler") else run()
    done.land()


def _without_list(node: ast.expr) -> ast.expr:
    """The generator inside a list comprehension."""
    match node:
        case ast.Call(ast.Name("<list>"), [generator]):
            return generator
    return node
