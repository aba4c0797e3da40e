"""The playtest report, in a form that the page can show without parsing any markup."""

from typing import Any
from xml.etree import ElementTree

from plywise.apps.web.menu import Rules
from plywise.apps.web.play.discretion import discreetly
from plywise.apps.web.workers.process import report


def playtest(rules: Rules, games: int) -> dict[str, Any]:
    """The report as a tree of `elements`, and as a `page` to save. The count of games comes as news."""
    from plywise import playtesting
    from plywise.playtesting import page

    def tell(played: int, planned: int) -> None:
        report({"played": played, "planned": planned})

    with discreetly(rules) as notes:
        figures = playtesting.playtest(rules.position(), games=games, on_progress=tell)
    elements = _tree_of(ElementTree.fromstring(page.fragment_of([figures])))
    return {"elements": elements, "page": page.page_of([figures]), "notes": notes}


def _tree_of(element: ElementTree.Element) -> list[Any]:
    """An element's tag, its attributes, and then its children. The page links to the style sheet itself."""
    children: list[Any] = [element.text]
    for child in element:
        children += [child.tag != "style" and _tree_of(child), child.tail]
    return [element.tag, element.attrib, *filter(None, children)]
