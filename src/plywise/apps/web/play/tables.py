"""Every game that has been played, in a file that outlasts the server. It holds what is hidden too."""

import dataclasses
import json
import secrets
import time
from http import HTTPStatus
from pathlib import Path
from typing import Any

from plywise.apps.web.menu import Menu
from plywise.apps.web.play.sitting import Shown, Sitting
from plywise.apps.web.play.storage import Row, Storage
from plywise.apps.web.refusals import Refusal
from plywise.game import CHANCE

LAST_MOVES = 6


@dataclasses.dataclass(frozen=True)
class Table:
    """A game on the server. `revision` counts its changes, so that a stale request changes nothing."""

    sitting: Sitting
    key: str = dataclasses.field(default_factory=lambda: secrets.token_urlsafe(16))
    revision: int = 0
    summary: dict[str, Any] = dataclasses.field(default_factory=dict)
    """What the list of earlier games says of it. It is empty until it is stored."""

    def check(self, revision: int) -> None:
        """Refuse what was meant for another position."""
        if revision != self.revision:
            raise Refusal("the game has moved on since this was asked", HTTPStatus.CONFLICT)


class Tables:
    """The stored tables of the games on a menu."""

    def __init__(self, menu: Menu, file: Path) -> None:
        self._menu, self._storage = menu, Storage(file)

    def close(self) -> None:
        """Try once more to store what is only in memory."""
        self._storage.save()

    def find(self, key: str) -> Table:
        """The one that a page asks for. Once begun, it keeps its settings, whatever the server's are now."""
        row = self._storage.get(key)
        if row is None or not self._is_offered(row):
            raise Refusal("this server does not have that game", HTTPStatus.NOT_FOUND)
        rules = self._menu.rules(json.loads(row["game"]))
        if row["is_begun"]:
            rules = dataclasses.replace(rules, settings=tuple(json.loads(row["settings"])))
        sitting = Sitting.restored(rules, json.loads(row["sitting"]))
        return Table(sitting, key, row["revision"], json.loads(row["summary"]))

    def accept(self, table: Table, shown: Shown) -> dict[str, Any]:
        """Keep what a worker made of a table, and return its view. No game ever replaces another."""
        sitting, left = shown.sitting, None
        if sitting.seed != table.sitting.seed:
            table = Table(sitting)
        elif table.summary:
            self.find(table.key).check(table.revision)
        if shown.has_branched and table.summary:
            self._put(left := Table(table.sitting, summary=table.summary | {"isBegun": True}))
        if sitting != table.sitting or not table.summary:
            table = Table(sitting, table.key, table.revision + 1, _summary_of(shown, table.summary))
            self._put(table)
        facts = {"game": sitting.rules.key, "table": table.key, "revision": table.revision}
        facts |= {"isBegun": table.summary["isBegun"], "left": left and left.key}
        return shown.view | facts | {"notes": [*shown.view["notes"], *self._notes_on(sitting)]}

    def listed(self) -> list[dict[str, Any]]:
        """The games that somebody has begun, the latest first."""
        return [
            json.loads(row["summary"]) | {"table": row["key"], "changed": row["changed"]}
            for row in self._storage.begun()
            if self._is_offered(row)
        ]

    def _is_offered(self, row: Row) -> bool:
        game = json.loads(row["game"])
        return game in self._menu and self._menu.rules(game).home == json.loads(row["home"])

    def _put(self, table: Table) -> None:
        rules = table.sitting.rules
        row = {"key": table.key, "revision": table.revision, "changed": time.time()}
        parts = {"home": rules.home, "game": rules.key, "settings": rules.settings}
        texts = parts | {"summary": table.summary, "sitting": table.sitting.stored()}
        row |= {name: json.dumps(value) for name, value in texts.items()}
        self._storage.put(row | {"is_begun": table.summary["isBegun"]})

    def _notes_on(self, sitting: Sitting) -> list[str]:
        if (settings := sitting.rules.settings) == self._menu.rules(sitting.rules.key).settings:
            return self._storage.notes
        began = " ".join(settings) or "the usual settings"
        kept = f"This game keeps what it began with: {began}. New game has the server's."
        return [*self._storage.notes, kept]


def _summary_of(shown: Shown, earlier: dict[str, Any]) -> dict[str, Any]:
    """It is made from the view, so it shows nothing that is hidden."""
    view, seat = shown.view, shown.sitting.seat
    moves = [entry for entry in view["history"] if entry["player"] != CHANCE]
    has_moved = any(seat in (None, entry["player"]) for entry in moves)
    return {
        "isBegun": bool(earlier.get("isBegun") or has_moved or shown.sitting.origin),
        "game": shown.sitting.rules.key,
        "title": shown.sitting.rules.title,
        "side": None if seat is None else view["sides"][seat],
        "moves": len(moves),
        "last": [entry["label"] for entry in moves[-LAST_MOVES:]],
        "isOver": view["outcome"] is not None,
    }
