"""Calls of Python functions: inlined, or as a native function specialised on the types of its arguments."""

import ast
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from types import UnionType

from plywise.compiler.library.iteration import streams
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.core import context, memory
from plywise.compiler.lowering.core.context import Context, DeadEnd, Effects, Restart, Scope, Variable
from plywise.compiler.lowering.core.convert import convert
from plywise.compiler.lowering.core.flow import NOTHING, Join
from plywise.compiler.lowering.core.inference import is_transient, join, runtime, widen
from plywise.compiler.lowering.core.ir import Block, phi_text, typed
from plywise.compiler.lowering.functions import callees, temporaries, variables
from plywise.compiler.lowering.functions.callees import Arguments, Callee, Generator, Name
from plywise.compiler.lowering.positions.structs import result_for
from plywise.compiler.syntax import Definition
from plywise.compiler.syntax.scopes import own_nodes

UNCHECKED = "unchecked"
"""The parameter that is on when the game has opted out of checks."""
MAX_INLINE_DEPTH = 64
MAX_FUNCTIONS = 3000
MAX_INLINED = 1500
"""In rules that use the heap, a call costs little beside a function of more instructions than this."""

Kinds = dict[Name, t.Type]


@dataclass
class Native:
    """A specialised function. Its result is None while its body is being lowered."""

    name: str
    result: t.Type | None = None
    is_recursive: bool = False
    effects: Effects = field(default_factory=lambda: Effects(are_known=False))


def invoke(cx: Context, callee: Callee, arguments: Arguments) -> t.Value:
    """Lower a call whose arguments have been matched to parameters."""
    definition = callee.definition
    if cx.facts.is_rehearsal and cx.plan and _is_search(cx, callee):
        return NOTHING
    if callee.captured:
        return _call_closure(cx, callee, arguments)
    ends_with_generator = definition in cx.facts.return_generators and _returns_only_at_its_end(definition)
    if definition in cx.facts.return_functions or ends_with_generator:
        return _keeping_variables(cx, callee, arguments)
    if definition.is_generator or definition in cx.facts.return_generators:
        made = t.constant(Generator(callee, arguments, cx.loop_depth, cx.position(), site=cx.place))
        return cx.call(streams.started, made) if (cx.place, definition) in cx.facts.stepped else made
    transients = [value for value in arguments.values() if is_transient(value.type)]
    takes_transients = not all(callees.can_pass(cx, value, callee) for value in transients)
    is_inner = callee.enclosing is not None and not callees.calls_itself(cx, callee)
    is_library = callee.belongs_to("compiler", "game") and "linkage" not in callee.function.__dict__
    if takes_transients or is_inner or is_library:
        return _inlined(cx, callee, arguments)
    return _call_native(cx, callee, arguments)


def run_body(
    cx: Context,
    callee: Callee,
    arguments: Arguments,
    on_return: Callable[[ast.expr | None], None],
    on_yield: Callable[[t.Value], None] | None = None,
) -> None:
    """Lower a function's body in place. Every path ends in `on_return`, which must not come back."""
    if len(cx.live_scopes) > MAX_INLINE_DEPTH:
        cx.refuse(
            "a function calls itself, and takes or returns a function or a generator",
            "pass lists, and call functions by name",
        )
    if callee.enclosing is not None and callee.enclosing.number not in cx.live_scopes:
        cx.refuse("an inner function outlives the call that made it", "use a class with __call__")
    is_ours = callee.belongs_to("compiler", "engine", "game")
    is_suspect = cx.is_suspect or callee.function in cx.facts.suspects
    checked = is_suspect or UNCHECKED not in cx.facts.parameters or context.CATCHES in cx.facts.parameters
    checked |= cx.facts.is_users(callee.function)
    if is_ours:
        checked = not callee.belongs_to("engine") and cx.checked
    scope = Scope(cx.here(callee.definition), callee.definition, callee.function, callee.enclosing, is_ours)
    scope.on_return = on_return
    if on_yield is not None:
        scope.on_yield = on_yield
    with cx.using(
        scope=scope,
        checked=checked,
        is_suspect=is_suspect,
        plan=_plan_in(cx, callee),
        path=scope.number,
        live_scopes=(*cx.live_scopes, scope.number),
    ):
        variables.enter(cx, arguments)
        cx.execute(callee.definition.node.body)
        on_return(None)


