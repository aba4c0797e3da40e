"""Lowers entry points, and all that they reach, to one LLVM module."""

import ast
import sys
import threading
import typing
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from plywise.compiler.lowering import calls, expressions, statements
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.context import Context, DeadEnd, Demanded, Facts, Module, Restart
from plywise.compiler.lowering.functions import UNCHECKED, result_slots, specialise
from plywise.compiler.lowering.memory import STACK_LIMIT
from plywise.compiler.lowering.structs import position_struct, record_struct
from plywise.compiler.native import WORD
from plywise.compiler.refusal import CompilerBug, Fault, Unsupported
from plywise.compiler.syntax.source import place_of_member
from plywise.game import Game

MAX_PASSES = 40
PYTHON_FRAMES = 6000
"""Lowering recurses through every inlined call, which takes more than Python's default of 1000 frames."""
STACK_FOR_RULES = 8 << 20
"""Recursion in the rules faults once this many bytes of stack are in use."""

_lock = threading.Lock()


@dataclass(frozen=True)
class Lowered:
    """An LLVM module, and what is needed to use it."""

    text: str
    position: t.Struct
    faults: list[Fault]
    """Status n is fault n - 1."""
    parameters: frozenset[str]
    calls_python: bool


def lower(position: Game, entries: Sequence[Callable[..., Any]], parameters: Iterable[str]) -> Lowered:
    """Each entry takes one record, and becomes `i32 name(ptr thread, ptr record)`, which returns a status."""
    with _lock:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + PYTHON_FRAMES)
        try:
            while True:
                try:
                    return _lower(position, entries, set(parameters))
                except Demanded as demand:
                    parameters = {*parameters, *demand.args}
        except RecursionError:
            place = place_of_member(type(position), "play")
            raise Unsupported("the rules are nested too deeply", "split them into functions", place) from None
        finally:
            sys.setrecursionlimit(limit)


def _lower(position: Game, entries: Sequence[Callable[..., Any]], parameters: set[str]) -> Lowered:
    facts = Facts(parameters if position.__anatomy__.checks else parameters | {UNCHECKED})
    facts.position = position_struct(facts, position)
    place = place_of_member(type(position), "play")
    for _ in range(MAX_PASSES):
        facts.changed = False
        module = Module(facts)
        try:
            with suppress(Restart):
                for entry in entries:
                    _export(_Lowering(module, 0, place), entry)
                if not facts.changed:
                    faults, flags = list(module.faults), frozenset(facts.parameters)
                    return Lowered(_text(module), facts.position, faults, flags, module.calls_python)
        except CompilerBug:
            raise
        except Unsupported as refusal:
            refusal.place = refusal.place or place
            if not facts.changed:  # Otherwise it may stem from a type that was still too narrow.
                raise
    raise Unsupported("the types in the rules never settle", "keep one kind of value in each list", place)


class _Lowering(Context):
    def evaluate(self, node: ast.expr) -> t.Value:
        outer, self.node = self.node, node
        try:
            return expressions.evaluate(self, node)
        finally:
            self.node = outer

    def execute(self, body: list[ast.stmt]) -> None:
        outer, scope = (self.node, self.place), self.scope
        try:
            for self.node in body:
                if not scope.is_ours:
                    self.place = scope.definition.filename, self.node.lineno
                statements.execute(self, self.node)
        except Unsupported as refusal:
            refusal.place = refusal.place or self.place
            raise
        except (DeadEnd, Restart, Demanded, RecursionError):
            raise
        except Exception as error:
            raise CompilerBug(error, self.place) from error
        finally:
            self.node, self.place = outer

    def call(self, function: Any, /, *arguments: t.Value, **keywords: t.Value) -> t.Value:
        return calls.call(self, t.constant(function), list(arguments), keywords)

    def sibling(self, path: int) -> Context:
        return _Lowering(self.module, path, self.place)


def _export(cx: Context, entry: Callable[..., Any]) -> None:
    ((parameter, record),) = [pair for pair in typing.get_type_hints(entry).items() if pair[0] != "return"]
    native = specialise(
        cx, calls.callee_of(cx, entry), {parameter: t.Ref(record_struct(cx.facts, record))}, {}
    )
    slots = result_slots(native.result or t.NEVER)
    cx.module.texts.append(f"""define i32 @{entry.__name__}(ptr %thread, ptr %record) #0 {{
  %here = alloca i64
  %stack = ptrtoint ptr %here to i64
  %limit = sub i64 %stack, {STACK_FOR_RULES}
  %place = getelementptr i8, ptr %thread, i64 {STACK_LIMIT * WORD}
  store i64 %limit, ptr %place
  %result = call fastcc {slots} {native.name}(ptr %thread, ptr %record)
  %status = extractvalue {slots} %result, 0
  ret i32 %status
}}""")


def _text(module: Module) -> str:
    metadata = ['!0 = !{!"branch_weights", i32 1, i32 2000}', '!1 = !{!"plywise"}']
    for tag in module.alias_tags.values():
        metadata.append(
            f'!{tag} = !{{!{tag + 1}, !{tag + 1}, i64 0}}\n!{tag + 1} = !{{!"cell{tag}", !1, i64 0}}'
        )
    return "\n".join(
        [*module.texts, *module.declarations.values(), "attributes #0 = { nounwind }", *metadata]
    )
