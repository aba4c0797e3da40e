// Talks to the server, and shows what it refuses.

import { html, replace } from "./dom.js";

/** The server's reason for not answering. `place` is a line of the user's own code, or null. */
export class Refusal extends Error {
  constructor({ message, status = 0, place = null }) {
    super(message);
    this.status = status;
    this.place = place;
  }
}

function unreachable(error) {
  if (error.name === "AbortError") throw error;
  throw new Refusal({ message: "The server does not answer. This page goes on once plywise serve is running again." });
}

async function send(path, body, signal) {
  const posting = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, { signal, ...(body === undefined ? {} : posting) }).catch(unreachable);
  if (response.ok) return response;
  const fallback = { error: { message: `The server failed: ${response.statusText}`, status: response.status } };
  throw new Refusal((await response.json().catch(() => fallback)).error);
}

/** The answer to a POST of `body`, or to a GET if there is none. Aborting `signal` ends the server's work. */
export async function ask(path, body, signal) {
  return (await send(path, body, signal)).json().catch(unreachable);
}

/** The objects of an answer that comes a line at a time. */
export async function* follow(path, body, signal) {
  const reader = (await send(path, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { done, value } = await reader.read().catch(unreachable);
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (message.error) throw new Refusal(message.error);
      yield message;
    }
  }
}

/** Fill a `.problem` element with an error, or hide it if there is none. */
export function showProblem(element, error, ...more) {
  element.hidden = !error;
  if (!error) return;
  const { message, place } = error;
  replace(
    element,
    html("p", {}, message),
    place && html("p", { class: "place" }, `${place.file}, line ${place.line}`),
    place?.source ? html("pre", {}, place.source) : null,
    more,
  );
}