def _plan_in(cx: Context, callee: Callee) -> str:
    """`Context.plan` in a function. Other code that only runs compiled is no part of it."""
    package = str(callee.function.__globals__.get("__package__"))
    if "is_plan" in callee.function.__dict__:
        return package
    return cx.plan if package == cx.plan or "compiled" not in package.split(".") else ""


def _is_search(cx: Context, callee: Callee) -> bool:
    """Whether a plan calls compiled code from which it gets nothing back, and so learns no type."""
    is_procedure = callee.function.__annotations__.get("return", ...) is None
    return is_procedure and callee.belongs_to("engine") and not _plan_in(cx, callee)


def specialise(cx: Context, callee: Callee, kinds: Kinds, inner: dict[Name, t.Value]) -> Native:
    """The native function for these types of variables. `inner` holds the inner functions that it can see."""
    given = tuple((name, each.obj.identity) for name, each in inner.items() if isinstance(name, str))
    key = callee.definition, callee.function, tuple(kinds.items()), given, cx.is_suspect
    functions = cx.module.functions
    if key not in functions:
        if len(functions) > MAX_FUNCTIONS:
            cx.refuse("a function calls itself with ever new kinds of argument", "pass ints, tuples or lists")
        functions[key] = Native(f'@"{callee.definition.node.name}.{cx.facts.path(key)}"')
        _define(cx, callee, kinds, inner, key)
    native: Native = functions[key]
    if native.result is None:
        native.is_recursive = True
        if callee.belongs_to("engine"):  # Its annotation saves the pass that would find the type.
            cx.facts.returns.setdefault(key, result_for(cx.facts, callee.function.__annotations__["return"]))
        return Native(native.name, cx.facts.returns.get(key, t.NEVER), is_recursive=True)
    return Native(native.name, native.result, effects=native.effects)


def operands_of(values: Iterable[t.Value]) -> list[str]:
    """The operands of some values with their types in front, as a call or a definition lists them."""
    return [operand for value in values for operand in typed(value.type.slots, value.parts)]


def receive(cx: Context, kinds: Kinds, inner: dict[Name, t.Value]) -> tuple[list[str], Arguments]:
    """Start a native function. Returns its parameters, and the arguments of its Python function."""
    values = {name: t.Value(kind, tuple(cx.fresh() for _ in kind.slots)) for name, kind in kinds.items()}
    cx.variables = {name: value for name, value in (values | inner).items() if not isinstance(name, str)}
    cx.live_scopes = tuple({number for number, _ in cx.variables})
    arguments = {name: value for name, value in (values | inner).items() if isinstance(name, str)}
    return operands_of(values.values()), arguments


def fault_blocks(cx: Context) -> list[str]:
    """The block of each fault, which sets the status and unwinds."""
    return [f"{label}:\nstore i32 {n}, ptr %status\nbr label %unwind" for n, label in cx.exits.items()]


def result_slots(result: t.Type) -> str:
    """A function returns a status, which is 0 or the number of a fault, and then its result's operands."""
    return "{" + ", ".join(("i32", *result.slots)) + "}"


def _inlined(cx: Context, callee: Callee, arguments: Arguments) -> t.Value:
    after = Join(cx)

    def on_return(node: ast.expr | None) -> None:
        value = cx.evaluate(node)
        if is_transient(value.type) and not callee.belongs_to("compiler"):
            is_generator = isinstance(value.obj, Generator)
            returning = cx.facts.return_generators if is_generator else cx.facts.return_functions
            returning.add(callee.definition)
            raise Restart
        after.arrive(value)

    return after.land_after(lambda: run_body(cx, callee, arguments, on_return))


def _returns_only_at_its_end(definition: Definition) -> bool:
    returns = [node for node in own_nodes(definition.node) if isinstance(node, ast.Return)]
    return returns == definition.node.body[-1:]


def _keeping_variables(cx: Context, callee: Callee, arguments: Arguments) -> t.Value:
    """Inline a function that returns a generator or a function, which keeps the first one's variables."""
    after = Join(cx)

    def on_return(node: ast.expr | None) -> None:
        value = NOTHING if node is None else cx.evaluate(node)
        own = {name: each for name, each in cx.variables.items() if name[0] not in after.scopes}
        after.arrive(_with_variables(cx, value, own))

    return after.land_after(lambda: run_body(cx, callee, arguments, on_return))


