"""No action, edit or restart loses a game."""

import contextlib
import json
import socket
import sqlite3
import sys
from pathlib import Path

import pytest
from apps.web.playing import Tab, expect, save, without_engine

from plywise.apps.web import caps
from plywise.apps.web.menu import Menu
from plywise.apps.web.play import actions, loading, storage
from plywise.apps.web.play.sitting import Origin, Sitting
from plywise.apps.web.play.tables import Table, Tables
from plywise.apps.web.refusals import Refusal

FLEET, OTHER_FLEET = "A1-E1 A2-D2 A3-C3 A4-C4 A5-B5", "F6-J6 G7-J7 H8-J8 H9-J9 I10-J10"
DICE = """\
import plywise

class Dice(plywise.Game, interpreted=True):
    total: int = 0

    def moves(self):
        return range(1, 7) if self.turn == plywise.CHANCE else [0]

    def play(self, move):
        self.total += move
        self.turn = self.total % 2 if move else plywise.CHANCE

    def is_over(self):
        return self.total > 99

    def utility(self, player):
        return 0
"""
NAMES = """
    def format_move(self, move):
        return str(move + 1)
"""


def test_the_list_of_games_and_new_game_leave_the_game_within_reach(server, page):
    tab = Tab(without_engine(page), server, "connect4")
    tab.choose("seat", "")
    for move in "71717":
        tab.type_move(move)
    page.press("#game", "ArrowUp")
    expect(page).to_have_title("Tic-tac-toe · Plywise")
    page.press("#game", "ArrowDown")
    expect(page.locator("#history .entry")).to_have_text(list("71717"))

    page.route("**/api/tables", lambda route: None, times=1)
    with page.expect_request("**/api/tables"):
        page.click("#restart")
    tab.press("Undo")
    tab.press("Redo")
    assert tab.moves() == list("71717") and not tab.problem.is_visible()

    tab.press("New game")
    assert tab.moves() == []
    tab.press("Go back to it")
    assert tab.moves() == list("71717")

    page.locator("#history .entry").first.click()
    tab.settle()
    tab.type_move("2")
    tab.press("Go back to it")
    assert page.locator("#history .entry").all_inner_texts() == list("71717")

    tab.load("55")
    tab.choose("game", "tictactoe")
    page.click("#earlier")
    page.locator("#shelf li").get_by_text("7, 1, 7, 1, 7").first.click()
    expect(page.locator("#history .entry")).to_have_text(list("71717"))
    expect(page.locator("#game")).to_have_value("connect4")


def test_games_outlast_the_server_and_their_secrets_stay_there(serve, new_page, tmp_path, monkeypatch):
    monkeypatch.setenv("PLYWISE_DATA", str(tmp_path))
    first, heard = serve(), []
    port = int(first.url.rpartition(":")[2])
    hidden = Tab(without_engine(new_page()), first, "battleship")

    def overhear(route):
        heard.append((response := route.fetch()).text())
        route.fulfill(response=response)

    hidden.page.route("**/api/tables{,/*/look,/*/seat}", overhear)
    hidden.load(f"{FLEET} {OTHER_FLEET} A10 B7")
    played = hidden.moves()
    hidden.choose("seat", "1")
    assert "A10" not in str(hidden.moves())
    hidden.press("Go back to it")
    assert hidden.moves() == played
    plain = Tab(without_engine(new_page()), first, "connect4")
    plain.choose("seat", "")
    plain.type_move("4")

    first.stop()
    with socket.socket() as placeholder:  # No other test's server may take the port meanwhile.
        placeholder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        placeholder.bind(("127.0.0.1", port))
        expect(plain.problem).to_contain_text("The server does not answer")
        plain.choose("game", "chess")
        expect(plain.page.locator("#game")).to_have_value("connect4")
        record = plain.saved("Record")
        assert (plain.saved(), record.splitlines()[-1]) == ("4", "moves 4")
        with pytest.raises(Exception, match="ERR_CONNECTION_REFUSED"):
            hidden.page.reload()
        serve("--port", port)
    expect(plain.problem).to_be_hidden()
    plain.type_move("5")
    assert plain.moves() == ["4", "5"]
    plain.load(record, "Record")
    assert plain.moves() == ["4"]

    hidden.page.goto(f"{first.url}/?game=battleship")
    hidden.settle()
    assert hidden.moves() == played
    hidden.page.click("#earlier")
    expect(hidden.page.locator("#shelf [aria-current]")).to_contain_text("Battleship")
    stored = hidden.page.evaluate("JSON.stringify([sessionStorage, localStorage, document.cookie])")
    for text in ("".join(heard), hidden.page.content(), stored):
        assert "F6-J6" not in text and "I10-J10" not in text
    assert "A1-E1" in "".join(heard) and b"F6-J6" in (tmp_path / "games.sqlite").read_bytes()


