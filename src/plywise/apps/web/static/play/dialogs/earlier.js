// The games that the server has kept. Choosing one goes on with it.

import { ask, showProblem } from "../../api.js";
import { html, replace } from "../../dom.js";
import { dialogFor, problemFor } from "./dialog.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const [problem, list] = [problemFor("shelf"), html("ol")];
const about = html("p", { class: "muted" }, "The games that you begin or load are kept here as they go on, up to the latest thousand.");
const dialog = dialogFor("shelf", "Earlier games", about, problem, list);

function entry(table, { table: key, game, title, side, moves, last, isOver, changed }) {
  const isCurrent = key === table.view?.table;
  const facts = [side && `You play ${side}`, `${moves} move${moves === 1 ? "" : "s"}`, isOver && "finished"];
  const onclick = () => {
    dialog.close();
    if (!isCurrent) table.resume(game, key);
  };
  return html(
    "li",
    {},
    html(
      "button",
      { onclick, "aria-current": isCurrent && "true" },
      html("strong", {}, title),
      html("span", { class: "muted" }, isCurrent ? "On the board" : WHEN.format(1000 * changed)),
      html("span", { class: "facts-line" }, facts.filter(Boolean).join(" · ")),
      html("span", { class: "muted last" }, moves > last.length && "… ", last.join(", ")),
    ),
  );
}

export async function openEarlier(table) {
  const { tables = [], error } = await ask("/api/tables").catch((error) => ({ error }));
  showProblem(problem, error);
  replace(list, tables.length || error ? tables.map((each) => entry(table, each)) : html("li", {}, "There are none yet."));
  dialog.showModal();
}
