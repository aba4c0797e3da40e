"""One game between a person at the terminal and the engine."""

import random
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rich.text import Text

from plywise.apps.cli import progress, terminal
from plywise.apps.cli.boards import board_of, player_name
from plywise.apps.cli.results import labelled, value_text
from plywise.apps.cli.terminal import plain
from plywise.apps.common.failures import describe
from plywise.apps.common.positions import move_names
from plywise.apps.common.wording import basis, signed, verdict
from plywise.game import CHANCE, Game, IllegalMoveError, PlywiseError, wording
from plywise.game.base import is_legal, label_of, legal_moves
from plywise.game.drawing.characters import player_style
from plywise.game.move_lists import joined
from plywise.game.views import has_hidden_information, told

if TYPE_CHECKING:
    from plywise.engine import Engine, Result

HELP = {
    "hint": "ask what the engine would play",
    "undo": "take back your last move",
    "moves": "list all the legal moves",
    "level N": "let the engine play at level N, from 1 to 10",
    "time S": "let the engine think for S seconds a move",
    "depth N": "let the engine look N moves ahead",
    "help": "show this list",
    "quit": "leave the game",
}
INITIALS = {"h": "hint", "u": "undo", "m": "moves", "q": "quit"}
ALIASES = {"?": "help", "exit": "quit"}
FORCE = "/"
MOVES_SHOWN = 40


class _Quit(Exception):
    """The person has left."""


