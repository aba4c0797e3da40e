"""Finds out from their bytecode what a game's rules can change. `game/schema.py` is its only user."""
