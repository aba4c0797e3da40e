"""`export`: it checks what is asked, has the program compiled and tried out, and writes the files."""

import base64
import gzip
import importlib
import json
import re
import warnings
from pathlib import Path

from plywise.compiler.lowering.core.inference import EXACT_NUMBERS
from plywise.compiler.native import PORTABLE
from plywise.compiler.refusal import Unsupported
from plywise.engine.knowledge import BookChoice
from plywise.engine.standalone import standalone
from plywise.exporting import trials
from plywise.exporting.compiled import entries
from plywise.exporting.compiled.session import TEXT_BYTES, Session
from plywise.exporting.linking import glue, link
from plywise.exporting.stage import Stage
from plywise.exporting.targets import WEBASSEMBLY, Target, target_for
from plywise.formats import outputs
from plywise.formats.stored_files import FilePath
from plywise.game import Game, InterpretedWarning, UnsupportedGameError
from plywise.game.blame import place_of_member, placed
from plywise.game.extras import needing_extra
from plywise.learning.choice import ModelChoice
from plywise.runtime.fallback import run_job
from plywise.runtime.kernel import CACHE_LINE, Kernel
from plywise.searches.core.compiled.repetition import report_key
from plywise.searches.standalone.player import Standalone

PARAMETERS = frozenset({PORTABLE, EXACT_NUMBERS})
"""The text of a number demands the second, and would have the program lowered again to get it."""
MARK = b"exported by Plywise"
EXPORT = outputs.Kind("an export of Plywise", lambda file: MARK in file.read_bytes())


def export(
    position: Game,
    out: FilePath,
    *,
    target: str | None = None,
    model: ModelChoice = None,
    book: BookChoice = None,
) -> list[Path]:
    """Write a player that needs no Python, whose games start at `position`, and return the files' paths.

    The suffix of `out` says what it is. `.mjs` is a JavaScript module, with its TypeScript types beside it.
    `.so`, `.dll` and `.dylib` are shared libraries, with a C header. `target` names a library's system, such
    as `aarch64-linux`. `model` and `book` are those of `search`, and are carried inside.

    It needs the `export` extra. A game that cannot be exported raises `UnsupportedGameError`.
    """
    out = Path(out)
    system = target_for(out.suffix, target)
    beside = out.with_suffix(".d.mts" if system is WEBASSEMBLY else ".h")
    for path in out, beside:
        outputs.check(path, EXPORT)
    with needing_extra("export", "an export"):
        importlib.import_module("ziglang")
    with warnings.catch_warnings(action="ignore", category=InterpretedWarning):  # Its cause is refused next.
        plan = standalone(position, model=model, book=book)
    stage = _compiled(plan)
    title = f"A player of {type(position).__name__}"
    player, declarations = (
        _module(stage, title) if system is WEBASSEMBLY else _library(stage, system, out, title)
    )
    outputs.write(out, EXPORT, player)
    outputs.write(beside, EXPORT, declarations)
    return [out, beside]


def _compiled(plan: Standalone) -> Stage:
    def job(kernel: Kernel) -> Stage:
        trials.try_out(plan, kernel)
        if kernel.program.has_arena:  # Later games may hold more objects than these did.
            kernel.position_bytes = 2 * kernel.position_bytes + CACHE_LINE
        return Stage(plan, kernel)

    try:
        return run_job(
            plan.root,
            list(dict.fromkeys([*plan.entries, report_key, entries.show, entries.pose, entries.tell])),
            job,
            interpreted=False,
            calls=plan.calls,
            parameters=plan.parameters | PARAMETERS,
            inputs=plan.inputs,
            must_compile=True,
        )
    except Unsupported as refusal:
        game = type(plan.root)
        advice = f" To compile it, {refusal.advice}." if refusal.advice else ""
        message = f"{game.__name__} cannot be exported: {refusal.reason}.{advice}"
        raise placed(UnsupportedGameError, refusal.place or place_of_member(game, "play"), message) from None


def _module(stage: Stage, title: str) -> tuple[str, str]:
    packed = gzip.compress(link(stage, WEBASSEMBLY, "player", "player.wasm"), mtime=0)
    fields = json.dumps({name: getattr(Session, name).offset for name in Session.kinds})
    values = {"FIELDS": fields, "TEXT_BYTES": TEXT_BYTES, "WASM": base64.b64encode(packed).decode()}
    return glue("module.js", TITLE=title, **values), glue("module.d.ts", TITLE=title)


def _library(stage: Stage, target: Target, out: Path, title: str) -> tuple[bytes, str]:
    name = _name_of(out)
    return link(stage, target, name, out.name), glue("library.h", TITLE=title, NAME=name)


def _name_of(out: Path) -> str:
    """What the names of a library's functions start with: `nim` for `libnim.so`."""
    name = re.sub(r"\W", "_", out.stem.removeprefix("lib"), flags=re.ASCII)
    return name if name[:1].isalpha() else f"game_{name}"
