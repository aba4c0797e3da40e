"""The play of the cards with all four hands face up, and the hooks by which the prover solves it."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import Any, Self

from plywise.game import Game, NotationError, hook
from plywise.game.base import play_moves
from plywise.game.drawing.parts import Part
from plywise.game.drawing.pictures import picture_text
from plywise.game.text import normalised
from plywise.games.bits import squares_in
from plywise.games.bridge import card_order, cards, deals, picture, sure_tricks
from plywise.games.bridge.cards import NO_TRUMPS, NORTH, PACK, SEATS, STRAINS, suit_of, whole_suit
from plywise.games.bridge.places import (
    ACES,
    down_to,
    place_of,
    places_of,
    reopened,
    sequence_from,
    shape_of,
    suit_around,
)

CARD_BITS = 6
LAST = -1000
"""The priority of a card that is as good as the one above it."""


class DoubleDummy(Game, checks=False, rank_by_length=False, estimates_utility=True):
    """The players are the two sides, North-South and East-West, and a side's utility is its tricks.

    A position is written as a PBN deal, the strain, the seat on lead, and any cards played since. `parse` and
    `dealt` make one.
    """

    hands: list[int] = deals.shuffled(0)
    trumps: int = NO_TRUMPS
    seat: int = NORTH
    """Who plays next."""
    won: list[int] = [0, 0]

    pack: int = PACK
    """The cards that were left when this trick began."""
    places: list[int] = deals.shuffled(0)
    """The hands as they were then, by relative rank."""
    played: int = 0
    """How many cards this trick has."""
    trick: int = 0
    """Those cards, in `CARD_BITS` each, with the lead lowest."""
    table: int = 0
    """Their places."""
    best: int = 0
    """The place of the card that is winning the trick."""
    winner: int = NORTH

    def __init__(self, **values: Any) -> None:
        """At the start of a trick, the pack and the places follow from the hands."""
        super().__init__(**values)
        if self.trumps not in range(len(STRAINS)) or self.seat not in range(4):
            raise NotationError(
                f"the strain must be from 0 to 4 and the seat from 0 to 3, not {self.trumps} and {self.seat}"
            )
        if not self.played:
            self.pack, self.winner = sum(deals.checked(self.hands)), self.seat
            self.places = [places_of(hand, self.pack) for hand in self.hands]

    @classmethod
    def dealt(cls, hands: Sequence[int], trumps: int, leader: int) -> Self:
        """The position at the start of a trick, given the cards of each seat."""
        return cls(hands=list(hands), trumps=trumps, seat=leader)

    @property
    def turn(self) -> int:  # type: ignore[override]
        return self.seat % 2

    def trick_cards(self) -> list[int]:
        """The cards of the unfinished trick, from the lead on."""
        return [(self.trick >> CARD_BITS * at) % (1 << CARD_BITS) for at in range(self.played)]

    def led(self) -> int:
        """The suit that was led to this trick."""
        return suit_of(self.trick % (1 << CARD_BITS))

    def tricks_left(self) -> int:
        """How many tricks are still to be won."""
        return self.pack.bit_count() // 4

    def moves(self) -> Iterator[int]:
        hand = self.hands[self.seat]
        return squares_in(cards.following(hand, self.led()) if self.played else hand)

    def play(self, card: int) -> None:
        place = place_of(card, self.pack)
        if self.played == 0 or cards.beats(place, self.best, self.trumps):
            self.best, self.winner = place, self.seat
        self.hands[self.seat] ^= 1 << card
        self.table |= 1 << place
        self.trick |= card << CARD_BITS * self.played
        self.played += 1
        self.seat = (self.seat + 1) % 4
        if self.played == 4:
            self.gather()

    def gather(self) -> None:
        """Give the trick to its winner, and move the cards below each of its four up by one place."""
        north, east, south, west = self.places
        kept = ~self.table
        north, east, south, west = north & kept, east & kept, south & kept, west & kept
        for place in squares_in(self.table):
            below = suit_around(place) & (1 << place) - 1
            north, east = north + (north & below), east + (east & below)
            south, west = south + (south & below), west + (west & below)
        self.places[0], self.places[1], self.places[2], self.places[3] = north, east, south, west
        self.pack = self.hands[0] | self.hands[1] | self.hands[2] | self.hands[3]
        self.won[self.winner % 2] += 1
        self.seat = self.winner
        self.played = self.trick = self.table = self.best = 0

    def is_over(self) -> bool:
        return self.pack == 0

    def utility(self, player: int) -> int:
        return self.won[player]

    def evaluate(self, player: int) -> int:
        """The tricks won, and a share of the rest by high-card points, trumps and who is to play."""
        left, in_trumps = self.tricks_left(), whole_suit(self.trumps)
        ours, theirs = self.places[0] | self.places[2], self.places[1] | self.places[3]
        lead = 3 * ((ours & in_trumps).bit_count() - (theirs & in_trumps).bit_count())
        lead += -4 if self.turn else 4
        for below in range(4):
            lead += (4 - below) * ((ours & ACES >> below).bit_count() - (theirs & ACES >> below).bit_count())
        share = min(max((3 * left + lead + 3) // 6, 0), left)
        return self.won[player] + (left - share if player else share)

    @hook
    def bounds(self, player: int) -> tuple[int, int]:
        return self.won[player], self.won[player] + self.tricks_left()

    @hook
    def candidates(self) -> Iterator[int]:
        """The top of each sequence."""
        for card in self.moves():
            if not self.places[self.seat] >> place_of(card, self.pack) & 2:
                yield card

    @hook
    def priority(self, card: int) -> int:
        place, places, seat = place_of(card, self.pack), self.places, self.seat
        if places[seat] >> place & 2:
            return LAST
        if self.played == 0:
            return card_order.of_lead(places, seat, self.trumps, place)
        is_ours = self.winner == seat ^ 2
        return card_order.of_reply(
            places, seat, self.trumps, place, self.led(), self.played, self.best, is_ours
        )

    @hook
    def key(self) -> tuple[int, ...]:
        """All but the real ranks."""
        north, east, south, west = self.places
        return (
            north,
            east,
            south,
            west,
            self.table,
            self.led(),
            self.seat,
            self.trumps,
            self.won[0],
            self.won[1],
        )

    @hook
    def outline(self) -> tuple[tuple[int, int], int, int] | None:
        """Between tricks: the lengths of the suits, and the two sets that say who has each place."""
        if self.played or self.tricks_left() == 1:
            return None
        _, east, south, west = self.places
        return (shape_of(self.places), 4 * self.trumps + self.seat), east | west, south | west

    @hook
    def banked(self, player: int) -> int:
        return self.won[player]

    @hook
    def assured(self, player: int, tricks: int) -> int | None:
        need = tricks - self.won[player]
        if need <= 0:
            return 0
        if self.played or need > self.tricks_left():
            return None
        if player == self.turn:
            return sure_tricks.quick_tricks(self.places, self.seat, self.trumps, need)
        if self.trumps == NO_TRUMPS:
            return None
        reason = sure_tricks.trump_tricks(self.places, player, self.trumps, need)
        return (
            sure_tricks.trump_tricks(self.places, player + 2, self.trumps, need) if reason is None else reason
        )

    @hook
    def reason_before(self, card: int, reason: int) -> int:
        """A card's rank matters if it wins a trick from another of its suit."""
        if self.played < 3:
            return reason
        place = place_of(card, self.pack)
        trick = self.table | 1 << place
        best = place if cards.beats(place, self.best, self.trumps) else self.best
        return reopened(reason, trick) | (down_to(best) if (trick & suit_around(best)).bit_count() > 1 else 0)

    @hook
    def refutes(self, card: int, other: int, reason: int) -> int | None:
        """Two cards of a suit fare alike if neither rank matters, or if they are in sequence."""
        if suit_of(card) != suit_of(other):
            return None
        low, high = place_of(min(card, other), self.pack), place_of(max(card, other), self.pack)
        if not reason >> high & 1:
            return reason
        return reason | down_to(low) if sequence_from(low, self.places[self.seat]) >> high & 1 else None

    @classmethod
    def parse(cls, text: str) -> Self:
        words = normalised(text).split()
        if len(words) < 6:
            raise NotationError(
                f"{text!r} is not a position: give a PBN deal, the strain and the seat on lead"
            )
        hands = deals.parse_deal(" ".join(words[:4]))
        position = cls.dealt(hands, cards.parse_strain(words[4]), cards.parse_seat(words[5]))
        if words[6:] and (won := re.fullmatch("([0-9]{1,2})-([0-9]{1,2})", words[6])):
            position.won = [int(won[1]), int(won[2])]
            if sum(position.won) + hands[0].bit_count() > 13:
                raise NotationError(f"with {words[6]} tricks taken, the deal would have more than 13")
            del words[6]
        return play_moves(position, words[6:])

    def notation(self) -> str:
        hands, leader = list(self.hands), (self.seat - self.played) % 4
        for at, card in enumerate(self.trick_cards()):
            hands[(leader + at) % 4] |= 1 << card
        won = [f"{self.won[0]}-{self.won[1]}"] if any(self.won) else []
        trick = map(cards.card_name, self.trick_cards())
        return " ".join([deals.deal_text(hands), STRAINS[self.trumps], SEATS[leader], *won, *trick])

    def parse_move(self, text: str) -> int:
        with contextlib.suppress(NotationError):
            text = cards.card_name(cards.parse_card(text))
        return int(super().parse_move(text))

    def format_move(self, card: int) -> str:
        return cards.card_name(card)

    @hook
    def player_name(self, player: int) -> str:
        return picture.SIDE_NAMES[player]

    @hook
    def move_label(self, card: int) -> str:
        return picture.label(card)

    @hook
    def draw(self) -> Part:
        return picture.of_open_hands(self.hands, self.trumps, self.seat, self.trick_cards(), self.won)

    __str__ = picture_text
