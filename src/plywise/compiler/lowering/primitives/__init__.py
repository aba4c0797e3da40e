"""Functions that are lowered straight to instructions. The others are written in Python, in `library/`."""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):  # Each adds its own to the registry.
    importlib.import_module(f"{__name__}.{_module.name}")
