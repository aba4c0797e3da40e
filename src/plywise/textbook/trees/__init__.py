"""Typed-in trees, and the readers of the notations in which people write them. Nothing is evaluated."""
