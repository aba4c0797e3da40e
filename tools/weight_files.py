"""Writes fitted weights into a game's source."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from types import ModuleType

import numpy as np

OPENING = "WEIGHTS = {\n"


def _as_tuples(value: object) -> object:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


def save(module: ModuleType, names: Sequence[str], table: Iterable[np.ndarray]) -> None:
    """Replace the table at the end of a module, with a row for each name."""
    path, rows = Path(str(module.__file__)), zip(names, table, strict=True)
    lines = "".join(f'    "{name}": {_as_tuples(row.tolist())},\n' for name, row in rows)
    path.write_text(f"{path.read_text().partition(OPENING)[0]}{OPENING}{lines}}}\n")
