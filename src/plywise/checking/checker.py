"""Plays the random games, and runs every check on their positions."""

import contextlib
import random
from time import monotonic

from plywise.checking import drawing, notation, partition
from plywise.checking.comparison import Comparison
from plywise.checking.endgames import Materials
from plywise.checking.facts import Facts, examine
from plywise.checking.hooks import Promises
from plywise.checking.learning import Learning
from plywise.checking.report import Flaw, Report, Trail
from plywise.checking.state import place_of_method
from plywise.checking.surroundings import Surroundings
from plywise.compiler.refusal import Unsupported
from plywise.game import CHANCE, Game, LimitError
from plywise.game.base import copy_position, private_copy, start_of
from plywise.game.quantities import check_amount, check_count
from plywise.game.views import check_view, has_hidden_information
from plywise.rules import traits
from plywise.rules.seeded_games import seeded
from plywise.rules.valuation import valuation_of
from plywise.runtime.compiled.worker import MAX_PLY
from plywise.runtime.watchdog import watching
from plywise.searches.hidden.cfr import buckets
from plywise.searches.hidden.cfr.driver import SMALL
from plywise.searches.hidden.cfr.public_tree import PublicTree
from plywise.searches.hidden.checks import problems

ENDLESS_GAMES = 3
"""After this many games that do not end, more would show little."""
BUCKETED_DECISIONS, PUBLIC_GAMES = 1000, 200
MOST_HIDDEN_CHECKS = 40
"""The hooks for hidden information are checked in only so many positions, since that is costly."""
UNRELIABLE = ("shared state", " varies", " changes the position")
"""After a flaw whose kind ends like this, compiled answers cannot be judged by Python's."""


