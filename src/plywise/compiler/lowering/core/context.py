"""The state of a lowering: `Facts` outlive a pass, a `Module` is one pass, and a `Context` one function."""

from __future__ import annotations

import abc
import ast
import contextlib
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, NoReturn, Protocol

from plywise.compiler.calls.function_call import FunctionCall
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.core.inference import ObjectTypes
from plywise.compiler.lowering.core.ir import Builder
from plywise.compiler.native import Signal
from plywise.compiler.refusal import ERROR_SHIFT, FAULT_ADVICE, Demanded, Fault, Unsupported
from plywise.compiler.syntax import Definition
from plywise.compiler.trials import Trials
from plywise.game.state.schema import Schema

UNLIKELY = "!prof !0"
SPELLS_TEXT = "spells text"
"""The parameter that is on when the rules look at the characters of a string that varies."""
USES_NUMPY = "uses numpy"
CATCHES = "catches"
"""The parameter that is on when the rules have a `try`."""
Error = type[BaseException] | None
Variable = tuple[int, str]
"""A scope's number and a name."""


class DeadEnd(Exception):
    """Control never gets past this point: the path has returned, jumped or failed."""


class Restart(Exception):
    """Abandons the current pass, after something has been added to the facts that the next one needs."""


class Parameters:
    """The compile-time flags that are on. Turning one on needs another pass only if this pass has read it."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self.start_pass()

    def start_pass(self) -> None:
        """Forget which flags the last pass has read."""
        self._asked: set[object] = set()
        self._prefixes: set[str] = set()

    def turn_on(self, name: str) -> bool:
        """Turn a flag on, and return whether this pass has relied on its being off."""
        is_new = name not in self._names
        self._names.add(name)
        return is_new and (name in self._asked or name.startswith(tuple(self._prefixes)))

    def starting_with(self, prefix: str) -> list[str]:
        """The flags that start with a prefix, without the prefix."""
        self._prefixes.add(prefix)
        return [name.removeprefix(prefix) for name in self._names if name.startswith(prefix)]

    def __contains__(self, name: object) -> bool:
        self._asked.add(name)
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self.starting_with(""))


@dataclass
class Facts:
    """What has been learnt about the program. It only grows, and passes are repeated until it stops."""

    parameters: Parameters
    schema: Schema
    numbers: Mapping[int, int]
    """See `layout.Format`."""
    names: Collection[str]
    """The attributes that the fingerprint follows."""
    trials: Trials
    suspects: Collection[object] = ()
    """The methods that keep their checks although the game has opted out. See `Anatomy.checked`."""
    entries: tuple[Callable[..., Any], ...] = ()
    call: FunctionCall | None = None
    """The call of a user's own function, if that is what is being compiled."""
    position: t.Struct = field(init=False)
    samples: ObjectTypes = field(init=False)
    refusal: Unsupported | None = None
    """A refusal that no further pass can mend."""
    cold: dict[tuple[str, int], Unsupported] = field(default_factory=dict)
    """The lines that cannot be compiled but seem never to run. Each becomes a fault."""
    displays: dict[int, ast.AST] = field(default_factory=dict)
    """By `id`: the dict literals that are treated as constants, until they turn out to need to be `built`."""
    built: set[ast.AST] = field(default_factory=set)
    filled: set[int] = field(default_factory=set)
    inspected: set[int] = field(default_factory=set)
    """By `id`: the constant defaultdicts that are subscripted, and those that are used in any other way."""
    errors: list[type] = field(default_factory=list)
    all_cells: list[t.Cell] = field(default_factory=list)
    changed: bool = False
    is_rehearsal: bool = False
    """Whether this pass only learns types, so that a plan need not call its searches."""
    cells: dict[Hashable, t.Cell] = field(default_factory=dict)
    loop_types: dict[Hashable, dict[Variable, t.Type]] = field(default_factory=dict)
    returns: dict[Hashable, t.Type] = field(default_factory=dict)
    return_generators: set[Definition] = field(default_factory=set)
    return_functions: set[Definition] = field(default_factory=set)
    managers: set[Definition] = field(default_factory=set)
    """The generators of context managers, which always run to their end."""
    boxed: dict[Definition, list[str]] = field(default_factory=dict)
    """For each function, the variables that lie in a `Box`. See `functions/variables.py`."""
    stepped: set[tuple[tuple[str, int] | None, Definition]] = field(default_factory=set)
    """The site and the code of each generator that has to be a coroutine."""
    paths: dict[Hashable, int] = field(default_factory=dict)
    texts: set[str] = field(default_factory=set)
    memo: dict[Hashable, Any] = field(default_factory=dict)

    def start_pass(self) -> None:
        """Forget what the last pass has relied on."""
        self.changed = False
        self.parameters.start_pass()
        for cell in self.all_cells:
            cell.assumed.clear()

    def is_users(self, function: FunctionType) -> bool:
        """Whether a function is part of the user's call, and not one that the rules reach."""
        return self.call is not None and id(function) in self.call.outside.functions

    def new_cell(self, field: str = "") -> t.Cell:
        """A cell that holds nothing so far."""
        self.all_cells.append(t.Cell(t.NEVER, self.note_change, field))
        return self.all_cells[-1]

    def note_change(self) -> None:
        """Ask for another pass."""
        self.changed = True

    def note_text(self, text: str) -> None:
        """Record a string that compiled code may hold."""
        if len(text) > 1 and text not in self.texts:
            self.texts.add(text)
            self.changed |= SPELLS_TEXT in self.parameters

    def turn_on(self, parameter: str) -> None:
        """Set a compile-time flag."""
        self.changed |= self.parameters.turn_on(parameter)

    def cell(self, key: Hashable) -> t.Cell:
        """The same cell for the same key in every pass."""
        if key not in self.cells:
            self.cells[key] = self.new_cell()
        return self.cells[key]

    def path(self, *steps: Hashable) -> int:
        """The same number for the same steps in every pass."""
        return self.paths.setdefault(steps, len(self.paths))


