"""What the rules say of themselves: their constants, and how their bytecode uses each name."""

import dis
import itertools
import re
import types
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from plywise.game.anatomy import codes_in
from plywise.game.drawing.layout.plain import Record, is_int, items_of, length_of, plain, words
from plywise.game.state.analysis.parts import Kind, kind_in
from plywise.game.state.analysis.reach import functions_in
from plywise.game.state.schema import schema_of

LARGEST_CONSTANT = 1000
BITWISE = ("<<", ">>", "&", "|", "^")


class Term(NamedTuple):
    """An expression. `head` is the name that it looks up or indexes, and `names` are all those in it."""

    head: str = ""
    names: frozenset[str] = frozenset()
    number: int | None = None
    is_indexed: bool = False


class Clues:
    """Names are not told apart by their scope, so each clue is a hint that sampled play must bear out."""

    def __init__(self, position: Any) -> None:
        reach = schema_of(position).effects.reach
        settings = [(name, getattr(position, name, None)) for name in position.__anatomy__.settings]
        self.constants: dict[str, Any] = {}
        named = sorted(reach.named_values(), key=lambda pair: pair[0])
        functions = sorted(reach.owners, key=lambda each: (each.__module__ or "", each.__qualname__))
        self._scopes = list({id(each.__globals__): each.__globals__ for each in functions}.values())
        for label, value in [*_sizes_in(self._scopes), *named, *settings]:
            is_data = kind_in(object, type(value)) not in (Kind.CODE, Kind.METHOD, Kind.RESOURCE)
            if is_data and length_of(value) <= LARGEST_CONSTANT:
                self.add_constant(re.split(r"[ .]", label)[-1], plain(value))
        del self.constants["players"]
        self._literals: list[Any] = []
        self.indices: dict[str, set[str]] = defaultdict(set)
        """The names in the first index of each name, as `turn` is in `self.hands[self.turn]`."""
        self.equated: dict[str, set[str]] = defaultdict(set)
        """The names that each is compared with, or assigned from."""
        self.unpacked: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        self.bitwise: set[str] = set()
        self.divisors: set[int] = set()
        self.offered: set[str] = set()
        """The names that `moves` yields or lists as they are."""
        recipe = getattr(position, "__recipe__", None)
        rules = (
            {"play": type(position).play, "moves": type(position).moves}
            if recipe is None
            else recipe.functions
        )
        play, moves = _code_of(rules.get("result", rules.get("play"))), _code_of(rules["moves"])
        self.move_name = play.co_varnames[play.co_argcount - 1] if play and play.co_argcount else "move"
        for function in functions:
            for code in codes_in(function.__code__):
                self._literals += [each for each in code.co_consts if type(each) in (int, tuple, frozenset)]
                self._scan(code, function.__code__ is moves)

    def add_constant(self, name: str, value: Any) -> None:
        """An object, such as one that holds the rules, counts for its attributes too."""
        self.constants[name] = value
        if isinstance(value, Record):
            self.constants = value.parts | self.constants

    def tables(self) -> list[Any]:
        """The values of the constants, and the literals."""
        return [*self.constants.values(), *self._literals]

    def numbers(self) -> set[int]:
        """The ints that the rules mention, by themselves or in a small table."""
        rows = [row for value in self.tables() for row in (value, *items_of(value)[:20])]
        return {each for row in rows for each in (row, *items_of(row)[:4]) if is_int(each)}

    def names_for(self, names: Iterable[str]) -> dict[int, str]:
        """The one name for each value among these int constants, and those that are numbered with them."""
        found = {name: self.constants[name] for name in names if is_int(self.constants.get(name))}
        for run in self._runs():
            if found.items() & run.items():
                found |= run
        values = list(found.values())
        return {
            value: words(name) for name, value in found.items() if name.isupper() and values.count(value) == 1
        }

    def _runs(self) -> Iterator[dict[str, int]]:
        """The globals that count up from 0 or 1, as in `FOLD, CALL, RAISE = range(3)`."""
        for scope in self._scopes:
            run: dict[str, int] = {}
            for name, value in [*scope.items(), ("", None)]:
                if run and not (type(value) is int and value == max(run.values()) + 1):
                    yield run
                    run = {}
                if type(value) is int and (run or value in (0, 1)):
                    run[name] = value

    def _scan(self, code: types.CodeType, lists_moves: bool) -> None:
        """Follow the simplest expressions on a stack. Any other instruction empties it."""
        stack: list[Term] = []

        def pop() -> Term:
            return stack.pop() if stack else Term()

        steps = list(dis.get_instructions(code))
        for number, step in enumerate(steps):
            name = step.opname
            if name in ("LOAD_ATTR", "LOAD_METHOD"):
                stack.append(self._named(step.argval, pop().names - {"self"}))
            elif name.startswith(("LOAD_FAST", "LOAD_GLOBAL", "LOAD_DEREF")):
                stack += map(self._named, _arguments(step))
            elif name in ("LOAD_CONST", "LOAD_SMALL_INT"):
                stack.append(Term(number=step.argval if is_int(step.argval) else None))
            elif name in ("BINARY_SUBSCR", "STORE_SUBSCR") or (name, step.argrepr) == ("BINARY_OP", "[]"):
                index, base = pop(), pop()
                self.indices[base.head] |= set() if base.is_indexed else index.names
                stack.append(Term(base.head, base.names, is_indexed=True))
            elif name == "BINARY_OP":
                right, left = pop(), pop()
                self.bitwise |= {left.head, right.head} if step.argrepr.rstrip("=") in BITWISE else set()
                self.divisors |= {right.number} if step.argrepr in ("//", "%") and right.number else set()
                stack.append(Term(names=left.names | right.names))
            elif name in ("IS_OP", "STORE_ATTR") or (name == "COMPARE_OP" and step.argval in ("==", "!=")):
                one, other = pop().head, pop().head
                one = step.argval if name == "STORE_ATTR" else one
                self.equated[one].add(other)
                self.equated[other].add(one)
            elif name == "UNPACK_SEQUENCE":
                stores = itertools.takewhile(lambda each: "STORE_FAST" in each.opname, steps[number + 1 :])
                self.unpacked[pop().head].append(tuple(itertools.chain(*map(_arguments, stores)))[: step.arg])
            elif name == "COPY" and len(stack) >= step.argval:
                stack.append(stack[-step.argval])
            elif name in ("CALL", "BUILD_LIST", "BUILD_TUPLE", "YIELD_VALUE"):
                given = [pop() for _ in range(1 if name == "YIELD_VALUE" else step.argval)]
                called = pop().head if name == "CALL" else ""
                if lists_moves and (name != "CALL" or called == "append"):
                    self.offered |= {term.head for term in given}
                self.divisors |= {given[0].number} if called == "divmod" and given[0].number else set()
                stack.append(Term(names=frozenset(() if called else (term.head for term in given))))
            elif name == "CONTAINS_OP":
                among = pop()
                self.equated[pop().head] |= among.names
            elif name not in ("PRECALL", "PUSH_NULL", "EXTENDED_ARG"):
                stack.clear()

    def _named(self, name: str, others: frozenset[str] = frozenset()) -> Term:
        value = self.constants.get(name)
        return Term(name, others | {name}, value if is_int(value) else None)


def _sizes_in(scopes: list[dict[str, Any]]) -> Iterator[tuple[str, Any]]:
    """A size or a drawing of the board may be used only to make other constants, or the start."""
    for name, value in [pair for scope in scopes for pair in scope.items()]:
        is_drawing = type(value) in (list, tuple) and all(type(row) is str for row in value)
        if name.isupper() and (type(value) in (int, str) or is_drawing):
            yield name, value


def _arguments(step: dis.Instruction) -> tuple[str, ...]:
    """Since Python 3.13 one instruction may load or store two variables."""
    return step.argval if isinstance(step.argval, tuple) else (step.argval,)


def _code_of(member: Any) -> types.CodeType | None:
    return next((function.__code__ for function in functions_in(member)), None)
