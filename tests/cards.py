"""Two games with objects in sets: one hides a hand, and the other outgrows the room it is first given."""

import enum
from dataclasses import dataclass

import plywise


class Suit(enum.Enum):
    RED, BLACK = "r", "b"


@dataclass(frozen=True)
class Card:
    rank: int
    suit: Suit

    def __str__(self):
        return f"{self.rank}{self.suit.value}"


DECK = [Card(rank, suit) for rank in (1, 2, 3) for suit in Suit][:5]


class Duel(plywise.Game):
    """Each player is dealt two cards. The higher card takes a trick, or the one led, and scores its rank."""

    turn: int = plywise.CHANCE
    hands: list[set[Card]] = [set(), set()]
    played: list[Card] = []
    scores: dict[int, int] = {0: 0, 1: 0}

    def moves(self):
        if self.turn == plywise.CHANCE:
            return set(DECK) - self.hands[0] - self.hands[1]
        return self.hands[self.turn]

    def play(self, card):
        if self.turn == plywise.CHANCE:
            self.hands[len(self.hands[0]) // 2].add(card)
            self.turn = 0 if len(self.hands[1]) == 2 else plywise.CHANCE
            return
        self.hands[self.turn].remove(card)
        self.played.append(card)
        if len(self.played) % 2:
            self.turn = 1 - self.turn
        else:
            led = self.played[-2]
            self.turn = self.turn if card.rank > led.rank else 1 - self.turn
            self.scores[self.turn] += min(card.rank, led.rank)

    def is_over(self):
        return len(self.played) == 4

    def utility(self, player):
        return self.scores[player] - self.scores[1 - player]

    @plywise.hook
    def observation(self, player):
        return frozenset(self.hands[player]), tuple(self.played), len(self.hands[1 - player])

    @plywise.hook
    def sample(self, player, random):
        unseen = [card for card in DECK if card not in self.hands[player] and card not in self.played]
        random.shuffle(unseen)
        self.hands[1 - player] = set(unseen[: len(self.hands[1 - player])])


class Hoard(plywise.Game):
    """Its moves come from a set, its dict gains 200 keys a ply, and its number passes 64 bits late."""

    left: set[str] = {"one", "two", "three", "four", "five"}
    hoard: dict[int, int] = {}
    code: int = 1

    def moves(self):
        return self.left

    def play(self, word):
        self.left.remove(word)
        for _ in range(200):
            self.hoard[len(self.hoard)] = self.turn
        self.code = self.code * 100_003 + len(word) + ord(word[1])
        self.turn = 1 - self.turn

    def is_over(self):
        return not self.left

    def utility(self, player):
        return (self.code % 7 - 3) * (1 - 2 * player)
