"""The texts that a game is saved as. They go with every view, so the page can save with no server."""

from collections.abc import Callable
from typing import Any

from plywise.apps.web.play import markings
from plywise.apps.web.play.discretion import is_all_shown
from plywise.apps.web.play.headings import heading_for, needs_heading
from plywise.apps.web.play.outcomes import score_of
from plywise.apps.web.play.record_formats import format_of
from plywise.apps.web.play.replay import Replay
from plywise.apps.web.play.sources import Source, source_of
from plywise.apps.web.play.texts import has_own_players, players_for, written
from plywise.apps.web.refusals import refusal_for
from plywise.game import CHANCE, Game, Record
from plywise.game.base import moves_played

WITHHELD = {"reason": "It is given only once the game is over and nothing is left hidden."}
ENDING_TAGS = ("result", "re", "termination", "terminationdetails", "plycount")
"""What a loaded record says of its own end, which another line of play does not share."""


def texts_of(replay: Replay) -> dict[str, Any]:
    """The position on the board, and the record of all the moves. Each is a `text`, or else a `reason`.

    Where something is hidden there is neither, except that a finished record comes back as it was loaded.
    """
    sitting, position = replay.sitting, replay.now.position
    if not replay.is_hidden or is_all_shown(position, sitting.seat or 0):
        return {"position": _attempt(_position, replay), "record": _attempt(_record, replay)}
    source = source_of(sitting.rules, sitting.origin)
    if source and _is_unchanged(replay, source) and (source.record.score is not None or position.is_over()):
        return {"position": WITHHELD, "record": _file(replay, source.text, source.number)}
    return {"position": WITHHELD, "record": WITHHELD}


def _attempt(write: Callable[[Replay], dict[str, Any]], replay: Replay) -> dict[str, Any]:
    """A fault in how the rules write a text must not stop the game."""
    try:
        return write(replay)
    except Exception as error:
        return {"reason": f"It cannot be written: {refusal_for(error)}"}


def _position(replay: Replay) -> dict[str, Any]:
    """The default notation would replay the game to name its moves, which the moments have done already."""
    position, rules = replay.now.position, replay.sitting.rules
    is_its_moves = type(position).notation is Game.notation and not moves_played(replay.moments[0].position)
    names = (each.name for each in replay.moments[1 : replay.ply + 1])
    text = " ".join(names) if is_its_moves else position.notation()
    if rules.has_variants or needs_heading(position):
        text = heading_for(rules.key, position, replay.sitting.seat) + text
    return {"text": text}


def _record(replay: Replay) -> dict[str, Any]:
    """A loaded text that cannot be a part of it comes beside it, as the `original`."""
    sitting, (first, *later), end = replay.sitting, replay.moments, replay.moments[-1].position
    source, marking = source_of(sitting.rules, sitting.origin), sitting.marking if end.is_over() else None
    record, kept = _as_played(replay, source), source if source and source.says_more else None
    if kept and _is_unchanged(replay, kept):
        if markings.are_alike(marking, markings.marking_in(sitting.origin, end)):
            return _file(replay, kept.text, kept.number)
    elif kept and not marking and (text := kept.continued(record)):
        return _file(replay, text, kept.number)
    heading, names = (
        heading_for(sitting.rules.key, first.position, sitting.seat),
        [each.name for each in later],
    )
    text = written(markings.with_result(record, marking) if marking else record, heading, names)
    text = markings.with_territories(text, end, marking) if marking else text
    if kept and not kept.can_be_preceded:
        return _file(replay, text) | {"original": _file(replay, kept.text)}
    return _file(replay, kept.preceded(text) if kept else text)


def _file(replay: Replay, text: str, number: int = 1) -> dict[str, Any]:
    found = format_of(type(replay.now.position), text)
    return {"text": text, "suffix": found.suffix if found else "txt", "number": number}


def _is_unchanged(replay: Replay, source: Source) -> bool:
    """Whether only chance has moved since the record was loaded."""
    later = replay.moments[len(source.record.moves) : -1]
    is_still = all(each.position.turn == CHANCE for each in later)
    return is_still and source.begins([each.move for each in replay.moments[1:]])


def _as_played(replay: Replay, source: Source | None) -> Record:
    """All the moves, with the tags and the players of any record that they began as."""
    start, end = replay.moments[0].position, replay.moments[-1].position
    old = source.record if source else Record(start, [])
    score = score_of(end) if end.is_over() and end.players == 2 else None
    players = old.players if has_own_players(old) else players_for(replay.sitting.seat, end.players)
    tags = {name: text for name, text in old.tags.items() if name.casefold() not in ENDING_TAGS}
    return Record(start, [each.move for each in replay.moments[1:]], players, score, tags)
