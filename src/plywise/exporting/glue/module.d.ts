// $TITLE, exported by Plywise.

/** The first limit that is reached stops a search. With no limit and no level, it takes one second. */
export interface Limits {
  /** In seconds. */
  time?: number;
  depth?: number;
  nodes?: number;
  /** From 1, at which a child can win, to 10. */
  level?: number;
  /** Repeats the random choices of a search. */
  seed?: number;
}

export interface Choice {
  /** Null if the game is over or chance moves. */
  move: string | null;
  /** For the player to move, in the game's own units. */
  value: number;
  proven: boolean;
  depth: number;
  nodes: number;
}

export interface View {
  /** The legal moves. */
  moves: string[];
  /** Who moves next: 0, 1, ... or -1 for chance. */
  turn: number;
  over: boolean;
  /** If the game is over: what it is worth to each player. */
  utilities: number[] | null;
  /** If chance moves: the probability of each move. */
  probabilities: number[] | null;
}

/** Both methods take the moves from the start, those of chance too. They throw an error that names an illegal one. */
export interface Player {
  best(moves?: readonly string[], limits?: Limits): Choice;
  show(moves?: readonly string[]): View;
}

/** Make a player. Each one has its own memory. */
export default function load(): Promise<Player>;
