"""Each built-in game is played in Chromium: from its start, and to an end."""

import random
import re

import pytest
from apps.web.playing import Tab, both_sides, expect

from plywise.apps.web.play.boards import board_for
from plywise.game.base import legal_moves
from plywise.games import BUILT_IN, Backgammon, Battleship, ConnectFour, Go, Othello, TicTacToe
from plywise.games.backgammon.turns import BAR

SHORT = ("tictactoe", "connect4", "kuhn", "leduc")


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_game_is_played_against_the_engine(server, page, game):
    tab = Tab(page, server, game)
    if game == "battleship":
        tab.press("Place the rest at random")
    for _ in range(21 if game in SHORT else 3):
        if not tab.is_over():
            expect(tab.status).to_contain_text("Your move")
            tab.play_any()
    movers = page.locator("#history .entry:not(.chance)").evaluate_all("all => all.map(each => each.title)")
    varies = game in ("holdem", "monopoly")  # A fold can end a hand at once, and a turn can take three moves.
    assert varies or len(set(movers)) == (4 if game == "bridge" else 2)
    may_end = game in ("pig", "holdem", "bridge")  # By lucky dice, a fold, or a deal that is passed out.
    assert may_end or tab.is_over() == (game in SHORT)
    assert not tab.problem.is_visible()


def test_a_line_of_four_is_shown(server, page):
    tab = both_sides(page, server, "connect4")
    for column in "4545454":
        tab.pick(column)
    expect(tab.status).to_contain_text("Red wins")
    assert page.locator(".winning").count() == 1


def test_a_pawn_promotes_to_the_chosen_piece(server, page):
    tab = Tab(page, server, "chess")
    tab.load("6nb/5Ppk/6pp/8/8/8/8/K7 w - - 0 1")
    tab.pick("f7")
    assert sorted(tab.open_spots()) == ["f8", "g8"]
    tab.pick("f8")
    page.keyboard.press("Escape")
    expect(page.locator(".picked")).to_have_count(0)
    tab.pick("f7", "f8")
    tab.press("knight")
    expect(tab.status).to_have_text("You wincheckmate")
    assert tab.moves() == ["f8=N#"]


def test_chess_numbers_its_moves_castles_by_king_and_rook_and_lists_san(server, page):
    tab = both_sides(page, server, "chess")
    tab.load("r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 0 12")
    tab.pick("e8", "a8")
    tab.spot("e1").drag_to(tab.spot("h1"))
    expect(page.locator("#history li")).to_have_text(["12…O-O-O", "13.O-O"])
    tab.pick("d8", "d2")
    expect(page.locator("#history li").last).to_have_text("Rd2")
    tab.type_move("Kg2")
    expect(tab.problem).to_contain_text("The legal moves are: Ra2 Ra3")


def test_a_checker_is_dragged_to_the_end_of_its_jumps(server, page):
    tab = both_sides(page, server, "checkers")
    tab.load("B:W6,15,24,29:B1")
    tab.spot("1").drag_to(tab.spot("28"))
    expect(page.locator("#history .entry")).to_have_text(["1x10x19x28"])
    tab.load("B:W6,7,14,15,29:B2")
    tab.spot("2").drag_to(tab.spot("18"))
    expect(page.locator("#chooser button")).to_have_count(2)
    tab.press("2x11x18")
    assert tab.moves() == ["2x11x18"]


def test_a_capture_is_made_hop_by_hop(server, page):
    tab = Tab(page, server, "checkers")
    tab.load("B:W6,15:B1,4")
    assert tab.open_spots() == ["1"]
    tab.pick("1", "10")
    assert (tab.open_spots(), tab.moves()) == (["19"], [])
    tab.press("Undo")
    tab.pick("10")
    tab.pick("19")
    expect(tab.status).to_contain_text("You win")
    assert tab.moves() == ["1x10x19"]


def test_othello_offers_a_pass_and_counts_the_discs(server, page):
    tab = both_sides(page, server, "othello")
    tab.load("OX" + "-" * 62 + " X")
    assert tab.open_spots() == []
    tab.press("Pass")
    expect(tab.news).to_have_text("Black had no move, and passed")
    tab.pick("c1")
    expect(tab.status).to_have_text("White winsBlack 0, White 3")


def test_tic_tac_toe_draws_a_larger_board_and_its_longer_line(serve, page):
    server = serve("tictactoe", "--set", "columns=5", "--set", "rows=4", "--set", "in_a_row=4")
    tab = both_sides(page, server, "tictactoe")
    tab.load("17 1 18 2 19 3")
    assert page.locator(".winning").count() == 0
    tab.pick("20")
    expect(tab.status).to_contain_text("X wins")
    assert page.locator(".winning").count() == 1


