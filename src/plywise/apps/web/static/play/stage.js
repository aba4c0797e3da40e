// The board on the page, the move that is being made on it, and buttons for the moves that have no place on it.

import { byId, html, replace } from "../dom.js";
import { boardOf } from "./boards/index.js";
import { choose, dismiss } from "./chooser.js";
import { listen } from "./input.js";
import { showMarks } from "./marks.js";
import { slide } from "./motion.js";
import { rewrite } from "./rewrite.js";
import { RouteSelection } from "./selection.js";
import { Surface } from "./surface.js";

export class Stage {
  #element = byId("stage");
  #view = null;
  #board = null;
  #selection = null;
  #surfaces = [];
  #candidates = [];
  #focused = null;
  #isWaiting = false;
  #wasDropped = false;
  /** The spots that a quick player has picked before the last move is confirmed. */
  #earlyPicks = [];

  /**
   * `play` is given the place of a move among the view's. `onChange` is called when the selection changes,
   * and `mark` is given what a selection has marked in a finished game.
   */
  constructor(play, onChange, mark) {
    Object.assign(this, { play, onChange, mark });
    listen(this.#element, this);
  }

  /** Whether some steps of a move have been made. */
  get isUnderWay() {
    return Boolean(this.#view && this.#selection.isUnderWay);
  }

  /** The end of the game, if it is over. The players may have settled it otherwise, as at Go's count. */
  get outcome() {
    return this.#view?.outcome && (this.#selection.outcome ?? this.#view.outcome);
  }

  show(view, candidates, isWaiting) {
    const [before, wasRefused] = [this.#view, this.#isWaiting && !isWaiting];
    [this.#view, this.#isWaiting] = [view, isWaiting];
    const isFresh = view !== before || wasRefused;
    if (!isFresh && candidates === this.#candidates) return;
    this.#candidates = candidates;
    if (isFresh) this.#reset();
    else if (view) this.#showValues();
    const earlyPicks = isFresh ? this.#earlyPicks.splice(0) : [];
    if (!view || view === before || view.table !== before?.table) return;
    const isNext = view.ply === before.ply + 1;
    if (isNext) this.#animate();
    if (isNext ? view.moves.length : view.marking) for (const name of earlyPicks) queueMicrotask(() => this.pick(name));
  }

  async pick(name) {
    if (this.#isWaiting) return void this.#earlyPicks.push(name);
    [this.#focused, this.#wasDropped] = [name, false];
    const isMarking = this.#selection.marking && this.#selection.next().has(name);
    const moves = this.#selection.pick(name);
    if (moves.length === 1) return this.play(moves[0]);
    this.redraw();
    if (isMarking) this.mark(this.#selection.marking);
    if (moves.length) await this.#chooseAmong(moves);
  }

  async #chooseAmong(moves) {
    const view = this.#view;
    const describe = (move) => this.#board.describe?.(view.moves[move], view) ?? { title: view.moves[move].label };
    const move = await choose(moves, describe);
    if (view !== this.#view) return;
    if (move === undefined) this.clear();
    else this.play(move);
  }

  clear() {
    this.#selection.clear();
    this.redraw();
  }

  /** Take back the last step of a move that is under way. */
  undo() {
    this.#selection.undo();
    this.redraw();
  }

  /** One spot at a time is a stop for the Tab key. */
  focus(name, isTaken = true) {
    this.#spot(this.#focused)?.element.setAttribute("tabindex", -1);
    this.#focused = name;
    this.#spot(name)?.element.setAttribute("tabindex", 0);
    if (isTaken) this.#spot(name)?.element.focus({ preventScroll: true });
  }

  canLift(name) {
    const isHeld = this.#selection?.picked.at(-1) === name;
    return Boolean(name) && !this.#isWaiting && (isHeld || this.#selection.isSource(name));
  }

  lift(name) {
    if (this.#selection.picked.at(-1) !== name) this.pick(name);
  }

  /** Show a spot's piece so many pixels from its place. */
  carry(name, x, y) {
    const { figure, surface } = this.#spot(name) ?? {};
    if (!figure) return;
    const scale = surface.element.getScreenCTM().a;
    surface.pieces.append(figure.parentNode);
    figure.setAttribute("transform", `translate(${x / scale} ${y / scale})`);
  }

  drop(name) {
    if (!this.#selection.next().has(name)) return this.#draw();
    this.pick(name);
    this.#wasDropped = true;
  }

  #spot(name) {
    return this.#surfaces.map((surface) => surface.spots.get(name)).find(Boolean);
  }

  #reset() {
    const view = this.#view;
    dismiss();
    this.#element.className = view ? `board-${view.board}` : "";
    if (!view) {
      replace(this.#element);
      rewrite(byId("actions"), null, () => []);
      return;
    }
    const board = (this.#board = boardOf(view));
    const routes = () => view.moves.map(({ name }) => board.routes?.(name, view) ?? []);
    this.#selection = board.selection?.(view) ?? new RouteSelection(routes());
    this.#draw();
  }

  /** Show a change in the selection. */
  redraw() {
    this.#draw();
    this.onChange();
  }

  #draw() {
    const hadFocus = this.#element.contains(document.activeElement);
    this.#surfaces = [];
    const newSurface = (...size) => {
      this.#surfaces.push(new Surface(...size));
      return this.#surfaces.at(-1);
    };
    replace(this.#element, this.#board.draw(this.#view, newSurface, this.#selection));
    this.#showSelection();
    this.#showValues();
    this.#board.settle?.(this.#element, this.#view);
    const [first] = [...this.#selection.next(), ...this.#surfaces.flatMap(({ spots }) => [...spots.keys()])];
    this.focus(this.#spot(this.#focused) ? this.#focused : first, hadFocus);
  }

  #showSelection() {
    const [selection, next] = [this.#selection, this.#selection.next()];
    for (const surface of this.#surfaces) {
      surface.tint(selection.picked, "picked");
      for (const [name, { element }] of surface.spots) {
        const isSource = selection.isSource(name);
        element.classList.toggle("source", isSource);
        element.classList.toggle("open", next.has(name));
        element.classList.toggle("target", next.has(name) && (selection.picked.length > 0 || !isSource));
        element.setAttribute("aria-disabled", !next.has(name) && !isSource);
      }
    }
  }

  #tracesOf(name) {
    const [board, view] = [this.#board, this.#view];
    return board.traces?.(name, view) ?? board.routes?.(name, view).slice(0, 1) ?? [];
  }

  #showValues() {
    const [view, selection] = [this.#view, this.#selection];
    const marked = selection.isUnderWay ? [] : this.#candidates;
    showMarks(this.#surfaces, marked, ({ name }) => this.#tracesOf(name), ({ name }) => this.#board.spans?.(name, view));
    const hints = this.#candidates.map(({ name, value, tone }) => [name, value, tone]);
    if (this.#board.actions) {
      rewrite(byId("actions"), [selection.serial, hints], () => this.#board.actions(view, selection, this));
      return;
    }
    const listed = [...view.moves.keys()].filter((move) => !selection.reaches(move));
    const shown = listed.map((move) => [move, view.moves[move], this.#captionOf(move)]);
    rewrite(byId("actions"), [shown, listed.length && hints, selection.isUnderWay], () => [
      listed.map((move) => this.button(move)),
      selection.isUnderWay ? html("button", { onclick: () => this.clear() }, "Start the turn again") : null,
    ]);
  }

  #captionOf(move) {
    const { label } = this.#view.moves[move];
    return this.#board.caption?.(label, this.#view) ?? label;
  }

  /** Play a move, by its place or as text, unless the last one is still on its way. */
  submit(move) {
    if (!this.#isWaiting) this.play(move);
  }

  /** The button that plays a move, with its value after a hint. */
  button(move, label = this.#captionOf(move)) {
    const { name } = this.#view.moves[move];
    const { value, tone } = this.#candidates.find((candidate) => candidate.name === name) ?? {};
    const worth = value && html("span", { class: `value ${tone}` }, value);
    return html("button", { class: "move", "data-key": name, onclick: () => this.submit(move) }, label, worth);
  }

  /** The piece that has just moved slides to its place, unless it was dropped there. */
  #animate() {
    const wasDropped = this.#wasDropped;
    this.#wasDropped = false;
    const { name } = this.#view.history[this.#view.ply - 1];
    const route = this.#board.slides && !wasDropped ? this.#tracesOf(name)[0].map((each) => this.#spot(each)) : [];
    const end = route.pop();
    if (!end?.figure) return;
    end.surface.pieces.append(end.figure.parentNode);
    slide(end.figure, route.map(({ x, y }) => [x - end.x, y - end.y]));
  }
}
