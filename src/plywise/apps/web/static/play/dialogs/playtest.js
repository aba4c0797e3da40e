// The playtest report of the game in hand. It comes as plain data, of which only known elements are built.

import { follow, showProblem } from "../../api.js";
import { download, html, replace, svg } from "../../dom.js";
import { dialogFor, problemFor } from "./dialog.js";
import { stemOf } from "./filing.js";

const [COUNTS, USUAL_COUNT] = [[10, 50, 200, 1000], 200];
const HTML_TAGS = "b div figcaption figure h1 h2 li p section small span table td th tr ul".split(" ");
const SVG_TAGS = "circle line rect svg title".split(" ");
const ATTRIBUTES = "aria-hidden aria-label class colspan cx cy height r role width x x1 x2 y y1 y2".split(" ");

let [game, running, page] = [null, null, null];

const counts = html("select", { onchange: run }, COUNTS.map((count) => html("option", { selected: count === USUAL_COUNT }, count)));
const save = html("button", { onclick: () => download(page, `${stemOf(game)}-playtest.html`, "text/html") }, "Save the report");
const [bar, state] = [html("progress", { "aria-label": "Games played" }), html("span", { class: "muted" })];
const [problem, report] = [problemFor("trial"), html("div", { id: "report" })];
const choices = html("div", { class: "choices" }, html("label", {}, "Games between equal players", counts), save);
const progress = html("div", { class: "progress" }, bar, state);
const dialog = dialogFor("trial", "Playtest", choices, progress, problem, report);

dialog.addEventListener("close", () => dialog.open || running.abort());

function built(node) {
  if (typeof node === "string") return node;
  const [tag, attributes, ...children] = node;
  const build = HTML_TAGS.includes(tag) ? html : SVG_TAGS.includes(tag) ? svg : null;
  const known = Object.entries(attributes).filter(([name]) => ATTRIBUTES.includes(name));
  return build?.(tag, Object.fromEntries(known), children.map(built));
}

function hear(news) {
  if (news.planned) {
    Object.assign(bar, { max: news.planned, value: news.played });
    state.textContent = `${news.played} of ${news.planned} games, with those that measure skill`;
  } else {
    page = news.page;
    replace(report, news.notes.map((note) => html("p", { class: "note" }, note)), built(news.elements));
  }
}

async function run() {
  running?.abort();
  const { signal } = (running = new AbortController());
  [page, save.disabled, progress.hidden, state.textContent] = [null, true, false, "Compiling the rules…"];
  bar.removeAttribute("value");
  showProblem(problem, null);
  replace(report);
  try {
    for await (const news of follow("/api/playtest", { game, games: Number(counts.value) }, signal)) hear(news);
  } catch (error) {
    if (!signal.aborted) showProblem(problem, error);
  }
  if (!signal.aborted) [save.disabled, progress.hidden] = [page === null, true];
}

/** The engine plays while the dialog is open. A report is kept until the game or its rules change. */
export function openPlaytest(chosen) {
  dialog.showModal();
  if (chosen === game && page !== null) return;
  game = chosen;
  run();
}

export function renewPlaytest() {
  page = null;
  if (dialog.open) run();
}
