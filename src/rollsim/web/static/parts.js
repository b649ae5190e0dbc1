// Small pieces that all screens and boards are made of.

import { h } from "./dom.js";

const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const STANDINGS = { assumed: "Assumed rules", changed: "Changed rules" };

export const button = (label, onclick, props) => h("button", { type: "button", onclick, ...props }, label);
export const primary = (label, onclick, props) => button(label, onclick, { class: ["primary"], ...props });
export const toggle = (label, isOn, onclick, props) => button(label, onclick, { "aria-pressed": !!isOn, ...props });
export const key = (name) => ({ "aria-keyshortcuts": name });
export const problem = (error) => error && h("p.problem", { role: "alert" }, error.message);
export const spinner = (text) => h("p.waiting", { role: "status" }, text);
export const badge = (grade, text = grade) => h("span.badge", { class: [grade] }, text);
export const bullets = (lines) => lines.length > 0 && h("ul", {}, lines.map((line) => h("li", {}, line)));
export const note = (text) => text && h("p.note", {}, text);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

// A face of a real die. If a tap on one is dropped, `droppedFace` says so until the dice change.
export const faceButton = (screen, label, face, props) => button(label, () => screen.enterFace(face), { "data-face": true, ...props });
export const droppedFace = (screen) => screen.droppedFace && h("b.dropped", {}, "A double tap counts once. ");

export const pips = (number) => h("svg", { viewBox: "0 0 40 40", "aria-hidden": true }, PIPS[number]
  ? PIPS[number].map((at) => h("circle", { cx: 10 + 10 * (at % 3), cy: 10 + 10 * Math.floor(at / 3), r: 3.7 }))
  : h("text", { x: 20, y: 27, "text-anchor": "middle", "font-size": 18, "font-weight": 700 }, number));

export function header(title, subtitle, extra, back = "#") {
  return h("header", {},
    h("a.back", { href: back, "aria-label": "Back" }, "‹"),
    h("h1", {}, title, h("small", {}, subtitle)),
    extra);
}

export function stepper(label, value, least, most, change) {
  const step = (sign, word, by, limit) =>
    button(sign, () => change(value + by), { disabled: value === limit, "aria-label": `${label}: ${word}`, "data-repeats": true });
  return h("div.stepper", { role: "group", "aria-label": label },
    h("span", {}, label), step("−", "less", -1, least), h("output", {}, value), step("+", "more", +1, most));
}

export function rulesButton(screen) {
  const assumed = screen.view.rules.filter((rule) => rule.standing === "assumed").length;
  const open = () => (screen.show({ showsRules: true }), document.querySelector("[role=dialog] button").focus());
  return button(["Rules", assumed > 0 && h("small", {}, `${assumed} assumed`)], open, { class: ["rules"], ...key("r") });
}

export function rulesDialog(screen) {
  const { rules } = screen.view;
  const group = (title, found) => found.length > 0 && [h("h2", {}, title), h("ul", {}, found.map(({ option, value, about }) =>
    h("li", {}, capital(about), option && h("small.note", {}, `${option}: `, h("b", {}, `${value}`)))))];
  return h("div.dialog", { role: "dialog", "aria-modal": true, "aria-label": "Rules" }, h("div", {},
    h("header", {}, h("h1", {}, "Rules"), primary("Close", () => screen.show({ showsRules: false }), key("escape"))),
    screen.board?.help?.(screen),
    Object.entries(STANDINGS).map(([standing, title]) => group(title, rules.filter((rule) => rule.standing === standing))),
    group("The game's rules", rules.filter((rule) => !(rule.standing in STANDINGS))),
    note("To change a rule that has a name, set it under 'rules' in a record with no turns."),
    note("Keys: U undoes, H hints, A advises, T switches the tutor, N goes on and R shows the rules.")));
}

export const warnings = ({ warnings, no_model }) => [
  no_model && h("p.note.command", {}, `You can play, but nothing is judged. ${no_model}`),
  warnings.map(note),
];

// A cost, with what it rests on.
export const costOf = ({ figure, unit, is_estimate }) => `${figure} ${unit}${is_estimate ? " (estimate)" : ""}`;
