import { h } from "../../static/dom.js";
import { pips, toggle } from "../../static/parts.js";

export const SYMBOLS = "●▲■◆★✚✱"; // one for each die, for those who cannot tell the colors apart
const NUMBERS = [1, 2, 3, 4, 5, 6];

const tinted = (color, ...classes) => ({ class: [!color.tint && "wild", ...classes], style: { "--tint": color.tint } });

export function dieButton(board, die, isChosen, onclick, props) {
  const color = board.colors[die.color];
  return toggle([h("span.face", tinted(color), pips(die.number)), h("span.name", {}, `${SYMBOLS[die.color]} ${color.name}`)],
    isChosen, onclick, { class: ["die"], "aria-label": `${color.name} ${die.number}`, ...props });
}

export function bagOf(board, bag) {
  const names = bag.map((color) => board.colors[color].name).join(", ");
  return h("div.bag", { role: "img", "aria-label": `Still in the bag: ${names}` },
    h("span.name", {}, "In the bag"),
    h("div", {}, bag.map((color) =>
      h("span.chip", { ...tinted(board.colors[color]), title: board.colors[color].name }, SYMBOLS[color]))));
}

export function colorRow(board, label, isOn, isOffered, onclick) {
  return h("div.choices", { role: "group", "aria-label": label }, board.colors.map((color, index) =>
    toggle([SYMBOLS[index], h("small", {}, color.name)], isOn(index), () => onclick(index),
      { ...tinted(color, "swatch"), disabled: !isOffered(index), "aria-label": color.name })));
}

// A color and a number, in either order, make a die. `picking` holds whichever came first.
export function diePicker(board, picking, isOffered, pick) {
  return h("div.picker", {},
    colorRow(board, "Color of the die", (color) => color === picking.color, isOffered, (color) => pick({ color })),
    h("div.choices", { role: "group", "aria-label": "Number on the die" }, NUMBERS.map((number) =>
      toggle(number, number === picking.number, () => pick({ number })))));
}
