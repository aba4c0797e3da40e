// The words round the stepper: the title, the count of evaluations, and what a game's search comes to.

import { byId, html, replace } from "../dom.js";

const MOVES_SHOWN = 12;

/** `before` is the lesson that was on show, if its count is worth comparing. */
export function showReport(query, lesson, before) {
  byId("title").textContent = lesson.game?.title ?? (lesson.script.title || "Tree lab");
  showScore(lesson.script, before?.script);
  if (lesson.game) showGame(query, lesson);
}

export function clearReport() {
  for (const id of ["score", "verdict", "line", "moves"]) replace(byId(id));
}

function showScore({ evaluated, leaves, frames, title }, before) {
  const count = leaves === null ? `${evaluated}` : `${evaluated} of ${leaves}`;
  const unit = (leaves ?? evaluated) === 1 ? " leaf" : " leaves";
  const isComparable = before?.frames.length && before.leaves === leaves && before.title === title;
  const difference = isComparable ? evaluated - before.evaluated : 0;
  const trend = difference < 0 ? "fewer" : "more";
  const change = difference !== 0 && html("span", { class: `change ${trend}` }, `${Math.abs(difference)} ${trend}`);
  replace(byId("score"), frames.length > 0 && ["Reads ", html("b", {}, count), unit, change]);
}

function showGame({ moves = [], position, unfold }, lesson) {
  const { game } = lesson;
  const start = position ? "From a set position" : "From the start";
  const line = [...(moves.length > MOVES_SHOWN ? ["…"] : []), ...moves.slice(-MOVES_SHOWN)];
  byId("line").textContent = line.length ? `${start}: ${line.join(", ")}` : `${start}.`;
  byId("verdict").textContent = game.verdict;
  byId("depth").placeholder = game.depth;
  byId("unfolding").hidden = !unfold && !game.is_folded;
  showMoves(lesson);
}

/** The moves at the root with their values, for when the tree is too wide to show them all at once. */
function showMoves({ script, facts, game }) {
  const moves = script.nodes.filter(({ parent }) => parent === 0);
  const chip = ({ id, path, is_principal }) =>
    html(
      "button",
      { type: "button", value: id, class: is_principal ? "best" : null },
      html("b", {}, facts[id].moves[0]),
      ` ${script.frames.findLast(({ node, caption }) => node === id && caption)?.caption ?? "skipped"}`,
      path[0] === game.played && " (played)",
    );
  replace(byId("moves"), moves.map(chip));
}
