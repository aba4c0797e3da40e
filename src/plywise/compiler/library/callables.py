"""What `functools.partial` and the getters of `operator` do when they are called."""

from typing import Any

from plywise.compiler.library.support import each
from plywise.compiler.native import compiled_only


def with_defaults(function: Any, /, **defaults: Any) -> Any:
    """An inner function with default values for some parameters."""
    compiled_only()


def call_partial(parts: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return parts[0](*parts[1], *arguments, **parts[2], **keywords)


def get_items(keys: Any, items: Any, /) -> Any:
    return items[keys[0]] if len(keys) == 1 else each(_item, keys, items)


def get_attributes(paths: Any, owner: Any, /) -> Any:
    return _attribute(paths[0], owner) if len(paths) == 1 else each(_attribute, paths, owner)


def _item(key: Any, items: Any) -> Any:
    return items[key]


def _attribute(path: Any, owner: Any) -> Any:
    return _attribute(path[1:], getattr(owner, path[0])) if path else owner


def not_(value: Any, /) -> bool:
    return not value


def contains(items: Any, wanted: Any, /) -> bool:
    return wanted in items
