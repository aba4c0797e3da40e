"""Deals, which are the four hands from North's to West's, and their text in PBN."""

import random
from collections.abc import Sequence

from plywise.game import NotationError
from plywise.games.bits import squares_in
from plywise.games.bridge import cards
from plywise.games.bridge.cards import PACK, RANKS, SEATS, STRAINS, TWO

SEAT_NAMES = ("North", "East", "South", "West")


def shuffled(seed: int, size: int = 13) -> list[int]:
    """A random deal, with `size` cards in each hand."""
    pack = random.Random(seed).sample(list(squares_in(PACK)), 4 * size)
    return [sum(1 << card for card in pack[seat::4]) for seat in range(4)]


def parse_deal(text: str) -> list[int]:
    """The hands of a deal such as `N:AK.2.. Q.3.4. .AK.5. 2..AK.`, whatever their sizes."""
    first, colon, rest = text.strip().partition(":")
    if not colon or len(rest.split()) != 4:
        raise NotationError(f"{text!r} is not a deal: give a seat, a colon and four hands, clockwise")
    start, hands, seen = cards.parse_seat(first), [0] * 4, 0
    for place, word in enumerate(rest.split()):
        hands[(start + place) % 4] = hand = parse_hand(word)
        if twice := hand & seen:
            raise NotationError(f"{cards.card_name(twice.bit_length() - 1)} is in two hands")
        seen |= hand
    return hands


def parse_hand(text: str) -> int:
    """The cards of a hand such as `QJ6.K652.J85.T98`. A void is empty, or a dash."""
    holdings, hand = text.replace("10", "T").split("."), 0
    if len(holdings) != 4:
        raise NotationError(f"{text!r} is not a hand: give its spades, hearts, diamonds and clubs, with dots")
    for suit, holding in zip(STRAINS, holdings, strict=False):
        for rank in "" if holding == "-" else holding:
            bit = 1 << cards.parse_card(suit + rank)
            if hand & bit:
                raise NotationError(f"{suit}{rank} is twice in the hand {text}")
            hand |= bit
    return hand


def checked(hands: Sequence[int], size: int | None = None) -> list[int]:
    """Four hands with no card in common, and with `size` cards each, or else as many as North's."""
    sizes = [hand.bit_count() for hand in hands]
    if len(hands) != 4 or min(hands) < 0 or (sum(hands) & PACK).bit_count() != sum(sizes):
        raise NotationError("a deal is four hands of cards, with no card in common")
    size = sizes[0] if size is None else size
    for name, count in zip(SEAT_NAMES, sizes, strict=True):
        if count != size:
            raise NotationError(f"each hand must have {size} cards, but {name} has {count}")
    return list(hands)


def holdings_of(hand: int) -> list[str]:
    """The ranks that a hand has in each suit, highest first."""
    suits = (squares_in(hand & cards.whole_suit(suit)) for suit in range(4))
    return ["".join(RANKS[cards.rank_of(card) - TWO] for card in suit)[::-1] for suit in suits]


def deal_text(hands: Sequence[int], first: int = cards.NORTH) -> str:
    """The text that `parse_deal` reads, from the seat `first`."""
    return f"{SEATS[first]}:" + " ".join(".".join(holdings_of(hands[(first + at) % 4])) for at in range(4))
