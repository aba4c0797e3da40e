"""Results, the engine's values and the news, as the page words them."""

from typing import ClassVar

import pytest
from apps.web.playing import Tab, both_sides, expect, without_engine
from support import Kalah

import plywise
from plywise.apps.web.play import candidates
from plywise.apps.web.play.boards import board_for
from plywise.apps.web.play.outcomes import outcome_of, sides_of, teams_of
from plywise.games import Backgammon, Chess, ConnectFour, Go, Monopoly, Pig


class Paid(plywise.Game, interpreted=True):
    """One move ends it, and each player gets a payoff."""

    players: ClassVar[int] = 2
    zero_sum: ClassVar[bool] = False
    payoffs: tuple[float, ...] = (0, 0)
    is_done: bool = False

    def moves(self):
        return ["end"]

    def play(self, move):
        self.is_done = True

    def is_over(self):
        return self.is_done

    def utility(self, player):
        return self.payoffs[player]


class Partnered(Paid):
    @plywise.hook
    def team(self, player):
        return player % 2

    @plywise.hook
    def player_name(self, player):
        return ("North", "East", "South", "West")[player]


class Coded(Paid):
    def utility(self, player):
        return 100 if self.payoffs[player] else -100


def paid(*payoffs, game=Paid):
    return game(players=len(payoffs), payoffs=payoffs, is_done=True)


def view_of(position, seat=None):
    facts = {"board": board_for(position).name, "turn": position.turn, "seat": seat}
    return facts | {"sides": sides_of(position), "teams": teams_of(position)}


@pytest.fixture
def call(server, page):
    """Calls a function of one of the page's modules."""
    page.goto(f"{server.url}/lab")
    script = "async ([file, name, given]) => (await import(`/static/play/${file}.js`))[name](...given)"
    return lambda file, name, *given: page.evaluate(script, [file, name, given])


MATED = Chess.parse("8/8/8/8/8/5k2/6q1/7K w - - 0 1")
RESULTS = [
    (MATED, 0, "loss: The engine wins checkmate"),
    (MATED, None, "draw: Black wins checkmate"),
    (paid(1, 0, game=Coded), 0, "win: You win"),
    (Paid(zero_sum=True, payoffs=(-1e5, 1e5), is_done=True), 0, "loss: The engine wins"),
    (paid(6, -6), 1, "loss: The engine wins by 6"),
    (paid(0, 0), 0, "draw: It is a draw"),
    (paid(8, 5), 0, "win: You win You: 8 · The engine: 5"),
    (paid(-0.5, 1, -0.5), 0, "loss: Player 1 wins"),
    (paid(7, 2, 7), 2, "win: You and Player 0 share the win Player 0: 7 · Player 1: 2 · You: 7"),
    (paid(3, -3, 3, -3, game=Partnered), 2, "win: You and North win by 3"),
    (paid(4, 9, 4, 9, game=Partnered), 0, "loss: East and West win North and South: 4 · East and West: 9"),
    (paid(20_480), 0, "draw: The game is over with a score of 20,480"),
    (paid(1, game=Coded), 0, "win: You win"),
    (paid(0, game=Coded), 0, "loss: You lose"),
    (ConnectFour.parse("1212121"), 1, "loss: The engine wins"),
]


def test_results_are_in_words(call):
    worded = [
        call("outcome", "outcomeInWords", view_of(end, seat), outcome_of(end)) for end, seat, _ in RESULTS
    ]
    assert ["{tone}: {text} {detail}".format(**each).strip() for each in worded] == [
        each[2] for each in RESULTS
    ]


def result(position, value, line=None, **others):
    line = line or [next(iter(position.moves()))]
    usual = {"proven": False, "ends_in": None, "depth": 1, "nodes": 1, "seconds": 1, "compiled": True}
    return position, plywise.Result(move=line[0], value=value, line=line, **usual | others)