def _with_variables(cx: Context, value: t.Value, own: dict[Variable, t.Value]) -> t.Value:
    if isinstance(value.type, t.Tuple) and is_transient(value.type):
        items = [_with_variables(cx, item, own) for item in t.tuple_items(value) or []]
        return t.make_tuple(items, value.type.cls)
    if isinstance(value.obj, Generator):
        value.obj.captured.update(own)
    elif isinstance(inner := value.obj, Callee) and inner.enclosing is not None and not inner.captured:
        callees.share_variables(cx, value)
        return t.constant(replace(inner, captured=own))
    return value


def _call_closure(cx: Context, callee: Callee, arguments: Arguments) -> t.Value:
    """Call an inner function that has outlived its maker, with the captured variables back in scope."""
    revived = dict.fromkeys(number for number, _ in callee.captured)
    if not revived.keys().isdisjoint(cx.live_scopes):
        cx.refuse("a returned function calls another from the same line", "use a class with __call__")
    cx.variables.update(callee.captured)
    itself = (each.obj for each in callee.captured.values() if isinstance(each.obj, Callee))
    bare = next((each for each in itself if each.definition is callee.definition), None)
    with cx.using(live_scopes=(*cx.live_scopes, *revived)):
        result = invoke(cx, bare or replace(callee, captured={}), arguments)
    cx.variables = {name: value for name, value in cx.variables.items() if name[0] not in revived}
    if isinstance(result.obj, Callee) and result.obj.captured:
        return t.constant(replace(result.obj, captured=callee.captured | result.obj.captured))
    return _with_variables(cx, result, callee.captured)


def passed(kind: t.Type) -> t.Type:
    """The type as which an argument is passed.

    Constant tables and strings stay constants, and so select a specialisation. Numbers do not, or a recursive
    function would be specialised without end.
    """
    is_table = isinstance(kind, t.Static) and isinstance(runtime(kind), t.View | t.Array | t.Table | t.Object)
    return kind if is_table or (isinstance(kind, t.Static) and type(kind.obj) is str) else runtime(kind)


def _with_shared_cells(cx: Context, value: t.Value) -> t.Value:
    """A list or table in a type that forgets where it was made, for a library function that is never inlined.

    One copy of the function then serves all containers with the same types of item. The caller has already
    noted any change that the function makes.
    """

    def shared(cell: t.Cell, role: str) -> t.Cell:
        twin = cx.facts.cell((role, cell.root.content))
        widen(twin, cell.root.content)
        return twin

    match value.type:
        case t.List(item, cls, None):
            return t.Value(t.List(shared(item, "items"), cls), value.parts)
        case t.Table(keys, values):
            return t.Value(t.Table(shared(keys, "keys"), shared(values, "values"), dict), value.parts)
    return value


def _as_annotated(cx: Context, callee: Callee, name: Name, value: t.Value) -> t.Value:
    """An optional argument in the type that all callers give it, so a plan's function is written once."""
    if not isinstance(name, str) or not isinstance(callee.function.__annotations__.get(name), UnionType):
        return value
    cell = cx.facts.cell((callee.definition, name))
    widen(cell, runtime(value.type))
    cell.root.assumed.add("content")
    return convert(cx, value, cell.root.content)


def check_stack(cx: Context) -> None:
    """Fault if the stack is full. It reads the frame's address, as a coroutine's locals are on the heap."""
    stack = memory.as_word(cx, cx.intrinsic("ptr", "llvm.frameaddress.p0", "i32 0"))
    limit = memory.thread_word(cx, "stack_limit")
    cx.fail_if(cx.op(f"icmp ult i64 {stack}, {limit}"), "the recursion is too deep")


