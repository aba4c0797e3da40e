"""Finds the `if`, `while`, `for` and `try` statements in a graph whose expressions have been folded."""

import ast
import dataclasses
import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from plywise.compiler.syntax.bytecode import NEVER_RAISE, Step, Unreadable
from plywise.compiler.syntax.rebuilding.expressions import guard_of, loop_target, negated
from plywise.compiler.syntax.rebuilding.machine import HELD, Function, Machine, located

MAX_VISITS = 100
"""Where paths do not meet as expected, what follows is written out for each, which could go on for ever."""
Block = tuple[list[ast.stmt], Step | None]
"""Statements, and the step at which they end unless they all jump away."""


@dataclasses.dataclass
class Loop:
    """Where `continue` and `break` lead. A `for` learns the second from its first `break`."""

    header: Step | None = None
    exit: Step | None = None


@dataclasses.dataclass(frozen=True)
class Surroundings:
    """What a block lies in."""

    loop: Loop
    stop: Step | None = None
    guard: Step | None = None
    depth: int = 0
    """The height of the stack between its statements."""

    def but(self, **changes: Any) -> "Surroundings":
        """The surroundings of an inner block."""
        return dataclasses.replace(self, **changes)

    def bounds(self) -> set[Step | None]:
        """The steps that end a path through the block."""
        return {self.stop, self.loop.header, self.loop.exit}


def _guards(step: Step | None) -> list[Step]:
    """The `except` clauses around a step, from the inside out."""
    guard = step and guard_of(step)
    return [guard, *_guards(guard)] if guard else []


def _successors(step: Step) -> list[Step]:
    return step.exits() + _guards(step)[:1]


