// The nearest entities and words, and the trail that led to them.

import { element, nameButton, named, note, problem, quoted, table } from "./elements.js";

export function neighborsView({ entities, words }, explore) {
  const list = (kind, heading, found) =>
    table(kind, [heading, ""], found.map(({ name, similarity }) => [
      nameButton(name, () => explore(kind, name)),
      similarity.toFixed(2),
    ]));
  return [list("entity", "Nearest entities", entities), list("word", "Nearest words", words),
    note("Each number is the cosine of two vectors: 1 is the same direction, and 0 is unrelated.")];
}

export function suggestionsView(title, suggestions, explore) {
  const choices = suggestions.flatMap((name, place) => [place ? " or " : "", nameButton(name, () => explore("entity", name))]);
  return [problem("No entity has the title ", quoted(title), ". Did you mean ", choices, "?")];
}

// While another step is being tried, or has failed, the last one can be gone back to as well.
export function trailView(trail, isAtEnd, goBackTo) {
  if (isAtEnd && trail.length < 2) return [];
  const steps = trail.map(({ name }, place) => isAtEnd && place === trail.length - 1
    ? Object.assign(named(name), { ariaCurrent: "true" })
    : nameButton(name, () => goBackTo(place)));
  return steps.flatMap((step, place) => (place ? [" › ", step] : [step]));
}
