"""Loading and saving keep all that a text had, and find its game and the person's side."""

import io
import re

import pytest
from apps.web.playing import Tab, expect, without_engine

from plywise.apps.web.menu import Menu
from plywise.apps.web.play import actions, loading
from plywise.apps.web.play.sitting import Marking, Origin, Sitting
from plywise.apps.web.refusals import Refusal
from plywise.game import NotationError

PGN = """\
[Event "Club night"]
[White "Ann"]
[Black "Bo"]
[Annotator "Cy"]
[Result "0-1"]

1. e4 {Best by test} e5 $1 (1... c5 2. Nf3!?) 2. Qh5 ; hasty
Nc6 0-1

[Event "Adjourned"]
[Result "*"]

1. f3 $2 {Weak} e5 (1... d5) 2. g4 {Worse} *

[Event "Third"]

1. d4 1/2-1/2
"""
PDN = '[Event "Club"]\n[Black "Ann"]\n[White "Bo"]\n\n1. 11-15 {Usual} 23-19 (1... 22-18) 2. 8-11 $1 *\n'
OTHELLO = '[Event "Club"]\n[Black "Ann"]\n[White "Bo"]\n1. f5 {Usual} d6 2. c3\n'
SGF = "(;GM[1]SZ[13]KM[6.5]PB[Ann]PW[Bo];B[dd]C[Corner](;W[jj]TR[dd])(;W[cc]C[Early]))\n(;SZ[9];B[ee])\n"
MAT = '; [Site "Club"]\n\n 3 point match\n\n Game 1\n Ann : 0        Bo : 0\n  1) 31: 8/5 6/5\n; Good\n'
PBN = """\
% Board one
[Event "Club"]
[Deal "N:QJ6.K652.J85.T98 873.J97.AT764.Q4 K5.T83.KQ9.A7652 AT942.AQ4.32.KJ3"]
[Declarer "W"]
[Contract "2S"]
[Result "9"]
{Claimed at once}
"""
PHH = """\
# A quick hand
variant = "FT"
antes = [0, 0]
blinds_or_straddles = [1, 2]
small_bet = 2
big_bet = 4
starting_stacks = [100, 100]
actions = ["d dh p1 AsKd", "d dh p2 7c2h", "p2 f"]  # Wisely
"""
GCG = (
    "#player1 ann Ann\n#player2 bo Bo\n"
    + ">ann: AAAAAAA - +0 0\n#note Nothing fits.\n>bo: EEEEEEE - +0 0\n" * 3
)
MENU = Menu()


def loaded(text, on="tictactoe", is_record=True, number=1):
    return loading.load(Sitting(MENU.rules(on), 0), MENU, Origin(text, is_record, number))


def after(shown, *moves):
    for move in moves:
        shown = actions.play(actions.change_seat(shown.sitting, None).sitting, move)
    return shown


def saved(shown, part="record"):
    return shown.view["texts"][part]["text"]


def names_in(shown):
    return [entry["name"] for entry in shown.view["history"]]


def test_a_pgn_opens_as_chess_on_any_page_and_is_saved_whole(server, page, tmp_path):
    tab = Tab(without_engine(page), server, "connect4")
    (file := tmp_path / "club.pgn").write_text(PGN)
    tab.part("Record").locator("[type=file]").set_input_files(file)
    expect(page.locator("#game")).to_have_value("chess")
    expect(page.locator("#notes")).to_contain_text("with a win for Black")
    expect(page.locator("#notes .note").last).to_be_in_viewport()
    tab.press("Undo")
    with page.expect_download() as saving:
        tab.part("Record").get_by_role("button", name="Save").click()
    assert (saving.value.suggested_filename, saving.value.path().read_text()) == ("chess.pgn", PGN)
    page.get_by_label("Game in the file").fill("2")
    tab.part("Record").get_by_role("button", name="Load").click()
    expect(page.locator("#history .entry")).to_have_count(3)
    tab.type_move("Qh4")
    finished = PGN.replace('"*"', '"0-1"').replace("{Worse} *", "{Worse}\n2... Qh4# 0-1")
    assert tab.saved("Record") == finished


