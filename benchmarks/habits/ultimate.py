"""Ultimate tic-tac-toe, as a beginner writes it: lists of characters, index loops, and a list of moves."""

from plywise import Game

LINES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]]


def result_of(cells: list[str]) -> str:
    for line in LINES:
        first = cells[line[0]]
        if first in "XO" and first == cells[line[1]] and first == cells[line[2]]:
            return first
    if " " not in cells:
        return "-"
    return " "


class Ultimate(Game):
    boards: list[list[str]] = [[" " for _ in range(9)] for _ in range(9)]
    results: list[str] = [" "] * 9
    sent_to: int = -1

    def moves(self) -> list[tuple[int, int]]:
        moves = []
        for board in range(9):
            if self.results[board] == " " and self.sent_to in [-1, board]:
                for cell in range(9):
                    if self.boards[board][cell] == " ":
                        moves.append((board, cell))
        return moves

    def play(self, move: tuple[int, int]) -> None:
        board = move[0]
        cell = move[1]
        if self.turn == 0:
            self.boards[board][cell] = "X"
            self.turn = 1
        else:
            self.boards[board][cell] = "O"
            self.turn = 0
        self.results[board] = result_of(self.boards[board])
        if self.results[cell] == " ":
            self.sent_to = cell
        else:
            self.sent_to = -1

    def is_over(self) -> bool:
        return result_of(self.results) != " "

    def utility(self, player: int) -> int:
        result = result_of(self.results)
        if result == "-":
            return 0
        return 1 if result == "XO"[player] else -1
