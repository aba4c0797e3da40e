// What has happened since the person last moved, so that no pass, roll or second move goes unseen.

import { byId, html } from "../dom.js";
import { boardOf } from "./boards/index.js";
import { CHANCE } from "./boards/parts.js";
import { clause, nameOf } from "./words.js";

const MOST_TOLD = 4;
/** The label of a move of which the person is told nothing. */
const UNSEEN = "(unseen)";

const isPass = ({ name, label }) => (name ?? label).toLowerCase() === "pass";

/** A board's `tell` may word an entry, or leave it out with an empty text. */
function sentenceOf(view, entry, place) {
  const { player, label, news } = entry;
  const own = boardOf(view).tell?.(entry, view, place);
  if (own !== undefined) return news ?? own;
  if (player === CHANCE) return news ?? `Chance: ${label}`;
  const name = nameOf(view, player);
  if (label === UNSEEN) return view.history[place + 1]?.label === UNSEEN ? "" : `${name} moved unseen`;
  return isPass(entry) ? `${name} passed` : `${name}: ${news ?? label}`;
}

/** Sentences by the place of their moves. A person's own move is told only if it was a pass, or may have shown something. */
function newsOf(view) {
  const played = view.history.slice(0, view.ply);
  const last = played.findLastIndex(({ player }) => player !== CHANCE && (view.seat ?? player) === player);
  const isNews = (entry, place) => place > last || (place === last && (entry.news || view.isHidden || isPass(entry)));
  const told = played.map((entry, place) => [place, isNews(entry, place) && sentenceOf(view, entry, place)]);
  if (view.turn === played.at(-1)?.player && new Set(view.teams).size > 1) {
    told.push([view.ply, `${clause([view.turn === view.seat ? "You" : nameOf(view, view.turn)], "move")} again`]);
  }
  return told.filter(([, sentence]) => sentence).slice(-MOST_TOLD);
}

/** A game whose news has once needed a second line keeps it. What is longer still scrolls to its end. */
function makeRoom(element, game) {
  if (element.dataset.game !== game) element.classList.remove("tall");
  element.dataset.game = game;
  if (element.scrollHeight > element.clientHeight + 1) element.classList.add("tall");
  element.scrollTop = element.scrollHeight;
}

/** The sentences that are already there stay, so that a screen reader reads out only what is new. */
export function showNews({ view }) {
  const [element, news] = [byId("news"), view ? newsOf(view) : []];
  const keys = news.map(String);
  for (const child of [...element.children]) if (!keys.includes(child.dataset.key)) child.remove();
  for (const [rank, [, sentence]] of news.entries()) {
    const there = element.children[rank] ?? null;
    if (there?.dataset.key !== keys[rank]) element.insertBefore(html("span", { "data-key": keys[rank] }, sentence), there);
  }
  makeRoom(element, view?.game ?? "");
}
