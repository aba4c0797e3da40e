// Which tables are this tab's: only their keys, as the server has the games. It outlasts a reload and a visit to the lab.

/** Hold a name for as long as the page is open. It resolves to whether it was given. */
function hold(name, options = {}) {
  return new Promise((resolve) => {
    navigator.locks.request(name, options, (lock) => (lock ? new Promise(() => resolve(true)) : resolve(false)));
  });
}

/** A duplicate inherits the storage of a page that is still open. One that crashed is open only by its own account. */
async function isDuplicate(name) {
  if (sessionStorage.getItem("open")) return !(await hold(name, { ifAvailable: true }));
  hold(name);
  return false;
}

/** What this tab last remembered. A duplicate of a tab must not share its game. */
export async function recall() {
  const name = sessionStorage.getItem("tab");
  if (!name || (await isDuplicate(name))) {
    sessionStorage.removeItem("table");
    sessionStorage.setItem("tab", crypto.randomUUID());
    await hold(sessionStorage.getItem("tab"));
  }
  sessionStorage.setItem("open", "yes");
  addEventListener("pageshow", () => sessionStorage.setItem("open", "yes"));
  addEventListener("pagehide", () => sessionStorage.removeItem("open"));
  return JSON.parse(sessionStorage.getItem("table")) ?? {};
}

export function remember(facts) {
  sessionStorage.setItem("table", JSON.stringify(facts));
}
