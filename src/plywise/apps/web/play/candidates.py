"""A search's results as plain data. The page puts their values into words."""

import math
from typing import Any

from plywise.apps.common.wording import brief_count, duration, outcome_of, verdict
from plywise.apps.web.play.boards import board_for
from plywise.apps.web.play.outcomes import is_score, number, stakes_of, winners_of
from plywise.engine import Result
from plywise.game import Game, Record
from plywise.rules import traits
from plywise.searches import methods

LONGEST_LINE = 12


def listed(position: Game, results: list[Result]) -> dict[str, Any]:
    """Each move with its value for the player to move, and how they were found."""
    best = results[0]
    method = "the book" if best.from_book else methods.METHODS[best.algorithm].title
    if best.strategy is not None:
        return {"candidates": _mixture(position, best), "method": method}
    candidates = [_candidate(position, result) for result in results]
    if best.playouts and not candidates[0]["detail"]:
        candidates[0]["detail"] = "tried most"  # A move that was seldom tried may show a higher value.
    return {"candidates": candidates, "method": method}


def progress(results: list[Result], nodes: int, seconds: float) -> dict[str, str]:
    """The work so far."""
    figures = {}
    if playouts := max((result.playouts for result in results), default=0):
        figures["playouts"] = brief_count(playouts)
    elif depth := max((result.depth for result in results if not result.from_book), default=0):
        figures["depth"] = str(depth)
    if nodes and seconds:
        figures |= {"nodes": brief_count(nodes), "speed": f"{brief_count(nodes / seconds)}/s"}
    return figures | {"time": duration(seconds)}


def _candidate(position: Game, result: Result) -> dict[str, Any]:
    """One move's row."""
    detail = verdict(result) if result.proven else _reach(result)
    return _entry(position, result.line, result) | {"detail": detail, "end": _end(position, result)}


def _mixture(position: Game, result: Result) -> list[dict[str, Any]]:
    """The rows for a mixed strategy, which gives each move a probability, and has one value for them all."""
    shares = sorted(result.strategy.probabilities(position).items(), key=lambda item: -item[1])
    return [_entry(position, [move], result) | {"share": float(share)} for move, share in shares]


def _entry(position: Game, line: list[Any], result: Result) -> dict[str, Any]:
    """A value that is the mean of the utilities is expected. Where all wins are alike, it gives a chance."""
    board, positions = board_for(position), Record(position, line).positions()
    labels = [board.label(before, move) for move, before in zip(line[:LONGEST_LINE], positions, strict=False)]
    is_expected = bool(result._is_plain or result.proven or result.playouts or result.strategy is not None)
    chance = None
    if is_expected and (stakes := stakes_of(position)) and stakes[0] <= result.value <= stakes[1]:
        chance = number((result.value - stakes[0]) / (stakes[1] - stakes[0]))
    move = {"name": str(position.format_move(line[0])), "line": labels, "isProven": result.proven}
    worth = {"worth": number(result.value), "lead": number(result._lead), "chance": chance}
    return move | worth | {"isExpected": is_expected}


def _end(position: Game, result: Result) -> dict[str, Any] | None:
    """The finished game that gave a value: its result for the mover, that player's moves, and any score."""
    if result.ends_in is None and (traits.is_averaged(position) or not result.proven):
        return None
    *before, last = Record(position, result.line).positions()
    outcome = outcome_of(result) if traits.has_two_sides(position) else None
    moves = result.ends_in and math.ceil(result.ends_in / position.players)
    if last.is_over():
        moves, winners = sum(each.turn == position.turn for each in before), winners_of(last)
        if outcome is None and winners is not None:
            is_drawn = not winners and len(traits.team_of(position, 0)) < position.players
            outcome = "win" if position.turn in winners else "draw" if is_drawn else "loss"
    has_score = outcome is None or is_score(position, result.value)
    return {"result": outcome, "moves": moves, "score": number(result.value) if has_score else None}


def _reach(result: Result) -> str:
    """How deeply a move was searched. The playouts are not shown, since they are the whole search's."""
    if result.from_book:
        return "from the book"
    return "" if result.playouts else f"depth {result.depth}"
