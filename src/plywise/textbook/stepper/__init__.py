"""Plays a trace in a browser: in a file of its own, in a notebook, or in the tree lab.

Python works out everything that is shown, as a `script`: the drawing (`stage`), each step's words (`frames`),
and what a student should answer (`questions`). The modules in `static/` only play it, and search nothing.
"""
