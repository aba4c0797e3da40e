"""The lists in `docs/interface.md`."""

import re

from support import ROOT


def promised(heading):
    """The entries of the block below a heading. An indented line goes on with the one above."""
    page = (ROOT / "docs" / "interface.md").read_text(encoding="utf-8")
    block = re.search(rf"^#+ {re.escape(heading)}\n.*?```text\n(.*?)```", page, re.MULTILINE | re.DOTALL)[1]
    return re.sub(r"\n +", " ", block).splitlines()
