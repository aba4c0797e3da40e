"""The lab's routes: edits, limits, and whatever else a page might send."""

import itertools
import json
import random
import re

import pytest
from support import EXAMPLES, LECTURE, ROOT

from plywise import explain
from plywise.games import TicTacToe
from plywise.textbook import parse_tree
from plywise.textbook.methods import ALGORITHMS
from plywise.textbook.tracing.record import ORDERS

CHANCE = '{"probabilities": [0.5, 0.25, 0.25], "moves": ["a", "b", "c"], "children": [1, 2, 3]}'
ODD_NUMBERS = [None, True, -1, 0, 1, 3, 10**30, 0.5]
ODD_VALUES = [*ODD_NUMBERS, "", "2", "1/0", "inf", "chance", "\ud800", "\0", [], [0], [1, 0], {}]


def post(client, route, **body):
    return client.post(
        f"/api/lab/{route}", content=json.dumps(body), headers={"content-type": "application/json"}
    )


def refusal(client, route, **body):
    response = post(client, route, **body)
    assert 400 <= response.status_code < 500
    return response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("tree", "edit", "expected"),
    [
        ("[[1, 2], 3]", {"action": "add", "path": [1]}, "[[1, 2], [3]]"),
        ("[[1], 3]", {"action": "remove", "path": [0, 0]}, "[1, 3]"),
        ("[1, 2, 3]", {"action": "move", "path": [0], "to": 2}, "[2, 3, 1]"),
        ("[1, 2]", {"action": "value", "path": [1], "text": "-inf"}, "[1, -inf]"),
        ("A: B B\nB: 1 2", {"action": "value", "path": [1, 0], "text": "5"}, "[A, [B, 1, 2], [B, 5, 2]]"),
        (CHANCE, {"action": "add", "path": []}, "[chance, (0.5, 1), (0.25, 2), (0.25, 3), (0, 0)]"),
        ("[chance, (0.4, 1), (0.1, 3)]", {"action": "scale", "path": []}, "[chance, (4/5, 1), (1/5, 3)]"),
        ("[chance, (0.4, 1), (0.1, 3)]", {"action": "rest", "path": [1]}, "[chance, (0.4, 1), (3/5, 3)]"),
        (
            "[chance, (1/2, 1), (1/2, 2)]",
            {"action": "add", "path": []},
            "[chance, (1/3, 1), (1/3, 2), (1/3, 0)]",
        ),
    ],
)
def test_an_edit_changes_one_node(client, tree, edit, expected):
    def outline(node):
        return node.name, node.value, node.probabilities, list(map(outline, node.children))

    assert outline(parse_tree(post(client, "edit", tree=tree, **edit).json()["tree"])) == outline(
        parse_tree(expected)
    )


def test_a_child_moves_with_its_label_and_its_probability(client):
    moved = parse_tree(post(client, "edit", tree=CHANCE, action="move", path=[0], to=1).json()["tree"])
    assert (moved.moves, moved.probabilities) == (("b", "a", "c"), (0.25, 0.5, 0.25))


@pytest.mark.parametrize(
    ("tree", "branching", "expected"),
    [
        ("# Sheet\r\n1. [1,2]\r\n2. (3 4) # odd\r\n3. [5,", "", "# Sheet\n1. [1,2]\n2. [9, 4] # odd\n3. [5,"),
        ("[1,2,3,4]\nQ2:\n[3, 4]", "2", "[1,2,3,4]\nQ2:\n[9, 4]"),
        ('[{"children": [1]}, {"children": [3, 4]}]', "", "[1]\n[9, 4]"),
        ("Q1:\n1 2\nQ2:\n3 4", "2", '{"title": "Q1", "tree": [1, 2]}\n{"title": "Q2", "tree": [9, 4]}'),
        ("A\n  1\nB\n  3\n  4", "", '{"name": "A", "children": [1]}\n{"name": "B", "children": [9, 4]}'),
    ],
)
def test_an_edit_keeps_the_other_trees(client, tree, branching, expected):
    edit = {"number": 2, "action": "value", "path": [0], "text": "9"}
    assert post(client, "edit", tree=tree, branching=branching, **edit).json()["tree"] == expected


def test_an_edit_that_would_lose_a_tree_with_a_mistake_is_refused(client):
    edit = {"tree": "A\n  x y: z\nB\n  3\n  4", "number": 2, "action": "add", "path": []}
    assert refusal(client, "edit", **edit).startswith("mend tree 1 first")


def test_no_setting_makes_a_sound_tree_fail(client):
    trees = ["[[1, 2], [0, 3]]", "[[chance, 1, 2, 3], 3]", "max(min(1, 2), 3)", "[1, 2, 3]", "7"]
    dice = random.Random(0)
    for tree, algorithm in itertools.product(trees, ALGORITHMS):
        settings = {"order": dice.choice(ORDERS), "depth": dice.choice([None, 1]), "branching": "4"}
        settings |= {"min_root": True, "algorithm": algorithm, "strict": algorithm == "alpha-beta"}
        assert post(client, "lesson", tree=tree, **settings).is_success, (tree, settings)


