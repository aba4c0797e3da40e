"""Builds the tables of three chess endings, and mates Stockfish with them."""

import random
from collections.abc import Iterator

import chess
import chess.engine

import plywise
from benchmarks.common import Row, agree, duration, program, timed
from plywise.games import Chess

LONGEST_WINS = {"KQK": 19, "KRK": 31, "KBNK": 65}
"""In plies, as published."""
RANDOM_WINS, SECONDS_A_MOVE = 10, 0.05


def run(quick: bool) -> Iterator[Row]:
    plywise.build_endgames(Chess(), "KBK")  # So that compiling is not timed.
    with chess.engine.SimpleEngine.popen_uci(program("stockfish")) as stockfish:
        for name, published in list(LONGEST_WINS.items())[: 1 if quick else None]:
            tables, seconds = timed(lambda name=name: plywise.build_endgames(Chess(), name))
            (table,) = tables.tables
            agree(f"the longest win of {name}", table.longest_win, published)
            built = f"{duration(seconds)}, longest win {table.longest_win} plies"
            yield Row(f"build {name}, {table.positions:,} positions", built)
            starts = [table.longest_position, *_random_wins(name, tables, 1 if quick else RANDOM_WINS)]
            games = [_play(fen, tables, stockfish) for fen in starts]
            in_time = sum(played <= due for played, due in games)
            agree(f"the mates of {name} in the table's distance", in_time, len(games))
            played, due = map(sum, zip(*games, strict=True))
            yield Row(
                f"{name}: mates within the table's distance",
                f"{in_time} of {len(games)}; the longest win in {games[0][0]} plies",
                f"Stockfish at {SECONDS_A_MOVE} s a move",
                f"{played} plies of the {due} allowed",
            )


def _random_wins(name: str, tables: plywise.Endgames, count: int) -> Iterator[str]:
    """For White and for Black in turn."""
    rng, board = random.Random(name), chess.Board(None)
    while count:
        board.turn = count % 2 == 0
        letters = name[:-1] + "k"
        pieces = map(chess.Piece.from_symbol, letters if board.turn else letters.swapcase())
        board.set_piece_map(dict(zip(rng.sample(range(64), len(name)), pieces, strict=True)))
        if board.is_valid() and tables.probe(Chess.parse(board.fen())).value > 0:
            count -= 1
            yield board.fen()


def _play(fen: str, tables: plywise.Endgames, stockfish: chess.engine.SimpleEngine) -> tuple[int, int]:
    """The plies that the mate took, with python-chess as the referee, and those that the table gave."""
    board, position, engine = chess.Board(fen), Chess.parse(fen), plywise.Engine()
    winner, due = board.turn, tables.probe(position).ends_in
    while not board.is_game_over():
        if board.turn == winner:
            name = position.format_move(engine.search(position, time=SECONDS_A_MOVE, endgames=tables).move)
        else:
            name = stockfish.play(board, chess.engine.Limit(time=SECONDS_A_MOVE), game=fen).move.uci()
        board.push_uci(name)
        position = position.after(position.parse_move(name))
    agree(f"the winner of {fen}", board.outcome().winner, winner)
    return len(board.move_stack), due
