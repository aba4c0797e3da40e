"""The switches of the selective search, for each command that searches."""

from typing import Annotated, Any

import typer

from plywise.game import Game, ProbCut, SettingError


def _switch(name: str, effect: str) -> Any:
    return typer.Option(f"--{name}/--no-{name}", help=effect, show_default=False)


Quiescence = Annotated[bool | None, _switch("quiescence", "Play out forcing moves past the depth.")]
Extensions = Annotated[bool | None, _switch("extensions", "Search a threat one move deeper.")]
NullMove = Annotated[bool | None, _switch("null-move", "Cut off where even a pass is good enough.")]
Reductions = Annotated[bool | None, _switch("reductions", "Search late quiet moves less deeply.")]
Futility = Annotated[
    float | None,
    typer.Option("--futility", metavar="MARGIN", help="Skip shallow moves this far behind; 0 is off."),
]
Beam = Annotated[
    int | None, typer.Option("--beam", metavar="K", help="Search only the K best moves; 0 is off.")
]
ProbCutFile = Annotated[
    str | None, typer.Option("--probcut", metavar="FILE", help="Use ProbCut as `plywise probcut` fitted it.")
]
NoProbCut = Annotated[bool, typer.Option("--no-probcut", help="Do without the game's own ProbCut.")]


def switches(
    game: type[Game],
    quiescence: bool | None,
    extensions: bool | None,
    null_move: bool | None,
    reductions: bool | None,
    futility: float | None,
    beam: int | None,
    probcut: str | None,
    no_probcut: bool,
    exact: bool = False,
) -> dict[str, Any]:
    """Keywords for `Engine.search`. What the game cannot do is refused here, not blamed on a position."""
    from plywise.engine.root import selectivity_for

    if probcut is not None and no_probcut:
        raise SettingError("give --probcut or --no-probcut, not both")
    given: dict[str, Any] = {"quiescence": quiescence, "extensions": extensions, "null_move": null_move}
    given |= {"reductions": reductions, "futility": futility, "beam": beam}
    given["probcut"] = False if no_probcut else None if probcut is None else ProbCut.load(probcut, game())
    chosen = {name: value for name, value in given.items() if value is not None}
    if chosen:
        selectivity_for(game(), exact, chosen)
    return chosen
