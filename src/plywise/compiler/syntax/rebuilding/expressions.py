"""Folds the branches and loops inside expressions into single steps, so that those left are statements."""

import ast
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from plywise.compiler.syntax.bytecode import SKIP, Step, Unreadable, all_steps, exactly, without_skips
from plywise.compiler.syntax.rebuilding.machine import Function, Machine

IMPLIED = ("TO_BOOL", "GET_ITER", "END_SEND")
COMPARISONS = ("COMPARE_OP", "IS_OP", "CONTAINS_OP")
FORKS = ("BRANCH", "SHORT_CIRCUIT", "FOR_ITER")
COMPREHENSIONS: dict[str, Any] = {
    "LIST_APPEND": ast.ListComp,
    "SET_ADD": ast.SetComp,
    "MAP_ADD": ast.DictComp,
    "YIELD_VALUE": ast.GeneratorExp,
}


def guard_of(step: Step) -> Step | None:
    """The first step of the `except` clauses that guard a step. Other handlers only tidy up."""
    handler: Step | None = step.handler
    return handler if handler is None or handler.op == "PUSH_EXC_INFO" else guard_of(handler)


def simplified(first: Step) -> Step:
    """A graph without Python's idioms, and without the copies of blocks that it makes to save a jump."""
    for step in all_steps(first):
        step.op = SKIP if step.op in IMPLIED else step.op
    first = without_skips(first)
    steps = all_steps(first)
    for step in steps:
        _read_idiom(step)
    circuits = [step for step in steps if step.op == "SHORT_CIRCUIT"]
    for step in circuits:  # Python 3.14 leads the `a` of `a and b or c` to where the `or` drops its value.
        if step.jump.op == "POP_TOP" and any(step.jump.next is other.next for other in circuits):
            ways = step.next, step.jump.next
            step.op, (step.next, step.jump) = "BRANCH", ways if step.arg is ast.And else ways[::-1]
    return _without_copies(without_skips(first))


def _run_of(step: Any) -> list[Any]:
    steps = [step]
    while len(steps) < 6:
        steps.append(steps[-1].next or steps[-1])
    return steps


def _read_idiom(step: Step) -> None:
    run = _run_of(step)
    match [(each.op, each.arg) for each in run]:
        case [("SWAP", 2), ("COPY", 2), (op, _) as test, then, *_] if op in COMPARISONS:
            step.op, step.arg, step.next = "LINK", test, run[5].next if then == ("COPY", 1) else run[4]
        case [("COPY", 1), ("BRANCH", _), *_]:
            fork = run[1]
            dropping = min(fork.exits(), key=lambda each: abs(each.offset - fork.offset))
            step.op, step.arg = "SHORT_CIRCUIT", ast.And if dropping is fork.next else ast.Or
            step.next, step.jump = dropping.next, fork.jump if dropping is fork.next else fork.next
        case [("COPY", 1), ("LOAD_COMMON_CONSTANT", _), ("IS_OP", _), ("BRANCH", _), *_]:
            step.op, step.next = SKIP, run[3].jump
        case [("GET_YIELD_FROM_ITER", _), *_]:
            step.op, step.next = "YIELD_FROM", run[2].jump
        case [("POP_EXCEPT", _), ("LOAD_CONST", None), (_, name), (op, other), *_] if (
            op.startswith("DELETE") and name == other
        ):
            step.next = run[4]
        case [("RETURN_GENERATOR", _), *_]:
            step.op, step.next = SKIP, run[2]
        case [("FOR_ITER", _), *_] if step.jump.op == "END_FOR":
            step.jump = step.jump.next.next if sys.version_info >= (3, 13) else step.jump.next


def _without_copies(first: Step) -> Step:
    """Merge steps that stand for the same source and go on alike, by refining a partition of them."""
    steps = all_steps(first)
    names: dict[Any, Any] = {
        step: (step.op, exactly(step.arg), _origin(step), guard_of(step)) for step in steps
    }
    count = 0
    while count != (count := len(set(names.values()))):
        kept: dict[Any, Step] = {}
        names = {
            step: kept.setdefault((names[step], names.get(step.next), names.get(step.jump)), step)
            for step in steps
        }
    for step in steps:
        step.next, step.jump = names.get(step.next), names.get(step.jump)
    return first


def _origin(step: Step) -> object:
    """Python 3.13 fuses pairs of steps on variables, and keeps the place of the first alone."""
    return step.span and step.span.lineno if step.op in ("LOAD_FAST", "STORE_FAST") else step.span


