"""One of the engine's programs, ready for one root."""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, cast

from plywise.compiler.fingerprint import fingerprint
from plywise.compiler.native import READS, most_derived
from plywise.compiler.program import EntryPoint, program_for
from plywise.compiler.refusal import Unsupported
from plywise.game import Game
from plywise.game.blame import place_of_member
from plywise.game.draws import DRAW_HOOKS
from plywise.rules.traits import is_averaged
from plywise.rules.utility_range import best_utility, utility_span
from plywise.rules.valuation import ZERO_SUM, valuation_of
from plywise.runtime.compiled.amounts import MODELLED_OPPONENTS
from plywise.runtime.compiled.listing import list_root
from plywise.runtime.compiled.rules import OFF_CENTRE_VALUES, STALE_KEY, rehearse
from plywise.runtime.compiled.score import INTERPRETED_RULES, WIDE_SCORES
from plywise.runtime.compiled.stand_in import StandIn
from plywise.runtime.compiled.worker import Worker
from plywise.runtime.model_inputs import ModelInputs
from plywise.runtime.scale import Scale

if TYPE_CHECKING:
    from plywise.compiler.calls.function_call import FunctionCall

LEAST_ARENA, FIRST_ARENA, MOST_ARENA = 1 << 10, 16 << 10, 1 << 20
CACHE_LINE = 64


class Kernel:
    """Compiled rules, or interpreted ones behind the stand-in. Compiling may raise `Unsupported`."""

    def __init__(
        self,
        root: Game,
        rules: str,
        entries: Sequence[EntryPoint],
        parameters: frozenset[str],
        compiled: bool,
        inputs: ModelInputs | None = None,
        call: "FunctionCall | None" = None,
    ) -> None:
        """With `inputs`, the program evaluates by a model that has them. With `call`, it makes that call."""
        self.root, self.rules, self.compiled, self.inputs = root, rules, compiled, inputs
        self.is_averaged = is_averaged(root)
        self.worker_kind = most_derived(Worker, tuple(entries))
        self.valuation = ZERO_SUM if call else valuation_of(root, rules)
        if inputs is not None:
            self.valuation = self.valuation.with_model(root)
        if compiled and self.valuation.is_off_centre:
            parameters |= {OFF_CENTRE_VALUES}
        if "key" in root.__anatomy__.stale:
            parameters |= {STALE_KEY}
        if root.__anatomy__.policies:
            parameters |= {MODELLED_OPPONENTS}
        if inputs is not None:
            parameters |= {each for each in inputs.parameters if compiled or not each.startswith(READS)}
        if compiled:
            self.program, self.census = program_for(
                root, rules, [*entries, list_root, rehearse], parameters, call
            )
        else:
            parameters |= {WIDE_SCORES, INTERPRETED_RULES}
            self.program, self.census = program_for(StandIn(), _stand_in_rules(), entries, parameters)
        self.scale = Scale(WIDE_SCORES in self.program.parameters)
        self.position_bytes = self.program.position_bytes
        if self.program.has_arena:
            image = self.program.image(self.census)
            image.position(root, self.program.fields)
            self._arena = max(self.program.arena_bytes, min(LEAST_ARENA + 3 * len(image.data), FIRST_ARENA))
            # An odd number of cache lines uses all of the cache's sets.
            self.position_bytes = ((self.position_bytes + self._arena) // CACHE_LINE | 1) * CACHE_LINE

    def enlarge_arena(self) -> None:
        """Give the next kernel of this program more room for a position's objects."""
        if self._arena >= MOST_ARENA:
            raise self.refusal(f"the objects that change in a position take over {MOST_ARENA >> 20} MB")
        self.program.arena_bytes = min(4 * self._arena, MOST_ARENA)

    def refusal(self, reason: str, method: str = "play", advice: str = "") -> Unsupported:
        """The error that has the job run again interpreted."""
        return Unsupported(reason, advice, place_of_member(type(self.root), method))

    @functools.cached_property
    def best_utility(self) -> float:
        """No finished game gives either player a greater lead than this."""
        return cast(float, self._found("best", lambda: best_utility(self.root, self.valuation.even)))

    @property
    def utility_span(self) -> tuple[float, float]:
        """The least and the most utility that the game's source allows, or that a draw by rule gives."""
        least, most = cast(tuple[float, float], self._found("span", lambda: utility_span(self.root)))
        if self.root.__anatomy__.hooks & DRAW_HOOKS:
            return min(least, self.valuation.even), max(most, self.valuation.even)
        return least, most

    def _found(self, name: str, find: Callable[[], object]) -> object:
        known = _about_rules(self.rules)
        return known[name] if name in known else known.setdefault(name, find())


@functools.lru_cache(maxsize=256)
def _about_rules(rules: str) -> dict[str, object]:
    """What has been read from the source of the rules that have this fingerprint."""
    return {}


@functools.cache
def _stand_in_rules() -> str:
    return fingerprint(StandIn())
