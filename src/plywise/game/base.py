"""The class that every game derives from."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Hashable, Iterable
from types import MemberDescriptorType, new_class
from typing import Any, ClassVar, Self, SupportsIndex, TypeVar, cast
from weakref import WeakKeyDictionary

from plywise.game import draws
from plywise.game.anatomy import MISSING, REQUIRED_METHODS, Anatomy, dissect, mentions
from plywise.game.bitboard import Bitboard
from plywise.game.breaches import breach, check_methods, move_repr, wrong_result
from plywise.game.errors import IllegalMoveError, SettingError
from plywise.game.history import History, extended
from plywise.game.inheritance import inherited, only_legal
from plywise.game.move_text import loosely, move_text
from plywise.game.state import pickling
from plywise.game.state.construction import adopt, class_state
from plywise.game.state.freezing import freeze, frozen_state
from plywise.game.state.graph import Graph, blank, flat_copy, is_flat_position, state_names
from plywise.game.state.held_moves import PortableMove, is_foreign, is_plain, matches, portable_moves
from plywise.game.state.schema import Schema, schema_of
from plywise.game.text import normalised

CHANCE = -1
"""The value of `turn` when a die, a card or a coin decides."""

MOVES_LISTED = 60

AnyGame = TypeVar("AnyGame", bound="Game")


class _MentionsChance:
    """The default of `Game.chance`: whether the rules name `CHANCE`. It waits until their helpers exist."""

    def __init__(self) -> None:
        self._answers: WeakKeyDictionary[type, bool] = WeakKeyDictionary()

    def __get__(self, position: Game | None, game: type[Game]) -> bool:
        if game not in self._answers:
            self._answers[game] = game.turn == CHANCE or mentions(game, "CHANCE", but_not=Game)
        return self._answers[game]


class Game:
    """The base of every game. A game is a subclass, and a position is an instance of it.

    Write `moves`, `play`, `is_over` and `utility`; the rest is optional. The state is the annotated fields
    and all else that the rules change, and `ClassVar`s are settings. The constructor gives the start
    position, with any of these replaced by `values`. `turn` is who moves next: 0, 1, ... or `CHANCE`.
    It is a field that `play` sets, or else a property that reads the state.

    The settings `players`, `zero_sum` and `chance` give the kind of game. Any constant sum counts as
    zero-sum, and `chance` defaults to whether the rules mention `CHANCE`.
    """

    __slots__ = ("__dict__", "__weakref__", "_parent", "_past", "_played", "_schema")
    __anatomy__: ClassVar[Anatomy]
    __held__: ClassVar[tuple[Any, ...] | None] = None
    """The classes and functions in an adapted game's state, which has no start to lead to them."""

    players: ClassVar[int] = 2
    zero_sum: ClassVar[bool] = True
    chance: ClassVar[bool] = _MentionsChance()  # type: ignore[assignment]
    turn: int = 0

    def __init_subclass__(
        cls,
        checks: bool | None = None,
        rank_by_length: bool | None = None,
        interpreted: bool | None = None,
        estimates_utility: bool | None = None,
        **others: Any,
    ) -> None:
        super().__init_subclass__(**others)
        if "__slots__" in vars(cls):  # All state is kept in `__dict__`, which a position has in any case.
            for name, member in list(vars(cls).items()):
                if name == "__slots__" or isinstance(member, MemberDescriptorType):
                    delattr(cls, name)
        stated = {"checks": checks, "rank_by_length": rank_by_length, "estimates_utility": estimates_utility}
        cls.__anatomy__ = dissect(
            cls,
            {name: value for name, value in stated.items() if value is not None},
            cls.__anatomy__.interpreted if interpreted is None else interpreted,
        )
        cls.__anatomy__ = inherited(cls, Game, rule_of)
        if "forcing" in cls.__anatomy__.stale:
            cls.forcing = only_legal(cls.forcing)  # type: ignore[attr-defined]
        if cls.play is not Game.play and rule_of(cls.play) is cls.play:
            cls.play = _recording(cls.play)  # type: ignore[method-assign]
        if cls.__anatomy__.hooks & draws.DRAW_HOOKS:
            cls.is_over = draws.with_draws(rule_of(cls.is_over))  # type: ignore[method-assign]
            cls.utility = draws.with_draws_worth_nothing(rule_of(cls.utility))  # type: ignore[method-assign]
        has_bitboards = any(field.annotation is Bitboard for field in cls.__anatomy__.fields.values())
        if has_bitboards and cls.__setattr__ is object.__setattr__:
            cls.__setattr__ = set_with_bitboards  # type: ignore[method-assign,assignment]

    def __new__(cls, *_positional: Any, **_values: Any) -> Self:
        missing = [name for name in REQUIRED_METHODS if rule_of(getattr(cls, name)) is getattr(Game, name)]
        if missing:
            raise breach(cls, "", f"{cls.__name__} needs a method for each of: {', '.join(missing)}")
        check_methods(cls, rule_of)
        position = super().__new__(cls)
        position._played = position._past = ()
        defaults = {name: field.start() for name, field in cls.__anatomy__.fields.items()}
        vars(position).update({name: value for name, value in defaults.items() if value is not MISSING})
        adopt(position, vars(position) | class_state(position))
        return position

    def __init__(self, **values: Any) -> None:
        """The start position, with the fields and settings that are named here replaced."""
        self._played: History
        self._past: History
        self._schema: object
        self._parent: Game | None
        """The position that this one was copied from, until a move is played. Moves may hold its objects."""
        anatomy, name = self.__anatomy__, type(self).__name__
        for key, value in values.items():
            if key in anatomy.settings:
                vars(self)[key] = value
            elif key not in anatomy.fields:
                known = ", ".join([*anatomy.fields, *anatomy.settings])
                raise SettingError(f"{name} has no field or setting named {key!r}. It has: {known}")
        adopt(self, {key: value for key, value in values.items() if key in anatomy.fields})
        unset = [key for key in anatomy.fields if key not in vars(self)]
        if unset and type(self).__init__ is Game.__init__:
            raise SettingError(f"{name} needs a value or a default for: {', '.join(unset)}")

    def moves(self) -> Iterable[Any]:
        """Yield or return the legal moves: any hashable values. At a chance node, the outcomes."""
        raise NotImplementedError

    def play(self, move: Any, /) -> None:
        """Change this position by `move`, and set `turn` to whoever moves next."""
        raise NotImplementedError

    def is_over(self) -> bool:
        """Whether the game has ended."""
        raise NotImplementedError

    def utility(self, player: int, /) -> float:
        """What this finished game is worth to `player`."""
        raise NotImplementedError

    def evaluate(self, player: int, /) -> float:
        """An estimate of what this unfinished game is worth to `player`. By default the game is even."""
        return 0

    def probability(self, move: Any, /) -> float:
        """The probability of the outcome `move` at a chance node. By default all are equally likely."""
        return 1 / len(list(self.moves()))

    def after(self, move: Any, /) -> Self:
        """Return a new position: this one after `move`. An illegal move raises `IllegalMoveError`."""
        return child_of(self, legal_move(self, move))

    @classmethod
    def parse(cls, text: str, /) -> Self:
        """The position that `text` describes: by default the moves so far, with spaces between them."""
        return play_moves(cls(), normalised(text).split())

    def notation(self) -> str:
        """The text that `parse` reads: by default the moves played since this position was constructed."""
        names = names_from_the_start(self) if has_own_notation(self) else None
        return " ".join(
            (str(move) if type(move) is PortableMove else _name_of(self, move) for move in self._played)
            if names is None
            else names
        )

    def parse_move(self, text: str, /) -> Any:
        """The legal move that `text` names. Letter case is ignored where that leaves no doubt."""
        named = [(_name_of(self, move), move) for move in legal_moves(self)]
        labelled = ((label_of(self, move), move) for _, move in named)
        for texts, simplify in ((named, str.strip), (named, loosely), (labelled, loosely)):
            found = [move for name, move in texts if simplify(name) == simplify(text)]
            if found and all(move == found[0] for move in found):
                return found[0]
        raise _illegal(self, repr(text), [name for name, _ in named])

    def format_move(self, move: Any, /) -> str:
        """The text for a move: by default its `str`, with commas between the parts of a tuple."""
        return move.text if type(move) is PortableMove else move_text(self, own_move(self, move))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game) or (type(other) is not type(self) and not _are_one_game(self, other)):
            return NotImplemented
        if is_flat_position(self) and is_flat_position(other) and vars(self) == vars(other):
            return True
        others = (vars(self).keys() | vars(other).keys()).difference(state_names(self))
        pairs = ((getattr(self, name, MISSING), getattr(other, name, MISSING)) for name in others)
        return frozen_state(self) == frozen_state(other) and all(
            ours is theirs or freeze(ours) == freeze(theirs) for ours, theirs in pairs
        )

    def __hash__(self) -> int:
        return hash(state_of(self))

    def __copy__(self) -> Self:
        """A copy of the state. A game may override this to share fields whose values never change."""
        if (twin := flat_copy(self)) is None:
            graph = Graph(self)
            twin = cast(Self, graph.copy())
            twin._parent = None if graph.is_built_in else self
        twin._played, twin._past, twin._schema = self._played, self._past, getattr(self, "_schema", None)
        return twin

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return vars(self), {"_played": self._played, "_past": self._past}

    def __reduce_ex__(self, protocol: SupportsIndex, /) -> str | tuple[Any, ...]:
        cls = type(self)
        is_ours = cls.__getstate__ is Game.__getstate__ and cls.__reduce__ is object.__reduce__
        if not (is_ours and pickling.holds_objects(self)):
            return super().__reduce_ex__(protocol)
        return blank, (cls,), (*pickling.packed(self), self._past), None, None, pickling.unpack

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Python's own deep copy, which shares nothing. Without this it would go by `__reduce_ex__`."""
        return copy._reconstruct(self, memo, *super().__reduce_ex__(4))  # type: ignore[attr-defined,no-any-return]

    def __repr__(self) -> str:
        shown = self._shown_parts()
        shown["turn"] = shown.pop("turn") if "turn" in shown else self.turn
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in shown.items())})"

    def _shown_parts(self) -> dict[str, Any]:
        """The attributes that messages and pictures show. An adapter gives those of the user's own object."""
        return dict(vars(self))

    def _start(self) -> Game | None:
        """A new start with this position's settings, if the class has one. A layout is learnt from it."""
        return None if (start := start_of(self)) is self else start

    def _repr_svg_(self) -> str:
        """The picture that a notebook shows."""
        from plywise.game.drawing.svg import diagram_of

        mover = "Chance" if self.turn == CHANCE else f"Player {int(self.turn)}"
        return diagram_of(self, "Game over" if self.is_over() else f"{mover} to move").to_svg()


