"""Rebuilds a syntax tree from bytecode, for a function whose source Python has not kept.

Nothing here needs to be trusted, because the tree is used only if it compiles to the same steps.
"""
