// The ways to build a backgammon turn one checker at a time.
// The rules list each turn in one order only, and this finds every order that ends in one of those turns.

export const [OFF, BAR] = [0, 25];
const HOME = 6;
const NUMBERS = { off: OFF, bar: BAR };

/** The origin and the target of each step of a move such as `bar/22 13/8*`, as text. Other moves have none. */
export function stepsIn(name) {
  return name.includes("/") ? name.split(" ").map((step) => step.replace("*", "").split("/")) : [];
}

/** The faces to be played, of which a double has four. */
export function facesOf(roll) {
  const [high, low] = [Math.floor(roll / 10), roll % 10];
  return !roll ? [] : high === low ? [high, high, high, high] : [high, low];
}

/** Both sides' checkers after some steps of the side on roll. */
export function checkersAfter({ checkers, roller }, steps) {
  const after = checkers.map((side) => [...side]);
  const [own, other] = [after[roller], after[1 - roller]];
  for (const [origin, target] of steps) {
    own[origin] -= 1;
    own[target] += 1;
    if (target !== OFF && other[BAR - target]) [other[BAR - target], other[BAR]] = [0, other[BAR] + 1];
  }
  return after;
}

/** The origin, target and die of each step that one die allows. */
function* possibleSteps(own, other, faces) {
  const held = [...own.keys()].filter((point) => point !== OFF && own[point]);
  for (const face of new Set(faces)) {
    for (const origin of own[BAR] ? [BAR] : held) {
      if (origin > face && other[BAR - origin + face] < 2) yield [origin, origin - face, face];
      else if (origin <= face && held.at(-1) <= HOME && [face, held.at(-1)].includes(origin)) yield [origin, OFF, face];
    }
  }
}

/** The start of a turn. A stage has `steps`, each with the stage after it, or else it is the `move` at that place. */
export function firstStage({ scene, moves }) {
  const { roller } = scene;
  const numbered = (name) => stepsIn(name).map((step) => step.map((point) => NUMBERS[point] ?? Number(point)));
  const turns = new Map(moves.map(({ name }, move) => [`${checkersAfter(scene, numbered(name))}`, move]));
  const known = new Map();

  /** Null if no legal turn goes through it. */
  function stageAt(checkers, faces) {
    const key = `${checkers} ${faces}`;
    if (!known.has(key)) known.set(key, newStage(checkers, faces));
    return known.get(key);
  }

  function newStage(checkers, faces) {
    const possible = [...possibleSteps(checkers[roller], checkers[1 - roller], faces)];
    if (!possible.length) return turns.has(`${checkers}`) ? { steps: [], move: turns.get(`${checkers}`) } : null;
    const after = (step) => stageAt(checkersAfter({ checkers, roller }, [step]), faces.toSpliced(faces.indexOf(step[2]), 1));
    const steps = possible.map((step) => [...step, after(step)]).filter(([, , , stage]) => stage);
    return steps.length ? { steps } : null;
  }

  return (moves.length && stageAt(scene.checkers, facesOf(scene.roll))) || { steps: [] };
}
