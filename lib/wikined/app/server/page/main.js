// What happens on each action: one request, whose answer fills one panel.

import * as views from "./views.js";

const byId = (id) => document.getElementById(id);
const pending = new Map();

async function request(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const post = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
  const response = await fetch(path, { signal, ...post }).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered with status ${response.status}.`);
}

// A new action cancels the panel's last one, so that a slow answer never replaces a newer one.
async function fill(id, makeContent) {
  const panel = byId(id);
  pending.get(id)?.abort();
  pending.set(id, new AbortController());
  const { signal } = pending.get(id);
  panel.ariaBusy = "true";
  const content = await makeContent(signal).catch((error) => [
    views.element("p", { className: "error", role: "alert" }, error.message),
  ]);
  if (signal.aborted) return false;
  panel.replaceChildren(...content);
  panel.ariaBusy = "false";
  return true;
}

function clearDecision() {
  const hint = views.note("Click a link to see its candidates and why the best one won.");
  fill("decision", async () => [views.element("h2", {}, "Decision"), hint]);
}

function link() {
  const text = byId("text").value.toWellFormed();
  const threshold = byId("threshold").value ? Number(byId("threshold").value) : null;
  const asked = { text, mentions: byId("mentions").value };
  clearDecision();
  fill("links", async (signal) => {
    const { mentions } = await request("link", { ...asked, threshold }, signal);
    return views.linkedText(text, mentions, (span, mark) => explain(asked, span, mark));
  });
}

async function explain(asked, span, mark) {
  document.querySelector("mark.chosen")?.classList.remove("chosen");
  mark?.classList.add("chosen");
  const shown = await fill("decision", async (signal) =>
    views.decision(await request("explain", { ...asked, span }, signal), explore),
  );
  if (shown) byId("decision").firstChild.scrollIntoView({ block: "nearest" });
}

async function explore(kind, name) {
  byId("kind").value = kind;
  byId("query").value = name;
  const path = `neighbors?${new URLSearchParams({ [kind]: name, count: 8 })}`;
  const shown = await fill("neighbors", async (signal) =>
    views.neighbors(await request(path, null, signal), explore),
  );
  if (shown) byId("neighbors").scrollIntoView({ block: "nearest" });
}

byId("link-form").onsubmit = (event) => {
  event.preventDefault();
  link();
};
byId("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) link();
};
byId("text").oninput = (event) => {
  if (event.inputType === "insertFromPaste") link();
};
byId("mentions").onchange = link;
byId("threshold").onchange = link;
byId("neighbor-form").onsubmit = (event) => {
  event.preventDefault();
  explore(byId("kind").value, byId("query").value.trim());
};
clearDecision();
