"""Plays one game of a match: keeps the position and the clocks, and says who has won."""

import time
from collections.abc import Sequence
from typing import Any

from plywise.arena.adjudication import Adjudicator
from plywise.arena.openings import chance_outcome
from plywise.arena.plan import Outcome, Plan
from plywise.arena.seats.seat import Forfeit, Ply, Seat, Turn
from plywise.engine import contract
from plywise.game import CHANCE
from plywise.game.base import copy_position

PASS = "pass"


class Referee:
    """`seats` are in the order of the plan's entrants."""

    def __init__(self, plan: Plan, seats: Sequence[Seat], number: int) -> None:
        self._plan, self._number, self._opening = plan, number, plan.opening(number)
        self._seats = [seats[entrant] for entrant in plan.seating(number)]
        self._clocks = [seat.entrant.clock for seat in self._seats]
        self._position, self._plies = copy_position(self._opening.start), list[Ply]()
        self._adjudicator = Adjudicator(plan.adjudicate_win, plan.adjudicate_draw)
        self._asked = 0

    def run(self) -> Outcome:
        """Play the game to its end."""
        detail = ""
        for move in self._opening.moves:
            self._play(move)
        try:
            for player, seat in enumerate(self._seats):
                self._asked = player
                seat.begin(self._opening.start, self._plan.rng("player", self._number, player))
            score, reason = self._play_out()
        except Forfeit as forfeit:
            score, reason, detail = float(self._asked), forfeit.reason, forfeit.detail
        score = 1 - score if self._plan.seating(self._number)[0] else score
        return Outcome(self._number, score, reason, detail, [ply.name for ply in self._plies])

    def _play_out(self) -> tuple[float, str]:
        """Player 0's score, and the reason. Both games of a pair get the same dice."""
        position, dice = self._position, self._plan.rng("chance", self._number // 2)
        while not position.is_over():
            if (score := self._adjudicator.verdict(len(self._plies))) is not None:
                return score, "adjudication"
            if len(self._plies) - len(self._opening.moves) >= self._plan.max_plies:
                return 0.5, "length"
            is_chance = contract.turn_of(position) == CHANCE
            self._play(chance_outcome(position, dice) if is_chance else self._ask())
        own, other = (contract.value_of(position, "utility", player) for player in (0, 1))
        return 0.5 if own == other else float(own > other), "rules"

    def _ask(self) -> Any:
        player = self._asked = int(self._position.turn)
        seat, clock = self._seats[player], self._clocks[player]
        if seat.entrant.kind == "gtp" and self._must_pass():
            return contract.moves_of(self._position)[0]
        started = time.perf_counter()
        choice = seat.choose(Turn(self._position, self._plies, self._clocks))
        seconds = time.perf_counter() - started
        if clock is not None:
            if seconds > clock.left:
                raise Forfeit("time")
            self._clocks[player] = clock.after(seconds, seat.entrant.clock or clock)
        self._adjudicator.hear(player, choice.value)
        return choice.move

    def _must_pass(self) -> bool:
        first, *others = contract.moves_of(self._position)
        return not others and self._position.format_move(first) == PASS

    def _play(self, move: Any) -> None:
        name = str(self._position.format_move(move))
        self._plies.append(Ply(int(self._position.turn), name, name == PASS and self._must_pass()))
        self._position.play(move)
