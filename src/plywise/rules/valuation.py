"""How the values of a game compare: what an even result is worth, and whether a win outranks an estimate.

Searches that negate values work in leads over an even result, which add up to 0 whatever the utilities do.
"""

import dataclasses
import math
from fractions import Fraction
from typing import Any

from plywise.compiler.fingerprint import fingerprint
from plywise.game import Game
from plywise.game.base import ends_naturally
from plywise.game.breaches import breach, brief
from plywise.game.draws import DRAW_HOOKS
from plywise.game.views import has_hidden_information
from plywise.rules import contract, traits
from plywise.rules.seeded_games import Evaluate
from plywise.rules.utility_range import possible_utilities
from plywise.rules.value_survey import Survey, is_win_or_lose, survey_of, survey_with, total_from

SUM_ADVICE = "Make them add up to the same in every finished game, draws included"
SHORT_OF_A_WIN = 0.99
"""An estimate that is brought inside the range of the utilities goes at most this share of the way out."""
SURE_DIGITS, LEAST_ROUNDED = 15, 1e-7
"""The digits that a float keeps, and the least number whose digits compiled code can round to so many."""


@dataclasses.dataclass(frozen=True)
class Squeeze:
    """Brings estimates between `least` and `most`, for the searches that average them with utilities."""

    least: float = -math.inf
    most: float = math.inf
    knee: float = 0.0
    """An estimate with this lead goes half way to a bound. With 0, only those beyond the bounds change."""


@dataclasses.dataclass(frozen=True)
class Valuation:
    """The rule for one root. By default the game is zero-sum, and a win outranks every estimate."""

    even: Any = 0
    """Each player's share of the sum of the utilities. A game that is drawn by rule is worth this."""
    even_estimate: Any = 0
    """The estimate that compares with a draw."""
    is_plain: bool = False
    """Whether `evaluate` estimates the utility, so that the two compare as plain numbers."""
    is_levelled: bool = False
    """Whether the estimates leave some of the sum out, as a running score does. The players get half each."""
    squeeze: Squeeze = Squeeze()
    unbalanced: tuple[Any, ...] | None = None
    """See `Survey`."""

    def check_balance(self, position: Game) -> None:
        """Refuse a game whose wins and losses have been seen not to add up, before it gets a false proof."""
        if self.unbalanced:
            values = f"{self.unbalanced[0]!r} for player 0 and {self.unbalanced[1]!r} for player 1"
            problem = f"utility() is not zero-sum: it gives {values} at the end of a random game"
            raise breach(position, "utility", f"{problem}. {SUM_ADVICE}, or set zero_sum = False")

    @property
    def is_off_centre(self) -> bool:
        """Whether leads differ from values."""
        return bool(self.even or self.even_estimate)

    def describe(self, position: Game) -> str:
        """The rule, in a few sentences."""
        total = f"The utilities add up to {float(self.even * position.players):g}. " if self.even else ""
        if not traits.has_evaluation(position):
            return total.strip()
        if self.is_plain:
            rule = "evaluate() estimates the utility, so the two compare as plain numbers"
        elif not (position.chance or has_hidden_information(position)):
            rule = "A win outranks every estimate"
        elif self.squeeze.knee:
            rule = "evaluate() is on another scale, so it is brought inside the range of the utilities"
        else:
            rule = "Estimates are averaged with the utilities as they are"
        return f"{total}{rule}. The class keyword estimates_utility={not self.is_plain} overrides that."

    def with_model(self, position: Game) -> "Valuation":
        """The rule where a model gives the estimates. Unless there are two opponents, they are utilities."""
        return self if traits.has_two_opponents(position) else Valuation(self.even, self.even, is_plain=True)

    def lead_of(self, position: Game, method: str, player: int) -> Any:
        """What `utility` or `evaluate` gives, as a lead. `runtime/compiled/rules.py` does the same."""
        own = contract.value_of(position, method, player)
        if not self.is_off_centre or (method == "evaluate" and not traits.has_evaluation(position)):
            return own
        if position.players == 2:
            return _share(own - contract.value_of(position, method, 1 - player), 2)
        return own - (self.even if method == "utility" else self.even_estimate)

    def bounds_of(self, position: Game, player: int) -> tuple[Any, Any]:
        """What the `bounds` hook gives, as leads."""
        least, most = contract.bounds_of(position, player)
        return least - self.even, most - self.even

    def utility_for(self, lead: Any) -> Any:
        """The utility that a lead stands for, without the error of rounding it twice."""
        if not self.even:
            return lead
        utility = lead + self.even
        if isinstance(utility, float) and LEAST_ROUNDED <= abs(utility) < 10.0**SURE_DIGITS:
            return round(utility, max(0, SURE_DIGITS - 1 - math.floor(math.log10(abs(utility)))))
        return utility

    def for_opponent(self, value: Any) -> Any:
        """What is left for the other of two players, in the type that it was given in if that holds it."""
        total = 2 * self.even
        return (int(total) if total == int(total) else total) - value if total else -value

    def levelled(self, own: Any, other: Any) -> Any:
        """One of two players' estimates, with half of what they leave out of the sum."""
        return own if contract.is_about(own, 2 * self.even - other) else self.even + _share(own - other, 2)

    def utility_of(self, position: Game, player: int) -> Any:
        """What a finished game is worth."""
        is_shared = self.even and _is_drawn_by_rule(position)
        return self.even if is_shared else contract.value_of(position, "utility", player)

    def value_of(self, position: Game, player: int) -> Any:
        """The utility or the estimate, in the game's own units. Between two opponents, its sum is checked."""
        method = "utility" if position.is_over() else "evaluate"
        if method == "evaluate" and not traits.has_evaluation(position):
            return self.even
        if method == "utility" and _is_drawn_by_rule(position):
            return self.even
        own = contract.value_of(position, method, player)
        if position.players != 2 or not position.zero_sum:
            return own
        other = contract.value_of(position, method, 1 - player)
        total = 2 * (self.even if method == "utility" else self.even_estimate)
        if contract.is_about(own, total - other):
            return own
        if method == "evaluate" and self.is_levelled:
            return self.levelled(own, other)
        values = f"{own!r} for player {player} and {other!r} for player {1 - player}"
        advice = SUM_ADVICE if method == "utility" else "Return one player's worth minus the other's"
        raise breach(
            position,
            method,
            f"{method}() is not zero-sum, nor is its sum constant: it gives {values} "
            f"in {brief(position)}. "
            f"{advice}, or set zero_sum = False",
        )


