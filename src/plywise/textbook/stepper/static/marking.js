// Compares a student's values and cuts with the questions of a script, in the order of the search.

import { meansSkipped, readingsOf } from "./answers.js";

const FLOAT_ERROR = 1e-12;

/**
 * The first mistake, or else the first blank, as `{ node, text, isWrong, step }`. Null if all is right.
 * `values` maps ids to typed text, and `cuts` is a set of ids.
 */
export function firstFault(script, values, cuts) {
  const paper = new Paper(script.nodes, values, cuts);
  const faults = script.practice.questions.map((question) => paper.faultAt(question)).filter(Boolean);
  return faults.find(({ isWrong }) => isWrong) ?? faults[0] ?? null;
}

/** What one student has written. A question's `why` is empty where the reasons are withheld. */
class Paper {
  constructor(nodes, values, cuts) {
    this.names = new Map(nodes.map(({ id, name }) => [id, name]));
    this.children = new Map(nodes.map(({ id }) => [id, []]));
    for (const { id, parent } of nodes) this.children.get(parent)?.push(id);
    const written = [...values].map(([id, text]) => [id, text.trim()]).filter(([, text]) => text);
    const isCross = ([id, text]) => id !== 0 && meansSkipped(text);
    this.cuts = new Set([...cuts, ...written.filter(isCross).map(([id]) => id)]);
    this.values = new Map(written.filter((entry) => !isCross(entry)));
  }

  faultAt(question) {
    const { kind, node, step } = question;
    const checks = { searched: this.#wrongCut, cut: this.#missedCut, value: this.#wrongValue };
    const fault = checks[kind].call(this, question);
    return fault && { node, step, isWrong: true, ...fault };
  }

  #wrongCut({ node, why }) {
    return this.cuts.has(node) && { text: why || `${this.names.get(node)} is not skipped.` };
  }

  /** A cut is not missed until the student has gone past it, by giving a value to its node or below the cut. */
  #missedCut({ node, skipped, why }) {
    const valued = skipped.flatMap((id) => this.#valuedIn(id));
    const missed = skipped.find((id) => !this.#isCrossedOut(id));
    if (missed !== undefined && (this.values.has(node) || valued.length)) {
      if (why) return { node: missed, text: `A cut is missing. ${why}` };
      return { text: `A cut is missing at ${this.names.get(node)}.` };
    }
    if (!valued.length) return null;
    return { node: valued[0], text: `${this.names.get(valued[0])} is never searched, so it has no value. ${why}` };
  }

  #wrongValue(question) {
    const { node, why } = question;
    const [typed, name] = [this.values.get(node), this.names.get(node)];
    if (!typed) return { isWrong: false, step: null, text: `No mistake so far. Next, ${name} needs its value.` };
    const readings = readingsOf(typed, name);
    if (!readings.length) {
      return { step: null, text: `“${typed}” is not a value. Write one such as 3, -2.5, 1/3, <= 4 or >= 4.` };
    }
    const close = readings.filter((reading) => isClose(reading, Number(question.value)));
    if (close.some(({ relation }) => !relation || question.relations.includes(relation))) return null;
    const hint = close.length ? "has the right number, but the wrong =, ≤ or ≥." : "returns something else.";
    return { text: `Not ${typed}. ${why || `${name} ${hint}`}` };
  }

  /** A subtree may be crossed out at its root, or branch by branch, or leaf by leaf. */
  #isCrossedOut(id) {
    const children = this.children.get(id);
    return this.cuts.has(id) || (children.length > 0 && children.every((child) => this.#isCrossedOut(child)));
  }

  /** The nodes of a subtree that show a value. */
  #valuedIn(id) {
    if (this.cuts.has(id)) return [];
    return [...(this.values.has(id) ? [id] : []), ...this.children.get(id).flatMap((child) => this.#valuedIn(child))];
  }
}

/** A number with two decimals may have been rounded, and one with more may also have been cut short. */
function isClose({ value, decimals }, expected) {
  if (!Number.isFinite(expected)) return value === expected;
  const error = Math.abs(value - expected);
  const slack = FLOAT_ERROR * Math.abs(expected);
  const unit = decimals >= 2 ? 10 ** -decimals : 0;
  const isCutShort = decimals > 2 && Math.abs(value) < Math.abs(expected) && error < unit - slack;
  return error <= unit / 2 + slack || isCutShort;
}
