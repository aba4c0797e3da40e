import pytest

from plywise import LimitError, SettingError, explain
from plywise.textbook import make_exercise


def leaves_of(tree):
    return [leaf for child in tree.children for leaf in leaves_of(child)] or [tree.value]


@pytest.mark.parametrize(
    ("branching", "depth", "leaves", "most"), [(3, 3, 27, 16), (2, 4, 16, 9), ([3, 2, 2], None, 12, 5)]
)
def test_every_possible_amount_of_pruning_is_met(branching, depth, leaves, most):
    for saved in range(most + 1):
        exercise = make_exercise(
            branching, depth, pruning=saved / leaves, seed=saved, min_root=saved % 2 == 1
        )
        assert explain(exercise.tree.notation()).evaluated == exercise.solution.evaluated == leaves - saved
        assert len(set(leaves_of(exercise.tree))) == leaves
        assert exercise.solution.nodes[0].player == ("min" if saved % 2 else "max")
    with pytest.raises(SettingError, match=f"more than {most} of its {leaves} leaves"):
        make_exercise(branching, depth, pruning=(most + 1) / leaves)


def test_the_seed_decides_the_tree():
    exercise = make_exercise()
    assert make_exercise(seed=exercise.seed).tree == exercise.tree
    assert len({make_exercise(seed=seed).tree for seed in range(5)}) == 5
    assert make_exercise(2, 3, seed=1).tree.notation() == "[[[1, 12], [17, 13]], [[19, 6], [20, 2]]]"


def test_the_sheet_gives_nothing_away():
    exercise = make_exercise(3, 3, pruning=0.5, seed=4)
    for picture in (exercise.sheet.to_text(), exercise.sheet.to_svg(), exercise.sheet.to_dot()):
        assert not any(
            mark in picture for mark in ("skipped", "dash", "// ", "*", "β", "&#946;", "Value", "#0b7a53")
        )
        assert all(str(leaf) in picture for leaf in leaves_of(exercise.tree))
    assert "skipped" in exercise.solution.to_text()


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"pruning": 40}, SettingError),
        ({"depth": 0}, SettingError),
        ({"branching": [2, 2], "depth": 3}, SettingError),
        ({"depth": 6}, LimitError),
        ({"depth": 10**9}, LimitError),
    ],
)
def test_nonsense_is_refused(options, error):
    with pytest.raises(error):
        make_exercise(**options)
