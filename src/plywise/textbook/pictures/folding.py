"""Chooses the part of a tree that a picture has room for."""

from collections.abc import Sequence

from plywise.game.quantities import check_count
from plywise.game.text import shorten
from plywise.game.wording import counted
from plywise.textbook.pictures.figure import Form, Spot
from plywise.textbook.tracing.catalogue import leaf_name
from plywise.textbook.tracing.data import Cut, TraceNode
from plywise.textbook.tracing.record import Recording
from plywise.textbook.trees.numerals import exact
from plywise.textbook.wording import RELATIONS, number_text, window_text

WHOLE_UP_TO = 256
"""The leaves of the largest tree that is drawn whole, unless the caller says otherwise."""
FOLDED_TO = 40
LEVELS_DRAWN = 32
SIBLINGS_DRAWN = 12
LONGEST_LABEL = 60


class Folder:
    """Makes spots of nodes. Wins and losses are marked only where there are estimates for them to outrank."""

    def __init__(
        self, nodes: Sequence[TraceNode], cuts: Sequence[Cut], record: Recording, featured: int | None = None
    ) -> None:
        """`featured` is the index of a move at the root, which is opened in place of the best one."""
        self._featured = featured
        self._nodes, self._is_game, self._has_estimates = nodes, record.is_game, record.has_estimates
        self._cuts = {cut.node: cut for cut in cuts}
        self._leaves = [int(not node.children) for node in nodes]
        self._read = [int(not node.children and not node.is_skipped) for node in nodes]
        for node in reversed(nodes):
            if node.parent is not None:
                self._leaves[node.parent] += self._leaves[node.id]
                self._read[node.parent] += self._read[node.id]

    def root(self, max_leaves: int | None, siblings: int) -> Spot:
        """The root of the picture. A tree that is too large keeps its top levels and its principal line."""
        if max_leaves is not None:
            check_count("max_leaves", max_leaves, least=2)
        if self._leaves[0] <= (max_leaves or WHOLE_UP_TO):
            return self._whole(self._nodes[0], LEVELS_DRAWN)
        return self._folded(max_leaves or FOLDED_TO, siblings)

    def _whole(self, node: TraceNode, levels: int) -> Spot:
        spot = self._spot(node)
        if levels:
            spot.children = [self._whole(self._nodes[child], levels - 1) for child in node.children]
            spot.folded = ""
        return spot

    def _folded(self, room: int, siblings: int) -> Spot:
        """Open whole levels while they fill at most half the room, and then only the principal line."""
        root = self._spot(self._nodes[0])
        row, used, most = [(self._nodes[0], root)], 1, min(room, siblings)
        for _ in range(LEVELS_DRAWN):
            row = [(node, spot) for node, spot in row if node.children and not node.is_skipped]
            if used + _added(row, most) > room // 2:
                row = [(node, spot) for node, spot in row if self._is_opened(node)]
            if used + _added(row, most) > room:
                break
            used += _added(row, most)
            row = [pair for node, spot in row for pair in self._open(node, spot, most)]
        return root

    def _open(self, node: TraceNode, spot: Spot, most: int) -> list[tuple[TraceNode, Spot]]:
        children = [self._nodes[child] for child in node.children]
        shown = children
        if len(children) > most:
            first = sorted(children, key=self._is_kept, reverse=True)[: most - 1]
            shown = sorted(first, key=lambda child: child.id)
        opened = [(child, self._spot(child)) for child in shown]
        spot.children, spot.folded = [child for _, child in opened], ""
        if len(shown) < len(children):
            spot.children.append(Spot("more", caption=f"{len(children) - len(shown):,} more"))
        return opened

    def _is_opened(self, node: TraceNode) -> bool:
        if node.parent == 0 and self._featured is not None:
            return node.index == self._featured
        return node.is_principal

    def _is_kept(self, node: TraceNode) -> bool:
        return node.is_principal or self._is_opened(node)

    def _spot(self, node: TraceNode) -> Spot:
        form: Form = "leaf" if node.is_leaf else node.player
        spot = Spot(form, node.id, is_skipped=node.is_skipped, is_principal=node.is_principal)
        is_unnamed = node.parent is not None and node.name == leaf_name(self._nodes[node.parent], node.index)
        if not (self._is_game or is_unnamed):
            spot.name = shorten(node.name, LONGEST_LABEL)
        odds = None if node.probability is None else number_text(exact(node.probability))
        move = None if node.move is None else shorten(node.move, LONGEST_LABEL)
        spot.edge = f"{move} ({odds})" if move and odds else move or odds or ""
        if node.value is not None:
            relation = "" if node.is_leaf or node.bound is None else f"{RELATIONS[node.bound]} "
            spot.caption = relation + self._text(node, "value")
        if node.alpha is not None and not node.is_leaf:
            spot.window = window_text(self._text(node, "alpha"), self._text(node, "beta"))
        if node.stand_pat is not None:
            spot.window += f", stand pat {self._text(node, 'stand_pat')}"
        if node.id in self._cuts:
            spot.reason, spot.is_deep = self._cuts[node.id].reason, self._cuts[node.id].is_deep
        if node.children:
            spot.folded = self._contents(node)
        return spot

    def _text(self, node: TraceNode, field: str) -> str:
        text = number_text(getattr(node, field), self._has_estimates and field in node.decided)
        return shorten(text, LONGEST_LABEL // 2)

    def _contents(self, node: TraceNode) -> str:
        read, leaves = self._read[node.id], self._leaves[node.id]
        if self._is_game:
            return f"{read:,} read"
        return counted(leaves, "leaf", "leaves") if node.is_skipped else f"{read:,} of {leaves:,} read"


def _added(row: list[tuple[TraceNode, Spot]], most: int) -> int:
    return sum(min(len(node.children), most) - 1 for node, _ in row)
