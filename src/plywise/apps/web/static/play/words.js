// Players and numbers in sentences.

const LIST = new Intl.ListFormat("en-GB");
const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export const listed = (names) => LIST.format(names);
export const figure = (number) => NUMBER.format(number).replace("-", "−");

/** Who is behind a side: the person, or the engine if it has only that side. */
export function roleOf(view, player) {
  if (player === view.seat) return "You";
  return view.seat !== null && view.sides.length === 2 ? "The engine" : view.sides[player];
}

/** A side's own name, if it has more than a number. */
export function nameOf(view, player) {
  return view.sides[player] === `Player ${player}` ? roleOf(view, player) : view.sides[player];
}

/** A subject and a verb that agrees with it, as in "You and South win". The person comes first. */
export function clause(names, verb) {
  const subjects = names.toSorted((one, other) => (other === "You") - (one === "You"));
  return `${listed(subjects)} ${verb}${names.length === 1 && names[0] !== "You" ? "s" : ""}`;
}
