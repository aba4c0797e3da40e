"""The last round of a no-limit hand between two players, each of whom holds any hand of a range."""

import contextlib
from collections import Counter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from plywise.game import CHANCE, Game, NotationError, Random, SettingError, hook
from plywise.game.base import child_of, start_of
from plywise.game.drawing.parts import Panel, Part
from plywise.game.drawing.pictures import picture_text
from plywise.game.hooks import folded
from plywise.game.quantities import check_count
from plywise.games.holdem import spots, views
from plywise.games.holdem.cards import UNKNOWN, format_cards, parse_cards, set_of
from plywise.games.holdem.ranges import CARDS, CLASS_OF, hand_name, parse_range
from plywise.games.holdem.ranks import HAND, hand_rank
from plywise.games.holdem.table import MOST_CHIPS, check_sizes
from plywise.games.poker import FACE_DOWN, UNDEALT

if TYPE_CHECKING:
    from plywise.searches.hidden.cfr.strategy import Strategy

POSITIONS = ("out of position", "in position")
ROUNDING = 1e-9
"""Less weight than this is left only by rounding."""
RARE = 1e-3
"""A class with less than this share of the weight of the commonest is left out of a description."""


class Deals:
    """The pairs of hands that share no card, each as likely as the product of their weights."""

    def __init__(self, board: str, oop: str, ip: str) -> None:
        cards = parse_cards(board)
        if not len(cards) == len({*cards} - {UNKNOWN}) == HAND:
            raise SettingError(f"board must be {HAND} different cards, and not {board!r}")
        self.board, self.board_name = set_of(cards), format_cards(cards, " ")
        self.weights = [
            {hand: weight for hand, weight in parse_range(text).items() if not CARDS[hand] & self.board}
            for text in (oop, ip)
        ]
        for name, text, weights in zip(("oop", "ip"), (oop, ip), self.weights, strict=True):
            if not weights:
                raise SettingError(f"{name}={text} has no hand that is possible on {self.board_name}")
        second, holding = self.weights[1], Counter[str]()
        for hand, weight in second.items():
            holding.update(dict.fromkeys((hand[:2], hand[2:]), weight))
        whole = sum(second.values())
        left = {
            hand: whole - holding[hand[:2]] - holding[hand[2:]] + second.get(hand, 0)
            for hand in self.weights[0]
        }
        self.opposed = {hand: weight for hand, weight in left.items() if weight > ROUNDING}
        """For each hand that player 0 can hold, the weight of player 1's hands that go with it."""
        self.total = sum(self.weights[0][hand] * weight for hand, weight in self.opposed.items())
        if not self.total:
            raise SettingError("the two ranges have no hands that can be dealt together on this board")


@folded
def deals_for(board: str, oop: str, ip: str) -> Deals:
    """The deals of a river."""
    return Deals(board, oop, ip)


class Seen(NamedTuple):
    """What a player knows."""

    board: str
    hand: str
    other: str
    bets: list[str]
    pot: int


