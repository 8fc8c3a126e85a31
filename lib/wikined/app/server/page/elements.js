// From the API's answers to elements. Strings only ever become text nodes, so markup stays text.

const SHOWN_CANDIDATES = 5;
const SHOWN_FEATURES = 8;
const SURE = 0.8;

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) node.append(child);
  return node;
}

export const note = (text) => element("p", { className: "note" }, text);

const percent = (share) => `${Math.round(100 * share)}%`;
const signed = (number) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(2);
const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

function bar(share) {
  const fill = element("span", { className: share < 0 ? "against" : "" });
  fill.style.width = percent(Math.min(1, Math.abs(share)));
  return element("span", { className: "bar" }, fill);
}

function table(className, headings, rows) {
  const line = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody", {}, rows.map((cells) => line("td", cells)));
  return element("table", { className }, element("thead", {}, line("th", headings)), body);
}

function foldedTable(className, headings, rows, shown) {
  const first = table(className, headings, rows.slice(0, shown));
  if (rows.length <= shown) return [first];
  const unfold = () => {
    first.replaceWith(table(className, headings, rows));
    more.remove();
  };
  const more = element("button", { className: "name more", onclick: unfold }, `Show all ${rows.length}`);
  return [first, more];
}

function explorer(kind, name, explore, description) {
  const onclick = () => explore(kind, name);
  const title = description ?? "Show its neighbors";
  return element("button", { className: "name", title, onclick }, name);
}

function outsideLinks({ url, wikidata_id }) {
  const link = (href, text) => element("a", { href, target: "_blank", rel: "noreferrer" }, text);
  return [
    // The address comes from the dump, and must not be one that runs a script.
    /^https?:\/\//.test(url) ? link(url, "Open its page") : "",
    wikidata_id ? link(`https://www.wikidata.org/wiki/${wikidata_id}`, wikidata_id) : "",
  ];
}

const typeTag = (type) => (type ? element("span", { className: "type" }, type) : "");

export function linkedText(text, mentions, choose) {
  const characters = Array.from(text); // offsets count code points, and JavaScript's strings do not
  const between = (start, end) => characters.slice(start, end).join("");
  const view = element("p", { className: "linked", dir: "auto" });
  let done = 0;
  for (const mention of mentions) {
    const mark = element("mark", { tabIndex: 0, role: "button" }, between(mention.start, mention.end));
    const heading = `${mention.entity} (${percent(mention.confidence)})`;
    mark.title = [heading, mention.type, mention.description].filter(Boolean).join("\n");
    mark.classList.toggle("unsure", mention.confidence < SURE);
    mark.onclick = () => choose([mention.start, mention.end], mark);
    mark.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      mark.click();
    };
    view.append(between(done, mention.start), mark);
    done = mention.end;
  }
  view.append(between(done));
  view.onmouseup = () => {
    const span = selectedSpan(view);
    if (span) choose(span);
  };
  const summary = mentions.length
    ? `${counted(mentions.length, "link")}; dashed ones are under ${percent(SURE)} sure. Click one, or select`
    : "No links found. Select";
  return [view, note(`${summary} any words to see their candidates.`)];
}

function selectedSpan(view) {
  const words = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  if (!words?.toString().trim() || !view.contains(words.commonAncestorContainer)) return null;
  const before = new Range();
  before.setStart(view, 0);
  before.setEnd(words.startContainer, words.startOffset);
  const end = Array.from(`${before}${words}`.trimEnd()).length;
  return [end - Array.from(words.toString().trim()).length, end];
}

export function decision({ mention, score, baseline, features, words, entities }, explore) {
  if (!mention.candidates.length) {
    return [element("h2", {}, "Decision"), note(`The model knows no entity called “${mention.text}”.`)];
  }
  const candidates = mention.candidates.map(({ entity, confidence, prior, type, description }) => [
    element("span", {}, explorer("entity", entity, explore, description), typeTag(type)),
    bar(confidence),
    percent(confidence),
    percent(prior),
  ]);
  const strongest = features.toSorted((a, b) => Math.abs(b.added) - Math.abs(a.added));
  const reasons = strongest.map(({ feature, value, added }) => [
    feature.replaceAll("_", " "),
    bar(added / (Math.abs(strongest[0].added) || 1)),
    signed(added),
    value === null ? "missing" : String(Number(value.toPrecision(3))),
  ]);
  const pulls = (kind, list) =>
    list.map(({ name, pull }) => element("li", {}, explorer(kind, name, explore), ` ${signed(pull)}`));
  const context = [...pulls("entity", entities), ...pulls("word", words)];
  return [
    element("h2", {}, "Decision"),
    element("p", { className: "verdict" }, element("q", {}, mention.text), " → ",
      element("strong", {}, mention.entity ?? "no likely entity"), typeTag(mention.type), outsideLinks(mention)),
    mention.description ? element("p", { className: "description", dir: "auto" }, mention.description) : "",
    ...foldedTable("candidates", ["Candidate", "", "Confidence", "Prior"], candidates, SHOWN_CANDIDATES),
    element("h3", {}, "Why the best candidate won"),
    ...foldedTable("features", ["Feature", "", "Added", "Value"], reasons, SHOWN_FEATURES),
    note(`All features together take its score from ${signed(baseline)} to ${signed(score)}.`),
    element("h3", {}, "Context that pulled towards it"),
    context.length ? element("ul", { className: "pulls" }, context) : note("None."),
  ];
}

export function neighbors({ entities, words }, explore) {
  const list = (kind, heading, found) =>
    table(kind, [heading, ""], found.map(({ name, similarity }) => [
      explorer(kind, name, explore),
      similarity.toFixed(2),
    ]));
  return [list("entity", "Nearest entities", entities), list("word", "Nearest words", words)];
}
