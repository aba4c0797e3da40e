"""The picture of a game that has no drawing code, and the clicks that make its moves.

`choosing/` studies a game once, and gives the plain data of `plan.py`. The other modules fill that in.
"""
