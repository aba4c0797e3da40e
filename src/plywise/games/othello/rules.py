"""The game, and its hooks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, Self

from plywise.game import Bitboard, Game, Grid, NotationError, Piece, Record, SettingError, hook
from plywise.game.inheritance import leaves_out
from plywise.game.text import normalised
from plywise.games.bits import lowest, squares_in
from plywise.games.grids import Readable, check_sizes, square_symmetries
from plywise.games.othello import notation, records
from plywise.games.othello.board import LARGEST, SIDE, SMALLEST, Board, board_of
from plywise.games.othello.evaluation import lead_of
from plywise.games.othello.ordering import promise_of
from plywise.games.othello.selectivity import DEFAULTS, UNFITTED
from plywise.games.othello.stability import stable_discs
from plywise.games.shipped import MODELS
from plywise.searches.core.selectivity import Selectivity

BLACK_START, WHITE_START = board_of(SIDE).start


class Othello(Readable, Game, checks=False, rank_by_length=False):
    """Othello on a board of side `size`, which is even and from 4 to 26. Black is player 0.

    A position is written as the squares and the side to move, or as a transcript. The utility is the disc
    difference, empty squares to the winner. Estimates are in hundredths of a disc.
    """

    size: ClassVar[int] = SIDE

    own: int = BLACK_START
    """The discs of the player to move."""
    other: int = WHITE_START
    legal: int = Bitboard(0)
    """Where the player to move can play. It follows from the discs."""

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        check_sizes(SMALLEST, LARGEST, size=self.size)
        if self.size % 2:
            raise SettingError(
                f"size must be even, so that the first discs are in the middle, not {self.size}"
            )
        board = self._board
        if "own" not in values and (self.own, self.other) == (BLACK_START, WHITE_START):
            self.own, self.other = board.start
        self.own, self.other = board.bits(self.own), board.bits(self.other)
        if (self.own | self.other) >> board.squares:
            raise SettingError(f"a disc is off the board of {board.squares} squares")
        if shared := self.own & self.other:
            raise SettingError(f"both players have a disc on {notation.names_on(self.size)[lowest(shared)]}")
        self.legal = board.legal_squares(self.own, self.other)

    def _implied_settings(self) -> dict[str, int]:
        return {"size": SIDE}

    @property
    def _board(self) -> Board:
        return board_of(self.size)

    def empty(self) -> int:
        """The squares with no disc."""
        return self._board.empty(self.own, self.other)

    def moves(self) -> Iterator[int]:
        if not self.legal:
            yield self._board.passing
        yield from squares_in(self.legal)

    def play(self, move: int) -> None:
        board, own, other = self._board, self.own, self.other
        if move != board.passing:
            flips = board.flips_of(move, own, other)
            own, other = own | flips | board.placed(1, move), other ^ flips
        self.own, self.other, self.legal = other, own, board.legal_squares(other, own)
        self.turn = 1 - self.turn

    def is_over(self) -> bool:
        return not self.legal and not (self.empty() and self._board.legal_squares(self.other, self.own))

    def utility(self, player: int) -> int:
        own, other, squares = self.own.bit_count(), self.other.bit_count(), self._board.squares
        lead = squares - 2 * other if own > other else 2 * own - squares if own < other else 0
        return lead if player == self.turn else -lead

    def evaluate(self, player: int) -> int:
        lead = lead_of(self._board, self.own, self.other, self.legal)
        return lead if player == self.turn else -lead

    def board_size(self) -> tuple[int, int]:
        return self.size, self.size

    def _has_piece(self, player: int, row: int, column: int) -> bool:
        return (self.own if player == self.turn else self.other) >> (self.size * row + column) & 1 != 0

    @hook
    def priority(self, move: int) -> int:
        return 0 if move == self._board.passing else promise_of(self._board, move, self.own, self.other)

    @hook
    def bounds(self, player: int) -> tuple[int, int]:
        """Each player keeps at least the stable discs."""
        own, other = (self.own, self.other) if player == self.turn else (self.other, self.own)
        board = self._board
        least = 2 * stable_discs(board, own, self.empty()).bit_count() - board.squares
        return least, board.squares - 2 * stable_discs(board, other, self.empty()).bit_count()

    @hook
    def remaining(self) -> int:
        return self.empty().bit_count()

    @hook
    def threatened(self) -> bool:
        """A pass is played out, and costs no depth."""
        return not self.legal

    @hook
    @leaves_out()
    def key(self) -> tuple[int, int]:
        return self.own, self.other

    @hook
    def features(self, player: int) -> tuple[Any, ...]:
        """Both players' discs on the frontier and inside it, the player's moves, and the squares left."""
        own, other = (self.own, self.other) if player == self.turn else (self.other, self.own)
        board = self._board
        legal = self.legal if player == self.turn else board.legal_squares(own, other)
        frontier = board.around(self.empty())
        return (
            board.as_feature(own & frontier),
            board.as_feature(other & frontier),
            board.as_feature(own & ~frontier),
            board.as_feature(other & ~frontier),
            board.as_feature(legal),
            self.remaining(),
        )

    @hook
    def symmetries(self) -> Iterator[list[int]]:
        """The eight ways to turn and flip the board, if it is in one word."""
        if not self._board.is_wide:
            yield from square_symmetries(self.size)

    @hook
    def model(self) -> Path | None:
        return MODELS / "othello.model" if self.size == SIDE else None

    @hook
    def selectivity(self) -> Selectivity:
        return DEFAULTS if self.size == SIDE else UNFITTED

    def discs(self) -> tuple[int, int]:
        """Black's and White's."""
        return (self.other, self.own) if self.turn else (self.own, self.other)

    @classmethod
    def parse(cls, text: str) -> Self:
        text, start = normalised(text), cls()
        if notation.is_transcript(text):
            return notation.after_transcript(start, text, cls.size)
        black, white, turn = notation.parse_board(text, cls.size)
        return cls(own=white if turn else black, other=black if turn else white, turn=turn)

    def notation(self) -> str:
        return notation.format_board(*self.discs(), self.turn, self.size)

    def parse_move(self, text: str) -> int:
        move = notation.moves_on(self.size).get(text.strip().lower())
        if move is not None and move in self.moves() and not self.is_over():
            return move
        return int(super().parse_move(text))

    def format_move(self, move: int) -> str:
        return notation.names_on(self.size)[move]

    @hook
    @classmethod
    def position_in(cls, line: str) -> str:
        return notation.position_in(line, cls.size)

    @hook
    @classmethod
    def read_records(cls, text: str) -> Iterator[Record | NotationError]:
        return records.read(cls, text)

    @hook
    @staticmethod
    def write_record(record: Record) -> str:
        return records.write(record)

    @hook
    def player_name(self, player: int) -> str:
        return ("Black", "White")[player]

    @hook
    def draw(self) -> Grid:
        def cell(row: int, column: int) -> Piece | str | None:
            if (player := self.owner_at(row, column)) is not None:
                return Piece("●○"[player], player)
            return "+" if self.legal >> (self.size * row + column) & 1 else None

        lines = range(self.size)
        cells = [[cell(row, column) for column in lines] for row in lines]
        return Grid(cells, list(notation.COLUMNS[: self.size]), [str(row + 1) for row in lines])
