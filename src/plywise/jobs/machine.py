"""How much can run at once on this machine."""

import contextlib
import os
from pathlib import Path

MAX_JOBS = 256
CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def cores() -> int:
    """The processors that this process may use. A container's quota counts, since it shows them all."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, CPU_QUOTA.read_text().split())
        count = min(count, quota // period)
    return max(1, min(count, MAX_JOBS))
