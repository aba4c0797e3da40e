"""Games of Go in the Smart Game Format."""

import contextlib
import itertools
import math
import re
import string
from collections.abc import Iterator
from functools import partial
from typing import Any

from plywise.formats.records import read_with
from plywise.formats.sgf_syntax import MainLine, Node, escape, main_lines
from plywise.game import NotationError, Record, SettingError
from plywise.game.base import copy_position, moves_played
from plywise.games.go import notation, scoring
from plywise.games.go.board import BLACK, EMPTY, LARGEST, PASS, WHITE, Board, is_suicide, make, points

MOVES = {"B": BLACK, "W": WHITE}
SETUP = {"AE": EMPTY, "AB": BLACK, "AW": WHITE}
TERRITORIES = {"TB": BLACK, "TW": WHITE}
NOT_TAGS = {*MOVES, *SETUP, "PL", "GM", "FF", "CA", "SZ", "KM", "PB", "PW", "AP"}
"""The properties that a `Record` holds in another way, or that describe the file."""
TAG_NAMES = {"Event": "EV", "Site": "PC", "Date": "DT", "Round": "RO", "TerminationDetails": "GC"}
"""For the tags that other formats and `match` use."""
LETTERS = string.ascii_lowercase
MOVES_A_LINE = 12
FOX_KOMIS = (275, 325, 375, 550, 650, 750)
"""Komis that only the Fox server writes. They show its files even after another program has saved them."""


def read(game: Any, text: str) -> Iterator[Record | NotationError]:
    """The main line of each game. One that cannot be read comes as an error, and the rest follow."""
    return read_with(game, partial(_games_in, game), text)


def _games_in(game: Any, text: str) -> Iterator[Record | NotationError]:
    for number, line in enumerate(main_lines(text), 1):
        replay = _Replay(game, line)
        try:
            yield replay.record()
        except (NotationError, SettingError) as error:
            yield NotationError(f"game {number}, line {replay.line}: {error}")


class _Replay:
    def __init__(self, game: Any, main_line: MainLine) -> None:
        self._game, self._nodes, self._flaw = game, main_line.nodes, main_line.flaw
        self._root, self.line = main_line.nodes[0], main_line.nodes[0].line

    def record(self) -> Record:
        if self._flaw is not None:
            self.line = self._flaw[0]
            raise NotationError(self._flaw[1])
        first = next((at for at, node in enumerate(self._nodes) if node.properties.keys() & MOVES), None)
        head = self._nodes[: None if first is None else first + 1]
        root = Node(
            self.line, {name: values for node in head[::-1] for name, values in node.properties.items()}
        )
        start = self._start(self._empty(root), head)
        players = root.text("PB"), root.text("PW")
        tags = {
            name: self._root.text(name)
            for name, values in self._root.properties.items()
            if name not in NOT_TAGS and len(values) == 1
        }
        moves, forbidden = self._moves(start, self._nodes[len(head) - 1 :])
        return Record(
            start, moves, players if any(players) else (), _score_of(root.text("RE")), tags, forbidden
        )

    def _empty(self, root: Node) -> Any:
        if root.text("GM") not in ("", "1"):
            raise NotationError(f"GM[{root.text('GM')}] is not a game of Go")
        size = re.fullmatch(r"([0-9]{1,3})(?::\1)?", root.text("SZ") or str(LARGEST))
        if size is None:
            raise NotationError(f"SZ[{root.text('SZ')}] is not the size of a square board")
        settings = {"size": int(size[1]), "komi": _komi_of(root)}
        return self._game(
            **{name: value for name, value in settings.items() if value != getattr(self._game, name)}
        )

    def _start(self, empty: Any, head: list[Node]) -> Any:
        """The position that is set up. The turn is the first move's, or else goes by PL or a handicap."""
        stones: dict[int, int] = {}
        turn = int(self._root.text("HA") not in ("", "0", "1"))
        for node in head:
            self.line = node.line
            for name, colour in SETUP.items():
                for value in node.properties.get(name, []):
                    stones |= dict.fromkeys(_points_in(empty, name, value), colour)
            if "PL" in node.properties:
                turn = int(node.text("PL").upper() in ("W", "2"))
            if node.properties.keys() & MOVES:
                turn = int("B" not in node.properties)
        black, white = (
            [empty.format_move(at) for at in stones if stones[at] == colour] for colour in MOVES.values()
        )
        return empty.with_stones(black, white, turn)

    def _moves(self, start: Any, nodes: list[Node]) -> tuple[list[int], frozenset[int]]:
        """The moves, and the indices of those that only superko forbids, as many rule sets allow them.

        A pass is put between two moves of one colour, and two passes are left out if play goes on.
        """
        board, moves, number, passes = copy_position(start), list[int](), 0, 0
        forbidden, ko_code = set[int](), None
        for node in nodes:
            self.line = node.line
            if node is not nodes[0] and node.properties.keys() & SETUP:
                raise NotationError(f"stones are added or removed after move {number}, which is not a move")
            for name in (name for name in MOVES if name in node.properties):
                number += 1
                try:
                    move = _move_in(board, name, node.properties[name])
                    is_forbidden = _breaks_only_superko(board, move, MOVES[name], ko_code)
                except NotationError as error:
                    raise NotationError(f"move {number}: {error}") from None
                passes += board.turn + BLACK != MOVES[name]
                if move == PASS:
                    passes += 1
                else:
                    moves += [*[PASS] * (passes % 2), move]
                    passes = 0
                forbidden |= {len(moves) - 1} if is_forbidden else set()
                ko_code = board.code
                make(board, move, MOVES[name])
        return [*moves, *[PASS] * min(passes, 2)], frozenset(forbidden)


