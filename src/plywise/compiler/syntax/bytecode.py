"""Bytecode as a graph of steps, and the test that a syntax tree does what some loaded code does."""

import __future__

import ast
import copy
import dis
import inspect
import warnings
from dataclasses import dataclass
from types import CodeType
from typing import Any

SKIP = "NOP"
NO_EFFECT = {"RESUME", "EXTENDED_ARG", "PRECALL", "PUSH_NULL", "NOT_TAKEN", "MAKE_CELL", "COPY_FREE_VARS"}
ALIASES = {
    **dict.fromkeys(NO_EFFECT, SKIP),
    **dict.fromkeys(("LOAD_FAST_CHECK", "LOAD_FAST_BORROW"), "LOAD_FAST"),
    **{"LOAD_METHOD": "LOAD_ATTR", "LOAD_SMALL_INT": "LOAD_CONST", "POP_ITER": "POP_TOP"},
}
PAIRS = {
    "LOAD_FAST_LOAD_FAST": ("LOAD_FAST", "LOAD_FAST"),
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": ("LOAD_FAST", "LOAD_FAST"),
    "STORE_FAST_LOAD_FAST": ("STORE_FAST", "LOAD_FAST"),
    "STORE_FAST_STORE_FAST": ("STORE_FAST", "STORE_FAST"),
}
JUMPS = ("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")
ENDS = ("RETURN_VALUE", "RAISE_VARARGS", "RERAISE")
NEVER_RAISE = ("LOAD_CONST", "POP_TOP", "SWAP", "COPY", "RETURN_VALUE", "END_FOR")
KIND_FLAGS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR | inspect.CO_COROUTINE


class Unreadable(Exception):
    """Bytecode has a form that is not understood."""


@dataclass(eq=False, repr=False)
class Step:
    """An instruction, spelt alike in every version of Python. A `BRANCH` takes `jump` on a false value."""

    op: str
    arg: Any
    span: dis.Positions | None
    offset: int
    depth: int
    """The height of the stack before the step."""
    next: Any = None
    jump: Any = None
    handler: Any = None

    def exits(self) -> list["Step"]:
        """The steps that may follow, unless an exception is raised."""
        return [step for step in (self.next, self.jump) if step is not None]


def graph_of(code: CodeType) -> Step:
    """The first step of some code. Jumps and the like are left out, and so the order of blocks is too."""
    bytecode = dis.Bytecode(code)
    listed = list(bytecode)
    places = {each.offset: place for place, each in enumerate(listed)}
    entries: list[Any] = bytecode.exception_entries  # type: ignore[attr-defined]
    steps: dict[int, Step] = {}
    waiting: list[int] = []

    def step_at(offset: int, depth: int) -> Step:
        if offset not in steps:
            steps[offset] = Step(SKIP, None, listed[places[offset]].positions, offset, depth)
            waiting.append(offset)
        return steps[offset]

    def after(step: Step, offset: int, jump: bool) -> Step:
        return step_at(offset, step.depth + _effect(listed[places[step.offset]], jump))

    first = step_at(0, 0)
    while waiting:
        step = steps[waiting.pop()]
        place = places[step.offset]
        each, previous = listed[place], listed[place - 1]
        tested_at = previous.offset if "POP_JUMP" in each.opname else each.offset
        for entry in entries:
            if entry.start <= tested_at < entry.end:
                step.handler = step_at(entry.target, entry.depth + entry.lasti + 1)
        jump = after(step, each.argval, True) if each.opcode in dis.hasjrel else None
        goes_on = each.opname not in (*JUMPS, *ENDS, "RETURN_CONST")
        following = after(step, listed[place + 1].offset, False) if goes_on else None
        _spell(step, _operations(code, each, previous), each.opname, following, jump)
    return without_skips(first)


def _effect(each: dis.Instruction, jump: bool) -> int:
    """The change in the stack's height. For a few instructions, `dis` has it differently in each version."""
    known = {"RETURN_GENERATOR": 1, "PRECALL": 0, "CALL": -1 - (each.arg or 0)}
    return known.get(each.opname, dis.stack_effect(each.opcode, each.arg, jump=jump))


def _operations(code: CodeType, each: dis.Instruction, previous: dis.Instruction) -> list[tuple[str, Any]]:
    name = ALIASES.get(each.opname, each.opname)
    if name in PAIRS:
        return list(zip(PAIRS[name], each.argval, strict=True))
    if name in JUMPS:
        return [(SKIP, None)]
    if name.endswith("_NONE"):
        return [("LOAD_CONST", None), ("IS_OP", 0), ("BRANCH", None)]
    if "JUMP" in name:
        return [("COPY", 1), ("BRANCH", None)] if name.endswith("OR_POP") else [("BRANCH", None)]
    if name == "RETURN_CONST":
        return [("LOAD_CONST", each.argval), ("RETURN_VALUE", None)]
    if name == "KW_NAMES":
        return [(name, code.co_consts[each.arg or 0])]
    if name == "LOAD_SUPER_ATTR":
        return [(name, (each.argval, bool((each.arg or 0) & 2)))]
    if name == "CALL_FUNCTION_EX" and each.arg is None:
        has_null = previous.opname == "LOAD_GLOBAL" and (previous.arg or 0) & 1
        return [(name, previous.opname != "PUSH_NULL" and not has_null)]
    if name in ("BINARY_OP", "COMPARE_OP", "CALL_INTRINSIC_1", "LOAD_COMMON_CONSTANT"):
        return [(name, each.argrepr)]
    is_number = name in ("FORMAT_VALUE", "CONVERT_VALUE")
    return [(name, None if each.opcode in dis.hasjrel else each.arg if is_number else each.argval)]