Game.__anatomy__ = dissect(Game, {}, interpreted=False)


def _are_one_game(one: Game, other: Game) -> bool:
    """A function that a search is given may compare its positions with the caller's, or look them up."""
    return (one.__anatomy__.original or type(one)) is (other.__anatomy__.original or type(other))


def copy_position(position: AnyGame) -> AnyGame:
    """A position with its own copy of the state. Settings are shared."""
    return position.__copy__()


def private_copy(position: AnyGame) -> AnyGame:
    """A copy with a new schema, which allows for whatever its owner has put in the position meanwhile."""
    position._schema = Schema(position)
    return copy_position(position)


def child_of(position: AnyGame, move: Any) -> AnyGame:
    """A new position: `position` after a move that is known to be legal."""
    child = copy_position(position)
    child.play(move if is_plain(position, move) else portable_move(position, own_move(position, move)))
    return child


def portable_move(position: Game, move: Any) -> Any:
    """A move of `position` in a form that every copy of it can play, whatever objects it holds."""
    [named] = portable_moves(position, [move])
    return move if named is move else PortableMove(named.name, str(position.format_move(move)))


def legal_move(position: Game, move: Any) -> Any:
    """The move of `position` itself that `move` stands for. Raises `IllegalMoveError` if there is none."""
    legal = legal_moves(position)
    found = matches(position, move, legal)
    if len(found) > 1 and len({*portable_moves(position, found)}) > 1:
        raise IllegalMoveError(
            f"{move!r} holds objects of another position, which could be any of several here: "
            "take the move from this position's moves(), or from parse_move"
        )
    if found:
        return found[0]
    if _is_unlisted(position, move, legal):
        return move
    if isinstance(move, str) and not any(isinstance(other, str) for other in legal):
        _refuse_a_name(position, move)
    shown, names = move_repr(position, move), [move_repr(position, other) for other in legal]
    raise _illegal(position, repr(move) if shown in names else shown, names)


