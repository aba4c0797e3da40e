"""How soon the first move comes, how well the clock is kept, and whether memory stays flat."""

import functools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator

import plywise
from benchmarks.common import ROOT, Row, duration, timed
from examples.four_in_a_row import FourInARow
from examples.kalah import Kalah

MEMORY = """
import re, sys, plywise
from examples.kalah import Kalah
plywise.search(Kalah(), time=float(sys.argv[1]))
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) >> 10)
"""
"""Linux's own count. `getrusage` would give the peak of the process that started this one."""


def run(quick: bool) -> Iterator[Row]:
    for game in ("examples/kalah.py", "examples/four_in_a_row.py", "connect4", "chess"):
        with tempfile.TemporaryDirectory() as cache:
            command = functools.partial(python, "-m", "plywise", "best", game, "--depth", "6", cache=cache)
            (_, cold), (_, warm) = timed(command), timed(command)
        yield Row(
            f"`plywise best {game} --depth 6`: empty cache, then again", f"{duration(cold)}, {duration(warm)}"
        )
    calls = 3 if quick else 50
    for how, way in (
        ("compiled", {}),
        ("two threads", {"threads": 2}),
        ("interpreted", {"interpreted": True}),
    ):
        times = []
        for root in (Kalah(), FourInARow()):
            plywise.search(root, depth=1, **way)
            times += [
                timed(functools.partial(plywise.search, root, time=0.1, **way))[1] for _ in range(calls)
            ]
        yield Row(f"the slowest of {len(times)} calls with `time=0.1`, {how}", duration(max(times)))
    lengths = ("0.1", "0.5") if quick else ("1", "10", "60")
    peaks = [python("-c", MEMORY, seconds).strip() for seconds in lengths]
    yield Row(
        f"peak memory in searches of {', '.join(lengths)} s, with a 64 MB table", f"{', '.join(peaks)} MB"
    )


def python(*arguments: str, cache: str | None = None) -> str:
    """What a new Python process prints."""
    environment = os.environ | ({"PLYWISE_CACHE": cache} if cache else {})
    return subprocess.check_output([sys.executable, *arguments], cwd=ROOT, env=environment, text=True)