class Checker:
    """One check of a game. Another thread may read the totals in `report` while it runs."""

    def __init__(self, start: Game, *, games: int = 100, time: float = 15, seed: int = 0) -> None:
        traits.traits_of(start)
        check_count("games", games, least=1)
        check_amount("time", time, "seconds")
        self.report = Report()
        self._start, self._games, self._time, self._seed = private_copy(start), games, time, seed
        self._choices = random.Random(seed)
        self._valuation = valuation_of(self._start)
        self.report.values = self._valuation.describe(start)
        self._surroundings, self._promises = Surroundings(type(start)), Promises(start, self._valuation)
        self._learning, self._materials = Learning(), Materials()
        self._comparison: Comparison | None = None
        self._proofs: partition.Proofs | None = None
        self._movers: set[int] = set()
        self._endless, self._hidden_checks, self._deadline = 0, 0, 0.0

    def run(self) -> Report:
        """Play until the games or the time run out. Compiling is not timed."""
        with watching(0):
            self._compile()
        self._deadline = monotonic() + self._time
        with seeded(self._seed), watching(0):
            self._learning.check_start(Trail([self._start]), self.report)
            self._materials.check_start(Trail([self._start]), self.report, random.Random(self._seed))
            while self.report.games < self._games and self._endless < ENDLESS_GAMES:
                self.report.games += 1
                self._play_game()
                if monotonic() > self._deadline:
                    break
        if len(self._movers) == 1 < self._start.players and self.report.positions > 2 * self.report.games:
            message = f"only player {min(self._movers)} ever moved: play() has to set self.turn"
            self.report.add(Flaw("one mover", message, is_note=True))
        return self.report

    def _compile(self) -> None:
        if self._start.__anatomy__.interpreted:
            return
        try:
            self._comparison = Comparison(self._start)
        except Unsupported as refusal:
            advice = f" To compile it, {refusal.advice}." if refusal.advice else ""
            message = f"the rules run interpreted, which is much slower: {refusal.reason}.{advice}"
            self.report.add(Flaw("interpreted", message, refusal.place, is_note=True))
        else:
            self.report.compiled = True
            if "outline" in self._start.__anatomy__.hooks and not traits.traits_of(self._start):
                self._proofs = partition.Proofs(self._start)

    def _play_game(self) -> None:
        trail, history = Trail([self._start]), list[Facts]()
        while True:
            history.append(facts := self._check_position(trail))
            with self.report.catching(trail, "bounds"):
                self._promises.check_within_bounds(facts, history)
            with self.report.catching(trail, "max_length"):
                self._promises.check_length(trail)
            if facts.is_over:
                self._promises.check_ending(trail, history, self.report)
                if self._proofs and self.report.problems.keys() <= {
                    "outline"
                }:  # Unchecked rules could crash.
                    self._proofs.check_ending(trail, self.report)
            if not facts.children:
                return
            if len(trail.moves) == MAX_PLY:
                self._endless += 1
                message = (
                    f"a random game had not ended after {MAX_PLY:,} moves, which may be too long to solve"
                )
                self.report.add(Flaw("endless", message, is_note=True))
                return
            if monotonic() > self._deadline:
                return
            index, child = next(iter(facts.children.items()))
            self._movers |= {facts.position.turn} - {CHANCE}
            trail.moves.append(facts.moves[index])
            trail.positions.append(child)

    def _check_position(self, trail: Trail) -> Facts:
        report, flaws_met = self.report, self.report.flaws_met
        report.positions += 1
        facts = examine(trail, report, self._choices, self._valuation)
        is_sound = report.flaws_met == flaws_met
        # The costly checks run at the end and after 0, 1, 2, 4, 8... moves.
        is_milestone = not facts.children or len(trail.moves).bit_count() <= 1
        if not facts.children or (is_milestone and report.games == 1):
            with report.catching(trail, "surroundings"):
                self._surroundings.check()
        if is_sound and self._comparison and not any(kind.endswith(UNRELIABLE) for kind in report.problems):
            with report.catching(trail, "compiled", "the compiled code"):
                self._comparison.check(facts)
        with report.catching(trail, "key"):
            self._promises.check_key(facts)
        with report.catching(trail, "bounds"):
            self._promises.check_bounds(facts)
        if facts.children and not report.problems.keys() & {"duplicate moves", "moves varies"}:
            with report.catching(trail, "format_move", "writing or reading a move"):
                notation.check_moves(facts)
        if is_milestone and is_sound:
            self._check_text(trail)
        if is_sound and not facts.is_over:
            self._learning.check_position(trail, report)
            self._materials.check_position(trail, report)
        if is_sound and facts.is_over:
            self._learning.check_end(trail, report)
        is_due = is_milestone and is_sound and self._hidden_checks < MOST_HIDDEN_CHECKS
        if is_due and has_hidden_information(self._start):
            self._check_hidden_information(trail)
        return facts

    def _check_hidden_information(self, trail: Trail) -> None:
        position = trail.positions[-1]
        self._hidden_checks += 1
        with self.report.catching(trail, "hidden information", "a hook for hidden information"):
            for problem in problems(copy_position(position), self._choices):
                raise Flaw("hidden information", problem, place_of_method(position, "observation"))
            for player in range(position.players):
                check_view(copy_position(position), player)
        if self._hidden_checks == 1:
            with self.report.catching(trail, "bucket"):
                buckets.check(self._start, BUCKETED_DECISIONS)
            if "hands" in self._start.__anatomy__.hooks:
                with self.report.catching(trail, "hands"), contextlib.suppress(LimitError):
                    PublicTree(start_of(self._start), SMALL[True]).verify(PUBLIC_GAMES)

    def _check_text(self, trail: Trail) -> None:
        position = trail.positions[-1]
        if not self.report.problems.keys() & {"move names", "format_move raises"}:
            with self.report.catching(trail, "notation", "writing or reading the position"):
                notation.check_position(position)
        with self.report.catching(trail, "draw", "drawing the position"):
            drawing.check_picture(position)
        if not self.report.problems.keys() & {"draw", "draw raises", "hidden information"}:
            with self.report.catching(trail, "clicks"):
                drawing.check_clicks(position, random.Random(len(trail.positions)))
