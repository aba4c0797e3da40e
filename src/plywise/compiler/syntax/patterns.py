"""Turns `match` statements over values, sequences and names into `if` chains."""

import ast
import itertools

from plywise.compiler.syntax.scopes import builtin, load, store

Bindings = list[tuple[str, ast.expr]]


class _OtherPattern(Exception):
    """A class, mapping or star pattern. Its `match` is left as it is."""


def rewrite(function: ast.FunctionDef) -> ast.FunctionDef:
    """Run the pass on a function and on the functions inside it."""
    _Matcher().generic_visit(function)
    return function


class _Matcher(ast.NodeTransformer):
    def __init__(self) -> None:
        self.names = (f"<subject {number}>" for number in itertools.count())

    def visit_Match(self, node: ast.Match) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        subject = next(self.names)
        chain: list[ast.stmt] = []
        try:
            for case in reversed(node.cases):
                chain = [ast.copy_location(ast.If(_condition(case, subject), case.body, chain), case.pattern)]
        except _OtherPattern:
            return node
        return [ast.copy_location(ast.Assign([store(subject)], node.subject), node), *chain]


def _condition(case: ast.match_case, subject: str) -> ast.expr:
    """Names are bound once the whole pattern fits, and before the guard."""
    bindings: Bindings = []
    steps = [_test(case.pattern, load(subject), bindings)]
    for name, value in bindings:
        steps.append(ast.Tuple([ast.NamedExpr(store(name), value)], ast.Load()))  # A 1-tuple is true.
    return _all([*steps, case.guard] if case.guard else steps)


def _test(pattern: ast.pattern, value: ast.expr, bindings: Bindings) -> ast.expr:
    match pattern:
        case ast.MatchValue(expected):
            return ast.Compare(value, [ast.Eq()], [expected])
        case ast.MatchSingleton(constant):
            return ast.Compare(value, [ast.Is()], [ast.Constant(constant)])
        case ast.MatchAs(inner, name):
            bindings += [(name, value)] if name else []
            return ast.Constant(True) if inner is None else _test(inner, value, bindings)
        case ast.MatchOr(options):
            bound: Bindings = []
            tests = [_test(option, value, bound) for option in options]
            if not bound:
                return ast.BoolOp(ast.Or(), tests)
        case ast.MatchSequence(items):
            kinds = ast.Tuple([builtin("tuple"), builtin("list"), builtin("range")], ast.Load())
            size = ast.Compare(ast.Call(builtin("len"), [value], []), [ast.Eq()], [ast.Constant(len(items))])
            parts = [
                _test(item, ast.Subscript(value, ast.Constant(index), ast.Load()), bindings)
                for index, item in enumerate(items)
            ]
            return _all([ast.Call(builtin("isinstance"), [value, kinds], []), size, *parts])
    raise _OtherPattern


def _all(tests: list[ast.expr]) -> ast.expr:
    return tests[0] if len(tests) == 1 else ast.BoolOp(ast.And(), tests)
