// The map: shapes that stretch to fill their room, with a button on each state.

import { h } from "../../static/dom.js";
import { SYMBOLS } from "./dice.js";
import { layoutOf } from "./layout.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TAP_WORDS = { write: "can be written", first: "can take the first copy", cross: "can be crossed out" };

// `taps` lights states up, a `hint` shades them and marks its turn, and `inspected` shows one's neighbors.
export function mapOf(board, sheet, { taps, hint, pending, inspected, clashes, ontap, oninspect } = {}) {
  const layout = layoutOf(board);
  const states = board.states.map((state, index) => {
    const mark = pending?.state === index ? pending : sheet[index];
    const isLit = !!taps?.states.includes(index);
    const advised = hint?.sheet[index].marked && hint.sheet[index];
    const price = advised ? undefined : hint?.costs[index];
    const classes = [
      mark.entry ? "filled" : mark.fits.length === 0 && "dead",
      hint ? advised && "advised best" : mark.marked && "marked",
      clashes?.includes(index) && "clash",
      isLit && `lit tap-${taps.kind}`,
      price && `priced ${price.grade || "best"}`,
      !board.drawing && index === inspected && "examined",
      !board.drawing && board.states[inspected]?.neighbors.includes(index) && "neighbor",
    ];
    const events = {
      onclick: () => (ontap ?? oninspect)?.(index),
      onpointerenter: (event) => event.pointerType === "mouse" && oninspect?.(index),
    };
    return { ...state, path: layout.paths[index], box: layout.boxes[index], index, mark, isLit, price, advised, classes, events, color: board.colors[state.region] };
  });
  const shape = (state) => h("path.land", {
    class: state.classes, d: state.path, style: { "--tint": state.color.tint }, ...state.events,
  });
  const outlined = (name, test) =>
    h("path", { class: [name], d: states.filter(test).map((state) => state.path).join("") });
  const hasLit = states.some((state) => state.isLit);
  return [h("div.viewport", {}, h("div.map", {
    class: [hint && "hinted", hasLit && "has-lit", !board.drawing && "tiled", states.some((state) => state.code.length > 2) && "long-names"],
    style: { "--columns": layout.columns, "--lines": layout.lines, "min-width": `${layout.leastWidth}px`, "min-height": `${layout.leastHeight}px` },
    role: "group",
    "aria-label": "Map. Arrow keys move between states.",
    onkeydown: moveFocus,
    onpointerleave: (event) => event.pointerType === "mouse" && oninspect?.(null),
  },
    h("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
      outlined("paper", () => true),
      states.map(shape),
      h("pattern", { id: "stripes", width: 1.5, height: 1, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
        h("rect", { width: 0.45, height: 1, opacity: 0.22 })),
      outlined("stripes", (state) => state.classes.includes("dead")),
      h("path.borders", { d: layout.borders }),
      outlined("clash-outline", (state) => state.classes.includes("clash")),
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
        clashes?.includes(state.index) && "clashes with a neighbor",
        state.price && `costs about ${state.price.cost.toFixed(2)} Xs`,
      ].filter(Boolean).join("; "),
      onfocus: (event) => event.target.matches(":focus-visible") && oninspect?.(state.index),
      ...state.events,
    }, h("span.code", {}, state.code), contents(state, taps))))),
  layout.leastWidth > innerWidth && h("p.note.below", {}, "This map is wider than the screen. Swipe it sideways.")];
}

// On a map that scrolls, the states that the die can take are brought into view.
export function revealLit() {
  const viewport = document.querySelector(".stage .viewport");
  const lit = [...(viewport?.querySelectorAll(viewport.querySelector(".advised") ? ".state.advised" : ".state.lit") ?? [])];
  const shown = lit.map((node) => node.dataset.state).join();
  if (!viewport || viewport.shown === shown) return;
  viewport.shown = shown;
  const isInView = ({ offsetLeft, offsetWidth }) =>
    offsetLeft >= viewport.scrollLeft && offsetLeft + offsetWidth <= viewport.scrollLeft + viewport.clientWidth;
  if (lit.length && !lit.every(isInView)) viewport.scrollLeft = Math.min(...lit.map((node) => node.offsetLeft)) - 20;
}

function contents({ mark, price, advised, isLit, region }, taps) {
  if (mark.entry === "X") return h("span.entry.crossed", {}, "✕");
  if (mark.entry) return h("span.entry", { class: [mark.guarded && "guarded"] }, mark.entry);
  if (advised) return h("span.advice-mark", { class: [advised.guarded && "ringed"] }, advised.entry);
  if (price) return h("span.price", {}, price.grade ? price.cost.toFixed(1) : "✓");
  const sign = isLit && taps.kind === "cross" ? "✕" : SYMBOLS[region];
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
