"""A flat row of leaves, and the branching that makes a tree of it."""

import dataclasses
import math
import re
from collections.abc import Sequence
from typing import Any

from plywise.game import NotationError, SettingError
from plywise.game.quantities import check_count
from plywise.game.text import shorten
from plywise.game.wording import counted
from plywise.textbook.limits import building_in_bulk
from plywise.textbook.trees.lines import Line
from plywise.textbook.trees.literal import LiteralReader
from plywise.textbook.trees.located import fault
from plywise.textbook.trees.tree import Tree

BRANCHING_ADVICE = "such as --branching 2"
_STARTS_WITH_NUMBER = re.compile(r"""["']?[-+\u2212\u2013]?(?:\.?\d|∞|inf(?:inity)?\b)""", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A\b|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE)!)")


def row_start(lines: Sequence[Line], has_branching: bool) -> int | None:
    """The index of the first line of numbers, if the text is a row of them below any titles."""
    start = next((index for index, line in enumerate(lines) if _STARTS_WITH_NUMBER.match(line.text)), None)
    if start is None or any(":" in line.text or ">" in line.text for line in lines[start:]):
        return None
    if not all(_STARTS_WITH_NUMBER.match(line.text) for line in lines[start:]):
        return None
    level_lines = lines[:start] if has_branching else lines
    return start if len({line.indent for line in level_lines}) <= 1 else None


def title_above_row(lines: Sequence[Line]) -> str | None:
    """The last of the lines above a row. One that is mostly numbers is a part of the row, damaged."""
    for line in lines:
        cells = re.findall(r"[^\s,;]+", line.text)
        if 2 * sum(bool(_STARTS_WITH_NUMBER.match(cell)) for cell in cells) > len(cells):
            raise fault(
                line.number,
                f"{shorten(repr(line.text))} looks like leaves, but does not start with a number: "
                "mend its first leaf, or put a title on a line of its own",
            )
    return lines[-1].text.rstrip(":") if lines else None


def refuse_spreadsheet_errors(text: str) -> None:
    """Refuse a cell such as `#N/A`, which would make the rest of its line pass for a comment."""
    if found := _SPREADSHEET_ERROR.search(text):
        raise fault(text.count("\n", 0, found.start()) + 1, f"a leaf must be a number, not {found[0]!r}")


def read_row(lines: Sequence[Line], has_branching: bool) -> Any:
    """The numbers of a row, which may run over several lines."""
    first = lines[0].number
    pieces, previous = [], first
    for line in lines:
        pieces += ["\n" * (line.number - previous), line.text.rstrip(",; \t")]
        previous = line.number
    text = f"[{''.join(pieces)}]"
    row, end = LiteralReader(text, first).read(0)
    if end < len(text):
        raise fault(first, "a ']' closes nothing: the opening bracket is missing")
    if len(row) > 1 and not has_branching:
        raise fault(
            first,
            f"a row of {len(row):,} leaves needs a branching, {BRANCHING_ADVICE}; "
            "or put brackets round each node's children",
        )
    return row if len(row) > 1 else row[0]


def branching_of(text: str) -> list[int]:
    """The numbers of a branching that is typed as `3` or `3,2,2`."""
    numbers = re.split(r"[\s,x]+", text.strip(" ,[]"))
    if not all(number.isdecimal() and len(number) < 10 for number in numbers):
        raise SettingError(f"--branching is a whole number, or one for each level as in 3,2,2, not {text!r}")
    return list(map(int, numbers))


def checked_branching(branching: int | Sequence[int]) -> tuple[int, ...]:
    """One number for every level, or one for each level from the root down."""
    if not isinstance(branching, Sequence) or isinstance(branching, str):
        return (check_count("branching", branching, least=2),)
    if not branching:
        raise SettingError("branching needs at least one number")
    return tuple(check_count("branching", each, least=2 if len(branching) == 1 else 1) for each in branching)


@building_in_bulk()
def grouped(row: Tree, branching: tuple[int, ...]) -> Tree:
    """The tree whose leaves are the children of `row`."""
    if row.height != 1:
        if len(row.children) == branching[0]:
            return row
        raise NotationError("branching is for a flat row of leaves, and this tree has a shape of its own")
    nodes = row.children
    for width in reversed(_levels(len(nodes), branching)[1:]):
        nodes = tuple(Tree(nodes[start : start + width]) for start in range(0, len(nodes), width))
    return dataclasses.replace(row, children=nodes)


def _levels(leaves: int, branching: tuple[int, ...]) -> tuple[int, ...]:
    count = counted(leaves, "leaf does", "leaves do")
    if len(branching) > 1:
        if math.prod(branching) != leaves:
            product = " x ".join(map(str, branching))
            raise NotationError(
                f"{count} not fit a branching of {product}, which takes {math.prod(branching):,}"
            )
        return branching
    width, depth = branching[0], 1
    while width**depth < leaves:
        depth += 1
    if width**depth != leaves:
        fitting = " or ".join(f"{width**power:,}" for power in (depth - 1, depth) if power)
        raise NotationError(
            f"{count} not fit a branching of {width}, which takes {fitting}; "
            "if the levels differ, give a number for each, such as 3,2,2"
        )
    return branching * depth