def _call_native(cx: Context, callee: Callee, arguments: Arguments) -> t.Value:
    values = callees.with_visible(cx, callee, arguments)
    functions = {name: value for name, value in values.items() if isinstance(value.obj, Callee)}
    values = {name: value for name, value in values.items() if not is_transient(value.type)}
    if callee.belongs_to("compiler") and callee.function.__dict__.get("linkage") == "noinline":
        values = {name: _with_shared_cells(cx, value) for name, value in values.items()}
    if cx.plan and callee.belongs_to("engine") and _plan_in(cx, callee):
        values = {name: _as_annotated(cx, callee, name, value) for name, value in values.items()}
    native = specialise(cx, callee, {name: passed(value.type) for name, value in values.items()}, functions)
    assert native.result is not None
    if native.is_recursive and not callee.belongs_to("engine"):
        check_stack(cx)
    if native.is_recursive and native.result == t.NEVER:
        cx.fail("the recursion never ends")
    cx.effects.add(native.effects)
    if native.effects.allocates:  # A plan may have been its first caller.
        memory.note_allocation(cx)
    operands = ["ptr %thread", *operands_of(convert(cx, each, passed(each.type)) for each in values.values())]
    slots = result_slots(native.result)
    returned = cx.op(f"call fastcc {slots} {native.name}({', '.join(operands)})")
    status = cx.op(f"extractvalue {slots} {returned}, 0")
    cx.do(f"store i32 {status}, ptr %status")
    cx.leave_if(cx.op(f"icmp ne i32 {status}, 0"), cx.unwinding(status))
    if native.result == t.NEVER:
        cx.do("unreachable")
        raise DeadEnd
    parts = [cx.op(f"extractvalue {slots} {returned}, {i + 1}") for i in range(len(native.result.slots))]
    return t.Value(native.result, tuple(parts))


def _define(caller: Context, callee: Callee, kinds: Kinds, inner: dict[Name, t.Value], key: Hashable) -> None:
    # The path leaves out the cells in the types. Cells are keyed by path, so recursion would make ever more.
    outline = tuple((t.describe(kind), kind.slots) for kind in kinds.values())
    cx = caller.sibling(caller.facts.path(callee.definition, outline))
    cx.version = key
    parameters, arguments = receive(cx, kinds, inner)
    result, top = None, memory.thread_word(cx, "heap_top")
    with suppress(DeadEnd):
        result = _inlined(cx, callee, arguments)
    native = cx.module.functions[key]
    native.result = _result_type(cx, native, key, t.NEVER if result is None else result.type)
    if result is not None:
        result = convert(cx, result, native.result)
        if callee.enclosing is None and not callee.belongs_to("compiler", "engine", "game"):
            temporaries.free_since(cx, top, kinds.values(), native.result)
    native.effects, ending = cx.effects, _ending(cx, native.result, result)
    parameters.insert(0, "ptr %thread")
    is_planned = callee.belongs_to("engine") and _plan_in(cx, callee)
    linkage = callee.function.__dict__.get("linkage", "minsize optsize" if is_planned else "inlinehint")
    if memory.ALLOCATES in cx.facts.parameters and cx.size() > MAX_INLINED and "noinline" not in linkage:
        linkage = "noinline"
    slots = result_slots(native.result)
    cx.module.texts.append(
        f"define internal fastcc {slots} {native.name}({', '.join(parameters)}) {linkage} #0 {{\n"
        f"{cx.body()}{ending}}}"
    )


def _result_type(cx: Context, native: Native, key: Hashable, found: t.Type) -> t.Type:
    """A function's result type. Recursive calls assumed the last pass's, so a wider one needs another."""
    if not native.is_recursive:
        return found
    assumed = cx.facts.returns.get(key, t.NEVER)
    cx.facts.returns[key] = result = runtime(join(assumed, found))
    cx.facts.changed |= result != assumed
    return result


def _ending(cx: Context, kind: t.Type, result: t.Value | None) -> str:
    """The blocks in which faults and the result come to one return.

    They meet as plain operands, and are packed afterwards. So where the function is inlined, LLVM sees
    which status each path has, and drops the caller's test of it.
    """
    lines = [*fault_blocks(cx), "unwind:", "%fault = load i32, ptr %status", "br label %leave", "leave:"]
    paths = {Block("unwind"): ["%fault", *["poison"] * len(kind.slots)]}
    if result is not None:
        cx.do("br label %leave")
        paths[cx.block] = ["0", *result.parts]
    slots, packed, packing = result_slots(kind), "poison", []
    for index, slot in enumerate(("i32", *kind.slots)):
        incoming = [(parts[index], block) for block, parts in paths.items()]
        lines.append(f"%part{index} = {phi_text(slot, incoming)}")
        packing.append(f"%packed{index} = insertvalue {slots} {packed}, {slot} %part{index}, {index}")
        packed = f"%packed{index}"
    return "\n".join([*lines, *packing, f"ret {slots} {packed}\n"])
