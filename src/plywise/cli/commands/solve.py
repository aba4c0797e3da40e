"""`plywise solve`."""

from plywise.cli import options, progress
from plywise.cli.batch import Answer, Batch
from plywise.cli.loading import load_game
from plywise.cli.results import answer_of
from plywise.game import Game


def solve(
    game: options.GameName,
    position: options.Position = None,
    moves: options.Moves = None,
    file: options.File = None,
    settings: options.Settings = None,
    time: options.Time = None,
    nodes: options.Nodes = None,
    threads: options.Threads = 1,
    table_mb: options.TableMb = None,
    interpreted: options.Interpreted = False,
    as_json: options.Json = False,
) -> None:
    """Prove the value under perfect play.

    There is no limit unless one is given. If it is reached, the answer is a short search's, and not proven.
    """
    options.check_limits(time, nodes=nodes)
    engine = options.engine_for(threads, table_mb, interpreted)

    def ask(root: Game) -> Answer:
        engine.clear()
        return answer_of(root, engine.solve(root, time=time, nodes=nodes))

    batch = Batch(load_game(game, settings), position, moves, file, as_json)
    batch.answer(ask, lambda: progress.activity(engine, "solving"))
