"""`plywise show`."""

from plywise.cli import options, terminal
from plywise.cli.loading import load_game
from plywise.cli.positions import move_names, position_from


def show(
    game: options.GameName,
    position: options.Position = None,
    moves: options.Moves = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Draw a position and list its legal moves."""
    root = position_from(load_game(game, settings), position, moves)
    terminal.show_json({"position": root.notation(), "moves": move_names(root), "over": bool(root.is_over())})
