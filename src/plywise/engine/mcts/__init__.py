"""Monte Carlo tree search. `searching.py` is Python's side, and `simulation.py` has the compiled loop."""