def _spell(step: Step, operations: list[tuple[str, Any]], name: str, following: Any, jump: Any) -> None:
    """Turn the step of an instruction into a step for each of its operations."""

    def later(op: str, arg: Any) -> Step:
        depth = step.depth + (-1 if step.op == "STORE_FAST" else 1)
        return Step(op, arg, step.span, step.offset, depth, following, handler=step.handler)

    step.op, step.arg = operations[0]
    for operation in operations[1:]:
        step.next = later(*operation)
        step = step.next
    if name.endswith("OR_POP"):
        following = later("POP_TOP", None)
    if name in JUMPS or (step.op == "BRANCH" and "FALSE" not in name and "NOT_NONE" not in name):
        following, jump = jump, following
    step.next, step.jump = following, jump


def all_steps(first: Step) -> list[Step]:
    """The steps that can be reached."""
    found, seen = [first], {first, None}
    for step in found:
        for other in (step.next, step.jump, step.handler):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def without_skips(first: Step) -> Step:
    """Lead every edge past the steps that do nothing, and return the first one that does something."""

    def landing(start: Any) -> Any:
        step, passed = start, set()
        while step is not None and step.op == SKIP and step not in passed:
            passed.add(step)
            step = step.next
            step.depth = min(step.depth, start.depth)
        return step

    for step in all_steps(first):
        step.next, step.jump, step.handler = landing(step.next), landing(step.jump), landing(step.handler)
    return landing(first)  # type: ignore[no-any-return]


def does_the_same(definition: ast.FunctionDef, code: CodeType) -> bool:
    """Whether a definition, compiled among the free variables of `code`, always takes the same steps."""
    bare = copy.copy(definition)
    bare.decorator_list, bare.returns = [], None
    bare.args = copy.deepcopy(definition.args)
    bare.args.defaults, bare.args.kw_defaults = [], [None] * len(bare.args.kwonlyargs)
    for node in ast.walk(bare.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    vars(bare).update(name="<definition>", type_params=[])
    module: Any = ast.parse("def outer(): pass")
    module.body[0].args.args = [ast.copy_location(ast.arg(name), bare) for name in code.co_freevars]
    module.body[0].body = [bare]
    flags = code.co_flags & __future__.annotations.compiler_flag
    try:
        with warnings.catch_warnings(action="ignore"):
            found = compile(module, "<source>", "exec", flags, dont_inherit=True)
    except (SyntaxError, ValueError, TypeError):
        return False
    for _ in ("outer", "definition"):
        found = next(each for each in found.co_consts if isinstance(each, CodeType))
    return _are_equivalent(found, code)


def parameters_of(code: CodeType) -> tuple[str, ...]:
    """The names of the parameters: positional, keyword-only, and then the starred ones."""
    starred = (code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)).bit_count()
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + starred]


def _signature(code: CodeType) -> object:
    counts = code.co_argcount, code.co_posonlyargcount, code.co_flags & KIND_FLAGS
    return parameters_of(code), counts, code.co_freevars


def _spelling(code: CodeType) -> object:
    """Equal for most pairs, which saves making their graphs."""
    constants = [_spelling(each) if isinstance(each, CodeType) else exactly(each) for each in code.co_consts]
    names = code.co_names, code.co_varnames, code.co_cellvars
    return code.co_code, code.co_exceptiontable, constants, names, _signature(code)


def _are_equivalent(code: CodeType, other: CodeType) -> bool:
    """A bisimulation: walk both graphs at once, and find the same operation at each pair of steps.

    `in` and `is` may be the other way round, if the branch on them is too.
    """
    if _signature(code) != _signature(other):
        return False
    if _spelling(code) == _spelling(other):
        return True
    waiting: list[tuple[Any, Any]] = [(graph_of(code), graph_of(other))]
    seen = {(None, None)}
    while waiting:
        first, second = pair = waiting.pop()
        if pair not in seen:
            seen.add(pair)
            if None in pair or first.op != second.op:
                return False
            if _same_argument(first.arg, second.arg):
                waiting += [(first.next, second.next), (first.jump, second.jump)]
            elif first.op in ("IS_OP", "CONTAINS_OP") and first.next.op == second.next.op == "BRANCH":
                waiting += [(first.next.next, second.next.jump), (first.next.jump, second.next.next)]
            else:
                return False
            if first.op not in NEVER_RAISE:
                waiting.append((first.handler, second.handler))
    return True


def _same_argument(first: Any, second: Any) -> bool:
    if isinstance(first, CodeType) and isinstance(second, CodeType):
        return _are_equivalent(first, second)
    return exactly(first) == exactly(second)


def exactly(constant: Any) -> object:
    """What tells a constant from all others, such as 1 from True and 0.0 from -0.0."""
    if isinstance(constant, tuple | frozenset):
        return type(constant)(map(exactly, constant))
    return type(constant), repr(constant) if isinstance(constant, float | complex | slice) else constant
