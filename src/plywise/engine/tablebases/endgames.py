"""`Endgames`: the tables that a user builds, saves, loads and probes."""

import dataclasses
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any

from plywise.compiler.fingerprint import fingerprint
from plywise.engine import kinds, root
from plywise.engine.limits import Limits
from plywise.engine.result import Result, result_of
from plywise.engine.running.crew import Crew
from plywise.engine.running.fallback import run_job
from plywise.engine.running.kernel import LONGEST_LINE, Kernel, Runner
from plywise.engine.tablebases import checks, files
from plywise.engine.tablebases.loan import Loan
from plywise.engine.tablebases.probing import look_up_root, trace_root
from plywise.engine.tablebases.records import ABSENT
from plywise.engine.tablebases.sources import Source, Tables, parts_of
from plywise.engine.tablebases.table import EndgameTable
from plywise.game import Game, SettingError
from plywise.game.stored_files import FilePath


class Endgames:
    """Endgame tables of one game. `plywise.build_endgames` and `Endgames.load` make them."""

    tables: Tables
    """The one that was asked for, and then those that it depends on."""

    def __init__(self, tables: Iterable[EndgameTable], heading: dict[str, Any], rules: str) -> None:
        distinct: dict[Hashable, EndgameTable] = {}
        for table in tables:
            material = table._contents.material
            distinct.setdefault(table if material is None else material, table)
        self.tables, self._heading, self._verified = tuple(distinct.values()), heading, {rules}

    @classmethod
    def load(cls, source: Source, position: Game, *, interpreted: bool = False) -> "Endgames":
        """The tables of a file, of a folder or of a list of such. `position` is any of their game's."""
        kinds.require(position, "an endgame table")
        heading, rules = files.heading_for(position), fingerprint(position)

        def tables_in(part: "Path | Endgames") -> Sequence[EndgameTable]:
            if isinstance(part, Endgames):
                return part._tables_for(position, rules, interpreted)
            tables = files.read(part, heading)
            checks.verify(tables, position, str(part), interpreted)
            return tables

        if not (parts := parts_of(source)):
            raise SettingError("the list of endgame tables is empty")
        return cls((table for part in parts for table in tables_in(part)), heading, rules)

    def save(self, path: FilePath) -> None:
        """Write all the tables to one file."""
        files.write(path, self._heading, self.tables)

    def probe(self, position: Game, *, interpreted: bool = False) -> Result | None:
        """What the tables say of a position, with a line of perfect play, or None if they do not have it.

        A win is not `proven` if the draw clock or a repetition of the game's past might come first.
        """
        kinds.require(position, "an endgame table")
        tables = self._tables_for(position, fingerprint(position), interpreted)
        return probed(tables, position, interpreted)

    def __repr__(self) -> str:
        return f"<Endgames of {self._heading['game']}: {', '.join(table.name for table in self.tables)}>"

    def _tables_for(self, position: Game, rules: str, interpreted: bool) -> Tables:
        if rules not in self._verified:
            built_for, heading = self._heading["game"], files.heading_for(position)
            if heading["identity"] != self._heading["identity"]:
                other = " with other rules or settings" if built_for == heading["game"] else ""
                raise SettingError(
                    f"the endgame tables are for {built_for}{other or ', not ' + heading['game']}"
                )
            checks.verify(self.tables, position, "an endgame table", interpreted)
            self._verified.add(rules)
        return self.tables


def probed(tables: Tables, position: Game, interpreted: bool) -> Result | None:
    """`Endgames.probe`, for tables that are known to fit the game."""

    def job(kernel: Kernel) -> Result | None:
        runner, crew = Runner(kernel), Crew(Limits())
        if position.is_over():
            return result_of(kernel, [], position, crew, depth=0, proven=True)
        loan = Loan(runner, tables)
        loan.prepare()
        runner.call(look_up_root)
        if runner.worker.total == ABSENT:
            return None
        is_draw, proven = runner.score() == 0, bool(runner.worker.settled)
        root.recall_past(runner, position)
        runner.worker.depth = LONGEST_LINE
        crew.call(runner, trace_root)
        line, end = runner.replay(runner.words("line", runner.worker.line_length))
        result = result_of(kernel, line, end, crew, depth=len(line), proven=proven)
        return (
            dataclasses.replace(result, value=kernel.valuation.even) if is_draw and result._lead else result
        )

    return run_job(position, checks.ENTRIES, job, calls=checks.CALLS, interpreted=interpreted)
