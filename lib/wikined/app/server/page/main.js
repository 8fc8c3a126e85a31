// The page's state, and what each action does to it. The state lives in the browser's history, so
// Back, Forward and a reload all go through `render`, as an action does.

import { decisionView } from "./decision.js";
import { byId, percent } from "./elements.js";
import { linksView, markAt } from "./links.js";
import { neighborsView, suggestionsView, trailView } from "./neighbors.js";
import { Panel, request } from "./panel.js";
import { spanInField, watchSelection } from "./selection.js";

const START = {
  asked: null, // the text and the options that were linked
  span: null, // the words whose decision is shown
  trail: [], // the entities and words whose neighbors were shown, the latest one last
  tried: null, // the trail that will replace it, once its last step has got an answer
  isExploring: false, // on a narrow screen, the decision then makes way for the neighbors
};
const LONGEST_TRAIL = 12;
const ROOM_FOR_HANDLES = 32; // pixels under a touch selection

const field = byId("text");
const links = new Panel("links", "Linking");
const decision = new Panel("decision", "Explaining");
const neighbors = new Panel("neighbors", "Searching");
let state = history.state ?? START;
let found = null; // the mentions of `state.asked`, once they have come

const typed = () => field.value.toWellFormed();
const isLinked = () => state.asked?.text === typed();

function go(change) {
  const next = { ...state, ...change };
  if (JSON.stringify(next) !== JSON.stringify(state)) history.pushState(next, "");
  state = next;
  return render();
}

// Returns, for each panel that has a question, a promise of whether it shows the outcome.
function render() {
  return { ...renderText(), neighbors: renderNeighbors() };
}

function renderText() {
  const { asked } = state;
  const span = isLinked() ? state.span : null;
  document.body.classList.toggle("deciding", span !== null && !state.isExploring);
  byId("close").hidden = span === null;
  const shown = {};
  if (isLinked()) {
    shown.links = links.fill(asked, async (signal) => {
      found = null;
      found = (await request("link", { ...asked, unlinked: true, max_candidates: 0 }, signal)).mentions;
      return linksView(asked.text, found, choose);
    });
    shown.links.then(highlightChosen);
  } else {
    links.clear(asked ? "The text has changed. Press Link to see its links." : "The linked text will appear here.");
  }
  if (span) {
    shown.decision = decision.fill([asked, span], async (signal) => {
      const [explanation, model] = await Promise.all([
        request("explain", { ...asked, span }, signal),
        request("model", null, signal),
        shown.links,
      ]);
      if (!found) throw new Error("The text's links are needed first. Press Link to try again.");
      decision.body.parentElement.scrollTop = 0;
      return decisionView(explanation, { found, model, threshold: asked.threshold ?? model.threshold, explore });
    });
  } else {
    decision.clear("Choose a link to see its candidates and why the best one won.");
  }
  return shown;
}

function highlightChosen() {
  document.querySelector("mark.chosen")?.classList.remove("chosen");
  markAt(state.span)?.classList.add("chosen");
}

async function renderNeighbors() {
  const { trail, tried } = state;
  renderTrail();
  const step = (tried ?? trail).at(-1);
  if (!step) return neighbors.clear();
  const isShown = await neighbors.fill(step, (signal) => neighborsOf(step, signal));
  if (isShown && tried && tried === state.tried && !neighbors.hasFailed) {
    state = { ...state, trail: tried, tried: null };
    history.replaceState(state, "");
    renderTrail();
  }
  return isShown;
}

function renderTrail() {
  const { trail, tried } = state;
  byId("trail").replaceChildren(...trailView(trail, !tried, (place) => follow(trail.slice(0, place + 1))));
}

async function neighborsOf({ kind, name }, signal) {
  [byId("kind").value, byId("query").value] = [kind, name];
  if (!name) throw new Error("Type a title or a word first.");
  try {
    return neighborsView(await request(`neighbors?${new URLSearchParams({ [kind]: name, count: 8 })}`, null, signal), explore);
  } catch (error) {
    if (!error.cause?.suggestions?.length) throw error;
    return suggestionsView(name, error.cause.suggestions, explore);
  }
}

