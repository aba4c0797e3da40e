"""Times Plywise beside its peers. `docs/benchmarks.md` gives the method and the figures."""
