"""Connect Four on bitboards.

A column has a bit for each row, from the bottom up, and one more that is always empty, so that no line wraps
around the board. These are the bits of the standard board:

    5 12 19 26 33 40 47
    .  .  .  .  .  .  .
    0  7 14 21 28 35 42

A player's *threats* are the squares, empty or not, that would give that player four in a row. The *even* rows
are the top one and every second one below it, which are rows 6, 4 and 2 of the standard board. If each stone
is answered on top, they go to the player who drops the last stone.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, Self

from plywise.game import Bitboard, Game, Grid, Piece, hook
from plywise.game.hooks import folded
from plywise.games import digits
from plywise.games.bits import Geometry, lowest, repeated, squares_in
from plywise.games.grids import Readable, check_sizes
from plywise.games.shipped import BOOKS, MODELS

COLUMNS, ROWS, LARGEST = 7, 6, 25
THREAT, THREAT_ON_OWN_ROW, CENTRE_STONE, NEAR_CENTRE_STONE = 8, 8, 3, 1


class Rack(Geometry):
    """The board with so many columns and rows."""

    def __init__(self, columns: int, rows: int) -> None:
        super().__init__(columns * (rows + 1), reach=3 * (rows + 2))
        self.squares, self.stride = columns * rows, rows + 1
        self.bottom = self.bits(repeated(1, self.stride, columns))
        self.board = self.bottom * ((1 << rows) - 1)
        self.above = self.bottom << rows
        self.even_rows = self.bottom * sum(1 << row for row in range(rows - 1, -1, -2))
        self.first_column = (1 << self.stride) - 1
        left, right = (self.column_at(self.stride * middle) for middle in ((columns - 1) // 2, columns // 2))
        self.centre = (left | right) & self.board
        self.beside_centre = (left >> self.stride | right << self.stride) & self.board

    def column_at(self, start: int) -> int:
        """All the bits of the column whose lowest is `start`."""
        return self.placed(self.first_column, start)

    def threats_of(self, stones: int) -> int:
        """The squares that would complete a line of four with `stones`."""
        threats = stones << 1 & stones << 2 & stones << 3
        for step in (self.stride, self.stride + 1, self.stride - 1):
            before, after = stones << step, stones >> step
            threats |= before & stones << 2 * step & (stones << 3 * step | after)
            threats |= after & stones >> 2 * step & (stones >> 3 * step | before)
        return threats & self.board

    def has_four(self, stones: int) -> bool:
        """Whether four of `stones` are in a line."""
        lines = self.nothing
        for step in (1, self.stride, self.stride + 1, self.stride - 1):
            pairs = stones & stones >> step
            lines |= pairs & pairs >> 2 * step
        return lines != 0

    def below(self, squares: int) -> int:
        """The squares under the lowest of `squares` in each column, and all of a column that has none."""
        capped = squares | self.above
        return (capped - self.bottom) & ~capped

    def mirrored(self, bits: int) -> int:
        """The board from right to left."""
        image = self.nothing
        for start in range(0, self.width, self.stride):
            image |= self.placed(bits >> start & self.first_column, self.width - self.stride - start)
        return image

    def win_with(self, stone: int) -> int:
        """The utility of winning with the `stone`th stone on the board. Beyond the last one, it is a draw."""
        return (self.squares + 2 - stone) // 2 if stone <= self.squares else 0


@folded
def rack_of(columns: int, rows: int) -> Rack:
    """The one board of a size."""
    return Rack(columns, rows)


class ConnectFour(Readable, Game, checks=False, rank_by_length=False):
    """`columns` and `rows` are each from 1 to 25.

    A position is written as the columns played so far, such as `4455`, with spaces if there are more than
    nine. A win is worth 1 more than the stones that the winner has left, so the utility itself prefers the
    sooner win. On the standard board that is 22 minus the winner's stones.
    """

    columns: ClassVar[int] = COLUMNS
    rows: ClassVar[int] = ROWS

    own: int = Bitboard(0)
    """The stones of the player to move."""
    filled: int = Bitboard(0)
    own_threats: int = Bitboard(0)
    other_threats: int = Bitboard(0)
    won: bool = False

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        check_sizes(1, LARGEST, columns=self.columns, rows=self.rows)
        bits = self._rack.bits
        self.own, self.filled = bits(self.own), bits(self.filled)
        self.own_threats, self.other_threats = bits(self.own_threats), bits(self.other_threats)

    def _implied_settings(self) -> dict[str, int]:
        return {"columns": COLUMNS, "rows": ROWS}

    @property
    def _rack(self) -> Rack:
        return rack_of(self.columns, self.rows)

    def playable(self) -> int:
        """The lowest empty square of each column."""
        rack = self._rack
        return (rack.widened(self.filled) + rack.bottom) & rack.board

    def square_in(self, column: int) -> int:
        """Where a stone dropped in `column` lands."""
        return self.playable() & self._rack.column_at(self._rack.stride * (column - 1))

    def safe_squares(self) -> int:
        """The playable squares after which the opponent cannot win at once."""
        playable = self.playable()
        forced = playable & self.other_threats
        if forced & (forced - 1):
            return self._rack.nothing
        return (forced or playable) & ~(self.other_threats >> 1)

    def moves(self) -> Iterator[int]:
        stride = self._rack.stride
        for square in squares_in(self.playable()):
            yield square // stride + 1

    def play(self, column: int) -> None:
        square = self.square_in(column)
        self.won = self.own_threats & square != 0
        self.own_threats, self.other_threats = self.other_threats, self._rack.threats_of(self.own | square)
        self.own, self.filled = self.own ^ self.filled, self.filled | square
        self.turn = 1 - self.turn

    def is_over(self) -> bool:
        return self.won or self.filled == self._rack.board

    def utility(self, player: int) -> int:
        worth = self._rack.win_with(self.filled.bit_count()) if self.won else 0
        return -worth if player == self.turn else worth

    def evaluate(self, player: int) -> int:
        lead = self.standing(self.own, self.own_threats, self.turn)
        lead -= self.standing(self.own ^ self.filled, self.other_threats, 1 - self.turn)
        return lead if player == self.turn else -lead

    def standing(self, stones: int, threats: int, player: int) -> int:
        """What one player's open threats and central stones are worth."""
        rack, threats = self._rack, threats & ~self.filled
        own_rows = rack.even_rows if player != rack.squares % 2 else rack.board ^ rack.even_rows
        return (
            THREAT * threats.bit_count()
            + THREAT_ON_OWN_ROW * (threats & own_rows).bit_count()
            + CENTRE_STONE * (stones & rack.centre).bit_count()
            + NEAR_CENTRE_STONE * (stones & rack.beside_centre).bit_count()
        )

    def board_size(self) -> tuple[int, int]:
        return self.rows, self.columns

    def _has_piece(self, player: int, row: int, column: int) -> bool:
        stones = self.own if player == self.turn else self.own ^ self.filled
        return stones >> (self._rack.stride * column + self.rows - 1 - row) & 1 != 0

    @hook
    def candidates(self) -> Iterator[int]:
        """A win if there is one, and otherwise the moves that do not lose at once."""
        playable, stride = self.playable(), self._rack.stride
        for square in squares_in(playable & self.own_threats or self.safe_squares() or playable):
            yield square // stride + 1

    @hook
    def priority(self, column: int) -> int:
        """Moves that leave more open threats go first, and then the more central ones."""
        square = self.square_in(column)
        threats = self._rack.threats_of(self.own | square) & ~(self.filled | square)
        return threats.bit_count() * (self.columns + 1) - (abs(2 * column - (self.columns + 1)) >> 1)

    @hook
    def bounds(self, player: int) -> tuple[int, int]:
        rack, stones = self._rack, self.filled.bit_count()
        if self.playable() & self.own_threats:
            least = most = rack.win_with(stones + 1)
        elif not self.safe_squares():
            least = most = -rack.win_with(stones + 2)
        else:
            least, most = -rack.win_with(stones + 4), rack.win_with(stones + 3)
            most = max(least, self.most_against_follow_up(most))
        return (least, most) if player == self.turn else (-most, -least)

    def most_against_follow_up(self, most: int) -> int:
        """Lowers `most` if the opponent does well enough by only ever answering on top of the last stone.

        That claims the even rows. A playable even square has no square to answer, so these are paired up,
        and all are counted for the player to move. With an odd number of squares left, the opponent needs an
        odd threat to follow up at all: its column has the odd square out, and there the answers claim the odd
        rows until the threat wins.
        """
        rack = self._rack
        empty = rack.board & ~self.filled
        claimable = empty & ~self.playable()
        claimed = claimable & rack.even_rows
        if (rack.squares - self.filled.bit_count()) % 2:
            odd_threats = self.other_threats & claimable & ~rack.even_rows
            if not odd_threats:
                return most
            claimed ^= claimable & rack.column_at(lowest(odd_threats) // rack.stride * rack.stride)
        reachable = empty & ~claimed & rack.below(self.other_threats & claimed)
        if rack.has_four(self.own | reachable):
            return most
        return -1 if rack.has_four(self.own ^ self.filled | claimed) else 0

    @hook
    def key(self) -> int:
        """The sum of the two bitboards. It is unique, since each column's sum stays within its own bits.

        Once a third of the board is filled, a search hardly ever meets a position's mirror image.
        """
        rack = self._rack
        key = self.own + rack.widened(self.filled)
        return min(key, rack.mirrored(key)) if self.filled.bit_count() <= rack.squares // 3 else key

    @hook
    def features(self, player: int) -> tuple[Any, ...]:
        """The player's stones and the other's, their open threats, and which player it is."""
        rack, empty = self._rack, ~self.filled
        own, other = rack.as_feature(self.own), rack.as_feature(self.own ^ self.filled)
        threats = rack.as_feature(self.own_threats & empty)
        dangers = rack.as_feature(self.other_threats & empty)
        if player == self.turn:
            return own, other, threats, dangers, player
        return other, own, dangers, threats, player

    @hook
    def model(self) -> Path | None:
        return MODELS / "connect_four.model" if (self.columns, self.rows) == (COLUMNS, ROWS) else None

    @hook
    @staticmethod
    def book() -> Path:
        return BOOKS / "connect_four.book"

    @hook
    def symmetries(self) -> Iterator[list[int]]:
        """The mirror image, if the board is in one word."""
        stride, width = self._rack.stride, self._rack.width
        if not self._rack.is_wide:
            yield [
                (self.columns - 1 - square // stride) * stride + square % stride for square in range(width)
            ]

    @classmethod
    def parse(cls, text: str) -> Self:
        return digits.parse(cls(), text, cls.columns)

    def notation(self) -> str:
        return digits.notation(self, self.columns)

    @hook
    @classmethod
    def position_in(cls, line: str) -> str:
        return digits.position_in(line, cls.columns)

    @hook
    def player_name(self, player: int) -> str:
        return ("Red", "Yellow")[player]

    @hook
    def draw(self) -> Grid:
        def cell(row: int, column: int) -> Piece | None:
            player = self.owner_at(row, column)
            return None if player is None else Piece("●○"[player], player)

        cells = [[cell(row, column) for column in range(self.columns)] for row in range(self.rows)]
        return Grid(cells, columns=[str(column + 1) for column in range(self.columns)])