function askedNow() {
  const threshold = byId("threshold").value ? Number(byId("threshold").value) : null;
  return { text: typed(), mentions: byId("mentions").value, threshold };
}

// A try that failed is given up with the next action, and its error goes with it.
const stillTried = () => (neighbors.hasFailed ? null : state.tried);

function link() {
  const asked = typed().trim() ? askedNow() : null;
  return go({ asked, span: isLinked() ? state.span : null, tried: stillTried() }).links;
}

function submitText() {
  const shown = link();
  if (state.asked) return focusWhen(shown, links);
  links.refuse("There is no text to link. Paste or type one first.");
  field.focus();
}

// Focus follows an action, unless the reader has put it somewhere else while waiting.
async function focusWhen(shown, panel) {
  const before = document.activeElement;
  const moves = (await shown) && [before, document.body].includes(document.activeElement);
  if (moves) panel.focus();
  return moves;
}

function decide(span) {
  return go({ asked: askedNow(), span, tried: stillTried(), isExploring: false }).decision;
}

async function choose(span) {
  if (await focusWhen(decide(span), decision)) markAt(span)?.scrollIntoView({ block: "nearest" });
}

// Focus stays here, or the selection could not be adjusted. The sheet must not cover it either.
async function decideOnSelection(span) {
  const sheet = decision.body.parentElement;
  if (!(await decide(span)) || getSelection().isCollapsed || getComputedStyle(sheet).position !== "fixed") return;
  const covered = getSelection().getRangeAt(0).getBoundingClientRect().bottom - sheet.getBoundingClientRect().top;
  scrollBy(0, Math.max(covered + ROOM_FOR_HANDLES, 0));
}

function closeDecision() {
  const mark = markAt(state.span);
  go({ span: null });
  if (mark) mark.focus();
  else links.focus();
}

function follow(trail) {
  const tried = JSON.stringify(trail) === JSON.stringify(state.trail) ? null : trail;
  focusWhen(go({ tried, isExploring: true }).neighbors, neighbors);
}

function explore(kind, name) {
  const { trail } = state;
  const isCurrent = trail.at(-1)?.kind === kind && trail.at(-1).name === name;
  follow(isCurrent ? trail : [...trail, { kind, name }].slice(-LONGEST_TRAIL));
}

function showOptions() {
  byId("mentions").value = state.asked?.mentions ?? "all";
  byId("threshold").value = state.asked?.threshold ?? "";
}

// What was typed outlives a reload too. Storage may be full or turned off, and then it does not.
function keepDraft() {
  try {
    sessionStorage.removeItem("draft");
    sessionStorage.setItem("draft", field.value);
  } catch {}
}

function keptDraft() {
  try {
    return sessionStorage.getItem("draft");
  } catch {
    return null;
  }
}

function offerSelection() {
  const { selectionStart, selectionEnd } = field;
  byId("explain-selection").disabled = selectionStart === selectionEnd || !spanInField(field);
}

byId("link-form").onsubmit = (event) => {
  event.preventDefault();
  submitText();
};
field.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submitText();
};
field.oninput = (event) => {
  keepDraft();
  offerSelection();
  if (event.inputType === "insertFromPaste") link();
  else renderText();
};
byId("mentions").onchange = link;
byId("threshold").onchange = link;
byId("explain-selection").onclick = () => choose(spanInField(field));
byId("close").onclick = closeDecision;
byId("neighbor-form").onsubmit = (event) => {
  event.preventDefault();
  explore(byId("kind").value, byId("query").value.trim());
};
document.addEventListener("selectionchange", offerSelection);
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !byId("close").hidden) closeDecision();
});
addEventListener("popstate", () => {
  const hasDraft = field.value && !isLinked();
  state = history.state ?? START;
  if (state.asked && !hasDraft) field.value = state.asked.text;
  keepDraft();
  showOptions();
  render();
});
watchSelection(decideOnSelection);

field.value = keptDraft() ?? state.asked?.text ?? "";
showOptions();
render();
request("model").then(({ threshold, wiki }) => {
  byId("exploring").hidden = wiki === null; // a catalogue's rows have no vectors
  byId("threshold").options[0].text = `default, ${percent(threshold, 2)}`;
}, () => {});
