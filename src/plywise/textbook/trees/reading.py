"""Finds out which notation a text is in, and reads its trees."""

import dataclasses
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from plywise.formats.text_files import decode, read_text
from plywise.game import LimitError, NotationError, PlywiseError
from plywise.game.text import normalised
from plywise.textbook.limits import MAX_CHARACTERS
from plywise.textbook.trees import rows
from plywise.textbook.trees.adjacency_lines import adjacency_of_lines, is_adjacency_list
from plywise.textbook.trees.bracketed import START, Found, bracketed_trees
from plywise.textbook.trees.building import build_tree
from plywise.textbook.trees.headings import past_label, sections_of
from plywise.textbook.trees.lines import Line, content_lines
from plywise.textbook.trees.located import line_of, located
from plywise.textbook.trees.numerals import as_number
from plywise.textbook.trees.outline import outlined_trees
from plywise.textbook.trees.shapes import PLAYERS, is_list, record_in
from plywise.textbook.trees.tree import Tree, check_size

Branching = int | Sequence[int] | None
_ONE_WORD_IN_BRACKETS = re.compile(r"[^(]*\([^\s,()]*\)(?:\s*(?::|=|->).*)?")
_LIST_OF_NAMES = re.compile(r"""\w+\s*[:=]\s*\[\s*['"]?([^\W\d]\w*)[^\[\](){}]*\]""")


def parse_tree(source: object, /, *, branching: Branching = None) -> Tree:
    """The one tree in a text, in a file given as a `Path`, or in Python's lists, tuples and dicts.

    `branching` groups a flat row of leaves: one number for every level, or one for each.
    """
    trees = parse_trees(source, branching=branching)
    if len(trees) > 1:
        raise NotationError(f"there are {len(trees):,} trees here, not one: parse_trees reads them all")
    return trees[0]


def parse_trees(source: object, /, *, branching: Branching = None) -> list[Tree]:
    """Every tree in `source`, read as by `parse_tree` with `branching`. A mistake raises `NotationError`."""
    trees = []
    for tree in each_tree(source, branching):
        if isinstance(tree, PlywiseError):
            raise tree
        trees.append(tree)
    return trees


def each_tree(source: object, branching: Branching = None) -> Iterator[Tree | PlywiseError]:
    """Each tree in `source`, or the error in its place. There is at least one of either."""
    widths = None if branching is None else rows.checked_branching(branching)
    is_empty, prefix = True, f"{source}, " if isinstance(source, os.PathLike) else ""
    for found in _found_in(source, widths is not None):
        for title, data, line in _unpacked(found):
            is_empty = False
            try:
                yield _finished(title, data, widths)
            except PlywiseError as error:
                yield type(error)(f"{prefix}{located(error, line)}")
    if is_empty:
        yield NotationError(f"{prefix}there is no tree here: write one such as [[3, 12, 8], [2, 4, 6]]")


def passage_of(text: str, index: int) -> tuple[slice, slice]:
    """The least part of a normalised text to rewrite for a change to one tree, and the trees in it."""
    first = 0
    for found, span in bracketed_trees(text) if _is_bracketed(text) else ():
        count = len(list(_unpacked(found)))
        if index < first + count:
            return span, slice(first, first + count)
        first += count
    return slice(0, len(text)), slice(0, None)


def _found_in(source: object, has_branching: bool) -> Iterator[Found]:
    if isinstance(source, os.PathLike):
        _check_length(os.path.getsize(source) if os.path.isfile(source) else 0)
        source = read_text(source)
    elif isinstance(source, bytes):
        source = decode(source)
    if isinstance(source, str):
        _check_length(len(source))
        try:
            yield from _found_in_text(normalised(source), has_branching)
        except PlywiseError as error:
            yield None, error, 0
    elif (
        isinstance(source, Tree | Sequence | Mapping)
        or hasattr(source, "tolist")
        or as_number(source) is not None
    ):
        yield None, source, 0
    else:
        raise TypeError(f"give a tree, as text, a Path, lists or dicts, or a plywise.Game, not {source!r}")


def _found_in_text(text: str, has_branching: bool) -> Iterator[Found]:
    if _is_bracketed(text):
        yield from (found for found, _ in bracketed_trees(text))
        return
    lines = []
    for line in content_lines(text):
        lines.append(line)
        check_size(nodes=len(lines))
    for heading, section in sections_of(lines) if lines else ():
        try:
            for title, data, number in _found_in_lines(section, text, has_branching):
                yield title or heading, data, number
                heading = None
        except PlywiseError as error:
            yield heading, error, 0


def _found_in_lines(lines: Sequence[Line], text: str, has_branching: bool) -> Iterator[Found]:
    if (start := rows.row_start(lines, has_branching)) is not None:
        rows.refuse_spreadsheet_errors(text)
        title = rows.title_above_row(lines[:start])
        yield title, rows.read_row(lines[start:], has_branching), lines[start].number
    elif is_adjacency_list(lines):
        yield *adjacency_of_lines(lines), lines[0].number
    else:
        yield from outlined_trees(lines)


def _is_bracketed(text: str) -> bool:
    """Whether a text is in bracket notation. Outlines may have brackets too, so the first one decides."""
    if not any(bracket in text for bracket in "[({"):
        return False
    margin, whole = None, text.strip()
    for line in content_lines(text):
        margin = line.indent if margin is None else margin
        is_whole = line.text == whole or _LIST_OF_NAMES.fullmatch(line.text)
        rest = line.text if is_whole else line.text[past_label(line.text) :]
        if line.text[0] in "[{" or (rest.startswith(("[", "{")) and line.indent <= margin):
            return True
        if rest.startswith("(") and line.indent <= margin:
            return not re.fullmatch(r"\((max|min|chance)\).*", rest, re.IGNORECASE)
        if START.match(rest + "\n") and line.indent <= margin:
            if _ONE_WORD_IN_BRACKETS.fullmatch(rest):
                continue
            names = _LIST_OF_NAMES.fullmatch(line.text)
            return not (names and re.search(rf"^[ \t]*{names[1]}\b.{{0,12}}[:=]", text, re.MULTILINE))
    return False


def _unpacked(found: Found) -> Iterator[Found]:
    """An array of tree objects is several trees, and an object with the key `tree` holds one."""
    title, data, line = found
    if isinstance(data, Mapping) and is_list(data.get("trees")):
        items = data["trees"]
    else:
        items = data if is_list(data) and data and all(map(_is_whole_tree, data)) else [data]
    for item in items:
        record = _record(item)
        name = record.get("title", record.get("name") if "tree" in record else None)
        yield title if name is None else str(name), record.get("tree", item), line_of(item, line)


def _record(item: Any) -> dict[str, Any]:
    try:
        return record_in(item) or {}
    except NotationError:
        return {}  # Building the tree reports it.


def _is_whole_tree(item: Any) -> bool:
    record = _record(item)
    return bool(record.get("children") or "tree" in record) and "probability" not in record


def _finished(title: str | None, data: Any, branching: tuple[int, ...] | None) -> Tree:
    if isinstance(data, PlywiseError):
        raise data
    tree = build_tree(data)
    if branching is not None:
        tree = rows.grouped(tree, branching)
    if title is not None and title.lower() in PLAYERS and tree.player is None:
        return dataclasses.replace(tree, player=PLAYERS[title.lower()])
    return dataclasses.replace(tree, title=title) if title and title.strip("`=-~* ") else tree


def _check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise LimitError(f"the text is longer than the limit of {MAX_CHARACTERS:,} characters")
