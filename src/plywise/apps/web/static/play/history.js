// The moves so far. Where nothing is hidden, a click on one goes back to it.

import { byId, html } from "../dom.js";
import { boardOf, swatch } from "./boards/index.js";
import { CHANCE } from "./boards/parts.js";
import { rewrite } from "./rewrite.js";

function entry(table, { player, label }, ply) {
  const { view } = table;
  const state = ply > view.ply ? "undone" : ply === view.ply ? "latest" : "";
  const attributes = {
    class: `entry ${state} ${player === CHANCE ? "chance" : ""}`,
    title: view.sides[player] ?? "Chance",
    onclick: !view.isHidden && (() => table.goTo(ply)),
  };
  const number = boardOf(view).numberOf?.(view, ply - 1);
  const mark = player !== CHANCE && number === undefined && swatch(view, player);
  return html("li", {}, number ? html("span", { class: "move-number" }, number) : null, html(view.isHidden ? "span" : "button", attributes, mark, label));
}

export function showHistory(table) {
  const list = byId("history");
  const { history = [], ply, board, isHidden } = table.view ?? {};
  const hadFocus = list.contains(document.activeElement);
  const build = () => history.map((move, place) => entry(table, move, place + 1));
  if (!rewrite(list, [history, ply, board, isHidden, table.view?.sides, table.view?.table], build)) return;
  const latest = list.querySelector(".latest");
  list.scrollTop = (latest?.offsetTop ?? 0) - list.clientHeight / 2;
  if (hadFocus) latest?.focus({ preventScroll: true });
}
