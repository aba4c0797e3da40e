"""Trees as people write them."""

import random
from fractions import Fraction
from math import inf

import numpy as np
import pytest

from plywise import LimitError, NotationError, PlywiseError, SettingError
from plywise.textbook import Tree, parse_tree, parse_trees
from plywise.textbook.trees.reading import each_tree

PLAIN = [[3, -12], [2.5, 4]]
SPELLINGS = {
    "json": "[[3, -12], [2.5, 4]]",
    "python": "tree = ((3, -12,), [2.5, +4],)  # a comment",
    "lisp": "((3 -12) (2.5 4))",
    "c": "/* a\ncomment */ int tree = {{3, -12}, {2.5, 4}}; // another",
    "calls": "max(min(3, -12), min(25e-1, 4))",
    "pasted": "Exercise 3 (Bob\u2019s tree)\n```\n[[\u201cB\u201d, 3,\xa0\u221212],\n\n [5/2, 4]]\n```",
    "quoted": '[["3", "-12"], ["2.5", "4"]]',
    "named": "['A', ['B', ('D', 3), ('E', -12)], [\u2018C\u2019, ['F', 2.5], (G, 4)]]",
    "named with rows": "('A', [('B', [3, -12]), ('C', [2.5, 4])])",
    "named by colons": "[B: [D: 3, E: -12], C: [2.5, 4]]",
    "objects": '{"children": [{"children": [{"value": 3}, {"value": -12, "children": []}], "value": null},\n'
    '{"name": "C", "type": "MIN", "depth": 1, "children": [2.5, {"Value": 4}]}]}',
    "left and right": "{value: None, left: {left: 3, right: -12}, right: {left: 2.5, right: 4}}",
    "wrapped": '{"name": "first", "tree": [[3, -12], [2.5, 4]], "value": 99, "pruned": [[1, 1]]}',
    "keyed": '{"A": {"B": {"D": 3, "E": -12}, "C": [2.5, 4]}}',
    "keyed by player": '{"max": [{"min": [3, -12]}, {"min": [2.5, 4]}]}',
    "adjacency": "{'C': [2.5, 4], 'A': ['B', 'C'], 'B': ['D', -12], 'D': 3}",
    "adjacency and values": "edges = {A: {a1: B, a2: C}, B: [D, E], C: [F, G]}\n"
    "values = {D: 3, E: -12, F: 2.5, G: 4}",
    "numbered": "{0: [1, 2], 1: [3, 4], 2: [5, 6], 3: 3, 4: -12, 5: 2.5, 6: 4}",
    "adjacency lines": "My tree\nA: B C\nB (MIN): D, -12\nC: 2.5 4\nD = 3",
    "adjacency lists": "A: [B, C]\nB: [3, -12]\nC: [2.5, 4]",
    "arrows": "A -> B\nA->C\nB -> 3, -12\nC \u2192 2.5\nC -> 4",
    "outline": "Homework 2\n\nA (MAX)\n  B  # first\n    D: 3\n    -12\n  C: 2.5 4",
    "outline of players": "MAX\n\tMIN\n\t\t3\n\t\t-12\n\tMIN: [2.5, 4]",
    "bullets": "- A\n  - Move 1:\n    - 3\n    - -12\n  - C\n    - F = 2.5\n    - G 4",
    "drawn": "A\n├── B\n│   ├── 3\n│   └── -12\n└── C\n    |-- 2.5\n    `-- 4",
    "sets": "{(A,MAX),(B,min),(C,MIN)} {(A,B),(A,C),(B,3),(B,-12),(C,2.5),(C,4)}",
    "sets on two lines": "nodes = {(A, MAX), (B, MIN), (C, MIN)}\n"
    "edges = {(A,B),(A,C),(B,3),(B,-12),(C,2.5),(C,4)}",
    "edges": "{(A,B),(A,C),(B,3),(B,-12),(C,2.5),(C,4)}",
}


def as_lists(tree):
    return list(map(as_lists, tree.children)) or tree.value


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_every_notation_however_it_is_saved(text, tmp_path):
    tree = parse_tree(text)
    assert as_lists(tree) == PLAIN
    assert parse_tree(tree.notation()) == tree
    padded = "# A comment\n\n" + "".join(f"  {line} \n\n" for line in text.split("\n"))
    assert as_lists(parse_tree(padded)) == PLAIN
    for encoding, end in (("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16", "\n"), ("utf-8", "\r")):
        (tmp_path / "tree").write_bytes(text.replace("\n", end).encode(encoding))
        assert parse_tree(tmp_path / "tree") == tree


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        ((3, -12), (Fraction(5, 2), np.int64(4))),
        np.array(PLAIN),
        ["A", ["B", ("D", 3), ("E", -12)], ["C", 2.5, 4]],
        {"A": ["B", "C"], "B": [3, -12], "C": [2.5, 4]},
        {"children": [[3, -12], Tree((Tree(value=2.5), Tree(value=4)))]},
    ],
)
def test_pythons_own_data(data):
    assert as_lists(parse_tree(data)) == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        "3 -12 2.5 4",
        "3,-12,2.5,4,",
        "3;-12;2.5;4",
        "Leaves\n3\t-12\n  2.5\t4 # end",
        "[3, -12, 2.5, 4]",
        "row: 3 -12 2.5 4",
    ],
)
def test_a_flat_row(text):
    assert as_lists(parse_tree(text, branching=2)) == PLAIN


