"""A search is the same whether or not its rules have to be given more room or bits on the way."""

import pytest

import plywise
from plywise.runtime.kernel import Kernel


class Hoard(plywise.Game):
    """Its lists outgrow the first arena some plies down."""

    heaps: list[list[int]] = [[], []]
    total: int = 0
    plies: int = 0

    def moves(self):
        return [1, 2, 3, 4]

    def play(self, move):
        self.total = (self.total * 31 + move) % 1009
        self.heaps[self.turn].extend([self.total] * 60)
        self.plies, self.turn = self.plies + 1, 1 - self.turn

    def is_over(self):
        return self.plies == 14

    def utility(self, player):
        return (self.total % 7 - 3) * (1 - 2 * player)


@pytest.mark.parametrize("limits", [{"nodes": 20_000}, {"level": 3, "seed": 1}])
def test_the_search_that_outgrows_its_arena_is_like_those_after_it(limits, monkeypatch):
    def search():
        heard = []
        result = plywise.search(Hoard(), on_depth=heard.append, **limits)
        return [(each.line, each.value, each.depth, each.nodes) for each in (*heard, result)]

    enlarge, programs = Kernel.enlarge_arena, []

    def noted(kernel):
        programs.append(kernel.program)
        enlarge(kernel)

    monkeypatch.setattr(Kernel, "enlarge_arena", noted)
    first, second = search(), search()
    assert programs
    for program in programs:
        program.arena_bytes = 0
    assert first == second
