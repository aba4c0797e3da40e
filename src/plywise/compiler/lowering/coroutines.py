"""Generators that call themselves, which cannot be inlined, as LLVM's coroutines.

Each call gets a frame on the heap. It shares a box with its consumer: a status, and then the latest item.
"""

import ast
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from plywise.compiler.lowering import lists, memory
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.context import Context, DeadEnd
from plywise.compiler.lowering.convert import convert
from plywise.compiler.lowering.flow import Join, boolean, branch, loop
from plywise.compiler.lowering.functions import Callee, Generator, Name, check_stack, passed, visible
from plywise.compiler.lowering.inference import is_transient, join
from plywise.compiler.lowering.ir import typed
from plywise.compiler.native import WORD
from plywise.compiler.runtime import HEAP_IS_FULL

YIELDED = -1
"""The status while there is an item. Any other is that of a function: 0, or the number of a fault."""
FRAME_ALIGNMENT = 64

Body = Callable[[t.Value], None]
Inline = Callable[[Context, Generator, Body], None]


def run(cx: Context, generator: Generator, body: Body, inline: Inline) -> None:
    """Lower `body` for every item. `inline` lowers the generator's own code."""
    callee = generator.callee
    shared = visible(cx, callee)
    cell = cx.facts.cell(("yielded", callee.definition, callee.function))
    box = cx.stack_words(1 + memory.size_of(cell) // WORD)
    frame, done = _start(cx, generator, {**generator.arguments, **shared}, box, cell, inline), Join(cx)  # type: ignore[dict-item]
    watched = _names_read(callee, shared)

    def one_round(_again: Join) -> None:
        check_stack(cx)
        cx.intrinsic("void", "llvm.coro.resume", f"ptr {frame}")
        status = cx.op(f"load i32, ptr {box}")
        cx.do(f"store i32 {status}, ptr %status")
        branch(cx, boolean(cx.op(f"icmp eq i32 {status}, 0")), done.arrive, lambda: None)
        cx.leave_if(cx.op(f"icmp ne i32 {status}, {YIELDED}"), cx.unwinding(status))
        before = dict(cx.variables)
        body(memory.read(cx, memory.offset(cx, box, WORD), cell))
        for name in shared:
            if name[1] in watched and cx.variables.get(name) != before.get(name):
                reason = f"{name[1]} is assigned while a recursive generator that reads it is running"
                cx.refuse(reason, "pass it as an argument")

    with suppress(DeadEnd):
        loop(cx, one_round)
    done.land()


def _names_read(callee: Callee, shared: dict[tuple[int, str], t.Value]) -> set[str]:
    """The enclosing functions' variables that a generator may read, itself or through an inner function."""
    inner = {name: value.obj for (_, name), value in shared.items() if isinstance(value.obj, Callee)}
    names: set[str] = set()
    waiting = [callee]
    while waiting:
        definition = waiting.pop().definition
        found = {node.id for node in ast.walk(definition.node) if isinstance(node, ast.Name)}
        found -= definition.locals | names
        names |= found
        waiting += [inner[name] for name in found & inner.keys()]
    return names


def _start(
    cx: Context, generator: Generator, values: dict[Name, t.Value], box: str, cell: t.Cell, inline: Inline
) -> str:
    """The frame of a new call. The arguments' types are joined, so that a tuple may grow at each level."""
    callee, known, variables = generator.callee, cx.facts.returns, {}
    for name, value in values.items():
        if not is_transient(value.type):
            key = "argument", callee.definition, name
            known[key] = variables[name] = join(known.get(key, t.NEVER), passed(value.type))
        elif isinstance(name, str):
            cx.refuse(
                "a recursive generator is given a function or a generator", "pass a list, or call by name"
            )
    identity = "coroutine", callee.definition, callee.function, tuple(variables.items())
    symbol = f'@"{callee.definition.node.name}.{cx.facts.path(identity)}"'
    if identity not in cx.module.functions:
        cx.module.functions[identity] = symbol
        functions = {name: value for name, value in values.items() if isinstance(value.obj, Callee)}
        own = cx.sibling(cx.facts.path("coroutine", callee.definition))
        _define(own, symbol, generator, variables, functions, cell, inline)
    operands = [
        operand
        for name, kind in variables.items()
        for operand in typed(kind.slots, convert(cx, values[name], kind).parts)
    ]
    cx.facts.turn_on(memory.ALLOCATES)
    frame = cx.op(f"call ptr {symbol}({', '.join(['ptr %thread', f'ptr {box}', *operands])})")
    cx.fail_if(cx.op(f"icmp eq ptr {frame}, null"), HEAP_IS_FULL)
    return frame


def _define(
    cx: Context,
    symbol: str,
    generator: Generator,
    variables: dict[Name, t.Type],
    functions: dict[Name, t.Value],
    cell: t.Cell,
    inline: Inline,
) -> None:
    values = {name: t.Value(kind, tuple(cx.fresh() for _ in kind.slots)) for name, kind in variables.items()}
    cx.variables = {name: value for name, value in (values | functions).items() if not isinstance(name, str)}
    cx.live_scopes = tuple({number for number, _ in cx.variables})
    arguments = {name: value for name, value in values.items() if isinstance(name, str)}

    def hand_over(item: t.Value) -> None:
        lists.put(cx, memory.offset(cx, "%box", WORD), cell, item)
        cx.do(f"store i32 {YIELDED}, ptr %box")
        _suspend(cx)

    frame = _begin(cx)
    _suspend(cx)
    with suppress(DeadEnd), cx.using(scope=None):
        inline(cx, replace(generator, arguments=arguments), hand_over)
        cx.do("store i32 0, ptr %status")
        cx.do("br label %unwind")
    lines = [
        f"{label}:\nstore i32 {status}, ptr %status\nbr label %unwind" for status, label in cx.exits.items()
    ]
    cx.module.declarations["llvm.coro.end"] = "declare void @llvm.coro.end(ptr, i1, token)"
    parameters = [part for value in values.values() for part in typed(value.type.slots, value.parts)]
    header = f"define internal ptr {symbol}({', '.join(['ptr %thread', 'ptr %box', *parameters])})"
    cx.module.texts.append(
        "\n".join(
            [
                f"{header} presplitcoroutine #0 {{",
                cx.body(),
                *lines,
                "unwind:\n%last = load i32, ptr %status\nstore i32 %last, ptr %box",
                "call i8 @llvm.coro.suspend(token none, i1 true)\nbr label %leave",
                f"leave:\ncall void @llvm.coro.end(ptr {frame}, i1 false, token none)\nret ptr {frame}",
                "no_room:\nret ptr null\n}",
            ]
        )
    )


def _begin(cx: Context) -> str:
    """Allocate the frame, whose size only LLVM knows."""
    token = cx.intrinsic("token", "llvm.coro.id", f"i32 {FRAME_ALIGNMENT}", *["ptr null"] * 3)

    def aligned(address: str, distance: str) -> str:
        beyond = cx.op(f"add i64 {cx.op(f'add i64 {address}, {distance}')}, {FRAME_ALIGNMENT - 1}")
        return cx.op(f"and i64 {beyond}, {-FRAME_ALIGNMENT}")

    start = aligned(memory.thread_word(cx, "heap_top"), "0")
    top = aligned(start, cx.intrinsic("i64", "llvm.coro.size.i64"))
    cx.leave_if(cx.op(f"icmp ugt i64 {top}, {memory.thread_word(cx, 'heap_end')}"), "no_room")
    memory.set_thread_word(cx, "heap_top", top)
    return cx.intrinsic(
        "ptr", "llvm.coro.begin", f"token {token}", f"ptr {cx.op(f'inttoptr i64 {start} to ptr')}"
    )


def _suspend(cx: Context) -> None:
    resumed = cx.new_block()
    way = cx.intrinsic("i8", "llvm.coro.suspend", "token none", "i1 false")
    cx.do(f"switch i8 {way}, label %leave [i8 0, label %{resumed.label}]")
    cx.block = resumed