@dataclass
class Module:
    """The output of one pass."""

    facts: Facts
    texts: list[str] = field(default_factory=list)
    declarations: dict[str, str] = field(default_factory=dict)
    functions: dict[Hashable, Any] = field(default_factory=dict)
    tables: dict[Hashable, tuple[str, Any]] = field(default_factory=dict)
    faults: dict[Fault, int] = field(default_factory=dict)
    constants: dict[Hashable, tuple[int, Any, t.Type]] = field(default_factory=dict)
    """The constants that are used as values on the heap: each one's number, the object and its type."""
    shapes: list[t.Type] = field(default_factory=list)
    """The types of what Python may write on the heap, by their numbers."""
    calls_python: bool = False
    alias_tags: dict[int, int] = field(default_factory=dict)


class Target(Protocol):
    """A point that `break`, `continue` or an exception jumps to. See `flow.Join`."""

    def arrive(self) -> NoReturn: ...

    def entrance(self, result: t.Value) -> str: ...

    def land(self) -> t.Value: ...


@dataclass(eq=False)
class Scope:
    """One activation of a Python function."""

    number: int
    definition: Definition
    function: FunctionType
    """The outermost function around this one, for its globals and closure."""
    enclosing: Scope | None
    is_ours: bool
    """Whether this is Plywise's code, so that errors are blamed on the caller."""
    on_return: Callable[[ast.expr | None], None] = field(init=False)
    on_yield: Callable[[t.Value], None] = field(init=False)
    loops: list[tuple[Target, Target]] = field(default_factory=list)
    """Where `break` and `continue` go."""
    caught: list[t.Value] = field(default_factory=list)
    """The classes that each enclosing `except` may be handling."""


@dataclass
class Effects:
    """What a function and those that it calls may do to the heap. See `functions/temporaries.py`."""

    allocates: bool = False
    changed: dict[int, t.Cell] = field(default_factory=dict)
    """By `id`: the cells that are given a pointer, and those of the lists and tables that may move."""
    are_known: bool = True

    def add(self, other: Effects) -> None:
        """Take in those of a call."""
        self.allocates |= other.allocates
        self.changed |= other.changed
        self.are_known &= other.are_known


@dataclass(frozen=True)
class Handler:
    """Where some classes of exception go."""

    classes: tuple[type, ...]
    join: Target


