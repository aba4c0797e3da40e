"""The class that every game derives from."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Iterable
from typing import Any, ClassVar, Self, TypeVar
from weakref import WeakKeyDictionary

from plywise.game import draws
from plywise.game.anatomy import MISSING, REQUIRED_METHODS, Anatomy, dissect, mentions
from plywise.game.bitboard import Bitboard
from plywise.game.errors import IllegalMoveError, RulesError, SettingError
from plywise.game.schema import schema_of
from plywise.game.state import clone, freeze
from plywise.game.text_files import normalised

CHANCE = -1
"""The value of `turn` when a die, a card or a coin decides."""

MOVES_LISTED = 60

AnyGame = TypeVar("AnyGame", bound="Game")


class _MentionsChance:
    """The default of `Game.chance`. It is looked up late, when the class's helpers exist too."""

    def __init__(self) -> None:
        self._answers: WeakKeyDictionary[type, bool] = WeakKeyDictionary()

    def __get__(self, position: Game | None, game: type[Game]) -> bool:
        if game not in self._answers:
            self._answers[game] = game.turn == CHANCE or mentions(game, "CHANCE", but_not=Game)
        return self._answers[game]


class Game:
    """A game is a subclass, and a position is an instance.

    Annotated fields are the whole state, and `ClassVar`s are settings. Write `moves`, `play`, `is_over`
    and `utility`; the rest is optional. Class keywords say how the rules are run:

    - `checks=False` leaves index, overflow and division checks out of the compiled rules.
    - `rank_by_length=False` lets `solve` take any of the moves of best utility, not the soonest win.
    - `interpreted=True` leaves the rules uncompiled, with no warning.
    """

    __slots__ = ("__dict__", "__weakref__", "_past", "_played", "_schema")
    __anatomy__: ClassVar[Anatomy]

    players: ClassVar[int] = 2
    zero_sum: ClassVar[bool] = True
    chance: ClassVar[bool] = _MentionsChance()  # type: ignore[assignment]
    turn: int = 0

    def __init_subclass__(
        cls,
        checks: bool | None = None,
        rank_by_length: bool | None = None,
        interpreted: bool | None = None,
        **others: Any,
    ) -> None:
        super().__init_subclass__(**others)
        inherited = cls.__anatomy__
        cls.__anatomy__ = dissect(
            cls,
            inherited.checks if checks is None else checks,
            inherited.rank_by_length if rank_by_length is None else rank_by_length,
            inherited.interpreted if interpreted is None else interpreted,
        )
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
            raise RulesError(f"{cls.__name__} needs a method for each of: {', '.join(missing)}")
        position = super().__new__(cls)
        position._played = position._past = ()
        for name, field in cls.__anatomy__.fields.items():
            if (value := field.start()) is not MISSING:
                vars(position)[name] = value
        if cls.__anatomy__.has_plain_data:
            for name in schema_of(position).fields:
                if name not in vars(position) and not hasattr(getattr(cls, name, Game.play), "__get__"):
                    vars(position)[name] = clone(getattr(cls, name))
            del position._schema
        return position

    def __init__(self, **values: Any) -> None:
        """The start position, with the fields and settings that are named here replaced."""
        self._played: tuple[Any, ...]
        self._past: tuple[Any, ...]
        anatomy, name = self.__anatomy__, type(self).__name__
        for key, value in values.items():
            if key in anatomy.fields:
                vars(self)[key] = anatomy.fields[key].adopt(value)
            elif key in anatomy.settings:
                vars(self)[key] = value
            else:
                known = ", ".join([*anatomy.fields, *anatomy.settings])
                raise SettingError(f"{name} has no field or setting named {key!r}. It has: {known}")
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
        """An estimate of what this unfinished game is worth to `player`."""
        return 0

    def probability(self, move: Any, /) -> float:
        """The probability of an outcome at a chance node."""
        return 1 / len(list(self.moves()))

    def after(self, move: Any, /) -> Self:
        """A new position: this one after `move`, which must be legal."""
        legal = legal_moves(self)
        if move not in legal:
            if isinstance(move, str) and not any(isinstance(other, str) for other in legal):
                _refuse_a_name(self, move)
            raise _illegal(self, repr(move), [repr(other) for other in legal])
        child = copy_position(self)
        child.play(legal[legal.index(move)])
        return child

    @classmethod
    def parse(cls, text: str, /) -> Self:
        """The position that `text` describes: by default the moves so far, with spaces between them."""
        return play_moves(cls(), normalised(text).split())

    def notation(self) -> str:
        """The text that `parse` reads: by default the moves played since this position was constructed."""
        is_plain = type(self).format_move is Game.format_move
        names = None if is_plain else _names_from_the_start(self)
        return " ".join(map(self.format_move, self._played) if names is None else names)

    def parse_move(self, text: str, /) -> Any:
        """The legal move that `text` names. Letter case is ignored where that leaves no doubt."""
        named = [(self.format_move(move), move) for move in legal_moves(self)]
        for simplify in (str.strip, _loosely):
            found = {move for name, move in named if simplify(name) == simplify(text)}
            if len(found) == 1:
                return found.pop()
        raise _illegal(self, repr(text), [name for name, _ in named])

    def format_move(self, move: Any, /) -> str:
        """The text for a move: by default its `str`, with commas between the parts of a tuple."""
        if isinstance(move, tuple):
            return ",".join(Game.format_move(self, part) for part in move)
        return str(move)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game) or type(other) is not type(self):
            return NotImplemented
        overridden = (vars(self).keys() | vars(other).keys()) & set(self.__anatomy__.settings)
        return state_of(self) == state_of(other) and all(
            freeze(getattr(self, name)) == freeze(getattr(other, name)) for name in overridden
        )

    def __hash__(self) -> int:
        return hash(state_of(self))

    def __copy__(self) -> Self:
        """A game whose fields hold values that never change may override this to share them."""
        twin, settings = object.__new__(type(self)), self.__anatomy__.settings
        vars(twin).update(
            {name: value if name in settings else clone(value) for name, value in vars(self).items()}
        )
        twin._played, twin._past = self._played, self._past
        return twin

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """A pickle leaves the schema out."""
        return vars(self), {"_played": self._played, "_past": self._past}

    def __repr__(self) -> str:
        shown = {name: value for name, value in vars(self).items() if name != "turn"} | {"turn": self.turn}
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in shown.items())})"

    def _repr_svg_(self) -> str:
        """A notebook shows this."""
        from plywise.game.diagram import diagram_of

        return diagram_of(self, with_turn=True).to_svg()


