"""Hold'em's rules with their hooks: who sees what, how the searches play it, and its files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self, cast

from plywise.game import CHANCE, Game, NotationError, Random, Record, Simulation, hook
from plywise.game.drawing.parts import Amount, Part
from plywise.game.drawing.pictures import picture_text
from plywise.games.holdem import notation, phh, rules_of_thumb, views
from plywise.games.holdem.abstraction import hand_class
from plywise.games.holdem.actions import BET, FOLD, amount_of, kind_of, name_of
from plywise.games.holdem.cards import DECK, UNKNOWN, bit_of, set_of
from plywise.games.holdem.ranks import hand_rank
from plywise.games.holdem.rules import HOLE_CARDS, PREFLOP, SHOWDOWN, Rules
from plywise.games.holdem.views import Seen
from plywise.games.shipped import MODELS

HEADS_UP = MODELS / "holdem.strategy"
DEEP = 50
"""The most that a player can lose in a hand of limit play with the default stakes."""

Bucket = tuple[tuple[int, int, bool], tuple[int, int, list[int], list[int], list[int]]]


class Holdem(Rules):
    """One hand of Texas hold'em, by default limit and for two players. The utility is the chips won.

    A position is written as the cards and the bets in their order, such as `As Kd 7c 7h raise call Qs 8d 2c`.

    With `limit`, bets have a fixed size. Otherwise any amount may be bet, and a search considers all-in and
    the shares of the pot in `sizes`. The constructor also takes `stacks`, `blinds`, `antes`, `small_bet` and
    `big_bet`.
    """

    @hook
    def allows(self, move: int) -> bool:
        """Beside the listed moves: an unknown hole card, a fold in place of a check, and any legal amount."""
        if self.turn == CHANCE:
            return self.street == PREFLOP if move == UNKNOWN else move in DECK and move not in self.cards
        if move == FOLD:  # The last claimant of a side pot cannot give it up.
            return any(self.stakes[seat] >= self.stakes[self.turn] for seat in self.rivals(self.turn))
        if kind_of(move) != self.bet_or_raise() or not self.may_raise():
            return move == self.check_or_call()
        amount = amount_of(move)
        return amount == 0 if self.limit else self.least_raise() <= amount <= self.all_in(self.turn)

    def is_open_to(self, place: int, player: int) -> bool:
        """Whether a player may look at one of `cards`."""
        holder = place // HOLE_CARDS
        if holder == player or holder >= self.players:
            return True
        return self.street == SHOWDOWN and not self.folded[holder]

    def cards_seen(self, player: int) -> list[int]:
        """The cards that have been dealt, with `UNKNOWN` for those that a player has not seen."""
        return [
            card if self.is_open_to(place, player) and not self.unknown >> place & 1 else UNKNOWN
            for place, card in enumerate(self.cards)
        ]

    def view(self, viewer: int, cards: list[int]) -> Seen:
        """The table as a viewer sees it."""
        return Seen(viewer, cards, self.rounds, self.chips, self.bets, self.folded, self.pot())

    @hook
    def observation(self, player: int) -> Seen:
        return self.view(player, self.cards_seen(player))

    @hook
    def sample(self, player: int, random: Random) -> None:
        """Deal the unseen cards again. A rival who has raised is dealt several hands, and keeps the best."""
        seen = self.cards_seen(player)
        known, board = set_of(seen), set_of(self.board())
        deck = [card for card in DECK if not known & bit_of(card)]
        for place, card in enumerate(seen):
            if card == UNKNOWN:
                self.cards[place] = deck.pop(random.randrange(len(deck)))
            if not self.is_open_to(place, player):
                self.unknown &= ~(1 << place)
        for seat in range(self.players):
            first = HOLE_CARDS * seat
            for _ in range(0 if self.is_open_to(first, player) else rules_of_thumb.extra_hands(self, seat)):
                one, other = random.randrange(len(deck)), random.randrange(len(deck))
                drawn = bit_of(deck[one]) | bit_of(deck[other])
                if one != other and hand_rank(drawn | board) > self.claim(seat):
                    self.cards[first], deck[one] = deck[one], self.cards[first]
                    self.cards[first + 1], deck[other] = deck[other], self.cards[first + 1]

    @hook
    def playout(self, random: Random) -> int:
        return rules_of_thumb.plain_move(self)

    @hook
    def simulation(self) -> Simulation:
        """Rollouts let each rival act by their own cards, which the tree of ISMCTS does not."""
        return Simulation()

    @hook
    def bucket(self, player: int) -> Bucket:
        """The hand's class, the pot, and the betting of this round and of the last."""
        earlier = self.rounds[self.street - 1] if self.street != PREFLOP else []
        betting = self.street, self.pot(), earlier, self.rounds[self.street], list(self.moves())
        return hand_class(self.hole(player), self.board()), betting

    @hook
    def strategy(self) -> Path | None:
        """It is for two players with the default stakes, who have enough chips for every raise."""
        table = self.table
        is_standard = (table.blinds, table.antes, table.small_bet, table.big_bet) == ((1, 2), (0, 0), 2, 4)
        is_blind = self.turn != CHANCE and UNKNOWN in self.hole(self.turn)
        return HEADS_UP if self.limit and is_standard and min(table.stacks) >= DEEP and not is_blind else None

    @hook
    def announcement(self, move: int, player: int) -> str | None:
        is_seen = self.turn != CHANCE or self.is_open_to(len(self.cards), player)
        return views.label(self, move) if is_seen else None

    @hook
    def move_label(self, move: int) -> str:
        return views.label(self, move)

    @hook
    @staticmethod
    def draw_observation(seen: Seen) -> Part:
        return views.picture(seen)

    @hook
    def draw(self) -> Part:
        return views.picture(self.view(views.EVERYONE, self.cards))

    __str__ = picture_text

    @hook
    def clicks(self, move: int) -> Amount | None:
        """Without a limit, a slider offers every amount beside the few that are listed."""
        if not amount_of(move) or self.least_raise() == self.all_in(self.turn):
            return None
        return Amount(
            "Bet {}" if kind_of(move) == BET else "Raise to {}", self.least_raise(), self.all_in(self.turn)
        )

    @classmethod
    def parse(cls, text: str) -> Self:
        if (spot := _spot_named(text)) is None:
            return notation.parse(cls, text)
        if cls is not Holdem:
            raise NotationError(f"{spot.__name__} has rules of its own: give its settings in the position")
        return cast(Self, spot.parse(text))

    def notation(self) -> str:
        return notation.write(self)

    def parse_move(self, text: str) -> int:
        return notation.parse_move(self, text)

    def format_move(self, move: int) -> str:
        return name_of(move)

    @hook
    @classmethod
    def read_records(cls, text: str) -> Iterator[Record | NotationError]:
        return phh.read(cls, text)

    @hook
    @staticmethod
    def write_record(record: Record) -> str:
        return phh.write(record)


def _spot_named(text: str) -> type[Game] | None:
    """The smaller game that a position's first word names. It builds tables, so it is imported late."""
    match text.casefold().split()[:1]:
        case ["river"]:
            from plywise.games.holdem.river import River

            return River
        case ["push-or-fold"]:
            from plywise.games.holdem.push_or_fold import PushOrFold

            return PushOrFold
    return None
