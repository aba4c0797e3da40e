"""The rules of Scrabble, what each player sees of it, and the quick policy of its simulations."""

import bisect
import os
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self

from plywise.game import CHANCE, Game, NotationError, Random, Record, SettingError, Simulation, hook
from plywise.game.drawing.parts import Part
from plywise.game.drawing.pictures import picture_text
from plywise.games.grids import check_square
from plywise.games.scrabble import gcg, leaves, lexicon, move_names, picture, positions
from plywise.games.scrabble.board import (
    AREA,
    AWARD,
    DRAW,
    EXCHANGE,
    PASS,
    SIZE,
    laid_by,
    move_of,
    parts_of,
    score_of,
    square_at,
    tiles_in,
)
from plywise.games.scrabble.picture import Seen
from plywise.games.scrabble.placements import Finder, Option, exchanges, part_of
from plywise.games.scrabble.tiles import (
    EMPTY,
    KINDS,
    NAMES,
    RACK_SIZE,
    SUPPLY,
    face_value,
    from_rack,
    spelled,
)

MOST_SCORELESS = 6
"""So many turns in a row with no score end the game."""
MIDGAME = Simulation(candidates=10, plies=2, priority_weight=40)
PRE_ENDGAME = Simulation(candidates=20, plies=12, priority_weight=4)
"""With less than a rack of tiles in the bag, rollouts go to the end, and a leave's value means little."""


