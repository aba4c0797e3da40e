// Drops the presses that nobody means: the second half of a double click, a held key, and one on an idle button.

/** Two taps are a double tap if they are this close. A mouse's clicks are counted by the system. */
const [TAP_MS, TAP_PIXELS] = [350, 20];
/** A run of clicks that lasts longer than this is quick play, as when a die is rolled again and again. */
const BURST_MS = 500;
const REPEATABLE = "input, textarea, select, [data-repeats]";

function drop(event) {
  event.preventDefault();
  event.stopPropagation();
}

function isSecondTap(tap, earlier) {
  const distance = Math.hypot(tap.clientX - earlier.clientX, tap.clientY - earlier.clientY);
  return tap.timeStamp - earlier.timeStamp < TAP_MS && distance < TAP_PIXELS;
}

/** It listens to the whole page, since the first click may put another button or a dialog under the second. */
export function dropRepeats() {
  let [isTouch, last, count, began] = [false, null, 0, 0];

  function isRepeat(click) {
    if (click.detail === 0) return false; // A key or a script made it.
    count = !isTouch ? click.detail : last && isSecondTap(click, last) ? count + 1 : 1;
    last = click;
    if (count === 1) began = click.timeStamp;
    return count === 2 || (count > 2 && click.timeStamp - began < BURST_MS);
  }

  const listeners = {
    pointerdown: ({ pointerType }) => (isTouch = pointerType !== "mouse"),
    click(event) {
      const isUnmeant = isRepeat(event) && !event.target.closest(REPEATABLE);
      if (isUnmeant || event.target.closest("button[aria-disabled=true]")) drop(event);
    },
    keydown(event) {
      if (event.repeat && ["Enter", " "].includes(event.key) && !event.target.closest(REPEATABLE)) drop(event);
    },
  };
  for (const [type, listener] of Object.entries(listeners)) addEventListener(type, listener, { capture: true });
}
