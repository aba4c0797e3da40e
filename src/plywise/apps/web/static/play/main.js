// Starts the page, and connects its controls to the table.

import { ask, showProblem } from "../api.js";
import { byId, html, replace } from "../dom.js";
import { showEngine } from "./engine.js";
import { openFiling } from "./filing.js";
import { showHistory } from "./history.js";
import { showNews } from "./news.js";
import { dropRepeats } from "./repeats.js";
import { Stage } from "./stage.js";
import { showControls, showStatus } from "./status.js";
import { recall, remember } from "./tab.js";
import { Table } from "./table.js";
import { candidatesOf } from "./values.js";

const FIRST_GAME = "connect4";
const NOT_FOUND = 404;
const WATCH_MS = 700;

const [games, levels, seats] = ["game", "level", "seat"].map(byId);
const table = new Table(() => levels.value, show);
const stage = new Stage((move) => table.play(move), show);

function show() {
  const { view } = table;
  byId("table").setAttribute("aria-busy", table.isWaiting || table.task !== null);
  showProblem(byId("problem"), table.problem);
  stage.show(view, table.analysis?.view === view ? candidatesOf(table.analysis) : [], table.isWaiting);
  showStatus(table, stage);
  showNews(table);
  showControls(table, stage);
  showEngine(table);
  showHistory(table);
  if (view) remember({ game: view.game, key: view.table, level: levels.value });
}

function chosenSeat() {
  return seats.value === "" ? null : Number(seats.value);
}

function showGameName() {
  document.title = `${games.selectedOptions[0].text} · Plywise`;
  history.replaceState(null, "", `?${new URLSearchParams({ game: games.value })}`);
}

function connect() {
  const clicks = {
    restart: () => table.open(games.value, table.view ? chosenSeat() : 0),
    files: () => openFiling(table),
    undo: () => (stage.isUnderWay ? stage.undo() : table.goTo(table.view.undo)),
    redo: () => table.goTo(table.view.redo),
    hint: () => table.think("hint"),
    resume: () => table.think("move"),
    stop: () => table.stop(),
  };
  dropRepeats();
  for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
  seats.addEventListener("change", () => table.changeSeat(chosenSeat()));
  levels.addEventListener("change", show);
  games.addEventListener("change", () => {
    showGameName();
    table.open(games.value, 0);
  });
  byId("typing").addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = byId("typed").value.trim();
    if (text && !(await table.play(text))) byId("typed").value = "";
  });
}

/** Reload the user's game whenever its files are saved. */
async function watch(game, edition, rejoin) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, WATCH_MS));
    const latest = await ask("/api/edition").catch(() => ({ edition }));
    if (latest.edition === edition) continue;
    edition = latest.edition;
    if (games.value === game) await (table.view ? table.reload() : rejoin());
  }
}

function offer(select, choices, ...wishes) {
  replace(select, choices.map(({ key, title }) => html("option", { value: key }, title)));
  select.value = wishes.find((wish) => choices.some(({ key }) => key === wish));
}

async function start() {
  const [offered, { edition }, last] = await Promise.all([ask("/api/games"), ask("/api/edition"), recall()]);
  const asked = new URLSearchParams(location.search).get("game");
  offer(games, offered.games, asked, last.game, offered.named, FIRST_GAME);
  offer(levels, offered.levels, last.level, offered.level);
  showGameName();
  connect();

  async function rejoin() {
    const isLost = last.game !== games.value || (await table.rejoin(last.key))?.status === NOT_FOUND;
    if (isLost) await table.open(games.value, 0);
  }

  await rejoin();
  if (offered.watched) watch(offered.watched, edition, rejoin);
}

start().catch((error) => showProblem(byId("problem"), error));
