"""The optional packages, and what to tell someone who lacks one."""

import contextlib
import shlex
import sys
from collections.abc import Iterator

from plywise.game.errors import PlywiseError

PACKAGES = {
    "chess": "python-chess",
    "cluster": "Dask",
    "plot": "matplotlib",
    "train": "PyTorch",
    "web": "FastAPI and uvicorn",
}
"""What each extra installs."""


@contextlib.contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """For a block that imports an extra's packages. `purpose`, such as "a plot", is what needs them.

    The command is right however Plywise was installed: pip keeps the copy that it finds, and adds the extra.
    """
    try:
        yield
    except ImportError:
        command = f"{shlex.quote(sys.executable)} -m pip install 'plywise[{extra}]'"
        raise PlywiseError(f"{purpose} needs {PACKAGES[extra]}. Run: {command}") from None
