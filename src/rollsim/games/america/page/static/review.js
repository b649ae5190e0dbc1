import { insetOf, legend, mapOf } from "./board.js";
import { h } from "./dom.js";
import {
  Screen, addressOf, ask, badge, bullets, button, header, problem, rulesNote, spinner, toggle, xs,
} from "./screen.js";

const PARTS = { expected: "expert's mean", luck: "the dice", mistakes: "mistakes", unexplained: "unexplained" };
const MARKS = { blunder: "??", mistake: "?", slip: "?!" };

export class Review extends Screen {
  constructor({ file }) {
    super();
    this.file = file;
  }

  refresh() {
    const { file } = this;
    this.inTurn(async () => {
      const old = this.view;
      this.view = await ask("play", { file, do: "look" });
      if (!this.view.is_over) return location.replace(addressOf("game", { file }));
      const isKnown = old?.version === this.view.version && !this.review?.error;
      if (!isKnown && !this.view.no_model) this.consult("review", { file });
    });
  }

  render() {
    const { view, review, shown, file } = this;
    if (!view?.is_over) return this.placeholder();
    const score = (name, count, sheet) =>
      toggle([h("small", {}, name), xs(count)], shown === sheet, () => this.show({ shown: sheet }));
    const again = async () => this.leave("game", await ask("new", { rules: { file }, typed_dice: view.is_typed }));
    const undo = async () => this.leave("game", { file: (await ask("play", { file, version: view.version, do: "undo" })).file });
    return h("main.table.review", {},
      header("Review", file, h("div.scores", {},
        score("You", view.score, undefined), view.expert && score("expert", view.expert.score, view.expert))),
      mapOf(view.board, shown?.sheet ?? view.sheet.map((mark) => ({ ...mark, marked: false }))),
      h("section.panel", { "aria-label": "Review" },
        problem(this.error || review?.error),
        review?.isPending && spinner("Checking each doubtful move, by playing it out many times…"),
        review?.answer && this.findings(review.answer),
        h("div.row", {}, button("Play again", () => this.inTurn(again)), button("Undo the last move", () => this.inTurn(undo))),
        rulesNote(view),
        legend()));
  }

  findings({ headline, parts, notes, turns, mistakes, no_mistakes }) {
    return h("div.findings", {},
      h("p.prompt", { role: "status" }, headline),
      h("div.parts", {}, Object.entries(PARTS).map(([key, name]) => h("p", {}, h("b", {}, parts[key]), h("small", {}, name)))),
      mistakes.length > 0 && this.chart(turns),
      mistakes.length ? mistakes.map((mistake) => this.card(mistake)) : h("p", {}, no_mistakes),
      notes.map((note) => h("p.note", {}, note)));
  }

  chart(turns) {
    const most = Math.max(...turns.map((turn) => turn.cost), 1);
    const jump = (turn) => document.getElementById(`turn-${turn.number}`)?.scrollIntoView({ behavior: "smooth" });
    return h("figure.costs", { "aria-hidden": true },
      h("div", {}, turns.map((turn) => h("span", {
        class: [turn.grade], style: { height: `${(100 * turn.cost) / most}%` }, "data-mark": MARKS[turn.grade],
        title: `Turn ${turn.number}`, onclick: () => jump(turn),
      }))),
      h("p.axis.note", {}, turns.map(({ number }) => h("small", {}, (number === 1 || number % 3 === 0) && number))),
      h("figcaption.note", {}, "What each turn cost:",
        Object.entries(MARKS).reverse().map(([grade, mark]) => [" ", h("span.badge", { class: [grade] }, `${mark} ${grade}`)])));
  }

  card({ number, when, grade, cost, played, best, reasons }) {
    const choice = (name, move) => toggle([h("small", {}, name), move.text], this.shown === move,
      () => this.show({ shown: this.shown === move ? undefined : move }), { title: "Show on the map" });
    const retry = { position: { file: this.file, turn: number }, played: played.text };
    return h("article.card.fault", { class: [grade], id: `turn-${number}` },
      h("h2", {}, badge(grade), ` Turn ${number} cost ${cost}`, h("small", {}, when)),
      h("div.row", {}, choice("Played", played), choice("Better", best)),
      [played, best].includes(this.shown) && insetOf(this.view.board, this.shown.sheet),
      bullets(reasons),
      h("a.button.primary", { href: addressOf("try", retry) }, "Try it again"));
  }
}
