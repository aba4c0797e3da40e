"""Python's side of determinized search."""

from plywise.compiler.native import address_of
from plywise.rules import traits
from plywise.runtime.compiled.worker import MAX_PLY
from plywise.searches.core.buffers import Buffers
from plywise.searches.core.request import SearchRequest
from plywise.searches.hidden.sampling.compiled.determinized import WorldSearch, search_worlds
from plywise.searches.hidden.sampling.driver import SamplingSearch
from plywise.searches.hidden.sampling.plan import determinize


def world_search(request: SearchRequest) -> tuple[WorldSearch, Buffers]:
    """One thread's state, but for its `samples` and its `allies`, and the memory that it points to."""
    root, search = request.position, WorldSearch()
    search.has_evaluation = request.model is not None or traits.has_evaluation(root)
    search.has_two_sides = len(traits.team_of(root, 0)) == root.players or traits.has_two_sides(root)
    return search, Buffers(search, killers=MAX_PLY + 1, vectors=(MAX_PLY + 2) * root.players)


class Determinized(SamplingSearch):
    """The move of the best mean value is played."""

    entries, goes_by_visits = (search_worlds,), False
    calls = (*SamplingSearch.calls, "priority")

    def search(self) -> None:
        """`plan.determinize` chooses the depth."""
        self._searches = [world_search(self.request) for _ in self.samplers]
        for sampler, (search, _) in zip(self.samplers, self._searches, strict=True):
            sampler.search, search.samples = search, address_of(sampler.samples)
            search.allies = traits.allies_of(self.root, sampler.samples.player)
        determinize(self)
