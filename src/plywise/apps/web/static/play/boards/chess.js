import { svg } from "../../dom.js";
import { chessman } from "./chessmen.js";
import { chequer, colourOf, coordinates, lastMove, squaresOf, titleOf } from "./parts.js";

const KINDS = ["king", "queen", "rook", "bishop", "knight", "pawn"];
const SYMBOLS = "♔♕♖♗♘♙♚♛♜♝♞♟";
const PROMOTIONS = { q: "queen", r: "rook", b: "bishop", n: "knight" };

export const slides = true;
export const unit = [100, "pawn"];

const squaresIn = (name) => [name.slice(0, 2), name.slice(2, 4)];

/** Castling is also made by the king and then its rook. */
export function routes(name, { moves }) {
  const [origin, target] = squaresIn(name);
  const isCastling = moves.find((move) => move.name === name)?.label.startsWith("O-O");
  return [[origin, target], ...(isCastling ? [[origin, (target < origin ? "a" : "h") + origin[1]]] : [])];
}

/** A move of Black's has a number only if it is the first. The scene says how many plies have been played. */
export function numberOf({ scene, ply }, place) {
  const plies = scene.plies - ply + place;
  return plies % 2 === 0 ? `${plies / 2 + 1}.` : place === 0 ? `${(plies + 1) / 2}…` : "";
}

export function describe({ name }, view) {
  const kind = PROMOTIONS[name[4]];
  return { title: kind, picture: svg("svg", { viewBox: "-50 -50 100 100" }, chessman(kind, colourOf(view, view.turn))) };
}

export function prompt({ scene }) {
  return scene.checked === null ? "" : "in check";
}

export function draw(view, newSurface) {
  const [{ scene }, isTurned] = [view, view.seat === 1];
  const [surface, squares] = [newSurface("Board", 800, 800, 30), squaresOf(scene, isTurned)];
  surface.frame("rim");
  surface.paint(chequer(squares), coordinates(scene, 15, isTurned));
  for (const { x, y, row, column, piece } of squares) {
    const [name, kind] = [scene.columns[column] + scene.rows[row], KINDS[SYMBOLS.indexOf(piece?.symbol) % KINDS.length]];
    const figure = piece && chessman(kind, colourOf(view, piece.player));
    surface.spot(name, x, y, { title: titleOf(view, name, piece, kind), piece: figure });
    if (kind === "king" && piece.player === scene.checked) surface.tint([name], "danger");
  }
  surface.tint(squaresIn(lastMove(view)), "latest");
  return surface.element;
}