class River(spots.Spot, Game):
    """Chance deals both hands, and player 0 acts first. The utility is the chips won, less half of `pot`.

    A position is `river`, any settings and then the moves, as in `river oop=QQ+,AKs AsAd 7h7d check bet 50`.
    """

    board: ClassVar[str] = "KsTh7d4c2s"
    oop: ClassVar[str] = "any"
    ip: ClassVar[str] = "any"
    """The ranges of player 0, who is out of position, and of player 1."""
    pot: ClassVar[int] = 100
    stack: ClassVar[int] = 1000
    """The chips that each player has left."""
    sizes: ClassVar[tuple[float, ...]] = (0.5, 1.0)
    """The bets and raises, as shares of the pot after a call. One that is beyond the stack is all-in."""
    most_bets: ClassVar[int] = 4
    """The first bet is one, and each raise is another."""

    turn: int = CHANCE
    held: list[str] = []
    """The hands that have been dealt, such as "AsKd"."""
    bets: list[str] = []
    """The players' moves so far, such as "check", "bet 50" and "raise 150", which raises to 150."""
    stakes: list[int] = [0, 0]

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        check_count("pot", self.pot, least=1, most=MOST_CHIPS)
        check_count("stack", self.stack, least=0, most=MOST_CHIPS)
        check_count("most_bets", self.most_bets, least=0)
        for name in ("board", "oop", "ip"):
            if not isinstance(getattr(self, name), str):
                raise SettingError(f"{name} must be a string, not {getattr(self, name)!r}")
        check_sizes(self.sizes)
        self.deals()

    def deals(self) -> Deals:
        """The hands that may be dealt."""
        return deals_for(self.board, self.oop, self.ip)

    def moves(self) -> list[str]:
        if not self.held:
            return list(self.deals().opposed)
        if self.turn == CHANCE:
            return [hand for hand in self.deals().weights[1] if not CARDS[hand] & CARDS[self.held[0]]]
        if max(self.stakes) == 0:
            return ["check"] + [f"bet {amount}" for amount in self.amounts()]
        return ["fold", "call"] + [f"raise {amount}" for amount in self.amounts()]

    def amounts(self) -> list[int]:
        """What the player to move may bet or raise to. A raise adds at least as much as the last one did."""
        own, other = self.stakes[self.turn], self.stakes[1 - self.turn]
        amounts: list[int] = []
        if other < self.stack and len(self.bets) - self.bets.count("check") < self.most_bets:
            for size in self.sizes:
                added = max(round(min(size * (self.pot + 2 * other), self.stack)), other - own, 1)
                if (amount := min(other + added, self.stack)) not in amounts:
                    amounts.append(amount)
        return amounts

    def probability(self, move: str) -> float:
        deals = self.deals()
        if self.held:
            return deals.weights[1][move] / deals.opposed[self.held[0]]
        return deals.weights[0][move] * deals.opposed[move] / deals.total

    def play(self, move: str) -> None:
        if self.turn == CHANCE:
            self.held.append(move)
            self.turn = 0 if len(self.held) == self.players else CHANCE
            return
        if move == "call":
            self.stakes[self.turn] = self.stakes[1 - self.turn]
        elif move not in ("check", "fold"):
            self.stakes[self.turn] = int(move.split()[1])
        self.bets.append(move)
        self.turn = 1 - self.turn

    def is_over(self) -> bool:
        return len(self.bets) > 1 and self.bets[-1] in ("check", "fold", "call")

    def is_shown(self) -> bool:
        """Whether the hands are on the table."""
        return self.is_over() and self.bets[-1] != "fold"

    def utility(self, player: int) -> float:
        stake = self.pot / 2 + min(self.stakes)
        if not self.is_shown():
            return stake if player == self.turn else -stake
        own, other = self.rank(player), self.rank(1 - player)
        return stake * ((own > other) - (own < other))

    def rank(self, player: int) -> int:
        """That of a player's best five cards."""
        return hand_rank(CARDS[self.held[player]] | self.deals().board)

    @hook
    def hands(self, player: int) -> dict[str, float]:
        return self.deals().weights[player]

    @hook
    def cards_dealt(self, move: str) -> tuple[str, str]:
        return move[:2], move[2:]

    @hook
    def strength(self, player: int) -> int | None:
        return self.rank(player) if self.is_shown() else None

    @hook
    def observation(self, player: int) -> Seen:
        own, other = spots.hands_seen(self.held, player, self.is_shown())
        return Seen(self.deals().board_name, own, other, self.bets, self.pot + sum(self.stakes))

    @hook
    def sample(self, player: int, random: Random) -> None:
        if len(self.held) == 1 and player == 1:
            self.held.clear()
            hands = self.moves()
            self.held.append(spots.drawn(hands, [self.probability(hand) for hand in hands], random))
        elif len(self.held) == self.players and not self.is_shown():
            weights = self.deals().weights[1 - player]
            hands = [hand for hand in weights if not CARDS[hand] & CARDS[self.held[player]]]
            self.held[1 - player] = spots.drawn(hands, [weights[hand] for hand in hands], random)

    @hook
    def describe_strategy(self, strategy: "Strategy") -> dict[str, str]:
        """Each move of the next player, with its share of the range that gets here, and its hands."""
        if self.is_over():
            return {}
        reach, shares = dict[str, float](), dict[str, dict[str, float]]()
        for hand, position in self._with_each_hand(player := len(self.bets) % 2):
            reach[hand] = self.hands(player)[hand]
            for move in self.bets:
                reach[hand] *= strategy.probabilities(position)[move] if position.turn == player else 1
                position.play(move)
            for move, share in strategy.probabilities(position).items():
                shares.setdefault(move, {})[hand] = share
        return {move: _described(reach, made) for move, made in shares.items()}

    def _with_each_hand(self, player: int) -> list[tuple[str, Game]]:
        """Each hand that a player can hold, with a position in which it has just been dealt."""
        start, found = start_of(self), []
        for hand in self.hands(player):
            if other := next(
                (each for each in self.hands(1 - player) if not CARDS[each] & CARDS[hand]), None
            ):
                first, second = (other, hand) if player else (hand, other)
                found.append((hand, child_of(child_of(start, first), second)))
        return found

    @hook
    def move_label(self, move: str) -> str:
        if self.turn == CHANCE:
            return " ".join(views.face_of(card) for card in parse_cards(move))
        if move == "call":
            return f"Call {max(self.stakes) - min(self.stakes)}"
        if move in ("check", "fold"):
            return move.capitalize()
        amount = int(move.split()[1])
        return views.wager_label(max(self.stakes) == 0, amount, amount == self.stack)

    @hook
    @staticmethod
    def draw_observation(seen: Seen, player: int) -> Part:
        return _picture(seen, spots.by_seat(seen.hand, seen.other, player), player)

    @hook
    def draw(self) -> Part:
        return _picture(self.observation(0), spots.both_hands(self.held), 0)

    __str__ = picture_text

    @classmethod
    def parse(cls, text: str) -> Self:
        return spots.parse(cls, "river", text)

    def notation(self) -> str:
        return spots.write(self, "river", [*self.held, *self.bets])

    def parse_move(self, text: str) -> str:
        with contextlib.suppress(NotationError):
            text = hand_name(text)
        return str(super().parse_move(text))


def _picture(seen: Seen, hands: list[str], viewer: int) -> Part:
    board, seats = parse_cards(seen.board), []
    for player, hand in enumerate(hands):
        hole = [] if hand == UNDEALT else [UNKNOWN] * 2 if hand == FACE_DOWN else parse_cards(hand)
        seats.append(Panel(f"Player {player} ({POSITIONS[player]})", views.holding(hole, board), player))
    return spots.table(seats, views.middle(board, seen.pot), seen.bets, viewer)


def _described(reach: dict[str, float], made: dict[str, float]) -> str:
    """The hands of one class are averaged."""
    here, making = Counter[str](), Counter[str]()
    for hand, weight in reach.items():
        here.update({CLASS_OF[hand]: weight})
        making.update({CLASS_OF[hand]: weight * made[hand]})
    least = RARE * max(here.values())
    by_class = {name: making[name] / weight for name, weight in here.items() if weight > least}
    return spots.described(making.total() / (here.total() or 1), by_class)
