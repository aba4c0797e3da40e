"""How much can run at once on this machine."""

import contextlib
import os
from pathlib import Path

MAX_JOBS = 256
CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def searches_at_once(threads: int, is_timed: bool, memory_share: float) -> int:
    """How many searches fit, if each takes `memory_share` of the memory, and half of that is left alone.

    Each thread gets a core. A timed one gets two, as systems count each half of a shared core as one.
    """
    by_cores = cores() // (threads * (2 if is_timed else 1))
    return max(1, by_cores if by_cores * memory_share <= 0.5 else int(0.5 / memory_share))


def cores() -> int:
    """The processors that this process may use. A container's quota counts, since it shows them all."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, CPU_QUOTA.read_text().split())
        count = min(count, quota // period)
    return max(1, min(count, MAX_JOBS))
