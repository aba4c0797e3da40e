// The board of any game that has none of its own: a picture of parts, on which moves are made by their routes.

import { html } from "../../dom.js";
import { colourOf } from "../boards/parts.js";
import { animate, compare } from "./changes.js";
import { fit } from "./fitting.js";
import { Painter } from "./painter.js";
import { groupsOf, spotsOf } from "./routes.js";
import { StepSelection } from "./selection.js";
import { isHeld, isPlace, spotsIn } from "./spots.js";

export { actions } from "./actions.js";

export function selection(view) {
  return new StepSelection(view);
}

function routeOf(name, { moves, scene }) {
  return scene.routes[moves.findIndex((move) => move.name === name)] ?? [];
}

/** A move that fills two cells can be made from either end, and nothing travels. */
export function spans(name, view) {
  return groupsOf(routeOf(name, view)).length === 1 && traces(name, view)[0]?.length === 2;
}

/** The spots of a move that are in the drawing where it ends. Of many in no order, there is only the middle one. */
export function traces(name, view) {
  const route = routeOf(name, view);
  const all = spotsOf(route).flatMap((each) => spotsIn(view.scene).byId.get(each) ?? []);
  const last = all.findLast(isPlace) ?? all.at(-1);
  const ids = all.filter((spot, place) => spot.drawing === last.drawing && spot !== all[place - 1]).map(({ id }) => id);
  if (!ids.length) return [];
  return [groupsOf(route).length && ids.length > 2 ? [ids[Math.floor(ids.length / 2)]] : ids];
}

/** Cards and buttons that are of no use are dimmed, where some of their kind are of use. */
function showStates(painted, byId, selection) {
  const [next, picked] = [selection.next(), selection.picked];
  const inUse = new Set([...next].map((id) => byId.get(id).drawing));
  for (const [id, { figure, element, shade }] of painted) {
    const spot = byId.get(id);
    const isIdle = !next.has(id) && !picked.includes(id);
    figure?.classList.toggle("dimmed", isIdle && (spot.kind === "button" || (isHeld(spot) && inUse.has(spot.drawing))));
    shade.classList.toggle("open", next.has(id));
    figure?.classList.toggle("picked", picked.includes(id));
    element.classList.toggle("picked", picked.includes(id));
    if (picked.includes(id)) element.setAttribute("aria-pressed", "true");
  }
}

/** A large piece is shown whole where the pointer or the focus is, until one of its cells has been picked. */
function showPreviews(painted, byId, selection) {
  const isPinned = selection.picked.some((id) => selection.covering(id).length);
  const show = (move) => {
    const cells = move === undefined ? [] : selection.cellsOf(move);
    for (const [id, { element }] of painted) element.classList.toggle("previewed", cells.includes(byId.get(id).name));
  };
  show(isPinned ? selection.previewed : undefined);
  if (isPinned || !selection.placements.length) return;
  for (const [id, { element }] of painted) {
    for (const type of ["pointerenter", "focus"]) element.addEventListener(type, () => show(selection.covering(id)[0]));
    element.addEventListener("pointerleave", () => show(undefined));
  }
}

/** A line that spells out the spot under the pointer, where the picture has small print. */
function caption(painted, byId) {
  const detailed = [...painted].filter(([id]) => byId.get(id).is_detailed);
  const line = html("p", { class: "caption muted", "aria-hidden": "true" });
  for (const [id, { element }] of detailed) {
    for (const type of ["pointerenter", "focus"]) element.addEventListener(type, () => (line.textContent = byId.get(id).title));
  }
  return detailed.length ? line : null;
}

export function draw(view, newSurface, selection) {
  const { byId } = spotsIn(view.scene);
  const painter = new Painter(view, newSurface, selection.carried(), byId);
  const picture = painter.paint(view.scene.picture);
  showStates(painter.painted, byId, selection);
  showPreviews(painter.painted, byId, selection);
  compare(view, painter.painted);
  const kind = `picture ${view.turn === null ? "" : colourOf(view, view.turn)} ${selection.isUnderWay ? "under-way" : ""}`;
  return html("div", { class: kind }, picture, caption(painter.painted, byId));
}

export function settle(element, view) {
  fit(element, view.table);
  animate();
}
