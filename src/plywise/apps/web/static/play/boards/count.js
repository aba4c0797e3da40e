// The count at the end of Go, in which the players may mark a group as dead or alive.

import { figure } from "../words.js";
import { squaresOf } from "./parts.js";

/** How the `draw` hook shows each player's dead stones. */
const DEAD = ["x", "o"];

export const nameOf = ({ columns, rows }, { column, row }) => columns[column] + rows[row];

/** It picks like any selection, but makes no move. */
export class Count {
  picked = [];
  /** The player whose stone is on each point, living or dead. */
  stones = new Map();
  dead = new Set();
  /** The player whom each point counts for, if any. */
  owners = new Map();
  #neighbours = new Map();
  #scene;

  /** The dead stones are those that have been marked, or else the ones that the rules find. */
  constructor({ scene, marking }) {
    this.#scene = scene;
    for (const square of squaresOf(scene)) {
      const [name, { cell, piece, row, column }] = [nameOf(scene, square), square];
      const beside = [[row - 1, column], [row + 1, column], [row, column - 1], [row, column + 1]];
      const onBoard = beside.filter((place) => place.every((line) => line in scene.cells));
      this.#neighbours.set(name, onBoard.map(([row, column]) => nameOf(scene, { row, column })));
      if (piece || DEAD.includes(cell)) this.stones.set(name, piece?.player ?? DEAD.indexOf(cell));
      if (marking ? marking.dead.includes(name) : DEAD.includes(cell)) this.dead.add(name);
    }
    this.#divide();
  }

  /** What is kept with the game: the dead stones, and the first player's lead. */
  get marking() {
    const [black, white] = this.#areas();
    return { dead: [...this.dead], lead: black - white - this.#scene.komi };
  }

  get outcome() {
    const [[black, white], { lead }, { komi }] = [this.#areas(), this.marking, this.#scene];
    const detail = `Black ${black}, White ${white} ${komi < 0 ? "−" : "+"} ${figure(Math.abs(komi))} komi`;
    return { winners: lead ? [lead > 0 ? 0 : 1] : [], scores: null, detail };
  }

  reaches() {
    return true;
  }

  next() {
    return new Set(this.#scene.removesDead ? this.stones.keys() : []);
  }

  isSource() {
    return false;
  }

  pick(spot) {
    if (!this.next().has(spot)) return [];
    const wasDead = this.dead.has(spot);
    for (const stone of this.#region(spot, (point) => this.stones.get(point) === this.stones.get(spot))) {
      if (wasDead) this.dead.delete(stone);
      else this.dead.add(stone);
    }
    this.#divide();
    return [];
  }

  clear() {}

  #areas() {
    return [0, 1].map((player) => [...this.owners.values()].filter((owner) => owner === player).length);
  }

  /** The points that are connected with `start` through those that belong. */
  #region(start, belongs) {
    const region = new Set([start]);
    for (const point of region) for (const near of this.#neighbours.get(point).filter(belongs)) region.add(near);
    return [...region];
  }

  /** A living stone counts for its player, and so does a region that only that player's living stones enclose. */
  #divide() {
    const living = new Map([...this.stones].filter(([point]) => !this.dead.has(point)));
    this.owners = new Map(living);
    for (const start of this.#neighbours.keys()) {
      if (this.owners.has(start)) continue;
      const region = this.#region(start, (point) => !living.has(point));
      const borders = region.flatMap((point) => this.#neighbours.get(point)).filter((point) => living.has(point));
      const [owner = null, rival] = new Set(borders.map((point) => living.get(point)));
      for (const point of region) this.owners.set(point, rival === undefined ? owner : null);
    }
  }
}
