"""What the routes tell the page, and what they keep from it."""

import json
import random
import subprocess

import pytest
from apps.web.playing import Table
from support import EXAMPLES

from plywise.games import BUILT_IN

FLEET, OTHER_FLEET = "A1-E1 A2-D2 A3-C3 A4-C4 A5-B5", "F6-J6 G7-J7 H8-J8 H9-J9 I10-J10"


def without_key(table):
    return "".join(table.heard[1:]).replace(table.view["table"], "")


@pytest.mark.parametrize(
    ("game", "one", "other", "move"),
    [
        ("kuhn", "Q J check bet", "Q K check bet", "fold"),
        ("leduc", "Qs Jh bet call Ks", "Qs Kh bet call Ks", "check"),
        ("battleship", f"{FLEET} {FLEET} A10 B7", f"{FLEET} {OTHER_FLEET} A10 B7", "B10"),
    ],
    ids=["kuhn", "leduc", "battleship"],
)
def test_games_that_differ_only_in_what_is_hidden_get_the_same_answers(client, game, one, other, move):
    tables = Table(client, game), Table(client, game)
    for table, text in zip(tables, (one, other), strict=True):
        assert table.load(text)["view"]["lab"] is None
        assert "text" not in table.view["texts"]["record"]
        assert "no undo" in table.ask("go", ply=0)["error"]["message"]
        assert "not a legal move" in table.play("nonsense")["error"]["message"]
        assert "view" in table.play(move)
        assert "text" not in table.view["texts"]["position"]
    assert without_key(tables[0]) == without_key(tables[1])


def test_the_engine_keeps_its_thoughts_and_its_seat_to_itself(client):
    table = Table(client, "battleship")
    table.load(f"{FLEET} {OTHER_FLEET}")
    table.play("A10")
    assert (table.view["moves"], table.ask("hint", level="strong")["error"]["status"]) == ([], 409)
    table.ask("move", level="strong")
    *news, answer = map(json.loads, table.heard[-1].splitlines())
    assert {key for each in news for key in each} == {"activity"}
    assert answer["view"]["history"][-1]["player"] == 1
    for seat in (1, None):
        assert table.ask("seat", seat=seat)["view"]["history"] == []
    assert table.view["seat"] == 0


def test_an_error_in_a_hidden_game_is_spelt_out_only_in_the_terminal(serve, connect, tmp_path):
    source = (EXAMPLES / "whist.py").read_text()
    (tmp_path / "whist.py").write_text(
        source.replace("self.hands[self.turn].remove(card)", "{}[str(self.hands)]")
    )
    server = serve(tmp_path / "whist.py", stderr=subprocess.PIPE)
    error = Table(connect(server), "whist.py").play(0)["error"]
    assert error["message"].startswith("KeyError in the rules") and "[[" not in error["message"]
    assert error["place"]["source"] == "{}[str(self.hands)]"
    assert "KeyError: '[[" in server.stop()


FINISHED = {
    "bridge": "N:A... K... Q... J... S N SA SK SQ SJ",
    "kuhn": "K J bet call",
    "scrabble": "A " * 7 + "E " * 7 + "pass " * 6,
    "leduc": "Ks Jh bet call Qs bet call",
    "holdem": "As Kd 7c 7h raise call Qs 8d 2c check check 3c check check 4c bet call",
}


def test_a_move_that_is_not_listed_is_loaded_or_typed(client):
    table = Table(client, "holdem", seat=None)
    table.load("limit=false As Kd 7c 7h raise 17", is_record=True)
    table.play("raise 41")
    assert "raise 17, raise 41" in str(table.view)


@pytest.mark.parametrize("game", [name for name in BUILT_IN if name != "battleship"])
def test_what_is_saved_loads_as_the_same_game(client, game):
    table, choices = Table(client, game, seat=None), random.Random(0)
    if table.view["isHidden"]:
        table.load(FINISHED[game])
    for _ in range(4):
        if table.view["moves"]:
            table.play(choices.randrange(len(table.view["moves"])))
    saved, other = table.view["texts"], Table(client, game, seat=None)
    assert other.load(saved["record"]["text"], is_record=True)["view"]["history"] == table.view["history"]
    other.load(saved["position"]["text"])
    assert other.view["texts"]["position"] == saved["position"]


@pytest.mark.parametrize(
    ("game", "text", "is_record", "message"),
    [
        ("chess", "8/8 w", False, "8 ranks"),
        ("connect4", "4 4 9", True, "move 3"),
        ("go", "", True, "there is no game"),
        ("checkers", "1. 11-15 15-11", True, "15-11"),
        ("tictactoe", __file__, False, "not a legal move"),
    ],
)
def test_bad_text_is_refused_with_its_cause(client, game, text, is_record, message):
    assert message in Table(client, game).load(text, is_record)["error"]["message"]


def test_loading_says_what_it_left_out(client):
    view = Table(client, "connect4").load("4455  # a v b\n12\n", is_record=True)["view"]
    assert view["ply"] == 4 and "several games, and this is game 1" in view["notes"][0]


def test_a_record_is_loaded_from_its_last_null_move(client):
    view = Table(client, "chess").load("1. e4 -- 2. d4", is_record=True)["view"]
    assert (view["ply"], view["notes"]) == (1, ["Ply 2 is no legal move here, so the game starts after it."])


def test_a_draw_by_repetition_is_seen(client):
    table = Table(client, "chess", seat=None)
    for move in ["Nf3", "Nf6", "Ng1", "Ng8"] * 2:
        table.play(move)
    assert (table.view["outcome"]["detail"], table.view["moves"]) == ("threefold repetition", [])


def test_only_a_finished_game_of_go_is_marked(client):
    table = Table(client, "go", seat=None)
    answer = table.ask("mark", dead=["A1"], lead=1, revision=table.view["revision"])
    assert "only at the end" in answer["error"]["message"]


def test_a_move_for_an_earlier_position_changes_nothing(client):
    table = Table(client, "tictactoe", seat=None)
    revision = table.view["revision"]
    table.play("5")
    assert table.ask("play", move=0, revision=revision)["error"]["status"] == 409
    assert [table.play(move)["error"]["message"] for move in (-1, 8)] == ["there is no such move"] * 2
    assert table.ask("look")["view"]["ply"] == 1
