"""The face of a card, from the value that the rules have for it."""

import re
from typing import Any

from plywise.game.drawing.layout.plain import Record, attribute_text, is_int, text_of, words
from plywise.game.drawing.layout.plan import Faces
from plywise.game.drawing.parts import Card

SUITS = {
    name: sign
    for word, sign in (("spades", "♠"), ("hearts", "♥"), ("diamonds", "♦"), ("clubs", "♣"))
    for name in (word, word[:-1], word[0], sign)
}
RANKS = dict(zip("two three four five six seven eight nine ten".split(), map(str, range(2, 11)), strict=True))
RANKS |= {"jack": "J", "queen": "Q", "king": "K", "ace": "A", "t": "10"}
COURTS = {11: "J", 12: "Q", 13: "K", 14: "A", 1: "A"}
COLOURS = ("black", "red", "blue", "green", "purple", "orange")
NAMED_COLOURS = ("red", "yellow", "green", "blue", "orange", "purple")


def rank_and_suit(card: Any) -> tuple[Any, str] | None:
    """A card's rank and the sign of its suit, if it is an object, a pair or a text that has both."""
    pairs: list[Any] = []
    if isinstance(card, Record) and len(card.parts) == 2:
        pairs = [tuple(card.parts.values())]
    elif isinstance(card, tuple) and len(card) == 2:
        pairs = [card]
    elif isinstance(card, str) and re.fullmatch(r"(10|\w).|.(10|\w)", card):
        pairs = [(card[:-1], card[-1]), (card[0], card[1:])]
    for pair in pairs:
        for rank, suit in (pair, pair[::-1]):
            if isinstance(suit, str) and suit.lower() in SUITS and isinstance(rank, int | str):
                return rank, SUITS[suit.lower()]
    return None


def is_card(value: Any) -> bool:
    """Whether a value is an object that says it is a card."""
    return isinstance(value, Record) and (value.kind.endswith("Card") or "suit" in value.parts)


def face_of(card: Any, faces: Faces) -> Card:
    """An object is known by its name if it has one, and its other attributes are the small print."""
    if faces.has_suits and (found := rank_and_suit(card)):
        rank, suit = found
        text = COURTS[rank] if faces.has_courts and is_int(rank) and rank in COURTS else text_of(rank)
        return Card(RANKS.get(text.lower(), text.upper()) + suit)
    if card in faces.suits:
        return Card(text_of(card), colour=COLOURS[faces.suits[card] % len(COLOURS)])
    if not isinstance(card, Record) or not card.parts:
        return Card(text_of(card) or "''")
    titles = [name for name, part in card.parts.items() if not isinstance(part, bool)]
    colours = [word for part in card.parts.values() if (word := words(part)) in NAMED_COLOURS]
    if card.text and len(card.text) <= 20:
        return Card(card.text, colour="".join(colours[:1]))
    if not titles:
        return Card(" ".join(attribute_text(*pair) for pair in card.parts.items() if pair[1]) or "plain")
    title = next((name for name in ("name", "title", "rank", "kind") if name in titles), titles[0])
    note = ", ".join(attribute_text(name, part) for name, part in card.parts.items() if name != title)
    return Card(text_of(card.parts[title]) or card.kind, note, "".join(colours[:1]))
