"""Finds a function's syntax tree, and makes sure that it is the code that Python is running."""

import ast
import copy
import functools
import inspect
import linecache
import sys
import warnings
from collections.abc import Iterator
from types import CodeType

from plywise.compiler.refusal import Unsupported
from plywise.compiler.syntax.bytecode import does_the_same
from plywise.compiler.syntax.closures import lambda_as_def

Where = tuple[int, str]
"""The first line and the name of a function."""


def find_definition(code: CodeType) -> ast.FunctionDef:
    """A fresh syntax tree for `code`: from its source if that can be found, and else from its bytecode."""
    for definition in _candidates(code):
        if does_the_same(definition, code):
            return definition
    place = code.co_filename, code.co_firstlineno
    if code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        raise Unsupported(f"{code.co_qualname} is a coroutine", "write it without async", place)
    if linecache.getlines(code.co_filename):
        reason = f"the file no longer holds the code of {code.co_qualname} that Python loaded"
        raise Unsupported(reason, "load the game again", place)
    reason = f"the source of {code.co_qualname} is not available, and cannot be rebuilt from its bytecode"
    raise Unsupported(reason, "save the game in a file", place)


def _candidates(code: CodeType) -> Iterator[ast.FunctionDef]:
    for text in _texts(code):
        for found in _functions_in(text).get((code.co_firstlineno, code.co_name), []):
            node = copy.deepcopy(found)
            definition = lambda_as_def(node, "<lambda>") if isinstance(node, ast.Lambda) else node
            _mangle(definition, code.co_qualname)
            yield definition
    from plywise.compiler.syntax.rebuilding.functions import rebuilt  # Rules in a file never need this.

    if (guess := rebuilt(code)) is not None:
        yield guess


def _texts(code: CodeType) -> Iterator[str]:
    """A file or a notebook's cell, what the prompt has kept since Python 3.13, and the argument of `-c`."""
    linecache.checkcache(code.co_filename)
    yield "".join(linecache.getlines(code.co_filename))
    yield "".join(getattr(linecache, "_getlines_from_code", lambda _: [])(code))
    yield from sys.orig_argv if code.co_filename == "<string>" else ()


@functools.lru_cache(maxsize=64)
def _functions_in(text: str) -> dict[Where, list[ast.FunctionDef | ast.Lambda]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return {}
    nodes: dict[Where, list[ast.FunctionDef | ast.Lambda]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno] + [decorator.lineno for decorator in node.decorator_list])
            nodes.setdefault((first, node.name), []).append(node)
        elif isinstance(node, ast.Lambda):
            nodes.setdefault((node.lineno, "<lambda>"), []).append(node)
    return nodes


def _mangle(definition: ast.FunctionDef, qualified_name: str) -> None:
    """Spell `__private` names as Python does inside a class."""
    owner = qualified_name.split(".")[-2:-1]
    if not owner or owner == ["<locals>"]:
        return
    for node in ast.walk(definition):
        if isinstance(node, ast.Attribute) and node.attr.startswith("__") and not node.attr.endswith("__"):
            node.attr = f"_{owner[0].lstrip('_')}{node.attr}"
