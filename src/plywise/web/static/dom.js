// Builds and finds elements. The stepper holds the builders, since its offline file needs them too.

export { html, replace, svg } from "/stepper/dom.js";

export function byId(id) {
  return document.getElementById(id);
}
