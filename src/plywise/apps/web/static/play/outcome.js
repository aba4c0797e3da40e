// The end of a game in words.

import { clause, figure, listed, nameOf, roleOf } from "./words.js";

function verdictOf(view, winners) {
  const teams = new Set(view.teams);
  if (winners === null) return ["draw", "The game is over"];
  if (!winners.length) return teams.size === 1 ? ["loss", "You lose"] : ["draw", "It is a draw"];
  if (teams.size === 1) return ["win", "You win"];
  const tone = view.seat === null ? "draw" : winners.includes(view.seat) ? "win" : "loss";
  const isShared = new Set(winners.map((player) => view.teams[player])).size > 1;
  const names = winners.map((player) => roleOf(view, player));
  return [tone, isShared ? `${clause(names, "share")} the win` : clause(names, "win")];
}

/** Where one side's loss is the other's gain, the margin says it all. Otherwise each side has its score. */
function scoresOf(view, scores) {
  const sides = [...new Set(view.teams)].map((team) => [...scores.keys()].filter((player) => view.teams[player] === team));
  const [first, second] = sides.map(([player]) => scores[player]);
  if (sides.length === 1) return `with a score of ${figure(first)}`;
  if (sides.length === 2 && first === -second) return first ? `by ${figure(Math.abs(first))}` : "";
  const names = (players) => listed(players.map((player) => nameOf(view, player)));
  return sides.map((players) => `${names(players)}: ${figure(scores[players[0]])}`).join(" · ");
}

/** `winners` is empty for a draw, and null where there is only a score. `scores` is null if it would add nothing. */
export function outcomeInWords(view, { winners, scores, detail }) {
  const [tone, text] = verdictOf(view, winners);
  return { tone, text, detail: detail || (scores ? scoresOf(view, scores) : "") };
}
