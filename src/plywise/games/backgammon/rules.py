"""The rules of backgammon, with its hooks."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, Self

from plywise.game import CHANCE, Game, Grid, IllegalMoveError, NotationError, Record, SettingError, hook
from plywise.game.base import MOVES_LISTED, legal_moves
from plywise.game.text import normalised
from plywise.games.backgammon import (
    bearoffs,
    evaluation,
    match_files,
    match_ids,
    notation,
    outlook,
    picture,
    position_ids,
    stakes,
    turns,
)
from plywise.games.backgammon.notation import DOUBLE, DROP, ROLL, TAKE
from plywise.games.backgammon.position_ids import CHECKERS
from plywise.games.backgammon.stakes import CENTRE, LONGEST_MATCH, Chances, Score
from plywise.games.backgammon.turns import BAR, HOME, OFF
from plywise.games.shipped import MODELS
from plywise.searches.core.selectivity import Selectivity

START = [{6: 5, 8: 3, 13: 5, 24: 2}.get(point, 0) for point in range(BAR + 1)]
ROLLS = tuple(10 * high + low for high in range(1, 7) for low in range(1, high + 1))
FIRST_ROLLS = tuple(10 * die + other for die in range(1, 7) for other in range(1, 7) if die != other)
"""With the cube: player 0's die and then player 1's."""
DOUBLETS, LARGEST_ROLL = 11, 66
STAKES = tuple(1 << doublings for doublings in range(match_ids.MOST_DOUBLINGS + 1))
ALL_DEPTH = 1000
"""More than any search has."""
OUTCOMES = (-3, -2, -1, 1, 2, 3)
CUBELESS: dict[str, Any] = {
    "cube": False,
    "jacoby": False,
    "match_length": 0,
    "scores": [0, 0],
    "is_crawford": False,
}
CUBELESS |= {"stake": 1, "owner": CENTRE, "is_doubled": False, "is_dropped": False}
LONGEST_GAME = 1000
"""No rule limits a game, but none comes near so many moves."""


class Backgammon(Game, checks=False, estimates_utility=True):
    """A win is worth 1, a gammon 2 and a backgammon 3. By default there is no cube.

    `cube=True` is money play with the doubling cube, to which `jacoby=True` adds the Jacoby rule.
    `match_length=7` is a match with the Crawford rule, which is worth 1 to its winner.

    A position is a GNU Position ID from the side on roll, with `:43` once the dice are known, or with a
    colon and a Match ID. It may also be an XGID. A move is a whole turn, such as `24/20 13/10`, or else
    `roll`, `double`, `take` or `drop`.
    """

    cube: ClassVar[bool] = False
    jacoby: ClassVar[bool] = False
    match_length: ClassVar[int] = 0

    checkers: list[list[int]] = [START, START]
    """For each player: those borne off, those on each point from its own home, and those on the bar."""
    roller: int = 0
    roll: int = 0
    """The larger die and then the smaller as two digits, or 0 until they are thrown."""
    is_opening: bool = True
    """The first roll decides who starts, and so is never a double."""
    turn: int = CHANCE
    stake: int = 1
    """The number on the cube. A double changes it only once it is taken."""
    owner: int = CENTRE
    """The player who has the cube, or -1 while it is in the centre."""
    is_doubled: bool = False
    is_dropped: bool = False
    """Whether the player on roll has offered a double, and whether the other has refused one."""
    scores: list[int] = [0, 0]
    """Each player's points in a match."""
    is_crawford: bool = False

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        self.checkers, self.scores = [list(side) for side in self.checkers], list(self.scores)
        if (self.match_length or self.jacoby) and not self.cube:
            vars(self)["cube"] = True
        if self.roller not in (0, 1) or self.roll not in (0, *ROLLS):
            raise SettingError("roller must be 0 or 1, and roll two dice with the larger first, such as 43")
        is_untouched = (
            self.checkers == [START, START] and self.stake == 1 and not (self.is_doubled or self.is_dropped)
        )
        self.is_opening = bool(self.is_opening and not self.roll and is_untouched)
        if fault := _fault_in(self.checkers) or self._fault_in_score() or self._fault_in_cube():
            raise SettingError(fault)
        self.turn = 1 - self.roller if self.is_doubled else self.roller if self.roll else self._next_turn()

    def moves(self) -> Iterator[int]:
        if self.turn == CHANCE and self.cube and self.is_opening:
            yield from FIRST_ROLLS
        elif self.turn == CHANCE:
            yield from (roll for roll in ROLLS if roll % DOUBLETS or not self.is_opening)
        elif self.cube and not self.roll:
            yield from (TAKE, DROP) if self.is_doubled else (ROLL, DOUBLE)
        else:
            own, other = self.checkers[self.roller], self.checkers[1 - self.roller]
            yield from turns.turns(own, other, self.roll // 10, self.roll % 10)

    def probability(self, move: int) -> float:
        if self.cube and self.is_opening:
            return 1 / 30
        return (2 if move % DOUBLETS else 1) / (30 if self.is_opening else 36)

    def play(self, move: int) -> None:
        if self.turn == CHANCE:
            self._throw(move)
        elif self.cube and not self.roll:
            self._handle_cube(move)
        else:
            self._move_checkers(move)
        if self.match_length and self._has_winner():
            self._score_game()

    def is_over(self) -> bool:
        return self._has_winner()

    def utility(self, player: int) -> int:
        sign = -1 if player == self._loser() else 1
        return sign if self.match_length else sign * self._points() if self.cube else sign * self._result()

    def evaluate(self, player: int) -> float:
        own, other = (
            evaluation.side_of(self.checkers[self.roller]),
            evaluation.side_of(self.checkers[1 - self.roller]),
        )
        equity = evaluation.equity(own, other)
        if self.cube:
            equity = self._cubeful(stakes.typical((equity + 1) / 2, evaluation.overlap(own, other) > 0))
        return equity if player == self.roller else -equity

    def checkers_on(self, player: int, point: int) -> int:
        """How many a player has on a point: 1 to 24 from that player's home, 25 for the bar, 0 for off."""
        if not OFF <= point <= BAR:
            raise IndexError(f"a point is from {OFF} to {BAR}, not {point}")
        return self.checkers[player][point]

    def _throw(self, roll: int) -> None:
        if self.cube and self.is_opening:
            die, other = divmod(roll, 10)
            self.roller, roll = int(other > die), 10 * max(die, other) + min(die, other)
        self.roll, self.turn, self.is_opening = roll, self.roller, False

    def _handle_cube(self, move: int) -> None:
        self.is_doubled, self.is_dropped = move == DOUBLE, move == DROP
        if move == TAKE:
            self.stake, self.owner = 2 * self.stake, 1 - self.roller
        self.turn = 1 - self.roller if move == DOUBLE else CHANCE

    def _move_checkers(self, move: int) -> None:
        own, other = self.checkers[self.roller], self.checkers[1 - self.roller]
        for origin, target, hits in turns.steps_of(move):
            own[origin] -= 1
            own[target] += 1
            other[BAR - target] -= hits
            other[BAR] += hits
        self.roll, self.roller = 0, 1 - self.roller
        self.turn = self._next_turn()

    def _next_turn(self) -> int:
        """A player who may double decides before the dice are thrown."""
        return self.roller if self.cube and self._may_double() and not self._has_winner() else CHANCE

    def _may_double(self) -> bool:
        score, has_access = self._score(), self.owner != 1 - self.roller and not self.is_opening
        return has_access and self.stake < STAKES[-1] and score.may_double(score.own, self.stake)

    def _score_game(self) -> None:
        """Add a game's points to the match, and set up the next game if there is one."""
        winner, was_match_point = 1 - self._loser(), max(self.scores) == self.match_length - 1
        self.scores[winner] += self._points()
        self.is_crawford = self.scores[winner] == self.match_length - 1 and not was_match_point
        if self.scores[winner] < self.match_length:
            for point in range(BAR + 1):
                self.checkers[0][point] = self.checkers[1][point] = START[point]
            self.roller, self.is_opening, self.is_dropped, self.stake, self.owner = 0, True, False, 1, CENTRE

    def _has_winner(self) -> bool:
        is_borne_off = self.checkers[0][OFF] == CHECKERS or self.checkers[1][OFF] == CHECKERS
        return is_borne_off or (self.cube and self.is_dropped)

    def _loser(self) -> int:
        return 1 - self.roller if self.is_dropped else int(self.checkers[0][OFF] == CHECKERS)

    def _points(self) -> int:
        is_single = self.is_dropped or (self.jacoby and self.owner == CENTRE)
        return self.stake if is_single else self.stake * self._result()

    def _result(self) -> int:
        left = self.checkers[self._loser()]
        if left[OFF]:
            return 1
        return 3 if any(left[point] for point in range(BAR - HOME, BAR + 1)) else 2

    def _score(self) -> Score:
        """As the player on roll sees it."""
        own, other = self.scores[self.roller], self.scores[1 - self.roller]
        return Score(self.match_length - own, self.match_length - other, self.is_crawford, self.jacoby)

    def _cubeful(self, chances: Chances) -> float:
        """The equity of the player on roll, who has these chances without the cube."""
        equities, score = stakes.equities(), self._score()
        if self.is_opening:
            return equities.before(score)
        if self.is_doubled:
            return equities.doubled(chances, score, self.stake)
        owner = CENTRE if self.owner == CENTRE else self.owner ^ self.roller
        equity = equities.undoubled(chances, score, self.stake, owner)
        is_deciding = self.turn != CHANCE and not self.roll
        return max(equity, equities.doubled(chances, score, self.stake)) if is_deciding else equity

    @hook
    def features(self, player: int) -> tuple[Any, ...]:
        return evaluation.features(self.checkers[player], self.checkers[1 - player], player == self.roller)

    @hook
    def outcomes(self) -> tuple[int, ...]:
        return OUTCOMES

    @hook
    def outlook(self) -> tuple[Any, ...]:
        return outlook.outlook(self.roller, self.checkers[self.roller], self.checkers[1 - self.roller])

    @hook
    def worth(self, chances: list[float]) -> float:
        if self.cube:
            return self._cubeful(
                Chances(chances[0], chances[1], chances[2], chances[3], chances[4], chances[5])
            )
        return sum(outcome * chance for outcome, chance in zip(OUTCOMES, chances, strict=True))

    @hook
    def simplified(self) -> Self | None:
        if not self.cube:
            return None
        return type(self)(checkers=self.checkers, roller=self.roller, roll=self.roll, **CUBELESS)

    @hook
    def depth_of(self, move: int) -> int:
        """The cube costs no depth. A line stops with its game, where the match equity table knows best."""
        if not self.cube:
            return 1
        if not self.roll:
            return ALL_DEPTH if move == DROP else 0
        borne_off = sum(int(target == OFF) for _, target, _ in turns.steps_of(move))
        return ALL_DEPTH if self.checkers[self.roller][OFF] + borne_off == CHECKERS else 1

    @hook
    def decision(self) -> tuple[str, float]:
        """A loss is normalised, so that a single game at the present stake is worth 1 at any score."""
        equities, score = stakes.equities(), self._score()
        unit = (equities.after(score, self.stake) - equities.after(score, -self.stake)) / 2
        return "checker play" if self.roll else "cube", unit

    @hook
    def max_length(self) -> int:
        return max(2 * self.match_length - 1, 0) * LONGEST_GAME

    @hook
    def model(self) -> Path:
        return MODELS / "backgammon.model"

    @hook
    def selectivity(self) -> Selectivity:
        return Selectivity(beam=7)

    @hook
    def endgame_materials(self) -> dict[str, tuple[int, int]]:
        return {} if self.cube else bearoffs.materials()

    @hook
    def endgame_material(self) -> int:
        return (
            bearoffs.NO_MATERIAL
            if self.cube or self.roll
            else bearoffs.material_of(self.checkers[0], self.checkers[1])
        )

    @hook
    def endgame_index(self) -> int:
        return bearoffs.index_of(self.checkers[0], self.checkers[1], self.roller)

    @hook
    def set_up_endgame(self, material: int, index: int) -> int:
        self.roller = bearoffs.set_up(self.checkers[0], self.checkers[1], material, index)
        self.roll, self.turn, self.is_opening = 0, CHANCE, False
        return 1

    def _implied_settings(self) -> dict[str, int]:
        return {"cube": False, "jacoby": False, "match_length": 0}

    def _fault_in_score(self) -> str:
        length, scores = self.match_length, self.scores
        if type(length) is not int or not 0 <= length <= LONGEST_MATCH:
            return f"match_length must be from 1 to {LONGEST_MATCH}, or 0 for a single game"
        if length and self.jacoby:
            return "the Jacoby rule is for money play, and not for a match"
        if len(scores) != 2 or not all(type(score) is int and 0 <= score < 1 << 15 for score in scores):
            return "scores must be two whole numbers from 0"
        if not length:
            return "scores and is_crawford need a match_length" if any(scores) or self.is_crawford else ""
        if self._has_winner() and not scores[self._loser()] < length <= scores[1 - self._loser()]:
            return "this game is over but does not end the match: give the start of the next"
        if max(scores) >= length and not self._has_winner():
            return f"a score of {max(scores)} has already won a match to {length}"
        is_due = scores.count(length - 1) == 1 and self.stake == 1
        return (
            "the Crawford game has one player at match point, and no cube"
            if self.is_crawford and not is_due
            else ""
        )

    def _fault_in_cube(self) -> str:
        if not self.cube and (self.stake != 1 or self.owner != CENTRE or self.is_doubled or self.is_dropped):
            return "stake, owner, is_doubled and is_dropped need cube=True"
        if type(self.stake) is not int or self.stake not in STAKES or self.owner not in (CENTRE, 0, 1):
            return f"stake must be a power of 2 up to {STAKES[-1]}, and owner 0, 1 or {CENTRE} for the centre"
        if self.is_doubled and (self.roll or self._has_winner() or not self._may_double()):
            return "the player on roll cannot have doubled here"
        return ""

    @classmethod
    def parse(cls, text: str) -> Self:
        text = normalised(text).strip()
        identifier = text.removesuffix(":roll")
        fields = _fields_in(identifier, cls.roller)
        try:
            position = cls(**fields)
        except SettingError as fault:
            raise NotationError(f"{identifier} is not a position: {fault}") from None
        if identifier != text:
            if position.turn != position.roller or position.roll:
                raise NotationError(f"{identifier} cannot end in :roll, since nobody may double there")
            position.turn = CHANCE
        return position

    def notation(self) -> str:
        position_id = position_ids.write(self.checkers[self.roller], self.checkers[1 - self.roller])
        if not self.cube:
            return f"{position_id}:{self.roll}" if self.roll else position_id
        has_declined = self.turn == CHANCE and self._next_turn() != CHANCE
        return f"{position_id}:{match_ids.write_match_id(self)}" + ":roll" * has_declined

    def xgid(self) -> str:
        """The position as eXtreme Gammon writes it, with player 0 at the bottom."""
        return match_ids.write_xgid(self)

    def parse_move(self, text: str) -> int:
        legal, other = legal_moves(self), self.checkers[1 - self.roller]
        if self.turn == CHANCE:
            move, what = (
                notation.roll_in(text, self.cube and self.is_opening),
                "first roll" if self.is_opening else "roll",
            )
        elif self.roll:
            move, what = notation.read(text, legal, other), f"way to play {self.roll}"
        else:
            move, what = notation.CUBE_MOVES.get(" ".join(text.lower().split())), "decision about the cube"
        if move is not None and move in legal:
            return move
        if not legal:
            raise IllegalMoveError(f"{text!r} cannot be played: the game is over")
        listed = ", ".join(map(self.format_move, legal[:MOVES_LISTED])) + ", ..." * (
            len(legal) > MOVES_LISTED
        )
        raise IllegalMoveError(f"{text!r} is not a legal {what}. The legal moves are: {listed}")

    def format_move(self, move: int) -> str:
        return notation.CUBE_NAMES.get(move, str(move)) if 0 < move <= LARGEST_ROLL else notation.write(move)

    def __repr__(self) -> str:
        parsed = f"{type(self).__name__}.parse({self.notation()!r})"
        return f"<{parsed} with player 1 on roll>" if self.roller and not self.cube else parsed

    @hook
    @staticmethod
    def position_in(line: str) -> str:
        first, second, *_ = [*re.sub(r"\s*:\s*", ":", line).split(), "", ""]
        return f"{first}:{second}" if ":" not in first and match_ids.is_match_id(second) else first

    @hook
    @classmethod
    def read_records(cls, text: str) -> Iterator[Record | NotationError]:
        return match_files.read(cls, text)

    @hook
    @staticmethod
    def write_record(record: Record) -> str | None:
        return match_files.write(record)

    @hook
    def draw(self) -> Grid:
        return picture.draw(self)


def _fields_in(text: str, roller: int) -> dict[str, Any]:
    """The keywords of the constructor for some IDs. With only a Position ID, `roller` is on roll."""
    if text.upper().startswith("XGID=") or text.count(":") > 2:
        return match_ids.read_xgid(text)
    position_id, *rest = re.split(r"\s*:\s*|\s+(?=\S{12}$)", text, maxsplit=1)
    checkers = position_ids.read(position_id)
    if rest and len(rest[0]) > len("4 - 3"):
        return match_ids.read_match_id(rest[0], *checkers)
    if (roll := notation.roll_in(rest[0]) if rest else 0) is None:
        raise NotationError(
            f"{rest[0]!r} is not a roll: write two dice after the colon, as in {position_id}:43"
        )
    return {"checkers": checkers[::-1] if roller else checkers, "roll": roll}


def _fault_in(checkers: list[list[int]]) -> str:
    if len(checkers) != 2 or not all(
        len(side) == BAR + 1 and all(type(n) is int and n >= 0 for n in side) and sum(side) == CHECKERS
        for side in checkers
    ):
        return f"checkers must be two lists of {BAR + 1} counts that each add up to {CHECKERS}"
    if shared := [point for point in range(1, BAR) if checkers[0][point] and checkers[1][BAR - point]]:
        return f"both sides have checkers on point {shared[0]}"
    return "neither side has a checker left" if checkers[0][OFF] == checkers[1][OFF] == CHECKERS else ""
