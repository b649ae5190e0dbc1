// Rolling Bears' board: the pool, the sets on offer, the columns, and what each player has done.

import { h } from "../../static/dom.js";
import { badge, bullets, capital, counted, droppedFace, faceButton, key, note, primary, toggle } from "../../static/parts.js";
import { boardsOf, finalScores, result, roundScores } from "./boards.js";
import { faceOf, nameOf, namesOf, smallDice } from "./dice.js";

const dice = (count) => counted(count, "die", "dice");
const isPlaying = (screen) => screen.view.controls && !screen.frames.length;
const isSame = (some, others = []) => String([...some].sort()) === String([...others].sort());
const hintsForHand = ({ view: { hint }, hand }) => hint?.moves.filter(({ picture }) => isSame(picture.hand.dice, hand.dice)) ?? [];
const middle = ({ seats }, content) => h("div.middle", { style: { "--seats": seats.length } }, content);

export function heading({ view: { backdrop, title }, moment: { picture } }) {
  const of = backdrop.target_score ? `, to ${backdrop.target_score} points` : ` of ${backdrop.rounds}`;
  const round = picture.is_over ? "Game over" : `Round ${picture.round}${of}`;
  return { title: round, subtitle: `${title.split(", ").at(-1)} · ${picture.is_pause ? "scoring" : `${picture.is_opening ? "opening turn" : "turn"} ${picture.turn}`}` };
}

export function stage(screen, picture) {
  const { view, entry } = screen;
  const content = picture.is_pause ? roundScores(view, picture) : entry.isPlacing && isPlaying(screen) ? columns(screen) : pool(screen, picture);
  return [boardsOf(view, picture), middle(picture, content), h("div.latest", { role: "status" }, latest(screen, picture))];
}

export const still = (screen, picture) => [boardsOf(screen.view, picture), middle(picture, pool(screen, picture, true))];

export const final = ({ view }) => finalScores(view);

function pool(screen, picture, isStill) {
  const { backdrop, controls, hint } = screen.view;
  const isLive = !isStill && isPlaying(screen);
  const chosen = (isLive ? screen.hand.dice : (picture.hand?.dice ?? picture.lifted)) ?? [];
  const advised = (isLive && hint?.moves[0].picture.hand.dice) || [];
  const flip = (die) => screen.holding(({ dice: held = [] }) => ({ dice: held.includes(die) ? held.filter((other) => other !== die) : [...held, die] }));
  const dieButton = ({ die, kind }) => toggle(faceOf(backdrop, kind), chosen.includes(die), () => isLive && flip(die), {
    class: [
      "pool-die", picture.fresh?.includes(die) && "fresh", advised.includes(die) && "advised",
      isLive && chosen.length > 0 && controls.addable && !controls.addable.includes(die) && !chosen.includes(die) && "idle",
    ],
    "aria-label": nameOf(backdrop, kind), "aria-disabled": !isLive, "data-die": die,
  });
  const rows = backdrop.colors.map(({ name }, color) => h("div", { role: "group", "aria-label": name },
    picture.pool.filter(({ kind }) => backdrop.kinds[kind].color === color).sort((a, b) => a.kind - b.kind || a.die - b.die).map(dieButton)));
  return h("div.pool", { role: "group", "aria-label": "The pool" }, rows);
}

function columns(screen) {
  const { backdrop, controls } = screen.view;
  const advised = new Map(hintsForHand(screen)[0]?.picture.hand.columns);
  const choose = (color, column) => screen.holding((hand) => {
    // The color that had this column gets the one that is given up.
    const [, given] = screen.view.controls.columns.find(([each]) => each === color);
    return { ...hand, columns: screen.view.controls.columns.map(([each, own]) => [each, each === color ? column : own === column ? given : own]) };
  });
  return h("div.columns", {}, controls.columns.map(([color, own]) => h("div", { role: "group", "aria-label": `Column for ${backdrop.colors[color].name}` },
    h("span.tag", { class: [backdrop.colors[color].name] }, `Each ${backdrop.colors[color].name} die scores`),
    [...controls.free].reverse().map((column) => toggle(`${backdrop.values[column]} pt`, column === own, () => choose(color, column),
      { class: [advised.get(color) === column && "advised"] })))));
}

// The log's steps, gathered into turns.
function turnsOf({ log }) {
  const turns = [];
  for (const step of log) {
    const last = turns.at(-1)?.at(-1);
    if (!last || ["took", "scored"].includes(last.verb) || step.verb === "scored") turns.push([]);
    turns.at(-1).push(step);
  }
  return turns;
}

function turnLine({ backdrop, names }, steps) {
  const { "picked up": lifted, rolled, took, scored } = Object.fromEntries(steps.map((step) => [step.verb, step]));
  if (scored) return h("p", {}, `The round scored ${names.map((name, seat) => `${scored.points[seat]} for ${name}`).join(", ")}.`);
  const shown = (step) => smallDice(backdrop, step.kinds);
  const roll = lifted ? [" re-rolled ", shown(lifted), rolled?.kinds.length > 0 && [" → ", shown(rolled)]] : rolled && [" rolled ", shown(rolled)];
  return h("p", {}, h("b", {}, capital(names[steps[0].seat])), roll, took && [roll ? " and took " : " took ", shown(took)]);
}

