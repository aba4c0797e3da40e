import { box, label } from "../surface.js";
import { nameOf } from "../words.js";
import { CHANCE, colourOf, die } from "./parts.js";

const [WIDTH, ROW, TRACK] = [760, 86, 680];
const DICE_SHOWN = 12;

export const caption = (name) => (name === "roll" ? "Roll" : "Hold");

/** Each finished turn is told in one sentence, by its last move. */
export function tell(entry, view, place) {
  const turn = latestTurn({ history: view.history, ply: place + 1 });
  return turn.isOver ? story(view, turn) : "";
}

/** The dice of the latest turn that had any, whose they are, and whether they were banked. */
function latestTurn({ history, ply }) {
  let turn = { player: null, faces: [], isOver: true, isHeld: false };
  for (const { player, name } of history.slice(0, ply)) {
    if (turn.isOver && name === "roll") turn = { player, faces: [] };
    if (player === CHANCE) turn.faces.push(Number(name));
    Object.assign(turn, { isOver: name === "hold" || name === "1", isHeld: name === "hold" });
  }
  return turn;
}

function track(view, player) {
  const { scores, pot, roller, goal } = view.scene;
  const [left, y, colour] = [(WIDTH - TRACK) / 2, 44 + ROW * player, colourOf(view, player)];
  const atStake = player === roller ? pot : 0;
  const bar = (points, kind) => box(left, y + 22, TRACK * Math.min(1, points / goal), 22, kind, 11);
  return [
    label(left, y, nameOf(view, player), "caption start"),
    label(left + TRACK, y, `${scores[player]}${atStake ? ` + ${atStake}` : ""} of ${goal}`, "caption end"),
    bar(goal, "track"),
    bar(scores[player] + atStake, `gain ${colour} at-stake`),
    bar(scores[player], `gain ${colour}`),
  ];
}

function story(view, { player, faces, isOver, isHeld }) {
  if (!faces.length) return "A 1 loses the turn's points";
  if (!isOver) return `${view.scene.pot} in this turn`;
  const points = faces.reduce((sum, face) => sum + face);
  return `${nameOf(view, player)} ${isHeld ? `banked ${points}` : "rolled a 1"}`;
}

export function draw(view, newSurface) {
  const [top, turn] = [50 + ROW * view.sides.length, latestTurn(view)];
  const summary = view.scene.scores.map((score, player) => `${nameOf(view, player)} ${score}`);
  const surface = newSurface([...summary, story(view, turn)].join(", "), WIDTH, top + 340);
  const [face, earlier] = [turn.faces.at(-1) ?? 6, turn.faces.slice(0, -1).slice(-DICE_SHOWN)];
  surface.frame("paper", 20);
  surface.paint(view.sides.map((_, player) => track(view, player)));
  surface.paint(die(WIDTH / 2, top + 100, face, 160, face === 1 ? "red" : turn.isOver ? "white used" : "white"));
  surface.paint(label(WIDTH / 2, top + 226, story(view, turn), "caption"));
  surface.paint(earlier.map((each, place) => die(WIDTH / 2 + 54 * (place - (earlier.length - 1) / 2), top + 286, each, 44, "white")));
  return surface.element;
}
