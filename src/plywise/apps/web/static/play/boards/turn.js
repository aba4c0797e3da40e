// A backgammon turn, made one checker at a time along its stages.

import { BAR, firstStage, OFF } from "./stages.js";

const NAMES = { [OFF]: "off", [BAR]: "bar" };

/** A spot is named by the number that the side on roll gives its point. */
export const nameOf = (point) => NAMES[point] ?? String(point);

export class TurnSelection {
  /** The spot of the checker in hand, if any. */
  picked = [];
  /** The steps of each checker that has been put down. A step is an origin, a target, a die and the stage after it. */
  #made = [];
  #start;

  constructor(view) {
    this.#start = firstStage(view);
  }

  get steps() {
    return this.#made.flat();
  }

  get #stage() {
    return this.steps.at(-1)?.[3] ?? this.#start;
  }

  get isUnderWay() {
    return this.steps.length > 0;
  }

  /** A turn with no step to make is a pass, or a decision about the cube. */
  reaches() {
    return this.#start.steps.length > 0;
  }

  next() {
    const origins = this.#stage.steps.map(([origin]) => nameOf(origin));
    return new Set(this.picked.length ? this.#journeys().keys() : origins);
  }

  isSource(spot) {
    return this.#stage.steps.some(([origin]) => nameOf(origin) === spot);
  }

  pick(spot) {
    const journey = this.#journeys().get(spot);
    if (!journey) {
      this.picked = this.isSource(spot) && spot !== this.picked[0] ? [spot] : [];
      return [];
    }
    this.#made.push(journey);
    this.picked = [];
    const { move } = this.#stage;
    return move === undefined ? [] : [move];
  }

  undo() {
    this.#made.pop();
    this.picked = [];
  }

  clear() {
    [this.picked, this.#made] = [[], []];
  }

  /** The steps to each spot that the checker in hand can reach. Several dice count only where the way makes no odds. */
  #journeys() {
    const journeys = new Map();
    const onward = (stage, spot) => stage.steps.filter(([origin]) => nameOf(origin) === spot);
    let ways = onward(this.#stage, this.picked[0]).map((step) => [step]);
    while (ways.length) {
      for (const way of ways) {
        const [, target, , stage] = way.at(-1);
        const isInDoubt = way.length > 1 && ways.some((other) => other.at(-1)[1] === target && other.at(-1)[3] !== stage);
        if (!isInDoubt && !journeys.has(nameOf(target))) journeys.set(nameOf(target), way);
      }
      ways = ways.flatMap((way) => onward(way.at(-1)[3], nameOf(way.at(-1)[1])).map((step) => [...way, step]));
    }
    return journeys;
  }
}
