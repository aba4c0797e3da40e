"""Spells out Python's shorthands: chained comparisons, `not in`, `is not`, `assert` and `yield from`."""

import ast
import itertools

from plywise.compiler.syntax.scopes import builtin, load, store

OPPOSITES = {ast.NotIn: ast.In, ast.IsNot: ast.Is}


def rewrite(function: ast.FunctionDef) -> ast.FunctionDef:
    """Run the pass on a function and on the functions inside it."""
    _Speller().generic_visit(function)
    return function


class _Speller(ast.NodeTransformer):
    def __init__(self) -> None:
        self.names = (f"<value {number}>" for number in itertools.count())

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """`a < b < c` is `a < (t := b) and t < c`."""
        self.generic_visit(node)
        links, left = [], node.left
        for operator, right in zip(node.ops, node.comparators, strict=True):
            following = right
            if right is not node.comparators[-1] and not isinstance(right, ast.Name | ast.Constant):
                name = next(self.names)
                right, following = ast.NamedExpr(store(name), right), load(name)
            links.append(ast.copy_location(_compare(left, operator, right), node))
            left = following
        return links[0] if len(links) == 1 else ast.copy_location(ast.BoolOp(ast.And(), links), node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        self.generic_visit(node)
        if not __debug__:
            return ast.copy_location(ast.Pass(), node)
        failure = ast.Raise(ast.Call(builtin("AssertionError"), [node.msg] if node.msg else [], []))
        return ast.copy_location(ast.If(ast.UnaryOp(ast.Not(), node.test), [failure], []), node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.value, ast.YieldFrom):
            return node
        name = next(self.names)
        loop = ast.For(store(name), node.value.value, [ast.Expr(ast.Yield(load(name)))], [])
        return ast.copy_location(loop, node)


def _compare(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> ast.expr:
    if isinstance(operator, ast.NotIn | ast.IsNot):
        return ast.UnaryOp(ast.Not(), ast.Compare(left, [OPPOSITES[type(operator)]()], [right]))
    return ast.Compare(left, [operator], [right])
