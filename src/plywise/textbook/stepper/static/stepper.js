// The stepper: a tree, its controls and its panels, playing a script that `script.py` made.

import { html } from "./dom.js";
import { Panels } from "./panels.js";
import { Practice } from "./practice.js";
import { momentAt } from "./timeline.js";
import { Transport } from "./transport.js";
import { TreeView } from "./tree-view.js";
import { button, iconButton } from "./widgets.js";

const ZOOM_STEP = 1.3;
const OPENING = "Step forward, or play, to watch the search.";

export class Stepper {
  script = null;
  mode = "watch";
  #sentence = html("p", { class: "sentence", role: "status" });
  #note = html("p", { class: "remark" });
  #tally = html("span", { class: "tally" });
  #tabs = {
    watch: button("Watch", () => this.#enter("watch")),
    practice: button("Practise", () => this.#enter("practice")),
  };

  /** `onPick(id)` replaces what picking a node does while watching. `onMove()` follows a change of mode or step. */
  constructor({ onPick = (id) => this.#goToNode(id), onMove = () => {} } = {}) {
    const goToStep = (step) => this.#enter("watch", step);
    this.onMove = onMove;
    this.view = new TreeView((id) => (this.mode === "watch" ? onPick(id) : this.practice.toggleCut(id)));
    this.transport = new Transport((step) => this.#showStep(step));
    this.panels = new Panels(goToStep);
    this.practice = new Practice(this.view, (text, tone) => this.#say(text, tone), goToStep);
    this.element = html(
      "div",
      { class: "stepper", tabindex: -1, onkeydown: (event) => this.press(event) },
      this.#topBar(),
      this.view.element,
      this.#sentence,
      this.transport.element,
      this.#note,
      this.practice.element,
      this.panels.element,
    );
  }

  get step() {
    return this.transport.step;
  }

  /** A script with no frames has nothing to watch: it is an exercise, or a tree that cannot be searched yet. */
  load(script, step = script.step, mode = script.mode) {
    this.script = script;
    this.view.load(script);
    this.transport.load(script.frames);
    this.panels.load(script);
    this.practice.load(script);
    this.#note.textContent = script.note;
    this.#tabs.practice.parentNode.hidden = !script.practice || !script.frames.length;
    this.transport.step = step;
    this.#enter(script.practice ? mode : "watch");
  }

  /** Keys that a control under the focus has a use for are left to it. */
  press(event) {
    const keepsKey = event.key === " " ? "input, select, textarea, button, summary" : "input, select, textarea";
    const isChord = event.shiftKey || event.altKey || event.ctrlKey || event.metaKey;
    if (this.mode !== "watch" || !this.script || isChord || event.target.closest(keepsKey)) return;
    if (this.transport.press(event.key)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  #topBar() {
    return html(
      "div",
      { class: "bar" },
      html("div", { class: "tabs", role: "group", "aria-label": "Mode" }, ...Object.values(this.#tabs)),
      this.#tally,
      iconButton("Zoom out", "M3 7h10v2H3z", () => this.view.zoom(1 / ZOOM_STEP)),
      iconButton("Zoom in", "M3 7h4V3h2v4h4v2H9v4H7V9H3z", () => this.view.zoom(ZOOM_STEP)),
    );
  }

  #enter(mode, step = this.step) {
    this.mode = this.element.dataset.mode = mode;
    for (const [name, tab] of Object.entries(this.#tabs)) tab.setAttribute("aria-pressed", name === mode);
    this.transport.element.hidden = this.panels.element.hidden = mode !== "watch" || !this.script.frames.length;
    this.practice.element.hidden = mode === "watch";
    this.view.needsLargeTargets(mode === "practice");
    if (mode === "watch") return this.transport.go(step);
    this.transport.pause();
    this.#tally.replaceChildren();
    this.practice.enter();
    this.onMove();
  }

  #showStep(step) {
    const { script, view } = this;
    const moment = momentAt(script, step);
    const { node, text, kind, evaluated } = moment.frame ?? { node: 0, text: OPENING, evaluated: 0 };
    view.show(moment.looks);
    view.follow(node);
    this.panels.showPosition(view.parts.get(node));
    this.panels.show(moment);
    if (step === script.frames.length) this.#say(script.summary, step ? "right" : "wrong");
    else this.#say(text, kind === "cut" ? "wrong" : "");
    const total = script.leaves === null ? "" : ` of ${script.leaves}`;
    this.#tally.replaceChildren(html("span", {}, "Evaluations: "), html("b", {}, `${evaluated}`), total);
    if (!script.frames.length) this.#tally.replaceChildren();
    this.onMove();
  }

  /** To the last thing that happens to a node: its return, or the cut that skips it. */
  #goToNode(id) {
    const index = this.script.frames.findLastIndex((frame) => frame.node === id || frame.skipped.includes(id));
    if (index < 0) this.#goToNode(this.view.parts.get(id).node.parent);
    else this.transport.go(index + 1);
    this.element.focus({ preventScroll: true });
  }

  #say(text, tone = "") {
    if (this.#sentence.textContent !== text) this.#sentence.textContent = text;
    this.#sentence.dataset.tone = tone;
  }
}
