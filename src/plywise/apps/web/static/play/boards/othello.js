import { html } from "../../dom.js";
import { box, circle, UNIT } from "../surface.js";
import { colourOf, coordinates, disc, lastMove, lattice, squaresOf, titleOf } from "./parts.js";

export const routes = (name) => (name === "pass" ? [] : [[name]]);
export const caption = () => "Pass";

export const unit = [100, "disc"];

export function tell({ player, name }, { sides }) {
  return name === "pass" ? `${sides[player]} had no move, and passed` : undefined;
}

export function prompt({ moves }) {
  return moves[0].name === "pass" ? "there is nothing to turn, so pass" : "";
}

export function draw(view, newSurface) {
  const { scene } = view;
  const side = UNIT * scene.cells.length;
  const [studs, margin] = [side > 4 * UNIT ? [2 * UNIT, side - 2 * UNIT] : [], Math.max(34, side / 36)];
  const [surface, squares] = [newSurface("Board", side, side, margin), squaresOf(scene)];
  const counts = view.sides.map((side, player) => `${side} ${squares.filter(({ piece }) => piece?.player === player).length}`);
  surface.frame("rim");
  surface.paint(box(0, 0, side, side, "baize"), lattice(0, side, "seam"), coordinates(scene, margin / 2));
  surface.paint(studs.map((x) => studs.map((y) => circle(6, "stud", x, y))));
  for (const { x, y, row, column, piece } of squares) {
    const name = scene.columns[column] + scene.rows[row];
    const figure = piece && [disc(colourOf(view, piece.player), 41), name === lastMove(view) && circle(8, "latest-dot")];
    const ghost = disc(colourOf(view, view.turn ?? 0), 41);
    surface.spot(name, x, y, { title: titleOf(view, name, piece), piece: figure, ghost });
  }
  return [surface.element, html("p", { class: "standing" }, html("strong", {}, counts.join(" – ")))];
}
