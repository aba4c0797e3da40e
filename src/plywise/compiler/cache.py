"""Compiled code on disk. The cache only ever saves time: whatever goes wrong with it, the game is compiled.

A file is a BLAKE2b checksum of its name and contents, one line of JSON, and an object file.
"""

import hashlib
import json
import os
import sys
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

SUFFIX = ".plywise-code"
CHECKSUM_BYTES = 32
MAX_FILES = 2000


def directory() -> Path:
    """`$PLYWISE_CACHE`, or else the usual place for a user's caches."""
    if chosen := os.environ.get("PLYWISE_CACHE"):
        return Path(chosen)
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return (Path(base) if base else Path.home() / ".cache") / "plywise"


def load(name: str) -> tuple[Any, bytes] | None:
    """What `save` was given, unless the file is absent or damaged."""
    try:
        path = directory() / (name + SUFFIX)
        data = path.read_bytes()
    except (OSError, RuntimeError):
        return None
    checksum, contents = data[:CHECKSUM_BYTES], data[CHECKSUM_BYTES:]
    if checksum != _checksum(name, contents):
        return None
    with suppress(OSError):
        path.touch()
    description, _, code = contents.partition(b"\n")
    return json.loads(description), code


def save(name: str, description: Any, code: bytes) -> None:
    """Write a file under another name and then rename it, so that no process ever reads half of one."""
    contents = json.dumps(description).encode() + b"\n" + code
    with suppress(OSError, RuntimeError):
        folder = directory()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = folder / f"draft-{uuid.uuid4().hex}{SUFFIX}"
        try:
            draft.write_bytes(_checksum(name, contents) + contents)
            draft.replace(folder / (name + SUFFIX))
        finally:
            draft.unlink(missing_ok=True)
        _prune(folder)


def _checksum(name: str, contents: bytes) -> bytes:
    return hashlib.blake2b(name.encode() + contents, digest_size=CHECKSUM_BYTES).digest()


def _prune(folder: Path) -> None:
    """Once there are too many files, drop the half that was used longest ago."""
    files = list(folder.glob("*" + SUFFIX))
    if len(files) > MAX_FILES:
        for path in sorted(files, key=lambda path: path.stat().st_mtime)[: len(files) // 2]:
            path.unlink(missing_ok=True)
