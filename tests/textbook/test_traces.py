"""What a trace says is true: its bounds, its reasons and its steps."""

import itertools
import json
import operator
import subprocess
import sys
from math import inf

import pytest
from support import Kalah

import plywise
from plywise import explain
from plywise.games import ConnectFour, TicTacToe
from plywise.textbook import minimax
from plywise.textbook.tracing import record

RELATIONS = {"exact": operator.eq, "lower": operator.ge, "upper": operator.le}
VARIANTS = [
    {},
    {"algorithm": "negamax"},
    {"strict": True},
    {"fail_hard": True},
    {"strict": True, "fail_hard": True},
    {"order": "right-to-left"},
    {"order": "best-first", "min_root": True},
]


def true_value(trace, node):
    if not node.children:
        return node.value
    values = [true_value(trace, trace.nodes[child]) for child in node.children]
    return max(values) if node.player == "max" else min(values)


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_bounds_reasons_and_counts_hold(random_tree, options):
    for seed in range(250):
        trace = explain(random_tree(seed, [-inf, inf, 0, 1, 2] if seed % 5 == 0 else range(6)), **options)
        nodes, leaves = trace.nodes, [node for node in trace.nodes if node.is_leaf]
        assert (nodes[0].value, nodes[0].bound) == (trace.value, "exact")
        assert sum(not leaf.is_skipped for leaf in leaves) == trace.evaluated == len(leaves) - trace.saved
        assert sum(not node.is_skipped for node in nodes) == trace.visited
        assert [trace.path(cut.node) for cut in trace.cuts] == trace.pruned == sorted(trace.pruned)
        for node in nodes:
            true = true_value(trace, node)
            assert node.is_skipped or RELATIONS[node.bound](true, node.value)
            assert true == trace.value or not node.is_principal
        for cut in trace.cuts:
            at = nodes[nodes[cut.node].parent]
            if cut.cause is None:
                assert abs(true_value(trace, at)) == inf
                continue
            cause, path = nodes[cut.cause], trace.path(cut.cause)
            assert cause.player != at.player
            assert trace.path(at.id)[: len(path)] == path
            assert cut.is_deep == (cause.id != at.parent)
            assert f" at {cause.name}" in cut.reason
            elsewhere = [
                true_value(trace, nodes[child]) for child in cause.children if not nodes[child].is_skipped
            ]
            own = true_value(trace, at)
            assert max(elsewhere) >= own if cause.player == "max" else min(elsewhere) <= own


def test_a_deep_cut_off_names_the_distant_ancestor():
    [cut] = explain([4, [[[2, 9], 5], 7]]).cuts
    assert (cut.cause, cut.is_deep) == (0, True)
    assert cut.reason == (
        "D[1] is skipped because MIN can hold MAX to 2 at D, but MAX can already get 4 at A, "
        "3 levels up (a deep cut-off)."
    )


def test_a_cut_is_not_deep_if_the_parent_is_enough():
    trace = explain([4, [[3, [2, 9]]]])
    assert [(trace.nodes[cut.cause].name, cut.is_deep) for cut in trace.cuts] == [("C", False)]


def test_a_cut_across_an_extra_turn_is_not_deep():
    [cut] = explain("[max, 4, [min, 9, [min, 2, 9]]]").cuts
    assert (cut.cause, cut.is_deep) == (0, False)


def test_the_options_change_what_is_cut(running_example):
    assert explain([[3, 5], [3, 1]]).pruned == [[1, 1]]
    assert explain([[3, 5], [3, 1]], strict=True).pruned == []
    assert explain([[9, 1], [2, 5]], order="right-to-left").pruned == [[0, 0]]
    assert explain([[2, 5], [9, 1]], min_root=True).pruned == [[1, 1]]
    assert explain(running_example, order="best-first").evaluated == 11
    assert explain(running_example, order="worst-first").evaluated > 16
    soft, hard = (explain([[3, 5], [1, 9]], fail_hard=is_hard).nodes[4] for is_hard in (False, True))
    assert [(node.value, node.bound) for node in (soft, hard)] == [(1, "upper"), (3, "upper")]


def test_ordering_by_estimate_saves_work_in_a_game():
    plain, ordered = (explain(ConnectFour(), 4, order=order) for order in ("left-to-right", "by-estimate"))
    assert ordered.value == plain.value
    assert ordered.evaluated < plain.evaluated
    assert ordered.evaluated + ordered.saved == plain.evaluated + plain.saved == 7**4


