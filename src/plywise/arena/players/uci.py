"""An outside chess engine, driven by python-chess."""

import asyncio
import contextlib
import logging
import math
import subprocess
from collections.abc import Awaitable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from plywise.arena.forfeits import Forfeit
from plywise.arena.players.base import Choice, Turn
from plywise.arena.players.outside import QUIT_SECONDS, OutsidePlayer, kill_group, legal_move
from plywise.game import Game, UnsupportedGameError
from plywise.game.extras import needing_extra
from plywise.game.wording import TRUTHS
from plywise.runtime.limits import DEFAULT_TIME

if TYPE_CHECKING:
    import chess.engine

Answer = TypeVar("Answer")


class UciPlayer(OutsidePlayer):
    """A UCI engine. It has an event loop of its own, which runs only while it waits for the engine."""

    _engine: "chess.engine.UciProtocol | None" = None

    def prepare(self, starts: Sequence[Game]) -> None:
        with needing_extra("chess", "a UCI engine"):
            import chess
        try:
            chess.Board(starts[0].notation())
        except ValueError:
            raise UnsupportedGameError(f"a UCI engine plays chess, not {type(starts[0]).__name__}") from None

    def _launch(self, start: Game) -> None:
        import chess.engine

        for library in ("chess.engine", "asyncio"):  # The match reports an engine's faults itself.
            logging.getLogger(library).addHandler(logging.NullHandler())
        self._loop = asyncio.new_event_loop()
        self._transport, self._engine = self._loop.run_until_complete(
            chess.engine.UciProtocol.popen(self.command, stderr=subprocess.DEVNULL, start_new_session=True)
        )
        self._wait(self._engine.initialize(), self.timeout)
        options = {name: self._option(name, value) for name, value in self.entrant.options.items()}
        self._wait(self._engine.configure(options), self.timeout)

    def _option(self, name: str, value: Any) -> Any:
        """An option's value for python-chess, which would take any text but `false` for true."""
        assert self._engine is not None
        option = self._engine.options.get(name)
        if option is None or option.type != "check":
            return value
        if (truth := TRUTHS.get(str(value).casefold())) is None:
            raise Forfeit("crash", f"its option {name} is true or false, not {value!r}")
        return truth

    def _new_game(self, start: Game) -> None:
        import chess

        assert self._engine is not None
        self._board = chess.Board(start.notation())
        self._engine.send_line("ucinewgame")
        self._engine.first_game = False  # Otherwise it would be sent again, on the clock.
        self._wait(self._engine.ping(), self.timeout)

    def _think(self, turn: Turn, patience: float) -> Choice:
        import chess.engine

        assert self._engine is not None
        for ply in turn.plies[len(self._board.move_stack) :]:
            self._board.push_uci(ply.name)
        request = self._engine.play(self._board, self._limit(turn), info=chess.engine.INFO_SCORE)
        answer = self._wait(request, patience, refusal="illegal move")
        move = legal_move(turn.position, answer.move.uci() if answer.move else "(none)")
        if "score" not in answer.info or answer.info.get("lowerbound") or answer.info.get("upperbound"):
            return Choice(move)
        score = answer.info["score"].relative
        mate = math.inf if score > chess.engine.Cp(0) else -math.inf
        return Choice(move, mate if score.is_mate() else score.score())

    def _limit(self, turn: Turn) -> "chess.engine.Limit":
        import chess.engine

        limits = self.entrant.chosen("time", "depth", "nodes")
        if (own := turn.clock) is not None:
            white, black = (clock or own for clock in turn.clocks)
            limits |= {"white_clock": white.left, "white_inc": white.increment}
            limits |= {"black_clock": black.left, "black_inc": black.increment}
            limits |= {"remaining_moves": own.moves_to_go}
        return chess.engine.Limit(**limits) if limits else chess.engine.Limit(time=DEFAULT_TIME)

    def _wait(self, request: Awaitable[Answer], seconds: float, refusal: str = "crash") -> Answer:
        import chess.engine

        try:
            return self._loop.run_until_complete(asyncio.wait_for(request, seconds))
        except TimeoutError:
            raise Forfeit("hang", f"it gave no answer in {seconds:g} s") from None
        except chess.engine.EngineTerminatedError:
            raise Forfeit("crash", f"it exited with status {self._transport.get_returncode()}") from None
        except chess.engine.EngineError as error:
            raise Forfeit(refusal, str(error)) from None

    def _end(self) -> None:
        if (engine := self._engine) is not None:
            try:
                with contextlib.suppress(Exception):
                    engine.send_line("quit")
                    self._loop.run_until_complete(asyncio.wait([engine.returncode], timeout=QUIT_SECONDS))
            finally:
                kill_group(self._transport.get_pid())
            self._loop.run_until_complete(asyncio.wait([engine.returncode], timeout=QUIT_SECONDS))
            self._transport.close()
        self._engine = None
        self._loop.close()
