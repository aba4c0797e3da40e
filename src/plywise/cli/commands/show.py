"""`plywise show`."""

from rich.console import Group, RenderableType
from rich.text import Text

from plywise.cli import options
from plywise.cli.batch import Answer, Batch
from plywise.cli.boards import board_of, player_name
from plywise.cli.loading import load_game
from plywise.cli.positions import joined, move_names
from plywise.cli.results import labelled
from plywise.cli.terminal import plain
from plywise.cli.wording import counted, signed
from plywise.game import Game


def show(
    game: options.GameName,
    position: options.Position = None,
    moves: options.Moves = None,
    file: options.File = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Draw a position and list its legal moves."""
    Batch(load_game(game, settings), position, moves, file, as_json).answer(_ask)


def _ask(root: Game) -> Answer:
    names, notation, is_over = move_names(root), str(root.notation()), bool(root.is_over())
    return Answer(
        {"position": notation, "moves": names, "over": is_over},
        lambda: _in_full(root, notation, names),
        lambda: Text(f"{'over' if is_over else counted(len(names), 'move'):>9}"),
    )


def _in_full(root: Game, notation: str, names: list[str]) -> RenderableType:
    rows: dict[str, RenderableType] = {"position": Text(plain(notation), "cyan")} if notation else {}
    if root.is_over():
        rows["game over"] = Text(", ").join(
            Text.assemble(f"{signed(root.utility(player))} for ", player_name(player))
            for player in range(root.players)
        )
    else:
        rows |= {"to move": player_name(root.turn), "moves": plain(joined(names))}
    return Group(board_of(root), labelled(rows))
