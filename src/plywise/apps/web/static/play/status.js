// Whose turn it is, and which controls can be used.

import { byId, html } from "../dom.js";
import { boardOf, swatch } from "./boards/index.js";
import { isOwn } from "./menu.js";
import { outcomeInWords } from "./outcome.js";
import { rewrite } from "./rewrite.js";

function statusOf(table, outcome) {
  const { view } = table;
  if (table.isSlow) return ["The rules are running…", isOwn(table.game) && "In a loop? Mend the file and save it"];
  if (!view) return [table.isWaiting ? "Setting up…" : ""];
  if (outcome) return [outcome.text, outcome.detail];
  const side = view.sides[view.turn];
  if (table.task === "move") return ["The engine is thinking…", side];
  if (table.isEnginesTurn) return ["The engine is paused", `${side} to move`];
  const prompt = boardOf(view).prompt?.(view);
  return view.seat === null ? [`${side} to move`, prompt] : ["Your move", prompt || side];
}

export function showStatus(table, stage) {
  const { view } = table;
  const outcome = stage.outcome && outcomeInWords(view, stage.outcome);
  const [text, detail] = statusOf(table, outcome);
  byId("status").className = outcome?.tone ?? "";
  rewrite(byId("status"), [text, detail, view?.board, view?.turn], () => [
    table.isSlow ? html("span", { class: "spinner" }) : view?.turn != null && swatch(view, view.turn),
    html("strong", {}, text),
    detail ? html("span", { class: "muted" }, detail) : null,
  ]);
  showNotes(table);
}

function showNotes(table) {
  const { view, left } = table;
  const notes = [...new Set([...table.notes, ...(view?.notes ?? [])])];
  const back = () => html("button", { onclick: () => table.resume(left.game, left.key) }, "Go back to it");
  rewrite(byId("notes"), [notes, left], () => [
    notes.map((note) => html("p", { class: "note" }, note)),
    left && html("p", { class: "kept" }, "The last game is kept.", back()),
  ]);
}

function showSeats(view) {
  const seats = view?.sides.map((side, player) => [player, side]) ?? [];
  if (seats.length > 1 && !view.isHidden) seats.push(["", seats.length > 2 ? "All" : "Both"]);
  rewrite(byId("seat"), seats, () => seats.map(([value, text]) => html("option", { value }, text)));
}

/** A button that is `disabled` would lose the focus, so it is only marked, and its clicks are dropped. */
function enable(control, isUsable) {
  if (control instanceof HTMLButtonElement) control.setAttribute("aria-disabled", !isUsable);
  else control.disabled = !isUsable;
}

/** Show one button in the place of another, and hand it the focus if that had it. */
function swap(shown, hidden) {
  shown.hidden = false;
  if (document.activeElement === hidden) shown.focus({ preventScroll: true });
  hidden.hidden = true;
}

export function showControls(table, stage) {
  const { view, task, isWaiting } = table;
  const canMove = view?.moves.length > 0 && !isWaiting;
  const usable = {
    seat: view,
    undo: view?.undo != null || stage.isUnderWay,
    redo: view?.redo != null,
    hint: canMove && !task,
    stop: task && table.analysis.isStarted,
    enter: canMove,
  };
  for (const [id, isUsable] of Object.entries(usable)) enable(byId(id), isUsable);
  const isPaused = table.isEnginesTurn && !task && !isWaiting;
  swap(...(isPaused ? ["resume", "stop"] : ["stop", "resume"]).map(byId));
  byId("stop").textContent = task === "move" ? "Move now" : "Stop";
  byId("undo").hidden = byId("redo").hidden = Boolean(view?.isHidden);
  byId("restart").classList.toggle("primary", Boolean(view?.outcome));
  showSeats(view);
  if (view && !isWaiting) byId("seat").value = view.seat ?? "";
}
