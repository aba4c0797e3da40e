// What each node looks like after some of a script's frames. It only copies what the frames say.

/** A map from a node's id to its `caption`, `window`, `hint` and set of `marks`, before any step. */
export function startingLooks(script) {
  return new Map(
    script.nodes.map(({ id, caption }) => [id, { caption, window: "", hint: "", marks: new Set() }]),
  );
}

/** Mark everything below a node that is marked `cut` as `skipped`, and the node too. */
export function spreadCuts(script, looks) {
  for (const { id, parent } of script.nodes) {
    const { marks } = looks.get(id);
    if (marks.has("cut") || looks.get(parent)?.marks.has("skipped")) marks.add("skipped");
  }
}

/** The looks after `count` frames, and the numbers of the steps that made the cuts on show. */
export function momentAt(script, count) {
  let looks = startingLooks(script);
  let cuts = [];
  script.frames.slice(0, count).forEach((frame, index) => {
    if (frame.kind === "deepen") [looks, cuts] = [startingLooks(script), []];
    else applyFrame(frame, looks);
    if (frame.kind === "cut") cuts.push(index + 1);
  });
  spreadCuts(script, looks);
  const frame = script.frames[count - 1];
  if (count === script.frames.length) markPrincipalLine(script, looks);
  else if (frame) markCurrent(frame, looks);
  return { looks, cuts, frame };
}

function applyFrame(frame, looks) {
  const look = looks.get(frame.node);
  look.caption = frame.caption || look.caption;
  look.window = frame.window;
  look.marks.add("seen");
  if (frame.kind === "enter") look.marks.add("open");
  if (frame.kind === "return") look.marks.delete("open");
  for (const id of frame.skipped) {
    looks.get(id).marks.add("cut");
    looks.get(id).hint = frame.text;
  }
}

function markPrincipalLine(script, looks) {
  for (const node of script.nodes) {
    if (node.is_principal) looks.get(node.id).marks.add("principal");
  }
}

function markCurrent(frame, looks) {
  looks.get(frame.node).marks.add("current").add("open").add(`at-${frame.kind}`);
  looks.get(frame.cause)?.marks.add("cause");
}
