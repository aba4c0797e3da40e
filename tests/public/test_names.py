"""The code has exactly the names and signatures that `signatures.md` and `docs/interface.md` promise.

A name may be added to both. One that has been released must never be removed or changed.
"""

import importlib
import inspect
import io
import typing

import pytest
from commands import every_command
from promises import promised
from support import ROOT, load_module

import plywise
from plywise.apps.protocols.gtp import session as gtp
from plywise.apps.protocols.uci.options import OPTIONS
from plywise.arena.player import SETTINGS
from plywise.game.hooks import HOOKS
from plywise.games import BUILT_IN
from plywise.searches.core.selectivity import TECHNIQUES
from plywise.searches.methods import METHODS, options_of
from plywise.textbook.methods import ALGORITHMS
from plywise.textbook.tracing.record import ORDERS

reference = load_module(ROOT / "tools" / "reference.py")


def entry_of(name, thing):
    if typing.get_origin(thing):
        return name
    if not inspect.isclass(thing):
        return name + reference.call_of(thing) if callable(thing) else f"{name} = {thing!r}"
    bases = "".join(f" < {base}" for base in reference.bases_of(thing))
    members = ", ".join(reference.member_call(thing, each) for each in sorted(reference.members_of(thing)))
    return f"{name}{reference.call_of(thing)}{bases}: {members}".removesuffix(": ")


def package(name):
    module = importlib.import_module(name)
    return [
        f"{each} = plywise.{each}"
        if module is not plywise and each in plywise.__all__
        else entry_of(each, getattr(module, each))
        for each in module.__all__
    ]


def games():
    assert sorted(BUILT_IN.values()) == plywise.games.__all__
    for name, title in BUILT_IN.items():
        game = getattr(plywise.games, title)
        methods = [reference.member_call(game, each) for each in reference.members_of(game)]
        yield f"{name}: {', '.join([title + reference.call_of(game), *methods])}"


def words():
    session = gtp.Session(io.StringIO(), plywise.games.Go, plywise.Engine(), {})
    lists = {
        "hooks": HOOKS,
        "class keywords": list(inspect.signature(plywise.Game.__init_subclass__).parameters)[:-1],
        "algorithms of search": METHODS,
        "techniques": TECHNIQUES,
        "options of methods": sorted({option for name in METHODS for option in options_of(name)}),
        "algorithms of explain": ALGORITHMS,
        "orders of explain": ORDERS,
        **{f"settings of a {kind} player": names for kind, names in SETTINGS.items()},
        "UCI options": [option.name for option in OPTIONS.values()],
        "GTP commands": session._commands,
    }
    return [f"{title}: {', '.join(names)}" for title, names in lists.items()]


LISTS = {
    **{
        f"`{name}`": lambda name=name: package(name)
        for name in ("plywise", "plywise.parts", "plywise.textbook", "plywise.adapters", "plywise.studies")
    },
    "`plywise.games`": games,
    "Hooks, methods and settings": words,
    "Commands": lambda: [" ".join([name, *flags]) for name, flags in every_command().items()],
}


@pytest.mark.parametrize("heading", LISTS)
def test_the_code_has_what_the_manual_promises(heading):
    assert list(LISTS[heading]()) == promised(heading)
