// The buttons and the slider that choose a step, and the clock that plays them.

import { html } from "./dom.js";
import { iconButton } from "./widgets.js";

const ICONS = {
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10.5 2 12 3.5 7.5 8l4.5 4.5-1.5 1.5-6-6z",
  play: "M4 2l10 6-10 6z",
  pause: "M3.5 3h3v10h-3zM9.5 3h3v10h-3z",
  next: "M5.5 2 4 3.5 8.5 8 4 12.5 5.5 14l6-6z",
  last: "M11 3h2v10h-2zM3 3v10l7-5z",
};
const MILLISECONDS = { Slow: 1800, Normal: 800, Fast: 200 };
const LINGER_ON_CUT = 3;

export class Transport {
  step = 0;
  #frames = [];
  #timer = null;

  constructor(onStep) {
    this.onStep = onStep;
    this.playButton = iconButton("Play", ICONS.play, () => this.toggle());
    this.playButton.classList.add("main");
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Step" });
    this.slider.oninput = () => this.go(this.slider.valueAsNumber);
    this.count = html("span", { class: "count" });
    const speeds = Object.keys(MILLISECONDS).map((name) => html("option", {}, name));
    this.speed = html("select", { "aria-label": "Speed" }, ...speeds);
    this.speed.value = "Normal";
    this.element = html(
      "div",
      { class: "transport" },
      iconButton("First step", ICONS.first, () => this.go(0)),
      iconButton("Step back", ICONS.back, () => this.go(this.step - 1)),
      this.playButton,
      iconButton("Step forward", ICONS.next, () => this.go(this.step + 1)),
      iconButton("Last step", ICONS.last, () => this.go(Infinity)),
      this.speed,
      html("div", { class: "scrubber" }, this.slider, this.count),
    );
  }

  load(frames) {
    this.#frames = frames;
    this.slider.max = frames.length;
  }

  go(step) {
    this.pause();
    this.#show(step);
  }

  toggle() {
    if (this.#timer !== null) return this.pause();
    this.#label("Pause", ICONS.pause);
    this.#tick(this.step === this.#frames.length ? 1 : this.step + 1);
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#label("Play", ICONS.play);
  }

  /** Whether the key meant something. */
  press(key) {
    const steps = { ArrowLeft: this.step - 1, ArrowRight: this.step + 1, Home: 0, End: Infinity };
    if (key in steps) this.go(steps[key]);
    else if (key === " ") this.toggle();
    return key in steps || key === " ";
  }

  #tick(step) {
    this.#show(step);
    if (this.step === this.#frames.length || !this.element.isConnected) return this.pause();
    const beats = this.#frames[this.step - 1].kind === "cut" ? LINGER_ON_CUT : 1;
    this.#timer = setTimeout(() => this.#tick(this.step + 1), beats * MILLISECONDS[this.speed.value]);
  }

  #show(step) {
    this.step = Math.min(Math.max(step, 0), this.#frames.length);
    this.slider.value = this.step;
    this.count.textContent = `Step ${this.step} of ${this.#frames.length}`;
    this.onStep(this.step);
  }

  #label(name, icon) {
    this.playButton.title = name;
    this.playButton.setAttribute("aria-label", name);
    this.playButton.querySelector("path").setAttribute("d", icon);
  }
}
