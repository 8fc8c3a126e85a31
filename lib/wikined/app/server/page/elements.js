// The pieces that the views share. Strings only ever become text nodes, so markup stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) node.append(child);
  return node;
}

export const note = (...content) => element("p", { className: "note" }, ...content);
export const problem = (...content) => element("p", { className: "error", role: "alert" }, ...content);
// A name within a sentence keeps its own direction, and leaves the sentence's alone.
export const named = (name) => element("bdi", {}, name);
export const quoted = (words) => element("span", {}, "“", named(words), "”");
export const idTag = (id) => (id ? element("code", { className: "id", dir: "auto" }, id) : "");
export const typeTag = (type) => (type ? element("span", { className: "type" }, type) : "");
export const percent = (share, places = 0) => `${Number((100 * share).toFixed(places))}%`;
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export function signed(number) {
  const size = Math.abs(number).toFixed(2);
  return Number(size) ? (number < 0 ? "−" : "+") + size : size;
}

export const nameButton = (name, onclick) =>
  element("button", { className: "name", dir: "auto", onclick }, name);

// An entity's button, with its type, id and description. A tooltip would be out of a finger's reach.
export function entityCell(button, { type, entity_id, description }) {
  const sentence = description ? element("small", { dir: "auto", title: description }, description) : "";
  return element("div", {}, button, typeTag(type), idTag(entity_id), sentence);
}

// A share from 0 to 1, drawn from the left. With `twoSided`, one from -1 to 1, from the middle.
export function bar(share, twoSided = false) {
  const fill = element("span", { className: share < 0 ? "against" : "" });
  const width = Math.min(1, Math.abs(share)) / (twoSided ? 2 : 1);
  fill.style.width = percent(width);
  if (twoSided) fill.style.marginLeft = percent(share < 0 ? 0.5 - width : 0.5);
  return element("span", { className: "bar" }, fill);
}

const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));

export function table(className, headings, rows) {
  const body = element("tbody", {}, rows.map((cells) => row("td", cells)));
  return element("table", { className }, element("thead", {}, row("th", headings)), body);
}

// The first `shown` items, and a button for the rest.
export function foldedTable(className, headings, items, cellsOf, shown) {
  const view = table(className, headings, items.slice(0, shown).map(cellsOf));
  if (items.length <= shown) return [view];
  const more = nameButton(`Show all ${items.length.toLocaleString()}`, () => {
    for (const item of items.slice(shown)) view.tBodies[0].append(row("td", cellsOf(item)));
    more.remove();
    const firstAdded = view.tBodies[0].rows[shown];
    (firstAdded.querySelector("button") ?? Object.assign(firstAdded, { tabIndex: -1 })).focus();
  });
  more.classList.add("more");
  return [view, more];
}
