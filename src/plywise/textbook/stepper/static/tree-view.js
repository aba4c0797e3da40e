// Shows the drawing that Python made, restyles its nodes, and lets a pointer or the keys pick one.

import { html, svg } from "./dom.js";
import { keepInView } from "./widgets.js";

// Until the user zooms, a tree shrinks or grows to fit. One that would get too small scrolls instead.
const SMALLEST_UNASKED = 0.66;
const SMALLEST_WITH_BOARDS = 0.55;
const SCROLLED = 0.85;
const LARGEST_UNASKED = 1.4;
const ENLARGED_HEIGHT = 340;
const LARGEST_ZOOM = 2.5;
// At this scale a node and a blank are each 44 pixels across, which a finger needs.
const FOR_FINGERS = 1.4;
const FORM_NAMES = { max: "MAX", min: "MIN", chance: "chance", leaf: "leaf" };

export class TreeView {
  element = html("div", { class: "canvas" });
  /** A map from a node's id to its `node` of the script, its `group` and its `edge`. */
  parts = new Map();
  #drawing = null;
  #chosenScale = null;
  #scale = 1;
  #followed = null;
  #isForFingers = false;

  constructor(onPick) {
    this.onPick = onPick;
    this.element.addEventListener("click", (event) => this.#click(event));
    this.element.addEventListener("keydown", (event) => this.#press(event));
    new ResizeObserver(() => requestAnimationFrame(() => this.#resize())).observe(this.element);
  }

  load(script) {
    this.#drawing = drawn(script.stage);
    this.#drawing.setAttribute("role", "group");
    this.#drawing.setAttribute("aria-label", "The tree. The arrow keys move from node to node.");
    this.parts = new Map(script.nodes.map((node) => [node.id, { node }]));
    for (const group of this.#drawing.querySelectorAll("[data-node]")) this.#adoptNode(group);
    for (const edge of this.#drawing.querySelectorAll("[data-edge]")) this.#adoptEdge(edge);
    this.#followed = null;
    this.#setScale();
    this.element.replaceChildren(this.#drawing);
  }

  /** `looks` is as `timeline.js` makes it. Each mark becomes a word of the attribute `data-marks`. */
  show(looks) {
    for (const [id, look] of looks) {
      const { node, group, edge } = this.parts.get(id);
      const marks = [...look.marks].join(" ");
      const label = [node.name, FORM_NAMES[node.form], look.caption, look.window];
      if (look.marks.has("skipped")) label.push("skipped");
      group.dataset.marks = marks;
      group.setAttribute("aria-label", label.filter(Boolean).join(", "));
      setText(group.querySelector(".caption"), look.caption);
      setText(group.querySelector(".window"), look.window);
      setText(group.querySelector("title"), look.hint || node.name);
      if (edge) edge.dataset.marks = marks;
    }
  }

  follow(id) {
    this.#followed = id;
    keepInView(this.element, this.parts.get(id).group.querySelector(".halo"), 90);
  }

  focus(id) {
    for (const [other, { group }] of this.parts) group.tabIndex = other === id ? 0 : -1;
    this.parts.get(id).group.focus({ preventScroll: true });
    this.follow(id);
  }

  /** Whether every node is about to be tapped, so that on a touch screen the tree should scroll and not shrink. */
  needsLargeTargets(isNeeded) {
    this.#isForFingers = isNeeded && matchMedia("(pointer: coarse)").matches;
    this.#setScale();
  }

  zoom(factor) {
    const smallest = Math.min(this.#fittingScale(), SMALLEST_UNASKED);
    this.#chosenScale = Math.min(Math.max(this.#scale * factor, smallest), LARGEST_ZOOM);
    this.#resize();
  }

  /** The id of the node whose shape or edge `element` is part of, if any. */
  idAt(element) {
    const { node, edge } = element.closest("[data-node], [data-edge]")?.dataset ?? {};
    return (node ?? edge) === undefined ? null : Number(node ?? edge);
  }

  childrenOf(id) {
    return [...this.parts.keys()].filter((other) => this.parts.get(other).node.parent === id);
  }

  #adoptNode(group) {
    const part = this.parts.get(Number(group.dataset.node));
    part.group = group;
    group.tabIndex = part.node.parent === null ? 0 : -1;
    group.setAttribute("role", "button");
    group.prepend(svg("title"));
  }

  #adoptEdge(edge) {
    this.parts.get(Number(edge.dataset.edge)).edge = edge;
    edge.append(svg("polyline", { class: "grip", points: edge.querySelector(".edge").getAttribute("points") }));
  }

  #fittingScale() {
    return (this.element.clientWidth - 2) / this.#drawing.viewBox.baseVal.width;
  }

  #unaskedScale() {
    if (this.#isForFingers) return FOR_FINGERS;
    const { height } = this.#drawing.viewBox.baseVal;
    const largest = Math.min(Math.max(ENLARGED_HEIGHT / height, 1), LARGEST_UNASKED);
    const fitting = this.#fittingScale();
    const smallest = this.#drawing.querySelector(".board") ? SMALLEST_WITH_BOARDS : SMALLEST_UNASKED;
    if (fitting < smallest) return SCROLLED;
    const upright = parseFloat(getComputedStyle(this.element).maxHeight) / height;
    return Math.min(fitting, largest, upright >= SMALLEST_UNASKED ? upright : largest);
  }

  #setScale() {
    const { width, height } = this.#drawing.viewBox.baseVal;
    this.#scale = this.#chosenScale ?? this.#unaskedScale();
    this.element.toggleAttribute("data-scrolls", this.#scale > this.#fittingScale());
    this.#drawing.setAttribute("width", Math.floor(width * this.#scale));
    this.#drawing.setAttribute("height", Math.floor(height * this.#scale));
  }

  #resize() {
    if (!this.#drawing) return;
    this.#setScale();
    if (this.#followed !== null) this.follow(this.#followed);
  }

  #click(event) {
    const id = this.idAt(event.target);
    if (id !== null) this.onPick(id);
  }

  #press(event) {
    const id = this.idAt(event.target);
    if (id === null || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    const { parent } = this.parts.get(id).node;
    const level = this.#levelOf(id);
    const neighbours = {
      ArrowUp: parent,
      ArrowDown: this.childrenOf(id)[0],
      ArrowLeft: level[level.indexOf(id) - 1],
      ArrowRight: level[level.indexOf(id) + 1],
    };
    if (event.key === "Enter" || event.key === " ") this.onPick(id);
    else if (event.key in neighbours) this.focus(neighbours[event.key] ?? id);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #levelOf(id) {
    const depthOf = (other) => this.parts.get(other).node.path.length;
    return [...this.parts.keys()].filter((other) => depthOf(other) === depthOf(id));
  }
}

function drawn([tag, attributes, ...children]) {
  return svg(tag, attributes, children.map((child) => (Array.isArray(child) ? drawn(child) : child)));
}

function setText(element, text) {
  if (element && element.textContent !== text) element.textContent = text;
}
