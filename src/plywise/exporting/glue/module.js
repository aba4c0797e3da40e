// $TITLE, exported by Plywise. The rules and the search are the WebAssembly at the end of this file.

/** Where each field of the session lies, in bytes. */
const FIELDS = $FIELDS;
const TEXT_BYTES = $TEXT_BYTES;
const LIMITS = ["time", "depth", "nodes", "level", "seed"];
const CHANCE = -1;

let compiled;

/** Make a player. Each one has its own memory. */
export default async function load() {
  const module = await (compiled ??= compile());
  const imports = { env: { milliseconds: () => performance.now() } };
  for (const { name } of WebAssembly.Module.imports(module)) imports.env[name] ??= Math[name];
  let program = new Program(await WebAssembly.instantiate(module, imports));

  function ask(isSearch, moves, limits = {}) {
    program ??= new Program(new WebAssembly.Instance(module, imports));
    program.exports.restore(isSearch);
    program.write(moves, limits);
    let fault;
    try {
      fault = program.exports.respond(isSearch);
    } catch (cause) {
      program = null; // It has stopped halfway, so the next call starts a new one.
      const isOverflow = cause instanceof RangeError || cause.name === "InternalError";
      throw new Error(`The player stopped: ${isOverflow ? "the recursion is too deep" : cause.message}`, { cause });
    }
    program.check(fault);
    const texts = program.texts();
    if (program.integer("is_illegal")) throw new Error(texts[0]);
    return texts;
  }

  return {
    show(moves = []) {
      const legal = ask(false, moves);
      const [turn, over] = [program.integer("turn"), Boolean(program.integer("is_over"))];
      const [utilities, probabilities] = [over, !over && turn === CHANCE].map((has) => (has ? program.numbers() : null));
      return { moves: legal, turn, over, utilities, probabilities };
    },
    best(moves = [], limits = {}) {
      const [move = null] = ask(true, moves, limits);
      return {
        move,
        value: program.float("value"),
        proven: Boolean(program.integer("is_proven")),
        depth: program.integer("reached"),
        nodes: program.integer("searched"),
      };
    },
  };
}

/** An instance of the WebAssembly, and the session in its memory. */
class Program {
  constructor({ exports }) {
    this.exports = exports;
    this.check(exports.open());
    this.session = new DataView(exports.memory.buffer, exports.session());
  }

  bytes(address, length) {
    return new Uint8Array(this.exports.memory.buffer, address, length);
  }

  /** Throw the message at an address, if there is one. */
  check(address) {
    if (!address) return;
    throw new Error(new TextDecoder().decode(this.bytes(address, this.bytes(address).indexOf(0))));
  }

  write(moves, limits) {
    if (!Array.isArray(moves) || ![...moves].every((move) => typeof move === "string")) {
      throw new TypeError("The moves must be an array of strings.");
    }
    if (typeof limits !== "object" || limits === null) throw new TypeError("The limits must be an object.");
    for (const [name, limit] of Object.entries(limits)) {
      if (!LIMITS.includes(name)) throw new TypeError(`There is no limit ${name}. There are: ${LIMITS.join(", ")}.`);
      if (typeof (limit ?? 0) !== "number" || Number.isNaN(limit)) throw new TypeError(`The ${name} must be a number.`);
    }
    const text = new TextEncoder().encode(moves.map((move) => `${move.replaceAll("\0", "\ufffd")}\0`).join(""));
    if (text.length > TEXT_BYTES) throw new RangeError("The text of the moves is too long.");
    this.bytes(this.integer("given")).set(text);
    this.session.setBigInt64(FIELDS.given_count, BigInt(moves.length), true);
    for (const name of LIMITS) this.session.setFloat64(FIELDS[name], limits[name] ?? NaN, true);
    this.session.setFloat64(FIELDS.fresh_seed, Math.floor(Math.random() * Number.MAX_SAFE_INTEGER), true);
  }

  integer(field) {
    return Number(this.session.getBigInt64(FIELDS[field], true));
  }

  float(field) {
    return this.session.getFloat64(FIELDS[field], true);
  }

  texts() {
    const text = new TextDecoder().decode(this.bytes(this.integer("text"), this.integer("text_bytes")));
    return text.split("\0").slice(0, -1);
  }

  numbers() {
    return [...new Float64Array(this.exports.memory.buffer, this.integer("numbers"), this.integer("number_count"))];
  }
}

async function compile() {
  const packed = Uint8Array.from(atob(WASM), (character) => character.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

const WASM = "$WASM";
