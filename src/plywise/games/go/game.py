"""The game's class."""

from collections.abc import Iterable, Iterator
from typing import Self

from plywise.game import Grid, IllegalMoveError, NotationError, Piece, Random, Record, hook
from plywise.game.base import moves_played
from plywise.game.monte_carlo import MonteCarlo
from plywise.game.text import normalised
from plywise.games.go import features, life, notation, playouts, priors, scoring, sgf
from plywise.games.go.board import BLACK, EMPTY, PASS, WHITE, Board, is_legal, lay_out, make, points
from plywise.games.grids import Readable, square_symmetries

PIECES = {BLACK: Piece("X", 0), WHITE: Piece("O", 1)}
SETUP_WORDS = ("black", "white", "turn")
COUNT = ("utility", "score", "dead_stones")
"""The methods that decide who has won."""


class Go(Readable, Board, checks=False):
    """Go on a board of side `size`. Black is player 0, and White gets `komi` points.

    Two passes end the game, which is worth 1, 0 or -1. With `removes_dead`, dead stones do not count.
    """

    def moves(self) -> Iterator[int]:
        for point in points(self):
            if self.cells[point] == EMPTY and is_legal(self, point, self.turn + BLACK):
                yield point
        yield PASS

    def play(self, move: int, /) -> None:
        make(self, move, self.turn + BLACK)

    def is_over(self) -> bool:
        return self.passes >= 2

    def utility(self, player: int, /) -> int:
        lead = self.score() if player == 0 else -self.score()
        return 1 if lead > 0 else -1 if lead < 0 else 0

    def score(self) -> float:
        """Black's lead in points, after komi, if the game ended now."""
        return scoring.margin(self, self.dead_stones())

    def dead_stones(self) -> list[int]:
        """The stones that would be taken off if the game ended now, each as the move to its point."""
        return life.dead_stones(self) if self.removes_dead else []

    def board_size(self) -> tuple[int, int]:
        return self.size, self.size

    def _has_piece(self, player: int, row: int, column: int) -> bool:
        return self.cells[notation.point_at(self, column, self.size - 1 - row)] == BLACK + player

    def _former_results(self) -> list[list[float]]:
        """The results that a game may have had under the first release, which found other stones dead."""
        is_own = all(getattr(type(self), name) is getattr(Go, name) for name in COUNT)
        return [[1.0, -1.0], [0.0, 0.0], [-1.0, 1.0]] if is_own and self.removes_dead else []

    def with_stones(self, black: Iterable[str] = (), white: Iterable[str] = (), turn: int = 0) -> Self:
        """A start with these settings, stones at the points `black` and `white`, and `turn` to move."""
        settings = {name: value for name, value in vars(self).items() if name in self.__anatomy__.settings}
        start, stones = type(self)(**settings, turn=turn), dict[int, int]()
        for colour, names in ((BLACK, black), (WHITE, white)):
            for name in names:
                point = notation.named(self, name)
                if point == PASS or stones.setdefault(point, colour) != colour:
                    raise NotationError(f"a {notation.COLOURS[colour]} stone cannot be set up at {name}")
        lay_out(start, stones)
        for point in stones:
            if not start.touches[start.heads[point]]:
                raise NotationError(f"the stone set up at {self.format_move(point)} has no liberty")
        return start

    @classmethod
    def parse(cls, text: str, /) -> Self:
        """The moves so far. Before them may come words such as `black:C3,G7 white:E5 turn:white`."""
        words, setup = normalised(text).split(), dict[str, list[str]]()
        while words and ":" in words[0]:
            name, _, value = words.pop(0).casefold().partition(":")
            if name not in SETUP_WORDS or (name == "turn" and value not in notation.COLOURS.values()):
                raise NotationError(f"{name}:{value} is not black:POINTS, white:POINTS or turn:COLOUR")
            setup.setdefault(name, []).extend(filter(None, value.split(",")))
        turn = int(setup.get("turn", [""])[-1] == "white")
        position = cls().with_stones(setup.get("black", ()), setup.get("white", ()), turn) if setup else cls()
        for number, word in enumerate(" ".join(words).replace(",", " ").split(), 1):
            try:
                position.play(position.parse_move(word))
            except IllegalMoveError as error:
                raise IllegalMoveError(f"move {number}: {error}") from None
        return position

    def notation(self) -> str:
        moves, words = moves_played(self), []
        for colour, name in notation.COLOURS.items():
            if stones := notation.stones_in(self, self.origin, colour):
                words.append(f"{name}:{','.join(map(self.format_move, stones))}")
        words += ["turn:white"] if (self.turn + len(moves)) % 2 else []
        return " ".join([*words, *map(self.format_move, moves)])

    def parse_move(self, text: str, /) -> int:
        move = notation.named(self, text)
        if self.is_over():
            raise IllegalMoveError(f"{text!r} cannot be played: the game is over")
        notation.check_legal(self, move, self.turn + BLACK)
        return move

    def format_move(self, move: int, /) -> str:
        return notation.name_of(self, move)

    @hook
    def playout(self, random: Random) -> int:
        return playouts.next_move(self, random)

    @hook
    def prior(self, move: int) -> float:
        return priors.prior(self, move)

    @hook
    def features(self, player: int) -> tuple[list[int], int]:
        return features.of_points(self, player + BLACK), self.passes

    @hook
    def move_features(self, move: int) -> tuple[int | None, ...]:
        return features.of_move(self, move)

    @hook
    def symmetries(self) -> Iterable[list[int]]:
        """Those of the points that `features` lists. A subclass's own need not be in that order."""
        return square_symmetries(self.size) if type(self).features is Go.features else ()

    @hook
    def monte_carlo(self) -> MonteCarlo:
        return MonteCarlo(
            exploration=0.2,
            rave=1000,
            prior_weight=30,
            horizon=1200,
            decided=0.85,
            hopeless=0.94,
            looks_ahead=False,
            model_share=0,
        )

    @hook
    def player_name(self, player: int) -> str:
        return ("Black", "White")[player]

    @hook
    def draw(self) -> Grid:
        """A finished game shows its dead stones in lower case."""
        dead, lines = self.dead_stones() if self.is_over() else [], range(self.size)

        def cell(point: int) -> Piece | str | None:
            piece = PIECES.get(self.cells[point])
            return piece.symbol.lower() if piece and point in dead else piece

        cells = [[cell(notation.point_at(self, column, row)) for column in lines] for row in reversed(lines)]
        return Grid(cells, list(notation.COLUMNS[: self.size]), [str(row + 1) for row in reversed(lines)])

    @hook
    @classmethod
    def read_records(cls, text: str) -> Iterator[Record | NotationError]:
        return sgf.read(cls, text)

    @hook
    @staticmethod
    def write_record(record: Record) -> str:
        return sgf.write(record)
