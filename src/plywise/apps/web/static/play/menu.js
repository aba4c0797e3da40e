// The lists of games and of levels, and the game's name in the title and the address.

import { ask } from "../api.js";
import { byId, html } from "../dom.js";
import { rewrite } from "./rewrite.js";

const FIRST_GAME = "connect4";

const [games, levels] = ["game", "level"].map(byId);
let offered = { games: [] };
/** The games in the user's file. Only running it finds them, so they come later than the rest, or never. */
let own = [];
let listing = null;

const options = (choices) => choices.map(({ key, title }) => html("option", { value: key }, title));
const isIn = (choices, wish) => choices.some(({ key }) => key === wish);

/** Whether a game is in the file that the server watches. */
export function isOwn(game) {
  return Boolean(offered.watched && game) && (game === offered.watched || game.startsWith(`${offered.watched}:`));
}

/** Ask what is on offer. Choose the level if it is, and return the first of the wishes that is. */
export async function openMenu(level, ...wishes) {
  offered = await ask("/api/games");
  own = [];
  rewrite(levels, offered.levels, () => options(offered.levels));
  levels.value = isIn(offered.levels, level) ? level : offered.level;
  return [...wishes, offered.named, FIRST_GAME].find((wish) => isIn(offered.games, wish) || isOwn(wish));
}

/** A fault in the file is not reported here, since opening its game does that. */
export async function listOwnGames() {
  if (!offered.watched) return;
  listing?.abort();
  listing = new AbortController();
  ({ games: own } = await ask("/api/games/own", undefined, listing.signal).catch(() => ({ games: own })));
}

export function showMenu(game) {
  const choices = [...own, ...offered.games.filter(({ key }) => !isIn(own, key))];
  if (!isIn(choices, game)) choices.unshift({ key: game, title: isOwn(game) ? game.split(":").at(-1) : game });
  rewrite(games, choices, () => options(choices));
  games.value = game;
  document.title = `${games.selectedOptions[0].text} · Plywise`;
  const address = `?${new URLSearchParams({ game })}`;
  if (location.search !== address) history.replaceState(null, "", address);
}
