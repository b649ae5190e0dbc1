// Rolling America's board: the map, the two dice and the powers.

import { h } from "../../static/dom.js";
import { bullets, button, counted, key, note, toggle } from "../../static/parts.js";
import { bagOf, dieButton, diePicker } from "./dice.js";
import { describe, mapOf } from "./map.js";

export { revealLit as drawn } from "./map.js";
export { SheetEditor as Editor } from "./sheet.js";

const POWERS = { guard: ["Guard", "g"], dupe: ["Dupe", "d"], color_change: ["Color change", "c"] };

export function heading(screen) {
  const { view: { picture, backdrop, due }, showsRival, file } = screen;
  const score = (name, sheet, isRival) => toggle([h("small", {}, name), sheet.standing], isRival === !!showsRival,
    () => screen.show({ showsRival: isRival, previewed: null }), { title: `Show the sheet of ${name}` });
  return {
    title: due === "over" ? "Game over" : `Round ${picture.when[0] + 1} of ${backdrop.rounds}`,
    subtitle: due === "over" ? file : `Turn ${picture.when[1] + 1} · ${file}`,
    extra: h("div.scores", {}, file && [score("You", picture, false), picture.rival && score(picture.rival.name, picture.rival, true)]),
  };
}

// On a map of tiles, a tap on any sheet that is only shown marks the state's neighbors.
const inspecting = (screen) => ({ inspected: screen.inspected, oninspect: (inspected) => screen.show({ inspected }) });

export function stage(screen, picture) {
  const { view: { backdrop, controls, hint }, hand, showsBorders, showsRival } = screen;
  const isPlaying = controls && !showsBorders;
  const entry = String(picture.dice.find((die) => die.color === hand.color)?.number);
  return [
    h("progress", { value: picture.done, "aria-label": "Turns played" }),
    showsRival ? mapOf(backdrop, picture.rival.sheet, { ontap: () => screen.show({ showsRival: false }) }) : mapOf(backdrop, picture.sheet, {
      ...inspecting(screen),
      ...(isPlaying && { taps: controls, ontap: (place) => screen.act("move", { place }) }),
      hint: isPlaying && hint ? { costs: hint.costs, sheet: hint.moves[0].picture.sheet } : undefined,
      pending: { state: hand.first, entry, guarded: hand.first_guarded, fits: [], marked: true },
    }),
  ];
}

export const still = (screen, { sheet }) => mapOf(screen.view.backdrop, sheet, inspecting(screen));

export function final(screen) {
  const { picture, backdrop } = screen.view;
  const { sheet, standing, crossed, blank } = screen.showsRival ? picture.rival : picture;
  const sum = blank ? `${standing}: ${crossed} crossed out, and ${counted(blank, "blank state")}, since a blank counts as an X.` : `${standing}.`;
  return [
    still(screen, { sheet: sheet.map((mark) => ({ ...mark, marked: false })) }),
    h("div.below", {}, note(sum), inspected(screen, sheet) || (!backdrop.drawing && note("Tap a state to see its neighbors."))),
  ];
}

function inspected({ view, inspected: state }, sheet) {
  return state != null && h("p.note.inspected", {}, describe(view.backdrop, state, sheet[state]));
}

export function controls(screen) {
  const { view: { picture, controls, next_die, hint }, hand } = screen;
  const flip = (name) => () => screen.holding((held) => ({ ...held, [name]: !held[name] }));
  return [
    next_die ? picker(screen) : tray(screen, flip),
    h("div.tools", {},
      picture.powers.map(({ name, left }) => toggle([POWERS[name][0], h("small", {}, `${left} left`)], hand[name], flip(name),
        { disabled: !controls?.usable.includes(name) && !hand[name], ...key(POWERS[name][1]) })),
      screen.tools()),
    hint && !screen.showsBorders && !screen.showsRival
      ? h("p.hint", { role: "status" }, h("b", {}, "Best (dashed): "), hint.moves[0].described,
        note("Tap a dashed state to play it. The other figures are estimates, in Xs."))
      : h("p.prompt", { role: "status" }, prompt(screen)),
  ];
}

function prompt({ view: { picture, backdrop, controls, next_die }, showsRival, showsBorders }) {
  if (showsRival) return `This is ${picture.rival.name}'s sheet. Tap the map to go back to yours.`;
  if (showsBorders) return "Tap a state to see its neighbors. Switch Borders off to play.";
  if (!next_die) return controls && movePrompt(backdrop, picture, controls);
  const [first] = next_die.typed;
  if (!first) return "First die: tap its color and its number.";
  return `${backdrop.colors[first.color].name} ${first.number}. Second die: tap its color and number.`;
}

function movePrompt({ colors }, { dice }, { hand, kind, states, usable, may_choose_to_cross }) {
  const die = `${colors[hand.color].name} ${dice.find(({ color }) => color === hand.color).number}`;
  if (kind === "cross" && may_choose_to_cross) return "Tap a state to cross out.";
  if (kind === "cross") return `The ${die} fits nowhere. Tap a state to cross out${usable.some((name) => name !== "dupe") ? ", or use a power" : ""}.`;
  if (states.length > 0) return `Tap a state for the ${hand.dupe ? (kind === "first" ? "first " : "second ") : ""}${die}${hand.guard ? ", guarded" : ""}.`;
  if (hand.guard || hand.dupe || hand.color_change || hand.cross) return `The ${die} has no such move. Switch a power on or off.`;
  return `The ${die} has no place. Skip it${usable.length ? ", or try a power" : ""}.`;
}

function tray(screen, flip) {
  const { view: { backdrop, picture: { dice, bag }, controls }, hand } = screen;
  const take = (color) => screen.holding((held) => (held.color === color ? held : { ...held, color, first: null, first_guarded: false }));
  return h("div.tray", {},
    h("div.dice", {}, dice.map((die, index) => dieButton(backdrop, die, die.color === hand.color,
      () => die.is_used || take(die.color), { "aria-disabled": die.is_used, ...key(index + 1) }))),
    controls?.may_skip && button("Skip", () => screen.play(({ skip }) => ({ moves: [skip] })), { class: ["primary"], ...key("s") }),
    controls?.may_choose_to_cross && toggle("Cross out", hand.cross, flip("cross"), key("x")),
    bag.length > 0 && bagOf(backdrop, bag));
}

function picker(screen) {
  const { backdrop, next_die } = screen.view;
  const pick = (part) => screen.act("deal", {}, ({ picking, faces = [] }) => {
    const die = { ...picking, ...part };
    const face = screen.view.next_die?.faces[die.color]?.[die.number - 1];
    return face ? { faces: [...faces, face], picking: undefined } : { picking: die };
  });
  return diePicker(backdrop, screen.entry.picking ?? {}, (color) => color in next_die.faces, pick);
}

export const actions = (screen) => !screen.view.backdrop.drawing &&
  toggle("Borders", screen.showsBorders, () => screen.show({ showsBorders: !screen.showsBorders }));

export function remarks(screen) {
  const { rival, sheet } = screen.view.picture;
  return [rival?.move && screen.file && note(`Last turn, ${rival.name} played ${rival.move}.`), inspected(screen, sheet)];
}

export const help = () => [h("h2", {}, "Reading the map"), bullets([
  "Outlined states can take the die in your hand. A blank state shows the symbol of its die.",
  "Small figures, such as 3–5, are the numbers that still fit. A striped state is dead: none does.",
  "A hint shows what each place costs, in Xs, against the best turn; ✓ costs next to nothing. The best turn's numbers are white on blue.",
  "Keys: 1 and 2 choose a die, G, D and C a power, and S skips. Arrows move on the map.",
])];
