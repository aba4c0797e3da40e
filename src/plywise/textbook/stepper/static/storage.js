// Keeps JSON in the browser's storage. A sandboxed frame has none and any can be full, so both may fail quietly.

/** `shelf` is "localStorage" or "sessionStorage". Null if there is nothing under that name. */
export function stored(shelf, name) {
  try {
    return JSON.parse(window[shelf].getItem(`plywise:${name}`));
  } catch {
    return null;
  }
}

/** Whether it was kept. Null removes the entry. */
export function store(shelf, name, value) {
  try {
    if (value === null) window[shelf].removeItem(`plywise:${name}`);
    else window[shelf].setItem(`plywise:${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