SIZES = {
    "connect4": [ConnectFour(columns=25, rows=4), ConnectFour(columns=2, rows=25)],
    "othello": [Othello(size=4), Othello(size=26)],
    "tictactoe": [TicTacToe(columns=15, rows=15, in_a_row=5), TicTacToe(columns=25, rows=1)],
    "go": [Go(size=2), Go(size=19)],
}


def show_in_place_of_a_new_game(tab, position):
    """It spares the test a server for each setting."""

    def answer(route):
        view, moves = route.fetch().json()["view"], legal_moves(position)
        names = [{"name": name, "label": name} for name in map(position.format_move, moves)]
        scene = board_for(position).scene(position, 0, moves)
        route.fulfill(json={"view": view | {"scene": scene, "moves": names}})

    tab.page.route("**/api/tables", answer, times=1)
    tab.press("New game")


@pytest.mark.parametrize("game", SIZES)
def test_a_board_of_any_size_is_on_the_screen_with_a_spot_for_each_move(server, page, game):
    tab = both_sides(page, server, game)
    for position in SIZES[game]:
        show_in_place_of_a_new_game(tab, position)
        names = set(map(position.format_move, legal_moves(position)))
        assert set(tab.open_spots()) == names - {"pass"}
        expect(page.locator(".surface")).to_be_in_viewport(ratio=0.99)


def test_two_passes_end_go_with_its_score(server, page):
    tab = both_sides(page, server, "go")
    tab.load(" ".join(f"E{row} F{row}" for row in range(1, 10)))
    tab.press("Pass")
    tab.press("Pass")
    expect(tab.status).to_have_text("Black winsBlack 45, White 36 + 7.5 komi")
    assert [page.locator(f".territory.{colour}").count() for colour in ("black", "white")] == [36, 27]


def test_a_click_at_the_count_marks_a_group_dead_or_alive(server, page):
    tab, dead = both_sides(page, server, "go"), page.locator(".dead")
    tab.load(" ".join(f"E{row} F{row}" for row in range(1, 10)) + " pass B5 pass B6 pass pass")
    expect(tab.status).to_have_text("Black winsBlack 45, White 36 + 7.5 komi")
    expect(dead).to_have_count(2)
    tab.pick("B6")
    expect(tab.status).to_have_text("White winsBlack 9, White 38 + 7.5 komi")
    page.reload()
    expect(tab.status).to_contain_text("White wins")
    assert (dead.count(), "RE[W+36.5]" in tab.saved("Record")) == (0, True)
    tab.pick("B5")
    expect(tab.spot("B6")).to_have_attribute("aria-label", "B6, White dead")
    expect(tab.status).to_contain_text("Black wins")
    tab.pick("B5")
    tab.press("Undo")
    tab.press("Pass")
    expect(dead).to_have_count(2)


def side(points):
    return [15 - sum(points.values()), *(points.get(point, 0) for point in range(1, BAR + 1))]


def test_a_backgammon_turn_is_made_checker_by_checker(server, page):
    tab = both_sides(page, server, "backgammon")
    tab.load("4HPwATDgc/ABMA:31")
    tab.pick("8", "5")
    assert (page.locator(".die.used").get_attribute("data-face"), tab.moves()) == ("3", [])
    tab.press("Start the turn again")
    tab.pick("6", "5", "8", "5")
    assert tab.moves()[0] == "8/5 6/5"

    tab.load(Backgammon(checkers=[side({8: 1}), side({6: 15})], roll=53).notation())
    tab.pick("8", "off")
    expect(tab.status).to_have_text("White winsa gammon")


WALK_STAGES = """async (views) => {
  const { checkersAfter, firstStage } = await import("/static/play/boards/stages.js");
  return views.map((view) => {
    const ends = new Map();
    const walk = ({ steps, move }, checkers) => {
      if (!steps.length) ends.set(`${move} ${checkers}`, [move, checkers]);
      for (const step of steps) {
        const [origin, target, die, stage] = step;
        if (target !== Math.max(origin - die, 0)) throw new Error(`${origin}/${target} by a ${die}`);
        walk(stage, checkersAfter({ checkers, roller: view.scene.roller }, [step]));
      }
    };
    walk(firstStage(view), view.scene.checkers);
    return [...ends.values()];
  });
}"""


def test_the_stages_of_a_backgammon_turn_lead_to_just_the_legal_turns(server, page):
    dice, position, views, ends = random.Random(1), Backgammon(), [], []
    for _ in range(500):
        position = Backgammon() if position.is_over() else position
        moves = legal_moves(position)
        if position.roll and len(moves) < 40:
            names = [{"name": position.format_move(move)} for move in moves]
            views.append({"scene": board_for(position).scene(position, 0, moves), "moves": names})
            ends.append([[place, position.after(move).checkers] for place, move in enumerate(moves)])
        position = position.after(dice.choice(moves))
    assert {"bar", "off", "pass"} <= set(re.findall("[a-z]+", str([view["moves"] for view in views])))
    page.goto(f"{server.url}/lab")
    assert list(map(sorted, page.evaluate(WALK_STAGES, views))) == ends


