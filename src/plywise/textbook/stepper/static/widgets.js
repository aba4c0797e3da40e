// Buttons, and scrolling.

import { html, svg } from "./dom.js";

export function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

/** A button that shows a path, drawn in a square of 16. */
export function iconButton(name, path, onclick) {
  const icon = svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: path }));
  return button(icon, onclick, { class: "icon", "aria-label": name, title: name });
}

/** Scroll `box`, and nothing around it, if `target` is less than `margin` inside it. */
export function keepInView(box, target, margin) {
  const outer = box.getBoundingClientRect();
  const inner = target.getBoundingClientRect();
  if (inner.left < outer.left + margin || inner.right > outer.right - margin) {
    box.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  }
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  }
}