def test_an_edit_never_cuts_a_game_short_and_new_names_change_nothing_else(serve, page, tmp_path):
    save(file := tmp_path / "dice.py", DICE)
    tab, entries = Tab(without_engine(page), serve(file)), page.locator("#history .entry")
    tab.choose("seat", "")
    tab.load("0 2 0 6 0 3 0 4", "Record")
    save(file, DICE.replace("range(1, 7)", "range(1, 6)"))
    expect(page.locator("#notes")).to_contain_text("no longer allow move 4 (6)")
    assert tab.moves() == ["0", "2"]
    page.reload()
    tab.settle()
    save(file, DICE + NAMES)
    expect(entries).to_have_text(list("13171415"))
    expect(page.locator("#notes")).not_to_contain_text("no longer")


def sitting_at(folder, source, sitting=None):
    """The sitting under other rules, or else a new one."""
    folder.mkdir()
    (file := folder / f"{folder.name}.py").write_text(source)
    rules = Menu(str(file)).rules(file.name)
    return (
        Sitting(rules, None)
        if sitting is None
        else Sitting.restored(rules, json.loads(json.dumps(sitting.stored())))
    )


def names_in(shown):
    return [entry["name"] for entry in shown.view["history"]]


@pytest.fixture
def own_imports(monkeypatch):
    """Loading a game's file adds its folder to the import path."""
    monkeypatch.setattr("sys.path", sys.path.copy())


@pytest.mark.usefixtures("own_imports")
def test_moves_that_are_numbered_anew_are_found_by_their_names(tmp_path):
    named = DICE + NAMES.replace("str(move + 1)", "str(move) if self.turn == plywise.CHANCE else 'roll'")
    before = actions.play(sitting_at(tmp_path / "numbered", named), "roll")
    edited = named.replace("else [0]", "else [None]").replace("+= move", "+= move or 0")
    after = actions.look(sitting_at(tmp_path / "renumbered", edited, before.sitting))
    assert (names_in(after), after.view["notes"]) == (names_in(before), [])


@pytest.mark.usefixtures("own_imports")
def test_a_game_that_was_loaded_with_other_settings_outlasts_edits_too(tmp_path):
    source = (
        "from typing import ClassVar\n" + DICE.replace("99", "self.goal") + "\n    goal: ClassVar[int] = 99\n"
    )
    last = sitting_at(tmp_path / "set_up", source)
    origin = Origin("# plywise set_up.py goal=7\nmoves 0 2 0 6", True)
    before = loading.load(last, Menu(last.rules.name), origin).sitting
    barred = actions.look(sitting_at(tmp_path / "five", source.replace("(1, 7)", "(1, 6)"), before))
    assert names_in(barred) == ["0", "2"] and "no longer allow move 4" in barred.view["notes"][0]
    named = actions.look(sitting_at(tmp_path / "named", source + NAMES, before))
    assert names_in(named) == list("1317") and named.view["outcome"]


@pytest.mark.usefixtures("own_imports")
def test_a_barred_deal_is_replaced_only_by_a_move_which_leaves_it_as_an_earlier_game(tmp_path):
    dealt = DICE.replace("total: int = 0", "total: int = 0\n    turn: int = plywise.CHANCE")
    before = actions.look(sitting_at(tmp_path / "dealt", dealt))
    barred = sitting_at(tmp_path / "redealt", dealt.replace("range(1, 7)", "range(7, 99)"), before.sitting)
    looks = [actions.look(barred) for _ in range(3)]
    assert all((each.sitting, names_in(each)) == (barred, names_in(looks[0])) for each in looks)
    moved = actions.play(barred, 0)
    assert moved.has_branched and names_in(moved)[:1] == names_in(looks[0])


@pytest.mark.usefixtures("own_imports")
def test_rules_that_call_random_are_replayed_alike(tmp_path):
    source = DICE.replace("+= move", "+= move + __import__('random').random()").replace("self.total % 2", "0")
    source += "\n    def notation(self):\n        return str(self.total)\n"
    before = actions.play(sitting_at(tmp_path / "random_one", source), 0)
    after = actions.look(sitting_at(tmp_path / "random_two", source, before.sitting))
    assert after.view["texts"]["position"] == before.view["texts"]["position"]


