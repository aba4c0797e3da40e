// What stands below the tree: the algorithm's source, the cuts so far, and a game's current position.

import { html } from "./dom.js";
import { button, keepInView } from "./widgets.js";

const KEYWORDS = /\b(def|if|else|for|in|while|return|try|except|break|not|and|or)\b/;

export class Panels {
  #code = html("pre", { class: "code", tabindex: 0, "aria-label": "The algorithm" });
  #cuts = html("ol", { class: "cuts" });
  #position = html("div", { class: "position" });
  #positionPanel = titledPanel("Position", this.#position);
  element = html(
    "div",
    { class: "panels" },
    titledPanel("Algorithm", this.#code),
    titledPanel("Cuts", this.#cuts),
    this.#positionPanel,
  );
  #frames = [];

  constructor(goToStep) {
    this.goToStep = goToStep;
  }

  load(script) {
    this.#frames = script.frames;
    this.#code.replaceChildren(...script.listing.map(codeLine));
    this.#cuts.replaceChildren();
    this.#cuts.dataset.empty = script.frames.some(({ kind }) => kind === "cut") ? "None yet." : "None.";
  }

  show({ frame, cuts }) {
    this.#light(frame?.line);
    this.#listCuts(cuts);
  }

  /** Enlarge the board at a node, which is one of a `TreeView`'s parts. */
  showPosition({ node, group }) {
    const board = group.querySelector(".board > svg");
    this.#positionPanel.hidden = !group.ownerSVGElement.querySelector(".board");
    this.#position.replaceChildren(board?.cloneNode(true) ?? "Not searched.", html("span", {}, node.name));
  }

  #light(index) {
    this.#code.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const line = this.#code.children[index];
    line?.setAttribute("aria-current", "step");
    keepInView(this.#code, (line ?? this.#code.firstChild).firstChild, 0);
  }

  /** Items that stay are left alone, so that one with the focus keeps it. */
  #listCuts(steps) {
    const items = this.#cuts.children;
    const isStale = (index) => items[index].value !== steps[index];
    while (items.length && isStale(items.length - 1)) this.#cuts.lastChild.remove();
    for (const step of steps.slice(items.length)) {
      const reason = button(this.#frames[step - 1].text, () => this.goToStep(step));
      this.#cuts.append(html("li", { value: step }, reason));
    }
    if (items.length) keepInView(this.#cuts, this.#cuts.lastChild, 0);
  }
}

function titledPanel(title, content) {
  return html("section", { "aria-label": title }, html("div", { class: "heading" }, title), content);
}

function codeLine(text, index) {
  const pieces = text.split(KEYWORDS).map((piece, at) => (at % 2 ? html("b", {}, piece) : piece));
  return html("div", {}, html("span", { class: "number", "aria-hidden": "true" }, `${index + 1}`), ...pieces);
}
