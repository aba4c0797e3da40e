"""Holds what the rules may do against the objects that there are, and says which of those may change."""

import collections
import dataclasses
import functools
import types
from collections import abc
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from plywise.game.analysis.bytecode import ANY_NAME
from plywise.game.analysis.flow import Chance, Flow, Store
from plywise.game.analysis.parts import OUTSIDE, Kind, Path, enclosed_by, parts_of
from plywise.game.analysis.points_to import POSITION, SOMETHING, Place, Site, Slice
from plywise.game.analysis.reach import REFLECTION, Reach
from plywise.game.state import ATOMS, attributes_of

ADVISERS = ("evaluate", "features", "gain", "playout", "prior", "priority", "remaining", "sample")
"""The methods on whose answers no proof rests."""


class Survey(NamedTuple):
    """Some objects and all their parts, by id, and for those that may change, a line that may do it."""

    objects: dict[int, Any]
    changing: dict[int, Place]


class Effects:
    """What the rules that a `Reach` covers may change. Values are only followed if there is any doubt."""

    def __init__(self, reach: Reach) -> None:
        self.reach = reach
        self._fixed_classes: dict[type, bool] = {}

    @functools.cached_property
    def _flow(self) -> Flow:
        return Flow(self.reach)

    @functools.cached_property
    def assigned(self) -> frozenset[str]:
        """The attributes of a position that the rules assign to, perhaps with `ANY_NAME` among them."""
        game: Any = self.reach.game
        if self.reach.stored <= game.__anatomy__.fields.keys() and self.reach.names.isdisjoint(REFLECTION):
            return frozenset()
        names = {store.name for store in self._flow.stores if store.receiver is POSITION}
        names.update(name for name in self.reach.stored if _is_member(game, name, functools.cached_property))
        return frozenset(name for name in names if not _is_member(game, name, property))

    def may_assign(self, name: str) -> bool:
        """Whether the rules may assign to an attribute that a position has, by whatever route."""
        return not self.assigned.isdisjoint((name, ANY_NAME)) or (
            name in self.reach.stored
            and any(store.owner is None and store.name == name for store in self._stores_at_paths)
        )

    @functools.cached_property
    def _stores_at_paths(self) -> dict[Store, Place]:
        return {
            store: place for store, place in self._flow.stores.items() if isinstance(store.receiver, Path)
        }

    def is_fixed_class(self, cls: type) -> bool:
        """Whether no attribute is ever assigned to in an instance that has been constructed."""
        if cls not in self._fixed_classes:
            is_frozen = dataclasses.is_dataclass(cls) and cls.__dataclass_params__.frozen  # type: ignore[attr-defined]
            self._fixed_classes[cls] = (is_frozen and "__setattr__" not in self.reach.names) or (
                (cls in self.reach.classes or cls is types.SimpleNamespace)
                and not any(_may_be(store, cls) for store in self._flow.stores)
            )
        return self._fixed_classes[cls]

    def survey(self, roots: Iterable[tuple[Any, Path]], known: Survey | None = None) -> Survey:
        """What may change in these objects. An object changes with its parts, and with those in `known`."""
        objects, changing = {}, {}
        holders: dict[int, list[int]] = collections.defaultdict(list)
        waiting: list[tuple[Any, Path, Place | None]] = [(value, path, None) for value, path in roots]
        seen: set[tuple[int, Path, bool]] = set()
        while waiting:
            value, path, exposure = waiting.pop()
            kind = self.reach.kind_of(type(value))
            if kind in (Kind.VALUE, Kind.RESOURCE) or (key := (id(value), path, bool(exposure))) in seen:
                continue
            seen.add(key)
            objects[id(value)] = value
            parts = list(parts_of(value, kind, path))
            if kind is Kind.CODE:
                parts = self._enclosed(value) if known else []
            elif kind is not Kind.METHOD and (parts or kind is not Kind.FROZEN):
                exposure = exposure or _find(self._exposed, path)
                place = self._change_to(value, kind, path, exposure) or (
                    known and known.changing.get(id(value))
                )
                if place:
                    changing[id(value)] = place
            for part, deeper in parts:
                holders[id(part)].append(id(value))
                waiting.append((part, deeper, exposure))
        spreading = list(changing)
        for part in spreading:
            new = [holder for holder in holders[part] if holder not in changing]
            changing.update(dict.fromkeys(new, changing[part]))
            spreading += dict.fromkeys(new)
        return Survey(objects, changing)

    def _enclosed(self, code: Any) -> list[tuple[Any, Path]]:
        """What a function that a position holds has in its closure, if it is not a method."""
        if self.reach.owners.get(code, OUTSIDE) is not None:
            return []
        return [(part, Path(OUTSIDE, name)) for name, part in enclosed_by(code).items()]

    def _change_to(self, value: Any, kind: Kind, path: Path, exposure: Place | None) -> Place | None:
        if isinstance(value, self.reach.game):
            return "", 0
        if exposure and kind is not Kind.FROZEN:
            return exposure
        if kind is Kind.FOREIGN:  # It may change when anything is done with it but to read attributes.
            stored = {store.receiver: place for store, place in self._stores_at_paths.items()}
            return _find(self._mutated, path) or _find(_index(stored), path) or _find(self._used, path)
        if kind is Kind.BUFFER:
            return _find(self._mutated, path) or _find(self._mutated_slices, path)
        is_container = isinstance(value, abc.MutableSequence | abc.MutableMapping | abc.MutableSet)
        return (is_container and _find(self._mutated, path)) or self._store_in(value, path)

    def _store_in(self, instance: Any, path: Path) -> Place | None:
        cls = type(instance)
        if cls.__module__ == "builtins" or self.is_fixed_class(cls):
            return None
        for store, place in self._flow.stores.items():
            is_here = isinstance(store.receiver, Path) and _covers(store.receiver, path)
            is_unknown = store.receiver is SOMETHING and store.name in (ANY_NAME, *attributes_of(instance))
            if _may_be(store, cls) and (is_here or is_unknown):
                return place
        return None

    @functools.cached_property
    def _mutated_slices(self) -> dict[str, list[tuple[Path, Place]]]:
        mutated = self._flow.sets.mutated.items()
        return _index({origin.path: place for origin, place in mutated if isinstance(origin, Slice)})

    @functools.cached_property
    def _mutated(self) -> dict[str, list[tuple[Path, Place]]]:
        return _index(self._flow.sets.mutated)

    @functools.cached_property
    def _exposed(self) -> dict[str, list[tuple[Path, Place]]]:
        exposed = self._flow.sets.exposed
        everything = {Path(self.reach.game, ANY_NAME): exposed[POSITION]} if POSITION in exposed else {}
        return _index(exposed | everything)

    @functools.cached_property
    def _used(self) -> dict[str, list[tuple[Path, Place]]]:
        return _index(dict.fromkeys(self._flow.sets.used, ("", 0)))

    @functools.cached_property
    def outside(self) -> Survey:
        """The survey of the globals and the class attributes that the rules name, but for the fields."""
        game: Any = self.reach.game
        return self.survey(
            (each.namespace[each.path.name], each.path)
            for each in self.reach.outsiders.values()
            if type(each.namespace.get(each.path.name)) not in ATOMS
            and not (each.path.owner in game.__mro__ and each.path.name in game.__anatomy__.fields)
        )

    @functools.cached_property
    def randomness(self) -> Place | None:
        """The first use of chance on which a proof could rest."""
        if not self.reach.may_be_random:
            return None
        flow, entries = self._flow, [name for name in self.reach.entries if name not in ADVISERS]
        reached: list[Hashable] = [None, *entries]
        for caller in reached:
            reached += flow.callees[caller].difference(reached)
        uses = flow.chances.items()
        return min(
            (place for use, place in uses if use.routine in reached and not self._reorders(use)), default=None
        )

    def _reorders(self, use: Chance) -> bool:
        """Whether a use of chance only shuffles a new list that `moves` returns."""
        sets = self._flow.sets
        lists, returned = sets.read(use.argument), sets.read("moves")
        copies = {copy for copy in (*returned, *sets.picked) if sets.read((copy, "copied from")) & lists}
        return (
            use.name.endswith(".shuffle")
            and all(isinstance(each, Site) for each in lists)
            and not returned.isdisjoint(lists | copies)
            and sets.picked.isdisjoint(lists | copies)
            and sets.read("any attribute").isdisjoint(lists | copies)
        )