def _breaks_only_superko(board: Board, move: int, colour: int, ko_code: int | None) -> bool:
    """Whether only superko forbids a move. Any other fault is raised, as is going back to `ko_code`."""
    try:
        notation.check_legal(board, move, colour)
    except NotationError:
        if board.cells[move] != EMPTY or is_suicide(board, move, colour):
            raise
        after = copy_position(board)
        make(after, move, colour)
        if after.code == ko_code:
            raise
        return True
    return False


def _komi_of(root: Node) -> float:
    """The komi in points. The Fox server writes hundredths of a point, or of a stone in Chinese counting."""
    text = (root.text("KM") or "0").replace(",", ".")
    komi = float(text) if re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)", text) else math.inf
    is_fox = "foxwq" in "".join(root.properties.get("AP", ())).casefold()
    if komi in FOX_KOMIS or (is_fox and komi % 25 == 0):
        is_in_stones = komi % 50 or (root.text("RU").casefold() == "chinese" and 100 <= abs(komi) <= 400)
        komi /= 50 if is_in_stones else 100
    elif komi % 0.5 == 0.25:  # Only a komi in stones has quarters.
        komi *= 2
    if abs(komi) > LARGEST**2:
        raise NotationError(f"KM[{root.text('KM')}] is not a komi in points")
    return komi


def _point(board: Board, name: str, value: str) -> int:
    letters = value.strip().lower()
    if len(letters) != 2 or not set(letters) <= set(LETTERS[: board.size]):
        raise NotationError(f"{name}[{value[:20]}] is not a point of the {board.size}x{board.size} board")
    return notation.point_at(board, LETTERS.index(letters[0]), board.size - 1 - LETTERS.index(letters[1]))


def _move_in(board: Board, name: str, values: list[str]) -> int:
    if len(values) != 1:
        raise NotationError(f"{name} has {len(values)} values in one node, where a move has one")
    return PASS if values[0].strip().lower() in ("", "tt", "pass") else _point(board, name, values[0])


def _points_in(board: Board, name: str, value: str) -> list[int]:
    """One point, or the rectangle between two, as in `aa:cc`."""
    if not value.strip():
        return []
    places = [notation.place_of(board, _point(board, name, corner)) for corner in value.split(":", 1)]
    columns, rows = (range(min(both), max(both) + 1) for both in zip(*places, strict=True))
    return [notation.point_at(board, column, row) for column in columns for row in rows]


def _score_of(result: str) -> float | None:
    if winner := re.match(r"([BW])(\s*\+|lack|hite)", result, re.IGNORECASE):
        return float(winner[1].upper() == "B")
    return 0.5 if result.casefold() in ("0", "draw", "jigo") else None


