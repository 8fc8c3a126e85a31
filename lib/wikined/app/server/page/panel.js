// A part of the page that shows the answer to one request.

import { byId, element, note, problem } from "./elements.js";

const PATIENCE_MS = 400;
const LONGEST_WAIT_MS = 30_000;
const CHARACTERS_PER_EXTRA_MS = 20; // a long text may take longer

// Throws an error whose message is for the reader. A refusal's body is its `cause`.
export async function request(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const post = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
  const wait = LONGEST_WAIT_MS + (post.body?.length ?? 0) / CHARACTERS_PER_EXTRA_MS;
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), wait);
  let response, answer;
  try {
    response = await fetch(path, { signal: AbortSignal.any([late.signal, signal].filter(Boolean)), ...post });
    answer = await (response.ok ? response.json() : response.json().catch(() => ({})));
  } catch {
    throw new Error(late.signal.aborted
      ? `The server did not answer within ${Math.round(wait / 1000)} seconds. It may be busy; try again.`
      : "The server does not answer. Is it still running?");
  } finally {
    clearTimeout(timer);
  }
  if (response.ok) return answer;
  throw new Error(answer.detail ?? `The server answered with status ${response.status}.`, { cause: answer });
}

export class Panel {
  #question = null;
  #filling = Promise.resolve(false);
  #controller = new AbortController();

  constructor(id, activity) {
    this.body = byId(id);
    this.heading = this.body.parentElement.querySelector("h2");
    this.activity = activity;
  }

  // Show a hint, or nothing, in place of an answer.
  clear(hint) {
    this.#begin(null);
    this.#show(hint ? [note(hint)] : []);
  }

  // Say why there is nothing to ask.
  refuse(message) {
    this.#begin(null);
    this.#show([problem(message)]);
  }

  get hasFailed() {
    return this.body.querySelector(".error") !== null;
  }

  // Ask, unless the answer to this question is shown or on its way. Resolves to whether the
  // panel now shows the outcome: a slow answer never replaces a newer one.
  fill(question, makeContent) {
    const key = JSON.stringify(question);
    if (key !== this.#question) {
      if (this.hasFailed) this.clear();
      this.#filling = this.#ask(makeContent, this.#begin(key));
    }
    return this.#filling;
  }

  focus() {
    this.heading.focus({ preventScroll: true });
    this.body.parentElement.scrollIntoView({ block: "nearest" });
  }

  #begin(key) {
    this.#controller.abort();
    this.#controller = new AbortController();
    this.#question = key;
    return this.#controller.signal;
  }

  async #ask(makeContent, signal) {
    // The last answer stays for a moment, so that a quick one does not flicker.
    this.body.ariaBusy = "true";
    this.body.inert = true;
    const started = Date.now();
    const timer = setInterval(() => signal.aborted || this.#sayWorking(started), PATIENCE_MS);
    const content = await makeContent(signal).catch((error) => {
      if (!signal.aborted) this.#question = null; // asking again is another try
      return [problem(error.message)];
    });
    clearInterval(timer);
    if (!signal.aborted) this.#show(content);
    return !signal.aborted;
  }

  #sayWorking(started) {
    const seconds = Math.floor((Date.now() - started) / 1000);
    const words = `${this.activity}…`;
    this.body.replaceChildren(element("p", { className: "working" }, words, seconds ? ` ${seconds} s` : ""));
    if (byId("status").textContent !== words) byId("status").textContent = words;
  }

  #show(content) {
    this.body.replaceChildren(...content);
    this.body.ariaBusy = "false";
    this.body.inert = false;
    byId("status").textContent = "";
  }
}
