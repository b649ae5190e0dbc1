// The players' boards, and the scores of a round and of the game.

import { h } from "../../static/dom.js";
import { capital, counted } from "../../static/parts.js";
import { animalIcon } from "./dice.js";

const PARTS = { numbers: "Numbers", bonus: "Color bonus", animals: "Animals", position: "Place" };

const crown = () => h("svg.crown", { viewBox: "0 0 20 16", "aria-hidden": true }, h("path", { d: "M1 3L6 8 10 1 14 8 19 3 17 15H3Z" }));

export function boardsOf({ backdrop, names }, { seats, seat: mover, is_pause }) {
  const { colors, has_columns, values } = backdrop;
  const heading = ({ name }, color) => h("th", { scope: "col", "aria-label": name },
    h("span.tag", { class: [name] }, has_columns ? name : `${values[color]} pt`));
  const cell = (seat) => ({ name, animal }, color) => {
    const [numbers, animals, value, bonus] = [seat.numbers, seat.animals, seat.values, seat.bonuses].map((row) => row[color]);
    const label = `${counted(numbers, `${name} die`, `${name} dice`)}${numbers ? ` at ${value}` : ""}${bonus ? `, bonus ${bonus}` : ""}, ${animal}: ${animals}`;
    return h("td", { "aria-label": label }, h("span.pen", { class: [(numbers || animals) && name] },
      numbers > 0 && h("span", {}, numbers, h("i", {}, `×${value}`)),
      animals > 0 && h("span", {}, animals > 1 && animals, animalIcon(animal))),
    bonus > 0 && h("span.bonus", {}, `+${bonus}`));
  };
  return h("table.boards", {},
    h("tr", {}, h("th", {}), colors.map(heading), h("th", { scope: "col" }, "Herd"), h("th", { scope: "col" }, "Points")),
    seats.map((seat, index) => h("tr", { "aria-current": index === mover && !is_pause },
      h("th", { scope: "row" }, names[index]),
      colors.map(cell(seat)),
      h("td.herd", { "aria-label": `herd of ${seat.herd}${seat.parts.animals ? ", the Best Animal Set" : ""}` },
        seat.parts.animals > 0 && crown(), seat.herd),
      h("td.points", {}, h("b", {}, seat.total + seat.round), seat.total > 0 && h("small", {}, `+${seat.round}`)))));
}

export function roundScores({ names }, { seats, round }) {
  const parts = Object.keys(PARTS).filter((part) => ["numbers", "animals"].includes(part) || seats.some((seat) => seat.parts[part]));
  return h("div.card.summary", {},
    h("h2", {}, `Round ${round} is over`),
    h("table.parts", {},
      h("tr", {}, h("th", {}), names.map((name) => h("th", {}, name))),
      parts.map((part) => h("tr", {}, h("td", {}, PARTS[part]), seats.map((seat) => h("td", {}, seat.parts[part])))),
      round > 1 && h("tr", {}, h("td", {}, "Earlier rounds"), seats.map((seat) => h("td", {}, seat.total))),
      h("tr", {}, h("td", {}, "Total"), seats.map((seat) => h("td", {}, seat.total + seat.round)))));
}

export function result({ names, picture: { winners } }) {
  const who = new Intl.ListFormat("en").format(winners.map((seat) => names[seat]));
  return `${capital(who)} ${winners.length > 1 ? "share the win" : who === "you" ? "win" : "wins"}.`;
}

export const finalScores = (view) => h("div.card.standings", {},
  h("h2", {}, result(view)),
  h("ol", {}, view.names.map((name, seat) => [name, view.scores[seat]]).sort((a, b) => b[1] - a[1]).map(([name, score]) =>
    h("li", {}, h("span", {}, name), h("b", {}, counted(score, "point"))))));
