// A die, large or small, and the five animals.

import { h } from "../../static/dom.js";

// Each is drawn in a square of 40. Eyes and other inner shapes are cut out of the outline.
const ANIMALS = {
  fish: "M3 20Q9 11 18 11L22 7 24 13Q27 15 29 18L37 11Q34 20 37 29L29 22Q27 25 24 27L22 32 18 29Q9 29 3 20ZM9 18.5a1.7 1.7 0 1 0 3.4 0a1.7 1.7 0 1 0-3.4 0Z",
  hedgehog: "M2 26L10 20 9 14 14 16 14 9 19 13 22 7 25 13 31 9 31 15 37 15 34 20 39 23 35 26 36 29 30 29 30 33 27 33 26 30 17 30 16 33 13 33 13 29Q6 29 2 26ZM9.5 24a1.4 1.4 0 1 0 2.8 0a1.4 1.4 0 1 0-2.8 0Z",
  raven: "M2 12L10 8Q13 4 17 7Q20 9 20 13Q28 15 32 24L39 31 34 32 26 27 23 28 24 34 26 34 26 36 20 36 22 34 21 28 19 28 18 34 19 36 13 36 16 34 17 27Q10 23 10 14ZM12.3 10.5a1.4 1.4 0 1 0 2.8 0a1.4 1.4 0 1 0-2.8 0Z",
  wolf: "M7 3L16 11H24L33 3 34 16 37 23 28 28 23 37H17L12 28 3 23 6 16ZM11 17L13 21 17 21.5ZM29 17L27 21 23 21.5ZM17.5 30L20 33.5 22.5 30Z",
  bear: "M7.5 16A5.5 5.5 0 1 1 15 9Q20 7.5 25 9A5.5 5.5 0 1 1 32.5 16Q35 21 33 27Q30 35 20 35Q10 35 7 27Q5 21 7.5 16ZM12.5 18.5a1.7 1.7 0 1 0 3.4 0a1.7 1.7 0 1 0-3.4 0ZM24.1 18.5a1.7 1.7 0 1 0 3.4 0a1.7 1.7 0 1 0-3.4 0ZM14.5 27a5.5 5 0 1 0 11 0a5.5 5 0 1 0-11 0ZM17.3 25L20 28.5 22.7 25Z",
};

export const animalIcon = (name) =>
  h("svg.animal", { viewBox: "0 0 40 40", "aria-hidden": true }, h("path", { d: ANIMALS[name], "fill-rule": "evenodd" }));

export function nameOf({ colors, kinds }, kind) {
  const { color, face } = kinds[kind];
  return `${colors[color].name} ${face === "animal" ? colors[color].animal : face}`;
}

export function faceOf(backdrop, kind) {
  const { color, face } = backdrop.kinds[kind];
  const { name, animal } = backdrop.colors[color];
  return h("span.cube", { class: [name] }, face === "animal" ? animalIcon(animal) : face);
}

export const namesOf = (backdrop, kinds) => kinds.map((kind) => nameOf(backdrop, kind)).join(", ") || "nothing";

export const smallDice = (backdrop, kinds) => (kinds.length === 0 ? "nothing"
  : h("span.small-dice", { role: "img", "aria-label": namesOf(backdrop, kinds) }, kinds.map((kind) => faceOf(backdrop, kind))));
