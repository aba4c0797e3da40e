"""From a game and some entry points to an object file, and the description that `Program` needs to run it."""

import contextlib
from collections.abc import Iterator
from typing import Any

from plywise.compiler import backend
from plywise.compiler.layout import BOXED, GROWS, Image, Misfit
from plywise.compiler.lowering import module
from plywise.compiler.lowering.containers.stores import MAY_RESIZE
from plywise.compiler.native import PORTABLE
from plywise.compiler.outline import Census
from plywise.compiler.refusal import CompilerBug, Unsupported
from plywise.compiler.trials import Trials, resized_fields
from plywise.game import Game
from plywise.game.blame import place_of_member


def check_fields(position: Game, census: Census) -> None:
    """Refuse a position whose fields hold what compiled code cannot, whatever the rules are."""
    with _bugs_refused(position), module.facts_of(position, census, set(), Trials(position)):
        pass


def translate(
    position: Game, census: Census, entries: module.Entries, parameters: frozenset[str]
) -> tuple[dict[str, Any], bytes]:
    """Compile the entry points for positions like this one. Raises nothing but `Unsupported`."""
    with _bugs_refused(position):
        lowered = module.lower(position, census, entries, parameters)
        if MAY_RESIZE in (found := set(lowered.description["parameters"])):
            growing = {GROWS + name for name in resized_fields(position, lowered.description["fields"])}
            if not growing <= found:
                layout = {each for each in found if each.startswith((GROWS, BOXED))}
                lowered = module.lower(position, census, entries, parameters | growing | layout)
        try:
            Image(lowered.format).position(position, lowered.description["fields"])
        except Misfit as misfit:
            place = place_of_member(type(position), next(reversed(position.__anatomy__.fields)))
            reason = "a field mixes kinds of number that no one machine type holds"
            raise Unsupported(reason, "keep to one kind", place) from misfit
        if PORTABLE in parameters:
            return lowered.description | {"text": lowered.text}, backend.assemble(lowered.text, speed=0)
        return lowered.description, backend.assemble(lowered.text)


@contextlib.contextmanager
def _bugs_refused(position: Game) -> Iterator[None]:
    try:
        yield
    except Unsupported:
        raise
    except RecursionError:
        reason = "the rules are nested too deeply, or the position's objects form too long a chain"
        advice = "split long functions, and keep a chain of linked objects in a list"
        raise Unsupported(reason, advice, place_of_member(type(position), "play")) from None
    except Exception as error:
        raise CompilerBug(error, place_of_member(type(position), "play")) from error
