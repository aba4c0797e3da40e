"""From a game and some entry points to an object file, and the description that `Program` needs to run it."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from plywise.compiler import backend
from plywise.compiler.layout import Misfit, encode
from plywise.compiler.lowering import memory, module, structs
from plywise.compiler.lowering.context import Facts
from plywise.compiler.lowering.lists import grows
from plywise.compiler.lowering.stores import MAY_RESIZE
from plywise.compiler.refusal import CompilerBug, Unsupported
from plywise.compiler.resizing import resized_fields
from plywise.compiler.syntax.source import place_of_member
from plywise.game import Game


def check_fields(position: Game) -> None:
    """Refuse a position whose fields hold what compiled code cannot, whatever the rules are."""
    with _bugs_refused(position):
        structs.position_struct(Facts(set()), position)


def translate(
    position: Game, entries: Sequence[Callable[..., Any]], parameters: frozenset[str]
) -> tuple[dict[str, Any], bytes]:
    """Compile the entry points for positions like this one. Raises nothing but `Unsupported`."""
    with _bugs_refused(position):
        lowered = module.lower(position, entries, parameters)
        if MAY_RESIZE in lowered.parameters:
            growing = set(map(grows, resized_fields(position)))
            if not growing <= lowered.parameters:
                lowered = module.lower(position, entries, parameters | growing)
        fields = {name: structs.layout_of(kind) for name, kind in lowered.position.fields.items()}
        try:
            encode(position, fields)
        except Misfit as misfit:
            raise structs.misfit(position) from misfit
        description = {
            "entries": [entry.__name__ for entry in entries],
            "parameters": sorted(lowered.parameters),
            "calls_python": lowered.calls_python,
            "faults": [dataclasses.astuple(fault) for fault in lowered.faults],
            "fields": fields,
            "position_bytes": memory.size_of(lowered.position),
        }
        return description, backend.assemble(lowered.text)


@contextlib.contextmanager
def _bugs_refused(position: Game) -> Iterator[None]:
    try:
        yield
    except Unsupported:
        raise
    except Exception as error:
        raise CompilerBug(error, place_of_member(type(position), "play")) from error