@pytest.mark.parametrize("algorithm", ["alpha-beta", "negamax", "iterative-deepening"])
def test_a_tie_is_told_from_a_bound_that_only_equals_the_best(client, algorithm):
    position = TicTacToe.parse("1 5 9")
    for played in "238":
        query = {"game": "tictactoe", "moves": list("159"), "depth": 6, "played": played}
        verdict = post(client, "lesson", algorithm=algorithm, **query).json()["game"]["verdict"]
        is_as_good = explain(position.after(position.parse_move(played))).value == 0
        assert ("it ties with 2" in verdict or "picks it too" in verdict) == is_as_good, verdict


def test_a_request_names_no_file_and_runs_no_code(client, tmp_path):
    (tmp_path / "tree.txt").write_text("[41, 987654321]")
    code = f"__import__('pathlib').Path({str(tmp_path / 'ran')!r}).touch()"
    for text in (str(tmp_path / "tree.txt"), "tictactoe", "-", code):
        assert "987654321" not in refusal(client, "lesson", tree=text)
    assert "there is no game named" in refusal(client, "lesson", game=str(EXAMPLES / "nim.py"))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("game", ["kuhn", "leduc", "battleship"])
@pytest.mark.parametrize("route", ["lesson", "picture/html"])
def test_hidden_information_is_refused(client, game, route):
    assert refusal(client, route, game=game).endswith("has hidden information, which minimax would see")


@pytest.mark.parametrize(
    ("route", "body", "message"),
    [
        ("lesson", {"tree": "[" * 40 + "1" + "]" * 40}, "40 levels, and the lab takes at most 32"),
        ("lesson", {"tree": str([[[[[0]]]]] * 250)}, "1,251 nodes"),
        (
            "lesson",
            {"tree": "".join(f"N{n}: N{n + 1} N{n + 1}\n" for n in range(20)) + "N20 = 1"},
            "1,048,576",
        ),
        ("contents", {"tree": " " * 100_001}, "100,001 characters"),
        ("contents", {"tree": "[1, 2]\n" * 201}, "at most 200 trees"),
        ("edit", {"tree": str([0] * 256), "action": "add", "path": []}, "257 leaves"),
        ("random", {"branching": "9", "depth": 9}, "at most 256 leaves"),
        ("lesson", {"game": "tictactoe", "depth": 9, "algorithm": "minimax"}, "limit of 5,000 positions"),
    ],
)
def test_too_much_is_refused_with_the_limit(client, route, body, message):
    assert message in refusal(client, route, **body)


def test_fuzzed_requests_are_answered_or_refused_in_our_own_words(client):
    dice = random.Random(0)
    sound = [
        ("lesson", {"tree": "[[1, 2], [0, 3]]"}),
        ("lesson", {"game": "tictactoe", "moves": list("51932"), "depth": 1, "played": "8"}),
        ("picture/svg", {"tree": "[[1, 2], [0, 3]]", "step": 3, "mode": "watch"}),
        ("picture/html", {"tree": "[[1, 2], [0, 3]]", "mode": "practice"}),
        ("contents", {"tree": "1 2 3 4", "branching": "2"}),
        ("random", {"branching": "2", "depth": 2}),
        *(
            ("edit", {"tree": CHANCE, "action": action, "path": [1], "text": "1"})
            for action in "value name player probability rest scale add remove move".split()
        ),
    ]
    others = "number branching position min_root algorithm depth order strict width to".split()
    statuses = set()
    for _ in range(300):
        route, body = dice.choice(sound)
        body = body | {dice.choice([*body, *body, *others]): dice.choice(ODD_VALUES)}
        response = post(client, route, **body)
        statuses.add(response.status_code)
        assert response.is_success or not re.match(r"\w+Error", response.json()["error"]["message"]), body
    assert statuses == {200, 400, 404}


def test_every_notation_in_the_manual_is_read(client):
    manual = (ROOT / "docs" / "trees.md").read_text(encoding="utf-8").partition("## Notations")[2]
    trees = manual.split("```text\n")[1].partition("```")[0].split("\n\n")
    scripts = [client.post("/api/lab/lesson", json={"tree": tree}).json()["script"] for tree in trees]
    assert len(trees) > 1 and [script["leaves"] for script in scripts] == [4] * len(trees)


def test_the_lectures_counts(client):
    text = LECTURE.read_text()
    for number, case in enumerate(map(json.loads, text.splitlines()), 1):
        script = post(client, "lesson", tree=text, number=number).json()["script"]
        assert (script["title"], script["frames"][-1]["evaluated"]) == (case["name"], case["evaluated"])
