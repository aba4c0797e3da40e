import { html, svg } from "../../dom.js";
import { at, box, label, UNIT } from "../surface.js";
import { CHANCE, colourOf, die, disc } from "./parts.js";
import { BAR, checkersAfter, facesOf, OFF, stepsIn } from "./stages.js";
import { nameOf, TurnSelection } from "./turn.js";

const [WIDTH, HEIGHT, POINT_HEIGHT] = [1420, 1100, 480];
const [BAR_X, TRAY_X] = [650, 1370];
const [RADIUS, TALLEST] = [45, 5];
const CUBE = 92;
/** By custom a cube that nobody has turned shows its highest face. */
const UNTURNED = 64;

export const unit = [1, "point"];
export const selection = (view) => new TurnSelection(view);
export const traces = stepsIn;

export function caption(name, { scene: { cube } }) {
  const stake = cube?.stake ?? 1;
  const captions = {
    pass: "Pass",
    roll: "Roll",
    double: `Double to ${2 * stake}`,
    take: `Take at ${2 * stake}`,
    drop: `Drop, losing ${stake}`,
  };
  return captions[name];
}

export function prompt({ moves, scene: { cube, roll } }) {
  if (cube?.isOffered) return "take the double, or drop it";
  if (!roll) return "roll, or offer a double";
  return moves[0].name === "pass" ? "no checker can move" : `play ${facesOf(roll).slice(0, 2).join("-")}`;
}

/** A roll is told with the turn that it was for, since the dice that are still to be played are on the board. */
export function tell({ player, name }, view, place) {
  if (player === CHANCE || name === "roll") return "";
  const deeds = { double: "doubled", take: "took the double", drop: "dropped the double" };
  const before = view.history[place - 1];
  const rolled = before?.player === CHANCE ? `rolled ${[...before.name].sort().reverse().join("-")} and ` : "";
  return `${view.sides[player]} ${deeds[name] ?? rolled + (name === "pass" ? "could not move" : `played ${name}`)}`;
}

/** Where a stack of the near side's point begins, and which way it grows. */
function footOf(point) {
  const column = point > 12 ? point - 13 : 12 - point;
  const x = UNIT * (column + 0.5 + (column > 5 ? 1 : 0));
  return point > 12 ? { x, y: 0, grows: 1 } : { x, y: HEIGHT, grows: -1 };
}

/** Draws a stack but for its top checker, which belongs to the spot, so that it can be carried. */
function addStack(surface, { x, y, grows }, count, colour, spot) {
  const height = (place) => y + grows * (RADIUS + 2 + 2 * RADIUS * place);
  const top = Math.max(Math.min(count, TALLEST) - 1, 0);
  for (let place = 0; place < top; place++) surface.pieces.append(at(x, height(place), {}, disc(colour, RADIUS, true)));
  const piece = count > 0 && [disc(colour, RADIUS, true), count > TALLEST && label(0, 0, count, `count ${colour}`)];
  if (!spot) return surface.pieces.append(at(x, height(top), {}, piece));
  const edge = (grows > 0 ? y : y - POINT_HEIGHT) - height(top);
  surface.spot(spot.name, x, height(top), { title: spot.title, piece, top: edge, height: POINT_HEIGHT });
}

function addPoints(surface, view, checkers, near) {
  for (let point = 1; point < BAR; point++) {
    const foot = footOf(point);
    const owner = checkers[near][point] ? near : 1 - near;
    const count = checkers[near][point] + checkers[1 - near][BAR - point];
    const name = nameOf(view.scene.roller === near ? point : BAR - point);
    const d = `M${foot.x - 47} ${foot.y}h94l-47 ${foot.grows * (POINT_HEIGHT - 30)}z`;
    surface.paint(svg("path", { d, class: point % 2 ? "point odd" : "point even" }));
    surface.paint(label(foot.x, foot.y - foot.grows * 24, name));
    const title = count ? `Point ${name}, ${count} ${view.sides[owner]}` : `Point ${name}`;
    addStack(surface, foot, count, colourOf(view, owner), { name, title });
  }
}

