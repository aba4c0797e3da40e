"""The built-in games. They use the same public hooks as anyone's game, and nothing more."""

from plywise.game import Game
from plywise.games.checkers import Checkers
from plywise.games.chess import Chess
from plywise.games.connect_four import ConnectFour
from plywise.games.othello import Othello
from plywise.games.tic_tac_toe import TicTacToe

BUILT_IN: dict[str, type[Game]] = {
    "tictactoe": TicTacToe,
    "connect4": ConnectFour,
    "chess": Chess,
    "checkers": Checkers,
    "othello": Othello,
}
"""The games by their names on the command line."""

__all__ = ["BUILT_IN", "Checkers", "Chess", "ConnectFour", "Othello", "TicTacToe"]
