// The end of a game in words.

const LIST = new Intl.ListFormat("en-GB");
const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export const figure = (number) => NUMBER.format(number).replace("-", "−");

/** What the page calls a player when it speaks to the person. */
function nameOf(view, player) {
  if (player === view.seat) return "You";
  return view.seat !== null && view.sides.length === 2 ? "The engine" : view.sides[player];
}

/** The subject and its verb, as in "You and South win". The person comes first. */
function clause(view, players, verb) {
  const names = players.toSorted((one, other) => (other === view.seat) - (one === view.seat)).map((player) => nameOf(view, player));
  return `${LIST.format(names)} ${verb}${names.length === 1 && players[0] !== view.seat ? "s" : ""}`;
}

function verdictOf(view, winners) {
  const teams = new Set(view.teams);
  if (winners === null) return ["draw", "The game is over"];
  if (!winners.length) return teams.size === 1 ? ["loss", "You lose"] : ["draw", "It is a draw"];
  if (teams.size === 1) return ["win", "You win"];
  const tone = view.seat === null ? "draw" : winners.includes(view.seat) ? "win" : "loss";
  const isShared = new Set(winners.map((player) => view.teams[player])).size > 1;
  return [tone, isShared ? `${clause(view, winners, "share")} the win` : clause(view, winners, "win")];
}

/** Where one side's loss is the other's gain, the margin says it all. Otherwise each side has its score. */
function scoresOf(view, scores) {
  const sides = [...Map.groupBy(scores.keys(), (player) => view.teams[player]).values()];
  const [first, second] = sides.map(([player]) => scores[player]);
  if (sides.length === 1) return `with a score of ${figure(first)}`;
  if (sides.length === 2 && first === -second) return first ? `by ${figure(Math.abs(first))}` : "";
  const names = (players) => LIST.format(players.map((player) => view.sides[player]));
  return sides.map((players) => `${names(players)}: ${figure(scores[players[0]])}`).join(" · ");
}

/** `winners` is empty for a draw, and null where there is only a score. `scores` is null if it would add nothing. */
export function outcomeInWords(view, { winners, scores, detail }) {
  const [tone, text] = verdictOf(view, winners);
  return { tone, text, detail: detail || (scores ? scoresOf(view, scores) : "") };
}
