// What has happened since the person last moved, so that no pass, roll or second move goes unseen.

import { byId, html } from "../dom.js";
import { boardOf } from "./boards/index.js";
import { CHANCE } from "./boards/parts.js";

const MOST_TOLD = 4;

/** A board's `tell` may word an entry, or leave it out with an empty text. */
function sentenceOf(view, entry, place) {
  const { player, label, news } = entry;
  const own = news ?? boardOf(view).tell?.(entry, view, place);
  if (own !== undefined) return own;
  if (player === CHANCE) return `Chance: ${label}`;
  return label.toLowerCase() === "pass" ? `${view.sides[player]} passed` : `${view.sides[player]}: ${label}`;
}

/** By the place of each move. A person's own is told only if it was a pass, or if the game has more to say of it. */
function newsOf(view) {
  const played = view.history.slice(0, view.ply);
  const last = played.findLastIndex(({ player }) => player !== CHANCE && (view.seat ?? player) === player);
  const isKnown = ({ label, news }) => !news && !view.isHidden && label.toLowerCase() !== "pass";
  const told = played
    .map((entry, place) => [place, entry])
    .filter(([place, entry]) => place > last || (place === last && !isKnown(entry)))
    .map(([place, entry]) => [place, sentenceOf(view, entry, place)]);
  if (view.turn === played.at(-1)?.player && new Set(view.teams).size > 1) {
    told.push([view.ply, view.turn === view.seat ? "You move again" : `${view.sides[view.turn]} moves again`]);
  }
  return told.filter(([, sentence]) => sentence).slice(-MOST_TOLD);
}

/** A sentence that is already there stays, so that a screen reader reads out only what is new. */
export function showNews({ view }) {
  const element = byId("news");
  const fresh = new Map((view ? newsOf(view) : []).map((each) => [each.join(), each[1]]));
  for (const child of [...element.children]) if (!fresh.delete(child.dataset.key)) child.remove();
  for (const [place, child] of [...fresh].map(([key, text]) => [parseInt(key), html("span", { "data-key": key }, text)])) {
    element.insertBefore(child, [...element.children].find(({ dataset }) => parseInt(dataset.key) > place) ?? null);
  }
}