def test_a_row_of_outcomes_in_an_outline_and_equal_odds_in_notation():
    [coin] = parse_tree("A\n  C (chance): 0.25 8, 0.75 4").children
    assert (coin.probabilities, as_lists(coin)) == ((0.25, 0.75), [8, 4])
    fair = parse_tree("chance\n  B: 1 2\n  MIN: 3 4")
    assert parse_tree(fair.notation()).probabilities == (0.5, 0.5)


def test_a_branching_for_each_level():
    assert as_lists(parse_tree(range(6), branching=[3, 2])) == [[0, 1], [2, 3], [4, 5]]
    with pytest.raises(SettingError, match="at least 2"):
        parse_tree("1 2", branching=1)


def test_infinities():
    text = '[inf, -Infinity, +\u221e, \u2212\u221e, float(\'inf\'), -float("inf"), math.inf, "-inf"]'
    assert as_lists(parse_tree(text)) == [inf, -inf] * 4


@pytest.mark.parametrize(
    "source",
    [
        '["chance", [0.25, 8], [0.75, [4, 6]]]',
        "[C, CHANCE, 25%: 8, 3/4: [4, 6]]",
        "[(0.25, 8), (0.75, [4, 6])]",
        [(0.25, 8), (0.75, [4, 6])],
        '{"chance": [[0.25, 8], [0.75, [4, 6]]]}',
        '{"type": "chance", "children": [8, [4, 6]], "probabilities": ["1/4", 0.75]}',
        '{"children": [{"p": 0.25, "value": 8}, {"probability": 0.75, "node": [4, 6]}]}',
        "{C: [(0.25, 8), (0.75, D)], D: [4, 6]}",
        "chance\n  0.25: 8\n  3/4 D\n    4\n    6",
        "C (chance)\n  8 (p=0.25)\n  p=75% D: 4 6",
        "C (chance): 0.25 8, 0.75 D\nD: 4 6",
        "{(C,CHANCE),(D,MAX)} {(C,8,0.25),(C,D,0.75),(D,4),(D,6)}",
    ],
    ids=str,
)
def test_chance_nodes(source):
    tree = parse_tree(source)
    assert (tree.player, tree.probabilities, as_lists(tree)) == ("chance", (0.25, 0.75), [8, [4, 6]])
    assert parse_tree(tree.notation()) == tree


@pytest.mark.parametrize(
    "text",
    [
        "A\n  B = 7\n    1\n    2",
        "A: B\nB: 1 2\nB = 7",
        "{children: [{name: B, value: 7, children: [1, 2]}]}",
        "{A: [B], B: {value: 7, children: [1, 2]}}",
    ],
)
def test_values_on_inner_nodes(text):
    [inner] = parse_tree(text).children
    assert (inner.name, inner.value, as_lists(inner)) == ("B", 7, [1, 2])


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("[1, 2]\n\n[3,\n4]", [None, None]),
        ("Tree 1: [1, 2]\nSecond tree:\n[3, 4]", ["Tree 1", "Second tree"]),
        ('[{"children": [1, 2]}, {"children": [3, 4]}]', [None, None]),
        ('{"name": "a", "tree": [1, 2]}\n{"name": "b", "tree": [3, 4]}', ["a", "b"]),
        ("First\nA\n  1\n  2\nB\n  3\n  4", ["First", None]),
    ],
)
def test_several_trees(text, titles):
    trees = parse_trees(text)
    assert (list(map(as_lists, trees)), [tree.title for tree in trees]) == ([[1, 2], [3, 4]], titles)
    with pytest.raises(NotationError, match="2 trees"):
        parse_tree(text)


