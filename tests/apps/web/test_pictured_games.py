"""The examples, bridge, Scrabble, Monopoly and hold'em, played by clicking their pictures."""

import pytest
from apps.web.playing import Tab, both_sides, without_engine
from support import EXAMPLES

from plywise.apps.web import menu

DEAL = "N:K4.QJT.AJ82.AT92 J76.K93.T6.Q7653 985.A65.Q943.KJ4 AQT32.8742.K75.8"
PLAYS = {
    "kalah.Kalah": (["C", "F", "a"], ["C", "F", "a"]),
    "nim.Nim": (["2,1"], ["Take 4 from heap 2"]),
    "hex.Hex": (["6"], ["b2"]),
    "morris.Morris": (["a1", "b2", "d1", "d2", "g1", "b2"], ["a1", "b2", "d1", "d2", "g1xb2"]),
    "santorini.Santorini": (["1,2", "0,2", "1,2"], ["c4-c5, build on c4"]),
}
"""For each game, the spots that are clicked and the moves that they make."""


def alone(page, server, game, position):
    """A tab in which the person has the side that is to move, and the engine never answers."""
    without_engine(page)
    tab = Tab(page, server, game)
    tab.load(position)
    return tab


def test_the_examples_are_played_on_their_boards(page, serve, tmp_path):
    lines = [f"import sys; sys.path[:0] = {[str(EXAMPLES), str(EXAMPLES / 'natural')]!r}"]
    lines += [f"from {name.replace('.', ' import ')}" for name in PLAYS]
    (tmp_path / "all.py").write_text("\n".join(lines))
    server = serve(tmp_path / "all.py")
    for name, (spots, moves) in PLAYS.items():
        tab = both_sides(page, server, f"all.py:{name.partition('.')[2]}")
        for spot in spots:
            tab.pick(spot)
        assert tab.moves() == moves


def test_bridge_is_bid_from_the_box_and_the_declarer_plays_the_dummys_cards(page, server):
    tab = alone(page, server, "bridge", f"{DEAL} N None")
    assert {"Pass", "2♣"} <= set(tab.open_spots()) and "Double" not in tab.open_spots()
    tab.pick("2♣")
    assert tab.moves()[-1].startswith("2♣")
    tab.load(f"{DEAL} N None 1NT Pass 3NT Pass Pass Pass C3")
    assert sorted(tab.open_spots()) == ["4♣", "J♣", "K♣"]
    tab.pick("J♣")
    assert tab.moves()[-1] == "J♣ from the dummy"


def test_any_amount_can_be_bet_without_a_limit(page, server):
    tab = alone(page, server, "holdem-no-limit", "As Kd 7c 7h")
    page.get_by_label("Raise to, exactly").fill("37")
    tab.press("Raise to 37")
    assert tab.moves()[-1] == "Raise to 37"


@pytest.mark.parametrize(
    ("game", "position", "button"),
    [("river", "AsAd 7h7c check", "Bet 50"), ("push-or-fold", "K7s A2o", "Push all in for 10 big blinds")],
)
def test_the_spots_of_holdem_are_on_the_menu(page, server, game, position, button):
    tab = alone(page, server, game, position)
    tab.press(button)
    assert tab.moves()[-1] == button and page.input_value("#game") == game


def test_monopoly_is_built_on_and_traded_by_clicks(page, server):
    tab = both_sides(page, server, "monopoly")
    tab.load("p0=900,Kentucky,Baltic,Mediterranean p1=700,Indiana,Illinois phase=manage")
    tab.pick("Build", "3")
    tab.pick("Mortgage", "21")
    tab.pick("Trade")
    tab.press("Indiana and Illinois from player 1")
    tab.press(offer := "Offer $920 for Indiana and Illinois")
    tab.pick("Accept")
    assert tab.moves() == ["Build a house on Baltic", "Mortgage Kentucky", offer, "Accept"]


def test_scrabble_tiles_are_placed_and_exchanged(page, serve, tmp_path):
    (tmp_path / "words").write_text("cat\ncats\ncot\n")
    position = "15/15/15/15/15/15/15/15/15/15/15/15/15/15/15 ?CQSTVV/ 0/0 0"
    tab = alone(page, serve("scrabble", "--set", f"words={tmp_path / 'words'}"), None, position)
    tab.pick("rack,T", "7,8", "rack,C", "7,6", "rack,?", "7,7")
    tab.press("O")
    tab.press("Play 8G CoT for 8")
    assert tab.moves() == ["8G CoT for 8"]
    tab.load(position)
    tab.pick("Exchange", "rack,V#2", "rack,Q", "rack,V")
    tab.press("Play exchange QVV")
    assert tab.moves() == ["exchange QVV"]


def test_the_menu_says_when_scrabble_has_no_words(monkeypatch, tmp_path):
    words = tmp_path / "words"
    monkeypatch.setattr(menu, "SYSTEM_LIST", str(words))
    assert menu.Menu().rules("scrabble").title == "Scrabble (needs a word list)"
    words.write_text("cat\n")
    assert menu.Menu().rules("scrabble").title == "Scrabble"
    monkeypatch.setattr(menu, "SYSTEM_LIST", str(tmp_path / "none"))
    assert menu.Menu("scrabble", [f"words={words}"]).rules("scrabble").title == "Scrabble"
