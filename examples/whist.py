"""A small whist: four players in two partnerships, no trumps, and four tricks.

A card is its suit times 10 plus its rank. Players must follow suit, and the highest card of the suit that was
led takes the trick.
"""

import plywise
from plywise.parts import Card, Cards, Panel, Row, Table

DECK = [suit * 10 + rank for suit in range(4) for rank in range(1, 5)]
HAND = len(DECK) // 4
SEATS = ("South", "West", "North", "East")


def face(card):
    return "JQKA"[card % 10 - 1] + "♣♦♥♠"[card // 10]


def winner(trick):
    return max((card, player) for player, card in trick if card // 10 == trick[0][1] // 10)[1]


def laid_out(trick):
    return Cards([Card(face(card), SEATS[player], player=player) for player, card in trick], "row", slots=4)


def table(hands, played, viewer):
    """The picture from one seat. `hands` has the faces of each player's cards, with None for a hidden one."""
    seats = [Panel(SEATS[seat], Cards(hands[seat]), seat) for seat in range(4)]
    tricks = [played[start : start + 4] for start in range(0, len(played) + 1, 4)]
    taken = [Panel(f"Won by {SEATS[winner(trick)]}", laid_out(trick)) for trick in tricks[:-1]]
    return [Table(seats[viewer:] + seats[:viewer], laid_out(tricks[-1])), Row(taken)]


class Whist(plywise.Game):
    players = 4
    turn: int = plywise.CHANCE
    hands: list[list[int]] = [[], [], [], []]
    played: list[tuple[int, int]] = []  # Who played which card.
    tricks: list[int] = [0, 0]

    def moves(self):
        if self.turn == plywise.CHANCE:
            return [card for card in DECK if not any(card in hand for hand in self.hands)]
        hand, so_far = self.hands[self.turn], len(self.played) % 4
        following = [card for card in hand if so_far and card // 10 == self.played[-so_far][1] // 10]
        return following or list(hand)

    def play(self, card):
        if self.turn == plywise.CHANCE:
            dealt = sum(len(hand) for hand in self.hands)
            self.hands[dealt // HAND].append(card)
            self.hands[dealt // HAND].sort()
            self.turn = 0 if dealt + 1 == len(DECK) else plywise.CHANCE
            return
        self.hands[self.turn].remove(card)
        self.played.append((self.turn, card))
        self.turn = (self.turn + 1) % 4
        if len(self.played) % 4 == 0:
            trick = self.played[-4:]
            _, self.turn = max((card, player) for player, card in trick if card // 10 == trick[0][1] // 10)
            self.tricks[self.turn % 2] += 1

    def is_over(self):
        return len(self.played) == len(DECK)

    def utility(self, player):
        return self.tricks[player % 2] - self.tricks[1 - player % 2]

    @plywise.hook
    def team(self, player):
        return player % 2

    @plywise.hook
    def observation(self, player):
        return self.hands[player], self.played, [len(hand) for hand in self.hands]

    @plywise.hook
    def sample(self, player, random):
        seen = self.hands[player] + [card for _, card in self.played]
        unseen = [card for card in DECK if card not in seen]  # In the deck's order, not the hands'.
        others = [other for other in range(4) if other != player]
        while True:
            random.shuffle(unseen)
            start = 0
            for other in others:
                end = start + len(self.hands[other])
                self.hands[other] = sorted(unseen[start:end])
                start = end
            if not any(self.has_revoked(other) for other in others):
                return

    def has_revoked(self, player):
        """Whether the player holds a suit that the player has failed to follow."""
        for place, (who, card) in enumerate(self.played):
            led = self.played[place - place % 4][1] // 10
            if who == player and card // 10 != led and any(held // 10 == led for held in self.hands[player]):
                return True
        return False

    @plywise.hook
    def announcement(self, card, player):
        if self.turn == plywise.CHANCE and sum(len(hand) for hand in self.hands) // HAND != player:
            return None
        return face(card)

    @plywise.hook
    def player_name(self, player):
        return SEATS[player]

    @plywise.hook
    def move_label(self, card):
        return face(card)

    @plywise.hook
    def draw(self):
        return table([[face(card) for card in hand] for hand in self.hands], self.played, 0)

    @plywise.hook
    @staticmethod
    def draw_observation(observation, player):
        hand, played, sizes = observation
        hands = [
            [face(card) for card in hand] if seat == player else [None] * sizes[seat] for seat in range(4)
        ]
        return table(hands, played, player)