def write(record: Record) -> str:
    """One game. If its start was reached by moves, they come first."""
    start: Any = record.start
    moves, turn = [*moves_played(start), *record.moves], (start.turn + len(moves_played(start))) % 2
    tags = {TAG_NAMES.get(name, name): text for name, text in record.tags.items()}
    tags = {
        name: text for name, text in tags.items() if re.fullmatch("[A-Z]+", name) and name not in NOT_TAGS
    }
    tags |= dict(zip(("PB", "PW"), record.players, strict=False)) | {
        "RE": _result_of(record, tags.get("RE", ""))
    }
    head = f"(;GM[1]FF[4]CA[UTF-8]SZ[{start.size}]KM[{start.komi:g}]"
    lines = [head, *(f"{name}[{escape(text)}]" for name, text in tags.items() if text)]
    for name, colour in (("AB", BLACK), ("AW", WHITE)):
        if stones := notation.stones_in(start, start.origin, colour):
            lines.append(name + "".join(f"[{_letters(start, stone)}]" for stone in stones))
    lines += [f"PL[{'BW'[turn]}]"] if turn or "HA" in tags else []
    return "\n".join(lines + _move_lines(start, moves, turn)) + ")\n"


def continued(text: str, number: int, record: Record, count: int) -> str:
    """A file in UTF-8, with the last `count` moves of a record added to its game of that number."""
    *_, game = itertools.islice(main_lines(text), number)
    start: Any = record.start
    lines = _move_lines(start, record.moves[-count:], start.turn + len(record.moves) - count)
    own = text[game.start : game.end]
    if result := _result_of(record, ""):
        own = f"RE[{result}]" + re.sub(r"(?<![A-Z])RE\s*\[[^\]]*\]", "", own, count=1)
    return "\n".join([text[: game.start] + own, *lines]) + text[game.end :]


def with_territories(text: str, end: Board, dead: list[int]) -> str:
    """A game that `write` gave, with a last node of territories. Each has the other colour's dead stones."""
    owners, node = scoring.owners(end, dead), ";"
    for name, colour in TERRITORIES.items():
        vacant = [point for point in points(end) if end.cells[point] == EMPTY and owners[point] == colour]
        taken = [point for point in dead if end.cells[point] != colour]
        node += name + ("".join(f"[{_letters(end, point)}]" for point in sorted(vacant + taken)) or "[]")
    return f"{text.rstrip().removesuffix(')')}\n{node})\n"


def dead_in(text: str, number: int, end: Board) -> list[int] | None:
    """The stones in the other colour's territory. None unless the game's last node has territories."""
    game = next(itertools.islice(main_lines(text), number - 1, None), None)
    marks = game.nodes[-1].properties if game else {}
    with contextlib.suppress(NotationError):
        dead = {
            point
            for name, colour in TERRITORIES.items()
            for value in marks.get(name, [])
            for point in _points_in(end, name, value)
            if end.cells[point] not in (EMPTY, colour)
        }
        return sorted(dead) if marks.keys() & TERRITORIES else None
    return None


def _move_lines(board: Board, moves: list[int], turn: int) -> list[str]:
    nodes = [f";{'BW'[ply % 2]}[{_letters(board, move)}]" for ply, move in enumerate(moves, turn)]
    return ["".join(nodes[at : at + MOVES_A_LINE]) for at in range(0, len(nodes), MOVES_A_LINE)]


def _letters(board: Board, move: int) -> str:
    column, row = notation.place_of(board, move)
    return "" if move == PASS else LETTERS[column] + LETTERS[board.size - 1 - row]


def result_text(lead: float) -> str:
    """`B+3.5`, `W+1` or `0`."""
    return f"{'B' if lead > 0 else 'W'}+{abs(lead):g}" if lead else "0"


def _result_of(record: Record, known: str) -> str:
    """What the record's own tag says, or else the count, as long as that agrees with its score."""
    if known and _score_of(known) == record.score:
        return known
    end: Any = copy_position(record.start)
    for move in record.moves:
        end.play(move)
    counted = result_text(end.score()) if end.is_over() else ""
    if record.score in (None, _score_of(counted)):
        return counted
    return "0" if record.score == 0.5 else "B+" if record.score else "W+"
