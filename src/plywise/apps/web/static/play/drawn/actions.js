// The controls under a picture: choices, sliders, the moves that have no spots, and a search among many.

import { html, replace } from "../../dom.js";
import { still } from "./painter.js";

/** With more moves than this there is a search, and with more than so many numbers a slider. */
const [MOST_BUTTONS, MOST_NUMBERS] = [24, 8];
/** The number is a word of its own, unlike that in the name of a square. */
const NUMBERED = /^(\D*[\s\p{Sc}]|)(\d+)(\s\D*|)$/u;
const HOLE = "{}";

function control(label, key, onclick, attributes = {}) {
  return html("button", { "data-key": key, onclick, ...attributes }, label);
}

/** A number from `least` to `most`. `nearest` gives the legal one that is nearest to any other. */
function slider({ move, least, most, step = 1, nearest, play }, { inputs }) {
  const name = move.replace(HOLE, "").trim() || "Number";
  const bounds = { min: least, max: most, step };
  const range = html("input", { type: "range", ...bounds, "aria-label": name, "data-key": `range ${move}` });
  const field = html("input", { type: "number", ...bounds, required: true, "aria-label": `${name}, exactly`, "data-key": `number ${move}` });
  const button = html("button", { class: "move", "data-key": move });
  const set = (number, ...others) => {
    inputs.set(move, number);
    for (const input of others) input.value = number;
    replace(button, move.replace(HOLE, number));
  };
  range.addEventListener("input", () => set(nearest(range.valueAsNumber), field));
  field.addEventListener("input", () => field.value && set(nearest(field.valueAsNumber), range));
  set(inputs.get(move) ?? least, range, field);
  const onsubmit = (event) => {
    event.preventDefault();
    play(inputs.get(move));
  };
  return html("form", { class: "amount", onsubmit }, range, field, button);
}

function amountSlider(amount, selection, stage) {
  const { move, least, most, step } = amount;
  const nearest = (number) => least + step * Math.floor((Math.min(most, Math.max(least, number)) - least) / step);
  return slider({ ...amount, nearest, play: (number) => stage.submit(move.replace(HOLE, number)) }, selection);
}

/** Moves whose labels differ only in a number. */
function listedSlider(template, moves, view, selection, stage) {
  const byNumber = new Map(moves.map((move) => [Number(NUMBERED.exec(view.moves[move].label)[2]), move]));
  const numbers = [...byNumber.keys()].sort((one, other) => one - other);
  const nearest = (number) => numbers.reduce((best, each) => (Math.abs(each - number) < Math.abs(best - number) ? each : best));
  const play = (number) => stage.submit(byNumber.get(number));
  return slider({ move: template, least: numbers[0], most: numbers.at(-1), nearest, play }, selection);
}

/** The first of the moves that have every word that is typed. */
function search(moves, view, { inputs }, stage) {
  const field = html("input", {
    type: "search", placeholder: `Search ${moves.length.toLocaleString()} moves`, "aria-label": "Search the moves",
    "data-key": "search", autocomplete: "off", autocapitalize: "off", spellcheck: "false",
  });
  const found = html("div", { class: "found" });
  const show = () => {
    inputs.set("search", field.value);
    const words = field.value.toLowerCase().split(/\s+/);
    const matches = ({ name, label }) => words.every((word) => `${label} ${name}`.toLowerCase().includes(word));
    const matching = moves.filter((move) => matches(view.moves[move]));
    const more = matching.length - MOST_BUTTONS;
    const note = more > 0 ? `and ${more.toLocaleString()} more` : matching.length ? "" : "No move matches.";
    const buttons = matching.slice(0, MOST_BUTTONS).map((move) => stage.button(move));
    replace(found, buttons, html("span", { class: "muted", role: "status" }, note));
  };
  field.value = inputs.get("search") ?? "";
  field.addEventListener("input", show);
  show();
  return [field, found];
}

function listOf(moves, view, selection, stage) {
  const templateOf = (move) => NUMBERED.exec(view.moves[move].label)?.slice(1).with(1, HOLE).join("");
  const areDistinct = (kin) => new Set(kin.map((move) => view.moves[move].label)).size === kin.length;
  const isRange = ([template, kin]) => template && kin.length > (template === HOLE ? MOST_BUTTONS : MOST_NUMBERS) && areDistinct(kin);
  const ranges = new Map([...Map.groupBy(moves, templateOf)].filter(isRange));
  const others = moves.filter((move) => !ranges.has(templateOf(move)));
  return [
    others.length > MOST_BUTTONS ? search(others, view, selection, stage) : others.map((move) => stage.button(move)),
    [...ranges].map(([template, kin]) => listedSlider(template, kin, view, selection, stage)),
  ];
}

/** A choice that is the whole route of just one move is that move's own button. */
function choiceButton(name, view, selection, stage) {
  const { label, picture } = view.scene.choices[name];
  const content = [picture && still(picture), label];
  const whole = selection.isUnderWay ? [] : selection.moves.filter((move) => [view.scene.routes[move]].flat().join() === name);
  if (whole.length === 1) return stage.button(whole[0], content);
  return control(content, name, () => stage.pick(name), { class: "move" });
}

function placing(selection, stage) {
  const { placements, previewed } = selection;
  if (previewed === undefined) return null;
  const turn = (label, step, title) => control(label, title, () => (selection.turn(step), stage.redraw()), { "aria-label": title, "data-repeats": true });
  const place = html("span", { class: "muted", role: "status" }, `${placements.indexOf(previewed) + 1} of ${placements.length}`);
  return [placements.length > 1 && [turn("‹", -1, "Previous way"), place, turn("›", 1, "Next way")], stage.button(previewed, "Place it")];
}

/** Every move that is still possible can be listed, for whoever cannot find it in the picture. */
function toggle(selection, stage, count) {
  const isOpen = selection.inputs.get("list") ?? false;
  const onclick = () => {
    selection.inputs.set("list", !isOpen);
    selection.touch();
    stage.redraw();
  };
  const label = isOpen ? "Hide the list" : `List ${count.toLocaleString()} ${count === 1 ? "move" : "moves"}`;
  return control(label, "list", onclick, { class: "quiet", "aria-expanded": String(isOpen) });
}

export function actions(view, selection, stage) {
  if (!view.moves.length) return [];
  const { isUnderWay, finished, moves } = selection;
  const offered = isUnderWay ? finished : [...view.moves.keys()].filter((move) => !selection.reaches(move));
  const hasSpots = selection.next().size > 0;
  const possible = [...new Set([...offered, ...moves])];
  const listed = hasSpots && selection.inputs.get("list") ? possible : offered;
  const isReady = isUnderWay && listed.length === 1 && finished.length === 1;
  return [
    selection.choices.map((name) => choiceButton(name, view, selection, stage)),
    placing(selection, stage),
    isReady ? stage.button(listed[0], `Play ${view.moves[listed[0]].label}`) : listOf(listed, view, selection, stage),
    !isUnderWay && view.scene.amounts.map((amount) => amountSlider(amount, selection, stage)),
    selection.picked.length > 1 && control("Back", "back", () => stage.undo(), { "data-repeats": true }),
    isUnderWay && control("Cancel", "cancel", () => stage.clear()),
    hasSpots && toggle(selection, stage, possible.length),
  ];
}
