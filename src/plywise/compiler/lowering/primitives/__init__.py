"""Functions that are lowered straight to instructions. The others are written in Python, in `library/`."""

from plywise.compiler.lowering.primitives import (
    builtin,
    classes,
    engine,
    support,
    tables,
    texts,
    vectors,
    walks,
)
from plywise.compiler.lowering.primitives.registry import PRIMITIVES

__all__ = ["PRIMITIVES", "builtin", "classes", "engine", "support", "tables", "texts", "vectors", "walks"]
