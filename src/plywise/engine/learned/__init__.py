"""Learned evaluations, as the search uses them. `knowledge/training/` makes them.

A position is read into words (`reading.py`). Each word switches on some inputs (`inputs.py`), and each input
has a row of weights. The sum of those rows is updated along the line, and gives the value (`sums.py`).
"""
