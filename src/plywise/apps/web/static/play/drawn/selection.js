// A move in the making, in a picture. Each click narrows the legal moves to those whose routes go on with it.

import { after, firsts, groupsOf, isChoice, isDone, spotsOf } from "./routes.js";
import { isHeld, isPlace, spotsIn } from "./spots.js";

/** More moves than this are listed under the board, and not in a dialog. */
const MOST_ASKED = 12;
/** A piece that covers this many cells is shown whole before it is played. */
const LEAST_PREVIEWED = 3;

let serials = 0;

/** `ways` are the moves that are still possible, each with the `rest` of its route. */
function stateOf(id, ways) {
  return { id, ways, names: new Set(ways.flatMap(({ rest }) => firsts(rest))) };
}

function distinctMoves(ways) {
  return [...new Set(ways.map(({ move }) => move))];
}

export class StepSelection {
  /** It changes whenever the selection does. */
  serial = ++serials;
  /** What has been typed or set among the buttons. */
  inputs = new Map();
  /** The move that is shown whole, among the `placements`. */
  previewed = undefined;
  #routes;
  #spots;
  #states;

  constructor({ scene }) {
    [this.#routes, this.#spots] = [scene.routes, spotsIn(scene)];
    this.#states = [stateOf(null, scene.routes.flatMap((rest, move) => (rest ? [{ move, rest }] : [])))];
  }

  /** The ids of the spots picked so far, and the names of the choices. */
  get picked() {
    return this.#states.slice(1).map(({ id }) => id);
  }

  get isUnderWay() {
    return this.#states.length > 1;
  }

  /** The moves that are still possible. */
  get moves() {
    return distinctMoves(this.#now.ways);
  }

  /** The moves whose clicks have all been made. */
  get finished() {
    return distinctMoves(this.#now.ways.filter(({ rest }) => isDone(rest)));
  }

  /** The choices that can be made next. */
  get choices() {
    return [...this.#now.names].filter(isChoice);
  }

  /** The moves of which only the cells of a large piece remain to be picked. */
  get placements() {
    const isPlacing = ({ move, rest }) => rest.all && this.cellsOf(move).length >= LEAST_PREVIEWED;
    return (this.#now.placements ??= distinctMoves(this.#now.ways.filter(isPlacing)));
  }

  /** The names of the cells that a move covers all at once, if it does. */
  cellsOf(move) {
    const cells = groupsOf(this.#routes[move]).at(-1) ?? [];
    return cells.every((name) => this.#spots.byName.get(name)?.some(isPlace)) ? cells : [];
  }

  /** The placements that cover a spot. */
  covering(id) {
    return this.placements.filter((move) => this.cellsOf(move).includes(this.#nameOf(id)));
  }

  /** Show the next of some placements, or the one before. */
  turn(step, moves = this.placements) {
    const place = moves.indexOf(this.previewed);
    this.previewed = moves.at(place < 0 ? 0 : (place + step) % moves.length);
    this.touch();
  }

  touch() {
    this.serial = ++serials;
  }

  reaches(move) {
    return Boolean(this.#routes[move]);
  }

  /** The spots that can be picked next. A card is picked only once. */
  next() {
    const spots = [...this.#now.names].flatMap((name) => this.#spots.byName.get(name) ?? []);
    const picked = this.picked;
    const isSpent = (spot) => isHeld(spot) && picked.includes(spot.id) && this.#spots.byName.get(spot.name).length > 1;
    return new Set(spots.filter((spot) => !isSpent(spot)).map(({ id }) => id));
  }

  /** Whether a spot has something that can be taken to another spot. */
  isSource(id) {
    const spot = this.#spots.byId.get(id);
    if (!spot?.figure.length || spot.kind === "button") return false;
    const state = isHeld(spot) && this.#now.names.has(spot.name) ? this.#now : this.#states[0];
    const leadsOn = (rest) => firsts(rest).some((name) => this.#spots.byName.get(name)?.some(isPlace));
    return state.names.has(spot.name) && state.ways.some(({ rest }) => after(rest, spot.name).some(leadsOn));
  }

  /** Where the pieces and cards that have been picked are shown: the id of each one's new spot, by its own. */
  carried() {
    const spots = this.picked.map((id) => this.#spots.byId.get(id)).filter(Boolean);
    const isOrdered = this.#now.ways.every(({ move }) => !this.cellsOf(move).length);
    const travels = (spot, place) => isHeld(spot) || (place === 0 && isPlace(spot) && spot.figure.length > 0);
    const pairs = spots.slice(1).map((to, place) => [spots[place], to, place]);
    const moved = pairs.filter(([from, to, place]) => isOrdered && travels(from, place) && isPlace(to));
    return new Map(moved.map(([from, to]) => [from.id, to.id]));
  }

  /** The moves that this completes. A spot that does not follow on replaces the last, or starts afresh. */
  pick(id) {
    const follows = this.next().has(id) || (isChoice(id) && this.#now.names.has(id));
    if (!follows && this.picked.includes(id)) return this.#pickAgain(id);
    if (!follows && !this.#backUpFor(id)) return [];
    const name = this.#nameOf(id);
    const ways = this.#now.ways.flatMap(({ move, rest }) => after(rest, name).map((rest) => ({ move, rest })));
    this.#become([...this.#states, stateOf(id, ways)]);
    const { finished } = this;
    return this.#now.names.size || finished.length > MOST_ASKED || this.#isBuiltUp(finished) ? [] : finished;
  }

  undo() {
    this.#become(this.#states.slice(0, Math.max(1, this.#states.length - 1)));
  }

  clear() {
    this.#become(this.#states.slice(0, 1));
  }

  get #now() {
    return this.#states.at(-1);
  }

  #nameOf(id) {
    return this.#spots.byId.get(id)?.name ?? id;
  }

  #become(states) {
    this.#states = states;
    const isOnBoard = this.picked.some((id) => this.covering(id).length);
    if (!this.isUnderWay || !this.placements.includes(this.previewed)) {
      this.previewed = isOnBoard ? this.placements[0] : undefined;
    }
    this.touch();
  }

  /** A word is built up of several tiles, and its last one must not play it by surprise. */
  #isBuiltUp(moves) {
    return moves.some((move) => groupsOf(this.#routes[move]).some((group) => group.length < spotsOf(group).length));
  }

  /** A second click turns the piece that covers the spot, or else takes the first back. */
  #pickAgain(id) {
    const moves = this.covering(id);
    if (moves.length > 1) this.turn(1, moves);
    else this.#become(this.#states.slice(0, this.picked.indexOf(id) + 1));
    return [];
  }

  /** Go back to where a spot could be picked. A stray click gives up a move of one step, and no longer one. */
  #backUpFor(id) {
    const depth = this.#states.length;
    const kept = [depth - 1, 1].find((length) => this.#states[length - 1]?.names.has(this.#nameOf(id)));
    if (kept === undefined || (kept === 1 && isHeld(this.#spots.byId.get(id) ?? {}) && this.carried().size)) {
      if (depth === 2) this.clear();
      return false;
    }
    this.#states = this.#states.slice(0, kept);
    return true;
  }
}