def test_a_win_as_black_is_still_yours_in_a_new_tab(server, new_page):
    tab, other = (Tab(without_engine(new_page()), server, "chess") for _ in range(2))
    tab.load("1. f3 e5 2. g4", "Record")
    tab.type_move("Qh4")
    other.load(text := tab.saved("Record"), "Record")
    expect(other.status).to_contain_text("You win")
    assert '[Black "Person"]' in text and other.saved("Record") == text


def test_a_position_keeps_its_size_komi_and_colours(server, page):
    tab = Tab(without_engine(page), server, "go")
    tab.load(SGF, "Record")
    position = tab.saved()
    tab.choose("game", "go-19")
    tab.load(position)
    expect(page.locator("#game")).to_have_value("go-13")
    assert "SZ[13]KM[6.5]" in tab.saved("Record")

    tab.choose("game", "backgammon")
    tab.choose("seat", "")
    tab.load("4HPwATDgc/ABMA:31")
    tab.type_move("8/5 6/5")
    position = tab.saved()
    tab.press("New game")
    tab.load(position)
    expect(tab.status).to_contain_text("Black to move")
    assert tab.saved() == position


@pytest.mark.parametrize(
    ("text", "game", "suffix"),
    [
        (PGN, "chess", "pgn"),
        (PDN, "checkers", "pdn"),
        (OTHELLO, "othello", "txt"),
        (SGF, "go-13", "sgf"),
        (MAT, "backgammon-match", "mat"),
        (PBN, "bridge", "pbn"),
        (PHH, "holdem", "phh"),
        (GCG, "scrabble", "gcg"),
    ],
    ids=lambda each: each if len(each) < 12 else "",
)
def test_a_record_finds_its_game_and_is_saved_as_it_came(text, game, suffix):
    for page, is_record in (("tictactoe", True), ("chess", True), ("checkers", False)):
        shown = loaded(text, page, is_record)
        assert (shown.sitting.rules.key, saved(shown), shown.view["texts"]["record"]["suffix"]) == (
            game,
            text,
            suffix,
        )


@pytest.mark.parametrize(
    ("text", "moves", "old", "new"),
    [
        (PDN, ["22-17", "4-8"], "$1 *", "$1\n2... 22-17 3. 4-8 *"),
        (OTHELLO, ["d3"], "c3\n", "c3\n2... d3 *\n"),
        (SGF, ["A1", "pass"], "TR[dd])", "TR[dd]\n;B[am];W[])"),
    ],
    ids=["pdn", "othello", "sgf"],
)
def test_new_moves_are_added_to_the_text(text, moves, old, new):
    assert saved(after(loaded(text), *moves)) == text.replace(old, new)


def test_another_line_goes_before_the_file_that_it_came_from():
    chess = pytest.importorskip("chess.pgn")
    text = saved(after(actions.go_to(loaded(PGN).sitting, 1), "c6"))
    first = chess.read_game(io.StringIO(text))
    assert text.endswith(PGN) and (first.headers["White"], first.headers["Result"]) == ("Ann", "*")
    assert list(map(str, first.mainline_moves())) == ["e2e4", "c7c6"]


def test_a_match_file_that_is_played_on_keeps_its_old_text_too():
    shown = after(loaded(MAT), "double", "take")
    assert saved(shown).endswith(MAT)
    assert names_in(loaded(saved(shown)))[:4] == names_in(shown)[:4] == ["31", "8/5 6/5", "double", "take"]


def test_a_match_that_the_page_saved_is_loaded_whole():
    shown = after(actions.look(Sitting(MENU.rules("backgammon-match"), None)), *[0, "double", "drop"] * 2, 0)
    assert "Game 3" in saved(shown) and names_in(loaded(saved(shown))) == names_in(shown)
    assert loaded(saved(shown)).view["notes"] == []


