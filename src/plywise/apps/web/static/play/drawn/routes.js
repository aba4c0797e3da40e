// A route is the clicks that make a move: a spot's name, a list of routes to take in order, `{ all }` to take in
// any order, or `{ one }` of which one will do. What is left of a route after a click is a route too.

const CHOICE = "choice:";

export function isChoice(name) {
  return name.startsWith(CHOICE);
}

export function isDone(route) {
  return Array.isArray(route) && route.length === 0;
}

function inOrder(...routes) {
  const steps = routes.flat();
  return steps.length === 1 ? steps[0] : steps;
}

/** The spots with which a route can start. */
export function firsts(route) {
  if (typeof route === "string") return [route];
  return (Array.isArray(route) ? route.slice(0, 1) : route.all ?? route.one).flatMap(firsts);
}

/** What may be left of a route after a click. There is nothing if the click is not a part of it. */
export function after(route, name) {
  if (typeof route === "string") return route === name ? [[]] : [];
  if (Array.isArray(route)) return isDone(route) ? [] : after(route[0], name).map((rest) => inOrder(rest, route.slice(1)));
  if (route.one) return route.one.flatMap((each) => after(each, name));
  return route.all.flatMap((each, place) => {
    if (route.all.indexOf(each) < place) return [];
    return after(each, name).map((rest) => {
      const others = route.all.toSpliced(place, 1);
      return inOrder(rest, others.length ? { all: others } : []);
    });
  });
}

/** The spots of one way through a route. */
export function spotsOf(route) {
  if (typeof route === "string") return [route];
  return (route.all ?? route.one?.slice(0, 1) ?? route).flatMap(spotsOf);
}

/** The groups of steps in a route that may come in any order. */
export function groupsOf(route) {
  if (typeof route === "string") return [];
  return route.all ? [route.all] : (route.one?.slice(0, 1) ?? route).flatMap(groupsOf);
}
