"""How much memory this process may use, and how much of it a search takes."""

import contextlib
import ctypes
import os
import sys
from pathlib import Path

CONTAINER_LIMITS = Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")
CHARGES_RESERVED = sys.platform == "win32"
"""Windows counts memory that is mapped and never touched. Other systems count only what is touched."""
RESERVED_MB = 512
"""What each thread of a search maps for its stack and its heap."""


def installed_megabytes() -> float:
    """The machine's memory, or the container's if that is less."""
    if sys.platform == "win32":
        kilobytes = ctypes.c_ulonglong()
        is_known = ctypes.windll.kernel32.GetPhysicallyInstalledSystemMemory(ctypes.byref(kilobytes))
        return kilobytes.value / (1 << 10) if is_known else float("inf")
    size = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    for limit in CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            size = min(size, int(limit.read_text()))
    return size / (1 << 20)


def memory_share(table_mb: float, threads: int) -> float:
    """The part of the memory that a process takes for its tables and its threads."""
    return (table_mb + CHARGES_RESERVED * threads * RESERVED_MB) / installed_megabytes()
