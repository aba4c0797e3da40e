// Copies a link to what is on show, or saves it as a file.

import { byId, download } from "../dom.js";
import { askLab } from "./waiting.js";

const KINDS = { html: "text/html", svg: "image/svg+xml" };

/** `settledScreen()` promises what is on the screen, once every change is made. */
export function connectSharing(settledScreen) {
  const sharing = (share) => async ({ currentTarget }) => {
    currentTarget.focus(); // Safari leaves the focus in a field, which has then not reported its change.
    const screen = await settledScreen();
    const words = screen ? share(screen) : Promise.resolve("There is nothing to share until the mistake is mended.");
    byId("shared").textContent = await words.catch((error) => error.message);
  };
  byId("copy-link").onclick = sharing(copyLink);
  for (const form of Object.keys(KINDS)) byId(`save-${form}`).onclick = sharing((screen) => save(screen, form));
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    return "Copied. It opens wherever plywise serve runs on this port.";
  } catch {
    return "The link is in the address bar.";
  }
}

async function save({ query, mode, step, steps }, form) {
  const name = `${mode === "practice" ? "exercise" : "tree"}.${form}`;
  download(await askLab(`picture/${form}`, { ...query, mode, step }), name, KINDS[form]);
  if (mode === "practice") return `Downloaded as ${name}, with no answers filled in.`;
  if (form === "html") return `Downloaded as ${name}. It opens at step ${step < steps ? step : 0}.`;
  return `Downloaded as ${name}. It shows ${step < steps ? `step ${step} of ${steps}` : "the finished search"}.`;
}