/** A side's checkers on the bar wait in the half that they enter, and those borne off lie beside its home. */
function addBarAndTray(surface, view, side, player, isNear) {
  const [colour, isRoller, grows] = [colourOf(view, player), player === view.scene.roller, isNear ? -1 : 1];
  const bar = isRoller && { name: nameOf(BAR), title: `Bar, ${side[BAR]} ${view.sides[player]}` };
  addStack(surface, { x: BAR_X, y: HEIGHT / 2 + grows * 50, grows }, side[BAR], colour, bar);
  const [edge, top] = isNear ? [HEIGHT, HEIGHT - POINT_HEIGHT] : [0, 0];
  surface.paint(box(TRAY_X - 46, top, 92, POINT_HEIGHT, "tray", 10));
  for (let place = 0; place < side[OFF]; place++) {
    surface.pieces.append(box(TRAY_X - 41, edge + grows * (22 + 31 * place) - 14, 82, 28, `borne ${colour}`, 8));
  }
  const pips = side.reduce((sum, count, point) => sum + count * point, 0);
  surface.paint(label(TRAY_X + 10, edge - grows * 24, `${pips} pips`, "coordinate pips"));
  const title = `Off, ${side[OFF]} ${view.sides[player]}`;
  if (isRoller) surface.spot(nameOf(OFF), TRAY_X, top + POINT_HEIGHT / 2, { title, height: POINT_HEIGHT });
}

function dice(view, steps, near) {
  const [dice, { roller }] = [facesOf(view.scene.roll), view.scene];
  const used = steps.map(([, , face]) => face);
  return dice.map((face, place) => {
    const isUsed = dice.length > 2 ? place < used.length : used.includes(face);
    const x = (roller === near ? 1000 : 300) + 104 * (place - (dice.length - 1) / 2);
    return die(x, HEIGHT / 2, face, 86, `${colourOf(view, roller)} ${isUsed ? "used" : ""}`);
  });
}

/** The cube waits between the trays, stands on the bar at its owner's end, and is offered in the doubler's half. */
function addCube(surface, view, near) {
  const { stake, owner, isOffered } = view.scene.cube;
  const waiting = owner === null ? [TRAY_X, HEIGHT / 2] : [BAR_X, owner === near ? HEIGHT + 48 - CUBE / 2 - 4 : CUBE / 2 - 44];
  const [x, y] = isOffered ? [view.scene.roller === near ? 1000 : 300, HEIGHT / 2] : waiting;
  const face = isOffered ? 2 * stake : stake === 1 ? UNTURNED : stake;
  const number = label(0, 0, face, face < 100 ? "" : "long");
  const kind = `cube ${isOffered ? "offered" : ""}`;
  surface.pieces.append(at(x, y, { class: kind }, box(-CUBE / 2, -CUBE / 2, CUBE, CUBE, "", 14), number));
}

/** The score and the stake in words, which a screen reader gets too. */
function standing({ scene: { cube, match }, sides }) {
  const owner = cube?.owner == null ? "in the centre" : `held by ${sides[cube.owner]}`;
  const facts = [
    match && html("strong", {}, sides.map((side, player) => `${side} ${match.scores[player]}`).join(" – ")),
    match && `Match to ${match.length}`,
    match?.isCrawford && "Crawford game: no doubling",
    cube && `Stake ${cube.stake}, cube ${owner}`,
  ].filter(Boolean);
  return facts.length > 0 && html("p", { class: "standing" }, facts.map((fact) => html("span", {}, fact)));
}

export function draw(view, newSurface, { steps }) {
  const [surface, near] = [newSurface("Board", WIDTH, HEIGHT, 48), view.seat ?? 0];
  const checkers = checkersAfter(view.scene, steps);
  surface.frame("rim", 26);
  surface.paint(box(0, 0, 600, HEIGHT, "field"), box(700, 0, 600, HEIGHT, "field"));
  addPoints(surface, view, checkers, near);
  for (const [player, side] of checkers.entries()) addBarAndTray(surface, view, side, player, player === near);
  surface.pieces.append(...dice(view, steps, near));
  if (view.scene.cube) addCube(surface, view, near);
  const last = view.history.slice(0, view.ply).findLast(({ name, news }) => news || name === "pass" || name.includes("/"));
  if (last && !last.news) surface.tint(stepsIn(last.name).map(([, target]) => String(BAR - target)), "latest");
  return [surface.element, standing(view)];
}
