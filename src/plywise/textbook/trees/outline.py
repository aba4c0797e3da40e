"""Indented outlines: one node a line, such as `B (MIN)`, `D: 3`, `E: 2 4 6` or `p=1/3 F`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from plywise.game import PlywiseError
from plywise.game.text import shorten
from plywise.textbook.limits import building_in_bulk
from plywise.textbook.trees.bracketed import Found
from plywise.textbook.trees.lines import Line, Sign, children_in, words_of
from plywise.textbook.trees.located import Table, fault, located
from plywise.textbook.trees.shapes import PLAYERS
from plywise.textbook.trees.tree import check_size

_ODDS = re.compile(r"\b(?:p|prob|probability)\s*=\s*([\d./]+%?)")
_VALUE_LABEL = re.compile(r"(?<=[\s(])(?:v|value|estimate)\s*(?==)")
_DECIMAL_COMMA = re.compile(r"\s*\d+,\d+\s*")


def outlined_trees(lines: Sequence[Line]) -> Iterator[Found]:
    """Each line at the left margin starts a tree, or is the title of the next if nothing is below it."""
    starts = [0]
    for index, line in enumerate(lines):
        if index and line.indent <= lines[starts[-1]].indent:
            starts.append(index)
    title = None
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        first = lines[start]
        if end - start == 1 and len(starts) > 1 and not re.search(r":[-\s\d.,\[\]]+\d[\s,]+-?\d", first.text):
            if re.search(r"[^\W\d]{2}|^[^\W\d]\w*:$", first.text) and (
                end < len(lines) or not re.search(r"\d", first.text)
            ):
                title = first.text.rstrip(":")
            else:
                cause = f"{shorten(repr(first.text))} belongs to no tree: indent it below its parent"
                yield None, fault(first.number, cause), first.number
            continue
        try:
            yield title, _nest(lines[start:end]), first.number
        except PlywiseError as error:
            yield title, located(error, first.number), first.number
        title = None


@building_in_bulk()
def _nest(lines: Sequence[Line]) -> Table:
    check_size(nodes=len(lines))
    path: list[tuple[int, Table]] = []
    steps: dict[int, int] = {}
    for index, line in enumerate(lines):
        closed = None
        while path and path[-1][0] >= line.indent:
            closed = path.pop()[0]
        if closed is not None and closed != line.indent:
            raise fault(line.number, "this line's indentation matches none of the lines above it")
        parent = path[-1][1] if path else {}
        is_parent = index + 1 < len(lines) and lines[index + 1].indent > line.indent
        node = _node(line, parent.get("player") == "chance", is_parent)
        if path:
            parent["children"].append(node)
            steps.setdefault(line.indent - path[-1][0], line.number)
        path.append((line.indent, node))
    if 1 in steps and len(steps) > 1:
        raise fault(
            steps[1], "this line is indented by one space, unlike the others: is it a child or a sibling?"
        )
    return path[0][1]


def _node(line: Line, is_outcome: bool, is_parent: bool) -> Table:
    node = Table(line.number)
    text = line.text
    if "=" in text:
        if odds := _ODDS.search(text):
            node["probability"], text = odds[1], text.replace(odds[0], " ")
        text = _VALUE_LABEL.sub("", text)
    if _DECIMAL_COMMA.fullmatch(re.split(r"[:=]", text)[-1]):
        raise fault(
            line.number, f"{shorten(text)} is unclear: write 3.5 for a decimal, or 3, 5 for two leaves"
        )
    words: list[Any] = words_of(text, line.number)
    if is_outcome and not node and words and not isinstance(words[0], str) and (is_parent or len(words) > 1):
        node["probability"] = words.pop(0)
    for each in words:
        if isinstance(each, str) and each.lower() in PLAYERS:
            node["player"] = PLAYERS[each.lower()]
    words = [each for each in words if not (isinstance(each, str) and each.lower() in PLAYERS)]
    name, numbers = _name_and_numbers(words, line.number)
    if name:
        node["name"] = name
    if is_parent and len(numbers) > 1:
        raise fault(line.number, "a node has either a row of leaves or lines below it, not both")
    node["children"] = children_in(numbers, node.get("player")) if len(numbers) > 1 else []
    if len(numbers) == 1:
        node["value"] = numbers[0]
    return node


def _name_and_numbers(words: list[Any], line: int) -> tuple[str, list[Any]]:
    """The name ends at a sign if there is one, and otherwise at the first number."""
    ends = [index for index, each in enumerate(words) if isinstance(each, Sign)]
    ends = ends or [index for index, each in enumerate(words) if not isinstance(each, str)]
    end = ends[0] if ends else len(words)
    name = [each for each in words[:end] if not isinstance(each, Sign)]
    rest = [each for each in words[end:] if not isinstance(each, Sign)]
    while not name and rest and isinstance(rest[0], str):
        name.append(rest.pop(0))
    for each in rest:
        if isinstance(each, str):
            raise fault(line, f"a leaf must be a number, not {shorten(repr(each))}")
    return " ".join(map(str, name)), rest
