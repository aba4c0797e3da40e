"""Puts a function together from its code: parameters, declarations, and the functions inside it."""

import ast
import inspect
from types import CodeType
from typing import Any

from plywise.compiler.syntax.bytecode import Step, Unreadable, all_steps, graph_of, parameters_of
from plywise.compiler.syntax.rebuilding.expressions import Folder, simplified
from plywise.compiler.syntax.rebuilding.machine import Function, items_of
from plywise.compiler.syntax.rebuilding.statements import Structure

MISREADINGS = (Unreadable, AttributeError, LookupError, TypeError, ValueError, RecursionError)
"""A step that is taken for what it is not leaves the wrong kind of thing on the stack."""


def rebuilt(code: CodeType) -> ast.FunctionDef | None:
    """A definition that is likely to compile to `code`."""
    try:
        definition: ast.FunctionDef = _placed(_definition(code), code.co_firstlineno)
    except MISREADINGS:
        return None
    return definition


def _folded(code: CodeType) -> tuple[Step, Folder]:
    first = simplified(graph_of(code))
    folder = Folder(first, _inner)
    folder.fold()
    return first, folder


def _definition(code: CodeType) -> ast.FunctionDef:
    assigned = [(s.op, s.arg) for s in all_steps(graph_of(code)) if s.op.startswith(("STORE_", "DELETE_"))]
    shared = sorted({name for op, name in assigned if op.endswith("DEREF") and name in code.co_freevars})
    public = sorted({name for op, name in assigned if op.endswith("GLOBAL")})
    definition: Any = ast.parse("def f(): pass").body[0]
    definition.name, definition.args = code.co_name, _parameters(code)
    definition.lineno = definition.end_lineno = code.co_firstlineno
    definition.body = [ast.Nonlocal(shared)] * bool(shared) + [ast.Global(public)] * bool(public)
    definition.body += Structure(_folded(code)[0], _inner).body()
    return definition  # type: ignore[no-any-return]


def _parameters(code: CodeType) -> ast.arguments:
    names = [ast.arg(name) for name in parameters_of(code)]
    keywords = names.pop() if code.co_flags & inspect.CO_VARKEYWORDS else None
    rest = names.pop() if code.co_flags & inspect.CO_VARARGS else None
    only, count = code.co_posonlyargcount, code.co_argcount
    defaults: list[Any] = [None] * code.co_kwonlyargcount
    return ast.arguments(names[:only], names[only:count], rest, names[count:], defaults, keywords, [])


def _inner(function: Function) -> Any:
    """The comprehension, lambda or `def` that makes a function."""
    code, parts = function.code, function.parts
    if "iterable" in parts:
        return _comprehension(code, parts["iterable"])
    definition = _definition(code)
    spec = definition.args
    if "defaults" in parts:
        spec.defaults = items_of(parts["defaults"])
    named = _entries(parts["kw_defaults"]) if "kw_defaults" in parts else {}
    spec.kw_defaults = [named.get(parameter.arg) for parameter in spec.kwonlyargs]
    if code.co_name == "<lambda>":
        return ast.Lambda(spec, _returned(definition.body))
    if "annotate" in parts:
        named = _entries(_returned(parts["annotate"].body[-1:]))
    else:
        pairs = items_of(parts["annotations"]) if "annotations" in parts else []
        named = {name.value: value for name, value in zip(pairs[::2], pairs[1::2], strict=True)}
    for parameter in [node for node in ast.walk(spec) if isinstance(node, ast.arg)]:
        parameter.annotation = named.get(parameter.arg)
    definition.returns = named.get("return")
    return definition


def _entries(mapping: Any) -> dict[str, ast.expr]:
    return {key.value: value for key, value in zip(mapping.keys, mapping.values, strict=True)}


def _comprehension(code: CodeType, items: ast.expr) -> ast.expr:
    """It has been folded already, unless it yields."""
    step, folder = _folded(code)
    while step.op not in ("FOR_ITER", "APPLY"):
        step = step.next
    found: ast.expr = (
        folder.comprehension(step)[0](items) if step.op == "FOR_ITER" else step.arg[1](items, items)
    )
    return found


def _returned(body: list[ast.stmt]) -> ast.expr:
    match body:
        case [ast.Return(value)]:
            return value or ast.Constant(None)
        case [ast.If(test, then, otherwise), *rest]:
            return ast.IfExp(test, _returned(then), _returned(otherwise + rest))
    raise Unreadable


def _placed(node: Any, line: int) -> Any:
    """A copy in which no node is shared and each has a place."""
    if isinstance(node, list):
        return [_placed(item, line) for item in node]
    if not isinstance(node, ast.AST):
        return node
    line = getattr(node, "lineno", line)
    twin: Any = type(node)(**{name: _placed(getattr(node, name, None), line) for name in node._fields})
    if "lineno" in node._attributes:
        twin.lineno, twin.col_offset = line, getattr(node, "col_offset", 0)
        twin.end_lineno = getattr(node, "end_lineno", line)
        twin.end_col_offset = getattr(node, "end_col_offset", 0)
    return twin
