// The map: shapes that stretch to fill their room, with a button on each state.

import { h } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TAP_WORDS = { write: "can be written", first: "can take the first copy", cross: "can be crossed out" };

// `taps` lights states up, a `hint` shades them and marks its turn, and `inspected` shows one's neighbors.
export function mapOf(board, sheet, { taps, hint, pending, inspected, ontap, oninspect } = {}) {
  const states = board.states.map((state, index) => {
    const mark = pending?.state === index ? pending : sheet[index];
    const isLit = !!taps?.states.includes(index);
    const price = hint?.costs[index];
    const advised = hint?.sheet[index].marked && hint.sheet[index];
    const classes = [
      mark.entry ? "filled" : mark.fits.length === 0 && "dead",
      hint ? advised && "advised" : mark.marked && "marked",
      isLit && `lit tap-${taps.kind}`,
      price && `priced ${price.grade || "best"}`,
      !board.is_drawn && index === inspected && "examined",
      !board.is_drawn && board.states[inspected]?.neighbors.includes(index) && "neighbor",
    ];
    const events = {
      onclick: () => (ontap ?? oninspect)?.(index),
      onpointerenter: (event) => event.pointerType === "mouse" && oninspect?.(index),
    };
    return { ...state, index, mark, isLit, price, advised, classes, events, color: board.colors[state.region] };
  });
  const shape = (state) => h("path.land", {
    class: state.classes, d: state.path, style: { "--tint": state.color.tint }, ...state.events,
  });
  const outlined = (name, test) =>
    h("path", { class: [name], d: states.filter(test).map((state) => state.path).join("") });
  const hasLit = states.some((state) => state.isLit);
  return h("div.map", {
    class: [hint && "hinted", hasLit && "has-lit", !board.is_drawn && "tiled"],
    style: { "--columns": board.span[0], "--lines": board.span[1] },
    role: "group",
    "aria-label": "Map. Arrow keys move between states.",
    onkeydown: moveFocus,
    onpointerleave: (event) => event.pointerType === "mouse" && oninspect?.(null),
  },
    h("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
      states.map(shape),
      h("pattern", { id: "stripes", width: 1.5, height: 1, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
        h("rect", { width: 0.45, height: 1, opacity: 0.22 })),
      outlined("stripes", (state) => state.classes.includes("dead")),
      h("path.borders", { d: board.borders }),
      outlined("lit-outline", (state) => state.isLit),
      outlined("advised-halo", (state) => state.advised),
      outlined("marked-outline", (state) => (hint ? state.advised : state.mark.marked))),
    [...states].sort((a, b) => a.box[1] - b.box[1] || a.box[0] - b.box[0]).map((state) => h("button.state", {
      type: "button",
      class: state.classes,
      style: Object.fromEntries(["left", "top", "width", "height"].map((side, at) => [side, `${state.box[at]}%`])),
      tabindex: (hasLit ? state.isLit : state.index === 0) ? 0 : -1,
      "data-state": state.code,
      "aria-label": [
        describe(board, state.index, state.mark),
        state.isLit && TAP_WORDS[taps.kind],
        state.advised && `the best turn puts ${state.advised.entry} here`,
        state.price && `costs ${state.price.cost.toFixed(2)} Xs`,
      ].filter(Boolean).join("; "),
      onfocus: (event) => event.target.matches(":focus-visible") && oninspect?.(state.index),
      ...state.events,
    }, h("span.code", {}, state.code), contents(state, taps))));
}

// On a phone the main map has scrolled away, so a move is also shown right below its button.
export const insetOf = (board, sheet) => h("div.inset", { inert: true }, mapOf(board, sheet));

function contents({ mark, price, advised, isLit, color }, taps) {
  if (mark.entry === "X") return h("span.entry.crossed", {}, "✕");
  if (mark.entry) return h("span.entry", { class: [mark.guarded && "guarded"] }, mark.entry);
  const cost = price && h("span.price", {}, price.grade ? price.cost.toFixed(1) : "✓");
  if (advised) return [h("span.advice-mark", { class: [advised.guarded && "ringed"] }, advised.entry), cost];
  if (cost) return cost;
  const sign = isLit && taps.kind === "cross" ? "✕" : color.symbol;
  return [h("span.symbol", {}, sign), h("span.fits", {}, fitsText(mark.fits))];
}

function fitsText(fits) {
  if (fits.length === 6) return "";
  return fits.length > 1 ? `${fits[0]}–${fits.at(-1)}` : String(fits[0] ?? "none");
}

export function describe(board, index, mark) {
  const state = board.states[index];
  const blank = mark.fits.length ? `blank, fits ${fitsText(mark.fits) || "any number"}` : "dead: no number fits";
  const holds = mark.entry === "X" ? "crossed out" : mark.entry && mark.entry + (mark.guarded ? " guarded" : "");
  const neighbors = state.neighbors.map((other) => board.states[other].label).join(", ") || "nothing";
  return `${state.label}, ${board.colors[state.region].name}: ${holds || blank}. Borders ${neighbors}`;
}

function moveFocus(event) {
  const [dx, dy] = ARROWS[event.key] ?? [];
  if (dx === undefined) return;
  event.preventDefault();
  const center = (node) => {
    const box = node.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const [x, y] = center(event.target);
  const distance = (node) => {
    const [toX, toY] = center(node);
    const ahead = (toX - x) * dx + (toY - y) * dy;
    return ahead > 1 ? ahead + 2 * Math.abs((toX - x) * dy + (toY - y) * dx) : Infinity;
  };
  const others = [...event.currentTarget.querySelectorAll("button")].filter((node) => distance(node) < Infinity);
  others.sort((a, b) => distance(a) - distance(b))[0]?.focus();
}

export const legend = () => h("details", {},
  h("summary", {}, "Reading the map"),
  h("ul", {},
    h("li", {}, "Outlined states can take the die in your hand. A blank state shows the symbol of its die."),
    h("li", {}, "Small figures, such as 3–5, are the numbers that still fit. A striped state is dead: none does."),
    h("li", {}, "A hint shows what each place costs, in Xs, against the best turn; ✓ costs next to nothing. The best turn's numbers are white on blue."),
    h("li", {}, "Keys: 1 and 2 choose a die; G, D and C a power; U undoes, H hints, A advises, S skips and T switches the tutor. Arrows move on the map.")));
