"""A whole deal of contract bridge: the dealing, the auction, and the play with hidden hands."""

import enum
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self

from plywise.game import CHANCE, Game, NotationError, Random, Record, hook
from plywise.game.base import legal_move, play_moves
from plywise.game.drawing.parts import Part
from plywise.game.drawing.pictures import picture_text
from plywise.game.text import normalised
from plywise.games.bits import squares_in
from plywise.games.bridge import auction, cards, deals, lin, pbn, picture, promises, scoring
from plywise.games.bridge.auction import PASS, Contract
from plywise.games.bridge.bidding import Bidder
from plywise.games.bridge.cards import PACK, SEATS, STRAINS, rank_of, suit_of, whole_suit
from plywise.games.bridge.deals import SEAT_NAMES
from plywise.games.bridge.double_dummy import DoubleDummy
from plywise.games.bridge.guessing import Clues, guess_hands
from plywise.games.bridge.promises import Promise, high_card_points
from plywise.games.bridge.scoring import Vulnerable
from plywise.games.bridge.views import EVERYONE, UNSEEN, Seen, Stage

HAND = 13
POINTS_A_TRICK, TRUMPS_A_TRICK = 6, 3
"""In an estimate, a lead of so many high-card points, or of so many trumps, is worth a trick."""


class Seat(enum.IntEnum):
    """A seat, by the letter that `--set dealer=` takes."""

    N = 0
    E = 1
    S = 2
    W = 3


