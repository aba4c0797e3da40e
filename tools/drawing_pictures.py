"""Writes the pictures of `docs/browser/drawing.md` from its own examples: `python -m tools.drawing_pictures`.

Each picture is named after the variable that holds its position or its parts.
"""

import re
import runpy
import tempfile
from pathlib import Path

from plywise import Game
from plywise.game.drawing.reading import read
from plywise.game.drawing.svg import diagram_of, diagram_of_part

PAGE = Path(__file__).parent.parent / "docs" / "browser" / "drawing.md"


def pictures():
    """The SVG of each picture, by its path."""
    text = PAGE.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "examples.py")
        source.write_text("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), encoding="utf-8")
        variables = runpy.run_path(str(source))
        for path in map(PAGE.parent.joinpath, re.findall(r"\]\((pictures/.*?)\)", text)):
            shown = variables[path.stem]
            diagram = diagram_of(shown) if isinstance(shown, Game) else diagram_of_part(read(shown))
            yield path, diagram.to_svg() + "\n"


if __name__ == "__main__":
    for path, svg in pictures():
        path.write_text(svg, encoding="utf-8", newline="\n")