Game.__anatomy__ = dissect(Game, checks=True, rank_by_length=True, interpreted=False)


def copy_position(position: AnyGame) -> AnyGame:
    """A position with its own copy of the state. Settings are shared."""
    return position.__copy__()


def start_of(position: Game) -> Game:
    """The start of the game, with the same settings. A game that has none starts at `position`."""
    names = position.__anatomy__.settings
    try:
        return type(position)(**{name: value for name, value in vars(position).items() if name in names})
    except (TypeError, ValueError):
        return position


def state_of(position: Game) -> Hashable:
    """The fields of a position, in a form that can be compared and hashed."""
    return tuple(freeze(getattr(position, name)) for name in position.__anatomy__.fields)


def moves_played(position: Game) -> tuple[Any, ...]:
    """The moves played since `position` was constructed."""
    return position._played


def ends_naturally(position: Game) -> bool:
    """Whether the game is over by its own `is_over`, with no draw by rule."""
    return bool(rule_of(type(position).is_over)(position))


def legal_moves(position: Game) -> list[Any]:
    """The moves of an unfinished game, and none for a finished one. Play may go on past a draw by rule."""
    return [] if ends_naturally(position) else list(iterate_moves(position))


def iterate_moves(position: Game, method: str = "moves") -> Iterable[Any]:
    """Call `moves`, or a hook like it, and name the mistake if it gives nothing to iterate over."""
    moves: Iterable[Any] | None = getattr(position, method)()
    if moves is None:
        raise RulesError(f"{method}() returned None in {position!r}: yield the moves, or return a list")
    return moves


def play_moves(position: AnyGame, texts: Iterable[str]) -> AnyGame:
    """A new position: `position` after the moves that `texts` name."""
    position = copy_position(position)
    for number, text in enumerate(texts, 1):
        try:
            position = position.after(position.parse_move(text))
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {number}: {error}") from None
    return position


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
        played = self._played
        before = copy_position(self) if "draw_clock" in self.__anatomy__.hooks else None
        result = rule(self, *arguments, **keywords)
        self._played = played + (*arguments, *keywords.values())[:1]
        if before is not None:
            draws.remember(self, before)
        return result

    return play


_WRAPPERS = [
    wrap(Game.play).__code__ for wrap in (_recording, draws.with_draws, draws.with_draws_worth_nothing)
]


def _names_from_the_start(position: Game) -> list[str] | None:
    """Each move as the position that it was played in names it. None if they do not lead from the start."""
    current, names = start_of(position), []
    if current is position:
        return None
    for move in position._played:
        if move not in legal_moves(current):
            return None
        names.append(current.format_move(move))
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


def _loosely(text: str) -> str:
    return "".join(text.split()).strip("()").casefold()


def _illegal(position: Game, shown: str, legal: list[str]) -> IllegalMoveError:
    if ends_naturally(position):
        return IllegalMoveError(f"{shown} cannot be played: the game is over")
    more = f" and {len(legal) - MOVES_LISTED} more" if len(legal) > MOVES_LISTED else ""
    listed = " ".join(legal[:MOVES_LISTED]) or "none"
    return IllegalMoveError(f"{shown} is not a legal move. The legal moves are: {listed}{more}")
