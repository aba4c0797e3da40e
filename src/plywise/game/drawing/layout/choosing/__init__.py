"""Chooses a game's layout from its types, from sampled play, and from the constants and names in its rules.

Each module claims the fields for which it has evidence. Whatever is left is shown as it is, under its name.
"""
