"""Tests a game's hooks for hidden information, for `plywise check` and before a first search."""

import random
import time
import weakref
from collections.abc import Iterator

from plywise.compiler import cache
from plywise.compiler.fingerprint import fingerprint
from plywise.game import CHANCE, Game, IllegalMoveError, RulesError
from plywise.game.base import moves_played, start_of
from plywise.game.breaches import breach, brief, move_repr
from plywise.game.playouts import is_possible, playout
from plywise.game.record import check_moves
from plywise.game.views import check_view, observation_text, told
from plywise.rules import contract, traits
from plywise.runtime.compiled.worker import MAX_PLY
from plywise.searches.hidden import conventions, worlds
from plywise.searches.hidden.sampling import face_up

WITNESSES, OTHER_PASTS, MOVES_TRIED = 2, 6, 6
VETTED_GAMES, VETTED_PLIES = 3, (2, 3, 5, 9, 17, 33)
WORTH_KEEPING = 0.2
"""Rules that take more seconds than this to vet are noted in the compile cache once they have passed."""

_vetted: weakref.WeakSet[type] = weakref.WeakSet()


def problems(position: Game, rng: random.Random) -> Iterator[str]:
    """How the hooks fail in this position, for one of its players. The rules' own errors are raised."""
    player = rng.randrange(position.players)
    try:
        check_view(position, player)
        observation_text(position, player)
        if "sample" in position.__anatomy__.hooks:
            world = worlds.blinded(position, player, rng.getrandbits(62), WITNESSES)
            if (line := worlds.line_to(position)) is not None:
                _check_twins(line, player, rng)
            _check_announcement(position, world, player, rng)
        conventions.move_of(position)
        if "face_up" in position.__anatomy__.hooks:
            _check_face_up(position, rng)
    except RulesError as error:
        yield str(error)


def vet(position: Game) -> None:
    """Before a class is first searched: refuse a `sample` that is seen to keep something hidden."""
    if type(position) in _vetted:
        return
    name, started = cache.name_for("vetted", fingerprint(position)), time.process_time()
    if cache.load(name) is None:
        _vet_games(position)
        if time.process_time() - started > WORTH_KEEPING:
            cache.save(name, True, b"")
    _vetted.add(type(position))


def _vet_games(position: Game) -> None:
    rng = random.Random(0)
    for _ in range(VETTED_GAMES):
        line: list[Game] = []
        for reached in playout(start_of(position), VETTED_PLIES[-1], rng, traits.random_move):
            line.append(reached)
            if len(line) - 1 in VETTED_PLIES and not reached.is_over():
                _check_twins(line, traits.viewer_of(reached), rng)


def _check_twins(line: list[Game], player: int, rng: random.Random) -> None:
    """Twins are made without `sample`, so they reveal a hidden field that it forgets to draw again."""
    position, seed = line[-1], rng.getrandbits(62)
    base = contract.sample_of(position, player, seed)
    for twin in twins(line, player, rng):
        worlds.check_same_sample(position, twin, player, seed, base)


def twins(line: list[Game], player: int, rng: random.Random) -> Iterator[Game]:
    """Positions that a player cannot tell from a line's last, made by changing or swapping others' moves."""
    position = line[-1]
    played, seen = moves_played(position)[len(moves_played(line[0])) :], observation_text(position, player)
    plies = [ply for ply in range(len(played)) if line[ply].turn != player]
    for attempt in range(OTHER_PASTS if plies else 0):
        (first, second), moves = sorted(rng.choices(plies, k=2)), list(played)
        if attempt % 2:
            moves[first], moves[second] = moves[second], moves[first]
        else:
            moves[first] = rng.choice(contract.moves_of(line[first]))
        twin = worlds.after_all(line[first], moves[first:])
        if twin is not None and twin.turn == position.turn and observation_text(twin, player) == seen:
            yield twin


def _check_face_up(position: Game, rng: random.Random) -> None:
    """Play on at random. Once there is a face-up game, it must have the same moves and the same end."""
    while not position.is_over() and (position.turn == CHANCE or face_up.face_up_of(position) is None):
        position = position.after(traits.random_move(position, rng))
        if len(moves_played(position)) > MAX_PLY:
            return
    if position.is_over() or (found := face_up.face_up_of(position)) is None:
        return
    laid_open, past = found
    try:
        check_moves(past, "face_up() returned an illegal record")
    except IllegalMoveError as error:
        raise breach(position, "face_up", str(error)) from None
    end, side = position, laid_open.turn
    while not end.is_over() and len(moves_played(end)) <= MAX_PLY:
        if laid_open.is_over() or set(contract.moves_of(laid_open)) != set(contract.moves_of(end)):
            problem = (
                f"play from face_up() reaches {brief(laid_open)}, whose moves are not those of {brief(end)}"
            )
            raise breach(position, "face_up", problem)
        move = traits.random_move(end, rng)
        end, laid_open = end.after(move), laid_open.after(move)
    if end.is_over():
        promised = face_up.utility_for(position, laid_open.utility(side)) if laid_open.is_over() else None
        if promised is None or not contract.is_about(promised, end.utility(position.turn)):
            problem = f"by face_up(), {brief(end)} is worth {promised} to player {position.turn}"
            raise breach(position, "face_up", f"{problem}, but its utility is {end.utility(position.turn)}")


def _check_announcement(position: Game, world: Game, player: int, rng: random.Random) -> None:
    """Two moves that leave the player with the same observation must be announced alike."""
    heard: dict[str, str | None] = {}
    for before in () if position.is_over() else (position, world):
        moves = contract.moves_of(before)
        for move in rng.sample(moves, min(MOVES_TRIED, len(moves))):
            if not is_possible(before, move):
                continue
            text = told(before, move, player)
            if before.turn == player:
                continue
            if heard.setdefault(observation_text(before.after(move), player), text) != text:
                raise breach(
                    before,
                    "announcement",
                    f"announcement({move_repr(before, move)}, {player}) gives {text!r} in {brief(before)}, "
                    f"which tells more than observation({player}) does after that move",
                )