def test_values_are_in_words(call):
    ends, teams = {"proven": True, "ends_in": 1}, Partnered(players=4, payoffs=(3, -3, 3, -3))
    values = [
        (result(Chess(), -152), "\N{MINUS SIGN}1.52: White trails by 1.5 pawns."),
        (result(Chess(), 4), "+0.04: The game looks level."),
        (result(Chess(), 100_000, ends_in=5), "win: White seems to win in 3 moves."),
        (result(ConnectFour(), -18, proven=True, ends_in=8), "loss: Red loses in 4 moves."),
        (result(ConnectFour(), 0, proven=True), "draw: Red draws."),
        (result(Go(), 0.24, playouts=99), "62%: Black wins about 62% of the time."),
        (result(Pig(players=3), 0.1, _is_plain=True), "40%: Player 0 wins about 40% of the time."),
        (result(Backgammon(roll=31), 0.31, _is_plain=True), "+0.31: White leads by 0.3 points."),
        (result(Kalah(), 3), "+3: {side} leads by 3, in the game's own estimate."),
        (result(teams, 3, **ends), "win +3: North and South win in 1 move with a score of +3."),
        (result(teams, 1.5, playouts=9), "+1.5: North and South expect a score of about 1.5."),
        (
            result(Paid(players=3, payoffs=(2, 9, 0)), 2, **ends),
            "loss +2: {side} loses in 1 move with a score of +2.",
        ),
        (result(Paid(players=1, payoffs=(5,)), 5, **ends), "+5: {side} ends in 1 move with a score of +5."),
        (result(Monopoly(players=2), 0.5, playouts=9), "75%: {side} wins about 75% of the time."),
    ]
    for (position, found), words in values:
        view = view_of(position) | {"turn": 0}
        [worded] = call("values", "candidatesOf", candidates.listed(position, [found]) | {"view": view})
        assert f"{worded['value']}: {worded['summary']}" == words.format(side=view["sides"][0])


def test_a_hint_and_the_result_are_worded_on_the_page(server, page):
    tab = Tab(page, server, "tictactoe")
    tab.load("1253")
    tab.press("Hint")
    expect(page.locator("#summary")).to_have_text("X wins in 1 move.")
    tab.pick("9")
    expect(tab.status).to_have_text("You win")


def test_the_engines_pass_is_announced(server, page):
    tab = Tab(page, server, "othello")
    tab.load("XO------" + "-" * 48 + "XO------ X")
    tab.pick("c1")
    expect(tab.news).to_have_text("White had no move, and passed")
    expect(tab.status).to_contain_text("Your move")


def test_a_lost_turn_is_announced(server, page):
    tab = both_sides(page, server, "pig")
    tab.load("roll 6 roll 1")
    expect(tab.news).to_have_text("Player 0 rolled a 1")

    tab = both_sides(page, server, "backgammon")
    closed, barred = [3, *[2] * 6, *[0] * 19], [14, *[0] * 24, 1]
    tab.load(Backgammon(checkers=[barred, closed], roll=53).notation())
    tab.press("Pass")
    expect(tab.news).to_have_text("White could not move")


def test_what_a_game_announces_is_told_and_the_board_then_stays_in_place(server, new_page):
    page = new_page(viewport={"width": 390, "height": 844})
    tab = both_sides(page, server, "monopoly")
    tab.load("p0=1500@Baltic p1=1500@Go mover=0 phase=buy")
    tab.type_move("buy")
    expect(tab.news).to_contain_text("takes Baltic")
    page.evaluate("scrollTo(0, 0)")
    top = page.locator("#stage").bounding_box()["y"]
    tab.press("Undo")
    expect(tab.news).to_be_empty()
    page.evaluate("scrollTo(0, 0)")
    assert page.locator("#stage").bounding_box()["y"] == top


def test_unseen_moves_and_a_second_move_in_a_row_are_told(server, page):
    tab = Tab(without_engine(page), server, "battleship")
    tab.pick("own:E1", "own:A1")
    expect(tab.news.locator("span")).to_have_text(["You: A1-E1: carrier", "You move again"])
    tab.load("A1-E1 A2-D2 A3-C3 A4-C4 A5-B5 " * 2)
    expect(tab.news.locator("span")).to_have_text(["You: A5-B5: destroyer", "The engine moved unseen"])