def begun(tables, menu, game, move):
    table = Table(Sitting(menu.rules(game), None))
    table = tables.find(tables.accept(table, actions.look(table.sitting))["table"])
    return tables.accept(table, actions.play(table.sitting, move))["table"] if move else table.key


def test_a_game_keeps_its_settings_and_idle_pages_do_not_push_it_out(tmp_path, monkeypatch):
    monkeypatch.setattr(caps, "TABLES", 2)
    file, menu = tmp_path / "games.sqlite", Menu("connect4", ["columns=9"])
    tables = Tables(menu, file)
    key = begun(tables, menu, "connect4", "9")
    for _ in range(3):
        begun(tables, menu, "tictactoe", None)
    tables.close()
    tables = Tables(Menu(), file)
    view = tables.accept(table := tables.find(key), actions.look(table.sitting))
    assert (view["ply"], [each["table"] for each in tables.listed()]) == (1, [key])
    assert "columns=9" in view["notes"][0]
    tables.close()


@pytest.mark.usefixtures("own_imports")
def test_a_game_keeps_its_class_when_the_command_names_another(tmp_path):
    (rules := tmp_path / "pair.py").write_text(DICE + "\nclass Other(Dice):\n    pass\n")
    keys, file = {}, tmp_path / "games.sqlite"
    for ending, name in (("", "Dice"), (":Other", "Other")):
        menu = Menu(f"{rules}{ending}")
        keys[begun(Tables(menu, file), menu, menu.named, "0")] = name
    for ending in ("", ":Dice", ":Other"):
        tables = Tables(Menu(f"{rules}{ending}"), file)
        assert {key: tables.find(key).sitting.rules.game().__name__ for key in keys} == keys


def test_a_file_that_cannot_be_used_is_left_alone_and_the_page_is_told(tmp_path):
    (file := tmp_path / "games.sqlite").write_text("something else " * 20)
    tables = Tables(menu := Menu(), file)
    table = tables.find(begun(tables, menu, "tictactoe", "5"))
    assert "will be lost" in tables.accept(table, actions.look(table.sitting))["notes"][0]
    assert file.read_text() == "something else " * 20
    tables.close()


def moved(tables, key, move):
    return tables.accept(table := tables.find(key), actions.play(table.sitting, move))


def test_a_game_goes_on_while_the_file_cannot_be_written_and_is_stored_afterwards(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "LOCK_SECONDS", 0)
    tables = Tables(menu := Menu(), file := tmp_path / "games.sqlite")
    key = begun(tables, menu, "tictactoe", "5")
    with contextlib.closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "will be lost" in moved(tables, key, "1")["notes"][0]
        new = begun(tables, menu, "connect4", "4")
        assert [(each["table"], each["moves"]) for each in tables.listed()] == [(new, 1), (key, 2)]
    assert moved(tables, key, "2")["notes"] == []
    assert [each["moves"] for each in Tables(menu, file).listed()] == [3, 1]
    assert file.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("at", [60, 4096], ids=["a later version", "a damaged page"])
def test_a_file_that_cannot_be_read_is_not_written(tmp_path, at):
    tables = Tables(menu := Menu(), file := tmp_path / "games.sqlite")
    key, whole = begun(tables, menu, "tictactoe", "5"), file.read_bytes()
    file.write_bytes(changed := whole[:at] + b"\x7f" * 4 + whole[at + 4 :])
    with pytest.raises(Refusal, match="cannot be read"):
        tables.find(key)
    assert "will be lost" in moved(tables, begun(tables, menu, "connect4", "4"), "4")["notes"][0]
    assert (len(tables.listed()), file.read_bytes()) == (1, changed)


def test_the_first_version_of_the_file_opens_whole(tmp_path):
    stored = Path(__file__).parents[2] / "fixtures" / "games-1.sqlite"
    (file := tmp_path / "games.sqlite").write_bytes(stored.read_bytes())
    tables = Tables(Menu(), file)
    games = {each["game"]: actions.look(tables.find(each["table"]).sitting) for each in tables.listed()}
    assert (names_in(games["chess"]), games["chess"].view["ply"]) == (["e2e4", "e7e5", "g1f3"], 2)
    assert "{Usual}" in games["chess"].view["texts"]["record"]["text"]
    assert (games["go"].view["marking"], games["go"].view["ply"]) == ({"dead": ("E5",), "lead": -88.0}, 4)
    assert (games["kuhn"].sitting.seat, games["kuhn"].view["scene"]["own"]) == (1, "J")
