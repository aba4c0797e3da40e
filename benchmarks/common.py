"""What the benchmarks share."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared" / "data"

Answer = TypeVar("Answer")


class Unavailable(Exception):
    """A benchmark's data or peer is not on this machine."""


class Row(NamedTuple):
    """One line of the table."""

    what: str
    ours: str
    peer: str = ""
    ratio: str = ""


def data(relative: str) -> Path:
    """A file of public data, which lies beside the checkout."""
    if not (DATA / relative).exists():
        raise Unavailable(f"{DATA / relative} is absent")
    return DATA / relative


def program(name: str) -> str:
    """An outside engine. Debian keeps them in a folder that may not be on the path."""
    if found := shutil.which(name) or shutil.which(name, path="/usr/games"):
        return found
    raise Unavailable(f"{name} is not installed")


def timed(work: Callable[[], Answer], runs: int = 1) -> tuple[Answer, float]:
    """The result of `work`, and the fewest seconds that it took by the wall clock."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        answer = work()
        seconds.append(time.perf_counter() - start)
    return answer, min(seconds)


def race(what: str, ours: float, peer_name: str, peers: float) -> Row:
    """The row for the same work done by both sides."""
    verdict = f"{peers / ours:.3g}x as fast" if peers / ours < 1000 else f"{peers / ours:,.0f}x as fast"
    return Row(what, duration(ours), f"{peer_name}: {duration(peers)}", verdict)


def duration(seconds: float) -> str:
    """A time to three figures."""
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def agree(what: str, *answers: object) -> None:
    """A fast wrong answer is no result."""
    if any(answer != answers[0] for answer in answers):
        raise AssertionError(f"the answers for {what} differ: {answers}")
