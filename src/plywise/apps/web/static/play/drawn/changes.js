// What the last move changed: found by comparing two pictures, tinted, and shown on its way.

import { slide } from "../motion.js";
import { isHeld, isPlace, spotsIn } from "./spots.js";

/** The view on the page, its spots' elements, and the ids of those that differ from the view before. */
let shown = { view: null, painted: new Map(), changed: [] };
/** The pieces that have just moved: the id of each one's new spot, and where it was on the screen. */
let journeys = [];

function lookOf(spot) {
  return spot?.figure.length ? JSON.stringify(spot.figure) : "";
}

function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** The pieces and cards of one picture that are not on the same spot in the other, by their look. */
function strays(spots, others) {
  const movable = [...spots.values()].filter((spot) => lookOf(spot) && (isPlace(spot) || isHeld(spot)));
  return Map.groupBy(movable.filter((spot) => isHeld(spot) || lookOf(others.get(spot.id)) !== lookOf(spot)), lookOf);
}

function journeysBetween(before, now) {
  const left = strays(before, now);
  return [...strays(now, before)].flatMap(([look, [to, ...twins]]) => {
    const figure = left.get(look)?.length === 1 && shown.painted.get(left.get(look)[0].id)?.figure;
    return figure?.isConnected && !twins.length ? [[to.id, centreOf(figure)]] : [];
  });
}

/** Note the spots that are about to replace those on the page, and tint the ones that have changed. */
export function compare(view, painted) {
  let { changed } = shown;
  const isSameGame = shown.view?.table === view.table;
  if (!isSameGame) changed = [];
  else if (view.ply !== shown.view.ply) {
    const [before, now] = [shown.view, view].map(({ scene }) => spotsIn(scene).byId);
    const differs = (spot) => !isHeld(spot) && before.has(spot.id) && before.get(spot.id).title !== spot.title;
    changed = view.ply > shown.view.ply ? [...now.values()].filter(differs).map(({ id }) => id) : [];
    journeys = journeysBetween(before, now);
  }
  shown = { view, painted, changed };
  for (const id of changed) painted.get(id)?.shade.classList.add("latest");
}

/** Once the new spots are on the page, each piece that has moved slides from where it was. */
export function animate() {
  for (const [id, [x, y]] of journeys.splice(0)) {
    const { figure, surface } = shown.painted.get(id);
    const [[toX, toY], scale] = [centreOf(figure), surface.element.getScreenCTM().a];
    if (Math.hypot(x - toX, y - toY) > 1) slide(figure, [[(x - toX) / scale, (y - toY) / scale]]);
  }
}
