"""The steps of a trace as a table."""

from collections.abc import Callable, Iterator, Sequence

from plywise.textbook.tracing.data import Step, TraceNode
from plywise.textbook.wording import ALPHA, BETA, number_text

MOST_INDENTS = 20


def step_lines(
    steps: Sequence[Step], nodes: Sequence[TraceNode], spell: Callable[[str], str]
) -> Iterator[str]:
    """A heading, then each step with its window, indented by level. `spell` adapts text to the terminal."""
    levels = [0] * len(nodes)
    for node in nodes:
        levels[node.id] = 0 if node.parent is None else levels[node.parent] + 1
    has_window = any(step.alpha is not None for step in steps)
    rows = [["step", *[spell(ALPHA), spell(BETA)] * has_window]]
    for number, step in enumerate(steps, 1):
        window = (step.alpha, step.beta) if has_window else ()
        rows.append([str(number), *(spell(number_text(end)) for end in window)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    texts = ["", *("  " * min(levels[step.node], MOST_INDENTS) + spell(step.text) for step in steps)]
    for row, text in zip(rows, texts, strict=True):
        yield "  ".join([*map(str.rjust, row, widths), text]).rstrip()
