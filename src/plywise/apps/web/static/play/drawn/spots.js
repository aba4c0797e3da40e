// The spots of a picture. Several may share a name, so each has an `id` too, which for the first is its name.

const indexes = new WeakMap();

export function isPlace({ kind }) {
  return kind === "cell" || kind === "point";
}

export function isHeld({ kind }) {
  return kind === "card" || kind === "tile";
}

export function drawingsOf(node) {
  return node.kind === "drawing" ? [node] : node.children.flatMap(drawingsOf);
}

function index({ picture }) {
  const [byId, byName] = [new Map(), new Map()];
  for (const drawing of drawingsOf(picture)) {
    for (const spot of drawing.spots.filter(({ name }) => name)) {
      const twins = byName.get(spot.name) ?? [];
      Object.assign(spot, { id: twins.length ? `${spot.name}#${twins.length + 1}` : spot.name, drawing });
      byName.set(spot.name, [...twins, spot]);
      byId.set(spot.id, spot);
    }
  }
  return { byId, byName };
}

/** `byId` gives a spot, and `byName` a list of them. */
export function spotsIn(scene) {
  if (!indexes.has(scene)) indexes.set(scene, index(scene));
  return indexes.get(scene);
}
