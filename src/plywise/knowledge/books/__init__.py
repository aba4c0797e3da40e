"""Builds opening books: by search, by the solver, or from the records of games."""

from plywise.knowledge.books.building import build_book

__all__ = ["build_book"]
