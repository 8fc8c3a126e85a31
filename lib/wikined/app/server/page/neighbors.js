// The nearest entities and words, and the trail that led to them.

import { element, nameButton, table } from "./elements.js";

export function neighborsView({ entities, words }, explore) {
  const list = (kind, heading, found) =>
    table(kind, [heading, ""], found.map(({ name, similarity }) => [
      nameButton(name, () => explore(kind, name)),
      similarity.toFixed(2),
    ]));
  return [list("entity", "Nearest entities", entities), list("word", "Nearest words", words)];
}

export function trailView(trail, goBackTo) {
  if (trail.length < 2) return [];
  const earlier = trail.slice(0, -1).flatMap(({ name }, place) => [nameButton(name, () => goBackTo(place)), " › "]);
  return [...earlier, element("bdi", { ariaCurrent: "true" }, trail.at(-1).name)];
}