@pytest.mark.parametrize(
    "label",
    ["Q#:", "#.", "#)", "Q#", "(#)", "#a)", "Q# (b):", "Question # (5 marks)", "#. Run minimax", "(a)"],
)
def test_the_labels_of_a_problem_sheet_are_titles(label):
    labels = [label.replace("#", number) for number in "12"]
    outline, adjacency = "A\n  B: 3 -12\n  C: 2.5 4", "A: B C\nB: 3 -12\nC: 2.5 4"
    indented = ["  " + text.replace("\n", "\n  ") for text in (outline, adjacency)]
    below = [str(PLAIN), SPELLINGS["lisp"], outline, adjacency, "3 -12 2.5 4", *indented]
    for body in [f" {PLAIN}", *(f"\n{text}" for text in below)]:
        trees = parse_trees("".join(f"{each}{body}\n" for each in labels), branching=2)
        assert [(tree.title, as_lists(tree)) for tree in trees] == [
            (each.rstrip(":"), PLAIN) for each in labels
        ], body


def test_what_only_looks_like_a_label_is_part_of_its_tree():
    for text in ("Q1:\n  B: 3 -12\n  C: 2.5 4", "Q1: Q2 Q3\nQ2: 3 -12\nQ3: 2.5 4", "3.\n-12.\n2.5\n4."):
        tree = parse_tree(text, branching=2)
        assert (tree.title, as_lists(tree)) == (None, PLAIN)
    assert as_lists(parse_tree("Q1: [Q2, Q3]\nQ2: [3, -12]\nQ3: [2.5, 4]")) == PLAIN
    assert parse_tree("Exercise 3 (page 12)\n[1, 2]").title == "Exercise 3 (page 12)"
    assert parse_tree("(1)").children[0].value == 1


def test_a_bracket_left_open_does_not_swallow_the_next_question():
    broken, sound = each_tree("Q1:\n[[1, 2]\nQ2:\n[3, 4]")
    assert (type(broken), sound.title) == (NotationError, "Q2")


def test_reading_goes_on_after_a_bad_tree():
    found = list(each_tree("[1, 2]\n[[3, 4]\n[5, 6]\n[7, x]\n[8,\n[9, 9]}\n[0, 1]"))
    lines = [
        str(each).partition(":")[0] if isinstance(each, NotationError) else as_lists(each) for each in found
    ]
    assert lines == [[1, 2], "line 2", [5, 6], "line 4", "line 6", [0, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is no tree"),
        ("# only a comment", "there is no tree"),
        ("[[1, 2],\n [3, 4]", r"line 1: the '\[' opened here is never closed"),
        ("[[1, 2],\n [3, 4)]", r"line 2: '\)' does not match"),
        ("[1, 2]]", "line 1: ']' closes nothing"),
        ("[1, 2], [3, 4]", "line 1: .* follows the end of the tree"),
        ("[1, 2]\n3, 4", "line 2: .* outside the brackets"),
        ("[[1, 2],\n []]", "line 2: this node is empty"),
        ("\n[1,, 2]", "line 2: a value is missing"),
        ("[1,\n2,\nx]", "line 3: a leaf must be a number, not 'x'"),
        ("[1, null]", "line 1: a leaf must be a number, not None"),
        ("[1, true]", "line 1: a leaf must be a number, not True"),
        ("[- 3, 5]", "line 1: '-' stands alone"),
        ('[["n/a", 5]]', "line 1: 'n/a' is not a number"),
        ("[[1O, 5]]", "line 1: '1O' is not a number"),
        ("[1, NaN]", "line 1: NaN"),
        ("[1e999]", "line 1: 1e999 is too large"),
        ("[1/0]", "line 1: 1/0 divides by zero"),
        (f"[{'9' * 5000}]", "line 1: .* more than 300 digits"),
        ("[1,000, 2]", "line 1: 000 looks like part of a longer number"),
        ("[3,5 2,5]", "line 1: .* decimal commas"),
        ("A\n  3,5\n  2", "line 2: .* write 3.5"),
        ("['A, 3]", "line 1: the quote ' is not closed"),
        ("['1', ('2', 3)]", "line 1: '1' could be a name or a leaf"),
        ('{"value": 1,\n"childs": [1]}', "line 2: .* did you mean"),
        ('{"children": [1],\n"children": [2]}', "line 2: the key 'children' appears twice"),
        ('{"children": [1], "type": "maxx"}', "line 1: the player is max, min or chance"),
        ("{A: [B],\nB: [C],\nC: [B, 1]}", "line 3: there is a cycle: B -> C -> B"),
        ("A: B\nB: A", "line 2: there is a cycle: A -> B -> A"),
        ("{A: [B], B: 1,\nC: [D], D: [C]}", "line 2: there is a cycle"),
        ("{A: [B,\nC], B: 1}", "line 2: node C is named here, but has neither"),
        ("{A: [B], B: 1,\nC: [2]}", "line 2: node C is not below the root A"),
        ("{(A,MAX),\n(B,MIN)} {(A,B)}", "line 2: node B is empty"),
        ("{(A,MAX)}\n{(A,1),(B,2)}", "line 2: node B has an edge, but is not in the set"),
        ("{(A,MAX),(B,MIN)}", "line 1: a set of edges"),
        ("A\n  B\n  C: 1", "line 2: node B is empty"),
        ("A\n    B: 1\n  C: 1", "line 3: this line's indentation"),
        ("A\n  3\n   4", "line 3: this line is indented by one space"),
        ("[1,\n[chance, (0.5, 1), (0.4, 2)]]", r"line 2: the probabilities at this node sum to 0\.9, not 1"),
        ("[chance, (0.33, 1), (0.33, 2), (0.33, 3)]", "line 1: .* such as 1/3"),
        ("[chance, (1.5, 1), (-0.5, 2)]", r"line 1: the probability 1\.5"),
        ("[chance, (0.5, 1), 2]", "line 1: an outcome has no probability"),
        ("MAX\n  p=0.5 1\n  p=0.5 2", "line 1: .* is not a chance node"),
        ("1 2 3 4", "line 1: a row of 4 leaves needs a branching"),
    ],
    ids=lambda text: text[:30],
)
def test_an_error_names_line_and_cause(text, message):
    with pytest.raises(NotationError, match=f"^{message}"):
        parse_tree(text)