class Scrabble(Game, estimates_utility=True, rank_by_length=False):
    """`words` is the file of the list of words. Chance draws one tile at a time.

    A finished game is worth the spread: a player's final score less the other's.
    """

    words: ClassVar[str] = lexicon.SYSTEM_LIST

    board: list[int] = [EMPTY] * AREA
    racks: list[list[int]] = [[], []]
    """Each player's tiles, in order."""
    bag: list[int] = list(SUPPLY)
    """How many it has of each tile."""
    aside: list[int] = []
    """The tiles of an exchange, which go into the bag once the new ones are drawn."""
    scores: list[int] = [0, 0]
    """Each player's points, without those for the tiles that are left at the end."""
    scoreless: int = 0
    mover: int = 0
    """Whose turn it is, or will be when the tiles are drawn."""
    turn: int = CHANCE

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        if not isinstance(self.words, str | os.PathLike):
            raise SettingError(f"words must be the name of a file, not {self.words!r:.80}")
        # The compiled rules are known by this digest too, so another list in the same file gets its own.
        self._path, self._digest = lexicon.locate(os.fspath(self.words))

    @property
    def graph(self) -> lexicon.Graph:
        """The words."""
        return lexicon.graph_of(self._path, self._digest)

    def moves(self) -> Iterator[int]:
        if self.turn == CHANCE:
            for tile in range(KINDS):
                if self.bag[tile]:
                    yield move_of(DRAW, 0, tile)
        else:
            for option in self.options():
                yield option.move

    def options(self) -> list[Option]:
        """The moves of the player to move: the placements, the exchanges and the pass."""
        rack = self.racks[self.mover]
        options = Finder(self.graph, self.board, rack).placements()
        if self.may_exchange():
            options.extend(exchanges(rack))
        options.append(Option(PASS, (1 << len(rack)) - 1))
        return options

    def may_exchange(self) -> bool:
        """Whether the bag has enough tiles for it."""
        return sum(self.bag) >= RACK_SIZE

    def probability(self, move: int) -> float:
        return self.bag[parts_of(move)[2]] / sum(self.bag)

    def play(self, move: int) -> None:
        kind, squares, detail = parts_of(move)
        if squares or kind == EXCHANGE:
            self._take_turn(move)
        elif kind == DRAW:
            bisect.insort(self.racks[self.drawer()], detail)
            self.bag[detail] -= 1
        else:
            self.scores[kind - AWARD] += detail
        if len(self.racks[self.drawer()]) < RACK_SIZE and any(self.bag):
            self.turn = CHANCE
        else:
            while self.aside:
                self.bag[self.aside.pop()] += 1
            self.turn = self.mover

    def _take_turn(self, move: int) -> None:
        points = self.score(move)
        for tile in tiles_in(move):
            self.racks[self.mover].remove(from_rack(tile))
        if parts_of(move)[1]:
            for square, tile in laid_by(move):
                self.board[square] = tile
        else:
            for tile in tiles_in(move):
                bisect.insort(self.aside, tile)
        self.scores[self.mover] += points
        self.scoreless = 0 if points else self.scoreless + 1
        self.mover = 1 - self.mover

    def drawer(self) -> int:
        """The player who gets the next tile."""
        return self.mover if len(self.racks[self.mover]) < RACK_SIZE else 1 - self.mover

    def score(self, move: int) -> int:
        """The points that a move would score."""
        return score_of(self.board, move) if parts_of(move)[1] else 0

    def rack(self, player: int) -> str:
        """A player's tiles, with `?` for a blank."""
        return spelled(self.racks[player])

    def tile_at(self, row: int, column: int) -> str | None:
        """The letter on a square, which is small for a blank, or None. Row 0, column 0 is 1A."""
        check_square(row, column, (SIZE, SIZE))
        tile = self.board[square_at(row, column)]
        return None if tile == EMPTY else NAMES[tile]

    def is_over(self) -> bool:
        is_out = not self.racks[0] or not self.racks[1]
        return self.turn != CHANCE and (is_out or self.scoreless >= MOST_SCORELESS)

    def rack_points(self, player: int) -> int:
        """What the tiles that are left at the end add to a score.

        A player who goes out gains twice the other's. If neither does, each loses their own.
        """
        own, other = self.racks[player], self.racks[1 - player]
        if not own:
            return 2 * face_value(other)
        return -face_value(own) if other else 0

    def utility(self, player: int) -> int:
        lead = self.scores[player] - self.scores[1 - player]
        return lead + self.rack_points(player) - self.rack_points(1 - player)

    def evaluate(self, player: int) -> int:
        """The spread, with what the racks are worth. With an empty bag, it is as if the game ended here."""
        if not any(self.bag) and not self.aside:
            return self.utility(player)
        own, other = self.racks[player], self.racks[1 - player]
        racks = leaves.value_of(own, leaves.WEIGHTS) - leaves.value_of(other, leaves.WEIGHTS)
        return self.scores[player] - self.scores[1 - player] + round(racks)

    def leave_value(self, leave: list[int], weights: Sequence[float]) -> float:
        """What it is worth to the player to move to keep these tiles."""
        if any(self.bag):
            return leaves.value_of(leave, weights)
        return 2.0 * (-face_value(leave) if leave else face_value(self.racks[1 - self.mover]))

    def quick_move(self, weights: Sequence[float]) -> int:
        """The move of the highest equity, which is its score plus the value of its leave."""
        rack = self.racks[self.mover]
        values = [self.leave_value(part_of(rack, kept), weights) for kept in range(1 << len(rack))]
        return max(self.options(), key=lambda option: self.score(option.move) + values[option.kept]).move

    @hook
    def priority(self, move: int) -> float:
        """A move's equity."""
        if self.turn == CHANCE:
            return 0.0
        leave = self.racks[self.mover].copy()
        for tile in tiles_in(move):
            leave.remove(from_rack(tile))
        return self.score(move) + self.leave_value(leave, leaves.WEIGHTS)

    @hook
    def playout(self, random: Random) -> int:
        return self.quick_move(leaves.WEIGHTS)

    @hook
    def simulation(self) -> Simulation:
        return MIDGAME if self.may_exchange() else PRE_ENDGAME

    @hook
    def revealed(self) -> bool:
        return self.turn != CHANCE and not any(self.bag)

    def unseen_by(self, player: int) -> list[int]:
        """How many of each tile a player cannot see."""
        counts = self.bag.copy()
        for tile in self.racks[1 - player]:
            counts[tile] += 1
        for tile in self.aside:
            counts[tile] += player == self.mover
        return counts

    @hook
    def observation(self, player: int) -> Seen:
        other, is_over = self.racks[1 - player], self.is_over()
        return Seen(
            player=player,
            mover=self.mover,
            board=self.board,
            rack=self.racks[player],
            other_rack=[tile if is_over else EMPTY for tile in other],
            unseen=self.unseen_by(player),
            bag_size=sum(self.bag),
            scores=[self.scores[each] + (self.rack_points(each) if is_over else 0) for each in (0, 1)],
            scoreless=self.scoreless,
        )

    @hook
    def sample(self, player: int, random: Random) -> None:
        if self.is_over():
            return
        counts = self.unseen_by(player)
        for tile in range(KINDS):
            self.bag[tile] = counts[tile]
        self._redraw(self.racks[1 - player], random)
        if player == self.mover:
            self._redraw(self.aside, random)

    def _redraw(self, tiles: list[int], random: Random) -> None:
        """Replace some tiles, which have been counted into the bag, by as many from there."""
        for slot in range(len(tiles)):
            tile, rest = 0, random.randrange(sum(self.bag))
            while rest >= self.bag[tile]:
                rest -= self.bag[tile]
                tile += 1
            tiles[slot] = tile
            self.bag[tile] -= 1
        tiles.sort()

    @hook
    def announcement(self, move: int, player: int) -> str | None:
        if self.turn == CHANCE:
            return None
        is_open = parts_of(move)[1] or move == PASS or player == self.mover
        return self.move_label(move) if is_open else f"an exchange of {len(list(tiles_in(move)))}"

    @hook
    def move_label(self, move: int) -> str:
        name = self.format_move(move)
        if parts_of(move)[1]:
            return f"{name} for {self.score(move)}"
        return f"exchange {name[1:]}" if parts_of(move)[0] == EXCHANGE and move != PASS else name

    @hook
    @staticmethod
    def draw_observation(seen: Seen) -> Part:
        return picture.of_player(seen)

    @hook
    def draw(self) -> Part:
        return picture.of_both(self.observation(0), self.racks)

    __str__ = picture_text

    @hook
    def clicks(self, move: int) -> list[object]:
        return picture.clicks(move)

    def format_move(self, move: int) -> str:
        return move_names.name_of(self.board, move)

    def parse_move(self, text: str) -> int:
        return move_names.legal_move(self, text)

    def notation(self) -> str:
        return positions.text_of(self)

    @classmethod
    def parse(cls, text: str) -> Self:
        """A position in CGP, or else the moves so far."""
        return positions.parse(cls, text) if "/" in text else super().parse(text)

    @hook
    @classmethod
    def read_records(cls, text: str) -> Iterator[Record | NotationError]:
        return gcg.read(cls, text)

    @hook
    @staticmethod
    def write_record(record: Record) -> str:
        return gcg.write(record)
