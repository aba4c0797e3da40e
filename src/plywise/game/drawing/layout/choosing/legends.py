"""Learns what the values on a board stand for: which are blank, whose each is, and how it is written."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from plywise.game.drawing.layout.choosing.study import Study, is_function
from plywise.game.drawing.layout.plain import AXES, Record, in_order, is_atom, text_of, words
from plywise.game.drawing.layout.plan import Field, Legend, key_of
from plywise.game.drawing.parts import Piece

BLANK_WORDS = ("", "empty", "blank", "none", "free", "vacant", "nobody")
SURE_WRITES = 8
"""Where both players write some values, another must be written this often to count as one player's."""
MEN = dict(
    zip(
        "k q r b n p king queen rook bishop knight pawn".split(), "♔♚ ♕♛ ♖♜ ♗♝ ♘♞ ♙♟".split() * 2, strict=True
    )
)
"""The white and the black man for each name."""
BLOCK = Piece(shape="block")

Contents = frozenset[tuple[Any, Any]]
Feature = Callable[[Any], Any]


def legend_for(study: Study, field: Field, contents: list[Contents], is_dense: bool) -> Legend:
    """A value belongs to the player whose moves put it on the board, or else to the owner of its field."""
    pairs = {pair for each in set(contents) for pair in each}
    values = {value for _, value in pairs}
    blanks = {value for value in values if _looks_blank(value)}
    if is_dense and not blanks:
        blanks = {_blank_code(study, values, Counter(value for _, value in contents[0]))}
    legend = Legend(frozenset({None, *blanks}), _kept(pairs))
    keys = sorted({key_of(legend, value) for value in values - legend.blanks}, key=in_order)
    owners, without_owner = _generalised(_owners(study, legend, contents), keys)
    if field.owner is not None and (len(keys) == 1 or set(owners.values()) <= {field.owner}):
        owners = dict.fromkeys(keys, field.owner)
    texts = {key: _text(without_owner(key) if key in owners else key, legend.kept) for key in keys}
    is_chess = len({texts[key].lower() for key in owners} & MEN.keys()) >= 5 and study.players == 2
    white = int(all(text_of(key).lower().startswith("b") for key in owners if owners[key] == 0))
    kinds, pieces = Counter(owners.values()), {}
    for key, text in texts.items():
        if key not in owners:
            pieces[key] = BLOCK if key == "#" or keys in ([True], [()]) else Piece(text)
        elif kinds[owners[key]] == 1:
            pieces[key] = Piece(key if key in ("X", "O", "x", "o") else "", owners[key])
        elif is_chess and text.lower() in MEN:
            pieces[key] = Piece(MEN[text.lower()][owners[key] != white], owners[key])
        else:
            pieces[key] = Piece(text, owners[key])
    return dataclasses.replace(legend, pieces=_shortened(pieces), implied=_implied(legend, values))


