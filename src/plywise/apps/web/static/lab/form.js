// The side panel's fields: it shows a query in them, and makes a new query of what the user changes.

import { showProblem } from "../api.js";
import { byId, html, replace } from "../dom.js";
import { EXAMPLES } from "./examples.js";
import { changed, withTree } from "./query.js";

const READING = ["number", "min_root", "branching"];
const OPTIONS = [...READING, "algorithm", "order", "depth", "width", "strict", "fail_hard", "unfold"];

/** `revise(change, view)` takes a function from the present query to the next. `type(text)` hears the tree's text. */
export function connectForm(revise, type) {
  byId("tree").oninput = ({ target }) => type(target.value);
  for (const name of OPTIONS) {
    byId(name).onchange = ({ target }) => {
      if (!target.reportValidity()) return;
      // Alpha-beta may be on show in place of an algorithm that is set aside. Using its options chooses it.
      const isAlphaBetas = target.closest('[data-algorithm="alpha-beta"]') !== null;
      const changes = { [name]: valueIn(target), ...(isAlphaBetas && { algorithm: null }) };
      revise((query) => changed(query, changes));
    };
  }
  byId("examples").append(...Object.keys(EXAMPLES).map((title) => html("option", {}, title)));
  byId("examples").onchange = ({ target }) => {
    const example = EXAMPLES[target.value];
    target.value = "";
    revise(() => example, { step: 0 });
  };
  byId("back-up").onclick = () =>
    revise((query) => changed(query, { moves: query.moves?.slice(0, -1) ?? null, played: null }));
}

/** An option that the user is typing in is left alone, unless `isForced`. */
export function showQuery(query, isForced) {
  const usual = { algorithm: "alpha-beta", order: "left-to-right" };
  if (byId("tree").value !== (query.tree ?? "")) byId("tree").value = query.tree ?? "";
  for (const name of OPTIONS) {
    const field = byId(name);
    const isInUse = field === document.activeElement && field.tagName !== "SELECT";
    if (field.type === "checkbox") field.checked = Boolean(query[name]);
    else if (isForced || !isInUse) field.value = query[name] ?? usual[name] ?? "";
  }
  showAlgorithm(query.algorithm ?? usual.algorithm);
  byId("depth").placeholder = query.game ? "" : "to the end";
  byId("tree").rows = query.game ? 3 : 9;
  byId("reading").hidden = Boolean(query.game);
  byId("position").hidden = !query.game;
  byId("back-up").disabled = !query.moves?.length;
}

/** Choose an algorithm in the menu, and offer only its own options. */
export function showAlgorithm(algorithm) {
  byId("algorithm").value = algorithm;
  for (const field of document.querySelectorAll("[data-algorithm]")) {
    field.hidden = field.dataset.algorithm !== algorithm;
  }
}

/** Mark the settings that the search does without, and say why. */
export function showSetAside(reasons) {
  for (const name of OPTIONS) byId(name).toggleAttribute("data-set-aside", name in reasons && name !== "algorithm");
  byId("set-aside").hidden = !Object.keys(reasons).length;
  byId("set-aside-reasons").textContent = Object.values(reasons).join(" ");
}

/** The menu of a text's trees, and the first mistake among those that are not on show. */
export function showContents(contents, chosen) {
  const label = ({ title, problem }, index) => {
    const words = problem ? "(has a mistake)" : title || "Untitled";
    return /^\d/.test(words) ? words : `${index + 1}. ${words}`;
  };
  const options = contents.map((tree, index) => html("option", { value: index + 1 }, label(tree, index)));
  replace(byId("number"), options).value = chosen;
  byId("number").hidden = contents.length < 2;
  const faulty = contents.find(({ problem }, index) => problem && index + 1 !== chosen);
  showProblem(byId("other-problems"), faulty && { message: faulty.problem });
}

function valueIn(field) {
  if (field.type === "checkbox") return field.checked;
  const isNumber = field.type === "number" || field.id === "number";
  return isNumber && field.value !== "" ? Number(field.value) : field.value;
}
