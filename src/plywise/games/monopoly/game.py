"""Monopoly's hooks and notation."""

import re
from typing import Self

from plywise.game import Random, Simulation, hook
from plywise.game.drawing.parts import Part
from plywise.game.drawing.pictures import picture_text
from plywise.games.monopoly import evaluation, notation, picture, policy, wording
from plywise.games.monopoly.board import TITLES
from plywise.games.monopoly.moves import Move
from plywise.games.monopoly.rules import DOUBLES_TO_JAIL, HIGHEST_BID, RAISES, Rules

TRADING_ROUNDS = 3
"""In a rollout, a player looks for trades in one round of so many, since that is most of its work."""
ROLLS_A_PLAYER = 16
"""A rollout lasts for about ten rounds."""
MOVES_A_DEED = 40
"""More than can be made with one deed in a turn, since one that has raised money is not improved again."""


class Monopoly(Rules, estimates_utility=True):
    """The last player left wins 1, or else the richest after `rounds`. The others share a loss of 1.

    A position is written as `p0=1440@Baltic,Baltic p1=1500@Go mover=1`, and a move as `build Baltic`.

    `starting_cash` and `salary` are sums, `houses` and `hotels` are the bank's stock, and `offers` limits the
    trades proposed in a turn. The house rules are `free_parking` (a sum for landing there), `jackpot` (taxes
    and fines go there), `double_salary` (for landing on Go), and switching off `auctions` or `rent_in_jail`.
    """

    def evaluate(self, player: int) -> float:
        return self.utility_for(evaluation.chance_of_winning(self, player))

    @hook
    def bounds(self, player: int) -> tuple[float, float]:
        return self.utility_for(0.0), self.utility_for(1.0)

    @hook
    def playout(self, random: Random) -> Move:
        return policy.choose(self, may_trade=(self.round + self.mover) % TRADING_ROUNDS == 0)

    @hook
    def priority(self, move: Move) -> float:
        return policy.rating(self, move)

    @hook
    def simulation(self) -> Simulation:
        return Simulation(candidates=6, rolls=ROLLS_A_PLAYER * self.survivors(), priority_weight=50)

    @hook
    def max_length(self) -> int:
        """Each roll may bring a purchase or an auction, and each bankruptcy an auction of every deed."""
        sale = 1 + HIGHEST_BID // RAISES[0] + self.players
        turn = 2 + DOUBLES_TO_JAIL * sale + 2 * self.offers + MOVES_A_DEED * len(TITLES)
        return self.players * (self.rounds * turn + len(TITLES) * (sale + MOVES_A_DEED))

    @hook
    def announcement(self, move: Move, player: int) -> str:
        return wording.commentary(self, move)

    @hook
    def move_label(self, move: Move) -> str:
        return wording.label(self, move)

    @hook
    def draw(self) -> Part:
        return picture.picture(self)

    __str__ = picture_text

    @hook
    def clicks(self, move: Move) -> list[object]:
        return picture.clicks(self, move)

    @classmethod
    def parse(cls, text: str) -> Self:
        return notation.read(cls, text)

    def notation(self) -> str:
        return notation.write(self)

    def parse_move(self, text: str) -> Move:
        if dice := re.fullmatch(r"\s*([1-6])-([1-6])\s*", text):
            text = "-".join(sorted(dice.groups(), reverse=True))
        move: Move = super().parse_move(text)
        return move

    def format_move(self, move: Move) -> str:
        return str(move)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse({self.notation()!r})"
