"""The program of a Dask worker's child. It reads a parcel and then items.

To each item it writes a `Reply`, or else the text of why it cannot open the parcel.
"""

import contextlib
import os
import pickle
import queue
import warnings

from plywise.game import PlywiseError
from plywise.jobs import parcel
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
    try:
        work = parcel.unpack(messages.get())
    except Exception as error:
        cause = str(error) if isinstance(error, PlywiseError) else f"{type(error).__name__}: {error}"
        while True:
            messages.get()
            send(pickle.dumps(cause))
    serve(work, messages.get, send, parcel.dumps)


if __name__ == "__main__":
    main()
