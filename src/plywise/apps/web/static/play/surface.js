// The layers in which a board is drawn. A spot is a place on it that can be picked, such as a square.

import { svg } from "../dom.js";

/** The side of a square, in every board's own units. */
export const UNIT = 100;

export function at(x, y, attributes, ...children) {
  return svg("g", { ...attributes, transform: `translate(${x} ${y})` }, children);
}

export function label(x, y, text, kind = "coordinate") {
  return svg("text", { x, y, class: kind }, String(text));
}

export function box(x, y, width, height, kind, rx = 0) {
  return svg("rect", { x, y, width, height, rx, class: kind });
}

export function circle(r, kind, cx = 0, cy = 0) {
  return svg("circle", { r, cx, cy, class: kind });
}

export class Surface {
  /** By name: each spot's centre, its element, and its piece, if any. */
  spots = new Map();
  ground = svg("g", { "aria-hidden": "true" });
  shades = svg("g");
  pieces = svg("g", { class: "pieces", "aria-hidden": "true" });
  /** Text that no piece or cue may cover. */
  captions = svg("g", { class: "captions", "aria-hidden": "true" });
  targets = svg("g");
  marks = svg("g", { class: "marks", "aria-hidden": "true" });

  /** `title` is for those who cannot see it. It reaches `margin` beyond its width and height. */
  constructor(title, width, height, margin = 0) {
    const [outerWidth, outerHeight] = [width + 2 * margin, height + 2 * margin];
    this.outline = [-margin, -margin, outerWidth, outerHeight];
    const viewBox = this.outline.join(" ");
    const layers = [this.ground, this.shades, this.pieces, this.targets, this.captions, this.marks];
    this.element = svg("svg", { viewBox, class: "surface", role: "group", "aria-label": title }, layers);
    this.element.style.setProperty("--aspect", outerWidth / outerHeight);
    this.element.style.setProperty("--units", outerWidth / UNIT);
  }

  /** Add to the ground. */
  paint(...shapes) {
    this.ground.append(...shapes.flat(Infinity).filter(Boolean));
  }

  /** Fill all of it, with rounded corners. */
  frame(kind, radius = 16) {
    this.paint(box(...this.outline, kind, radius));
  }

  /** `piece` and `ghost` are drawn about (0, 0). The ghost shows what picking the spot would put there.
   * `outline` has the attributes of a path, for a spot that is not a box. */
  spot(name, x, y, { width = UNIT, height = UNIT, top = -height / 2, title = name, piece, ghost, outline } = {}) {
    const area = () => (outline ? svg("path", { ...outline, class: "area" }) : box(-width / 2, top, width, height, "area"));
    const cue = circle(piece ? 44 : 14, piece ? "cue ring" : "cue");
    const attributes = { class: "spot", "data-spot": name, role: "button", "aria-label": title, tabindex: -1 };
    const element = at(x, y, attributes, area(), cue, ghost && svg("g", { class: "ghost" }, ghost));
    const [shade, figure] = [at(x, y, { class: "shade" }, area()), piece && svg("g", {}, piece)];
    this.targets.append(element);
    this.shades.append(shade);
    if (figure) this.pieces.append(at(x, y, {}, figure));
    this.spots.set(name, { x, y, element, shade, figure, surface: this });
  }

  /** Tint spots, such as those of the last move. */
  tint(names, kind) {
    for (const name of names) this.spots.get(name)?.shade.classList.add(kind);
  }
}
