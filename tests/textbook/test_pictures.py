import itertools
import random
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from plywise import SettingError, explain
from plywise.games import ConnectFour
from plywise.textbook.pictures.layout import width_of

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = ['<b a="1">&lt;', "\\input{x}$%#_^~", 'a"]; b [\\N', "\x1b[2J\u202e\n\0", "]]>\ud800\u5b57"]


def row(leaves):
    dice = random.Random(leaves)
    return [dice.randrange(-20, 100) for _ in range(leaves)]


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@pytest.fixture
def awkward():
    children = [{"name": label, "move": label, "children": [1, 0]} for label in AWKWARD]
    return explain({"title": AWKWARD[0] + AWKWARD[3], "tree": {"children": children}})


def test_the_terminal_tree():
    assert str(explain([[2, 5], [1, 9], 0])).split("\n") == [
        "MAX A = 2 *  \u03b1=2 β=∞",
        "├─ MIN B = 2 *  \u03b1=-∞ β=2  leaves:  2*  5",
        "├─ MIN C ≤ 1  \u03b1=2 β=∞  leaves:  1  (9)  // cut",
        "└─ 0",
        "",
        "C[1] is skipped because MIN can hold MAX to 1 at C, but MAX can already get 2 at A.",
        "",
        "Value 2, by move 0 (to B). Alpha-beta read 4 of 5 leaves and saved 1.",
    ]


def test_svg_has_the_shapes_bounds_cuts_and_principal_line(running_example):
    trace = explain(running_example)
    svg = ElementTree.fromstring(trace.to_svg())
    corners = [len(polygon.get("points").split()) for polygon in svg.iter(f"{SVG}polygon")]
    lines = list(svg.iter(f"{SVG}polyline"))
    assert (corners.count(3), corners.count(4)) == (13, 27)
    assert sum(line.get("stroke-dasharray") is not None for line in lines) == 13
    assert sum(line.get("stroke-width") == "3.2" for line in lines) == 3
    assert {line.findtext(f"{SVG}title") for line in lines} == {None, *(cut.reason for cut in trace.cuts)}
    assert {"= 5", "≥ 9", "≤ 3", "MAX", "MIN"} <= set(texts(trace._repr_svg_()))
    assert "<svg" in trace._repr_html_()
    assert "deep" in texts(explain([4, [[[2, 9], 5], 7]]).to_svg())
    chance = explain("[[chance, (1/3, 1), (2/3, 4)]]").to_svg()
    assert chance.count("<circle") == 1
    assert {"1/3", "2/3", "= 3"} <= set(texts(chance))


def test_no_words_overlap_or_leave_the_picture(random_tree, awkward):
    long = {
        "name": "a name that goes on " * 9,
        "move": "W" * 50,
        "children": [[1, 2], {"name": "x" * 40, "value": 1e-7}],
    }
    traces = [explain(random_tree(seed, range(-999, 999))) for seed in range(30)]
    traces += [
        explain(row(216), branching=6),
        explain(row(256), branching=2),
        explain(row(3**7), branching=3),
    ]
    traces += [explain({"children": [long, 5, long]}), explain(ConnectFour(), 3), awkward]
    for trace in traces:
        svg, boxes = ElementTree.fromstring(trace.to_svg()), []
        for text in svg.iter(f"{SVG}text"):
            x, y, size = (float(text.get(key)) for key in ("x", "y", "font-size"))
            width = width_of(text.text, size)
            left = x - width / 2 if text.get("text-anchor") else x
            boxes.append((left, left + width, y - 0.75 * size, y, text.text))
            assert 0 <= left <= float(svg.get("width")) - width
            assert size <= y <= float(svg.get("height"))
        for one, other in itertools.combinations(boxes, 2):
            assert one[1] <= other[0] or other[1] <= one[0] or one[3] <= other[2] or other[3] <= one[2]


def test_216_leaves_are_drawn_whole_and_a_huge_tree_folds():
    whole = explain(row(216), branching=6).to_svg()
    assert whole.count("<polygon") == 1 + 6 + 36 + 216
    assert float(ElementTree.fromstring(whole).get("width")) < 2000
    huge = explain(row(3**8), branching=3)
    assert huge.to_svg().count("<polygon") < 60
    assert f"{huge.value}*" in huge.to_text()
    assert "of 729 read" in huge.to_text()
    assert huge.to_dot(max_leaves=3).count("->") == 3
    assert "… 989 more" in explain(row(1000)).to_text()


def test_labels_stay_text(awkward):
    assert set(AWKWARD[:3]) <= set(texts(awkward.to_svg()))
    tags = {element.tag.removeprefix(SVG) for element in ElementTree.fromstring(awkward.to_svg()).iter()}
    assert tags == {"svg", "desc", "rect", "text", "polygon", "polyline", "title"}
    for picture in (
        awkward.to_text(),
        awkward.to_dot(),
        awkward.to_tikz(),
        *(step.text for step in awkward.steps),
    ):
        assert picture.replace("\n", "").isprintable()
    tikz = awkward.to_tikz()
    assert r"\textbackslash{}input\{x\}\$\%\#\_\textasciicircum{}\textasciitilde{}" in tikz
    assert set(re.findall(r"\\([A-Za-z]+)", tikz)) <= {
        *("begin", "end", "definecolor", "path", "node", "sffamily", "bfseries", "fontsize", "selectfont"),
        *("alpha", "beta", "infty", "leq", "geq", "textbackslash", "textasciicircum", "textasciitilde"),
        *("texttt", "char", "ifdefined", "Umathcode", "else", "fi"),
    }


@pytest.mark.skipif(shutil.which("dot") is None, reason="Graphviz is not installed")
def test_graphviz_draws_the_dot(awkward, running_example):
    def drawn(trace):
        run = subprocess.run(["dot", "-Tsvg"], input=trace.to_dot().encode(), capture_output=True, check=True)
        return run.stdout.decode()

    assert set(AWKWARD[:3]) <= set(texts(drawn(awkward)))
    assert drawn(awkward).count('class="node"') == len(awkward.nodes)
    leaves = [
        (float(text.get("x")), int(text.text))
        for text in ElementTree.fromstring(drawn(explain(running_example))).iter(f"{SVG}text")
        if text.text.isdigit()
    ]
    assert [leaf for _, leaf in sorted(leaves)] == [
        leaf for one in running_example for two in one for leaf in two
    ]


def test_save_goes_by_the_name(tmp_path):
    trace = explain([[1, 2], [0, 3]])
    for name, expected in (("a.SVG", trace.to_svg()), ("a.gv", trace.to_dot()), ("a.tex", trace.to_tikz())):
        trace.save(tmp_path / name)
        assert (tmp_path / name).read_text(encoding="utf-8") == expected
    with pytest.raises(SettingError, match=r"\.svg"):
        trace.save(tmp_path / "a.png")
