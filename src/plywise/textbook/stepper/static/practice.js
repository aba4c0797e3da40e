// Practice: the student writes values beside the nodes and marks cuts, and is shown the first mistake.

import { html, svg } from "./dom.js";
import { firstFault } from "./marking.js";
import { spreadCuts, startingLooks } from "./timeline.js";
import { button } from "./widgets.js";

const BLANK = { width: 46, height: 26 };
const ABOVE_UPPER_LINE = 10;
const ABOVE_ONLY_LINE = 18;

export class Practice {
  #script = null;
  #inputs = new Map();
  #cuts = new Set();
  #fault = null;

  /** `say(text, tone)` writes below the tree, and `goToStep(step)` leaves practice for that step. */
  constructor(view, say, goToStep) {
    this.view = view;
    this.say = say;
    this.showStep = button("Show that step", () => goToStep(this.#fault.step));
    const check = button("Check", () => this.#check(), { class: "main" });
    const clear = button("Start again", () => this.#clear());
    this.element = html("div", { class: "transport" }, check, clear, this.showStep);
  }

  load(script) {
    this.#script = script;
    this.#cuts = new Set();
    const inner = script.practice ? script.nodes.filter(({ form }) => form !== "leaf") : [];
    this.#inputs = new Map(inner.map((node) => [node.id, this.#addBlank(node)]));
  }

  show() {
    this.#fault = null;
    this.#draw();
    this.say(this.#script.practice.task);
  }

  /** Clicking inside a skipped subtree takes back the cut above it. The root cannot be skipped. */
  toggleCut(id) {
    const parentOf = (child) => this.view.parts.get(child).node.parent;
    let cut = id;
    while (cut !== null && !this.#cuts.has(cut)) cut = parentOf(cut);
    if (cut !== null) this.#cuts.delete(cut);
    else if (parentOf(id) !== null) this.#cuts.add(id);
    this.show();
  }

  #addBlank(node) {
    const { group } = this.view.parts.get(node.id);
    const input = html("input", { type: "text", "aria-label": `Value of ${node.name}`, autocomplete: "off" });
    input.oninput = () => this.show();
    input.onkeydown = (event) => {
      if (event.key === "Enter") this.#check();
    };
    const caption = group.querySelector(".caption");
    const y = caption.getAttribute("y") - (group.querySelector(".window") ? ABOVE_UPPER_LINE : ABOVE_ONLY_LINE);
    group.after(svg("foreignObject", { class: "blank", x: caption.getAttribute("x"), y, ...BLANK }, input));
    return input;
  }

  #check() {
    const values = new Map([...this.#inputs].map(([id, input]) => [id, input.value]));
    this.#fault = firstFault(this.#script, values, this.#cuts);
    this.#draw();
    if (!this.#fault) return this.say(`All correct. ${this.#script.summary}`, "right");
    this.say(this.#fault.text, this.#fault.step ? "wrong" : "");
    this.view.follow(this.#fault.node);
  }

  #clear() {
    for (const input of this.#inputs.values()) input.value = "";
    this.#cuts.clear();
    this.show();
  }

  #draw() {
    const looks = startingLooks(this.#script);
    for (const id of this.#cuts) looks.get(id).marks.add("cut");
    spreadCuts(this.#script, looks);
    looks.get(this.#fault?.node)?.marks.add(this.#fault.step ? "wrong" : "current");
    for (const [id, input] of this.#inputs) {
      looks.get(id).caption = "";
      input.hidden = looks.get(id).marks.has("skipped");
    }
    this.view.show(looks);
    this.showStep.hidden = !this.#fault?.step;
  }
}