def _is_member(cls: type, name: str, kind: type) -> bool:
    return isinstance(getattr(cls, name, None), kind)


def _may_be(store: Store, cls: type) -> bool:
    """Whether the object that is assigned to may be an instance of `cls`."""
    if store.owner is not None and store.owner not in cls.__mro__:
        return False
    if isinstance(store.receiver, Site):
        return store.receiver is not POSITION and store.receiver.cls in (None, cls)
    return isinstance(store.receiver, Path | Slice)


def _index(places: dict[Any, Place]) -> dict[str, list[tuple[Path, Place]]]:
    index = collections.defaultdict(list)
    for origin, place in sorted(places.items(), key=lambda pair: pair[1]):
        if isinstance(origin, Path):
            index[origin.name].append((origin, place))
    return index


def _find(index: dict[str, list[tuple[Path, Place]]], path: Path) -> Place | None:
    candidates = (*index.get(path.name, ()), *index.get(ANY_NAME, ()))
    return next((place for origin, place in candidates if _covers(origin, path)), None)


def _covers(origin: Path, path: Path) -> bool:
    """Whether the objects at `path` are among those that `origin` stands for."""
    return (
        origin.name in (path.name, ANY_NAME)
        and origin.depth == path.depth
        and (
            origin.owner is None
            or path.owner is None
            or origin.owner in path.owner.__mro__
            or path.owner in origin.owner.__mro__
        )
    )
