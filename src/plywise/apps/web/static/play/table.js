// This tab's game: what the server last said of it, and the requests that change it.

import { ask, follow, Refusal } from "../api.js";
import { isCalm } from "./motion.js";

const [UNREACHABLE, NOT_FOUND, CONFLICT] = [0, 404, 409];
const OVERTAKEN = new Refusal({ message: "This was interrupted. Try again." });
/** After this long, the page says that the rules are at work. */
const SLOW_MS = 3000;
/** The least time between two moves of the engine, so that each can be seen. */
const PACE_MS = 600;

export class Table {
  /** The key of the chosen game, which has no view until its rules have run. */
  game = null;
  view = null;
  /** The `game` and the `key` of the table that this one has just taken the place of. */
  left = null;
  problem = null;
  notes = [];
  /** The latest search: its `task`, the `view` it began in, and its news. */
  analysis = null;
  /** While a search runs: "move" or "hint". */
  task = null;
  isCompiling = false;
  isWaiting = false;
  isSlow = false;

  /** The table that was asked for last, to ask for again if it has had no view yet. */
  #key = null;
  #search = null;
  #preparation = null;
  #ready = null;
  #request = null;

  /** `level` gives the strength that is chosen, and `onChange` is called whenever there is more to show. */
  constructor(level, onChange) {
    this.level = level;
    this.onChange = onChange;
  }

  get isEnginesTurn() {
    return this.view?.turn != null && this.view.moves.length === 0;
  }

  /** A new game. The server keeps the last one. */
  async open(game, seat) {
    await this.#sit(game, null, () => this.#attempt("/api/tables", { game, seat }));
  }

  /** Go on with a game that the server has kept, or begin one if `key` is none of them. */
  async resume(game, key) {
    if (!key) return this.open(game, 0);
    const refusal = await this.#sit(game, key, () => this.#look(key));
    if (refusal?.status !== NOT_FOUND) return;
    await this.open(game, 0);
    this.#hear({ notes: ["This server does not have the game that was here, so this is a new one."] });
  }

  /** The rules have been edited, or the server is back. Any work that it was doing for this page is ended. */
  async reload() {
    this.#unprepare();
    await (this.view ? this.#look() : this.resume(this.game, this.#key));
  }

  /** The server has stopped answering. The game stays, so that it can be saved. */
  lose(problem) {
    this.#fail(problem);
  }

  async play(move) {
    return this.#attempt(this.#path("play"), { move, revision: this.view.revision });
  }

  /** Keep the count of a game of Go, as the players have marked it. */
  async mark(marking) {
    await this.#attempt(this.#path("mark"), { ...marking, revision: this.view.revision });
  }

  async goTo(ply) {
    await this.#attempt(this.#path("go"), { ply });
  }

  async changeSeat(seat) {
    await this.#attempt(this.#path("seat"), { seat });
  }

  /** It throws if the text is refused, and the game then stays as it is. */
  async load(origin) {
    await this.#change("/api/tables", { game: this.game, seat: this.view ? this.view.seat : 0, origin });
  }

  /** Have the running search answer with what it has. */
  async stop() {
    await ask(this.#path("stop"), {}).catch((error) => this.#fail(error));
  }

  /** Run the engine for its own move, or for a hint. */
  async think(task) {
    this.#abandon();
    const { signal } = (this.#search = new AbortController());
    const pace = new Promise((resolve) => setTimeout(resolve, isCalm() ? 0 : PACE_MS));
    const analysis = { task, view: this.view, candidates: [], progress: {}, method: "", isStarted: false };
    this.#update({ task, analysis, problem: null });
    try {
      await this.#ready;
      let view = null;
      for await (const news of follow(this.#path(task), { level: this.level() }, signal)) {
        view = news.view;
        Object.assign(analysis, news.candidates && news, { isStarted: true });
        this.#hear(news);
      }
      if (view) await pace;
      signal.throwIfAborted();
      this.#update({ task: null, isCompiling: false });
      if (view) this.#show(view, analysis);
    } catch (error) {
      if (signal.aborted) return;
      if (error.status === CONFLICT) await this.#look();
      else this.#fail(error, { task: null, isCompiling: false, analysis: null });
    }
  }

  #path(action) {
    return `/api/tables/${this.view.table}/${action}`;
  }

  #update(changes) {
    Object.assign(this, changes);
    this.onChange();
  }

  #fail(problem, changes = {}) {
    this.#update({ ...changes, problem });
  }

  #hear({ activity, notes = [] }) {
    this.#update({ isCompiling: activity === "compiling", notes: [...new Set([...this.notes, ...notes])] });
  }

  #abandon() {
    this.#search?.abort();
    if (this.task) Object.assign(this, { task: null, analysis: null, isCompiling: false });
  }

  #unprepare() {
    this.#preparation?.abort();
    this.#ready = null;
    Object.assign(this, { notes: [], isCompiling: false });
  }

  /** The last game's board goes at once if it is of another kind, but comes back if the server is down. */
  async #sit(game, key, request) {
    const before = { game: this.game, view: this.view };
    if (game !== this.game) {
      this.#unprepare();
      Object.assign(this, { game, view: null, analysis: null, left: null, problem: null });
    }
    this.#key = key;
    const refusal = await request();
    if (refusal !== OVERTAKEN && refusal?.status === UNREACHABLE && before.view) this.#update(before);
    return refusal;
  }

  #look(key = this.view.table) {
    return this.#attempt(`/api/tables/${key}/look`, {});
  }

  /** Rules are compiled while the person considers the first move. */
  async #prepare() {
    const { signal } = (this.#preparation = new AbortController());
    try {
      for await (const news of follow(this.#path("prepare"), {}, signal)) this.#hear(news);
    } catch (error) {
      if (!signal.aborted) this.#fail(error, { isCompiling: false });
    }
  }

  async #attempt(path, body) {
    try {
      await this.#change(path, body);
      return null;
    } catch (error) {
      if (error.status === CONFLICT) return this.#look();
      if (error !== OVERTAKEN) this.#fail(error);
      return error;
    }
  }

  /** Only the latest request counts. The server ends its work on an earlier one, which may be in a loop. */
  async #change(path, body) {
    this.#request?.abort();
    const { signal } = (this.#request = new AbortController());
    const timer = setTimeout(() => this.#update({ isSlow: true }), SLOW_MS);
    this.#abandon();
    this.#update({ isWaiting: true, isSlow: false });
    const { view, error } = await ask(path, body, signal).catch((error) => ({ error }));
    clearTimeout(timer);
    if (signal.aborted) throw OVERTAKEN;
    Object.assign(this, { isWaiting: false, isSlow: false });
    if (view) return this.#show(view, null);
    this.onChange();
    throw error;
  }

  /** The game that a view has taken the place of. It is offered until the person has moved on. */
  #leftFor(view, isEngines) {
    const last = this.view;
    if (view.left) return { game: view.game, key: view.left };
    if (last?.isBegun && last.table !== view.table) return { game: last.game, key: last.table };
    return isEngines || view.table !== last?.table || view.revision === last.revision ? this.left : null;
  }

  /** The engine waits while there are moves that have been taken back, since its own would replace them. */
  #show(view, analysis) {
    if (view.game !== this.game) this.#unprepare();
    const left = this.#leftFor(view, analysis !== null);
    Object.assign(this, { game: view.game, view, analysis, problem: null, left: left?.key === view.table ? null : left });
    this.#ready ??= this.#prepare();
    if (this.isEnginesTurn && !view.isPaused) this.think("move");
    else this.onChange();
  }
}
