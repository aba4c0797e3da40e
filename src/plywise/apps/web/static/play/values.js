// The engine's values in words. Each is for the side to move.

import { boardOf } from "./boards/index.js";
import { figure } from "./outcome.js";

const worded = new WeakMap();
/** A chance within this of a half, or a lead of less than this in a board's own unit, is an even game. */
const [EVEN_CHANCE, EVEN_LEAD] = [0.03, 0.15];

const counted = (count, noun, plural = `${noun}s`) => `${figure(count)} ${count === 1 ? noun : plural}`;
const signed = (number) => (Math.abs(number) < 0.005 ? "0" : `${number > 0 ? "+" : ""}${figure(number)}`);
const percent = (share) => `${Math.round(100 * share)}%`;

/** The side to move, with its partners. */
function sideOf({ sides, teams, turn }) {
  return sides.filter((_, player) => teams[player] === teams[turn]).join(" and ");
}

/** A line that ends the game. */
function ending({ result, moves, score, isProven }, side) {
  const [length, margin] = [`in ${counted(moves, "move")}`, score === null ? "" : signed(score)];
  const what = [result ? `a ${result}` : "the end", length, margin && `with a score of ${margin}`].filter(Boolean);
  return {
    value: result ? `${result} ${margin}`.trim() : margin,
    badge: result ?? margin,
    tone: result ?? "estimate",
    detail: isProven ? `proven, ${length}` : length,
    summary: `For ${side}, best play ${isProven ? "gives" : "seems to give"} ${what.join(" ")}.`,
  };
}

/** A board may have the `unit` of its game's estimates: its size, and its name in the singular and the plural. */
function estimate({ worth, lead, chance, isExpected }, side, unit) {
  if (chance !== null) {
    const standing = Math.abs(chance - 0.5) < EVEN_CHANCE ? "an even chance" : `a chance of about ${percent(chance)}`;
    return { value: percent(chance), summary: `For ${side}, the best move gives ${standing} of winning.` };
  }
  if (isExpected && !unit) return { value: signed(worth), summary: `${side} can expect a score of about ${figure(worth)}.` };
  const [size = 1, ...noun] = unit ?? [];
  const margin = unit ? counted(Math.abs(Math.round((10 * lead) / size)) / 10, ...noun) : `${figure(Math.abs(lead))}, by the game's own estimate`;
  const isEven = unit ? Math.abs(lead / size) < EVEN_LEAD : lead === 0;
  const standing = isEven ? "is about level" : `${lead > 0 ? "leads" : "trails"} by ${margin}`;
  return { value: signed(lead / size), summary: `${side} ${standing}.` };
}

function inWords(candidate, view) {
  const [side, { end, share, detail }] = [sideOf(view), candidate];
  if (end) return { ...candidate, ...ending({ ...end, isProven: candidate.isProven }, side) };
  const { value, summary } = estimate(candidate, side, boardOf(view).unit);
  if (share === undefined) return { ...candidate, value, badge: value, tone: "estimate", detail, summary };
  const mix = { value: percent(share), badge: percent(share), tone: "estimate", detail: "of the time" };
  return { ...candidate, ...mix, summary: `${summary} It mixes its moves like this.` };
}

/** The candidates of a search, each with its `value`, `badge`, `tone`, `detail` and `summary` as text. */
export function candidatesOf({ candidates, view }) {
  if (!worded.has(candidates)) worded.set(candidates, candidates.map((candidate) => inWords(candidate, view)));
  return worded.get(candidates);
}