@pytest.mark.parametrize("first", ["n/a", "NaN", "", "about 3", "leaves: 3", "#DIV/0!", "3,#N/A"])
def test_a_damaged_first_line_of_a_row_does_not_pass_for_a_title(first):
    with pytest.raises(NotationError, match=r"^line 2: "):
        parse_tree(f"Homework 3, problem 2\n{first},12,8,2\n4,6,14,5", branching=2)
    assert parse_tree("Homework 3, problem 2\n4,6,14,5", branching=2).title == "Homework 3, problem 2"


def test_spaces_round_a_player_and_a_fraction_too_long_to_write_back():
    assert parse_tree('{"type": " MIN ", "children": [1, 2]}').player == "min"
    with pytest.raises(NotationError, match="line 1: the fraction 1e308/3 has more than 300 digits"):
        parse_tree("[1e308/3, 2]")


def test_a_leaf_count_that_does_not_fit(tmp_path):
    (tmp_path / "row.txt").write_text("# leaves\n1 2 3 4 5")
    with pytest.raises(
        NotationError, match=r"row\.txt, line 2: 5 leaves do not fit .* of 2, which takes 4 or 8"
    ):
        parse_tree(tmp_path / "row.txt", branching=2)


def test_an_error_in_pythons_data_names_its_path():
    looped = [1]
    looped.append([looped])
    for data, message in (([1, [2, []]], r"at \[1, 1\]: this node is empty"), (looped, "there is a cycle")):
        with pytest.raises(NotationError, match=message):
            parse_tree(data)


def test_input_is_never_evaluated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in ("[1, open('made', 'w')]", "__import__('os').mkdir('made')", "[1, 2**8]", "[1, 1 + 1]"):
        with pytest.raises(NotationError):
            parse_tree(text)
    assert not list(tmp_path.iterdir())


def test_shared_subtrees_count_for_each_use_but_are_built_once():
    def doubling(levels):
        return {f"n{level}": [f"n{level + 1}"] * 2 for level in range(levels)} | {f"n{levels}": 1}

    assert parse_tree(doubling(20)).leaves == 2**20
    data = [1]
    for _ in range(200):
        data = [data, data]
    for source in (doubling(200), str(doubling(200)), data):
        with pytest.raises(LimitError, match="2,000,000 leaves"):
            parse_tree(source)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "[" * 1001 + "1" + "]" * 1001, "1,000 levels"),
        (lambda: "[" * 1_000_000, "1,000 levels"),
        (lambda: "".join(f"{' ' * level}1\n" for level in range(1100)), "1,000 levels"),
        (lambda: {f"n{level}": [f"n{level + 1}"] for level in range(5000)}, "1,000 levels"),
        (lambda: "[" + "1," * 3_000_000 + "1]", "2,000,000 leaves"),
        (lambda: range(10**12), "2,000,000 leaves"),
    ],
)
def test_past_a_limit_comes_a_refusal(make, message):
    with pytest.raises(LimitError, match=message):
        parse_tree(make())


def test_damaged_text_gives_a_tree_or_one_of_our_errors():
    dice, pieces = (
        random.Random(0),
        [*"[](){},:=-.\"'\n #/%|0", "  ", "chance", "A", "0.5", "null", "value", "->"],
    )
    for _ in range(6000):
        text = dice.choice(list(SPELLINGS.values()))
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(text) + 1)
            text = text[:at] + dice.choice(["", *pieces]) + text[at + dice.choice((0, 0, 1, 4)) :]
        for found in each_tree(text):
            assert isinstance(found, PlywiseError) or parse_tree(found.notation()) == found, text
