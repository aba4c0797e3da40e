"""Runs straight-line bytecode on syntax trees in place of values, which gives back its simple statements."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from plywise.compiler.syntax.bytecode import Step, Unreadable
from plywise.compiler.syntax.scopes import load, store

HELD, SAVED, ASSERTION = object(), object(), object()
"""On the stack: a loop's iterator or an exception, a variable that a comprehension hides, and `assert`."""
OPERATORS: dict[str, Any] = {
    **{"+": ast.Add, "-": ast.Sub, "*": ast.Mult, "/": ast.Div, "//": ast.FloorDiv, "%": ast.Mod},
    **{"<<": ast.LShift, ">>": ast.RShift, "&": ast.BitAnd, "|": ast.BitOr, "^": ast.BitXor},
    **{"**": ast.Pow, "@": ast.MatMult},
}
RELATIONS = {"==": ast.Eq, "!=": ast.NotEq, "<": ast.Lt, "<=": ast.LtE, ">": ast.Gt, ">=": ast.GtE}
UNARY = {"NOT": ast.Not, "NEGATIVE": ast.USub, "POSITIVE": ast.UAdd, "INVERT": ast.Invert}
CONVERSIONS = (-1, *b"sra")
FUNCTION_PARTS = {8: "closure", 16: "annotate", 4: "annotations", 2: "kw_defaults", 1: "defaults"}
"""What the flags of `MAKE_FUNCTION` stand for, from the top of the stack down."""


@dataclass(eq=False)
class Function:
    """A function that is being made, and its parts by name."""

    code: CodeType
    parts: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Slot:
    """One of the values that unpacking gives."""

    target: ast.Tuple
    place: int
    is_starred: bool = False


@dataclass(eq=False)
class Chain:
    """A chained comparison that has more to come."""

    start: ast.Compare


def located(node: Any, step: Step) -> Any:
    """A node, placed where a step is in the source."""
    span = step.span
    if isinstance(node, ast.expr | ast.stmt) and not hasattr(node, "lineno") and span and span.lineno:
        node.lineno, node.end_lineno = span.lineno, span.end_lineno
        node.col_offset, node.end_col_offset = span.col_offset or 0, span.end_col_offset or 0
    return node


def items_of(node: Any) -> list[Any]:
    """The items of a tuple, which may have been folded into a constant."""
    if isinstance(node, ast.Constant) and isinstance(node.value, tuple | frozenset):
        return [ast.Constant(item) for item in node.value]
    return node.elts if isinstance(node, ast.Tuple) else [ast.Starred(node, ast.Load())]


