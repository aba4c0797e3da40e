"""Writes `docs/reference.md` from the docstrings of the public names: `python -m tools.reference`.

`reference_outline.md` gives the page's order, introductions and examples. Each of its lines of the form
`::: plywise.search` is replaced by that name's signature, docstring and members.
"""

import ast
import inspect
import itertools
import pkgutil
import re
import typing
from pathlib import Path

import plywise
from plywise.game.drawing import parts as parts_module
from plywise.textbook import Picture

OUTLINE = Path(__file__).with_name("reference_outline.md")
PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
DIRECTIVE = re.compile(r"^::: (\S+)$", re.MULTILINE)
MADE_BY_PLYWISE = """Book BookMove CheckReport Cut EndgameOutcome EndgameTable Endgames Exercise Generation
MatchResult Model Picture Playtest Playtests PositionCount Result Standing Step Strategy Study
TournamentResult Trace TraceNode Tuning Verdict""".split()
"""The classes whose constructors are private."""
UNSHOWN_BASES = ("object", "ABC", "Figures", "_Shown")
READERS = ["board_size", "owner_at", "squares_of"]
GAME_MEMBERS = {
    "TicTacToe": READERS,
    "ConnectFour": READERS,
    "Chess": [*READERS, "piece_at", "san"],
    "Checkers": [*READERS, "piece_at"],
    "Othello": READERS,
    "Go": [*READERS, "score", "dead_stones", "with_stones"],
    "Backgammon": ["checkers_on", "xgid"],
    "Pig": ["scores", "pot", "roller"],
    "Scrabble": ("scores", "score", "rack", "tile_at"),
    "Battleship": ["board_size", "has_ship", "has_fired"],
    "Kuhn": ["cards", "bets"],
    "Bridge": ["hands", "won"],
    "Leduc": ["cards", "bets", "stakes"],
    "Monopoly": ["net_worth", "raisable", "survivors"],
    "Holdem": ["hole", "board", "chips", "bets", "folded", "pot", "to_call"],
}
"""The public members of the built-in games, beyond those of `Game` and the hooks."""


def signature_of(function):
    """With no annotations and no `self`. A private marker for a missing argument shows as `...`."""
    signature = inspect.signature(function)
    parameters = [
        each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"
    ]
    return re.sub(r"<object .*?>", "...", str(inspect.Signature(parameters)))


def is_built_in_game(thing):
    return inspect.isclass(thing) and plywise.Game in thing.__mro__[1:]


def call_of(thing):
    """The parameters of a function, a public constructor or a built-in game, in brackets."""
    if is_built_in_game(thing):
        own = [each for each in thing.__anatomy__.settings if each not in plywise.Game.__anatomy__.settings]
        return f"({', '.join(f'{each}={getattr(thing, each)!r}' for each in own)})"
    if thing.__name__ in MADE_BY_PLYWISE or BaseException in getattr(thing, "__mro__", ()):
        return ""
    return signature_of(thing.__init__ if thing is plywise.Game else thing)


def bases_of(kind):
    if is_built_in_game(kind):
        return ["Game"]
    return [base.__name__ for base in kind.__bases__ if base.__name__ not in UNSHOWN_BASES]


def assigned_in(owner):
    """The attributes that the source of a class or module assigns, each with its docstring."""
    tree, found = ast.parse(inspect.getsource(owner)), {}
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                found.setdefault(name, "")
            case ast.Module(body=body) | ast.ClassDef(body=body) | ast.FunctionDef("__init__", body=body):
                for statement, following in itertools.pairwise(body):
                    match statement, following:
                        case (ast.AnnAssign(name) | ast.Assign([name]), ast.Expr(ast.Constant(str(text)))):
                            found[ast.unparse(name).removeprefix("self.")] = text
    return found


def members_of(kind):
    """The docstring of each public method and attribute of a class, by name. One with none has ""."""
    if is_built_in_game(kind):
        own = (base for base in kind.__mro__ if base.__module__.startswith("plywise.games"))
        fields = {name: text for base in own for name, text in assigned_in(base).items() if text}
        return {
            name: fields.get(name) or inspect.getdoc(getattr(kind, name))
            for name in GAME_MEMBERS[kind.__name__]
        }
    members = {}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("plywise") and (base is kind or base is not Picture):
            assigned = assigned_in(base)
            for name in [*inspect.get_annotations(base), *assigned, *vars(base)]:
                member = vars(base).get(name)
                is_code = any(hasattr(member, mark) for mark in ("__code__", "__func__", "fget", "func"))
                members[name] = (inspect.getdoc(member) or "") if is_code else assigned.get(name, "")
    return {name: text for name, text in members.items() if not name.startswith("_")}


def member_call(kind, name):
    member = getattr(kind, name, None)
    return name + (signature_of(member) if callable(member) else "")


def row(kind, name, text):
    """A class method is shown with its class's name."""
    owner = f"{kind.__name__}." if inspect.ismethod(getattr(kind, name, None)) else ""
    return f"| `{owner}{member_call(kind, name)}` | {' '.join(text.split())} |"


def section(path):
    """The Markdown for one public name. A member with no docstring is described in another docstring."""
    thing, name = pkgutil.resolve_name(path), path.rpartition(".")[2]
    if typing.get_origin(thing):
        return f"### `{name}`\n\n{assigned_in(parts_module)[name]}"
    if not callable(thing):
        return f"### `{name}`\n\n`{path} = {thing!r}`\n\n{assigned_in(inspect.getmodule(plywise.Game))[name]}"
    parts = [f"### `{name}`", f"`{path}{call_of(thing)}`"]
    if inspect.isclass(thing):
        parts[-1] += "".join(f", a subclass of `{base}`" for base in bases_of(thing))
    parts.append(inspect.getdoc(thing))
    members = members_of(thing) if inspect.isclass(thing) else {}
    rows = [row(thing, each, text) for each, text in members.items() if text]
    if rows:
        parts.append("\n".join(["| member | meaning |", "|---|---|", *rows]))
    return "\n\n".join(parts)


def page():
    """The whole reference. A class's name in code quotes becomes a link to its section."""
    outline = OUTLINE.read_text(encoding="utf-8")
    classes = "|".join(
        name for path in DIRECTIVE.findall(outline) if (name := path.split(".")[-1])[0].isupper()
    )
    text = DIRECTIVE.sub(lambda line: section(line[1]), outline)
    return re.sub(rf"(?<!### )(?<!\[)`({classes})`", lambda name: f"[{name[0]}](#{name[1].lower()})", text)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
