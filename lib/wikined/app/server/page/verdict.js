// What became of the chosen words, and how they were read.

import { element, idTag, named, percent, quoted, typeTag } from "./elements.js";

// The server explains any words as if they were a name. Only `found` tells whether they are one.
export function verdictView(explanation, found, model, threshold) {
  const { mention } = explanation;
  const { start, end, text, entity, type, entity_id, description } = mention;
  const isFound = found.some((other) => other.start === start && other.end === end);
  const outcome = isFound
    ? outcomeOfName(mention, threshold)
    : [notFound(mention, found), outcomeIfName(mention, threshold)].flat();
  const result = isFound
    ? [" → ", element("strong", { dir: "auto" }, entity ?? "no likely entity"), typeTag(type), idTag(entity_id), ...outsideLinks(mention)]
    : [" was not found as a name"];
  return [
    element("p", { className: "verdict" }, element("q", { dir: "auto" }, text), result),
    isFound && description ? element("p", { className: "description", dir: "auto" }, description) : "",
    element("p", { className: "outcome" }, outcome, reading(explanation, model)),
  ];
}

function outcomeOfName({ entity, confidence, candidates }, threshold) {
  if (!candidates.length) return ["Not linked."];
  const [has, needed] = toldApart(confidence, threshold);
  return entity === null
    ? ["Not linked: the best candidate, ", named(candidates[0].entity), `, has a confidence of ${has}, and ${needed} was needed.`]
    : [`Linked with a confidence of ${has}; ${needed} was needed.`];
}

function notFound({ start, end }, found) {
  const around = found.find((other) => other.start <= start && end <= other.end);
  return around ? ["It is part of ", quoted(around.text), ", and has no link of its own."] : ["So it is not linked."];
}

function outcomeIfName({ entity, confidence, candidates }, threshold) {
  if (!candidates.length) return [];
  const [has, needed] = toldApart(confidence, threshold);
  const best = named(candidates[0].entity);
  return entity === null
    ? [" As a name it would have no link either: the best candidate, ", best, `, has a confidence of ${has}, and ${needed} is needed.`]
    : [" As a name it would link to ", element("strong", {}, best), `, with a confidence of ${has}.`];
}

// "35%, and 35% was needed" would not tell why a link was refused.
function toldApart(confidence, threshold) {
  const places = [0, 1, 2, 3].find((n) => percent(confidence, n) !== percent(threshold, n)) ?? 0;
  return [percent(confidence, places), percent(threshold, places)];
}

function reading({ mention: { text, candidates }, read_as }, model) {
  const isReadOtherwise = read_as !== null && read_as !== text;
  if (candidates.length) return isReadOtherwise ? [" It was read as ", quoted(read_as), "."] : [];
  const ending = model.corrections ? ", or the server's corrections rule them out." : ".";
  return isReadOtherwise
    ? [" It was read as short for ", quoted(read_as), ", and the model has no candidates for that name", ending]
    : [" The model has no candidates for ", quoted(text), ending];
}

function outsideLinks({ url, wikidata_id }) {
  const link = (href, text) => element("a", { href, target: "_blank", rel: "noreferrer" }, text);
  return [
    // The address comes from a dump or a catalogue, and must not be one that runs a script.
    /^https?:\/\//i.test(url) ? link(url, "Open its page") : "",
    wikidata_id ? link(`https://www.wikidata.org/wiki/${encodeURIComponent(wikidata_id)}`, wikidata_id) : "",
  ];
}