// While a person chooses, the turn before stays in view. A bot's turn is told as it goes.
function latest({ view, frames }, picture) {
  const turns = turnsOf(picture);
  const isOwn = !frames.length && view.due === "move" && turns.at(-1)?.at(-1).verb === "rolled";
  const turn = turns.at(isOwn ? -2 : -1);
  return turn && turnLine(view, turn);
}

export function controls(screen) {
  const { view: { next_die }, frames, moment: { picture } } = screen;
  const [onward, live] = [screen.onward("Next round"), isPlaying(screen)];
  const isEntering = next_die && !frames.length;
  // Next lies where a late tap can only choose a set, and not where it would make a move.
  const [above, beside] = picture.is_pause ? [null, onward] : [onward, live ? mainButton(screen) : h("div.main.entering", {}, isEntering && rollSoFar(screen))];
  return [
    h("p.prompt", { role: "status" }, h("span", {}, isEntering && droppedFace(screen), prompt(screen))),
    h("div.offer", {}, above ?? (live ? offer(screen) : isEntering && facePicker(screen))),
    h("div.tools", {}, screen.tools(), beside),
  ];
}

function prompt(screen) {
  const { view: { names, backdrop, controls, next_die, hint, due }, moment: { picture }, entry } = screen;
  const name = names[picture.seat];
  const to = (words) => (name === "you" ? capital(words) : `${capital(name)}: ${words}`);
  if (picture.is_pause) return due === "over" ? `The game is over. ${result(screen.view)}` : "The next round starts with empty boards.";
  if (screen.tutor && due === "bot") return "The game waits for you to answer the tutor.";
  if (screen.frames.length || due === "bot") return name === "you" ? "Your turn…" : `${capital(name)} is playing…`;
  if (next_die) {
    const done = entry.faces?.length ?? 0;
    const [count, color] = [done + next_die.colors.length, backdrop.colors[next_die.colors[0]].name];
    return to(`${done ? "" : `roll ${dice(count)}. Then `}tap in die ${done + 1} of ${count}, which is ${color}.`);
  }
  if (!controls) return "";
  if (hint) return `Hint: ${hinted(screen)} The figures are costs in chance to win.`;
  if (entry.isPlacing) return to("choose a column for each color.");
  if (!picture.take_is_due) return to(`tap up to ${dice(backdrop.max_reroll)} to re-roll.`);
  if (!screen.hand.dice?.length) return to(controls.set_count ? "take a set. Tap its dice, or pick one:" : "there is no set to take.");
  if (controls.move) return controls.addable.length ? "That is a set. The large dice could join it." : "That is a set.";
  return controls.problem ? "That is not a set." : "Add to it from the large dice.";
}

function hinted(screen) {
  const { view: { hint, picture }, entry } = screen;
  const [best, [own]] = [hint.moves[0], hintsForHand(screen)];
  const count = best.picture.hand.dice.length;
  if (entry.isPlacing) return own ? "give these dice the dashed columns." : "take other dice, as below.";
  return `${picture.take_is_due ? "take" : "re-roll"} ${count ? `the ${counted(count, "dashed die", "dashed dice")}` : "nothing"}.`;
}

// Each set is listed once, with its best columns. Its other columns are listed while those are chosen.
function hints(screen, choose) {
  const { view: { backdrop, controls, picture, hint }, hand, entry } = screen;
  const showsColumns = entry.isPlacing && hintsForHand(screen).length > 0;
  const firstWith = ({ dice: wanted }) => hint.moves.find((move) => isSame(move.picture.hand.dice, wanted));
  const moves = showsColumns ? hintsForHand(screen) : hint.moves.filter((move) => move === firstWith(move.picture.hand));
  const inRows = (a, b) => backdrop.kinds[a].color - backdrop.kinds[b].color || a - b;
  const diceOf = (held) => smallDice(backdrop, picture.pool.filter(({ die }) => held.includes(die)).map(({ kind }) => kind)
    .sort(picture.take_is_due ? (a, b) => a - b : inRows));
  const columnsOf = (pairs) => h("span.tags", {}, pairs.map(([color, column]) =>
    h("span.tag", { class: [backdrop.colors[color].name] }, `${backdrop.values[column]} pt`)));
  return moves.map((move) => {
    const { picture: { hand: wanted }, text, figure, grade } = move;
    const isHeld = hand.dice && isSame(wanted.dice, hand.dice) && (!showsColumns || String(wanted.columns) === String(controls.columns));
    return toggle([
      showsColumns ? columnsOf(wanted.columns) : diceOf(wanted.dice),
      h("span", {}, !picture.take_is_due && "re-roll ", move === hint.moves[0] ? badge("best") : badge(grade || "good", figure || "as good")),
    ], isHeld, () => choose(wanted, showsColumns), { "aria-label": text, class: ["set", "hinted"] });
  });
}

