"""Tests a game's hooks for hidden information, for `plywise check`."""

import random
from collections.abc import Iterator

from plywise.engine import contract
from plywise.engine.hidden import worlds
from plywise.game import Game, RulesError
from plywise.game.base import moves_played
from plywise.game.views import observation_text, picture_for, told

WITNESSES, OTHER_PASTS, MOVES_TRIED = 2, 3, 6


def problems(position: Game, rng: random.Random) -> Iterator[str]:
    """How the hooks fail in this position, for one of its players. The rules' own errors are raised."""
    player = rng.randrange(position.players)
    try:
        picture_for(position, player)
        observation_text(position, player)
        if "sample" in position.__anatomy__.hooks:
            seed = rng.getrandbits(62)
            base = worlds.blinded(position, player, seed, WITNESSES)
            for twin in _twins(position, player, rng):
                worlds.check_same_sample(position, twin, player, seed, base)
            _check_announcement(position, base, player, rng)
    except RulesError as error:
        yield str(error)


def _twins(position: Game, player: int, rng: random.Random) -> Iterator[Game]:
    """Positions that look the same to the player, found by changing an earlier move of someone else's.

    They owe nothing to `sample`, so they show up a hidden field that it forgets.
    """
    if (line := worlds.line_to(position)) is None:
        return
    played = moves_played(position)
    seen, plies = (
        observation_text(position, player),
        [ply for ply in range(len(played)) if line[ply].turn != player],
    )
    for ply in rng.sample(plies, min(OTHER_PASTS, len(plies))):
        twin = worlds.after_all(line[ply], [rng.choice(contract.moves_of(line[ply])), *played[ply + 1 :]])
        if twin is not None and twin.turn == position.turn and observation_text(twin, player) == seen:
            yield twin


def _check_announcement(position: Game, world: Game, player: int, rng: random.Random) -> None:
    """Two moves that leave the player with the same observation must be announced alike."""
    heard: dict[str, str | None] = {}
    for before in () if position.is_over() else (position, world):
        moves = contract.moves_of(before)
        for move in rng.sample(moves, min(MOVES_TRIED, len(moves))):
            text = told(before, move, player)
            if (
                before.turn != player
                and heard.setdefault(observation_text(before.after(move), player), text) != text
            ):
                raise RulesError(
                    f"announcement({move!r}, {player}) gives {text!r} in {before!r}, which tells "
                    f"more than observation({player}) does after that move"
                )
