// The linked text, and the list of its entities.

import { counted, element, entityCell, foldedTable, nameButton, note, percent } from "./elements.js";

const SURE = 0.8;
const SHOWN_ENTITIES = 4;

export function linksView(text, mentions, choose) {
  const characters = Array.from(text); // offsets count code points, and JavaScript's strings do not
  const between = (start, end) => characters.slice(start, end).join("");
  const view = element("p", { className: "linked" });
  let done = 0;
  for (const mention of mentions) {
    view.append(between(done, mention.start), mark(mention));
    done = mention.end;
  }
  view.append(between(done));

  const chooseMark = (one) => choose(one.dataset.span.split(",").map(Number));
  let selectedBefore = "";
  view.onclick = ({ target }) => {
    // A drag or a double click within a mark ends in a click too, but has selected something.
    if (!target.matches("mark") || !["", selectedBefore].includes(String(getSelection()))) return;
    getSelection().empty();
    chooseMark(target);
  };
  view.onmousedown = ({ target }) => {
    selectedBefore = String(getSelection());
    // Chromium starts no selection at the first letter of an element that can take the focus.
    if (!target.matches("mark")) return;
    target.removeAttribute("tabindex");
    setTimeout(() => (target.tabIndex = 0));
  };
  view.onkeydown = (event) => {
    if (!event.target.matches("mark") || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    chooseMark(event.target);
  };
  return [view, note(summary(mentions)), ...entityList(mentions, choose)];
}

export const markAt = (span) => document.querySelector(`mark[data-span="${span}"]`);

function mark({ start, end, text, entity, confidence, type, description }) {
  const heading = entity === null ? "A name without a likely entity" : `${entity} (${percent(confidence)})`;
  const title = [heading, type, description].filter(Boolean).join("\n");
  const className = entity === null ? "unlinked" : confidence < SURE ? "unsure" : "";
  const node = element("mark", { tabIndex: 0, role: "button", className, title }, text);
  node.dataset.span = [start, end];
  return node;
}

function summary(mentions) {
  const links = mentions.filter(({ entity }) => entity !== null).length;
  const unlinked = mentions.length - links;
  return [
    links ? `${counted(links, "link")}; dashed ones are under ${percent(SURE)} sure.` : "No links found.",
    unlinked ? `${counted(unlinked, "name")} without a link, in grey.` : "",
    mentions.length ? "Choose one, or select any words." : "Select any words to see their candidates.",
  ].filter(Boolean).join(" ");
}

function entityList(mentions, choose) {
  const linked = mentions.filter(({ entity }) => entity !== null);
  // Rows of a catalogue may share a title.
  const entities = [...Map.groupBy(linked, ({ entity, entity_id }) => JSON.stringify([entity, entity_id])).values()];
  entities.sort((a, b) => b.length - a.length);
  const cellsOf = ([first, ...others]) => [
    entityCell(nameButton(first.entity, () => choose([first.start, first.end])), first),
    String(1 + others.length),
  ];
  return entities.length ? foldedTable("entities", ["Entity", "Mentions"], entities, cellsOf, SHOWN_ENTITIES) : [];
}
