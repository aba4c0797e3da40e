"""Runs the rules for the sake of a picture, in ways that their user does not notice."""

import contextlib
import io
import logging
import random
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    """The rules print and log nothing meanwhile, and `input` finds nothing to read."""
    streams, level = (sys.stdin, sys.stdout, sys.stderr), logging.root.manager.disable
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), io.StringIO(), io.StringIO()
    logging.disable()
    try:
        yield
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams
        logging.disable(level)


@contextlib.contextmanager
def seeded() -> Iterator[None]:
    """The global generators start from 0, and afterwards go on as if nothing had drawn from them."""
    with contextlib.ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        random.seed(0)
        if generator := sys.modules.get("numpy.random"):
            stack.callback(generator.set_state, generator.get_state())
            generator.seed(0)
        yield