def test_the_steps_of_a_small_tree():
    trace = explain([[2, 5], [1, 9]])
    steps = [
        (
            step.kind,
            trace.nodes[step.node].name,
            step.alpha,
            step.beta,
            step.value,
            trace.listing[step.line].strip(),
        )
        for step in trace.steps
    ]
    assert steps[7:] == [
        ("update", "A", -inf, inf, 2, "v, best = score, move"),
        ("narrow", "A", 2, inf, 2, "alpha = max(alpha, v)"),
        (
            "enter",
            "C",
            2,
            inf,
            None,
            "def min_value(node: Node, depth: float, alpha: Value, beta: Value) -> Best:",
        ),
        ("evaluate", "C[0]", 2, inf, 1, "return node.score(), None"),
        ("update", "C", 2, inf, 1, "v, best = score, move"),
        ("cut", "C", 2, inf, 1, "return v, best"),
        ("return", "C", 2, inf, 1, "return v, best"),
        ("return", "A", 2, inf, 2, "return v, best"),
    ]
    cut = trace.steps[-3]
    assert (cut.cause, [trace.path(node) for node in cut.skipped]) == (0, [[1, 1]])
    assert trace.listing[cut.line - 1].strip() == "if v <= alpha:"


@pytest.mark.parametrize(
    "algorithm", ["alpha-beta", "minimax", "negamax", "expectiminimax", "iterative-deepening", "beam"]
)
def test_steps_nest_and_are_plain_data(algorithm):
    trace = explain(Kalah(), 3, algorithm=algorithm)
    data = json.loads(json.dumps(trace.to_dict()))
    assert data == trace.to_dict()
    assert data["move"] == str(trace.move)
    open_nodes = []
    for step in data["steps"]:
        assert data["listing"][step["line"]].strip()
        if step["kind"] in ("enter", "evaluate"):
            assert data["nodes"][step["node"]]["parent"] == (open_nodes[-1] if open_nodes else None)
            open_nodes += [step["node"]] * (step["kind"] == "enter")
        elif step["kind"] == "return":
            assert open_nodes.pop() == step["node"]
        else:
            assert step["kind"] == "deepen" or open_nodes[-1] == step["node"]
    assert not open_nodes
    kinds = [step.kind for step in trace.steps]
    assert (kinds.count("evaluate"), kinds.count("deepen")) == (trace.evaluated, 3 * ("deepen" in algorithm))
    assert trace.steps[-1].value == trace.value


def test_a_game_trace_gives_its_line_positions_and_outcomes():
    position = TicTacToe.parse("1425")
    trace = explain(position, 2)
    position.play(9)
    assert (trace.value, trace.line, trace.nodes[0].decided) == (1, [3], ("value", "alpha"))
    assert [trace.position(node.id).notation() for node in trace.nodes[:2]] == ["1425", "14253"]
    assert "but MAX can already get win 1 at the root" in trace.cuts[0].reason


def test_the_rules_run_once_and_never_under_the_trace_hook():
    hooks, before = [], sys.gettrace()

    class Watched(Kalah):
        def evaluate(self, player):
            hooks.append(sys.gettrace())
            return super().evaluate(player)

    trace = explain(Watched(), 3)
    assert trace.steps
    assert trace.to_svg()
    assert hooks == [before] * trace.evaluated
    assert sys.gettrace() is before


def test_an_error_in_the_rules_names_its_line():
    class Faulty(Kalah):
        def evaluate(self, player):
            return self.pits[99]

    with pytest.raises(IndexError, match=r"test_traces\.py, line \d+"):
        explain(Faulty(), 2)


def test_a_game_too_large_to_trace_is_refused(monkeypatch):
    with pytest.raises(plywise.LimitError, match="too large to trace to its end: give a depth"):
        explain(ConnectFour())
    assert explain(TicTacToe()).visited == 18297
    monkeypatch.setattr(record, "MAX_POSITIONS_WITHOUT_DEPTH", 500)
    with pytest.raises(plywise.LimitError, match="500 positions: give a depth"):
        explain(ConnectFour())


def test_a_thousand_levels():
    limit, text = sys.getrecursionlimit(), "[" * 1000 + "7" + ", 7]" * 1000
    for algorithm, order in itertools.product(("alpha-beta", "minimax"), ("left-to-right", "worst-first")):
        trace = explain(text, algorithm=algorithm, order=order)
        assert (trace.value, trace.evaluated, len(trace.line)) == (7, 1001, 1000)
    assert trace.steps[-1].value == 7
    assert all((trace.to_text(), trace.to_svg(), trace.to_dot(), trace.to_tikz()))
    assert trace.position(0).notation() == text
    assert minimax(text) == (7, 0)
    assert sys.getrecursionlimit() == limit


def test_a_million_leaves():
    trace = explain(str([5] * 10**6), branching=10)
    assert (trace.value, trace.evaluated, trace.saved) == (5, 2 * 10**3 - 1, 10**6 - 1999)


def test_a_typed_tree_needs_no_compiler():
    code = """if True:
        import sys, plywise
        plywise.explain([[3, 12], [2, 4]]).to_svg()
        heavy = ("numpy", "llvmlite", "plywise.engine", "plywise.compiler")
        print([name for name in sys.modules if name.startswith(heavy)])
    """
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