def is_legal(position: Game, move: Any) -> bool:
    """Whether a position's own move is among its `moves`, or is one more that its `allows` hook admits."""
    legal = legal_moves(position)
    return move in legal or _is_unlisted(position, move, legal)


def _is_unlisted(position: Any, move: Any, legal: list[Any]) -> bool:
    """The hook is only asked about a plain value that has the type of a listed move."""
    if "allows" not in position.__anatomy__.hooks or type(move) not in map(type, legal):
        return False
    return is_plain(position, move) and bool(position.allows(move))


def own_move(position: Game, move: Any) -> Any:
    """A legal move as the rules of `position` know it, though it may be portable, or another copy's."""
    if is_plain(position, move) or not is_foreign(position, move):
        return move
    is_known = type(move) is PortableMove or matches(position, move, legal_moves(position))
    return legal_move(position, move) if is_known else move


def start_of(position: Game) -> Game:
    """The start of the game, with the same settings. A game that has none starts at `position`."""
    names = position.__anatomy__.settings
    try:
        return type(position)(**{name: value for name, value in vars(position).items() if name in names})
    except (TypeError, ValueError):
        return position


def own_start(position: Game) -> Game | None:
    """The start, if the rules themselves give one. An adapted game starts wherever it was adapted."""
    start = position if position.__held__ is not None else start_of(position)
    return None if start is position else start


