"""Makes a sitting of a text: finds the game that it is of, and the side that the person had."""

import contextlib
import dataclasses
import math
from collections.abc import Iterator

from plywise.apps.web.menu import Menu, Rules
from plywise.apps.web.play.discretion import discreetly, noting
from plywise.apps.web.play.headings import EVERYONE, Heading, heading_for, parted
from plywise.apps.web.play.markings import marking_in
from plywise.apps.web.play.outcomes import score_of, sides_of
from plywise.apps.web.play.record_formats import FORMATS, format_of
from plywise.apps.web.play.replay import Replay, step_for
from plywise.apps.web.play.sitting import Marking, Origin, Shown, Sitting
from plywise.apps.web.play.texts import Reading, players_for, read
from plywise.apps.web.play.views import shown
from plywise.apps.web.refusals import Refusal, refusal_for
from plywise.game import Game, Record
from plywise.game.text import normalised
from plywise.rules import traits


def load(last: Sitting, menu: Menu, origin: Origin) -> Shown:
    """A new game from a position or a record, of any game on the menu. `last` is the page's."""
    origin = origin._replace(text=normalised(origin.text))
    heading, _ = parted(origin.text, origin.number)
    with noting() as notes:
        rules, origin = _recognised(menu, last.rules, heading, origin)
        rules = _nearest_variant(menu, rules, read(rules.game(), origin).record.start)
        reading = read(rules.game(), origin)
    with discreetly(rules):
        record = reading.record
        steps = tuple(map(step_for, record.positions(), record.moves))
        is_set_up = record.start != rules.position()
        start = _text_of(rules, record.start) if is_set_up else None
        replay = Replay(Sitting(rules, last.seat, origin, is_set_up, start, steps, len(steps)))
        marking = marking_in(origin, replay.now.position)
        notes += _remarks(origin, reading, replay.now.position, marking)
        replay.pass_chance()
        seat = _seat(replay, heading, record, origin.is_record)
        replay.sitting = dataclasses.replace(replay.sitting, seat=seat, marking=marking)
        return shown(replay, notes)


def _recognised(menu: Menu, current: Rules, heading: Heading, origin: Origin) -> tuple[Rules, Origin]:
    """The first game that can read a text: the page's own, or one whose format the text looks like.

    A record in the place of a position is read too, and so is the reverse.
    """
    if heading.key:
        try:
            candidates = [menu.rules(heading.key)]
        except Refusal:
            advice = "Serve that game, or delete the first line to load it as this one."
            raise Refusal(
                f"this was saved from {heading.key!r:.80}, which is not on offer. {advice}"
            ) from None
    else:
        candidates = _candidates(menu, current, origin)
    errors: list[Exception] = []
    for attempt in (origin, origin._replace(is_record=not origin.is_record)):
        for rules in candidates:
            try:
                if attempt is origin or heading.key or format_of(rules.game(), origin.text):
                    read(rules.game(), attempt)
                    return rules, attempt
            except Exception as error:  # A game's own `parse` may meet another game's text with any error.
                errors.append(error)
    if candidates[0] == current:
        raise errors[0]
    raise Refusal(f"as {candidates[0].title}: {refusal_for(errors[0])}")


def _candidates(menu: Menu, current: Rules, origin: Origin) -> list[Rules]:
    """The page's own game is first, unless the text has another's marks and none of its own moves."""
    marked = [menu.rules(each.game) for each in FORMATS if each.marks(origin.text)]
    if not marked or format_of(current.game(), origin.text) or _has_moves(current, origin):
        return [current, *marked]
    return [*marked, current]


def _has_moves(rules: Rules, origin: Origin) -> bool:
    try:
        return bool(read(rules.game(), origin).record.moves)
    except Exception:
        return False


def _nearest_variant(menu: Menu, rules: Rules, start: Game) -> Rules:
    """The entry of the menu whose settings are most like a position's, such as Go's on a board of 19."""

    def differences(variant: Rules) -> float:
        """A setting that only one of the two has switched on counts twice."""
        own = variant.position()
        if type(own).__name__ != type(start).__name__:
            return math.inf
        pairs = [(getattr(own, name), getattr(start, name)) for name in start.__anatomy__.settings]
        return sum((ours != theirs) + (bool(ours) != bool(theirs)) for ours, theirs in pairs)

    variants = menu.variants_of(rules)
    return min(rules, *variants, key=differences) if variants else rules


def _text_of(rules: Rules, start: Game) -> str | None:
    """None unless it is read back as the same position."""
    with contextlib.suppress(Exception):
        text = heading_for(rules.key, start, None) + start.notation()
        return text if read(type(start), Origin(text, False)).record.start == start else None
    return None


def _seat(replay: Replay, heading: Heading, record: Record, is_record: bool) -> int | None:
    """The person's side, if the text says. Or else the side to move, or all after a result."""
    position, last = replay.now.position, replay.sitting.seat
    everyone = 0 if replay.is_hidden else None
    for seat in (*range(position.players), everyone):
        is_headed = heading.seat == (EVERYONE if seat is None else str(seat))
        if is_headed or record.players == players_for(seat, position.players):
            return seat
    has_result = is_record and (record.score is not None or position.is_over())
    if not replay.is_hidden and (last is None or has_result):
        return None
    if replay.now.moves:
        return int(position.turn)
    return last if last in range(position.players) else 0


def _remarks(origin: Origin, reading: Reading, end: Game, marking: Marking | None) -> Iterator[str]:
    if reading.has_next or origin.number > 1:
        yield f"The text has several games, and this is game {origin.number}. Load or save opens the others."
    if reading.earlier:
        yield f"Ply {reading.earlier} is no legal move here, so the game starts after it."
    if (score := reading.record.score) is None:
        return
    if not end.is_over():
        yield f"The record ends here, with {_result_in_words(score, end)}."
    elif end.players == 2 and score != (marking.score if marking else score_of(end)):
        yield f"The record's own result is {_result_in_words(score, end)}. The page goes by the rules here."


def _result_in_words(score: float, end: Game) -> str:
    """A score is player 0's. In bridge, the other side is player 1's."""
    if score == 0.5:
        return "a draw"
    winners = traits.team_of(end, int(score < 0.5))
    return f"a win for {' and '.join(sides_of(end)[player] for player in winners)}"
