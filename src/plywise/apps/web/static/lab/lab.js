// Makes each change to the present query in turn, and shows the server's lesson for it.

import { showProblem } from "../api.js";
import { byId } from "../dom.js";
import { Stepper } from "/stepper/stepper.js";
import { Editor } from "./editor.js";
import { showAlgorithm, showContents, showQuery, showSetAside } from "./form.js";
import { Memory } from "./memory.js";
import { changed, fragmentOf, readFragment, withTree } from "./query.js";
import { clearReport, showReport } from "./report.js";
import { askLab, watchClicks } from "./waiting.js";

const PAUSE_IN_TYPING = 350;

export class Lab {
  stepper = new Stepper({ onPick: (id) => this.pick(id), onMove: () => this.#noteView(false) });
  editor = new Editor(this.stepper.view, (make) => this.edit(make), (moves) => this.#explore(moves));
  memory = new Memory();
  #lesson = null;
  /** The step and mode that were asked for, until there is a lesson to show in them. */
  #wanted = null;
  /** The text that is being typed, until the query has it. */
  #typed = null;
  #typing = null;
  #queue = Promise.resolve();
  #waiting = 0;
  #clickEnded = watchClicks(byId("stage"));

  constructor() {
    this.stepper.view.element.after(this.editor.element);
    byId("stage").append(this.stepper.element);
  }

  get query() {
    return this.memory.query;
  }

  /** Go to what an address asks for, or to `otherwise` if neither it nor the lab's memory has a query. */
  open(address, isReturn, otherwise) {
    this.#inTurn(async () => {
      const { query, view } = readFragment(this.memory.recall(address, isReturn));
      await this.#advance(query ?? otherwise, view);
    });
  }

  /**
   * Go on to `change(query)`. By default the stepper shows the end, where the change tells.
   * With a `view`, the query is a fresh start, and not a variation on the last.
   */
  revise(change, view = null) {
    this.#inTurn(async () => this.#advance(await change(this.query), view));
  }

  /** The text is searched after a pause, or before anything else that the user does. */
  type(text) {
    this.#typed = text;
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.#takeTyping(), PAUSE_IN_TYPING);
    this.#noteView(false);
  }

  /** `make()` gives the edit, or null, once the changes before it are on show. */
  edit(make) {
    this.#inTurn(async () => {
      const edit = make();
      if (!edit) return;
      const { selection, ...change } = edit;
      const { tree, branching, note } = await askLab("edit", { ...this.query, ...change });
      await this.#advance(withTree(this.query, tree, { branching }), null, { ...edit, note });
    });
  }

  undo() {
    this.#inTurn(() => this.#travel(this.memory.past, this.memory.future));
  }

  redo() {
    this.#inTurn(() => this.#travel(this.memory.future, this.memory.past));
  }

  /** What is on the screen once all changes so far are made, or null for an error. The address is its link. */
  screen() {
    return this.#inTurn(() => {
      if (byId("stage").inert || !this.#lesson) return null;
      this.#noteView(true);
      const { mode, step, script } = this.stepper;
      return { query: this.query, mode, step, steps: script.frames.length };
    });
  }

  pick(id) {
    this.editor.pick(id);
    this.stepper.panels.showPosition(this.stepper.view.parts.get(id));
  }

  /** Do without the settings that the tree on show has no use for. */
  forgetSetAside() {
    const cleared = () => Object.fromEntries(Object.keys(this.#lesson.set_aside).map((name) => [name, null]));
    this.revise((query) => changed(query, cleared()));
  }

  /** Requests go one at a time, so that each change is made to the result of the one before. */
  #inTurn(task) {
    this.#takeTyping();
    this.#setWaiting(1);
    this.#queue = this.#queue
      .then(task)
      .catch((error) => showProblem(byId("problem"), error))
      .finally(() => this.#setWaiting(-1));
    return this.#queue;
  }

  #takeTyping() {
    if (this.#typing === null) return;
    clearTimeout(this.#typing);
    this.#typing = null;
    const text = this.#typed;
    this.#inTurn(() => {
      if (this.#typed === text && this.#typing === null) this.#typed = null;
      return this.#advance(withTree(this.query, text), null);
    });
  }

  #setWaiting(more) {
    this.#waiting += more;
    byId("bench").setAttribute("aria-busy", this.#waiting > 0);
  }

  /** The query with any text that is still being typed. */
  get #latest() {
    return this.#typed === null ? this.query : withTree(this.query, this.#typed);
  }

  async #advance(query, view, edit = null) {
    this.memory.advance(query);
    await this.#show(view, edit);
  }

  async #travel(from, to) {
    if (!from.length) return;
    this.memory.travel(from, to);
    showQuery(this.#latest, true);
    this.editor.select(null);
    await this.#show(null);
  }

  #explore(moves) {
    const further = (query) => changed(query, { moves: [...(query.moves ?? []), ...moves], played: null });
    this.revise(further, { step: Infinity });
  }

  /** If the server refuses, the last tree stays, but dimmed and out of reach. */
  async #show(view, edit = null) {
    const { memory } = this;
    this.#wanted = view ?? this.#wanted;
    byId("undo").disabled = !memory.past.length;
    byId("redo").disabled = !memory.future.length;
    byId("own-tree").hidden = !this.query.game || !memory.lastTree;
    byId("shared").textContent = "";
    showQuery(this.#latest, view !== null);
    this.#noteView(false);
    try {
      memory.replace(await this.#withChosenTree(this.query));
      const lesson = await askLab("lesson", this.query);
      await this.#clickEnded();
      this.#showLesson(lesson, edit);
    } catch (error) {
      this.stepper.transport.pause();
      byId("stage").inert = true;
      clearReport();
      showSetAside({});
      throw error;
    } finally {
      this.#noteView(true);
    }
  }

  /** Of several trees, the one asked for if there still is one, or else the first without a mistake. */
  async #withChosenTree(query) {
    const contents = query.game ? [] : await askLab("contents", query);
    const firstSound = Math.max(contents.findIndex(({ problem }) => !problem) + 1, 1);
    const number = query.number >= 1 && query.number <= contents.length ? query.number : firstSound;
    showContents(contents, number);
    return changed(query, { number: contents.length > 1 ? number : null });
  }

  /** The selection follows an `edit` only now: until the new tree is drawn, keys are pressed on the old one. */
  #showLesson(lesson, edit) {
    const { stepper, editor, query } = this;
    const [view, before] = [this.#wanted, this.#lesson];
    const hadFocus = stepper.view.element.contains(document.activeElement);
    const mode = view?.mode ?? stepper.mode;
    [this.#lesson, this.#wanted] = [lesson, null];
    showProblem(byId("problem"), null);
    showReport(query, lesson, view === null ? before : null);
    showAlgorithm(lesson.algorithm);
    showSetAside(lesson.set_aside);
    byId("stage").hidden = byId("stage").inert = false;
    stepper.load(lesson.script, mode === "practice" ? 0 : (view?.step ?? Infinity), mode);
    if (view) editor.select(lesson.game?.played == null ? null : [lesson.game.played]);
    editor.load(query, lesson, edit, hadFocus);
  }

  #noteView(isUrgent) {
    const { mode, step } = { mode: this.stepper.mode, step: this.stepper.step, ...this.#wanted };
    const view = mode === "practice" ? { mode } : Number.isFinite(step) ? { step } : {};
    byId("bench").dataset.mode = this.stepper.mode;
    this.memory.note(fragmentOf(this.#latest, view), isUrgent);
  }
}
