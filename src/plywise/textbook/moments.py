"""A search as the stepper shows it after some of its steps."""

import dataclasses
from typing import Any

from plywise.textbook.picture import Picture
from plywise.textbook.pictures.figure import Figure
from plywise.textbook.stepper.embedding import page_of
from plywise.textbook.stepper.script import SIBLINGS
from plywise.textbook.trace import Trace


class Moment(Picture):
    """A trace after `step` steps. Its page opens there, or at the start if the search is over by then."""

    def __init__(self, trace: Trace, step: int) -> None:
        self._trace, self._step = trace, max(step, 0)

    def _figure(self, max_leaves: int | None) -> Figure:
        figure, script = self._trace._figure(max_leaves, SIBLINGS), self._trace._script(max_leaves)
        if self._step >= len(script["frames"]):
            return figure
        spots = {spot.node: spot for spot in figure.root.walk()}
        frames = script["frames"][: self._step]
        last_round = max((at for at, frame in enumerate(frames) if frame["kind"] == "deepen"), default=0)
        figure.root.erase_search()
        for node in script["nodes"]:
            spots[node["id"]].caption = node["caption"]
        for frame in frames[last_round:]:
            spot = spots[frame["node"]]
            spot.caption, spot.window = frame["caption"] or spot.caption, frame["window"]
            for node in frame["skipped"]:
                spots[node].reason = frame["text"]
                for below in spots[node].walk():
                    below.is_skipped = True
        words = f"step {self._step}. {frames[-1]['text']}" if frames else "before its first step."
        return dataclasses.replace(figure, summary=f"{self._trace._method.title}, {words}", reasons=())

    def _script(self, max_leaves: int | None) -> dict[str, Any]:
        script = self._trace._script(max_leaves)
        return script | {"step": self._step if self._step < len(script["frames"]) else 0}

    def to_html(self, *, max_leaves: int | None = None) -> str:
        """Where scripts do not run, the page shows the finished search, as a trace's own does."""
        return page_of(self._script(max_leaves), self._trace.to_svg(max_leaves=max_leaves))
