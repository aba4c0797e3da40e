"""What the page needs to draw each game. Each board has its namesake in `static/play/boards/`."""

from plywise import games
from plywise.apps.web.play.boards.backgammon import BackgammonBoard
from plywise.apps.web.play.boards.base import Board
from plywise.apps.web.play.boards.drawn import DrawnBoard
from plywise.apps.web.play.boards.grids import (
    CheckersBoard,
    ChessBoard,
    ConnectFourBoard,
    GoBoard,
    OthelloBoard,
    TicTacToeBoard,
)
from plywise.apps.web.play.boards.hidden import BattleshipBoard, PokerBoard
from plywise.apps.web.play.boards.pig import PigBoard
from plywise.game import Game

BOARDS: dict[type[Game], Board] = {
    games.TicTacToe: TicTacToeBoard("tictactoe", ("X", "O")),
    games.ConnectFour: ConnectFourBoard("connect4"),
    games.Chess: ChessBoard("chess", ("White", "Black")),
    games.Checkers: CheckersBoard("checkers"),
    games.Othello: OthelloBoard("othello"),
    games.Go: GoBoard("go"),
    games.Backgammon: BackgammonBoard("backgammon", ("White", "Black")),
    games.Pig: PigBoard("pig"),
    games.Battleship: BattleshipBoard("battleship"),
    games.Kuhn: PokerBoard("poker"),
    games.Leduc: PokerBoard("poker"),
}
RELIED_ON = (
    "moves",
    "play",
    "format_move",
    "draw",
    "clicks",
    "observation",
    "announcement",
    "draw_observation",
)


def board_for(position: Game) -> Board:
    """The board for a game. A subclass keeps a built-in game's, unless it changes the play or the drawing."""
    game = type(position)
    for built_in, board in BOARDS.items():
        if issubclass(game, built_in) and all(
            getattr(game, name, None) is getattr(built_in, name, None) for name in RELIED_ON
        ):
            return board
    return DrawnBoard("drawn")
