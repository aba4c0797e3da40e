"""Python's side of max^n, which is that of expectiminimax with another entry point."""

import functools

from plywise.searches.expectimax import driver
from plywise.searches.maxn.compiled.maxn import search_by_maxn

search = functools.partial(driver.search, entry=search_by_maxn)
entries_for = functools.partial(driver.entries_for, entry=search_by_maxn)
parameters_for, set_up = driver.parameters_for, driver.set_up
solve = functools.partial(driver.solve, entry=search_by_maxn)