class Structure:
    """The statements of one graph. `finish` gives the tree of an inner function."""

    def __init__(self, first: Step, finish: Callable[[Function], Any]) -> None:
        self.first, self.finish = first, finish
        self.order: dict[Step, int] = {}
        """A topological order, if the edges that close loops are left out."""
        self.closers: dict[Step, list[Step]] = {}
        """For the header of each loop, the steps that lead back to it."""
        self.visits: Counter[Step] = Counter()
        path = {first: iter(_successors(first))}
        while path:
            step = next(reversed(path))
            other = next(path[step], None)
            if other is None:
                self.order[path.popitem()[0]] = -len(self.order)
            elif other in path:
                self.closers.setdefault(other, []).append(step)
            elif other not in self.order:
                path[other] = iter(_successors(other))

    def body(self) -> list[ast.stmt]:
        """All the statements."""
        return self._block(self.first, Surroundings(Loop()))[0]

    def _block(self, step: Any, around: Surroundings, enters_loop: bool = False) -> Block:
        """With `enters_loop`, the first step is the header of the loop around, and is no `continue`."""
        machine = Machine(self.finish, [HELD] * around.depth)
        statements = machine.statements
        while step is not None:
            self.visits[step] += 1
            if self.visits[step] > MAX_VISITS and step not in around.bounds():
                raise Unreadable
            if machine.is_idle:
                if not enters_loop and step is around.stop:
                    break
                if not enters_loop and (jump := self._jump(step, around)):
                    return [*statements, located(jump, step)], None
                if step.depth < around.depth or around.guard not in (None, *_guards(step)):
                    break
                if compound := self._compound(step, around, enters_loop):
                    more, step = compound
                    statements += more
                    enters_loop = False
                    continue
            enters_loop = False
            if step.op in ("BRANCH", "FOR_ITER"):
                more, step = (self._if if step.op == "BRANCH" else self._for)(machine.pop(), step, around)
                statements += more
            else:
                machine.run(step)
                step = step.next
        return statements, step

    def _jump(self, step: Step, around: Surroundings) -> ast.stmt | None:
        """The statement that leaves from here, and drops the iterators and exceptions in its way."""
        loop, after_pops = around.loop, []
        while step.op == "POP_EXCEPT" or step.op == "POP_TOP":
            after_pops += [step.next] if step.op == "POP_TOP" else []
            step = step.next
        if step.op == "LOAD_CONST" and step.next.op == "RETURN_VALUE":
            return ast.Return(None if step.arg is None else ast.Constant(step.arg))
        if after_pops and loop.header is not None and loop.header.op == "FOR_ITER":
            loop.exit = after_pops[0]
            return ast.Break()
        if step is loop.header:
            return ast.Continue()
        return ast.Break() if step is loop.exit or (after_pops and loop.exit is not None) else None

    def _compound(self, step: Step, around: Surroundings, enters_loop: bool) -> Block | None:
        """A `while` or a `try` that starts here. Of the two, a `try` that guards the whole loop is first."""
        guards = _guards(step)
        guards = guards[: guards.index(around.guard)] if around.guard in guards else guards
        if step in self.closers and step.op != "FOR_ITER" and not enters_loop:
            body = self._natural_loop(step)
            if not guards or any(guards[-1] not in _guards(s) for s in body if s.op not in NEVER_RAISE):
                return self._while(step, body, around)
        return self._try(step, guards[-1], around, enters_loop) if guards else None

    def _reach(self, start: Step, around: Surroundings) -> set[Step]:
        """The steps that can follow within a block, and those just beyond it."""
        open_guards, found, waiting = {around.guard, *_guards(around.guard)}, {start}, [start]
        bounds = around.bounds()
        while waiting:
            step = waiting.pop()
            if step not in bounds and step.depth >= around.depth:
                more = set(_successors(step)) - found - open_guards
                found |= more
                waiting += more
        return found

    def _meeting(self, steps: Iterable[Step], reaches: list[set[Step]], around: Surroundings) -> Step | None:
        """The earliest of some steps that the most paths come to."""
        bounds = around.bounds()

        def rank(step: Step) -> tuple[int, float, bool]:
            order = math.inf if step in bounds else self.order[step]
            return -sum(step in reach for reach in reaches), order, step is not around.stop

        return min(steps, key=rank, default=None)

    def _after(self, starts: list[Step], around: Surroundings) -> Surroundings:
        """The surroundings of alternatives, which stop where they meet."""
        reaches = [self._reach(start, around) for start in starts]
        shared = {step for reach in reaches for step in reach if sum(step in each for each in reaches) > 1}
        shared = {step for step in shared if step.depth >= around.depth} - around.bounds()
        return around.but(stop=self._meeting(shared, reaches, around) or around.stop)

    def _if(self, test: ast.expr, fork: Step, around: Surroundings) -> Block:
        inside = self._after(fork.exits(), around)
        (then, end), (otherwise, other_end) = (self._block(start, inside) for start in fork.exits())
        if not then or (other_end is None and otherwise and fork.jump.offset < fork.next.offset):
            test, then, end, otherwise, other_end = negated(test), otherwise, other_end, then, end
        if end is None:
            return [located(ast.If(test, then, []), fork), *otherwise], other_end
        return [located(ast.If(test, then or [ast.Pass()], otherwise), fork)], _common(end, other_end)

    def _for(self, items: ast.expr, header: Step, around: Surroundings) -> Block:
        target, start = loop_target(header, self.finish)
        loop = Loop(header)
        body, end = self._block(start, around.but(loop=loop, stop=header, depth=around.depth + 1))
        _common(header, end)
        otherwise, end = self._block(header.jump, around.but(stop=loop.exit or header.jump))
        statement = ast.For(target, items, body or [ast.Pass()], otherwise)
        return [located(statement, header)], _common(loop.exit, end)

    def _natural_loop(self, header: Step) -> set[Step]:
        body = {header, *self.closers[header]}
        while more := {
            s for s in self.order.keys() - body if any(o in body - {header} for o in _successors(s))
        }:
            body |= more
        return body

    def _while(self, header: Step, body: set[Step], around: Surroundings) -> Block:
        """Every `while` becomes `while True`. Its `break` is on the way out that the source goes on by."""
        outer = {around.guard, *_guards(around.guard)}
        inner = {guard for step in body for guard in _guards(step)} - outer
        exits = {other for step in body for other in _successors(step)} - body - outer
        reaches = {start: self._reach(start, around) for start in exits}

        def rank(start: Step) -> tuple[bool, int, int]:
            escapes = any(step in around.bounds() or step.depth < around.depth for step in reaches[start])
            return escapes, (start.span and start.span.lineno) or 0, start.offset

        ways = reaches[max(exits, key=rank)] if exits else set()
        ends = [s for s in ways if s.depth == around.depth and not inner.intersection(_guards(s))]
        loop = Loop(header, self._meeting(ends, list(reaches.values()), around))
        statements, end = self._block(header, around.but(loop=loop, stop=header), enters_loop=True)
        _common(header, end)
        return [located(ast.While(ast.Constant(True), statements, []), header)], loop.exit

    def _try(self, first: Step, guard: Step, around: Surroundings, enters_loop: bool) -> Block:
        body, end = self._block(first, around.but(guard=guard), enters_loop)
        handlers, ends, step = [], [], guard.next
        while step is not None and step.op != "RERAISE":
            machine = Machine(self.finish, [])
            while step.op != "CHECK_EXC_MATCH" and (machine.stack or step.op != "POP_TOP"):
                machine.run(step)
                step = step.next
            kind, binding, step = (machine.pop(), *step.next.exits()) if machine.stack else (None, step, None)
            statements, last = self._block(binding.next, around.but(depth=around.depth + 1))
            handlers.append(ast.ExceptHandler(kind, binding.arg, statements or [ast.Pass()]))
            ends += [last] if last else []
        after = _common(*ends)
        otherwise, end = self._block(end, around.but(stop=after)) if after and end else ([], end)
        return [located(ast.Try(body or [ast.Pass()], handlers, otherwise, []), first)], _common(after, end)


def _common(*ends: Step | None) -> Step | None:
    """The one step at which blocks end."""
    found = set(ends) - {None}
    if len(found) > 1:
        raise Unreadable
    return found.pop() if found else None
