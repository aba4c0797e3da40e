"""Lowers entry points, and all that they reach, to one LLVM module."""

import ast
import dataclasses
import gc
import sys
import typing
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from plywise.compiler.calls.function_call import FunctionCall
from plywise.compiler.layout import Format
from plywise.compiler.library.positions.startup import index_tables
from plywise.compiler.lowering import expressions, statements
from plywise.compiler.lowering import primitives as primitives  # Importing it fills the registry.
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.containers.lookup import note_inspected
from plywise.compiler.lowering.core import tunables
from plywise.compiler.lowering.core.context import Context, DeadEnd, Facts, Module, Parameters, Restart
from plywise.compiler.lowering.core.flow import SHORT_LOOP
from plywise.compiler.lowering.core.inference import EXACT_NUMBERS, SAMPLES
from plywise.compiler.lowering.core.memory import size_of, state_size, thread_offset
from plywise.compiler.lowering.core.samples import Samples
from plywise.compiler.lowering.functions import calls
from plywise.compiler.lowering.functions.invocation import UNCHECKED, Kinds, result_slots, specialise
from plywise.compiler.lowering.positions.layouts import Constants, Layouts
from plywise.compiler.lowering.positions.structs import lay_out_position, record_struct, update_layout
from plywise.compiler.lowering.primitives import function_calls
from plywise.compiler.native import ORDER_VARIES, Move
from plywise.compiler.outline import Census
from plywise.compiler.refusal import CompilerBug, Demanded, Unsupported
from plywise.compiler.trials import Trials
from plywise.game import Game
from plywise.game.blame import place_of_member
from plywise.game.forks import COMPILER_LOCK
from plywise.game.state.schema import schema_of

MAX_PASSES = 60
PYTHON_FRAMES = 6000
"""Lowering recurses through every inlined call, which takes more than Python's default of 1000 frames."""
STACK_FOR_RULES = 8 << 20
"""Recursion in the rules faults once this many bytes of stack are in use."""

Entries = Sequence[Callable[..., Any]]


@dataclass(frozen=True)
class Lowered:
    """An LLVM module, and what is needed to use it."""

    text: str
    description: dict[str, Any]
    """See `Program`."""
    format: Format


def lower(position: Game, census: Census, entries: Entries, parameters: Iterable[str]) -> Lowered:
    """Each entry takes one record, and becomes `i32 name(ptr thread, ptr record)`, which returns a status."""
    trials = Trials(position)
    with COMPILER_LOCK:
        limit, collects = sys.getrecursionlimit(), gc.isenabled()
        gc.disable()  # Collecting takes a fifth of the time, and finds little.
        sys.setrecursionlimit(limit + PYTHON_FRAMES)
        try:
            while True:
                try:
                    with facts_of(position, census, set(parameters), trials) as facts:
                        return _lower(position, facts, entries)
                except Demanded as demand:
                    parameters = {*parameters, *demand.args}
        finally:
            sys.setrecursionlimit(limit)
            if collects:
                gc.enable()


@contextmanager
def facts_of(position: Game, census: Census, parameters: set[str], trials: Trials) -> Iterator[Facts]:
    """What is known before the rules are looked at: the layout of the root. It lasts for the block."""
    flags = parameters if position.__anatomy__.checks else parameters | {UNCHECKED}
    if isinstance(census, FunctionCall):  # Its result must be an int where Python's is, even beside infinity.
        flags = flags | {EXACT_NUMBERS}
    facts = Facts(Parameters(flags), schema_of(position), census.numbers, census.names, trials)
    facts.suspects = [getattr(type(position), name) for name in position.__anatomy__.checked]
    facts.samples = Samples(facts, position)
    if isinstance(census, FunctionCall):
        facts.call = census
    token = SAMPLES.set(facts.samples)
    try:
        lay_out_position(facts, position)
        yield facts
    finally:
        SAMPLES.reset(token)


def _lower(position: Game, facts: Facts, entries: Entries) -> Lowered:
    place, facts.entries = place_of_member(type(position), "play"), tuple(entries)
    rehearsals = [entry for entry in entries if hasattr(entry, "is_rehearsal")]
    entries = [entry for entry in entries if entry not in rehearsals]
    if facts.call:
        function_calls.seed_slots(facts)
    tunables.seed(facts)
    _rehearse(facts, rehearsals + [entry for entry in entries if hasattr(entry, "is_plan")], place)
    facts.is_rehearsal = False
    for _ in range(MAX_PASSES):
        update_layout(facts)
        facts.start_pass()
        module = Module(facts)
        try:
            with suppress(Restart):
                for entry in entries:
                    _export(_Lowering(module, 0, place), entry)
                update_layout(facts)
                if not facts.changed and (lowered := _finished(module, entries, place)):
                    return lowered
        except CompilerBug:
            raise
        except Unsupported as refusal:
            refusal.place = refusal.place or place
            if refusal is facts.refusal:
                raise
            if not facts.changed:  # Otherwise it may stem from a type that was still too narrow.
                lines = facts.trials.lines if refusal.rule else ()
                if refusal.place in facts.cold or refusal.rule not in lines or refusal.place in lines:
                    raise
                facts.cold[refusal.place] = refusal
    raise Unsupported("the types in the rules never settle", "keep one kind of value in each list", place)