def test_a_text_that_cannot_be_added_to_is_saved_by_itself(server, page):
    text = "Event,Moves\nClub,1. e4 e5\nCup,1. d4\n"
    tab = Tab(without_engine(page), server, "chess")
    tab.load(text, "Record")
    tab.type_move("Nf3")
    with page.expect_download() as saving:
        tab.part("Record").get_by_role("button", name="Save the loaded text").click()
    assert saving.value.path().read_text() == text


def test_another_line_does_not_end_as_the_loaded_one_did():
    text = '[Termination "Bo won by resignation"]\n[PlyCount "1"]\n[Site "Club"]\n\n1. e4 0-1\n'
    new = saved(after(loaded(text), "e5")).removesuffix(text)
    assert "Club" in new and "resignation" not in new and "PlyCount" not in new


@pytest.mark.parametrize("marking", [Marking(("B2",), 18.5), Marking((), -6.5), Marking(("D4",), -31.5)])
def test_dead_stones_are_saved_and_marked_again(marking):
    start = loaded("# plywise go size=5 komi=6.5\nD4 B2 pass pass")
    again = loaded(text := saved(actions.mark(start.sitting, marking)))
    assert (again.sitting.marking, saved(again), again.view["notes"]) == (marking, text, [])
    assert "own result is a draw" in loaded(re.sub(r"RE\[.*?\]", "RE[0]", text)).view["notes"][0]


def test_an_unfinished_hand_is_not_given_back():
    view = loaded(PBN.replace('[Result "9"]\n', "")).view
    assert "text" not in view["texts"]["record"] and "AT942" not in str(view)


def test_a_line_names_its_game_and_side_and_is_replaced_when_it_goes_on():
    shown = actions.change_seat(loaded("4 4 5", "connect4").sitting, 1)
    again = loaded(saved(shown), "tictactoe")
    assert (again.sitting.rules.key, again.sitting.seat, names_in(again)) == ("connect4", 1, ["4", "4", "5"])
    assert (
        saved(actions.play(again.sitting, "1"))
        == "# plywise connect4 seat=1 players=2 columns=7 rows=6\nmoves 4 4 5 1\n"
    )


def test_each_line_of_joined_files_goes_by_its_own_heading():
    text = "Two games\n  #  Plywise connect4 seat=1 columns=8\n8 8\n# plywise tictactoe seat=all\n5\n"
    games = [loaded(text.removeprefix("Two games"), "chess", number=number) for number in (1, 2)]
    assert [(each.sitting.seat, names_in(each)) for each in games] == [(1, ["8", "8"]), (None, ["5"])]
    with pytest.raises(Refusal, match="as Connect Four: line 1"):
        loaded(text)


def test_a_file_in_another_charset_is_saved_as_utf8():
    text = "(;CA[gb2312]SZ[9]PB[吴清源];B[ee])".encode("gb2312").decode("latin-1")
    assert saved(loaded(text)) == "(;CA[UTF-8]SZ[9]PB[吴清源];B[ee])"


@pytest.mark.parametrize(
    ("text", "number", "message"),
    [
        ("# plywise scrabble words=mine.txt\n", 1, "not a setting of this game"),
        ("# plywise go size=big\n", 1, "not a whole number"),
        ("# plywise other.py\n1", 1, "not on offer"),
        (PGN, 4, "only 3 games"),
        (PGN.replace("Qh5", "Qh6"), 1, "as Chess: game 1, line 7"),
    ],
    ids=["a file", "not a number", "another game", "too few", "illegal"],
)
def test_what_cannot_be_loaded_is_refused_with_its_cause(text, number, message):
    with pytest.raises(Exception, match=message) as caught:
        loaded(text, number=number)
    assert isinstance(caught.value, Refusal | NotationError)
