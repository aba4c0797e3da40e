// The size of a picture: the largest at which all of it, and the buttons under it, are on the screen.

import { byId } from "../../dom.js";

/** In pixels for each of a drawing's units. */
const [LEAST_ZOOM, MOST_ZOOM, ZOOM_STEP] = [0.3, 1, 0.94];
/** On a narrow screen the page scrolls anyway, and a board must stay large enough for a finger. */
const [NARROW_PIXELS, LEAST_NARROW_ZOOM] = [600, 0.46];
/** The room under the picture: for one row of buttons at least, and two at most. */
const [LEAST_BUTTONS_PIXELS, MOST_BUTTONS_PIXELS] = [64, 120];

let fitted = { element: null, table: null, zoom: MOST_ZOOM };

/** Within a game the picture only ever shrinks, so that it does not jump about from move to move. */
export function fit(element, table) {
  let zoom = table === fitted.table ? fitted.zoom : MOST_ZOOM;
  const least = innerWidth <= NARROW_PIXELS ? LEAST_NARROW_ZOOM : LEAST_ZOOM;
  const picture = element.firstElementChild;
  const isListing = picture.matches(".under-way") || byId("actions").querySelector("[aria-expanded=true]");
  const buttons = Math.max(LEAST_BUTTONS_PIXELS, isListing ? 0 : Math.min(MOST_BUTTONS_PIXELS, byId("actions").offsetHeight + 12));
  const room = innerHeight - (element.getBoundingClientRect().top + scrollY) - buttons;
  element.style.setProperty("--zoom", zoom);
  while (zoom > least && picture.getBoundingClientRect().height > room) {
    zoom = Math.max(least, zoom * ZOOM_STEP);
    element.style.setProperty("--zoom", zoom);
  }
  fitted = { element, table, zoom };
}

let width = innerWidth;

// A phone's height changes as its address bar comes and goes, which is no reason to start again.
addEventListener("resize", () => {
  const { element, table } = fitted;
  const isSame = innerWidth === width && width <= NARROW_PIXELS;
  width = innerWidth;
  if (isSame || !element?.matches(".board-drawn")) return;
  fitted.table = null;
  fit(element, table);
});