def _looks_blank(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip(" .-_·").lower() in BLANK_WORDS
    return value is None or value is False or value in ((), frozenset())


def _blank_code(study: Study, values: set[Any], at_start: Counter[Any]) -> Any:
    """A constant such as `EMPTY`, or else what most of the board starts with, or else 0."""
    for name, value in study.clues.constants.items():
        if words(name) in BLANK_WORDS and value in values:
            return value
    commonest = max(sorted(at_start, key=in_order), key=at_start.__getitem__)
    is_most = 2 * at_start[commonest] >= at_start.total() and len(values) > 2
    is_third = len(at_start) == 1 and len(values) == study.players + 1
    return commonest if commonest == -1 or (is_most and (0 not in values or is_third)) else 0


def _kept(pairs: set[tuple[Any, Any]]) -> tuple[Any, ...]:
    """The attributes of the objects, less those that repeat their place or follow from the others."""
    objects = [(place, value) for place, value in pairs if isinstance(value, Record)]
    objects.sort(key=lambda pair: pair[1].kind)
    kept: tuple[Any, ...] = ()
    for name in ("", *dict.fromkeys(name for _, value in objects for name in value.parts)):
        parts = [key_of(Legend(kept=(name,)), value)[0] for _, value in objects]
        others = [key_of(Legend(kept=kept), value) for _, value in objects]
        is_place = len(set(parts)) > 4 and is_function(zip((at for at, _ in objects), parts, strict=True))
        is_short = all(is_atom(part) or len(text_of(part)) < 20 for part in parts)
        if is_short and not is_place and not is_function(zip(others, parts, strict=True)):
            kept += (name,)
    return kept


def _implied(legend: Legend, values: set[Any]) -> dict[Any, dict[str, Any]]:
    """The attributes that follow from those that are kept, as `is_king` does until a man is crowned."""
    objects = [(key_of(legend, value), value.parts) for value in values if isinstance(value, Record)]
    names = {name for _, parts in objects for name in parts}.difference(legend.kept, AXES)
    names = {name for name in names if is_function((key, parts.get(name)) for key, parts in objects)}
    return {key: {name: parts[name] for name in sorted(names & parts.keys())} for key, parts in objects}


def _owners(study: Study, legend: Legend, contents: list[Contents]) -> dict[Any, int]:
    """Where moves shift everyone's pieces, a piece is still the player's who adds to its kind."""
    writers: dict[Any, Counter[int]] = defaultdict(Counter)
    adders: dict[Any, Counter[int]] = defaultdict(Counter)
    for step in study.steps if study.players > 1 else ():
        old, new = contents[step.before], contents[step.after]
        stayed = {(place, key_of(legend, value)) for place, value in old - new}
        for place, value in new - old:
            if value not in legend.blanks and (place, key_of(legend, value)) not in stayed:
                writers[key_of(legend, value)][step.mover] += 1
        come = Counter(key_of(legend, value) for _, value in new - old if value not in legend.blanks)
        for key in come - Counter(key for _, key in stayed):
            adders[key][step.mover] += 1
    return _sole_writers(writers) or _sole_writers(adders)


def _sole_writers(writers: dict[Any, Counter[int]]) -> dict[Any, int]:
    commonest = {key: counts.most_common(1)[0] for key, counts in writers.items()}
    owned = {key: pair for key, pair in commonest.items() if pair[1] >= 0.85 * writers[key].total()}
    if len(owned) == len(writers):
        return {key: player for key, (player, _) in owned.items()}
    sure = {key: player for key, (player, count) in owned.items() if count >= SURE_WRITES}
    return sure if len(set(sure.values())) > 1 else {}


def _generalised(owners: dict[Any, int], keys: list[Any]) -> tuple[dict[Any, int], Feature]:
    """Extends the owners to pieces that never moved, by a sign, a letter's case or an attribute.

    Also gives what is left of a value without that mark of its owner.
    """
    for mark, rest in _marks(keys):
        marked = {(mark(key), player) for key, player in owners.items()}
        by_mark = dict(marked)
        is_sure = len(by_mark) < len(owners) or isinstance(keys[0], tuple)
        if is_sure and len(marked) == len(by_mark) == len(set(owners.values())) > 1:
            return {key: by_mark[mark(key)] for key in keys if mark(key) in by_mark}, rest
    return owners, lambda key: key


def _marks(keys: list[Any]) -> Iterator[tuple[Feature, Feature]]:
    if keys and all(isinstance(key, int | float) for key in keys):
        yield (lambda key: key > 0), abs
    elif keys and all(isinstance(key, str) for key in keys):
        yield (lambda key: key.isupper() if key.isalpha() else None), str.upper
        yield (lambda key: words(key).partition(" ")[0]), (lambda key: words(key).partition(" ")[2])
        yield (lambda key: key[:1]), (lambda key: key[1:])
        yield (lambda key: key[-1:]), (lambda key: key[:-1])
    elif keys and all(isinstance(key, tuple) and len(key) == len(keys[0]) for key in keys):
        yield from map(_by_item, range(len(keys[0])))


def _by_item(index: int) -> tuple[Feature, Feature]:
    return (lambda key: key[index]), (lambda key: (*key[:index], None, *key[index + 1 :]))


def _text(key: Any, kept: tuple[Any, ...]) -> str:
    """An attribute that is true or false is written as its name, or not at all."""
    if not isinstance(key, tuple):
        return text_of(key)
    names = [words(name).removeprefix("is ") for name in kept] if len(kept) == len(key) else ["*"] * len(key)
    pairs = [(name, part) for name, part in zip(names, key, strict=True) if part is not None]
    return " ".join(
        name if part is True else text_of(part, True) for name, part in pairs if part is not False
    )


def _shortened(pieces: dict[Any, Piece]) -> dict[Any, Piece]:
    """Long names are cut to as few letters as still tell them apart."""
    symbols = {piece.symbol for piece in pieces.values()}
    for size in (1, 2, 3):
        cuts = {symbol: _cut(symbol, size) if len(symbol) > 3 else symbol for symbol in symbols}
        if len(set(cuts.values())) == len(symbols):
            return {key: dataclasses.replace(each, symbol=cuts[each.symbol]) for key, each in pieces.items()}
    return pieces


def _cut(symbol: str, size: int) -> str:
    cut = [word[:size].capitalize() if word.isalpha() else word for word in symbol.split()]
    return ("" if symbol.replace(" ", "").isalpha() else " ").join(cut)
