"""`plywise uci`."""

import io
import os
import sys
from typing import cast

from plywise.cli import terminal
from plywise.game.text_files import stream_lines


def uci() -> None:
    """Play chess through an interface that speaks UCI."""
    from plywise.protocols.uci import Session

    commands = stream_lines(cast(io.BufferedIOBase, sys.stdin.buffer if sys.stdin else io.BytesIO()))
    if not Session(terminal.out().file).run(commands):
        os._exit(0)  # Python cannot shut down safely under a thread that is compiling.
    terminal.out().file.flush()  # It raises if the interface has gone, which then ends quietly.
