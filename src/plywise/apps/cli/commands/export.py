"""`plywise export`."""

from typing import Annotated

from plywise.apps.cli import options, progress, search_options, terminal
from plywise.apps.cli.options import option
from plywise.apps.cli.terminal import plain

Target = Annotated[
    str | None,
    option("SYSTEM", "A library's system: x86_64 or aarch64, then -linux, -windows or -macos."),
]


def export(
    game: options.GameName,
    out: Annotated[str, option("FILE", "A JavaScript module (.mjs), or a library (.so, .dll or .dylib).")],
    target: Target = None,
    *,
    start: options.Start,
    model: search_options.ModelFile = None,
    no_model: search_options.NoModel = False,
    book: search_options.BookFile = None,
    no_book: search_options.NoBook = False,
) -> None:
    """Write a player that needs no Python.

    It has the game's rules, the search, and the settings, model and book. A module gets its TypeScript types
    beside it, and a library its C header.
    """
    from plywise.exporting import interface

    root = start.of(game)
    knowledge = search_options.Techniques(model=model, no_model=no_model).keywords(type(root))
    knowledge |= search_options.book_keyword(type(root), book, no_book)
    with progress.showing(lambda: "compiling"):
        paths = interface.export(root, out, target=target, **knowledge)
    for path in paths:
        terminal.show(f"Wrote {plain(str(path))} ({max(1, round(path.stat().st_size / 1000)):,} KB)")
