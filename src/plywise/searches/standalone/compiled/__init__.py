"""The side of the plans that has no Python: one thread, its own clock, and labels for moves."""
