"""A deal as a seat sees it: the hands round the table, the auction with its bidding box, and the trick."""

from plywise.game.drawing.parts import Buttons, Card, Cards, Column, Panel, Part, Row, Score, Table, TextTable
from plywise.games.bits import squares_in
from plywise.games.bridge import auction, promises, scoring
from plywise.games.bridge.auction import DOUBLE, FIRST_BID, PASS, RANKING, REDOUBLE, Contract
from plywise.games.bridge.cards import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    NO_TRUMPS,
    RANKS,
    SOUTH,
    SPADES,
    TWO,
    rank_of,
    suit_of,
    whole_suit,
)
from plywise.games.bridge.deals import SEAT_NAMES
from plywise.games.bridge.promises import SUIT_NAMES
from plywise.games.bridge.scoring import BOOK
from plywise.games.bridge.views import EVERYONE, UNSEEN, Seen, Stage

SIDE_NAMES = ("North-South", "East-West")
ROLES = (" (declarer)", "", " (dummy)", "")
SYMBOLS = ("♠", "♥", "♦", "♣", "NT")
CALL_WORDS = {PASS: "Pass", DOUBLE: "Double", REDOUBLE: "Redouble"}
SORTED_SUITS = (SPADES, HEARTS, CLUBS, DIAMONDS)
"""A hand is held with its colours alternating."""
LEVELS = range(1, 8)


def label(move: int) -> str:
    """A card such as `10♥`, or a call such as `4♠`, `3NT` or `Double`."""
    if move < PASS:
        return RANKS[rank_of(move) - TWO].replace("T", "10") + SYMBOLS[suit_of(move)]
    if move < FIRST_BID:
        return CALL_WORDS[move]
    return f"{auction.level_of(move)}{SYMBOLS[auction.strain_of(move)]}"


def contract_text(contract: Contract) -> str:
    """Such as `4♠ doubled by North`. In play for tricks alone, it names the trumps."""
    declarer = SEAT_NAMES[contract.declarer]
    if not contract.level:
        return f"{declarer} declares in {_strain_name(contract.strain)}"
    doubling = ("", " doubled", " redoubled")[contract.doubling]
    return f"{contract.level}{SYMBOLS[contract.strain]}{doubling} by {declarer}"


def of_deal(seen: Seen) -> Part:
    """The table with the viewer at the bottom, and below it what the stage of the deal calls for."""
    vulnerable = f"Vulnerable: {scoring.NAMES[seen.vulnerable]}."
    if seen.stage == Stage.DEALING:
        return _table(seen, None)
    if seen.stage == Stage.OVER:
        return [_table(seen, _auction(seen) if seen.calls else None), _outcome(seen)]
    if seen.stage == Stage.BIDDING:
        status = f"{SEAT_NAMES[seen.seat]} to call. {vulnerable}"
        if seen.viewer == EVERYONE:
            return [_table(seen, _auction(seen)), status]
        # A card such as the two of clubs has the label of a bid, so the hand needs a name of its own.
        hand = Panel(
            SEAT_NAMES[seen.viewer], Cards(_faces(seen.hands[seen.viewer]), name="hand"), seen.viewer
        )
        return [_auction(seen), status, hand, _bidding_box()]
    count = len(seen.played) % 4
    begun = len(seen.played) - count
    needs = f", who needs {BOOK + seen.contract.level} tricks" if seen.contract.level else ""
    return [
        _table(seen, _trick(seen.played[begun:], seen.seat)),
        _tricks_won(seen.won),
        f"{contract_text(seen.contract)}{needs}. {vulnerable} {_whose_turn(seen.seat, count)}",
        _last_trick(seen.played[begun - 4 : begun], (seen.seat - count) % 4) if begun else None,
        _promised(seen) or None,
    ]


