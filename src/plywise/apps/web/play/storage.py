"""The file that tables are kept in. Whatever is wrong with it, games go on in memory until it is mended."""

import contextlib
import logging
import os
import sqlite3
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path
from typing import Any

from platformdirs import user_data_dir

from plywise.apps.web import caps
from plywise.apps.web.refusals import Refusal

VERSION = 1
"""The file's `user_version`. It goes up with any change in the columns or their JSON that would mislead an
earlier release, which then leaves the file alone."""
SCHEMA = """
CREATE TABLE IF NOT EXISTS tables (
    key TEXT PRIMARY KEY, revision INTEGER, changed REAL, is_begun INTEGER,
    home TEXT, game TEXT, settings TEXT, summary TEXT, sitting TEXT
)"""
"""`home` is that of the game's `Rules`. It and the columns after it are JSON."""
REPLACE = """
REPLACE INTO tables VALUES (:key, :revision, :changed, :is_begun, :home, :game, :settings, :summary, :sitting)
"""
MAKE_WAY = """
DELETE FROM tables WHERE key IN (
    SELECT key FROM tables WHERE is_begun = :is_begun AND key != :key
    ORDER BY changed DESC LIMIT -1 OFFSET :others
)"""
LOCK_SECONDS, RETRY_SECONDS = 30.0, 0.1
"""How long to wait for another program that is writing to the file, and how long once that has failed."""

Row = dict[str, Any]


def usual_file() -> Path:
    """The file in `$PLYWISE_DATA`, or else in the usual place for a user's data."""
    return Path(os.environ.get("PLYWISE_DATA") or user_data_dir("plywise", appauthor=False)) / "games.sqlite"


class Storage:
    """Rows by their keys. Several servers may share the file."""

    def __init__(self, file: Path) -> None:
        self._file, self._unsaved = file, dict[str, Row]()
        self.notes = list[str]()
        """What the person should know, while the file cannot be written."""

    def get(self, key: str) -> Row | None:
        """The row, if there is one."""
        return self._unsaved.get(key) or next(
            iter(self._read("SELECT * FROM tables WHERE key = ?", key)), None
        )

    def begun(self) -> list[Row]:
        """The rows of the games that somebody has begun, the latest first, perhaps without their moves."""
        try:
            stored = self._read(
                "SELECT key, changed, is_begun, home, game, summary FROM tables WHERE is_begun"
            )
        except Refusal:
            if not self._unsaved:
                raise
            stored = []
        rows = {row["key"]: row for row in stored} | self._unsaved
        return sorted((row for row in rows.values() if row["is_begun"]), key=lambda row: -row["changed"])

    def put(self, row: Row) -> None:
        """Add or replace a row."""
        self._unsaved[row["key"]] = row
        self.save()

    def save(self) -> None:
        """Write every row that is only in memory, if the file can now be written."""
        if not self._unsaved:
            return
        try:
            with self._opened() as store:
                for row in self._unsaved.values():
                    store.execute(REPLACE, row)
                    store.execute(MAKE_WAY, row | {"others": caps.TABLES - 1})
        except (OSError, sqlite3.Error) as error:
            notes = [f"Games will be lost when the server stops, as {self._file} cannot be used: {error}"]
            if notes != self.notes:
                logging.getLogger("plywise").warning(*notes)
            self.notes = notes
        else:
            self._unsaved, self.notes = {}, []

    def _read(self, query: str, *values: str) -> list[Row]:
        try:
            with self._opened() as store:
                return list(map(dict, store.execute(query, values)))
        except (OSError, sqlite3.Error) as error:
            message = f"the games in {self._file} cannot be read: {error}. New game still works"
            raise Refusal(message, HTTPStatus.SERVICE_UNAVAILABLE) from None

    @contextlib.contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """One transaction. The file is opened for each, since it may have been mended or replaced."""
        if not self._file.exists():
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.touch(0o600)
        patience = RETRY_SECONDS if self.notes else LOCK_SECONDS
        with contextlib.closing(sqlite3.connect(self._file, timeout=patience)) as store, store:
            (version,) = store.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise sqlite3.DatabaseError("a later release of Plywise wrote it")
            if not version:
                store.executescript(f"BEGIN IMMEDIATE; {SCHEMA}; PRAGMA user_version = {VERSION}; COMMIT")
            store.row_factory = sqlite3.Row
            yield store
