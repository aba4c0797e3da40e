"""Builds what a search can look up: learned evaluations, opening books and endgame tables."""
