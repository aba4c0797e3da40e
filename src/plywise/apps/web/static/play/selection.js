// A move in the making. Each legal move has routes: the spots to pick, one after another.

export class RouteSelection {
  /** The spots picked so far. */
  picked = [];
  #routes;

  /** `routes` has a list of them for each move. */
  constructor(routes) {
    this.#routes = routes.flatMap((each, move) => each.map((spots) => ({ move, spots })));
  }

  get isUnderWay() {
    return this.picked.length > 1;
  }

  /** Whether a move can be made on the board. */
  reaches(move) {
    return this.#routes.some((route) => route.move === move);
  }

  /** The spots that can be picked next. */
  next() {
    return new Set(this.#onward().map(({ spots }) => spots[this.picked.length]).filter(Boolean));
  }

  /** Whether picking a spot starts a move, and more must follow. */
  isSource(spot) {
    return this.#routes.some(({ spots }) => spots.length > 1 && spots[0] === spot);
  }

  /** The moves that this completes. A spot that does not follow on starts afresh. */
  pick(spot) {
    if (!this.next().has(spot)) {
      const wasPicked = this.picked.includes(spot);
      this.clear();
      if (wasPicked || !this.next().has(spot)) return [];
    }
    this.picked.push(spot);
    const complete = this.#onward().filter(({ spots }) => spots.length === this.picked.length);
    return [...new Set(complete.map(({ move }) => move))];
  }

  undo() {
    this.picked.pop();
  }

  clear() {
    this.picked = [];
  }

  #onward() {
    return this.#routes.filter(({ spots }) => this.picked.every((spot, place) => spots[place] === spot));
  }
}
