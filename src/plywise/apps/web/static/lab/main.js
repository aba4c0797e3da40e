// Connects the lab to the page's buttons, keys and address.

import { byId } from "../dom.js";
import { allowDragging } from "./dragging.js";
import { EXAMPLES } from "./examples.js";
import { connectForm } from "./form.js";
import { Lab } from "./lab.js";
import { withTree } from "./query.js";
import { connectSharing } from "./sharing.js";
import { askLab } from "./waiting.js";

const lab = new Lab();
const { stepper, editor } = lab;

function openLink(address, isReturn) {
  lab.open(new URL(address).hash, isReturn, Object.values(EXAMPLES)[0]);
}

function drawRandomTree() {
  const branching = byId("random-branching").value;
  const hasLevels = /\d\D+\d/.test(branching);
  if (!hasLevels && !byId("random-depth").reportValidity()) return;
  const depth = hasLevels ? null : byId("random-depth").valueAsNumber;
  const fresh = { branching: null, number: null, depth: null };
  const draw = async (query) => withTree(query, await askLab("random", { branching, depth }), fresh);
  lab.revise(draw, { step: 0 });
}

function press(event) {
  if (byId("stage").inert || !stepper.script) return;
  const id = stepper.view.idAt(event.target);
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  if (id === null) stepper.press(event);
  else if (stepper.mode === "watch" && !isChord && editor.press(id, event)) event.preventDefault();
}

connectForm((change, view) => lab.revise(change, view), (text) => lab.type(text));
connectSharing(() => lab.screen());
allowDragging(
  stepper.view,
  () => stepper.mode === "watch" && editor.canReorder,
  (path, to) => editor.move(path, to),
);
byId("random").onclick = drawRandomTree;
byId("undo").onclick = () => lab.undo();
byId("redo").onclick = () => lab.redo();
byId("forget").onclick = () => lab.forgetSetAside();
byId("own-tree").onclick = () => lab.revise((query) => lab.memory.lastTree ?? query, { step: 0 });
byId("moves").onclick = ({ target }) => {
  const chip = target.closest("button");
  if (chip) lab.pick(Number(chip.value));
};
document.addEventListener("keydown", press);
window.addEventListener("hashchange", ({ newURL }) => openLink(newURL, false));
window.addEventListener("pageshow", ({ persisted }) => persisted && openLink(location.href, true));
openLink(location.href, performance.getEntriesByType("navigation")[0]?.type !== "navigate");