def class_with_settings(position: Game) -> type[Game]:
    """The class of a position, or a subclass whose own start and `parse` have the position's settings."""
    game, names = type(position), position.__anatomy__.settings
    if settings := {name: value for name, value in vars(position).items() if name in names}:
        return new_class(game.__name__, (game,), None, lambda body: body.update(settings))
    return game


def altered_constants(position: Game) -> str:
    """The names of the constants that the rules read, if `__init__` made them unlike those of the start."""
    schema, ours = schema_of(position), vars(position)
    if not (constants := ours.keys() - {*schema.fields, *position.__anatomy__.settings}):
        return ""
    start = start_of(position)
    altered = (name for name in constants if freeze(ours[name]) != freeze(getattr(start, name, None)))
    return ", ".join(sorted(name for name in altered if not schema.effects.is_bookkeeping(name)))


def state_of(position: Game) -> Hashable:
    """The state of a position, in a form that can be compared and hashed."""
    return tuple(frozen_state(position).items())


def moves_played(position: Game) -> tuple[Any, ...]:
    """The moves played since `position` was constructed."""
    return tuple(position._played)


def ends_naturally(position: Game) -> bool:
    """Whether the game is over by its own `is_over`, with no draw by rule."""
    return bool(rule_of(type(position).is_over)(position))


def legal_moves(position: Game) -> list[Any]:
    """The moves of an unfinished game, and none for a finished one. Play may go on past a draw by rule."""
    return [] if ends_naturally(position) else list(iterate_moves(position))


def iterate_moves(position: Game, method: str = "moves") -> Iterable[Any]:
    """Call `moves`, or a hook like it, and name the mistake if it gives nothing to iterate over."""
    moves: Iterable[Any] = getattr(position, method)()
    try:
        return iter(moves)
    except TypeError:
        raise wrong_result(position, f"{method}()", moves, "yield the moves, or return a list") from None


def play_moves(position: AnyGame, texts: Iterable[str], separator: str = " ") -> AnyGame:
    """A new position: `position` after the moves that `texts` name. One name may span several of them."""
    words = list(texts)
    readings, failure = [(copy_position(position), 0, 1, 1)], (0, "")
    while readings:
        position, start, count, number = readings.pop()
        if start == len(words):
            return position
        if count > 1 and not _goes_on(position, separator.join([*words[start : start + count - 1], ""])):
            continue
        if start + count < len(words):
            readings.append((position, start, count + 1, number))
        text = separator.join(words[start : start + count])
        try:
            move = position.parse_move(text)
            readings.append((position.after(move), start + count, 1, number + 1))
        except IllegalMoveError as error:
            failure = max(failure, (start + count, f"move {number}: {error}"))
    raise IllegalMoveError(failure[1])