function offer(screen) {
  const { view: { backdrop, controls, picture, hint }, hand, entry } = screen;
  const choose = (chosen, isPlacing = false) => screen.act("look", {}, () => ({ hand: chosen, isPlacing }));
  if (hint) return hints(screen, choose);
  if (entry.isPlacing) return note("A die's number does not count, only its column. A color keeps its column for the round, and no other can have it.");
  if (controls.problem) return note(controls.problem);
  const more = controls.set_count - controls.sets.length;
  const chip = ({ kinds, gain }) => [smallDice(backdrop, kinds), h("b", {}, `+${gain}`)];
  if (!picture.take_is_due) {
    return [h("span.note", {}, controls.set_count ? "Sets now:" : "The pool holds no set now."), controls.sets.map((set) => h("span.set", {}, chip(set)))];
  }
  return [
    controls.sets.map((set) => toggle(chip(set), isSame(set.dice, hand.dice), () => choose({ dice: set.dice }),
      { class: ["set"], "aria-label": `${namesOf(backdrop, set.kinds)}: ${counted(set.gain, "point")}` })),
    more > 0 && h("span.note", {}, `and ${more} more`),
  ];
}

function mainButton(screen) {
  const { view: { controls, picture, hint }, entry, hand } = screen;
  const count = hand.dice?.length ?? 0;
  const play = () => screen.play(({ move }) => ({ moves: move ? [move] : [] }));
  const reroll = (size) => `Re-roll ${size ? dice(size) : "nothing"}`;
  if (!picture.take_is_due && hint && !hand.dice) {
    // A die that was tapped just before this button overrides the hint.
    const [{ text, picture: best }] = hint.moves;
    const follow = () => screen.play(({ move }) => (screen.hand.dice ? { moves: [move] } : { typed: text }));
    return primary([reroll(best.hand.dice.length), h("small", {}, "as hinted")], follow, key("n"));
  }
  if (!picture.take_is_due) return primary(reroll(count), play, key("n"));
  if (!controls.move) return primary("Take", null, { disabled: true });
  if (controls.columns.length > 0 && controls.free.length > 1 && !entry.isPlacing) {
    return primary("Choose columns", () => screen.act("look", {}, () => ({ isPlacing: true })), key("n"));
  }
  const effects = [count && `+${counted(controls.gain, "point")}`, controls.ends_round && "ends the round"].filter(Boolean);
  return primary([`Take ${count ? dice(count) : "nothing"}`, h("small", {}, effects.join(", "))], play, key("n"));
}

const rollSoFar = ({ view: { backdrop, next_die }, entry: { faces = [] } }) => h("p.small-dice", {},
  faces.map((kind) => faceOf(backdrop, kind)),
  next_die.colors.map((color, index) => h("span.cube", { class: [backdrop.colors[color].name, index === 0 ? "next" : "later"] }, "?")));

function facePicker(screen) {
  const { backdrop, next_die } = screen.view;
  return h("div.picker-faces", {}, next_die.faces.map((kind) =>
    faceButton(screen, faceOf(backdrop, kind), kind, { class: ["pool-die"], "aria-label": `It shows ${nameOf(backdrop, kind)}` })));
}

// The strip of sets starts from its best one whenever its contents change.
export function drawn({ view, entry }) {
  const strip = document.querySelector(".offer");
  const shown = strip && `${view.stamp} ${!!entry.isPlacing} ${view.hint ? "hint" : view.controls?.set_count}`;
  if (strip && strip.shown !== shown) Object.assign(strip, { shown, scrollLeft: 0 });
}

export const remarks = ({ view, moment: { picture } }) => picture.log.length > 0 &&
  h("section.log", {}, h("h2", {}, "The last turns, newest first"), turnsOf(picture).slice(-view.names.length - 1).reverse().map((turn) => turnLine(view, turn)));

export function help({ view: { backdrop: { has_columns, color_bonus = {}, animal_points, max_reroll, set_rules } } }) {
  const bonuses = Object.entries(color_bonus).map(([count, points]) => `${points} for ${count}`).join(", ");
  return [h("h2", {}, "What makes a set"), bullets(set_rules), h("h2", {}, "Reading the table"), bullets([
    `A round opens with fixed rolls. After those, a turn re-rolls up to ${dice(max_reroll)} of the pool, and then takes one set.`,
    `Each player has a row. “2×4” is two number dice of that color, at 4 points each${has_columns ? ": the value of its column" : ""}.`,
    `A player's herd is ${has_columns ? "how many kinds of animal they hold" : "their largest count of one animal"}. A crown marks the Best Animal Set, which scores ${animal_points} for each.`,
    bonuses && `Number dice of one color also earn a bonus, shown in gold: ${bonuses}.`,
    "Points are the total if the round ended now, and the small figure is this round's part. A set's + is what it would add, with the highest free columns.",
    "A dot marks a die that has just been rolled. A die that has shrunk fits no set with the dice that you have chosen.",
  ].filter(Boolean))];
}