class Folder:
    """Folds one graph. `finish` gives the tree of an inner function."""

    def __init__(self, first: Step, finish: Callable[[Function], Any]) -> None:
        self.first, self.finish = first, finish
        self.entries: Counter[Step] = Counter()

    def fold(self) -> None:
        """Inner forks come later in the code, so they are tried first."""
        while any(map(self._folds, self._forks())):
            pass

    def _forks(self) -> list[Step]:
        steps = all_steps(self.first)
        self.entries = Counter([self.first, *(other for step in steps for other in step.exits())])
        return sorted((step for step in steps if step.op in FORKS), key=lambda step: -step.offset)

    def _folds(self, fork: Step) -> bool:
        ways: list[Any]
        if fork.op == "BRANCH":
            ways = [self._fold_conditional, self._fold_and, self._fold_or]
        else:
            ways = [self._fold_comprehension if fork.op == "FOR_ITER" else self._fold_short_circuit]
        for way in ways:
            with suppress(Unreadable):
                way(fork)
                return True
        return False

    def _run(self, fork: Step, step: Any, stack: list[Any], until: Callable[[Step], bool]) -> Any:
        """Follow a path that only `fork` leads to, up to a fork or a meeting of paths."""
        machine = Machine(self.finish, stack)
        while step.op not in FORKS and self.entries[step] == 1 and not until(step):
            if step.next is None or guard_of(step) is not guard_of(fork) or machine.statements:
                raise Unreadable
            machine.run(step)
            step = step.next
        return machine, step

    def _operand(self, fork: Step, start: Step) -> tuple[Any, Any]:
        """The expression that starts at a step, and the step after it."""
        machine, end = self._run(fork, start, [], lambda step: False)
        if len(machine.stack) != 1 or machine.statements:
            raise Unreadable
        return machine.pop(), end

    def _fold_conditional(self, fork: Step) -> None:
        (then, end), (otherwise, other_end) = (self._operand(fork, start) for start in fork.exits())
        if end is not other_end:
            raise Unreadable
        _replace(fork, 1, lambda test: ast.IfExp(test, then, otherwise), end)

    def _fold_short_circuit(self, fork: Step) -> None:
        """The second operand ends where the first one skips to, or goes on to skip there itself."""
        operand, end = self._operand(fork, fork.next)
        kind = fork.arg
        if end is not fork.jump and (end.op, end.arg, end.jump) != (fork.op, kind, fork.jump):
            raise Unreadable
        _replace(fork, 1, lambda left: _joined(kind, left, operand), end)

    def _fold_and(self, fork: Step) -> None:
        self._fold_test(fork, ast.And, fork.next, fork.jump)

    def _fold_or(self, fork: Step) -> None:
        self._fold_test(fork, ast.Or, fork.jump, fork.next)

    def _fold_test(self, fork: Step, kind: Any, start: Step, shared: Step) -> None:
        """Two tests that lead to one place are one test."""
        operand, end = self._operand(fork, start)
        if end.op not in FORKS[:2] or self.entries[end] != 1 or shared not in end.exits():
            raise Unreadable
        if end.op == "SHORT_CIRCUIT":
            is_negated = end.arg is kind
        else:
            is_negated = (end.jump is shared) != (kind is ast.And)
        if is_negated:
            kind = ast.Or if kind is ast.And else ast.And
        _replace(fork, 1, lambda left: _joined(kind, negated(left) if is_negated else left, operand), end)

    def _fold_comprehension(self, loop: Step) -> None:
        build, is_lazy = self.comprehension(loop)
        if is_lazy:
            raise Unreadable
        _replace(loop, 2, lambda empty, items: ast.copy_location(build(items), empty), loop.jump)

    def comprehension(self, loop: Step) -> tuple[Callable[[ast.expr], ast.expr], bool]:
        """What makes the comprehension that a loop stands for, given its iterable, and whether it yields."""
        clauses: list[ast.comprehension] = []
        step, header, depth = loop, loop, 1
        machine = Machine(self.finish, [ast.Constant(None)])
        while step.op in ("FOR_ITER", "BRANCH"):
            if step.op == "FOR_ITER":
                target, start = loop_target(step, self.finish)
                clauses.append(ast.comprehension(target, machine.pop(), [], 0))
                header, depth = step, depth + 1
            elif header in step.exits():
                test, start = machine.pop(), step.jump if step.next is header else step.next
                clauses[-1].ifs.append(negated(test) if step.next is header else test)
            else:
                raise Unreadable
            machine, step = self._run(loop, start, [], lambda each: _adds_item(each, header))  # noqa: B023
            if step.op not in FORKS and not _adds_item(step, header):
                raise Unreadable
        if step.op not in COMPREHENSIONS or (step.op != "YIELD_VALUE" and step.arg != depth):
            raise Unreadable
        kind, parts = COMPREHENSIONS[step.op], [machine.pop() for _ in list(machine.stack)][::-1]

        def build(items: ast.expr) -> Any:
            first = ast.comprehension(clauses[0].target, items, clauses[0].ifs, 0)
            return kind(*parts, [first, *clauses[1:]])

        return build, kind is ast.GeneratorExp


def loop_target(loop: Step, finish: Callable[[Function], Any]) -> tuple[ast.expr, Step]:
    """What a `for` assigns to, and the first step of its body."""
    machine, step = Machine(finish, [ast.Constant(None)]), loop.next
    while machine.stack:
        machine.run(step)
        step = step.next
    match machine.statements:
        case [ast.Assign([target])]:
            return target, step
    raise Unreadable


def negated(test: ast.expr) -> ast.expr:
    """The opposite of a test."""
    return ast.UnaryOp(ast.Not(), test)


def _adds_item(step: Step, header: Step) -> bool:
    return step.op in COMPREHENSIONS and header is (step.next.next if step.op == "YIELD_VALUE" else step.next)


def _joined(kind: Any, left: ast.expr, right: ast.expr) -> ast.expr:
    is_alike = isinstance(right, ast.BoolOp) and isinstance(right.op, kind)
    return ast.BoolOp(kind(), [left, *(right.values if is_alike else [right])])  # type: ignore[attr-defined]


def _replace(step: Step, operands: int, build: Callable[..., ast.expr], following: Step) -> None:
    step.op, step.arg, step.next, step.jump = "APPLY", (operands, build), following, None
