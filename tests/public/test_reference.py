"""The API reference is up to date, and explains every public name, member and option."""

import inspect
import pkgutil
import re

import pytest
from support import ROOT, load_module

import plywise

reference = load_module(ROOT / "tools" / "reference.py")
PUBLIC = [f"plywise.{name}" for name in plywise.__all__] + [
    f"plywise.{package}.{name}"
    for package in ("adapters", "games", "parts", "studies", "textbook")
    for name in getattr(plywise, package).__all__
    if name not in plywise.__all__
]


def test_the_page_is_up_to_date():
    is_current = reference.PAGE.read_text(encoding="utf-8") == reference.page()
    assert is_current, "docs/reference.md is stale: run `python -m tools.reference`"


def test_the_outline_has_each_public_name_once():
    outline = reference.OUTLINE.read_text(encoding="utf-8")
    assert sorted(reference.DIRECTIVE.findall(outline)) == sorted(PUBLIC)


def unexplained(names, text):
    """The names that `text` does not quote. It may pass them on to a `plywise.function`."""
    text += "".join(getattr(plywise, each).__doc__ for each in re.findall(r"`plywise\.(\w+)` does", text))
    return [name for name in names if not re.search(rf"`{name}\b", text)]


def options_in(call):
    return re.findall(r"(\w+)=", call) + re.findall(r"\*\*(\w+)", call)


@pytest.mark.parametrize("path", [path for path in PUBLIC if callable(pkgutil.resolve_name(path))])
def test_the_docstrings_explain_every_member_and_option(path):
    thing = pkgutil.resolve_name(path)
    assert thing.__doc__
    members = reference.members_of(thing) if inspect.isclass(thing) else {}
    names = [name for name in [*options_in(reference.call_of(thing)), *members] if not members.get(name)]
    assert unexplained(names, " ".join([thing.__doc__, *members.values()])) == []
    for name, text in members.items():
        assert unexplained(options_in(reference.member_call(thing, name)), text + thing.__doc__) == [], name
