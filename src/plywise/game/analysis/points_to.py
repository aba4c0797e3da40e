"""The sets of a points-to analysis in Andersen's style, and the loop that grows them until they are whole.

An origin stands for some objects: a `Path` for those that exist before the rules run, and a `Site` for those
that one place in the code makes. Code is an origin too, and a library's code is known by its dotted name.
"""

import collections
import dataclasses
import types
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from plywise.game.analysis.parts import Path
from plywise.game.analysis.reach import Reach, functions_in

Origins = set[Any]
Place = tuple[str, int]


class Slice(NamedTuple):
    """A new container with items of those at `path`. If that is an array, a change to one changes both."""

    path: Path


@dataclasses.dataclass(eq=False)
class Site:
    """The objects that one place makes: instances of `cls`, or tuples of `size` items, if that is known."""

    cls: type | None = None
    size: int | None = None


POSITION, UNDER_CONSTRUCTION, SOMETHING = Site(), Site(), Site()


@dataclasses.dataclass(frozen=True)
class Routine:
    """The code of a function, or code that is nested in it. A loose one may get any argument anywhere."""

    function: types.FunctionType
    code: types.CodeType = dataclasses.field(compare=False)
    identity: int
    is_loose: bool = dataclasses.field(default=False)

    @classmethod
    def of(cls, function: types.FunctionType, code: types.CodeType | None = None) -> "Routine":
        """Code objects are slow to hash, so routines are told apart by their ids."""
        return cls(function, code or function.__code__, id(code or function.__code__))

    def variable(self, name: str) -> Hashable:
        """The key of a variable. Nested functions share those that they enclose."""
        is_cell = name in self.code.co_cellvars or name in self.code.co_freevars
        return self.function if is_cell else self.identity, name

    @property
    def result(self) -> Hashable:
        """The key of what it returns."""
        return self.identity, "<result>"


class PointsTo:
    """Maps keys to sets of origins. A task that has read a set runs again whenever that grows."""

    def __init__(self, reach: Reach) -> None:
        self.reach = reach
        self.place: Place = ("", 0)
        """The line that the current task stands for."""
        self.mutated: dict[Any, Place] = {}
        """The origins of the containers whose items may be changed."""
        self.exposed: dict[Any, Place] = {}
        """The origins that are handed to unknown code, which may change anything in them."""
        self.used: set[Any] = set()
        """The origins whose methods or items are used, which may change a library's object."""
        self.picked: set[Any] = set()
        """The origins from which an item may be taken by its place."""
        self._sets: dict[Hashable, Origins] = collections.defaultdict(set)
        self._readers: dict[Hashable, set[Callable[[], None]]] = collections.defaultdict(set)
        self._tasks: dict[Callable[[], None], None] = {}
        self._task: Callable[[], None] = self.solve
        self._at: dict[Path, Origins] = {}
        self._sites: dict[Hashable, Site] = {}

    def schedule(self, task: Callable[[], None]) -> None:
        """Have `solve` run a task."""
        self._tasks[task] = None

    def solve(self) -> None:
        """Run the tasks until no set grows."""
        while self._tasks:
            for self._task in list(self._tasks):  # noqa: B020
                del self._tasks[self._task]
                self._task()

    def read(self, key: Hashable) -> Origins:
        """The set for a key, which the caller must leave as it is."""
        self._readers[key].add(self._task)
        return self._sets[key]

    def add(self, key: Hashable, origins: Origins) -> None:
        """Grow the set for a key."""
        if not origins <= self._sets[key]:
            self._sets[key] = self._sets[key] | origins
            self._tasks.update(dict.fromkeys(self._readers[key]))

    def site(self, tag: Hashable, cls: type | None = None, size: int | None = None) -> Site:
        """The site of the current task. Tags tell apart the things that one task makes."""
        key = self._task, tag, cls, size
        return self._sites.get(key) or self._sites.setdefault(key, Site(cls, size))

    def holding(self, items: Origins, tag: Hashable = None) -> Origins:
        """A new container of these items."""
        self.add((site := self.site(tag), "items"), items)
        return {site}

    def packed(self, parts: list[Origins]) -> Origins:
        """A new tuple, whose parts are told apart when it is unpacked."""
        if not any(parts):
            return set()
        site = self.site("tuple", size=len(parts))
        for place, part in enumerate(parts):
            self.add((site, place), part)
            self.add((site, "items"), part)
        return {site}

    def items(self, containers: Origins) -> Origins:
        """What these containers may hold."""
        found = self.opaque(containers)
        self.used |= containers
        for origin in containers:
            found |= self.read((origin, "items"))
            if isinstance(origin, Path):
                found |= self.at(origin.deeper())
            elif isinstance(origin, Slice):
                found |= self.at(origin.path.deeper()) | self.read((origin.path, "items"))
        return found

    def opaque(self, origins: Origins) -> Origins:
        """Those of these origins that stand for their own parts too."""
        spots = self.reach.occupancy.opaque
        paths = ((each, each.path if isinstance(each, Slice) else each) for each in origins if spots)
        return {each for each, path in paths if isinstance(path, Path) and path[1:] in spots} | (
            origins & {SOMETHING}
        )

    def slices(self, containers: Origins) -> Origins:
        """New containers with items of these. One that the rules made can stand for its own slices."""
        paths = {Slice(origin) for origin in containers if isinstance(origin, Path)}
        return paths | {origin for origin in containers if isinstance(origin, Site | Slice)}

    def at(self, path: Path) -> Origins:
        """A path, and the code that is known to be there."""
        if path not in self._at:
            own = {path} if path[1:] in self.reach.occupancy.occupied else set()
            self._at[path] = own.union(*map(self.origins_of, self.reach.code_at.get(path[1:], ())))
        return self._at[path]

    def origins_of(self, code: Any) -> Origins:
        """The origins that stand for a module, a class, a function or a generator of chance."""
        if (name := self.reach.library_name(code)) is not None:
            return {name}
        is_loose = isinstance(code, types.MethodType) or hasattr(code, "func")
        routines = {dataclasses.replace(Routine.of(each), is_loose=is_loose) for each in functions_in(code)}
        return routines or {code}

    def mutate(self, containers: Origins, added: Origins) -> None:
        """Note that these containers may change, and come to hold `added`."""
        for origin in containers:
            self.mutated.setdefault(origin, self.place)
            if isinstance(origin, Path | Site | Slice) and origin is not SOMETHING:
                self.add((origin, "items"), added)

    def expose(self, origins: Origins) -> None:
        """Note that unknown code gets these."""
        seen: Origins = set()
        while origins := origins - seen:
            seen |= origins
            origins = self.items(origins)
        self.exposed |= {origin: self.place for origin in seen if origin not in self.exposed}


def union(sets: Iterable[Origins]) -> Origins:
    """The origins that are in any of these sets."""
    return set().union(*sets)
