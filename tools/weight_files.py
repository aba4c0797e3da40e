"""Writes fitted weights into a game's source."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import numpy as np

OPENING = "WEIGHTS = {\n"


def save(module: ModuleType, names: Sequence[str], table: np.ndarray) -> None:
    """Replace the table at the end of a module, with a row for each name."""
    path, rows = Path(str(module.__file__)), zip(names, table.tolist(), strict=True)
    lines = "".join(f'    "{name}": {row},\n' for name, row in rows).replace("[", "(").replace("]", ")")
    path.write_text(f"{path.read_text().partition(OPENING)[0]}{OPENING}{lines}}}\n")
