import { svg } from "../../dom.js";
import { label } from "../surface.js";
import { chequer, colourOf, disc, lastMove, squaresOf, titleOf } from "./parts.js";

const CROWN = "M-17 12l-3-22 11 9 9-15 9 15 11-9-3 22z";

export const slides = true;
export const unit = [100, "man", "men"];

const squaresIn = (name) => name.split(/[-x]/);

/** A capture may go straight to its end from any square on its way, unless that could be taken for a single hop. */
export function routes(name, { moves }) {
  const route = squaresIn(name);
  const isHop = (start) => moves.some((move) => `${move.name}x`.startsWith(`${start.join("x")}x`));
  const shortcuts = route.slice(2).map((_, hops) => [...route.slice(0, hops + 1), route.at(-1)]);
  return [route, ...shortcuts.filter((shortcut) => shortcut.at(-1) !== shortcut.at(-2) && !isHop(shortcut))];
}

export function prompt({ moves }) {
  return moves[0].name.includes("x") ? "a capture is compulsory" : "";
}

const nameOf = ({ row, column }) => String(4 * row + Math.floor(column / 2) + 1);
const isKing = ({ symbol }) => symbol === symbol.toUpperCase();

function figureOf(view, piece) {
  const crown = isKing(piece) && svg("path", { d: CROWN, class: "crown" });
  return [disc(colourOf(view, piece.player), 37, true), crown];
}

/** Part of the way through a capture, the piece stands where it has got to. */
function pieceOn(name, pieces, hops) {
  if (name === hops.at(-1)) return pieces.get(hops[0]);
  return name === hops[0] ? null : pieces.get(name);
}

export function draw(view, newSurface, selection) {
  const [surface, squares] = [newSurface("Board", 800, 800, 16), squaresOf(view.scene, view.seat !== 1)];
  const dark = squares.filter(({ row, column }) => (row + column) % 2);
  const pieces = new Map(dark.map((square) => [nameOf(square), square.piece]));
  surface.frame("rim");
  surface.paint(chequer(squares));
  for (const square of dark) {
    const [name, { x, y }] = [nameOf(square), square];
    const piece = pieceOn(name, pieces, selection.picked);
    const title = titleOf(view, name, piece, piece && isKing(piece) ? "king" : "man");
    surface.captions.append(label(x - 47, y - 35, name, "number start"));
    surface.spot(name, x, y, { title, piece: piece && figureOf(view, piece) });
  }
  surface.tint(squaresIn(lastMove(view)), "latest");
  return surface.element;
}
