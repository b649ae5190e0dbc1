// The board of a game file: its position as text, a button for each move, and its dice.
// Any board exports `heading`, `stage`, `still`, `final` and `controls`. It may also export
// `actions`, `remarks`, `help`, `drawn` and an `Editor`.

import { h } from "../../static/dom.js";
import { badge, button, capital, droppedFace, faceButton, note, pips } from "../../static/parts.js";

const MOST_FACE_BUTTONS = 20;

const die = (face) => h("span.pipped", { role: "img", "aria-label": `A die shows ${face}` }, pips(face));

export const heading = ({ view }) => ({ title: view.title });

export function stage({ view: { names }, moment: { seat, scores } }, picture) {
  return [
    names.length > 1 && h("div.seats", {}, names.map((name, each) =>
      h("p", { "aria-current": each === seat }, h("small", {}, name), h("b", {}, scores[each])))),
    still(null, picture),
    h("div.rolled", {}, picture.dice.length > 0 && [h("span.note", {}, "Last roll"), picture.dice.map(die)]),
    h("p.latest", { role: "status" }, picture.told.at(-1)),
  ];
}

export function still(_screen, { text, fields }) {
  return h("div.card.position", {}, text ? h("pre", {}, text)
    : h("dl", {}, fields.map(([name, value]) => h("div", {}, h("dt", {}, name.replaceAll("_", " ")), h("dd", {}, value)))));
}

export const final = (screen) => stage(screen, screen.view.picture);

export function controls(screen) {
  const { view: { names, next_die, controls, hint }, moment } = screen;
  const onward = screen.onward();
  const name = names[moment.seat];
  const whose = names.length === 1 || name === "you" ? "Your move." : name ? `${capital(name)} is to move.` : "";
  const wanted = !onward && next_die ? diePrompt(screen) : (onward || controls) && whose;
  return [
    h("p.prompt", { role: "status" }, hint ? [`Best: ${hint.moves[0].text}`, h("small", {}, `The others show their cost in ${hint.measure}.`)] : wanted),
    h("div.tools", {}, screen.tools(), onward),
    !onward && (next_die ? facePicker(screen) : controls && h("div.moves", {}, controls.moves.map((each) => moveButton(screen, each)))),
  ];
}

function moveButton(screen, { move, text }) {
  const hinted = screen.view.hint?.moves ?? [];
  const verdict = hinted.find((each) => each.text === text);
  const price = verdict && (verdict === hinted[0] ? badge("best") : badge(verdict.grade || "good", verdict.figure || "as good"));
  return button([text, price && h("small", {}, price)], () => screen.play(() => ({ moves: [move] })));
}

function diePrompt({ view: { next_die }, entry: { faces = [] } }) {
  const which = next_die.count > 1 ? `die ${faces.length + 1} of ${next_die.count}` : "the die";
  return `${faces.length ? `So far: ${faces.join(", ")}. ` : ""}What does ${which} show?`;
}

function facePicker(screen) {
  const { sides } = screen.view.next_die;
  if (sides <= MOST_FACE_BUTTONS) {
    return [h("div.faces", {}, Array.from({ length: sides }, (_, index) => faceButton(screen, index + 1, index + 1))), droppedFace(screen)];
  }
  const enter = ({ currentTarget: { previousSibling: input } }) => {
    if (input.reportValidity()) (screen.enterFace(Number(input.value)), (input.value = ""));
  };
  return h("div.row", {}, h("input", { type: "number", min: 1, max: sides, required: true, "aria-label": `1 to ${sides}` }), button("Enter", enter));
}

export const remarks = ({ moment: { picture: { told } } }) => told.length > 1 &&
  h("section", {}, h("h2", {}, "The last moves, newest first"), [...told].reverse().map(note));
