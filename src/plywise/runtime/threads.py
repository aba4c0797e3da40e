"""The threads of one search, and its clock.

The caller's thread runs no search. It waits, so it is free to keep the time and to hear Ctrl-C.
"""

import contextlib
import functools
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from plywise.compiler.native import Record, Signal
from plywise.compiler.program import EntryPoint
from plywise.compiler.runtime import PATIENCE, mapped
from plywise.game.blame import place_of
from plywise.runtime import watchdog
from plywise.runtime.compiled.clock import run_out
from plywise.runtime.compiled.worker import Stopped
from plywise.runtime.limits import Limits
from plywise.runtime.runner import Runner
from plywise.runtime.thread_pool import ThreadGroup, end_idle_threads
from plywise.runtime.watchdog import BOUNDED_PATIENCE, EndlessLoop, Halt, Watchdog

HURRIED_TICKS = BOUNDED_PATIENCE + PATIENCE
"""After Ctrl-C or an error: how long threads get to stop, before they are halted and then left behind."""

_left_behind: list[object] = []
"""The memory that a thread may still write to, if it could not be stopped."""

Answer = TypeVar("Answer")


class _StartAgain(Exception):
    """The block of `SearchThreads.repeatably` is to be run from its start."""


class SearchThreads:
    """Keeps the account of one call, which may run several programs in turn. Only running them is timed."""

    def __init__(self, limits: Limits | None = None) -> None:
        self.limits = limits or Limits()
        self._runners: Sequence[Runner] = ()
        self._past_nodes, self._past_seconds = 0, 0.0
        self._started: float | None = None
        self._is_out_of_time = self.is_stopped = self._may_start_again = False
        self.needs_wide_scores = False
        """Whether the search was started again for want of them."""

    @property
    def nodes(self) -> int:
        """The moves played so far."""
        return self._past_nodes + sum(runner.worker.nodes for runner in self._runners)

    @property
    def seconds(self) -> float:
        """The time spent searching so far."""
        started = self._started
        return self._past_seconds + (0.0 if started is None else time.perf_counter() - started)

    def stop(self) -> None:
        """End the call as if its time were up. Any thread may do this."""
        self.is_stopped = True
        self._time_is_up()

    def until(self, share: float) -> contextlib.AbstractContextManager[None]:
        """Within a block, stop once the call has used a share of its limits."""
        return self.within(self.limits.share(share))

    @contextlib.contextmanager
    def within(self, limits: Limits) -> Iterator[None]:
        """Have other limits for the length of a block."""
        usual, self.limits = self.limits, limits
        try:
            yield
        finally:
            self.limits = usual

    def repeatably(self, search: Callable[[], Answer], forget: Callable[[], None]) -> Answer:
        """What `search` gives if the rules have all the room and bits that they need from the start.

        Whenever they are given more, its nodes are taken back, `forget` is called, and it starts again.
        """
        nodes, self._may_start_again = self._past_nodes, True
        try:
            while True:
                with contextlib.suppress(_StartAgain):
                    return search()
                self._past_nodes = nodes
                forget()
        finally:
            self._may_start_again = False

    def on_mended(self, needs_wide_scores: bool = False) -> None:
        """For `run_job`. A search that the clock or `stop` ends is better served by going on."""
        if self._may_start_again and self.limits.time is None and not self.is_stopped:
            self.needs_wide_scores |= needs_wide_scores
            raise _StartAgain

    def spare(self, runner: Runner, nodes: int) -> None:
        """Let a runner go on to `nodes` when the time is up, until `release`, so that it gets a move."""
        runner.worker.spared_nodes = nodes

    def release(self, runner: Runner) -> None:
        """Undo `spare`. Compiled code has `clock.release`."""
        runner.worker.spared_nodes = 0
        if self._is_out_of_time:
            runner.worker.node_limit = 0

    def run(self, runners: Sequence[Runner], task: Callable[[Runner], bool], share: float = 1.0) -> None:
        """Run `task` for each runner, until one returns True or `share` of a limit is used."""
        limits, errors, group, watch = self.limits, list[BaseException](), ThreadGroup(), Watchdog()
        nodes = limits.nodes_left(self.nodes, share)
        for number, runner in enumerate(runners):
            runner.worker.number, runner.worker.is_out_of_time, runner.worker.nodes = number, False, 0
            runner.worker.node_limit = nodes // len(runners) + (nodes % len(runners) if number == 0 else 0)

        def work(runner: Runner) -> None:
            is_answered = False
            try:
                is_answered = task(runner)
            except (Stopped, Halt):
                pass
            except BaseException as error:
                errors.append(error)
            if is_answered or errors or runner is runners[0]:
                self._stop_all()

        self._runners, self._is_out_of_time, self._started = runners, False, time.perf_counter()
        try:
            if self.is_stopped:
                self._time_is_up()
            for runner in runners:
                group.start(functools.partial(work, runner))
            self._wait(group, None if limits.time is None else limits.time * share, watch, errors)
            if errors or watch.culprit:
                raise errors[0] if errors else watch.error()  # type: ignore[misc]
        except BaseException as error:
            self._hurry(group, watch)
            if isinstance(error, KeyboardInterrupt):
                _name_the_loop(error, [watch.error(), *errors])
            if not isinstance(error, Signal):
                end_idle_threads()
            raise
        finally:
            errors.clear()  # Their tracebacks hold this list, and a cycle would keep the search's memory.
            self._past_seconds, self._started = self.seconds, None
            self._past_nodes, self._runners = self.nodes, ()

    def call(self, runner: Runner, entry: EntryPoint, record: Record | None = None) -> bool:
        """`Runner.call` on one thread. Returns whether the entry point got to its end."""
        finished = False

        def task(_: Runner) -> bool:
            nonlocal finished
            runner.call(entry, record)
            finished = True
            return True

        self.run([runner], task)
        return finished

    def _wait(
        self, group: ThreadGroup, seconds: float | None, watch: Watchdog, errors: list[BaseException]
    ) -> None:
        """Wait until all threads end or one fails. Waits are short, since Ctrl-C does not always end one."""
        if seconds is not None and not self._runners[0].kernel.compiled:
            seconds -= sys.getswitchinterval()  # How long interpreted rules keep this thread from running.
        while group.running and not errors:
            left = watchdog.TICK if seconds is None else seconds - self.seconds
            if left <= 0:
                self._time_is_up()
            has_ended = group.wait(min(left, watchdog.TICK) if left > 0 else watchdog.TICK)
            if not has_ended and self._is_out_of_time:
                watch.tick(list(group.running))

    def _time_is_up(self) -> None:
        self._is_out_of_time = True
        for runner in self._runners:
            run_out(runner.worker)

    def _stop_all(self) -> None:
        for runner in self._runners:
            runner.worker.spared_nodes = 0
        self._time_is_up()

    def _hurry(self, group: ThreadGroup, watch: Watchdog) -> None:
        """Stop the threads of a call that has failed, whatever the rules are doing."""
        self._stop_all()
        for ticks in range(HURRIED_TICKS + PATIENCE):
            while group.running and group.wait(watchdog.HURRIED_TICK):
                pass
            if not group.running:
                return
            (watch.tick if ticks < HURRIED_TICKS else watch.halt)(list(group.running))
        _left_behind.extend(mapped.values())
        for runner in self._runners:
            runner.is_left_behind = True


def _name_the_loop(interrupt: KeyboardInterrupt, errors: list[BaseException | None]) -> None:
    places = [place_of(error) for error in errors if isinstance(error, EndlessLoop)]
    if places and (place := places[0]):
        interrupt.add_note(f"The rules were in the loop at {place[0]}, line {place[1]}")
