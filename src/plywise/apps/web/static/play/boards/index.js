// The boards, by the names that the server gives them. Each is a module with:
//
//   draw(view, newSurface, selection)  the elements that show a view
//   routes(name, view)                 the ways to make a move, each a list of spots. With none it gets a button.
//
// It may also have `selection(view)` in place of routes, `traces(name, view)` to mark a move otherwise than by its
// first route, `describe(move, view)` for the chooser, `prompt(view)`, `caption(label, view)` for a button,
// `tell(entry, view, place)` for the news, `numberOf(view, place)` for the list of moves, the `unit` of its estimates,
// `actions(view, selection, stage)` in place of the usual buttons, `settle(element)` once it is on the page,
// and `slides` to show pieces on their way.

import { html } from "../../dom.js";
import * as drawn from "../drawn/board.js";
import * as backgammon from "./backgammon.js";
import * as battleship from "./battleship.js";
import * as checkers from "./checkers.js";
import * as chess from "./chess.js";
import * as connect4 from "./connect4.js";
import * as go from "./go.js";
import * as othello from "./othello.js";
import * as pig from "./pig.js";
import * as poker from "./poker.js";
import * as tictactoe from "./tictactoe.js";
import { colourOf } from "./parts.js";

const BOARDS = { backgammon, battleship, checkers, chess, connect4, drawn, go, othello, pig, poker, tictactoe };

export function boardOf(view) {
  return BOARDS[view.board];
}

/** A dot in a player's colour. */
export function swatch(view, player) {
  return html("span", { class: `swatch ${colourOf(view, player)}` });
}
