"""`plywise play`."""

import enum
import random
from typing import Annotated, Any

import typer

from plywise.cli import books, knowledge, options, techniques
from plywise.cli.loading import load_game
from plywise.cli.positions import position_from
from plywise.cli.sitting import Sitting
from plywise.game import SettingError


class Side(enum.StrEnum):
    """Whether the person makes the next move."""

    FIRST = "first"
    SECOND = "second"
    RANDOM = "random"


def play(
    game: options.GameName,
    side: Annotated[Side, typer.Option(case_sensitive=False, help="When you move.")] = Side.FIRST,
    time: options.Time = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    position: options.Position = None,
    moves: options.Moves = None,
    settings: options.Settings = None,
    quiescence: techniques.Quiescence = None,
    extensions: techniques.Extensions = None,
    null_move: techniques.NullMove = None,
    reductions: techniques.Reductions = None,
    futility: techniques.Futility = None,
    beam: techniques.Beam = None,
    probcut: techniques.ProbCutFile = None,
    no_probcut: techniques.NoProbCut = False,
    model: knowledge.ModelFile = None,
    no_model: knowledge.NoModel = False,
    book: books.BookFile = None,
    no_book: books.NoBook = False,
    endgames: knowledge.Endgames = None,
    threads: options.Threads = 1,
    table_mb: options.TableMb = None,
    interpreted: options.Interpreted = False,
) -> None:
    """Play against the engine.

    It opens from the game's own book and thinks for one second a move, unless a limit is given.
    --depth 2 makes a gentle opponent.
    """
    options.check_limits(time, depth, nodes)
    start = position_from(load_game(game, settings), position, moves)
    moves_first = random.random() < 0.5 if side is Side.RANDOM else side is Side.FIRST
    next_player = 1 if start.turn == 1 else 0
    engine = options.engine_for(threads, table_mb, interpreted)
    limits: dict[str, Any] = {"time": time, "depth": depth, "nodes": nodes}
    switches = techniques.switches(
        type(start), quiescence, extensions, null_move, reductions, futility, beam, probcut, no_probcut
    )
    switches |= knowledge.model_keyword(type(start), model, no_model)
    switches["seed"] = random.getrandbits(32)
    if book is not None and no_book:
        raise SettingError("give --book or --no-book, not both")
    if book is not None:
        switches["book"] = books.load_book(type(start), book)
    elif not no_book and time is depth is nodes is None:
        limits["book"] = books.usual_book(type(start))  # It goes when a limit is typed.
    switches |= knowledge.endgames_keyword(type(start), endgames, interpreted)
    Sitting(start, next_player if moves_first else 1 - next_player, engine, limits, switches).run()