def test_undo_in_a_backgammon_turn_takes_back_one_checker(server, page):
    tab = both_sides(page, server, "backgammon")
    tab.load("4HPwATDgc/ABMA:65 moves 24/13 22", "Record")
    played, used = tab.moves(), page.locator(".die.used")
    tab.pick("13", "11", "6", "4")
    for count in (1, 0):
        tab.press("Undo")
        assert (tab.moves(), used.count()) == (played, count)
    tab.press("Undo")
    assert tab.moves() == []


def test_a_backgammon_match_has_its_cube_and_its_score(server, page):
    tab, standing = both_sides(page, server, "backgammon-match"), page.locator(".standing")
    tab.load(Backgammon(match_length=5, scores=[1, 2], roll=31).notation())
    expect(standing).to_have_text("White 1 \N{EN DASH} Black 2Match to 5Stake 1, cube in the centre")
    tab.pick("8", "5", "6", "5")
    expect(page.locator("#actions .move")).to_have_text(["Roll", "Double to 2"])
    tab.press("Double to 2")
    expect(page.locator(".cube.offered")).to_have_text("2")
    tab.press("Take at 2")
    expect(standing).to_contain_text("Stake 2, cube held by White")

    tab.load(Backgammon(match_length=5, scores=[2, 2], stake=2, owner=0, is_doubled=True).notation())
    tab.press("Drop, losing 2")
    expect(tab.news).to_contain_text("White won the game, and 2 points")
    expect(standing).to_have_text("White 4 \N{EN DASH} Black 2Match to 5Crawford game: no doubling")
    assert page.locator(".cube").count() == 0

    checkers = [side({1: 1}), side({6: 9})]
    tab.load(Backgammon(match_length=5, scores=[4, 2], checkers=checkers, roll=21).notation())
    tab.pick("1", "off")
    expect(tab.status).to_have_text("White winsthe match, by 5 to 2")
    tab.load(Backgammon(cube=True, stake=4, owner=0, is_doubled=True).notation())
    tab.press("Drop, losing 4")
    expect(tab.status).to_have_text("White wins4 points: the double was dropped")


def test_pig_shows_its_die_and_is_won_at_the_goal(serve, page):
    tab = both_sides(page, serve("pig", "--set", "goal=12"), "pig")
    tab.load("roll 6 roll 5")
    assert page.locator(".die").evaluate_all("all => all.map(each => each.dataset.face)") == ["5", "6"]
    tab.press("Hold")
    while not tab.is_over():
        tab.press("Roll")
    expect(tab.status).to_contain_text("wins")


def test_ships_are_placed_by_their_ends_and_sunk(server, page):
    tab = Tab(page, server, "battleship")
    tab.pick("own:E1")
    assert sorted(tab.open_spots()) == ["own:A1", "own:E5", "own:I1"]
    tab.pick("own:A1")
    assert tab.moves() == ["A1-E1: carrier"]
    fleet = "A1-E1 A2-D2 A3-C3 A4-C4 A5-B5"
    hulls = [f"{column}{row + 1}" for row, size in enumerate((5, 4, 3, 3, 2)) for column in "ABCDE"[:size]]
    misses = [f"{column}{row}" for row in (9, 10) for column in "ABCDEFGH"]
    shots = " ".join(f"{hit} {miss}" for hit, miss in zip(hulls, misses, strict=False))
    assert not Battleship.parse(f"{fleet} {fleet} {shots}").is_over()
    tab.load(f"{fleet} {fleet} {shots}")
    assert page.locator(".other .hull").count() == 0
    tab.pick("other:B5")
    expect(tab.status).to_contain_text("You win")
    assert page.locator(".other .sunk").count() == 5


@pytest.mark.parametrize(
    ("game", "hand", "move", "cards", "result"),
    [
        ("kuhn", "J K bet", "Call", ["J", "K"], "You win2 chips, at the showdown"),
        ("kuhn", "J K bet", "Fold", ["?", "K"], "The engine wins1 chip, by a fold"),
        ("leduc", "Ks Jh bet call Js bet", "Call", ["Ks", "Jh", "Js"], "You win7 chips, at the showdown"),
    ],
)
def test_cards_are_turned_up_only_at_a_showdown(server, page, game, hand, move, cards, result):
    def shown():
        return page.locator("[data-card]").evaluate_all("all => all.map(each => each.dataset.card)")

    tab = Tab(page, server, game)
    tab.load(hand)
    assert shown() == ["?", *cards[1:]]
    tab.press(move)
    expect(tab.status).to_have_text(result)
    assert shown() == cards
