// Starts the page, and connects its controls to the table.

import { ask, showProblem } from "../api.js";
import { byId } from "../dom.js";
import { openEarlier } from "./dialogs/earlier.js";
import { openFiling } from "./dialogs/filing.js";
import { openPlaytest, renewPlaytest } from "./dialogs/playtest.js";
import { showEngine } from "./engine.js";
import { showHistory } from "./history.js";
import { isOwn, listOwnGames, openMenu, showMenu } from "./menu.js";
import { showNews } from "./news.js";
import { dropRepeats } from "./repeats.js";
import { Stage } from "./stage.js";
import { showControls, showStatus } from "./status.js";
import { recall, remember } from "./tab.js";
import { Table } from "./table.js";
import { candidatesOf } from "./values.js";

const [WATCH_MS, LIST_MS] = [700, 3000];

const [games, levels, seats] = ["game", "level", "seat"].map(byId);
const table = new Table(() => levels.value, show);
const stage = new Stage((move) => table.play(move), show, (marking) => table.mark(marking));
/** For each game, the key of this tab's latest table. */
const tables = {};
const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));

function show() {
  const { view } = table;
  byId("table").setAttribute("aria-busy", table.isWaiting || table.task !== null);
  showMenu(table.game);
  showProblem(byId("problem"), table.problem);
  stage.show(view, table.analysis?.view === view ? candidatesOf(table.analysis) : [], table.isWaiting);
  showStatus(table, stage);
  showNews(table);
  showControls(table, stage);
  showEngine(table);
  showHistory(table);
  if (view) tables[view.game] = view.table;
  remember({ game: table.game, tables, level: levels.value });
}

function chosenSeat() {
  return seats.value === "" ? null : Number(seats.value);
}

function connect() {
  const clicks = {
    restart: () => table.open(table.game, table.view ? chosenSeat() : 0),
    files: () => openFiling(table),
    earlier: () => openEarlier(table),
    playtest: () => openPlaytest(table.game),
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
  games.addEventListener("change", () => table.resume(games.value, tables[games.value]));
  byId("typing").addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = byId("typed").value.trim();
    if (text && !(await table.play(text))) byId("typed").value = "";
  });
}

/** List the games of the user's file once `opening` is done, or sooner if it takes long, as in a loop. */
async function listAfter(opening) {
  await Promise.race([opening, pause(LIST_MS)]);
  await listOwnGames();
  show();
}

/** Take up the game again whenever the user's files are saved, or the server is back. */
async function watch(known) {
  for (;;) {
    await pause(WATCH_MS);
    try {
      const { edition, run } = await ask("/api/edition");
      if (run !== known?.run) await openMenu(levels.value);
      else if (edition === known.edition) continue;
      listAfter((run !== known?.run || isOwn(table.game)) && table.reload());
      renewPlaytest();
      known = { edition, run };
    } catch (error) {
      if (known) table.lose(error);
      known = null;
    }
  }
}

async function start() {
  const [known, last] = await Promise.all([ask("/api/edition"), recall()]);
  const game = await openMenu(last.level, new URLSearchParams(location.search).get("game"), last.game);
  Object.assign(tables, last.tables);
  connect();
  listAfter(table.resume(game, tables[game]));
  watch(known);
}

start().catch((error) => showProblem(byId("problem"), error));
