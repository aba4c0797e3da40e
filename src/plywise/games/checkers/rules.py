"""The game, and its hooks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from plywise.game import (
    Bitboard,
    Game,
    Grid,
    IllegalMoveError,
    NotationError,
    Piece,
    Record,
    SettingError,
    hook,
)
from plywise.game.base import legal_moves
from plywise.game.inheritance import leaves_out
from plywise.game.text import normalised
from plywise.games.checkers import materials, notation, pdn
from plywise.games.checkers.board import (
    BOARD,
    KING_ROWS,
    PER_ROW,
    SIDE,
    SQUARE_OF,
    STEPS,
    jumpers,
    numbered,
    seen_by,
    square_at,
    steppers,
)
from plywise.games.checkers.evaluation import lead_of
from plywise.games.checkers.notation import Setup
from plywise.games.checkers.routes import captures_from, captures_of, move_of, origin_of, outcome_of
from plywise.games.grids import Readable
from plywise.games.shipped import MODELS
from plywise.searches.core.selectivity import Selectivity

WIN, FUTILITY = 100_000, 40
DRAWING_PLIES = 80
"""Forty moves each with no capture, and no move of a man."""


class Checkers(Readable, Game, checks=False):
    """English checkers. Black is player 0. A position is written as a PDN FEN, such as `B:W21-32:B1-12`.

    A player with no move loses. The utility of a win is 100000, and estimates are in hundredths of a man.
    """

    own: Bitboard = numbered(*range(1, 13))
    """The pieces of the player to move."""
    other: Bitboard = numbered(*range(21, 33))
    kings: Bitboard = Bitboard(0)
    clock: int = 0
    """The plies since the last capture or move of a man."""

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        if flaw := self.setup().flaw():
            raise SettingError(flaw)

    def jumpers(self) -> Bitboard:
        """The pieces that can capture, of which one must."""
        return jumpers(self.own, self.other, self.kings, self.turn)

    def moves(self) -> Iterator[int]:
        if capturing := self.jumpers():
            empty = BOARD & ~(self.own | self.other)
            for origin in capturing.squares():
                first, end = (0, 4) if self.kings >> origin & 1 else (2 * self.turn, 2 * self.turn + 2)
                yield from captures_from(origin, first, end, self.other, empty)
            return
        for direction, step in enumerate(STEPS):
            for origin in steppers(step, self.own, self.other, self.kings, self.turn).squares():
                yield move_of(origin, 0, direction)

    def play(self, move: int) -> None:
        end, taken = outcome_of(move)
        left, reached = Bitboard(1) << origin_of(move), Bitboard(1) << end
        is_king = self.kings & left != 0
        self.kings = self.kings & ~(left | taken) | (reached if is_king else reached & KING_ROWS[self.turn])
        self.own, self.other = self.other ^ taken, self.own ^ left | reached
        self.clock = self.clock + 1 if is_king and not taken else 0
        self.turn = 1 - self.turn

    def is_over(self) -> bool:
        free = Bitboard(0)
        for step in STEPS:
            free |= steppers(step, self.own, self.other, self.kings, self.turn)
        return not free and not self.jumpers()

    def utility(self, player: int) -> int:
        return -WIN if player == self.turn else WIN

    def evaluate(self, player: int) -> int:
        lead = lead_of(self.own, self.other, self.kings, self.turn)
        return lead if player == self.turn else -lead

    @hook
    def priority(self, move: int) -> int:
        """The greater capture first, and then crowning."""
        end, taken = outcome_of(move)
        is_crowning = KING_ROWS[self.turn] >> end & ~self.kings >> origin_of(move) & 1 != 0
        return 2 * captures_of(move) + (taken & self.kings).bit_count() + is_crowning

    @hook
    def threatened(self) -> bool:
        """A capture cannot be declined, so quiescence plays them all out."""
        return self.jumpers() != 0

    @hook
    def features(self, player: int) -> tuple[Bitboard, ...]:
        """The player's men and kings, and then the other's."""
        own, other = (self.own, self.other) if player == self.turn else (self.other, self.own)
        own, other, kings = seen_by(own, player), seen_by(other, player), seen_by(self.kings, player)
        return own & ~kings, own & kings, other & ~kings, other & kings

    @hook
    def null_move(self) -> bool:
        self.own, self.other, self.clock, self.turn = self.other, self.own, 0, 1 - self.turn
        return True

    @hook
    def draw_clock(self) -> tuple[int, int]:
        return self.clock, DRAWING_PLIES

    @hook
    @leaves_out("clock")
    def key(self) -> tuple[Bitboard, Bitboard, Bitboard]:
        return self.own, self.other, self.kings

    @hook
    def endgame_materials(self) -> dict[str, tuple[int, int]]:
        return materials.materials()

    @hook
    def endgame_material(self) -> int:
        return materials.material_of(self.own, self.other, self.kings)

    @hook
    def endgame_index(self) -> int:
        return materials.index_of(self.own, self.other, self.kings, self.turn)

    @hook
    def set_up_endgame(self, material: int, index: int) -> int:
        self.own, self.other, self.kings, self.turn = materials.arranged(material, index)
        self.clock = 0
        return int(self.own != 0)

    @hook
    def model(self) -> Path:
        return MODELS / "checkers.model"

    @hook
    def selectivity(self) -> Selectivity:
        return Selectivity(null_move=False, reductions=True, futility=FUTILITY)

    def board_size(self) -> tuple[int, int]:
        return SIDE, SIDE

    def piece_at(self, row: int, column: int) -> str | None:
        """Either "man" or "king", or None. Row 0 has the squares 1 to 4, on Black's side."""
        if self.owner_at(row, column) is None:
            return None
        return "king" if self.kings >> square_at(row, column) & 1 else "man"

    def _has_piece(self, player: int, row: int, column: int) -> bool:
        pieces = self.own if player == self.turn else self.other
        return (row + column) % 2 == 1 and pieces >> square_at(row, column) & 1 != 0

    def setup(self) -> Setup:
        """The position by colours."""
        black, white = (self.other, self.own) if self.turn else (self.own, self.other)
        return Setup(black, white, self.kings, self.turn, self.clock)

    @classmethod
    def parse(cls, text: str) -> Self:
        black, white, kings, turn, clock = notation.parse_fen(normalised(text))
        own, other = (white, black) if turn else (black, white)
        return cls(own=own, other=other, kings=kings, clock=clock, turn=turn)

    def notation(self) -> str:
        return notation.format_fen(self.setup())

    def parse_move(self, text: str) -> int:
        """The move that `text` names. A capture may be shortened if that leaves no doubt what it takes."""
        found = notation.moves_named(text, legal_moves(self))
        if len(set(map(outcome_of, found))) > 1:
            raise IllegalMoveError(
                f"{text!r} is ambiguous: write {' or '.join(map(self.format_move, found))}"
            )
        return found[0] if found else int(super().parse_move(text))

    def format_move(self, move: int) -> str:
        return notation.format_move(move)

    @hook
    @staticmethod
    def position_in(line: str) -> str:
        return notation.position_in(line)

    @hook
    @classmethod
    def read_records(cls, text: str) -> Iterator[Record | NotationError]:
        return pdn.read(cls, text)

    @hook
    @staticmethod
    def write_record(record: Record) -> str:
        return pdn.write(record)

    @hook
    def player_name(self, player: int) -> str:
        return ("Black", "White")[player]

    @hook
    def draw(self) -> Grid:
        """Black's side is at the top, as in diagrams. An empty square shows its number."""
        setup = self.setup()

        def cell(row: int, column: int) -> Piece | str:
            if (row + column) % 2 == 0:
                return " "
            number = PER_ROW * row + column // 2 + 1
            for player, pieces in enumerate((setup.black, setup.white)):
                if pieces >> SQUARE_OF[number] & 1:
                    return Piece(("BW" if self.kings >> SQUARE_OF[number] & 1 else "bw")[player], player)
            return str(number)

        return Grid([[cell(row, column) for column in range(SIDE)] for row in range(SIDE)])
