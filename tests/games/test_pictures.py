"""The pictures, labels and clicks of the examples, and of bridge, Scrabble, Monopoly and poker."""

import json
import random
import re
from xml.etree import ElementTree

import pytest
from support import EXAMPLES

from plywise import CHANCE, Random
from plywise.apps.common.loading import load_game
from plywise.game.base import copy_position, label_of, legal_moves
from plywise.game.clicks import routes_of
from plywise.game.drawing.characters import plain_text
from plywise.game.drawing.geometry.scene import drawings_of, scene_of, spot_names
from plywise.game.views import picture_for
from plywise.games import Bridge, Holdem, Monopoly, Scrabble
from plywise.games.bridge import DoubleDummy
from plywise.rules.traits import random_move

DEAL = "N:K4.QJT.AJ82.AT92 J76.K93.T6.Q7653 985.A65.Q943.KJ4 AQT32.8742.K75.8"
STARTS = {
    "bridge": Bridge,
    "double dummy": DoubleDummy,
    "limit": Holdem,
    "no limit": lambda: Holdem(players=6, limit=False),
    "river": lambda: Holdem.parse("river oop=QQ+ ip=JJ+"),
    "push or fold": lambda: Holdem.parse("push-or-fold"),
    "monopoly": lambda: Monopoly.parse(
        "p0=900,Kentucky,StJames:1,Tennessee:1,NewYork:1,Electric:m p1=90@Jail:2,Indiana,Illinois rounds=4"
    ),
    **{file.name: lambda file=file: load_game(str(file))() for file in sorted(EXAMPLES.rglob("*.py"))},
}
TURNS_CHECKED, MOST_PLIES = 8, 150


def random_line(position):
    rng, line = random.Random(3), [position]
    while not line[-1].is_over() and len(line) < MOST_PLIES:
        line.append(line[-1].after(random_move(line[-1], rng)))
    return line


def as_offered(position):
    """All that the page is given of the mover's choice: the picture, and each move's label and clicks."""
    moves, picture = legal_moves(position), picture_for(position, position.turn)
    routes = routes_of(position, moves, spot_names(scene_of(picture)))
    return picture, [label_of(position, move) for move in moves], routes


def assert_is_playable(position):
    picture, labels, routes = as_offered(position)
    clicked = [json.dumps(route) for route in routes.of_moves if route is not None]
    assert len(set(labels)) == len(labels) and len(set(clicked)) == len(clicked)
    assert len(labels) - len(clicked) <= 5, "more moves than these need a place in the picture"
    drawings = [spot_names(drawing) for drawing in drawings_of(scene_of(picture))]
    for name in {route for route in routes.of_moves if isinstance(route, str)} | set(routes.used):
        assert sum(name in spots for spots in drawings) <= 1, name
    if "sample" in position.__anatomy__.hooks:
        world = copy_position(position)
        world.sample(world.turn, Random(1))
        assert as_offered(world) == (picture, labels, routes)


def assert_is_drawn_throughout(start):
    line = random_line(start)
    turns = [each for each in line if each.turn != CHANCE and not each.is_over()]
    for position in turns[:: len(turns) // TURNS_CHECKED + 1]:
        assert_is_playable(position)
    for position in (line[0], line[len(line) // 2], line[-1]):
        assert len(list(ElementTree.fromstring(position._repr_svg_()).iter())) > 5
        assert max(map(len, plain_text(picture_for(position, 1)).splitlines())) <= 80


@pytest.mark.parametrize("name", STARTS)
def test_a_game_is_drawn_and_each_move_has_its_own_words_and_clicks(name):
    start = STARTS[name]()
    assert "draw" in start.__anatomy__.hooks
    assert_is_drawn_throughout(start)


def test_scrabble_is_too(tmp_path):
    (tmp_path / "words").write_text("at\nto\non\nno\nin\nit\nan\nas\nre\ner\ncat\ntea\neat\ntoe\nrain\n")
    assert_is_drawn_throughout(Scrabble(words=str(tmp_path / "words")))


def test_a_pair_of_columns_in_cant_stop_is_not_taken_for_a_cell():
    _, labels, routes = as_offered(STARTS["cantstop.py"]().after("roll").after((2, 3, 6, 6)))
    assert (labels, routes.of_moves) == (["Climb 5 and 12", "Climb 8 and 9"], [None, None])


def shown(position, player):
    return " ".join(plain_text(picture_for(position, player)).split())


def test_a_hole_card_is_shown_to_its_holder_and_to_the_others_only_at_a_showdown():
    river = "As Kd 7c 7h call check Qs Td 2c check check Jh check check 3d bet"
    folded, called = Holdem.parse(f"{river} fold"), Holdem.parse(f"{river} call")
    assert "A♠ K♦" in shown(folded, 0) and "7♣" not in shown(folded, 0) and "A♠" not in shown(folded, 1)
    assert "A♠ K♦ Straight" in shown(called, 1) and "7♣ 7♥ Pair" in shown(called, 0)


def test_the_viewer_of_a_spot_has_the_right_seat():
    position = Holdem.parse("river oop=QQ+ ip=JJ+ AsAd JhJc check")
    assert re.search(r"\(out of position\)\W+2 face down.*\(in position\)\W+J♥ J♣", shown(position, 1))
    assert "A♠" not in shown(position, 1) and "J♥" not in shown(position, 0)


def test_a_game_prints_as_it_is_drawn():
    text = " ".join(str(Bridge.parse(f"{DEAL} N None 1NT Pass 3NT X Pass Pass Pass C3")).split())
    assert "3NT doubled by North" in text and "3♣ (East)" in text and "South (dummy)*: 9♠ 8♠ 5♠" in text
