// A stepper as an element of someone else's page. Its shadow root keeps the two apart.

import { Stepper } from "./stepper.js";

export function defineElement(tag, style) {
  if (customElements.get(tag)) return;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(style);

  class StepperElement extends HTMLElement {
    connectedCallback() {
      if (this.shadowRoot) return;
      const stepper = new Stepper();
      const isPage = "page" in this.dataset;
      this.attachShadow({ mode: "open" }).adoptedStyleSheets = [sheet];
      this.shadowRoot.append(stepper.element);
      if (isPage) document.addEventListener("keydown", (event) => event.target !== this && stepper.press(event));
      else blendIn(this);
      stepper.load(JSON.parse(this.dataset.script), isPage ? undefined : Infinity);
    }
  }
  customElements.define(tag, StepperElement);
}

/** A notebook has a theme and shortcuts of its own. Light text around the element means a dark theme. */
function blendIn(host) {
  const [red, green, blue] = getComputedStyle(host).color.match(/[\d.]+/g)?.map(Number) ?? [];
  host.style.colorScheme = red + green + blue > 3 * 128 ? "dark" : "light";
  host.addEventListener("keydown", (event) => event.stopPropagation());
}
