// Puts the server's shapes on the page. The groups of a picture are laid out by the style sheet.

import { html, svg } from "../../dom.js";
import { colourOf } from "../boards/parts.js";
import { isPlace } from "./spots.js";

/** A card is this much smaller while it is shown on a cell. */
const CARD_ON_CELL = 0.6;

function shapes(marks) {
  return marks.map(([tag, attributes, text, children]) => svg(tag, attributes, text || null, shapes(children)));
}

function figureOf({ figure, scale }, factor = 1) {
  return figure.length ? svg("g", { transform: `scale(${scale * factor})` }, shapes(figure)) : null;
}

/** A drawing with nothing to click, as on a button. */
export function still({ width, height, ground, spots }) {
  const figures = spots.map((spot) => svg("g", { transform: `translate(${spot.x} ${spot.y})` }, figureOf(spot)));
  const element = svg("svg", { viewBox: `0 0 ${width} ${height}`, class: "shapes", "aria-hidden": "true" }, shapes(ground), figures);
  element.style.setProperty("--units", width / 100);
  return element;
}

export class Painter {
  /** By id: each spot's elements, as a surface has them. */
  painted = new Map();

  /** `carried` gives the new spot of each piece that is on its way, and `byId` the spots. */
  constructor(view, newSurface, carried, byId) {
    Object.assign(this, { view, newSurface, carried });
    this.arrivals = new Map([...carried].map(([from, to]) => [to, byId.get(from)]));
  }

  paint(node) {
    if (node.kind === "drawing") return this.#drawing(node);
    if (node.kind === "text") return html("p", { class: "sentence" }, node.text);
    if (node.kind === "lines") return html("pre", { class: "card" }, node.text);
    const children = node.children.map((child) => this.paint(child));
    if (node.kind !== "panel") return html("div", { class: `group ${node.kind} ${node.align}` }, children);
    const colour = node.player === null ? "" : colourOf(this.view, node.player);
    const title = html("h3", {}, colour && html("span", { class: "swatch" }), node.text);
    const kind = `group panel ${colour} ${node.active ? "active" : ""}`;
    return html("section", { class: kind, "aria-label": node.text }, title, children);
  }

  #drawing({ title, width, height, ground, spots }) {
    const surface = this.newSurface(title, width, height);
    surface.element.classList.add("shapes", spots.some(isPlace) ? "large" : "small");
    surface.element.classList.toggle("detailed", spots.some((spot) => spot.is_detailed));
    surface.paint(shapes(ground));
    for (const spot of spots) {
      if (spot.name) this.#spot(surface, spot);
      else {
        const attributes = { role: "img", "aria-label": spot.title, transform: `translate(${spot.x} ${spot.y})` };
        surface.targets.append(svg("g", attributes, figureOf(spot)));
      }
    }
    return surface.element;
  }

  #spot(surface, spot) {
    const { id, x, y, kind, title, scale } = spot;
    const arrival = this.arrivals.get(id);
    const own = this.carried.has(id) ? null : figureOf(spot);
    const piece = arrival ? figureOf({ ...arrival, scale }, arrival.kind === "card" ? CARD_ON_CELL : 1) : own;
    surface.spot(id, x, y, { title, piece, outline: { d: spot.outline, transform: `scale(${scale})` } });
    const painted = surface.spots.get(id);
    for (const element of [painted.element, painted.shade, painted.figure]) element?.classList.add(`is-${kind}`);
    painted.element.classList.toggle("is-empty", !piece);
    painted.element.classList.toggle("is-left", this.carried.has(id));
    this.painted.set(id, painted);
  }
}