class Bridge(Game, estimates_utility=True):
    """North, East, South and West are players 0 to 3, and the declarer plays the dummy's cards too.

    A finished deal is worth its duplicate score. With the setting `for_tricks` there is no auction, and a
    side's utility is its tricks.
    """

    players = 4
    for_tricks: ClassVar[bool] = False
    turn: int = CHANCE
    dealer: Seat = Seat.N
    vulnerable: Vulnerable = Vulnerable.NONE
    stage: Stage = Stage.DEALING
    seat: int = 0
    """Who is dealt a card, calls or plays next. At the dummy's turn it differs from `turn`."""
    hands: list[int] = [0] * 4
    """The cards that each seat holds, as bits."""
    calls: list[int] = []
    promises: list[Promise] = [Promise()] * 4
    """What each seat's calls have said of its hand, by the system of `bidding.py`."""
    contract: Contract = Contract()
    played: list[int] = []
    spent: list[int] = [0] * 4
    """The cards that each seat has played."""
    voids: list[int] = [0] * 4
    """For each seat, the cards of the suits that it has failed to follow."""
    won: list[int] = [0, 0]
    """The tricks of North and South, and of East and West."""

    def moves(self) -> Iterator[int]:
        if self.stage == Stage.DEALING:
            yield from squares_in(PACK - sum(self.hands))
        elif self.stage == Stage.BIDDING:
            yield from auction.legal_calls(self.contract, self.seat)
        elif count := len(self.played) % 4:
            yield from squares_in(cards.following(self.hands[self.seat], suit_of(self.played[-count])))
        else:
            yield from squares_in(self.hands[self.seat])

    def play(self, move: int) -> None:
        if self.stage == Stage.DEALING:
            self.deal(move)
        elif self.stage == Stage.BIDDING:
            self.call(move)
        else:
            self.play_card(move)

    def deal(self, card: int) -> None:
        """Chance gives North thirteen cards, then East, and so on."""
        self.hands[self.seat] |= 1 << card
        if sum(self.hands) != PACK:
            self.seat += self.hands[self.seat].bit_count() == HAND
        elif self.for_tricks:
            self.begin_play()
        else:
            self.begin_auction()

    def begin_auction(self) -> None:
        """The dealer calls first."""
        self.stage = Stage.BIDDING
        self.turn = self.seat = int(self.dealer)

    def call(self, call: int) -> None:
        """Make a call for the seat whose turn it is."""
        self.promises[self.seat] = promises.both(self.promises[self.seat], self.meaning(call))
        self.calls.append(call)
        self.contract = auction.contract_of(self.calls, int(self.dealer))
        self.turn = self.seat = (self.seat + 1) % 4
        if auction.is_finished(self.calls):
            if self.contract.level:
                self.begin_play()
            else:
                self.stage = Stage.OVER

    def meaning(self, call: int) -> Promise:
        """What a call would promise."""
        return Bidder(self.calls, self.contract, self.promises, self.seat).meaning(call)

    def begin_play(self) -> None:
        """The player on the declarer's left leads."""
        self.stage = Stage.PLAYING if any(self.hands) else Stage.OVER
        self.turn = self.seat = (self.contract.declarer + 1) % 4

    def play_card(self, card: int) -> None:
        """Play a card for the seat whose turn it is."""
        self.played.append(card)
        led = suit_of(self.played[(len(self.played) - 1) // 4 * 4])
        if suit_of(card) != led:
            self.voids[self.seat] |= whole_suit(led)
        self.hands[self.seat] ^= 1 << card
        self.spent[self.seat] |= 1 << card
        self.seat = (self.seat + 1) % 4
        if len(self.played) % 4 == 0:
            best = -4
            for place in range(-3, 0):
                if cards.beats(self.played[place], self.played[best], self.contract.strain):
                    best = place
            self.seat = (self.seat + best) % 4
            self.won[self.seat % 2] += 1
            if not self.hands[self.seat]:
                self.stage = Stage.OVER
        self.turn = self.contract.declarer if self.seat == self.dummy() else self.seat

    def dummy(self) -> int:
        """The declarer's partner."""
        return (self.contract.declarer + 2) % 4

    def deal_of(self) -> list[int]:
        """The hands as they were before any card was played."""
        return [self.hands[seat] | self.spent[seat] for seat in range(4)]

    def is_over(self) -> bool:
        return self.stage == Stage.OVER

    def utility(self, player: int) -> int:
        return self.worth(self.won[player % 2], player)

    def worth(self, tricks: int, player: int) -> int:
        """A player's utility, if that player's side ends with so many tricks."""
        if not self.contract.level:
            return tricks if self.for_tricks else 0
        if player % 2 == self.contract.declarer % 2:
            return scoring.score_of(self.contract, self.vulnerable, tricks)
        return -scoring.score_of(self.contract, self.vulnerable, HAND - tricks)

    def evaluate(self, player: int) -> float:
        """The worth of the present contract, if the remaining tricks go by high cards and trumps."""
        if self.stage == Stage.DEALING:
            return HAND / 2 if self.for_tricks else 0.0
        side, trumps = player % 2, whole_suit(self.contract.strain)
        ours, theirs = self.hands[side] | self.hands[side + 2], self.hands[1 - side] | self.hands[3 - side]
        left = self.hands[self.seat].bit_count()
        lead = (high_card_points(ours) - high_card_points(theirs)) / POINTS_A_TRICK
        lead += ((ours & trumps).bit_count() - (theirs & trumps).bit_count()) / TRUMPS_A_TRICK
        tricks = self.won[side] + max(0.0, min(left / 2 + lead, float(left)))
        whole = min(int(tricks), HAND - 1)
        fewer, more = self.worth(whole, player), self.worth(whole + 1, player)
        return fewer + (more - fewer) * (tricks - whole)

    def sees(self, viewer: int, seat: int) -> bool:
        """Whether a hand is in view. The dummy's is, once any card has been played."""
        if viewer in (seat, EVERYONE) or self.stage == Stage.OVER:
            return True
        return self.stage == Stage.PLAYING and seat == self.dummy() and sum(self.hands) != PACK

    def unseen_by(self, viewer: int) -> int:
        """The cards that may be in the hands which are out of view."""
        pack = PACK if self.stage == Stage.DEALING else sum(self.hands)
        return pack - sum(self.hands[seat] for seat in range(4) if self.sees(viewer, seat))

    @hook
    def team(self, player: int) -> int:
        return player % 2

    @hook
    def priority(self, move: int) -> int:
        """Of cards that do equally well, the lowest is played."""
        return -rank_of(move) if move < PASS else 0

    @hook
    def observation(self, player: int) -> Seen:
        shown = self.deal_of() if self.is_over() else self.hands
        return Seen(
            player,
            self.stage,
            self.seat,
            int(self.dealer),
            self.vulnerable,
            [shown[seat] if self.sees(player, seat) else UNSEEN for seat in range(4)],
            self.unseen_by(player),
            [hand.bit_count() for hand in self.hands],
            self.calls,
            self.promises,
            self.contract,
            self.played,
            self.won,
        )

    @hook
    def sample(self, player: int, random: Random) -> None:
        hidden = [seat for seat in range(4) if not self.sees(player, seat)]
        clues = [
            Clues(self.hands[seat].bit_count(), self.voids[seat], self.spent[seat], self.promises[seat])
            for seat in hidden
        ]
        for place, hand in enumerate(guess_hands(self.unseen_by(player), clues, random)):
            self.hands[hidden[place]] = hand

    @hook
    @staticmethod
    def convention(seen: Seen) -> int | None:
        if seen.stage != Stage.BIDDING:
            return None
        return Bidder(seen.calls, seen.contract, seen.promises, seen.seat).call_for(seen.hands[seen.seat])

    @hook
    def face_up(self) -> Record | None:
        if self.stage != Stage.PLAYING:
            return None
        leader = (self.contract.declarer + 1) % 4
        return Record(DoubleDummy.dealt(self.deal_of(), self.contract.strain, leader), self.played)

    @hook
    def face_up_utility(self, tricks: int) -> int:
        return self.worth(tricks, self.turn)

    @hook
    def announcement(self, move: int, player: int) -> str | None:
        if self.stage == Stage.DEALING:
            return None
        after, text = self.after(move), picture.label(move)
        if self.stage == Stage.PLAYING:
            text += " from the dummy" if self.seat == self.dummy() else ""
            return text if after.won == self.won else f"{text}, and {SEAT_NAMES[after.seat]} wins the trick"
        if move != PASS and (meant := promises.describe(after.promises[self.seat])):
            return f"{text} ({meant})"
        if after.stage == Stage.PLAYING:
            return f"{text}. The contract is {picture.contract_text(after.contract)}"
        return text

    @hook
    def player_name(self, player: int) -> str:
        return SEAT_NAMES[player]

    @hook
    def move_label(self, move: int) -> str:
        return picture.label(move)

    @hook
    @staticmethod
    def draw_observation(seen: Seen) -> Part:
        return picture.of_deal(seen)

    @hook
    def draw(self) -> Part:
        return picture.of_deal(self.observation(EVERYONE))

    __str__ = picture_text

    @classmethod
    def dealt(cls, hands: Sequence[int], dealer: int = 0, vulnerable: Vulnerable = Vulnerable.NONE) -> Self:
        """The position before the first call."""
        position = cls._with(
            False, hands=deals.checked(hands, HAND), dealer=Seat(dealer), vulnerable=vulnerable
        )
        position.begin_auction()
        return position

    @classmethod
    def declared(
        cls, hands: Sequence[int], contract: Contract, vulnerable: Vulnerable = Vulnerable.NONE
    ) -> Self:
        """The position before the first lead, with no auction. At level 0 the hands may be short."""
        position = cls._with(
            not contract.level,
            hands=deals.checked(hands, HAND if contract.level else None),
            dealer=Seat.N,
            contract=contract,
            vulnerable=vulnerable,
        )
        position.begin_play()
        return position

    @classmethod
    def _with(cls, for_tricks: bool, **fields: Any) -> Self:
        return cls(**fields) if for_tricks == cls.for_tricks else cls(for_tricks=for_tricks, **fields)

    @classmethod
    def parse(cls, text: str) -> Self:
        words = normalised(text).split()
        if not words or ":" not in words[0]:
            return play_moves(cls(), words)
        hands, (first, second, third, *_) = deals.parse_deal(" ".join(words[:4])), [*words[4:], "", "", ""]
        if not second:
            raise NotationError(
                "a deal needs the strain and the seat on lead, or the dealer and the vulnerability, "
                "or the contract, the declarer and the vulnerability"
            )
        if first[0].isdigit():
            contract = auction.parse_contract(first, cards.parse_seat(second))
            return play_moves(cls.declared(hands, contract, scoring.parse_vulnerable(third)), words[7:])
        if second.upper() in tuple(SEATS):
            contract = Contract(0, cards.parse_strain(first), 0, (cards.parse_seat(second) - 1) % 4)
            return play_moves(cls.declared(hands, contract), words[6:])
        return play_moves(
            cls.dealt(hands, cards.parse_seat(first), scoring.parse_vulnerable(second)), words[6:]
        )

    def notation(self) -> str:
        if self.stage == Stage.DEALING:
            return " ".join(cards.card_name(card) for hand in self.hands for card in squares_in(hand))
        contract, vulnerable = self.contract, scoring.NAMES[self.vulnerable]
        if self.calls or self.stage == Stage.BIDDING:
            start = [SEATS[self.dealer], vulnerable]
        elif contract.level:
            start = [auction.contract_name(contract), SEATS[contract.declarer], vulnerable]
        else:
            start = [STRAINS[contract.strain], SEATS[(contract.declarer + 1) % 4]]
        moves = map(self.format_move, [*self.calls, *self.played])
        return " ".join([deals.deal_text(self.deal_of()), *start, *moves])

    def parse_move(self, text: str) -> Any:
        try:
            move = auction.parse_call(text) if self.stage == Stage.BIDDING else cards.parse_card(text)
        except NotationError:
            return super().parse_move(text)
        return legal_move(self, move)

    def format_move(self, move: int) -> str:
        return cards.card_name(move) if move < PASS else auction.call_name(move)

    @hook
    @classmethod
    def read_records(cls, text: str) -> Iterator[Record | NotationError]:
        return lin.read(cls, text) if lin.is_lin(text) else pbn.read(cls, text)

    @hook
    @staticmethod
    def write_record(record: Record) -> str:
        return pbn.write(record)
