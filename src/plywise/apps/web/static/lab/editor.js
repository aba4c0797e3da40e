// The bar below the tree, which acts on the selected node.

import { html, replace } from "../dom.js";
import { button } from "/stepper/widgets.js";
import { isSorted } from "./query.js";

const PLAYERS = { "": "In turn", max: "MAX", min: "MIN", chance: "Chance" };
const HINTS = {
  tree: "Select a node to edit or move it, or drag it sideways with the mouse.",
  sorted: "Select a node to edit it. The search has sorted the children, so they cannot be moved.",
  game: "Select a node to search on from its position.",
};

export class Editor {
  element = html("div", { class: "editor", role: "group", "aria-label": "The selected node" });
  /**
   * Holds the selected node's `path`, which outlasts a change to the tree as its id does not. An edit that
   * waits its turn keeps the selection for which it was made, and is dropped if that node has gone.
   */
  #selection = { path: null };
  #lesson = null;
  #query = null;
  #fields = {
    value: html("input", { "aria-label": "Value", autocomplete: "off" }),
    name: html("input", { "aria-label": "Name", autocomplete: "off" }),
    probability: html("input", { "aria-label": "Probability", autocomplete: "off" }),
    player: html("select", { "aria-label": "Player" }, playerOptions()),
  };
  #labels = {};
  #buttons = {
    earlier: button("←", () => this.#shift(-1), { "aria-label": "Move left", title: "Move left (Shift+←)" }),
    later: button("→", () => this.#shift(1), { "aria-label": "Move right", title: "Move right (Shift+→)" }),
    rest: button("Take the rest", () => this.#act("rest"), { title: "What the other outcomes leave of 1" }),
    scale: button("Scale to 1", () => this.#act("scale"), { title: "Scale its probabilities so that they sum to 1" }),
    add: button("Add child", () => this.#act("add"), { title: "Add a child (+)" }),
    remove: button("Remove", once(() => this.#act("remove")), { title: "Remove it (Delete)" }),
    explore: button("Search from here", once(() => this.onExplore(this.#facts().moves))),
    done: button("Done", () => this.#leave()),
  };
  #hint = html("span", { class: "hint" });
  #note = html("p", { class: "note", role: "status" });

  /** `onEdit(make)` takes a function that gives the edit, or null, once those before it are done. */
  constructor(view, onEdit, onExplore) {
    Object.assign(this, { view, onEdit, onExplore });
    for (const [action, field] of Object.entries(this.#fields)) {
      this.#labels[action] = html("label", {}, html("span", {}, field.ariaLabel), field);
      field.onchange = () => this.#act(action, field.value);
    }
    replace(this.element, this.#hint, Object.values(this.#labels), Object.values(this.#buttons), this.#note);
    ignoreStrayClicks(this.element);
    this.element.onkeydown = (event) => {
      if (event.key === "Escape") this.view.focus(this.node?.id ?? 0);
    };
  }

  get node() {
    return this.#nodeAt(this.#selection.path);
  }

  get canReorder() {
    return !this.#query.game && !isSorted(this.#query, this.#lesson);
  }

  /** `edit` is the one that led to this lesson, if any. With `takesFocus`, the keys go on working in the tree. */
  load(query, lesson, edit, takesFocus) {
    const isAnotherTree = query.number !== this.#query?.number && !query.game;
    const control = this.element.contains(document.activeElement) ? document.activeElement : null;
    [this.#query, this.#lesson] = [query, lesson];
    if (edit) this.#follow(edit);
    else if (isAnotherTree) this.select(null);
    this.#note.textContent = edit?.note ?? "";
    this.#show();
    const near = this.node ?? this.#nodeAt(edit?.path.slice(0, -1));
    if (takesFocus || control?.closest("[hidden], :disabled")) this.view.focus(near?.id ?? 0);
    else if (near) this.view.follow(near.id);
  }

  /** Choose the node that is selected in the next lesson. */
  select(path) {
    this.#selection = { path };
  }

  move(path, to) {
    this.select(path);
    const selection = this.#selection;
    this.onEdit(() => selection.path && { action: "move", path: selection.path, to, selection });
  }

  /** Picking the selected node again goes on to its first control. */
  pick(id) {
    const isAgain = id === this.node?.id;
    if (!isAgain) this.select(this.view.parts.get(id).node.path);
    this.#show(true);
    this.view.focus(id);
    if (isAgain && this.#query.game) this.#buttons.explore.focus();
    else if (isAgain) this.#fields.value.select();
  }

  /** Whether a key, pressed on the node `id`, meant something. Delete selects a node before it will remove it. */
  press(id, { key, shiftKey, repeat }) {
    const actions = { Escape: () => this.#leave() };
    if (!this.#query.game) Object.assign(actions, { "+": () => this.#act("add"), Delete: () => this.#act("remove") });
    if (shiftKey && this.canReorder) {
      Object.assign(actions, { ArrowLeft: () => this.#shift(-1), ArrowRight: () => this.#shift(1) });
    }
    if (!(key in actions)) return false;
    const wasSelected = id === this.node?.id;
    if (!wasSelected) this.pick(id);
    if (key !== "Delete" || (wasSelected && !repeat)) actions[key]();
    return true;
  }

  /** A move or a removal changes the paths, so a node that was picked meanwhile is let go. */
  #follow({ action, path, to, selection }) {
    if (action !== "move" && action !== "remove") return;
    this.#selection.path = null;
    selection.path = action === "move" ? [...path.slice(0, -1), to] : null;
    this.#selection = selection;
  }

  #nodeAt(wanted) {
    return this.#lesson.script.nodes.find(({ path }) => wanted && `${path}` === `${wanted}`);
  }

  #facts() {
    return this.#lesson.facts[this.node?.id] ?? {};
  }

  #act(action, text = "") {
    const selection = this.#selection;
    const isPossible = ({ path }) => this.#nodeAt(path) && (action !== "remove" || path.length);
    this.onEdit(() => (isPossible(selection) ? { action, text, path: selection.path, selection } : null));
  }

  #shift(places) {
    const selection = this.#selection;
    const edit = ({ path }) => ({ action: "move", path, to: path.at(-1) + places, selection });
    this.onEdit(() => (this.#canShift(places, selection) ? edit(selection) : null));
  }

  #canShift(places, { path } = this.#selection) {
    const node = this.#nodeAt(path);
    if (!node || node.parent === null || !this.canReorder) return false;
    return path.at(-1) + places in this.view.childrenOf(node.parent);
  }

  #leave() {
    this.select(null);
    this.#show();
    this.element.closest(".stepper").focus({ preventScroll: true });
  }

  /** A field that is being typed in keeps its text, unless the node `isNew`. */
  #show(isNew = false) {
    const { node } = this;
    const facts = this.#facts();
    for (const [id, { group }] of this.view.parts) group.toggleAttribute("data-selected", id === node?.id);
    for (const [name, field] of Object.entries(this.#fields)) {
      this.#labels[name].hidden = facts[name] == null;
      if (isNew || field !== document.activeElement) field.value = facts[name] ?? "";
    }
    const hint = this.#query.game ? HINTS.game : this.canReorder ? HINTS.tree : HINTS.sorted;
    replace(this.#hint, node ? html("b", {}, node.name) : hint);
    this.#labels.value.firstChild.textContent = facts.player == null ? "Value" : "Estimate";
    this.#showButtons(node);
  }

  #showButtons(node) {
    const { earlier, later, rest, scale, add, remove, explore, done } = this.#buttons;
    for (const each of [earlier, later, add, remove]) each.hidden = !node || Boolean(this.#query.game);
    explore.hidden = !node || !this.#query.game;
    rest.hidden = !this.#facts().may_take_rest;
    scale.hidden = !this.#facts().may_scale;
    done.hidden = !node;
    earlier.disabled = !this.#canShift(-1);
    later.disabled = !this.#canShift(1);
    remove.disabled = explore.disabled = node?.parent === null;
  }
}

/** A handler that ignores the second click of a double click, by which time the button stands for another node. */
function once(act) {
  return ({ detail }) => detail < 2 && act();
}

/** A click may rearrange the bar, and the rest of a double click must not press what has moved under it. */
function ignoreStrayClicks(bar) {
  let first = null;
  const watch = (event) => {
    if (event.detail < 2) first = event.target;
    else if (event.target !== first) event.stopPropagation();
  };
  bar.addEventListener("click", watch, { capture: true });
}

function playerOptions() {
  return Object.entries(PLAYERS).map(([value, label]) => html("option", { value }, label));
}
