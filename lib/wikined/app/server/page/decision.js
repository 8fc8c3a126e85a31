// One mention's candidates, and why the best of them beat the runner-up.

import { bar, element, entityCell, foldedTable, nameButton, named, note, percent, signed, table } from "./elements.js";
import { verdictView } from "./verdict.js";

const SHOWN_CANDIDATES = 3;
const LEAST_PULL = 0.03; // a weaker one tells the reader nothing

// `found` are the text's mentions, and `model` is what /model tells.
export function decisionView(explanation, { found, model, threshold, explore }) {
  const { candidates } = explanation.mention;
  const verdict = verdictView(explanation, found, model, threshold);
  if (!candidates.length) return verdict;
  const explorer = (kind, name) => nameButton(name, () => explore(kind, name));
  const isRow = ({ entity_id, page_id }) => model.wiki === null || (entity_id !== null && page_id === null);
  const cellsOf = (candidate) => [
    entityCell(isRow(candidate) ? named(candidate.entity) : explorer("entity", candidate.entity), candidate),
    bar(candidate.confidence),
    percent(candidate.confidence),
    percent(candidate.prior),
  ];
  return [
    ...verdict,
    ...foldedTable("candidates", ["Candidate", "", "Confidence", "Prior"], candidates, cellsOf, SHOWN_CANDIDATES),
    note(candidates.some(isRow)
      ? "A row's prior is its share of the labels with this name, or else of the rows that have the name."
      : "The prior is how often this name means the entity, whatever the context."),
    ...(explanation.features.length
      ? [...reasons(explanation), singleFeatures(explanation), ...context(explanation, explorer)]
      : [note("A correction, a label or the catalogue put it first, so the ranker has no reasons to give.")]),
  ];
}

function reasons({ mention: { candidates }, runner_up, reasons }) {
  if (runner_up === null) {
    return [element("h3", {}, candidates.length > 1 ? "The others were not ranked against it" : "It is the only candidate")];
  }
  const largest = Math.max(...reasons.map(({ advantage }) => Math.abs(advantage))) || 1;
  const lead = reasons.reduce((sum, { advantage }) => sum + advantage, 0);
  const rows = reasons
    .filter(({ advantage }) => Number(Math.abs(advantage).toFixed(2)))
    .map(({ meaning, advantage }) => [meaning, bar(advantage / largest, true), signed(advantage)]);
  const [best, second] = [candidates[0].entity, runner_up].map(named);
  const isOverruled = Number(lead.toFixed(2)) < 0;
  const sum = isOverruled
    ? `They add up to ${signed(lead)}, but something else, such as a correction or a label, overrules the ranker.`
    : `Together they make a lead of ${Math.abs(lead).toFixed(2)} in score.`;
  if (!rows.length) return [element("h3", {}, "Nothing tells ", best, " from ", second)];
  return [
    element("h3", {}, isOverruled ? [best, " against ", second] : ["Why ", best, " beat ", second]),
    table("reasons", ["Evidence", "", "Advantage"], rows),
    note(`A minus speaks for the runner-up. ${sum}`),
  ];
}

function context({ mention, runner_up, entities, words }, explorer) {
  const list = (kind, pulls) => element("ul", { className: "pulls" }, pulls
    .filter(({ pull }) => pull >= LEAST_PULL)
    .map(({ name, pull }) => element("li", {}, explorer(kind, name), ` ${signed(pull)}`)));
  const lists = [list("entity", entities), list("word", words)].filter((made) => made.children.length);
  if (!lists.length) return [];
  const best = named(mention.candidates[0].entity);
  const measure = runner_up === null ? ["how near it is to ", best] : ["how much nearer it is to ", best, " than to the other candidates"];
  return [
    element("h3", {}, "Context that speaks for it"),
    ...lists,
    note("The number of an entity or word is ", measure, ", by the cosine of their vectors. Common words count for less."),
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
