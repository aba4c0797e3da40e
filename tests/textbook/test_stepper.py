"""What Python hands the stepper, and positions' diagrams. `tests/apps/web/` plays them in a browser."""

import json
from xml.etree import ElementTree

import pytest
from support import ROOT, Ghost, Kalah, Nim, load_module

from plywise import Grid, Piece, explain, games, hook
from plywise.textbook import make_exercise
from plywise.textbook.methods import ALGORITHMS

run = load_module(ROOT / "tests" / "apps" / "cli" / "conftest.py").run
SVG = "{http://www.w3.org/2000/svg}"
ESTIMATED = (
    "A\n  B: 6\n    E!: 7\n      8\n      5\n    F: 6\n      1\n  C: 4\n    G!: 5\n      4\n    H: 4\n      7"
)


def texts(svg):
    return [each.text.replace("\xa0", " ") for each in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("depth", [0, 1, 3])
def test_the_frames_are_the_traces_steps_and_end_at_its_count(algorithm, depth):
    trace = explain(ESTIMATED.replace("A", "A: 0"), depth, algorithm=algorithm)
    script = json.loads(json.dumps(trace._script(None), allow_nan=False))
    assert script["evaluated"] == trace.evaluated
    assert [(frame["text"], frame["line"]) for frame in script["frames"]] == [
        (step.text, step.line) for step in trace.steps
    ]
    assert script["frames"][-1]["evaluated"] == trace.evaluated


def test_a_folded_tree_keeps_its_count_and_only_the_steps_that_show():
    trace = explain(list(range(2000)))
    script = trace._script(None)
    assert len(script["frames"]) < 200
    assert {frame["node"] for frame in script["frames"]} == {node["id"] for node in script["nodes"]}
    assert (script["frames"][-1]["evaluated"], script["frames"][-1]["caption"]) == (2000, "= 1999")
    assert script["practice"] is None


def test_the_drawing_gives_no_answer_away():
    def stage(tree):
        return json.dumps(explain(tree)._script(None)["stage"]).translate(dict.fromkeys(range(48, 58), "0"))

    assert stage([[[5, 6], [7, 8]], [[1, 2], [3, 4]]]) == stage([[[3, 4], [1, 2]], [[7, 8], [5, 6]]])


def test_a_value_that_passes_the_window_at_the_last_child_may_be_written_as_a_bound():
    questions = explain([[3, 4], [5, 2], [1, 9]])._script(None)["practice"]["questions"]
    assert ["".join(each["relations"]) for each in questions if each["kind"] == "value"] == [
        "=",
        "=≤",
        "≤",
        "=",
    ]


def test_an_exact_value_outside_its_window_may_be_written_as_the_bound_that_the_window_gives():
    questions = explain([5, [[1, 2], 9]])._script(None)["practice"]["questions"]
    assert next(each["relations"] for each in questions if each["kind"] == "value") == ["=", "≤"]


def test_a_games_leaves_show_their_worth_to_max_even_to_negamax():
    def leaves(algorithm):
        frames = explain(games.TicTacToe.parse("5 1"), 1, algorithm=algorithm)._script(None)["frames"]
        return [frame["caption"] for frame in frames if frame["kind"] == "evaluate"]

    assert leaves("negamax") == leaves("minimax")
    assert len(set(leaves("minimax"))) > 1


def test_the_commands_write_pages(run, tmp_path):
    (tmp_path / "two.txt").write_text("[1, 2]\n[3, 4]")
    assert run("explain", "two.txt", "--html", "page.htm").status == 0
    assert (tmp_path / "page-2.htm").read_text() == explain([3, 4]).to_html()
    assert run("exercise", "--seed", 1, "--sheet", "sheet.html").status == 0
    assert (tmp_path / "sheet.html").read_text() == make_exercise(seed=1).sheet.to_html()
    for path in ("missing/page.html", "."):
        outcome = run("explain", "two.txt", "--html", path)
        assert (outcome.status, "cannot write" in outcome.err) == (2, True)


def test_a_notebook_gets_the_still_picture_of_a_huge_search():
    assert explain([0] * 60_000)._repr_html_() is None


@pytest.mark.parametrize("game", [*(getattr(games, name) for name in games.__all__), Kalah, Nim, Ghost])
def test_every_position_draws_itself(game):
    position = game()
    mover = "Chance" if position.turn < 0 else "Player 0"
    assert f"{mover} to move" in texts(position._repr_svg_())
    assert len(list(ElementTree.fromstring(position._repr_svg_()).iter())) > 5


def test_a_diagram_shows_the_pieces_and_the_end():
    assert texts(games.TicTacToe.parse("1 4 2 5 3")._repr_svg_()) == [*"6789", "Game over", *"XXXOO"]
    diagram = ElementTree.fromstring(games.ConnectFour.parse("445")._repr_svg_())
    places = [
        each.get("transform") for each in diagram.iter(f"{SVG}g") if each.find(f"{SVG}circle") is not None
    ]
    assert places == ["translate(402 502)", "translate(402 602)", "translate(502 602)"]


def test_a_diagrams_labels_stay_text():
    class Marked(Nim):
        @hook
        def draw(self):
            return Grid([[Piece("<b>", 0), "&\0", None]], columns=["</svg>"], rows=["\ud800"])

    class Printed(Nim):
        draw = None

        def __str__(self):
            return "\x1b[31m<script>\x1b[0m\n a"

    assert texts(Marked()._repr_svg_()) == ["&\\x00", "</svg>", "\\ud800", "Player 0 to move", "<b>"]
    assert texts(Printed()._repr_svg_())[:2] == ["<script>", " a"]