class Context(Builder, abc.ABC):
    """The LLVM function being written, and the variables in reach at the current point."""

    def __init__(self, module: Module, path: int, place: tuple[str, int]) -> None:
        super().__init__()
        self.module, self.facts = module, module.facts
        self.variables: dict[Variable, t.Value] = {}
        self.live_scopes: tuple[int, ...] = ()
        self.scope: Scope
        self.path = path
        """A number for the chain of inlined calls that led here."""
        self.version: Hashable = None
        """The function with its argument types. Specialisations that share a path keep their loops apart."""
        self.node: ast.AST | None = None
        self.place = place
        self.checked = True
        """Whether the current code gets index, overflow and division checks."""
        self.is_suspect = False
        """Whether it runs inside one of `Facts.suspects`, so that it gets them whatever the game says."""
        self.plan = ""
        """The package of a `native.plan`, while the current code is a part of that."""
        self.running: tuple[Definition, ...] = ()
        """The generators being inlined around this point. A consumer's loop body is in none of them."""
        self.loop_depth = 0
        self.copies = 1
        """How many copies of the current code are being written, because the loops around it are unrolled."""
        self.allocations = 0
        """How many allocations have been written in this function."""
        self.effects = Effects()
        self.exits: dict[int, str] = {}
        self.handlers: tuple[Handler, ...] = ()
        """Those of the enclosing `try` statements of this LLVM function, the innermost first."""
        self.is_watched = True
        """Whether the write barrier is on, which notes each store of a pointer. See `graphs.settle`."""

    @abc.abstractmethod
    def evaluate(self, node: ast.expr | None) -> t.Value:
        """Lower an expression. One that is left out, as in a bare `return`, gives None."""

    @abc.abstractmethod
    def execute(self, body: list[ast.stmt]) -> None:
        """Lower statements."""

    @abc.abstractmethod
    def call(self, function: Any, /, *arguments: t.Value, **keywords: t.Value) -> t.Value:
        """Lower a call of a Python function."""

    @abc.abstractmethod
    def sibling(self, path: int) -> Context:
        """A context for another function of the same module."""

    def here(self, *extra: Hashable) -> int:
        """A number for this point of the program that is the same in every pass."""
        return self.facts.path(self.path, self.node, *extra)

    @contextlib.contextmanager
    def using(self, **attributes: Any) -> Iterator[None]:
        """Set attributes for the length of a block."""
        before = {name: getattr(self, name, None) for name in attributes}
        vars(self).update(attributes)
        try:
            yield
        finally:
            vars(self).update(before)

    def refuse(self, reason: str, advice: str) -> NoReturn:
        """Decline valid Python that has no lowering, blaming the user's current line."""
        raise Unsupported(reason, advice, self.place)

    def demand(self, parameter: str) -> None:
        """Start again with a parameter on, unless it is."""
        if parameter not in self.facts.parameters:
            raise Demanded(parameter)

    def fail(self, reason: str, signal: str = "", *, error: Error = None, remedy: str = "") -> NoReturn:
        """End this path with a fault.

        This is also the answer to code that Python would raise on, such as None in a sum. The path may
        never be taken, or its types may still widen. `error` is what Python surely raises, which a `try`
        may catch, and `remedy` is a parameter with which the program would get further.
        """
        self.do(f"br label %{self._exit(self._fault(reason, signal, remedy), error)}")
        raise DeadEnd

    def put_off(self, refusal: Unsupported) -> NoReturn:
        """End this path with a fault in place of a refusal, for code that is unlikely ever to run."""
        self.do(f"br label %{self._exit(Fault(*self.place, refusal.reason, advice=refusal.advice))}")
        raise DeadEnd

    def fail_if(self, condition: str, reason: str, *, error: Error = None, remedy: str = "") -> None:
        """Fault if `condition` holds."""
        self.leave_if(condition, self._exit(self._fault(reason, "", remedy), error))

    def check(self, failure: str, reason: str, *, error: Error = None, remedy: str = "") -> None:
        """Fault if the instruction `failure` gives true, unless the game has opted out of checks."""
        if self.checked:
            self.fail_if(self.op(failure), reason, error=error, remedy=remedy)

    def test(self, instruction: str) -> t.Value:
        """The bool that an instruction gives."""
        return t.boolean(self.op(instruction))

    def folded(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """What a function of Python's gives at compile time. If it raises, the path faults likewise."""
        try:
            return function(*arguments)
        except (ArithmeticError, TypeError, ValueError) as error:
            self.fail(str(error), error=type(error))

    def leave_if(self, condition: str, label: str) -> None:
        """Branch to a rarely taken block, or else carry on."""
        following = self.new_block()
        self.do(f"br i1 {condition}, label %{label}, label %{following.label}, {UNLIKELY}")
        self.block = following

    def intrinsic(self, result: str, name: str, *arguments: str, attributes: str = "") -> str:
        """Call a function of LLVM or the C library. The arguments have their types in front."""
        slots = ", ".join(argument.split()[0] for argument in arguments)
        self.module.declarations[name] = f"declare {result} @{name}({slots}) {attributes}"
        instruction = f"call {result} @{name}({', '.join(arguments)})"
        if result != "void":
            return self.op(instruction)
        self.do(instruction)
        return ""

    def unwinding(self, status: str) -> str:
        """The label to go to when a call has failed with `status`."""
        if not self.handlers:
            return "unwind"
        labels = {number: self._catch(error) for number, error in enumerate(self.facts.errors, 1)}
        following, self.block = self.block, self.new_block()
        cases = " ".join(f"i32 {number}, label %{label}" for number, label in labels.items() if label)
        self.do(f"switch i32 {self.op(f'lshr i32 {status}, {ERROR_SHIFT}')}, label %unwind [{cases}]")
        label, self.block = self.block.label, following
        return label

    def _catch(self, error: type) -> str | None:
        is_signal = issubclass(error, Signal)  # Only a handler that names it catches one.
        for handler in self.handlers:
            if error in handler.classes or (not is_signal and issubclass(error, handler.classes)):
                return handler.join.entrance(t.constant(error))
        return None

    def _fault(self, reason: str, signal: str, remedy: str) -> Fault:
        return Fault(*self.place, reason, signal, remedy, FAULT_ADVICE.get(reason, ""))

    def _exit(self, fault: Fault, error: Error = None) -> str:
        """The label to go to on a fault: a handler that catches it, or else the way out of the function."""
        if error and (label := self._catch(error)):
            return label
        faults, errors = self.module.faults, self.facts.errors
        status = faults.setdefault(fault, len(faults) + 1)
        if error and (fault.signal or CATCHES in self.facts.parameters):
            if error not in errors:
                errors.append(error)
                if not fault.signal:  # A handler lists its signals before it needs their numbers.
                    self.facts.note_change()
            status |= errors.index(error) + 1 << ERROR_SHIFT
        return self.exits.setdefault(status, f"fault{status}")
