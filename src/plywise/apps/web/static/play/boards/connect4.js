import { at, circle, label, UNIT } from "../surface.js";
import { colourOf, disc, lastMove, squaresOf, winningLines } from "./parts.js";

const RADIUS = 40;

export const routes = (name) => [[name]];

/** A column is one spot. Its centre, where cues and values go, is the hole that a disc would fall into. */
function addColumn(surface, view, name, squares) {
  const filled = squares.filter(({ piece }) => piece).reverse();
  const { x, y } = squares.findLast(({ piece }) => !piece) ?? squares[0];
  const title = [`Column ${name}`, ...filled.map(({ piece }) => view.sides[piece.player])].join(", ");
  const ghost = disc(colourOf(view, view.turn ?? 0), RADIUS);
  surface.spot(name, x, y, { title, ghost, top: -y, height: UNIT * squares.length });
  surface.paint(label(x, UNIT * squares.length + Math.max(10, view.scene.columns.length * 0.8), name));
  if (name === lastMove(view)) surface.pieces.append(circle(9, "latest-dot", x, filled.at(-1).y));
}

export function draw(view, newSurface) {
  const { cells, columns } = view.scene;
  const surface = newSurface("Board", UNIT * columns.length, UNIT * cells.length, Math.max(30, 2 * columns.length));
  const squares = squaresOf(view.scene);
  surface.frame("rack", 28);
  for (const { x, y, piece } of squares) {
    surface.paint(circle(RADIUS + 1, "hole", x, y));
    if (piece) surface.pieces.append(at(x, y, {}, disc(colourOf(view, piece.player), RADIUS, true)));
  }
  for (const [place, name] of columns.entries()) {
    addColumn(surface, view, name, squares.filter(({ column }) => column === place));
  }
  surface.pieces.append(...winningLines(squares, 4));
  return surface.element;
}
