"""The optional packages, and what to tell someone who lacks one."""

import contextlib
import shlex
import sys
from collections.abc import Iterator
from importlib.util import find_spec

from plywise.game.errors import PlywiseError

PACKAGES = {
    "chess": "python-chess",
    "cluster": "Dask",
    "export": "the linker of ziglang",
    "plot": "matplotlib",
    "train": "PyTorch",
    "web": "FastAPI and uvicorn",
}
"""What each extra installs."""


@contextlib.contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """For a block that imports an extra's packages. `purpose`, such as "a plot", is what needs them."""
    try:
        yield
    except ImportError:
        raise PlywiseError(f"{purpose} needs {PACKAGES[extra]}. Run: {command_for(extra)}") from None


def command_for(extra: str) -> str:
    """What installs an extra. The installer keeps the copy of Plywise that it finds, wherever that came from.

    An environment without pip is taken to be uv's. Windows's two shells agree only on double quotes.
    """
    python, package = shlex.quote(sys.executable), f"'plywise[{extra}]'"
    if sys.platform == "win32":
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        package = package.replace("'", '"')
    if find_spec("pip") is None:
        return f"uv pip install --python {python} {package}"
    return f"{python} -m pip install {package}"
