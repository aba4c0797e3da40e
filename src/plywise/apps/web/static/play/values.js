// The engine's values in words. Each is for the side to move.

import { boardOf } from "./boards/index.js";
import { clause, figure, nameOf } from "./words.js";

const worded = new WeakMap();
const VERBS = { win: "win", loss: "lose", draw: "draw" };
/** A smaller lead than this, in a board's own unit, is a level game. */
const EVEN_LEAD = 0.15;
const ROUNDED_TO_ZERO = 0.005;

const counted = (count, noun, plural = `${noun}s`) => `${figure(count)} ${count === 1 ? noun : plural}`;
const signed = (number) => (Math.abs(number) < ROUNDED_TO_ZERO ? "0" : `${number > 0 ? "+" : ""}${figure(number)}`);
const percent = (share) => `${Math.round(100 * share)}%`;

/** What the side to move does, with its partners. */
function moverDoes(view, verb) {
  const team = [...view.teams.keys()].filter((player) => view.teams[player] === view.teams[view.turn]);
  return clause(team.map((player) => nameOf(view, player)), verb);
}

/** A line that ends the game. Its `result` and its count of `moves` are null where they are not known. */
function ending({ result, moves, score }, isProven, view) {
  const [length, margin] = [moves && `in ${counted(moves, "move")}`, score === null || result === "draw" ? "" : signed(score)];
  const verb = VERBS[result] ?? "end";
  const deed = isProven ? moverDoes(view, verb) : `${moverDoes(view, "seem")} to ${verb}`;
  return {
    value: [result, margin].filter(Boolean).join(" "),
    badge: result ?? margin,
    tone: result ?? "estimate",
    detail: [isProven && "proven", length].filter(Boolean).join(", "),
    summary: `${[deed, length, margin && `with a score of ${margin}`].filter(Boolean).join(" ")}.`,
  };
}

/** A board may have the `unit` of its game's estimates: its size, and its name in the singular and the plural. */
function estimate({ worth, lead, chance, isExpected }, view) {
  const { unit } = boardOf(view);
  if (chance !== null) return { value: percent(chance), summary: `${moverDoes(view, "win")} about ${percent(chance)} of the time.` };
  if (isExpected && !unit) return { value: signed(worth), summary: `${moverDoes(view, "expect")} a score of about ${figure(worth)}.` };
  const [size = 1, ...noun] = unit ?? [];
  const amount = Math.abs(lead / size);
  const margin = unit ? counted(Math.round(10 * amount) / 10, ...noun) : `${figure(amount)}, in the game's own estimate`;
  const isLevel = amount < (unit ? EVEN_LEAD : ROUNDED_TO_ZERO);
  const summary = isLevel ? "The game looks level." : `${moverDoes(view, lead > 0 ? "lead" : "trail")} by ${margin}.`;
  return { value: signed(lead / size), summary };
}

function inWords(candidate, view) {
  const { end, isProven, share } = candidate;
  if (end) return { ...candidate, ...ending(end, isProven, view) };
  const { value, summary } = estimate(candidate, view);
  if (share === undefined) return { ...candidate, value, badge: value, tone: "estimate", summary };
  const mix = { value: percent(share), badge: percent(share), tone: "estimate", detail: "of the time" };
  return { ...candidate, ...mix, summary: `${summary} That takes this mix of moves.` };
}

/** The candidates of a search, each with its `value`, `badge`, `tone`, `detail` and `summary` as text. */
export function candidatesOf({ candidates, view }) {
  if (!worded.has(candidates)) worded.set(candidates, candidates.map((candidate) => inWords(candidate, view)));
  return worded.get(candidates);
}