ZERO_SUM = Valuation()


def valuation_of(position: Game, rules: str | None = None, evaluate: Evaluate | None = None) -> Valuation:
    """The rule for searches of a position. `rules` is its fingerprint, and `evaluate` replaces the game's."""
    survey = (
        survey_with(position, evaluate) if evaluate else survey_of(position, rules or fingerprint(position))
    )
    declared = position.__anatomy__.estimates_utility
    has_estimates = evaluate or traits.has_evaluation(position)
    is_plain = survey.is_plain if declared is None else declared
    total, estimate_total = survey.total, survey.estimate_total
    if total and not survey.total_is_fixed and (found := total_from(position)) is not None:
        total = found
    for method, size in ("utility", total), ("evaluate", estimate_total or 0):
        if math.isinf(contract.nearest_float(size)):
            problem = f"what {method}() gives the players adds up to more than a float can hold"
            raise breach(position, method, f"{problem}. Take an even share from each, so that the sum is 0")
    is_levelled = bool(survey.total) and is_plain and estimate_total != 0
    even = _share(total, position.players)
    has_same_total = estimate_total and contract.is_about(estimate_total, survey.total)
    is_centred_alike = not has_estimates or is_levelled or has_same_total
    even_estimate = even if is_centred_alike else _share(estimate_total or 0, position.players)
    is_kept = is_plain or not has_estimates
    squeeze = Squeeze() if is_kept else _squeeze(survey, even, even_estimate != even or declared is False)
    return Valuation(even, even_estimate, is_plain, is_levelled, squeeze, survey.unbalanced)


def textbook_valuation(position: Game, evaluate: Evaluate | None, is_over: bool) -> Valuation:
    """As much of `valuation_of` as a textbook search needs for a finished game, or for an unfinished one.

    It runs the rules only if it has to, since students count the calls that a search makes.
    """
    has_estimates = evaluate is not None or traits.has_evaluation(position)
    if traits.is_averaged(position) and has_estimates and not position.__anatomy__.hooks & DRAW_HOOKS:
        return ZERO_SUM
    if is_win_or_lose(position, possible_utilities(position)):
        return Valuation(is_plain=bool(position.__anatomy__.estimates_utility))
    if not is_over and total_from(position) == 0:
        return ZERO_SUM
    return valuation_of(position, evaluate=evaluate)


def _is_drawn_by_rule(end: Game) -> bool:
    return bool(end.__anatomy__.hooks & DRAW_HOOKS) and not ends_naturally(end)


def _squeeze(survey: Survey, even: Any, is_other_scale: bool) -> Squeeze:
    if not (is_other_scale or survey.is_outside) or survey.loss == survey.win:
        return Squeeze(survey.least, survey.most)
    middle, reach = even + (survey.loss + survey.win) / 2, (survey.win - survey.loss) / 2 * SHORT_OF_A_WIN
    return Squeeze(middle - reach, middle + reach, survey.typical_estimate)


def _share(total: Any, players: int) -> Any:
    if isinstance(total, int) and total % players == 0:
        return total // players
    return Fraction(total, players) if isinstance(total, int) and abs(total) >= 1 << 53 else total / players
