// The engine's panel: its progress, and its candidate moves with their values.

import { byId, html } from "../dom.js";
import { rewrite } from "./rewrite.js";
import { candidatesOf } from "./values.js";

function noteFor({ view, analysis, task, isCompiling }) {
  if (isCompiling) return "Compiling the rules to native code. This is done once, and may take some seconds.";
  if (!view || view.outcome && !analysis?.method) return "";
  if (analysis?.method) return `Values for ${analysis.view.sides[analysis.view.turn]}, by ${analysis.method}`;
  if (view.isHidden && task !== "hint") return "Its thoughts would give its hand away. A hint uses only what you know.";
  return task ? "Searching…" : "Candidate moves appear here as the engine thinks, or when you ask for a hint.";
}

function titleFor(analysis) {
  if (!analysis?.method) return "Engine";
  return analysis.task === "hint" ? "Hint" : "The engine's candidates";
}

function row({ name, line: [move, ...later], value, tone, detail }, onclick) {
  return html(
    "li",
    {},
    html(
      onclick ? "button" : "div",
      { class: "candidate", "data-key": name, title: [move, ...later].join(" "), onclick },
      html("span", { class: `value ${tone}` }, value),
      html("span", { class: "line" }, html("strong", {}, move), later.map((label) => ` ${label}`)),
      html("span", { class: "detail" }, detail),
    ),
  );
}

/** The lab opens at the position in which the engine chose its move, or else at the one on the board. */
function showLabLink({ view, analysis, task }) {
  const isAnswered = analysis?.task === "move" && !task && analysis.view !== view;
  const link = byId("why");
  link.hidden = !view?.lab || (!isAnswered && view.turn === null);
  if (link.hidden) return;
  const ply = isAnswered ? analysis.view.ply : view.ply;
  const moves = JSON.stringify(view.history.slice(0, ply).map(({ name }) => name));
  const played = isAnswered ? { played: view.history[ply].name } : {};
  link.href = `/lab#${new URLSearchParams({ game: view.game, ...view.lab, moves, ...played })}`;
  link.textContent = isAnswered ? "Why this move?" : "See the tree";
}

export function showEngine(table) {
  const { analysis, view } = table;
  const [candidates, progress] = analysis ? [candidatesOf(analysis), analysis.progress] : [[], {}];
  byId("engine").classList.toggle("working", table.task !== null || table.isCompiling);
  byId("engine-title").textContent = titleFor(analysis);
  byId("summary").textContent = candidates[0]?.summary ?? "";
  byId("engine-note").textContent = noteFor(table);
  showLabLink(table);

  rewrite(byId("progress"), progress, () =>
    Object.entries(progress).map(([name, figure]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, figure)),
    ),
  );
  const isPlayable = analysis?.task === "hint" && analysis.view === view;
  const playing = ({ name }) => () => table.isWaiting || table.play(table.view.moves.findIndex((move) => move.name === name));
  rewrite(byId("candidates"), [candidates, isPlayable], () =>
    candidates.map((candidate) => row(candidate, isPlayable && playing(candidate))),
  );
}
