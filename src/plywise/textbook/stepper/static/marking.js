// Compares a student's values and cuts with the questions of a script, in the order of the search.

const RELATION_SPELLINGS = { "<=": "≤", ">=": "≥" };
const ANSWER = /^(<=|>=|[≤≥=])?([-+]?)(?:(inf|infinity|∞)|(\d+\.?\d*(?:e[-+]?\d+)?|\.\d+)(?:\/(\d+))?)$/i;

/**
 * The first question that is answered wrongly or not at all, as `{ node, text, step }`, or null.
 * Only a mistake has a `step`. `values` maps ids to typed text, and `cuts` is a set of ids.
 */
export function firstFault(script, values, cuts) {
  const names = new Map(script.nodes.map(({ id, name }) => [id, name]));
  for (const question of script.practice.questions) {
    const { kind, node, step, why } = question;
    const mistake = (at, opening = "") => ({ node: at, step, text: opening + why });
    if (kind === "searched") {
      if (cuts.has(node)) return mistake(node);
      continue;
    }
    const typed = values.get(node)?.trim();
    if (!typed) return { node, text: `No mistake so far. Next, ${names.get(node)} needs its value.` };
    if (kind === "cut") {
      const missed = question.skipped.find((id) => !cuts.has(id));
      if (missed !== undefined) return mistake(missed, "A cut is missing. ");
      continue;
    }
    const answer = readAnswer(typed);
    if (!answer) return { node, text: `“${typed}” is not a value. Write one such as 3, -2.5, 1/3 or <= 4.` };
    if (!isRight(answer, question)) return mistake(node, `Not ${typed}. `);
  }
  return null;
}

function readAnswer(typed) {
  const found = ANSWER.exec(typed.replace(/\s/g, "").replace(/[−–]/g, "-"));
  if (!found) return null;
  const [, relation, sign, infinity, digits, denominator] = found;
  const size = infinity ? Infinity : Number(digits) / Number(denominator ?? 1);
  const decimals = /\.(\d+)$/.exec(typed)?.[1].length ?? 0;
  return { relation: RELATION_SPELLINGS[relation] ?? relation, value: sign === "-" ? -size : size, decimals };
}

/** The relation may be left out, and a number with two decimals or more may have been rounded. */
function isRight({ relation, value, decimals }, question) {
  const expected = Number(question.value);
  const rounding = decimals >= 2 ? 0.5 * 10 ** -decimals : 0;
  const isClose = value === expected || Math.abs(value - expected) <= rounding + 1e-12;
  return isClose && (!relation || question.relations.includes(relation));
}
