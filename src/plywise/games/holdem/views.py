"""What a player sees of a hand, and its picture."""

from typing import NamedTuple

from plywise.game.drawing.parts import Cards, Column, Panel, Part, Score, Table
from plywise.games.holdem.actions import BET, CALL, amount_of, kind_of, name_of
from plywise.games.holdem.cards import RANKS, UNKNOWN, rank_of, set_of, suit_of
from plywise.games.holdem.ranks import CATEGORIES, HAND, category_of, hand_rank
from plywise.games.holdem.rules import HOLE_CARDS, Rules

STREETS = ("Preflop", "Flop", "Turn", "River")
SYMBOLS = "♣♦♥♠"
EVERYONE = -1
"""The viewer of a hand with all its cards face up."""


class Seen(NamedTuple):
    """What a player knows. The fields are those of a position, with `UNKNOWN` for each hidden card."""

    viewer: int
    cards: list[int]
    rounds: list[list[int]]
    chips: list[int]
    bets: list[int]
    folded: list[bool]
    pot: int


def face_of(card: int) -> str:
    """A known card as it is printed, such as `10♦`."""
    return RANKS[rank_of(card)].replace("T", "10") + SYMBOLS[suit_of(card)]


def label(game: Rules, move: int) -> str:
    """A card's face, or a player's move with its chips."""
    if move < UNKNOWN:
        return face_of(move)
    if move == CALL:
        return f"Call {game.to_call()}"
    if kind_of(move) < BET:
        return name_of(move).capitalize()
    amount = game.least_raise() if game.limit else amount_of(move)
    return wager_label(kind_of(move) == BET, amount, amount == game.all_in(game.turn))


def wager_label(is_first: bool, amount: int, is_all_in: bool) -> str:
    """The words for a bet, or for a raise to a total of `amount`."""
    return f"{'Bet' if is_first else 'Raise to'} {amount}{', all in' if is_all_in else ''}"


def picture(seen: Seen) -> Part:
    """The table with the viewer at the bottom, and the betting of each round."""
    players, bottom = len(seen.chips), max(seen.viewer, 0)
    board = seen.cards[HOLE_CARDS * players :]
    seats = [_seat(seen, (bottom + step) % players, board) for step in range(players)]
    played = zip(STREETS, seen.rounds, strict=True)
    betting = [
        f"{street}: {', '.join(name_of(move) for move in moves)}." for street, moves in played if moves
    ]
    return [Table(seats, middle(board, seen.pot)), " ".join(betting) or None]


def middle(board: list[int], pot: int) -> Column:
    """The shared cards and the pot."""
    return Column([Cards([face_of(card) for card in board], "row", "Board", HAND), Score(pot, "Pot")])


def holding(hole: list[int], board: list[int]) -> Column:
    """A player's cards, and what they make with the board if they can be seen."""
    cards = Cards([None if card == UNKNOWN else face_of(card) for card in hole], "row", slots=HOLE_CARDS)
    if not board or not hole or UNKNOWN in hole:
        return Column([cards])
    return Column([cards, CATEGORIES[category_of(hand_rank(set_of(hole + board)))].capitalize()])


def _seat(seen: Seen, seat: int, board: list[int]) -> Panel:
    title = f"Player {seat}{' (button)' if seat == len(seen.chips) - 1 else ''}"
    hole = seen.cards[HOLE_CARDS * seat : HOLE_CARDS * (seat + 1)]
    stack = f"Stack {seen.chips[seat]}" if seen.chips[seat] else "All in"
    chips = f"{stack}, bet {seen.bets[seat]}" if seen.bets[seat] else stack
    return Panel(title, ["Folded" if seen.folded[seat] else holding(hole, board), chips], seat)
