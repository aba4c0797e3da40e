"""Turns a list or set display that is only ever read into a tuple, which needs no allocation.

for step in [1, 2]: ...          for step in (1, 2): ...
if cell in {a, b}: ...           if cell in (a, b): ...
steps = [1, 2]                   steps = (1, 2)    if `steps` is only looped over, indexed or searched
"""

import ast
from collections import Counter
from collections.abc import Iterator

from plywise.compiler.syntax.scopes import parameter_names

OF_LIST = "of_list"
"""An attribute of a subscript whose list has become a tuple. If its key is a `slice`, it gives a list."""


def rewrite(function: ast.FunctionDef) -> ast.FunctionDef:
    """Run the pass on a function and on the functions inside it."""
    read = {node for parent in ast.walk(function) for node in _only_read_by(parent)}
    other_uses = Counter(
        node.id for node in ast.walk(function) if isinstance(node, ast.Name) and node not in read
    )
    other_uses.update(parameter_names(function))
    frozen = set()
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Name(name)], ast.List() as display) if other_uses[name] == 1:
                read.add(display)
                frozen.add(name)
    for node in ast.walk(function):
        match node:
            case ast.Subscript(items) if items in read and (
                isinstance(items, ast.List) or getattr(items, "id", None) in frozen
            ):
                setattr(node, OF_LIST, True)
    _Freezer(read).generic_visit(function)
    return function


def _only_read_by(parent: ast.AST) -> Iterator[ast.expr]:
    match parent:
        case ast.For(iter=items) | ast.comprehension(iter=items) if not isinstance(items, ast.Set):
            yield items
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[items]):
            yield items
        case ast.Subscript(items, index, ast.Load()) if not isinstance(index, ast.Slice):
            yield from () if isinstance(items, ast.Set) else [items]
        case ast.Assign([ast.Tuple() | ast.List()], ast.List() as items):
            yield items


class _Freezer(ast.NodeTransformer):
    def __init__(self, read: set[ast.expr]) -> None:
        self.read = read

    def visit_List(self, node: ast.List | ast.Set) -> ast.AST:
        self.generic_visit(node)
        return ast.copy_location(ast.Tuple(node.elts, ast.Load()), node) if node in self.read else node

    def visit_Set(self, node: ast.Set) -> ast.AST:
        return self.visit_List(node)
