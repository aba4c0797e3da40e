// A query says all that the lab shows. It is what the server is sent, and what a link holds after its #.

const TEXTS = ["tree", "branching", "game", "position", "played", "algorithm", "order"];
const NUMBERS = ["number", "depth", "width"];
const FLAGS = ["min_root", "strict", "fail_hard", "unfold"];
const NO_POSITION = { game: null, position: null, moves: null, played: null, unfold: null };
const OPTIONS_OF = { "alpha-beta": ["strict", "fail_hard"], beam: ["width"] };

/** `query` with `changes`. Parts that are empty, or that the algorithm has no use for, are left out. */
export function changed(query, changes) {
  const parts = { ...query, ...changes };
  for (const [algorithm, names] of Object.entries(OPTIONS_OF)) {
    if (algorithm !== (parts.algorithm ?? "alpha-beta")) names.forEach((name) => delete parts[name]);
  }
  return Object.fromEntries(Object.entries(parts).filter(([, part]) => ![null, "", false].includes(part)));
}

/** `query` with a new text. A depth that was meant for a game goes with the game. */
export function withTree(query, tree, more = {}) {
  return changed(query, { ...NO_POSITION, ...(query.game ? { depth: null } : {}), tree, ...more });
}

export function isSorted(query, lesson) {
  return !lesson.set_aside.order && ![undefined, "left-to-right", "right-to-left"].includes(query.order);
}

/** `view` may add the stepper's `step` and `mode`. */
export function fragmentOf(query, view = {}) {
  const spelt = (part) => (Array.isArray(part) ? JSON.stringify(part) : part);
  const parts = Object.entries({ ...query, ...view }).map(([name, part]) => [name, spelt(part)]);
  return `#${new URLSearchParams(parts)}`;
}

/** The `query` of a link, and its `view`. The query is null if the link has neither a tree nor a game. */
export function readFragment(fragment) {
  const parts = new URLSearchParams(fragment.slice(1));
  const query = {};
  for (const [name, text] of parts) {
    if (TEXTS.includes(name)) query[name] = text;
    else if (NUMBERS.includes(name)) query[name] = wholeNumber(name, text);
    else if (FLAGS.includes(name)) query[name] = !["false", "0"].includes(text);
    else if (name === "moves") query.moves = moveList(text);
  }
  const atFirst = query.game ? Infinity : 0;
  const step = parts.has("step") ? wholeNumber("step", parts.get("step")) : atFirst;
  const mode = parts.get("mode") === "practice" ? "practice" : "watch";
  return { query: query.tree || query.game ? changed(query, {}) : null, view: { step, mode } };
}

function wholeNumber(name, text) {
  if (!/^\d{1,9}$/.test(text)) throw new Error(`The link is damaged: its ${name} is not a whole number.`);
  return Number(text);
}

function moveList(text) {
  try {
    return JSON.parse(text).map(String);
  } catch {
    throw new Error("The link is damaged: its moves are not a JSON array.");
  }
}
