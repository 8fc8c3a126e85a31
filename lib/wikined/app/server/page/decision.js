// One mention's candidates, and why the best of them beat the runner-up.

import { bar, element, entityCell, foldedTable, nameButton, note, percent, signed, table, typeTag } from "./elements.js";

const SHOWN_CANDIDATES = 3;

export function decisionView(explanation, threshold, explore) {
  const { mention, words, entities } = explanation;
  if (!mention.candidates.length) return [note(`The model knows no entity called “${mention.text}”.`)];
  const explorer = (kind, name) => nameButton(name, () => explore(kind, name));
  const candidate = (one) => [
    entityCell(explorer("entity", one.entity), one),
    bar(one.confidence),
    percent(one.confidence),
    percent(one.prior),
  ];
  const pulls = (kind, list) =>
    list.map(({ name, pull }) => element("li", {}, explorer(kind, name), ` ${signed(pull)}`));
  const context = [...pulls("entity", entities), ...pulls("word", words)];
  return [
    ...verdict(explanation, threshold),
    ...foldedTable("candidates", ["Candidate", "", "Confidence", "Prior"], mention.candidates, candidate, SHOWN_CANDIDATES),
    note("The prior is how often this name means the entity, whatever the context."),
    ...reasons(explanation),
    singleFeatures(explanation),
    element("h3", {}, "Context that pulled towards it"),
    context.length ? element("ul", { className: "pulls" }, context) : note("None."),
  ];
}

function verdict({ mention, read_as }, threshold) {
  const { text, entity, confidence, type, description, candidates } = mention;
  // "35%, and 35% was needed" would not tell why a link was refused.
  const places = [0, 1, 2, 3].find((n) => percent(confidence, n) !== percent(threshold, n)) ?? 0;
  const [has, needed] = [percent(confidence, places), percent(threshold, places)];
  const outcome = entity === null
    ? `Not linked: the best candidate, ${candidates[0].entity}, has a confidence of ${has}, and ${needed} was needed.`
    : `Linked with a confidence of ${has}; ${needed} was needed.`;
  return [
    element("p", { className: "verdict" }, element("q", { dir: "auto" }, text), " → ",
      element("strong", { dir: "auto" }, entity ?? "no likely entity"), typeTag(type), outsideLinks(mention)),
    description ? element("p", { className: "description", dir: "auto" }, description) : "",
    element("p", { className: "outcome" }, outcome, read_as && read_as !== text ? ` It was read as “${read_as}”.` : ""),
  ];
}

function outsideLinks({ url, wikidata_id }) {
  const link = (href, text) => element("a", { href, target: "_blank", rel: "noreferrer" }, text);
  return [
    // The address comes from a dump or a catalogue, and must not be one that runs a script.
    /^https?:\/\//i.test(url) ? link(url, "Open its page") : "",
    wikidata_id ? link(`https://www.wikidata.org/wiki/${encodeURIComponent(wikidata_id)}`, wikidata_id) : "",
  ];
}

function reasons({ mention, runner_up, reasons }) {
  if (runner_up === null) return [element("h3", {}, "It is the only candidate")];
  const largest = Math.max(...reasons.map(({ advantage }) => Math.abs(advantage))) || 1;
  const lead = reasons.reduce((sum, { advantage }) => sum + advantage, 0);
  const rows = reasons
    .filter(({ advantage }) => Number(Math.abs(advantage).toFixed(2)))
    .map(({ meaning, advantage }) => [meaning, bar(advantage / largest, true), signed(advantage)]);
  const name = (title) => element("bdi", {}, title);
  return [
    element("h3", {}, "Why ", name(mention.candidates[0].entity), " beat ", name(runner_up)),
    rows.length ? table("reasons", ["Evidence", "", "Advantage"], rows) : note("Nothing tells them apart."),
    note(`A minus speaks for the runner-up. Together they make a lead of ${lead.toFixed(2)} in score.`),
  ];
}

function singleFeatures({ features, runner_up }) {
  const hasRival = runner_up !== null;
  const amount = (feature) => (hasRival ? feature.advantage : feature.added);
  const shown = (value) => (value === null ? "missing" : String(Number(value.toPrecision(3))));
  const rows = features
    .toSorted((a, b) => Math.abs(amount(b)) - Math.abs(amount(a)))
    .map((one) => [
      element("div", {}, element("code", {}, one.feature), element("small", {}, one.meaning)),
      element("div", {}, shown(one.value), hasRival ? element("small", {}, `against ${shown(one.runner_up_value)}`) : ""),
      signed(amount(one)),
    ]);
  return element("details", {},
    element("summary", {}, `All ${features.length} single features`),
    table("features", ["Feature", "Value", hasRival ? "Advantage" : "Added"], rows));
}
