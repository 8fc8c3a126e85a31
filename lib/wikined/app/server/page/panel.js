// A part of the page that shows the answer to one request.

import { byId, element, note } from "./elements.js";

const PATIENCE_MS = 400;

export async function request(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const post = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
  const response = await fetch(path, { signal, ...post }).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered with status ${response.status}.`);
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

  clearError() {
    if (this.body.querySelector(".error")) this.clear();
  }

  // Ask, unless the answer to this question is shown or on its way. Resolves to whether the
  // panel now shows the outcome: a slow answer never replaces a newer one.
  fill(question, makeContent) {
    const key = JSON.stringify(question);
    if (key !== this.#question) {
      this.clearError();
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
      return [element("p", { className: "error", role: "alert" }, error.message)];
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
