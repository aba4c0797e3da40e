"""Source for the methods that `dataclasses` makes, which have none."""

import dataclasses
import functools
import inspect
import itertools
import linecache
from types import FunctionType
from typing import Any

from plywise.compiler.library.support import specialised
from plywise.game.annotations import signature_of

SYMBOLS = {"__eq__": "==", "__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}

_numbers = itertools.count()


@functools.lru_cache(maxsize=4096)
def written_out(cls: type, name: str) -> FunctionType | None:
    """A function that means the same as a method which `dataclasses` added to this very class."""
    member = vars(cls)[name]
    if "__dataclass_fields__" not in vars(cls) or not isinstance(member, FunctionType):
        return None
    if not inspect.unwrap(member).__code__.co_qualname.startswith("__create_fn__."):
        return None
    fields = dataclasses.fields(cls)
    scope: dict[str, Any] = {"__name__": __name__, "__fields": {field.name: field for field in fields}}
    if name == "__init__":
        lines = _initialiser(cls, member, scope)
    elif name == "__hash__":
        hashed = [field for field in fields if (field.compare if field.hash is None else field.hash)]
        lines = ["(self):", f"return hash({_tuple('self', hashed)})"]
    elif name in SYMBOLS:
        own, other = (_tuple(owner, [each for each in fields if each.compare]) for owner in ("self", "other"))
        lines = ["(self, other):", "if other.__class__ is not self.__class__: return NotImplemented"]
        lines.append(f"return {own} {SYMBOLS[name]} {other}")
    elif name == "__repr__":
        shown = ", ".join(f"{field.name}={{self.{field.name}!r}}" for field in fields if field.repr)
        lines = ["(self):", f"return f'{{self.__class__.__qualname__}}({shown})'"]
    elif name == "__setattr__":
        scope["__Frozen"] = dataclasses.FrozenInstanceError
        lines = ["(self, name, value):", "raise __Frozen('a frozen dataclass is changed')"]
    else:
        return None
    source, filename = (
        f"def {name}" + "\n    ".join(lines) + "\n",
        f"<{name} of a dataclass {next(_numbers)}>",
    )
    linecache.cache[filename] = len(source), None, source.splitlines(keepends=True), filename
    exec(compile(source, filename, "exec"), scope)
    function: FunctionType = scope[name]
    function.__defaults__, function.__kwdefaults__ = member.__defaults__, member.__kwdefaults__
    return function if name == "__setattr__" else specialised(function)


def _tuple(owner: str, fields: list[dataclasses.Field[Any]]) -> str:
    return "(" + "".join(f"{owner}.{field.name}, " for field in fields) + ")"


def _initialiser(cls: type, original: FunctionType, scope: dict[str, Any]) -> list[str]:
    signature = signature_of(original)
    given = signature.parameters
    bare = [inspect.Parameter(each.name, each.kind) for each in given.values()]
    own, lines = bare[0].name, [f"{inspect.Signature(bare)}:", "pass"]
    for name, field in scope["__fields"].items():
        value = name
        if field.default_factory is not dataclasses.MISSING:
            scope[f"__make_{name}"], value = field.default_factory, f"__make_{name}()"
            if name in given:
                scope["__unnamed"] = given[name].default
                value += f" if {name} is __unnamed else {name}"
        elif name not in given:
            if field.default is dataclasses.MISSING:
                continue
            scope[f"__default_{name}"], value = field.default, f"__default_{name}"
        if cls.__dataclass_params__.frozen:  # type: ignore[attr-defined]
            lines.append(f"__set({own}, {name!r}, {value})")
        else:
            lines.append(f"{own}.{name} = {value}")
    scope["__set"] = object.__setattr__
    if hasattr(cls, "__post_init__"):
        only_given = [
            name for name in vars(cls)["__dataclass_fields__"] if name in given.keys() - scope["__fields"]
        ]
        lines.append(f"{own}.__post_init__({', '.join(only_given)})")
    return lines
