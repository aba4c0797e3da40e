"""Draws worlds in Python, and checks the `sample` hook that draws them.

A world is a position that a player cannot tell from the true one.
"""

from typing import Any

from plywise.game import Bitboard, Game, SettingError
from plywise.game.base import copy_position, moves_played, start_of
from plywise.game.breaches import breach, brief
from plywise.game.playouts import is_possible
from plywise.game.state.freezing import freeze, frozen_state
from plywise.game.state.graph import state_names
from plywise.game.state.held_moves import is_plain, matches
from plywise.game.views import has_hidden_information, observation_of, observation_text
from plywise.rules import contract
from plywise.rules.stable_keys import chained, stable_code
from plywise.rules.traits import viewer_of

WITNESSES = 8
"""How many other worlds must give the same sample as the root."""
ADVICE = "Draw all that is hidden again, from a list in a fixed order, and put all else in observation()"


def seed_for(position: Game, seed: int) -> int:
    """A seed for one decision, so that the same `seed` all through a game gives independent choices."""
    player, seen = viewer_of(position), 0
    if has_hidden_information(position):
        observation_text(position, player)  # It refuses what an observation may not hold.
        seen = stable_code(observation_of(position, player))
    return mixed_seed(seed, player, seen)


def mixed_seed(seed: int, player: int, seen: int) -> int:
    """`seed_for`, given the code of the player's observation. Compiled code runs this too."""
    return int(chained(chained(Bitboard(seed), player), seen) >> 2)


def blinded(position: Game, player: int, seed: int, witnesses: int = WITNESSES) -> Game:
    """A sample, once it is clear that other worlds would give that very sample."""
    base = contract.sample_of(position, player, seed)
    check_alike(position, base, player)
    for witness in range(witnesses):
        other = contract.sample_of(position, player, seed + 1 + witness)
        check_alike(position, other, player)
        check_same_sample(position, other, player, seed, base)
    return base


def check_alike(position: Game, world: Game, player: int) -> None:
    """Refuse a sample that the player could tell from the position."""
    if observation_text(world, player) != observation_text(position, player):
        changed = f"what observation({player}) gives"
    elif world.turn != position.turn or bool(world.is_over()) != bool(position.is_over()):
        changed = "the turn, or whether the game is over"
    elif position.turn == player and not position.is_over() and _own_moves(world) != _own_moves(position):
        changed = "that player's own moves, or their order"
    else:
        return
    problem = f"sample({player}) changes {changed}: {brief(position)} became {brief(world)}"
    raise breach(position, "sample", problem)


def _own_moves(position: Game) -> list[Any]:
    """A sample may number its objects differently, so a move that holds some goes by its looks."""
    return [move if is_plain(position, move) else freeze(move) for move in contract.moves_of(position)]


def check_same_sample(position: Game, other: Game, player: int, seed: int, base: Game) -> None:
    """`base` is the sample of `position` by `seed`. A position that looks the same must give it too."""
    twin = contract.sample_of(other, player, seed)
    if fields := differences(base, twin):
        raise breach(
            position,
            "sample",
            f"sample({player}) peeks: player {player} cannot tell {brief(position)} from {brief(other)}, "
            f"but with the same random numbers their samples differ in {fields}. {ADVICE}",
        )


def differences(one: Game, other: Game) -> str:
    """The names of the fields in which two positions differ."""
    ours, theirs = frozen_state(one), frozen_state(other)
    names = dict.fromkeys([*state_names(one), *ours, *theirs])
    return ", ".join(name for name in names if ours.get(name, ...) != theirs.get(name, ...))


def after_all(position: Game, moves: list[Any]) -> Game | None:
    """A new position, unless one of the moves is illegal or has no probability."""
    position = copy_position(position)
    for move in moves:
        if position.is_over() or not (found := matches(position, move, contract.moves_of(position))):
            return None
        if not is_possible(position, found[0]):
            return None
        position.play(found[0])
    return position


def line_to(position: Game) -> list[Game] | None:
    """The positions from the game's start to this one, if its moves alone lead there."""
    line = [start_of(position)]
    for move in moves_played(position):
        if (after := after_all(line[-1], [move])) is None:
            return None
        line.append(after)
    return line if line[-1] == position else None


def check_reached(position: Game) -> None:
    """Refuse to solve for a position whose fields were set, since they may make it one of another game."""
    if line_to(position) is None:
        raise SettingError(
            f"CFR solves {type(position).__name__} from its start, and no moves lead from there to this "
            "position. Reach it by moves, and make what varies a ClassVar"
        )
