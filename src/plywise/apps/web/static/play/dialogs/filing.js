// The dialog that loads and saves. The browser reads and writes the files: the server sees only text.

import { showProblem } from "../../api.js";
import { download, html, replace } from "../../dom.js";
import { dialogFor, problemFor } from "./dialog.js";

const [problem, parts] = [problemFor("filing"), html("div")];
const dialog = dialogFor("filing", "Load or save", problem, parts);
const fail = (error) => showProblem(problem, error);

/** UTF-16 if it is marked so, or else UTF-8 if it can be, or else the Latin-1 of older records. */
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("latin1").decode(bytes);
  }
}

/** A game's key as the start of a file's name. */
export function stemOf(game) {
  return game.replace(/\.py(:|$)/i, (_, colon) => colon && "-");
}

/** `number` is the game's place in the text. Another text is read from its first game, unless one is chosen. */
function part(table, title, { text = "", reason = "", suffix = "txt", number = 1, original }, isRecord) {
  let isChosen = false;
  const which = html("input", { type: "number", min: 1, value: number, oninput: () => (isChosen = true) });
  const renew = () => isChosen || (which.value = 1);
  const rows = isRecord ? 9 : 3;
  const box = html("textarea", { "aria-label": title, rows, placeholder: reason, spellcheck: "false", oninput: renew });
  box.value = text;
  const picker = html("input", { type: "file", hidden: true, onchange: () => open().catch(fail) });
  const name = `${stemOf(table.game)}${isRecord ? "" : "-position"}.${suffix}`;
  const saveOriginal = () => download(original.text, `${stemOf(table.game)}-loaded.${original.suffix}`);

  function load() {
    const number = Math.max(1, Math.trunc(which.value));
    return table.load({ text: box.value, isRecord, number }).then(() => dialog.close(), fail);
  }

  async function open() {
    box.value = await textOf(picker.files[0]);
    picker.value = "";
    renew();
    await load();
  }

  return html(
    "section",
    { "aria-label": title },
    html("h3", {}, title),
    box,
    html(
      "div",
      { class: "choices" },
      html("button", { class: "primary", onclick: load }, "Load"),
      html("button", { onclick: () => picker.click() }, "Open a file"),
      html("button", { disabled: Boolean(reason), onclick: () => download(box.value, name) }, "Save"),
      original && html("button", { onclick: saveOriginal }, "Save the loaded text"),
      picker,
      isRecord && html("label", {}, "Game in the file", which),
    ),
  );
}

export function openFiling(table) {
  const missing = { reason: "There is no game to save." };
  const { position = missing, record = missing } = table.view?.texts ?? {};
  fail(null);
  replace(parts, part(table, "Position", position, false), part(table, "Record", record, true));
  dialog.showModal();
}
