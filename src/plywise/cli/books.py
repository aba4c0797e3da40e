"""`--book`, for each command that can consult one."""

from typing import TYPE_CHECKING, Annotated

import typer

from plywise.game import Game

if TYPE_CHECKING:
    from plywise.engine.books import Book

OWN = "default"

BookFile = Annotated[
    str | None,
    typer.Option("--book", metavar="FILE", help=f"Consult this opening book, or the game's own for {OWN}."),
]
NoBook = Annotated[bool, typer.Option("--no-book", help="Do without the game's own opening book.")]


def load_book(game: type[Game], name: str) -> "Book":
    """Read before any work starts, so that a bad file is not blamed on a position."""
    from plywise.engine.books import Book
    from plywise.engine.books.consulting import own_book

    return Book.load(own_book(game()) if name == OWN else name, game())
