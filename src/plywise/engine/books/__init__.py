"""Opening books as they are stored and looked up. `plywise.knowledge.books` builds them."""

from plywise.engine.books.book import Book, BookMove

__all__ = ["Book", "BookMove"]
