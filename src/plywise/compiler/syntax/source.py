"""Finds a function's syntax tree, and makes sure that it is the code that Python is running."""

import __future__

import ast
import copy
import dis
import functools
import inspect
import linecache
import re
import sys
import warnings
from collections.abc import Iterator
from types import CodeType

from plywise.compiler.refusal import Unsupported
from plywise.compiler.syntax.closures import lambda_as_def
from plywise.game.anatomy import plain_function


def find_definition(code: CodeType) -> ast.FunctionDef:
    """A fresh syntax tree for `code`."""
    place = code.co_filename, code.co_firstlineno
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename))
    if not text:
        raise Unsupported(
            f"the source of {code.co_qualname} is not available", "save the game in a file", place
        )
    nodes, codes = _read(text, code.co_flags & __future__.annotations.compiler_flag)
    where = code.co_firstlineno, code.co_name
    if _meaning(code) not in map(_meaning, codes.get(where, [])):
        reason = f"the file no longer holds the code of {code.co_qualname} that Python loaded"
        raise Unsupported(reason, "load the game again", place)
    if len(nodes.get(where, [])) != 1:
        raise Unsupported("this line holds several lambdas or a coroutine", "write each with def", place)
    node = copy.deepcopy(nodes[where][0])
    definition = lambda_as_def(node, "<lambda>") if isinstance(node, ast.Lambda) else node
    _mangle(definition, code.co_qualname)
    return definition


Where = tuple[int, str]


@functools.lru_cache(maxsize=64)
def _read(
    text: str, flags: int
) -> tuple[dict[Where, list[ast.FunctionDef | ast.Lambda]], dict[Where, list[CodeType]]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            module = compile(tree, "<source>", "exec", flags, dont_inherit=True)
    except (SyntaxError, ValueError):
        return {}, {}
    nodes: dict[Where, list[ast.FunctionDef | ast.Lambda]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno] + [decorator.lineno for decorator in node.decorator_list])
            nodes.setdefault((first, node.name), []).append(node)
        elif isinstance(node, ast.Lambda):
            nodes.setdefault((node.lineno, "<lambda>"), []).append(node)
    codes: dict[Where, list[CodeType]] = {}
    for code in _nested(module):
        codes.setdefault((code.co_firstlineno, code.co_name), []).append(code)
    return nodes, codes


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _meaning(code: CodeType) -> object:
    """What a function does. A notebook compiles statement by statement, which alters how calls are spelt."""
    constants = [
        _meaning(item) if isinstance(item, CodeType) else (type(item), item) for item in code.co_consts
    ]
    return code.co_names, code.co_varnames, constants, _operations(code), _layout(code)


def _operations(code: CodeType) -> list[tuple[str, object]]:
    return [
        (step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), _operand(step))
        for step in dis.get_instructions(code)
        if step.opname not in ("PUSH_NULL", "EXTENDED_ARG", "NOP")
    ]


def _layout(code: CodeType) -> set[tuple[int | None, int | None]]:
    """Where the expressions start. It tells apart bodies that differ only in indentation."""
    return {(line, column) for line, _, column, _ in code.co_positions()}


def _operand(step: dis.Instruction) -> object:
    if step.opcode in dis.hasjrel:
        return None
    return step.arg if step.opcode in dis.hasconst else step.argval


def _mangle(definition: ast.FunctionDef, qualified_name: str) -> None:
    """Spell `__private` names as Python does inside a class."""
    owner = qualified_name.split(".")[-2:-1]
    if not owner or owner == ["<locals>"]:
        return
    for node in ast.walk(definition):
        if isinstance(node, ast.Attribute) and node.attr.startswith("__") and not node.attr.endswith("__"):
            node.attr = f"_{owner[0].lstrip('_')}{node.attr}"


def place_of_member(game: type, name: str) -> tuple[str, int]:
    """The file and line where a class declares `name`, as nearly as can be told."""
    owner = next(
        (base for base in game.__mro__ if name in vars(base) or name in inspect.get_annotations(base)), game
    )
    codes = [
        code for member in vars(owner).values() if (code := getattr(plain_function(member), "__code__", None))
    ]
    if not codes:
        return getattr(sys.modules.get(owner.__module__), "__file__", None) or "<unknown>", 1
    filename, line = codes[0].co_filename, codes[0].co_firstlineno
    lines = linecache.getlines(filename)
    declares = re.compile(rf"\s+(def )?{re.escape(name)}\s*[:=(]")
    found = [number for number, text in enumerate(lines, 1) if declares.match(text)]
    return filename, min(found, key=lambda number: (number > line, abs(number - line)), default=line)
