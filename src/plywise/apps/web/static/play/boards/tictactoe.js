import { svg } from "../../dom.js";
import { circle, label, UNIT } from "../surface.js";
import { colourOf, squaresOf, titleOf, winningLines } from "./parts.js";

export const routes = (name) => [[name]];

function mark(view, player) {
  const kind = `mark ${colourOf(view, player)}`;
  return player ? circle(25, kind) : svg("path", { d: "M-23-23 23 23M23-23-23 23", class: kind });
}

export function draw(view, newSurface) {
  const { cells, inARow } = view.scene;
  const [width, height] = [UNIT * cells[0].length, UNIT * cells.length];
  const [surface, squares] = [newSurface("Board", width, height, 16), squaresOf(view.scene)];
  const upright = cells[0].slice(1).map((_, line) => `M${UNIT * (line + 1)} 6V${height - 6}`);
  const level = cells.slice(1).map((_, line) => `M6 ${UNIT * (line + 1)}H${width - 6}`);
  surface.frame("paper", 10);
  surface.paint(svg("path", { d: [...upright, ...level].join(""), class: "rule" }));
  for (const [place, { x, y, piece }] of squares.entries()) {
    const name = String(place + 1);
    const [figure, ghost] = [piece && mark(view, piece.player), mark(view, view.turn ?? 0)];
    if (!piece) surface.paint(label(x, y, name, "place"));
    surface.spot(name, x, y, { title: titleOf(view, name, piece), piece: figure, ghost });
  }
  surface.pieces.append(...winningLines(squares, inARow));
  return surface.element;
}