def _goes_on(position: Game, text: str) -> bool:
    """Whether the name of a legal move begins with this text."""
    start = text.casefold()
    return any(str(position.format_move(move)).casefold().startswith(start) for move in legal_moves(position))


def rule_of(method: Callable[..., Any]) -> Callable[..., Any]:
    """A method as its author wrote it, without the record that `play` keeps or the draws by rule."""
    is_wrapped = getattr(method, "__code__", None) in _WRAPPERS  # A cluster's worker has copies of them.
    return method.__wrapped__ if is_wrapped else method  # type: ignore[attr-defined]


def set_with_bitboards(position: Game, name: str, value: Any) -> None:
    """The `__setattr__` of games with `Bitboard` fields: an int stored in one becomes a `Bitboard`."""
    if type(value) is int:
        field = position.__anatomy__.fields.get(name)
        if field is not None and field.annotation is Bitboard:
            value = Bitboard(value)
    object.__setattr__(position, name, value)


def _recording(rule: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(rule)
    def play(self: Game, *arguments: Any, **keywords: Any) -> Any:
        played, moves = self._played, (*arguments, *keywords.values())[:1]
        if arguments and type(self).play is play and not is_plain(self, arguments[0]):
            arguments = own_move(self, arguments[0]), *arguments[1:]
            moves = (portable_move(self, arguments[0]),)
        self._parent = None
        before = copy_position(self) if "draw_clock" in self.__anatomy__.hooks else None
        result = rule(self, *arguments, **keywords)
        self._played = extended(played, moves)
        if before is not None:
            draws.remember(self, before)
        return result

    return play


_WRAPPERS = [
    wrap(Game.play).__code__ for wrap in (_recording, draws.with_draws, draws.with_draws_worth_nothing)
]


def names_from_the_start(position: Game) -> list[str] | None:
    """Each move as the position that it was played in names it. None if they do not lead from the start."""
    current, names = start_of(position), []
    if current is position:
        return None
    for move in position._played:
        if len(found := matches(current, move, legal := legal_moves(current))) == 1:
            [move] = found
        elif not _is_unlisted(current, move, legal):
            return None
        names.append(_name_of(current, move))
        current.play(move)
    return names if current == position else None


def _refuse_a_name(position: Game, move: str) -> None:
    """Explain why text that names a legal move is not one."""
    try:
        position.parse_move(move)
    except (ValueError, LookupError):
        return
    raise IllegalMoveError(
        f"{move!r} is the name of a move, not its value: give position.parse_move({move!r})"
    )


def label_of(position: Game, move: Any) -> str:
    """A move in the game's own words: those of its `move_label` hook, a constant's name, or else its text."""
    from plywise.game.drawing.layout.games import constant_name

    if "move_label" in position.__anatomy__.hooks:
        return _name_of(position, own_move(position, move), "move_label")
    name = "" if has_own_notation(position) else constant_name(position, move)
    return name or str(position.format_move(move))


def has_own_notation(position: Game) -> bool:
    """Whether a game says how its moves are written."""
    return type(position).format_move is not Game.format_move


def _name_of(position: Game, move: Any, method: str = "format_move") -> str:
    name: object = getattr(position, method)(move)
    if not isinstance(name, str):
        raise wrong_result(position, f"{method}({move!r})", name, "return a string")
    return name


def _illegal(position: Game, shown: str, legal: list[str]) -> IllegalMoveError:
    if ends_naturally(position):
        return IllegalMoveError(f"{shown} cannot be played: the game is over")
    more = f" and {len(legal) - MOVES_LISTED} more" if len(legal) > MOVES_LISTED else ""
    listed = " ".join(legal[:MOVES_LISTED]) or "none"
    return IllegalMoveError(f"{shown} is not a legal move. The legal moves are: {listed}{more}")
