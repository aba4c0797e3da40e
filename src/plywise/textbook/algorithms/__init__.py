"""The algorithms as a lecture states them, one to a file. Read `minimax` first, then `alpha_beta`.

Each returns a value and the first move that reaches it. None of them knows that it may be traced: the tracer
watches the local names `node`, `alpha`, `beta` and `v` from outside.
"""