def _rehearse(facts: Facts, entries: Entries, place: tuple[str, int]) -> None:
    """Lower the cheap entry points until the types of fields and moves stop widening. Refusals wait."""
    facts.is_rehearsal = True
    for _ in range(MAX_PASSES if entries else 0):
        update_layout(facts)
        facts.start_pass()
        with suppress(Restart, Unsupported):
            for entry in entries:
                _export(_Lowering(Module(facts), 0, place), entry)
        if facts.refusal:
            raise facts.refusal
        if not facts.changed:
            return


def _finished(module: Module, entries: Entries, place: tuple[str, int]) -> Lowered | None:
    """Add what Python needs to write positions. Returns None if doing so has called for another pass."""
    facts, layouts, names = module.facts, Layouts(module.facts), [entry.__name__ for entry in entries]
    fields = {name: layouts.of(memory) for name, memory in facts.position.fields.items()}
    move = layouts.of(facts.cell(Move)) if ORDER_VARIES in facts.parameters else None
    signature = facts.call and function_calls.signature(facts, layouts)
    tuned = [[layouts.of(cell), size_of(cell)] for cell in tunables.cells(facts)]
    for _, _, kind in module.constants.values():
        layouts.of(kind)
    module.shapes = list(layouts.types)
    if any(isinstance(kind, t.Table) for kind in module.shapes):
        _export(_Lowering(module, 0, place), index_tables)
        names.append(index_tables.__name__)
    if facts.changed:
        return None
    text, constants = _text(module), Constants(module, layouts)
    if any(isinstance(kind, t.Table) for kind in layouts.types[len(module.shapes) :]):
        reason = "a __hash__ uses a constant dict or set as a value"
        raise Unsupported(reason, "hash a tuple of the attributes")
    form = layouts.format()
    description = {
        "entries": names,
        "parameters": sorted(facts.parameters),
        "calls_python": module.calls_python,
        "faults": [dataclasses.astuple(fault) for fault in module.faults],
        "fields": fields,
        "move": move,
        "signature": signature,
        "tunables": tuned,
        "shapes": form.shapes,
        "is_exact": form.is_exact,
        "texts": None if form.texts is None else sorted(form.texts),
        "constants": constants.offsets,
        "constant_tables": constants.tables,
        "position_bytes": size_of(facts.position),
        "state_bytes": state_size(facts.position),
        "has_arena": facts.position.has_arena,
    }
    return None if facts.changed else Lowered(constants.placed_in(text), description, form)


class _Lowering(Context):
    def evaluate(self, node: ast.expr | None) -> t.Value:
        outer, self.node = self.node, node
        try:
            value = expressions.evaluate(self, node)
            if type(value.obj) is defaultdict and not (
                isinstance(outer, ast.Subscript) and outer.value is node and isinstance(outer.ctx, ast.Load)
            ):
                note_inspected(self.facts, [id(value.obj)])
            return value
        finally:
            self.node = outer

    def execute(self, body: list[ast.stmt]) -> None:
        outer, scope = (self.node, self.place), self.scope
        try:
            for self.node in body:
                if not scope.is_ours:
                    self.place = scope.definition.filename, self.node.lineno
                    if self.place in self.facts.cold:
                        self.put_off(self.facts.cold[self.place])
                statements.execute(self, self.node)
        except Unsupported as refusal:
            refusal.place = refusal.place or self.place
            if not scope.is_ours:
                refusal.rule = scope.definition.filename, scope.function.__code__.co_firstlineno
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
        sibling = _Lowering(self.module, path, self.place)
        sibling.is_suspect, sibling.plan = self.is_suspect, self.plan
        return sibling


def _export(cx: Context, entry: Callable[..., Any]) -> None:
    hints = typing.get_type_hints(entry)
    kinds: Kinds = {name: t.Ref(record_struct(cx.facts, hints[name])) for name in hints.keys() - {"return"}}
    native = specialise(cx, calls.callee_of(cx, entry), kinds, {})
    slots = result_slots(native.result or t.NEVER)
    cx.module.texts.append(f"""define i32 @{entry.__name__}(ptr %thread, ptr %record) #0 {{
  %here = alloca i64
  %stack = ptrtoint ptr %here to i64
  %limit = sub i64 %stack, {STACK_FOR_RULES}
  %place = getelementptr i8, ptr %thread, i64 {thread_offset("stack_limit")}
  store i64 %limit, ptr %place
  %result = call fastcc {slots} {native.name}(ptr %thread, ptr %record)
  %status = extractvalue {slots} %result, 0
  ret i32 %status
}}""")


def _text(module: Module) -> str:
    metadata = ['!0 = !{!"branch_weights", i32 1, i32 2000}', '!1 = !{!"plywise"}']
    hints = '!{!"llvm.loop.unroll.runtime.disable"}, !{!"llvm.loop.isvectorized", i32 1}'
    metadata.append(f"{SHORT_LOOP} = distinct !{{{SHORT_LOOP}, {hints}}}")
    for tag in module.alias_tags.values():
        metadata.append(f"!{tag} = !{{!{tag + 1}, !{tag + 1}, i64 0}}")
        metadata.append(f'!{tag + 1} = !{{!"cell{tag}", !1, i64 0}}')
    lines = [*module.texts, *module.declarations.values(), "attributes #0 = { nounwind }", *metadata]
    return "\n".join(lines)