class TerminalGame:
    """A game in which the engine has all the other seats. `limits` and `switches` are keywords of `search`.

    `ask` shows a prompt and gives the line that is typed, or None once the input has ended.
    Where information is hidden, all that is shown comes from the person's own view of it.
    """

    def __init__(
        self,
        start: Game,
        person: int,
        engine: "Engine",
        limits: dict[str, Any],
        switches: dict[str, Any],
        dice: random.Random,
        ask: Callable[[Text], str | None],
    ) -> None:
        self._dice, self._hides = dice, has_hidden_information(start)
        self._person, self._engine, self._limits, self._switches = person, engine, limits, switches
        self._positions, self._names = [start], list[str]()
        self._ask = ask
        self._commands: dict[str, Callable[[str], None]] = {
            "hint": self._hint,
            "undo": self._undo,
            "moves": lambda _: self._list_moves(most=None),
            "level": lambda text: self._set_limit("level", int, text),
            "time": lambda text: self._set_limit("time", float, text),
            "depth": lambda text: self._set_limit("depth", int, text),
            "help": self._help,
            "quit": self._quit,
        }

    @property
    def _position(self) -> Game:
        return self._positions[-1]

    def run(self) -> Game:
        """Play until the game is over, or the person quits, or the input ends. Returns the last position."""
        self._warm_up(self._limits)  # Whatever is wrong with the game shows before the person starts on it.
        title = (plain(type(self._position).__name__), "bold")
        commands = (f"Type a move, or hint, {'' if self._hides else 'undo, '}help or quit.", "dim")
        terminal.show(Text.assemble(title, ": you are ", player_name(self._person), ". ", commands))
        try:
            while not self._position.is_over():
                if self._position.turn == CHANCE:
                    self._chance_turn()
                elif self._position.turn == self._person:
                    self._person_turn()
                else:
                    self._engine_turn()
            self._announce_end()
        except _Quit:
            terminal.show("The game is unfinished.")
        if self._names and not self._hides:  # A card that was folded stays secret.
            terminal.show(Text.assemble(("Moves played: ", "dim"), plain(joined(self._names))))
        return self._position

    def _play(self, move: Any) -> str | None:
        """Make a move, and return what the person is told of it."""
        name = str(self._position.format_move(move))
        text = told(self._position, move, self._person)
        self._names.append(name)
        self._positions.append(self._position.after(move))
        return None if text is None else plain(text)

    def _warm_up(self, limits: dict[str, Any]) -> None:
        brief: dict[str, Any] = {"nodes": 1} if limits.get("depth") is None else {"depth": 1}
        if isinstance(self._switches.get("opponents"), dict) and self._position.turn == self._person:
            brief["opponents"] = None  # They may name the person alone.
        self._search(**brief)

    def _search(self, **limits: Any) -> "Result":
        with progress.showing(
            lambda: "thinking" if self._hides else progress.activity(self._engine, "thinking")
        ):
            return self._engine.search(self._position, **self._switches | limits)

    def _chance_turn(self) -> None:
        from plywise.rules.traits import random_move

        if (text := self._play(random_move(self._position, self._dice))) is not None:
            terminal.show(Text.assemble("Chance gives ", (text, "bold"), "."))

    def _engine_turn(self) -> None:
        result, player = self._search(**self._limits), int(self._position.turn)
        who = Text(plain(wording.player_name(self._position, player)), player_style(player))
        if self._position.players == 2:
            who = Text("The engine")
        text = self._play(result.move)
        said = Text.assemble(
            who, *((" moves",) if text is None else (" plays ", (text, player_style(player)))), "."
        )
        if not self._hides:  # What it thinks of its chances would give its hand away.
            reach = "from its book" if result.from_book else basis(result)
            said.append(f"  ({signed(result.value)} for it: {verdict(result)}, {reach})", "dim")
        terminal.show(said)

    def _person_turn(self) -> None:
        terminal.show()
        terminal.show(board_of(self._position, self._person))
        self._list_moves(MOVES_SHOWN)
        before = self._position
        while self._position is before:
            if text := self._prompt():
                self._obey(text)

    def _prompt(self) -> str:
        text = self._ask(Text("Your move> ", player_style(self._person)))
        if text is None:
            raise _Quit
        return text.strip()

    def _obey(self, text: str) -> None:
        """Carry out a typed move or command. A legal move wins over a command of the same name."""
        names = [name.casefold() for name in move_names(self._position)]
        word, _, rest = text.casefold().removeprefix(FORCE).partition(" ")
        if text.startswith(FORCE) or not any(len(name) == 1 and name.isalpha() for name in names):
            word = INITIALS.get(word, word)
        command = self._commands.get(ALIASES.get(word, word))
        if command is not None and text.casefold() not in names:
            command(rest)
            return
        try:
            move = self._position.parse_move(text)
            if not is_legal(self._position, move):
                raise IllegalMoveError(f"{text!r} is not a legal move")
        except (ValueError, LookupError) as error:  # A game's own `parse_move` may meet a typo with either.
            terminal.show(Text(plain(describe(error)), "yellow"))
        else:
            label = plain(label_of(self._position, move))
            if (news := self._play(move)) not in (None, label):
                terminal.show(Text.assemble("You play ", (str(news), player_style(self._person)), "."))

    def _list_moves(self, most: int | None) -> None:
        moves = legal_moves(self._position)
        more = f" and {len(moves) - most} more: type moves" if most and len(moves) > most else ""
        listed = joined([self._explained(move) for move in moves[:most]])
        terminal.show(Text.assemble(("Legal moves: ", "dim"), plain(listed), (more, "dim")))

    def _explained(self, move: Any) -> str:
        """A move's text, with its label if that says more."""
        name, label = str(self._position.format_move(move)), label_of(self._position, move)
        return name if label.casefold() == name.casefold() else f"{name} ({label})"

    def _hint(self, _: str) -> None:
        result = self._search(time=self._limits.get("time"), opponents=None)  # The engine follows no policy.
        self._engine.clear()  # What a hint finds must not make a shallow search stronger.
        move = (plain(self._explained(result.move)), "bold cyan")
        terminal.show(
            Text.assemble("Try ", move, ". It is ", value_text(result), f" for you: {verdict(result)}.")
        )

    def _undo(self, _: str) -> None:
        if self._hides:
            terminal.show("There is no undo in a game with hidden information: you would know too much.")
            return
        turns = [ply for ply, earlier in enumerate(self._positions[:-1]) if earlier.turn == self._person]
        if not turns:
            terminal.show("You have no move to take back.")
            return
        terminal.show(f"You take back {plain(self._names[turns[-1]])}.")
        del self._positions[turns[-1] + 1 :], self._names[turns[-1] :]

    def _set_limit(self, name: str, kind: Callable[[str], Any], text: str) -> None:
        from plywise.runtime.limits import Limits
        from plywise.searches.levels.ladder import level_numbered

        try:
            limits = {name: kind(text)}
            if name == "level":
                level_numbered(limits[name])
            else:
                Limits(**limits)
            self._warm_up(limits)
        except ValueError as error:
            problem = error if isinstance(error, PlywiseError) else f"give a number, as in: {name} 4"
            terminal.show(Text(plain(problem), "yellow"))
        else:
            self._limits = limits
            self._engine.clear()
            terminal.show(f"The engine's {name} is now {limits[name]:g}.")

    def _help(self, _: str) -> None:
        terminal.show(labelled(dict(HELP)))
        terminal.show(f"Where a move has the name of a command, put {FORCE} before the command: {FORCE}quit.")

    def _quit(self, _: str) -> None:
        raise _Quit

    def _announce_end(self) -> None:
        from plywise.rules.traits import team_of

        terminal.show()
        terminal.show(board_of(self._position, self._person))
        position = self._position
        own, partners = position.utility(self._person), team_of(position, self._person)
        rivals = {
            player: position.utility(player) for player in range(position.players) if player not in partners
        }
        if not rivals:
            terminal.show(Text.assemble(("The game is over", "bold"), f": {signed(own)} for you."))
            return
        winner = max(rivals, key=rivals.__getitem__)
        other = rivals[winner]
        who = "The engine" if position.players == 2 else plain(wording.player_name(position, winner))
        won, lost = ("You win", "bold green"), (f"{who} wins", "bold red")
        outcome = won if own > other else lost if own < other else ("It is a draw", "bold blue")
        terminal.show(Text.assemble(outcome, f": {signed(own)} for you." if own else "."))
