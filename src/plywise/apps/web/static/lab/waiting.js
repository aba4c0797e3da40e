// What a change may have to wait for: a server that has stopped, or a click that is half made.

import { ask, showProblem } from "../api.js";
import { byId } from "../dom.js";

const RETRY_MS = 1500;
const SERVER_IS_AWAY = [0, 503];
const AWAY = "The server does not answer. Your work is kept, and the lab goes on when plywise serve is running again.";

function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** The answer of one of the lab's routes. They change nothing on the server, so it is safe to ask again. */
export async function askLab(route, body) {
  for (let isRetry = false; ; isRetry = true) {
    try {
      const answer = await ask(`/api/lab/${route}`, body);
      if (isRetry) showProblem(byId("problem"), null);
      return answer;
    } catch (error) {
      if (!SERVER_IS_AWAY.includes(error.status)) throw error;
      if (!isRetry) showProblem(byId("problem"), { message: AWAY });
      await pause(RETRY_MS);
    }
  }
}

/**
 * A function whose promise is kept once no click is under way in `element`. Pressing on a node commits the
 * field that had the focus, and a new drawing before the button is up would swallow the click.
 */
export function watchClicks(element) {
  let click = null;
  let release = () => {};
  element.addEventListener("pointerdown", ({ button, target }) => {
    release();
    if (button !== 0 || target.closest("select")) return; // A menu keeps the button's release to itself.
    click = new Promise((resolve) => (release = resolve)).then(() => pause(0));
  });
  for (const type of ["pointerup", "pointercancel", "pointermove"]) {
    document.addEventListener(type, ({ buttons }) => buttons === 0 && release());
  }
  return () => click;
}
