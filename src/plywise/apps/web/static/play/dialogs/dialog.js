// The frame that these dialogs share.

import { html } from "../../dom.js";

/** A dialog with a title and a button that closes it, added to the page. */
export function dialogFor(id, title, ...contents) {
  const header = html(
    "header",
    {},
    html("h2", { id: `${id}-title` }, title),
    html("button", { id: `${id}-close`, onclick: () => dialog.close() }, "Close"),
  );
  const dialog = html("dialog", { id, class: "sheet", "aria-labelledby": `${id}-title` }, header, contents);
  document.body.append(dialog);
  return dialog;
}

/** An element for `showProblem`. */
export function problemFor(id) {
  return html("div", { id: `${id}-problem`, class: "problem", role: "alert", hidden: true });
}