def of_open_hands(hands: list[int], trumps: int, seat: int, trick: list[int], won: list[int]) -> Part:
    """Double dummy, with South at the bottom. `seat` plays next."""
    seats = []
    for step in range(4):
        each = (SOUTH + step) % 4
        seats.append(
            Panel(SEAT_NAMES[each], Cards(_faces(hands[each])), each % 2, each == seat and hands[each] > 0)
        )
    turn = _whose_turn(seat, len(trick)) if hands[seat] else ""
    return [Table(seats, _trick(trick, seat)), _tricks_won(won), f"In {_strain_name(trumps)}. {turn}".strip()]


def _table(seen: Seen, centre: Part | None) -> Table:
    bottom = SOUTH if seen.viewer == EVERYONE else seen.viewer
    return Table([_seat(seen, (bottom + step) % 4) for step in range(4)], centre)


def _seat(seen: Seen, seat: int) -> Panel:
    title, hand = SEAT_NAMES[seat], seen.hands[seat]
    if seen.stage == Stage.PLAYING or seen.played:
        title += ROLES[(seat - seen.contract.declarer) % 4]
    cards = Cards([None] * seen.sizes[seat]) if hand == UNSEEN else Cards(_faces(hand))
    return Panel(title, cards, seat, seat == seen.seat and seen.stage in (Stage.BIDDING, Stage.PLAYING))


def _faces(hand: int) -> list[str]:
    suits = [list(squares_in(hand & whole_suit(suit))) for suit in SORTED_SUITS]
    return [label(card) for suit in suits for card in reversed(suit)]


def _trick(cards: list[int], seat: int) -> Cards:
    """The cards of a trick to which `seat` plays next, each with the seat that played it."""
    played = enumerate(cards, seat - len(cards))
    return Cards([Card(label(card), SEAT_NAMES[each % 4]) for each, card in played], "row", slots=4)


def _tricks_won(won: list[int]) -> Row:
    return Row([Score(won[side], f"{SIDE_NAMES[side]} tricks") for side in range(2)])


def _whose_turn(seat: int, cards_played: int) -> str:
    return f"{SEAT_NAMES[seat]} to {'play' if cards_played else 'lead'}."


def _last_trick(cards: list[int], winner: int) -> str:
    return f"{SEAT_NAMES[winner]} won the last trick: {' '.join(label(card) for card in cards)}."


def _promised(seen: Seen) -> str:
    """The calls, and what they promised of the hidden hands."""
    if not seen.calls:
        return ""
    sentences = [f"Auction, from {SEAT_NAMES[seen.dealer]}: {' '.join(label(call) for call in seen.calls)}."]
    for seat, promise in enumerate(seen.promises):
        if seen.hands[seat] == UNSEEN and (text := promises.describe(promise)):
            sentences.append(f"{SEAT_NAMES[seat]} has shown {text}.")
    return " ".join(sentences)


def _auction(seen: Seen) -> TextTable:
    """The calls in four columns, with a question mark for the one that is due."""
    cells = [""] * seen.dealer + [label(call) for call in seen.calls] + ["?"] * (seen.stage == Stage.BIDDING)
    return TextTable([cells[start : start + 4] for start in range(0, len(cells), 4)], SEAT_NAMES)


def _bidding_box() -> Column:
    bids = [label(auction.bid_of(level, strain)) for strain in RANKING for level in LEVELS]
    return Column([Buttons(list(CALL_WORDS.values()), width=3), Buttons(bids, width=len(LEVELS))])


def _strain_name(strain: int) -> str:
    return "no trumps" if strain == NO_TRUMPS else SUIT_NAMES[strain]


def _outcome(seen: Seen) -> Part:
    contract, tricks = seen.contract, seen.won[seen.contract.declarer % 2]
    if not contract.level:
        return "The deal is passed out." if seen.calls else _tricks_won(seen.won)
    score, short = scoring.score_of(contract, seen.vulnerable, tricks), BOOK + contract.level - tricks
    side = SIDE_NAMES[(contract.declarer + (score < 0)) % 2]
    result = f"down {short}" if short > 0 else "made"
    return f"{contract_text(contract)}: {result}, with {tricks} tricks. {side} score {abs(score)}."
