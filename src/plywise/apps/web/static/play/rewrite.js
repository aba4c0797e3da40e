// Redraws an element only when what it shows has changed, so that it is not read out again, and keeps its focus.

import { replace } from "../dom.js";

const summaries = new WeakMap();
const focusedKeys = new WeakMap();

/**
 * `build` gives the children that show `content`. Returns whether it was needed.
 *
 * The focus stays with the control that has the same `data-key`. While there is none, the element itself holds it.
 */
export function rewrite(element, content, build) {
  const summary = JSON.stringify(content);
  if (summaries.get(element) === summary) return false;
  summaries.set(element, summary);
  const focused = element.contains(document.activeElement) && document.activeElement;
  if (focused && focused !== element) focusedKeys.set(element, focused.dataset.key);
  replace(element, build());
  if (focused) {
    const heir = [...element.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === focusedKeys.get(element));
    (heir ?? element).focus({ preventScroll: true });
  }
  return true;
}