class Machine:
    """A stack of trees. `finish` gives the tree of a `Function`."""

    def __init__(self, finish: Callable[[Function], Any], stack: list[Any]) -> None:
        self.finish, self.stack = finish, stack
        self.statements: list[ast.stmt] = []
        self._made: dict[Any, Step] = {}
        """What has been pushed, in order, and by which step."""
        self._assigned: list[tuple[list[ast.expr], ast.expr]] = []
        """The parts so far of an assignment such as `a, b = b, a`."""
        self._chained: list[ast.expr] = []
        """The targets so far of an assignment such as `a.x = b.x = 0`."""
        self._keywords: tuple[str, ...] = ()

    @property
    def is_idle(self) -> bool:
        """Whether the last statement is complete."""
        return all(item is HELD for item in self.stack)

    def run(self, step: Step) -> None:
        """Take a step that has a single way out."""
        self._step = step
        if (result := self._expression(step.op, step.arg)) is not None:
            self._made[located(result, step)] = step
            self.stack.append(result)
        elif not (self._extend(step.op, step.arg) or self._shuffle(step.op, step.arg)):
            self._statement(step.op, step.arg)

    def pop(self) -> Any:
        """Take the top of the stack."""
        if not self.stack:
            raise Unreadable
        item = self.stack.pop()
        return self.finish(item) if isinstance(item, Function) else item

    def _pops(self, count: int) -> list[Any]:
        return [self.pop() for _ in range(count)][::-1]

    def _expression(self, op: str, arg: Any) -> Any:
        match op.removeprefix("INTRINSIC_").split("_"):
            case ["LOAD", "CONST"]:
                return _constant(arg)
            case ["LOAD", "FAST" | "DEREF" | "GLOBAL" | "CLOSURE"]:
                return load(arg)
            case ["LOAD", "FAST", "AND", "CLEAR"]:
                return SAVED
            case ["LOAD", "ASSERTION", "ERROR"] | ["LOAD", "COMMON", "CONSTANT"]:
                return ASSERTION
            case ["LOAD", "ATTR"]:
                return ast.Attribute(self.pop(), arg, ast.Load())
            case ["LOAD", "SUPER", "ATTR"]:
                function, *arguments = self._pops(3)
                return ast.Attribute(ast.Call(function, arguments if arg[1] else [], []), arg[0], ast.Load())
            case ["CALL", "INTRINSIC", "1"]:
                return self._expression(arg, None)
            case ["UNARY", name]:
                return ast.UnaryOp(UNARY[name](), self.pop())
            case ["BINARY", "OP"] if arg != "[]":
                left, right = self._pops(2)
                kind = ast.AugAssign if arg.endswith("=") else ast.BinOp
                return kind(left, OPERATORS[arg.removesuffix("=")](), right)
            case ["BINARY", kind]:
                return self._subscript(kind, ast.Load())
            case ["COMPARE" | "IS" | "CONTAINS", "OP"]:
                return self._comparison(op, arg)
            case ["LINK"]:
                return Chain(self._comparison(*arg))
            case ["APPLY"]:
                count, build = arg
                return build(*self._pops(count))
            case ["BUILD", *_]:
                return self._display(op.removeprefix("BUILD_"), arg)
            case ["LIST", "TO", "TUPLE"]:
                return ast.Tuple(self.pop().elts, ast.Load())
            case ["FORMAT" | "CONVERT", *_]:
                return self._formatted(op, arg)
            case ["MAKE", "FUNCTION"] | ["SET", "FUNCTION", "ATTRIBUTE"]:
                function = Function(self.pop().value) if op == "MAKE_FUNCTION" else self.stack.pop()
                function.parts |= {
                    name: self.pop() for bit, name in FUNCTION_PARTS.items() if (arg or 0) & bit
                }
                return function
            case ["CALL"] | ["CALL", "KW"]:
                return self._call(arg, self.pop().value if op == "CALL_KW" else self._keywords)
            case ["CALL", "FUNCTION", "EX"]:
                named = _keywords(self.pop()) if arg else []
                function, arguments = self._pops(2)
                items = items_of(arguments)
                is_spelt_out = named or any(isinstance(item, ast.Starred) for item in items)
                return ast.Call(
                    function, items if is_spelt_out else [ast.Starred(arguments, ast.Load())], named
                )
            case ["YIELD", kind]:
                return ast.YieldFrom(self.pop()) if kind == "FROM" else ast.Yield(self.pop())
        return None

    def _subscript(self, kind: str, context: ast.expr_context) -> ast.Subscript:
        index = _slice(self._pops(2)) if kind == "SLICE" else self.pop()
        return ast.Subscript(self.pop(), index, context)

    def _comparison(self, op: str, arg: Any) -> ast.Compare:
        left, right = self._pops(2)
        if op == "COMPARE_OP":
            relation = RELATIONS[arg.removeprefix("bool(").removesuffix(")")]()
        else:
            relation = ((ast.Is, ast.IsNot) if op == "IS_OP" else (ast.In, ast.NotIn))[arg]()
        start = left.start if isinstance(left, Chain) else ast.Compare(left, [], [])
        return ast.Compare(start.left, [*start.ops, relation], [*start.comparators, right])

    def _display(self, kind: str, count: int) -> ast.expr:
        if kind == "CONST_KEY_MAP":
            return ast.Dict(items_of(self.pop()), self._pops(count))
        items = self._pops(2 * count if kind == "MAP" else count)
        match kind:
            case "TUPLE" | "LIST":
                return (ast.Tuple if kind == "TUPLE" else ast.List)(items, ast.Load())
            case "SET":
                return ast.Set(items)
            case "MAP":
                return ast.Dict(items[::2], items[1::2])
            case "SLICE":
                return _slice(items)
            case "STRING":
                return ast.JoinedStr([part for item in items for part in _text_parts(item)])
        raise Unreadable

    def _formatted(self, op: str, arg: Any) -> ast.expr:
        """From Python 3.13, the conversion is a step of its own."""
        if op == "CONVERT_VALUE":
            return ast.FormattedValue(self.pop(), CONVERSIONS[arg], None)
        spec = ast.JoinedStr(_text_parts(self.pop())) if op == "FORMAT_WITH_SPEC" or (arg or 0) & 4 else None
        value = self.pop()
        if isinstance(value, ast.FormattedValue):
            return ast.JoinedStr([ast.FormattedValue(value.value, value.conversion, spec)])
        return ast.JoinedStr([ast.FormattedValue(value, CONVERSIONS[(arg or 0) & 3], spec)])

    def _call(self, count: int, names: tuple[str, ...]) -> Any:
        """An assertion's message and a comprehension's iterable are passed as a method's `self` is."""
        self._keywords = ()
        below = self.stack[-2] if count == 0 and len(self.stack) > 1 else None
        takes_self = below in self._made and self._made[below].next.depth == self._step.next.depth
        if takes_self and below is ASSERTION:
            return ast.Assert(ast.Constant(False), self._pops(2)[1])
        if takes_self and isinstance(below, Function) and below.code.co_varnames[:1] == (".0",):
            below.parts["iterable"] = self.pop()
            return self.pop()
        function, *arguments = self._pops(count + 1)
        plain = count - len(names)
        return ast.Call(function, arguments[:plain], list(map(ast.keyword, names, arguments[plain:])))

    def _extend(self, op: str, arg: Any) -> bool:
        """Add to the display below the top of the stack."""
        if op in ("LIST_APPEND", "SET_ADD", "LIST_EXTEND", "SET_UPDATE"):
            display, item = self._pops(2)
            is_folded = (
                op in ("LIST_EXTEND", "SET_UPDATE") and not display.elts and isinstance(item, ast.Constant)
            )
            spread = items_of(item) if is_folded else [ast.Starred(item, ast.Load())]
            display.elts += [item] if op in ("LIST_APPEND", "SET_ADD") else spread
        elif op == "MAP_ADD":
            display, key, item = self._pops(3)
            display.keys, display.values = [*display.keys, key], [*display.values, item]
        elif op in ("DICT_UPDATE", "DICT_MERGE"):
            display, item = self._pops(2)
            more = item if isinstance(item, ast.Dict) else ast.Dict([None], [item])
            display.keys, display.values = display.keys + more.keys, display.values + more.values
        else:
            return False
        self.stack.append(display)
        return True

    def _shuffle(self, op: str, arg: Any) -> bool:
        stack = self.stack
        if op in ("COPY", "SWAP") and arg > len(stack):
            raise Unreadable
        if op == "COPY":
            stack.append(stack[-arg])
        elif op == "SWAP":
            stack[-1], stack[-arg] = stack[-arg], stack[-1]
        elif op == "KW_NAMES":
            self._keywords = arg
        return op in ("COPY", "SWAP", "KW_NAMES")

    def _statement(self, op: str, arg: Any) -> None:
        match op.split("_"):
            case ["STORE", kind]:
                self._store(self._target(kind, arg, ast.Store()))
            case ["DELETE", kind]:
                self._emit(ast.Delete([self._target(kind, arg, ast.Del())]))
            case ["UNPACK", kind]:
                star, count = (arg & 255, (arg & 255) + 1 + (arg >> 8)) if kind == "EX" else (None, arg)
                target = ast.Tuple([store("_") for _ in range(count)], ast.Store())
                self._store(target)
                self.stack += [Slot(target, place, place == star) for place in reversed(range(count))]
            case ["POP", "TOP" | "EXCEPT"]:
                if isinstance(value := self.pop(), ast.expr):
                    self._emit(ast.Expr(value))
            case ["RETURN", "VALUE"]:
                value = self.pop()
                self._emit(ast.Return(None if _is_none(value) else value))
            case ["RAISE", "VARARGS"]:
                error, cause = [*self._pops(arg), None, None][:2]
                error = ast.Assert(ast.Constant(False), None) if error is ASSERTION else error
                self._emit(error if isinstance(error, ast.Assert) else ast.Raise(error, cause))
            case _:
                raise Unreadable

    def _emit(self, statement: ast.stmt) -> None:
        self.statements.append(located(statement, self._step))

    def _target(self, kind: str, name: str, context: ast.expr_context) -> Any:
        if kind in ("SUBSCR", "SLICE"):
            return located(self._subscript(kind, context), self._step)
        target = ast.Attribute(self.pop(), name, context) if kind == "ATTR" else ast.Name(name, context)
        return located(target, self._step)

    def _store(self, target: ast.expr) -> None:
        is_copied = len(self.stack) > 1 and self.stack[-1] is self.stack[-2] and self.stack[-1] is not SAVED
        value = self.pop()
        if isinstance(value, Slot):
            value.target.elts[value.place] = ast.Starred(target, ast.Store()) if value.is_starred else target
        elif isinstance(value, ast.AugAssign):
            self._emit(ast.AugAssign(target, value.op, value.value))  # type: ignore[arg-type]
        elif isinstance(value, ast.FunctionDef):
            self._emit(value)
        elif is_copied and isinstance(target, ast.Name) and not self._chained:
            self.stack[-1] = located(ast.NamedExpr(target, value), self._step)
            self._made[self.stack[-1]] = self._step
        elif is_copied:
            self._chained.append(target)
        elif value is not SAVED:
            self._assigned.append(([*self._chained, target], value))
            self._chained = []
        if self._assigned and all(item is HELD or item is SAVED for item in self.stack):
            self._finish_assignment()

    def _finish_assignment(self) -> None:
        """Python may store the parts in another order than it works them out."""
        made = {node: place for place, node in enumerate(self._made)}
        parts = sorted(self._assigned, key=lambda part: made.get(part[1], 0))
        self._assigned = []
        if len(parts) == 1:
            self._emit(ast.Assign(*parts[0]))
        else:
            target = ast.Tuple([targets[0] for targets, _ in parts], ast.Store())
            self._emit(ast.Assign([target], ast.Tuple([value for _, value in parts], ast.Load())))


def _is_none(node: Any) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def _slice(bounds: list[Any]) -> ast.Slice:
    return ast.Slice(*(None if _is_none(bound) else bound for bound in bounds[:2]), *bounds[2:])


def _constant(value: Any) -> ast.expr:
    """Python 3.14 folds slices, unless a bound has a sign. A tree cannot hold them as constants."""
    if type(value) is int and value < 0:
        return ast.UnaryOp(ast.USub(), ast.Constant(-value))
    if isinstance(value, slice):
        bounds = value.start, value.stop, *([] if value.step is None else [value.step])
        return _slice([ast.Constant(bound) for bound in bounds])
    if isinstance(value, tuple) and any(isinstance(item, slice) for item in value):
        return ast.Tuple([_constant(item) for item in value], ast.Load())
    return ast.Constant(value)


def _text_parts(node: ast.expr) -> list[ast.expr]:
    return node.values if isinstance(node, ast.JoinedStr) else [node]


def _keywords(mapping: Any) -> list[ast.keyword]:
    pairs = zip(mapping.keys, mapping.values, strict=True)
    return [ast.keyword(key and key.value, value) for key, value in pairs]
