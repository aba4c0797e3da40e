"""Functions that are lowered straight to instructions. The others are written in Python, in `library/`."""

from plywise.compiler.lowering.primitives import (
    builtin,
    chunks,
    classes,
    engine,
    support,
    tables,
    texts,
    vectors,
    walks,
)

__all__ = [
    "builtin",
    "chunks",
    "classes",
    "engine",
    "support",
    "tables",
    "texts",
    "vectors",
    "walks",
]
