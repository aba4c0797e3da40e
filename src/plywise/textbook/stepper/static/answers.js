// Reads what a student writes beside a node, in the ways that courses and textbooks write it.

const SPELLINGS = [
  [/[−–—]/g, "-"],
  [/<=|=<|[⩽≦]|at most/g, "≤"],
  [/>=|=>|[⩾≧]|at least/g, "≥"],
  [/infinity|inf|oo/g, "∞"],
  [/[≈~]|…|\.\.\./g, ""],
  [/⁄/g, "/"],
];
const OPPOSITE = { "≤": "≥", "≥": "≤" };
const NUMERAL = /^([-+]?) ?(?:(∞)|(?:(\d+) (?=\d+ ?\/))?((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?: ?\/ ?(\d+)| ?(%))?)$/;
const INTERVAL = /^[[(\]] ?(.+?) ?(?:;|, |,(?=[^,;]*$)) ?(.+?) ?[\])[]$/;
const CROSSED_OUT = /^(?:[x×✗✘]|[-−–—/]+|cut|pruned?|skip(?:ped)?)$/i;

/** Whether the text says that the node is never searched, as a cross or a dash does. */
export function meansSkipped(typed) {
  return CROSSED_OUT.test(typed);
}

/**
 * What the text may mean, as a list of `{ relation, value, decimals }`. It is empty if the text is no answer.
 * It may be 3, v = 3, B ≤ 3, 3 ≥ v, (-∞, 3], 2.5, 2,5, 5/2 or 2 1/2. `name` is the node's.
 */
export function readingsOf(typed, name) {
  const spaced = typed.replace(/[¼-¾⅐-⅞]/g, " $&").normalize("NFKC").toLowerCase();
  const text = SPELLINGS.reduce((sofar, [from, to]) => sofar.replace(from, to), spaced).replace(/\s+/g, " ").trim();
  const interval = INTERVAL.exec(text);
  if (interval) return intervalReadings(interval[1], interval[2]);
  const [, before, relation, after] = /^(.*?) ?([≤≥=]) ?(.*)$/.exec(text) ?? [];
  if (!relation) return numberReadings(text);
  const isVariable = (word) => ["v", "value"].includes(word);
  const isSubject = (word) => ["", name.toLowerCase(), `v(${name.toLowerCase()})`].includes(word) || isVariable(word);
  // The variable v holds whatever is returned, so v = 3 does not claim that 3 is exact.
  if (isSubject(before)) return numberReadings(after, relation === "=" && isVariable(before) ? null : relation);
  return after && isSubject(after) ? numberReadings(before, OPPOSITE[relation] ?? relation) : [];
}

function intervalReadings(low, high) {
  const [[least], [most]] = [numberReadings(low), numberReadings(high)];
  if (!least || !most) return [];
  if (least.value === most.value) return [{ ...least, relation: "=" }];
  if (least.value === -Infinity) return [{ ...most, relation: "≤" }];
  return most.value === Infinity ? [{ ...least, relation: "≥" }] : [];
}

/** A comma is a decimal point, but in 1,000 it may also group the digits. */
function numberReadings(text, relation = null) {
  const isGrouped = /^[-+]?[1-9]\d{0,2}(,\d{3})+$/.test(text);
  return [text.replace(",", "."), ...(isGrouped ? [text.replaceAll(",", "")] : [])].flatMap((numeral) => {
    const found = NUMERAL.exec(numeral);
    if (!found) return [];
    const [, sign, infinity, whole = 0, digits, denominator = 1, percent] = found;
    const size = infinity ? Infinity : Number(whole) + digits / denominator / (percent ? 100 : 1);
    const decimals = /\.(\d+)$/.exec(numeral)?.[1].length ?? 0;
    return Number(denominator) === 0 ? [] : [{ relation, value: sign === "-" ? -size : size, decimals }];
  });
}
