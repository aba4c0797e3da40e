// Practice: the student writes values beside the nodes and marks cuts, and is shown the first mistake.

import { html, svg } from "./dom.js";
import { firstFault } from "./marking.js";
import { store, stored } from "./storage.js";
import { spreadCuts, startingLooks } from "./timeline.js";
import { button } from "./widgets.js";

const BLANK = { width: 46, height: 32 };
const ABOVE_UPPER_LINE = 13;
const ABOVE_ONLY_LINE = 21;
const LETTERS_IN_A_BLANK = 5;
const PLAIN_TYPING = { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
const NO_ANSWERS = { values: [], cuts: [] };

export class Practice {
  #script = null;
  #inputs = new Map();
  #cuts = new Set();
  #fault = null;
  #cleared = null;

  /** `say(text, tone)` writes below the tree, and `goToStep(step)` leaves practice for that step. */
  constructor(view, say, goToStep) {
    this.view = view;
    this.say = say;
    this.showStep = button("Show that step", () => goToStep(this.#fault.step));
    const check = button("Check", () => this.#check(), { class: "main" });
    const clear = button("Start again", () => this.#clear());
    this.restore = button("Bring my answers back", () => this.#restore());
    this.element = html("div", { class: "transport" }, check, clear, this.restore, this.showStep);
  }

  /** The browser keeps the answers for each page, tree and set of rules. */
  load(script) {
    this.#script = script;
    this.#cleared = null;
    const inner = script.practice ? script.nodes.filter(({ form }) => form !== "leaf") : [];
    this.#inputs = new Map(inner.map((node) => [node.id, this.#addBlank(node)]));
    this.#fill((script.practice && stored("localStorage", this.#storageName)) ?? NO_ANSWERS);
  }

  /** Start, or go on, where the search comes to its first blank. */
  enter() {
    this.show();
    const values = this.#script.practice.questions.filter(({ kind }) => kind === "value");
    this.view.follow((values.find(({ node }) => !this.#inputs.get(node).value) ?? values.at(-1)).node);
    if (this.#answers) this.say(`${this.#script.practice.task} Your answers so far have been kept.`);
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
    this.#keep();
  }

  get #storageName() {
    return `answers:${location.pathname}:${this.#script.practice.key}`;
  }

  /** Null if there are none. */
  get #answers() {
    const values = [...this.#inputs].map(([id, input]) => [id, input.value]).filter(([, text]) => text);
    return values.length || this.#cuts.size ? { values, cuts: [...this.#cuts] } : null;
  }

  #fill({ values, cuts }) {
    const texts = new Map(values);
    for (const [id, input] of this.#inputs) input.value = texts.get(id) ?? "";
    this.#cuts = new Set(cuts);
  }

  #keep() {
    store("localStorage", this.#storageName, this.#answers);
    this.show();
  }

  #addBlank(node) {
    const { group } = this.view.parts.get(node.id);
    const input = html("input", { ...PLAIN_TYPING, "aria-label": `Value of ${node.name}` });
    input.oninput = () => this.#keep();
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
    if (!this.#fault) return this.say(`All correct. ${this.#script.summary}`.trim(), "right");
    this.say(this.#fault.text.trim(), this.#fault.isWrong ? "wrong" : "");
    this.view.follow(this.#fault.node);
  }

  #clear() {
    this.#cleared = this.#answers ?? this.#cleared;
    this.#fill(NO_ANSWERS);
    this.#keep();
  }

  #restore() {
    this.#fill(this.#cleared);
    this.#keep();
    this.element.firstChild.focus();
  }

  #draw() {
    const looks = startingLooks(this.#script);
    for (const id of this.#cuts) looks.get(id).marks.add("cut");
    spreadCuts(this.#script, looks);
    looks.get(this.#fault?.node)?.marks.add(this.#fault.isWrong ? "wrong" : "current");
    for (const [id, input] of this.#inputs) {
      looks.get(id).caption = "";
      input.hidden = looks.get(id).marks.has("skipped");
      input.classList.toggle("long", input.value.length > LETTERS_IN_A_BLANK);
    }
    this.view.show(looks);
    this.restore.hidden = !this.#cleared || this.#answers !== null;
    this.showStep.hidden = !this.#fault?.step;
  }
}
