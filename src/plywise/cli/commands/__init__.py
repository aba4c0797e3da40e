"""One module a command. Each defines a function of its own name, or a `typer.Typer` for a group.

They are all imported for `--help`, so they import the engine only inside functions, or as `plywise.Engine`.
They write through `plywise.cli.terminal`, and raise a `PlywiseError` for bad input.
"""
