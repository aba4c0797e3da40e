"""Short stacks heads-up, where the small blind goes all-in or folds, and the big blind calls or folds."""

import functools
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from plywise.game import CHANCE, Game, Random, SettingError, hook
from plywise.game.base import child_of, start_of
from plywise.game.drawing.parts import Cards, Panel, Part, Score
from plywise.game.drawing.pictures import picture_text
from plywise.game.quantities import check_amount
from plywise.games.holdem import spots
from plywise.games.holdem.ranges import CARDS, CLASS_OF, CLASSES
from plywise.games.poker import FACE_DOWN, UNDEALT

if TYPE_CHECKING:
    from plywise.searches.hidden.cfr.strategy import Strategy

POINTS = np.load(Path(__file__).with_name("showdowns.npy")).astype(np.int64)
"""For two starting hands: 2 for each deal and board on which the first wins, and 1 for each tie.

`python -m tools.holdem_showdowns` counts them with `ranks.py`.
"""
MEETINGS = POINTS + POINTS.T
"""In proportion to the ways to deal two starting hands together."""
NUMBERS = {name: number for number, name in enumerate(CLASSES)}
COMBINATIONS = dict(Counter(CLASS_OF.values()))
OPPOSED = MEETINGS.sum(axis=1)
SMALL_BLIND, BIG_BLIND, DEEPEST = 0.5, 1.0, 1_000_000
SEATS, SUITS = ("Small blind", "Big blind"), (("♠", "♥"), ("♣", "♦"))


def equity(hand: str, other: str) -> float:
    """The share of the pot that one starting hand wins against another, over all their suits and boards."""
    return int(POINTS[NUMBERS[hand], NUMBERS[other]]) / int(MEETINGS[NUMBERS[hand], NUMBERS[other]])


def odds_against(hand: str, other: str) -> float:
    """The probability that a player who holds `hand` is up against `other`."""
    return int(MEETINGS[NUMBERS[hand], NUMBERS[other]]) / int(OPPOSED[NUMBERS[hand]])


class Seen(NamedTuple):
    """What a player knows."""

    hand: str
    other: str
    bets: list[str]


class PushOrFold(spots.Spot, Game):
    """Player 0 is the small blind. The utility is in big blinds. After a call it is the mean of all boards.

    A position is `push-or-fold`, any stack and then the moves, as in `push-or-fold stack=15 K7s A2o push`.
    """

    stack: ClassVar[float] = 10.0
    """What each player has, in big blinds, before posting a blind."""

    turn: int = CHANCE
    held: list[str] = []
    """The starting hands that have been dealt, such as "K7s"."""
    bets: list[str] = []

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        check_amount("stack", self.stack, "big blinds")
        if not BIG_BLIND <= self.stack <= DEEPEST:
            raise SettingError(f"stack must be from 1 to {DEEPEST:,} big blinds, and not {self.stack}")

    def moves(self) -> list[str]:
        if self.turn == CHANCE:
            return list(CLASSES)
        return ["fold", "call"] if self.bets else ["fold", "push"]

    def probability(self, move: str) -> float:
        return odds_against(self.held[0], move) if self.held else COMBINATIONS[move] / len(CARDS)

    def play(self, move: str) -> None:
        (self.held if self.turn == CHANCE else self.bets).append(move)
        self.turn = len(self.bets) % 2 if len(self.held) == self.players else CHANCE

    def is_over(self) -> bool:
        return "fold" in self.bets or "call" in self.bets

    def utility(self, player: int) -> float:
        if "call" in self.bets:
            won = self.stack * (2 * equity(self.held[0], self.held[1]) - 1)
        else:
            won = BIG_BLIND if "push" in self.bets else -SMALL_BLIND
        return -won if player else won

    @hook
    def observation(self, player: int) -> Seen:
        own, other = spots.hands_seen(self.held, player, "call" in self.bets)
        return Seen(own, other, self.bets)

    @hook
    def sample(self, player: int, random: Random) -> None:
        if len(self.held) == 1 and player == 1:
            self.held[0] = spots.drawn(self.moves(), [float(COMBINATIONS[hand]) for hand in CLASSES], random)
        elif len(self.held) == self.players and "call" not in self.bets:
            odds = [odds_against(self.held[player], hand) for hand in CLASSES]
            self.held[1 - player] = spots.drawn(list(CLASSES), odds, random)

    @hook
    def describe_strategy(self, strategy: "Strategy") -> dict[str, str]:
        """The hands that push and those that call, each with its share of all 1,326."""
        start, lines = start_of(self), {}
        for move, before in (("push", []), ("call", ["push"])):
            made = {}
            for hand in CLASSES:
                position = functools.reduce(child_of, [hand, hand, *before], start)
                made[hand] = strategy.probabilities(position)[move]
            share = sum(made[hand] * COMBINATIONS[hand] for hand in CLASSES) / len(CARDS)
            lines[move] = spots.described(share, made)
        return lines

    @hook
    def player_name(self, player: int) -> str:
        return SEATS[player]

    @hook
    def move_label(self, move: str) -> str:
        if move in ("push", "call"):
            return f"{move.capitalize()} all in for {self.stack:g} big blinds"
        return "Fold" if move == "fold" else move

    @hook
    @staticmethod
    def draw_observation(seen: Seen, player: int) -> Part:
        return _picture(spots.by_seat(seen.hand, seen.other, player), seen.bets, player)

    @hook
    def draw(self) -> Part:
        return [_picture(spots.both_hands(self.held), self.bets, 0), f"Stacks: {self.stack:g} big blinds."]

    __str__ = picture_text

    @classmethod
    def parse(cls, text: str) -> Self:
        return spots.parse(cls, "push-or-fold", text)

    def notation(self) -> str:
        return spots.write(self, "push-or-fold", [*self.held, *self.bets])


def _picture(hands: list[str], bets: list[str], viewer: int) -> Part:
    seats = [Panel(SEATS[player], _cards(hand, player), player) for player, hand in enumerate(hands)]
    result = None
    if "call" in bets:
        result = Score(f"{equity(hands[viewer], hands[1 - viewer]):.0%}", f"{SEATS[viewer]}'s equity", viewer)
    return spots.table(seats, result, bets, viewer)


def _cards(hand: str, player: int) -> Cards:
    """A starting hand has no suits, so each player is shown with two that the other never has."""
    if hand in (UNDEALT, FACE_DOWN):
        return Cards([None] * (2 if hand == FACE_DOWN else 0), "row", slots=2)
    first, second = SUITS[player]
    faces = [hand[0] + first, hand[1] + (first if hand.endswith("s") else second)]
    return Cards([face.replace("T", "10") for face in faces], "row")
