import { html, svg } from "../../dom.js";
import { RouteSelection } from "../selection.js";
import { box, circle, UNIT } from "../surface.js";
import { Count, nameOf } from "./count.js";
import { colourOf, coordinates, disc, lastMove, lattice, squaresOf, titleOf } from "./parts.js";

const RADIUS = 47;

export const routes = (name) => (name === "pass" ? [] : [[name]]);
export const caption = () => "Pass";

export function selection(view) {
  return view.scene.isCounted ? new Count(view) : new RouteSelection(view.moves.map(({ name }) => routes(name)));
}

export function prompt(view) {
  if (lastMove(view) === "pass") return "a second pass ends the game";
  return `${view.seat === null ? "" : `${view.sides[view.turn]}, `}komi ${view.scene.komi}`;
}

function starPoints(size) {
  const [edge, middle] = [size < 13 ? 2 : 3, (size - 1) / 2];
  const lines = size < 7 ? [] : [edge, size - 1 - edge, ...(size % 2 && size > 13 ? [middle] : [])];
  const points = [...lines.flatMap((x) => lines.map((y) => [x, y])), ...(size % 2 ? [[middle, middle]] : [])];
  return points.map(([x, y]) => circle(8, "stud", UNIT * (x + 0.5), UNIT * (y + 0.5)));
}

/** A point in play: its stone, or the sign that it may not be played. */
function inPlay(view, name, piece, legal) {
  const stone = piece && [disc(colourOf(view, piece.player), RADIUS), name === lastMove(view) && circle(12, "latest-dot")];
  const ban = legal.size > 0 && !legal.has(name) && box(-18, -18, 36, 36, "forbidden");
  return { title: titleOf(view, name, piece), piece: stone || ban, ghost: disc(colourOf(view, view.turn ?? 0), RADIUS) };
}

/** A point at the count: its stone, which is faint if it is dead, and whose territory it is. */
function atCount(view, name, { stones, dead, owners }) {
  const [player, owner, isDead] = [stones.get(name), owners.get(name), dead.has(name)];
  const stone = player !== undefined && svg("g", { class: isDead && "dead" }, disc(colourOf(view, player), RADIUS));
  const territory = (!stone || isDead) && owner !== null && box(-15, -15, 30, 30, `territory ${colourOf(view, owner)}`, 4);
  return { title: titleOf(view, name, stone && { player }, isDead ? "dead" : "alive"), piece: [stone, territory] };
}

export function draw(view, newSurface, selection) {
  const { scene } = view;
  const [size, legal] = [scene.cells.length, new Set(view.moves.map(({ name }) => name))];
  const surface = newSurface("Board", UNIT * size, UNIT * size, 26 + 2 * size);
  surface.frame("kaya");
  surface.paint(lattice(UNIT / 2, UNIT * (size - 0.5), "seam"), starPoints(size), coordinates(scene, 10 + size));
  for (const square of squaresOf(scene)) {
    const name = nameOf(scene, square);
    const look = scene.isCounted ? atCount(view, name, selection) : inPlay(view, name, square.piece, legal);
    surface.spot(name, square.x, square.y, look);
  }
  const advice = "Click a group to mark it as dead or alive. Undo resumes play.";
  return [surface.element, scene.isCounted && scene.removesDead && html("p", { class: "standing" }, advice)];
}
