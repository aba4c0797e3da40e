"""A whole search as one native call, for a player that needs no Python. It is the plans, compiled."""
