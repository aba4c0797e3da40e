// The lab's present query, those before and after it, and the link to what is on show. All outlast the page.

import { store, stored } from "/stepper/storage.js";

const MOST_UNDOS = 100;
// A browser ignores a page that changes its address many times a second.
const PAUSE_IN_STEPPING = 250;

/** A tab goes on with its own work. A new tab starts from the latest work of any. */
function recalled(name) {
  return stored("sessionStorage", name) ?? stored("localStorage", name);
}

function remember(name, value) {
  return ["sessionStorage", "localStorage"].map((shelf) => store(shelf, name, value)).every(Boolean);
}

export class Memory {
  query = {};
  past = [];
  future = [];
  #timer = null;
  /** A page that is being left may not get its last change of address into the browser's history. */
  #earlier = "";

  /**
   * The link to open for an address. That is the last one noted, if the address is bare or is only lagging behind it.
   * `isReturn` says that the user has reloaded or gone back, and so has not asked for the address's own step.
   */
  recall(address, isReturn) {
    const { query = this.query, past = this.past, future = this.future } = recalled("lab-history") ?? {};
    Object.assign(this, { query, past, future });
    if (!address) return recalled("lab-place")?.link ?? address;
    const place = stored("sessionStorage", "lab-place");
    return isReturn && place?.addresses.includes(address) ? place.link : address;
  }

  /** The latest of the earlier queries that had a typed-in tree, if any. */
  get lastTree() {
    return this.past.findLast(({ tree }) => tree);
  }

  advance(query) {
    const spelt = (each) => JSON.stringify(Object.entries(each).sort());
    if (spelt(query) === spelt(this.query)) return;
    if (this.query.tree || this.query.game) this.past = [...this.past, this.query].slice(-MOST_UNDOS);
    this.future = [];
    this.replace(query);
  }

  /** Undo or redo: `from` and `to` are `past` and `future`, one way or the other. */
  travel(from, to) {
    to.push(this.query);
    this.replace(from.pop());
  }

  /** If the storage is full, the past makes way for the present. */
  replace(query) {
    this.query = query;
    if (!remember("lab-history", { query, past: this.past, future: this.future })) remember("lab-history", { query });
  }

  /** Note a link at once, and put it in the address bar at once or after a pause. */
  note(link, isUrgent) {
    clearTimeout(this.#timer);
    if (isUrgent && link !== location.hash) {
      this.#earlier = location.hash;
      history.replaceState(null, "", link);
    }
    const address = location.hash;
    const catchUp = () => location.hash === address && this.note(link, true);
    if (!isUrgent) this.#timer = setTimeout(catchUp, PAUSE_IN_STEPPING);
    remember("lab-place", { addresses: [this.#earlier, address], link });
  }
}
