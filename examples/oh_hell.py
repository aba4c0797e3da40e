"""One hand of Oh Hell for three players, with seven cards each from a deck of 32, and spades as trumps.

Each player bids a number of tricks, and scores one for each trick, and ten more for taking just that many.
A card is its suit times 10 plus its rank, so a bid is any move below 10.
"""

from typing import NamedTuple

import plywise
from plywise.parts import Buttons, Cards, Panel, Table

PLAYERS, HAND, BONUS, SPADES = 3, 7, 10, 4
DECK = [suit * 10 + rank for suit in range(1, 5) for rank in range(1, 9)]
RANKS = ("7", "8", "9", "10", "J", "Q", "K", "A")


def label(move):
    return f"Bid {move}" if move < 10 else RANKS[move % 10 - 1] + "♣♦♥♠"[move // 10 - 1]


class View(NamedTuple):
    """What one player knows. Each list by seat starts with that player's."""

    seat: int
    hand: set[int]
    bids: list[int]
    wanted: list[int]
    trick: list[int]
    gone: set[int]
    voids: list[int]


class OhHell(plywise.Game):
    players = PLAYERS
    turn: int = plywise.CHANCE
    hands: list[list[int]] = [[], [], []]
    bids: list[int] = [-1, -1, -1]
    tricks: list[int] = [0, 0, 0]
    trick: list[int] = []
    gone: list[int] = []
    voids: list[int] = [0, 0, 0]  # A bit for each suit that a player has failed to follow.

    def moves(self):
        if self.turn == plywise.CHANCE:
            return [card for card in DECK if not any(card in hand for hand in self.hands)]
        if self.bids[self.turn] < 0:
            return list(range(HAND + 1))
        hand = self.hands[self.turn]
        return [card for card in hand if self.trick and card // 10 == self.trick[0] // 10] or list(hand)

    def play(self, move):
        if self.turn == plywise.CHANCE:
            dealt = sum(len(hand) for hand in self.hands)
            self.hands[dealt // HAND].append(move)
            self.hands[dealt // HAND].sort()
            self.turn = 0 if dealt + 1 == PLAYERS * HAND else plywise.CHANCE
            return
        if move < 10:
            self.bids[self.turn] = move
        else:
            self.hands[self.turn].remove(move)
            self.trick.append(move)
            if move // 10 != self.trick[0] // 10:
                self.voids[self.turn] |= 1 << self.trick[0] // 10
        self.turn = (self.turn + 1) % PLAYERS
        if len(self.trick) == PLAYERS:
            best = max(card for card in self.trick if card // 10 in (self.trick[0] // 10, SPADES))
            self.turn = (self.turn + self.trick.index(best)) % PLAYERS
            self.tricks[self.turn] += 1
            self.gone += self.trick
            self.trick = []

    def is_over(self):
        return len(self.gone) == PLAYERS * HAND

    def utility(self, player):
        """The sum of the player's leads over the others."""
        scores = [won + BONUS * (won == bid) for won, bid in zip(self.tricks, self.bids, strict=True)]
        return PLAYERS * scores[player] - sum(scores)

    @plywise.hook
    def observation(self, player):
        seats = [(player + step) % PLAYERS for step in range(PLAYERS)]
        bids, voids = [self.bids[seat] for seat in seats], [self.voids[seat] for seat in seats]
        wanted = [self.bids[seat] - self.tricks[seat] for seat in seats]
        return View(player, set(self.hands[player]), bids, wanted, self.trick, set(self.gone), voids)

    @plywise.hook
    def sample(self, player, random):
        seen = self.hands[player] + self.trick + self.gone
        unseen = [card for card in DECK if card not in seen]
        while True:
            random.shuffle(unseen)
            if self.deal_again(list(unseen), player):
                return

    def deal_again(self, cards, player):
        """Give the others the first cards that they could hold, and return whether there were enough."""
        for other in range(PLAYERS):
            if other != player:
                size = len(self.hands[other])
                hand = [card for card in cards if not self.voids[other] >> card // 10 & 1][:size]
                if len(hand) < size:
                    return False
                self.hands[other] = sorted(hand)
                cards = [card for card in cards if card not in hand]
        return True

    @plywise.hook
    def announcement(self, move, player):
        if self.turn == plywise.CHANCE and sum(len(hand) for hand in self.hands) // HAND != player:
            return None
        return label(move)

    @plywise.hook
    def move_label(self, move):
        return label(move)

    @plywise.hook
    @staticmethod
    def draw_observation(view):
        seats = []
        for step, (bid, wanted) in enumerate(zip(view.bids, view.wanted, strict=True)):
            player, tally = (view.seat + step) % PLAYERS, f"Bid {bid}, won {bid - wanted}"
            hand = Cards([label(card) for card in sorted(view.hand)]) if step == 0 else None
            seats.append(Panel(f"Player {player}", [hand, tally if bid >= 0 else "No bid yet"], player))
        trick = Cards([label(card) for card in view.trick], "row", slots=PLAYERS)
        bids = Buttons([label(bid) for bid in range(HAND + 1)], width=4) if view.bids[0] < 0 else None
        return [Table(seats, Panel("Spades are trumps", trick)), bids]

    @plywise.hook
    def draw(self):
        return self.draw_observation(self.observation(max(self.turn, 0)))
