"""Writes every file that a command or a call puts out."""

import os
import uuid
from pathlib import Path

from plywise.game.errors import SettingError
from plywise.game.stored_files import FilePath


def check_writable(path: FilePath) -> None:
    """Refuse a place where no file can be made, before any work is spent on its contents."""
    target = Path(path)
    if target.is_dir():
        raise SettingError(f"cannot write {path}: it is a folder")
    if not target.parent.is_dir():
        raise SettingError(f"cannot write {path}: there is no folder {target.parent}")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise SettingError(f"cannot write {path}: permission denied")


def write_atomically(path: FilePath, contents: str | bytes) -> None:
    """Write under another name and then rename, so that the file is either as it was or complete."""
    check_writable(path)
    target = Path(path).resolve()
    data = contents.encode() if isinstance(contents, str) else contents
    draft = target.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        if target.exists() and not target.is_file():  # Renaming would replace a device or a pipe.
            target.write_bytes(data)
            return
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise SettingError(f"cannot write {path}: {error.strerror}") from None
