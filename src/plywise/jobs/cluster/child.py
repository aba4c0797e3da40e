"""The program of a Dask worker's child. It reads a parcel and then items, and writes a reply to each item."""

import contextlib
import os
import pickle
import queue
import warnings
from typing import Any

from plywise.game import PlywiseError
from plywise.jobs.cluster import parcel
from plywise.jobs.serving import listen_for_the_end, serve


def main() -> None:
    """The standard streams are put aside first, so that a game's `print` cannot mix with replies."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    messages = queue.SimpleQueue[bytes]()

    def read_to_the_end() -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(incoming))

    def send(reply: bytes) -> None:
        pickle.dump(reply, outgoing)
        outgoing.flush()

    listen_for_the_end(read_to_the_end)
    warnings.simplefilter("always", UserWarning)  # The caller's own filters decide.
    serve(_opened(messages.get()), messages.get, send, parcel.dumps)


def _opened(packed: bytes) -> Any:
    """The work, or else something that fails every job with the reason."""
    try:
        return parcel.unpack(packed)
    except Exception as error:
        cause = str(error) if isinstance(error, PlywiseError) else f"{type(error).__name__}: {error}"

    def refuse(_: object) -> None:
        raise PlywiseError(f"a worker of the cluster cannot load the game: {cause}")

    return refuse


if __name__ == "__main__":
    main()
