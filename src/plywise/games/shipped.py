"""The files that come with the built-in games."""

from pathlib import Path

MODELS = Path(__file__).parent / "models"
BOOKS = Path(__file__).parent / "books"
