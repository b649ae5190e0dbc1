import { insetOf } from "./advice.js";
import { h } from "./dom.js";
import { badge, bullets, button, capital, costOf, header, note, primary, problem, rulesButton, spinner, toggle, warnings } from "./parts.js";
import { Screen, ask, loadBoard } from "./screen.js";

const MARKS = { blunder: "??", mistake: "?", slip: "?!" };

export class Review extends Screen {
  // `place` is a mistake's number and its height on the screen, as they were when it was left.
  constructor({ file, seat, place }) {
    super();
    Object.assign(this, { file, seat, place });
  }

  refresh() {
    const { file } = this;
    this.inTurn(async () => {
      const [old, view] = [this.view, await ask("play", { file, do: "look" })];
      if (view.due !== "over") return this.leave("game", { file }, true);
      Object.assign(this, { view, moment: view, board: await loadBoard(view.board) });
      const isSame = old?.version === view.version;
      if (view.no_model || (isSame && this.review && !this.review.error)) return;
      this.consult("review", { file }).then(() => this.returnToPlace());
    });
  }

  returnToPlace() {
    const [number, top] = this.place ?? [];
    const card = this.isOpen && document.querySelector(`#turn-${Number(number)} .primary`);
    if (card) scrollBy(0, card.getBoundingClientRect().top - top);
  }

  render() {
    const { view, review, previewed, file, board } = this;
    if (!view) return null;
    const again = async () => this.leave("game", await ask("new", { start: { file }, typed_dice: !view.is_seeded }));
    const undo = async () => (await ask("play", { file, version: view.version, do: "undo" }), this.leave("game", { file }));
    const { extra } = board.heading(this);
    return h("main.table.review", { class: [view.board] },
      header("Review", file, extra ?? rulesButton(this)),
      h("div.stage", {}, previewed && !isNarrow() ? board.still(this, previewed.picture) : board.final(this)),
      h("section.panel", { "aria-label": "Review" },
        problem(review?.error),
        review?.isPending && spinner("Checking each doubtful move, by playing it out many times…"),
        review?.answer && this.findings(review.answer),
        h("div.row", {},
          button("Play again", () => this.inTurn(again)),
          view.may_undo && button("Undo the last move", () => this.inTurn(undo)),
          extra && rulesButton(this)),
        review?.answer ? review.answer.notes.map(note) : warnings(view)));
  }

  findings({ headline, findings, parts, noun, turns, mistakes, no_mistakes }) {
    const { names, bots } = this.view;
    const seat = this.seat ?? Math.max(names.findIndex((_, each) => !bots.includes(each)), 0);
    const own = mistakes.filter((mistake) => mistake.seat === seat);
    const columns = names.length > 1 ? [parts.columns[0], ...names] : parts.columns;
    return h("div.findings", {},
      h("p.prompt", { role: "status" }, headline),
      h("table.parts", {},
        h("tr", {}, columns.map((name) => h("th", {}, name))),
        parts.rows.map((row) => h("tr", {}, row.map((cell) => h("td", {}, cell))))),
      names.length > 1 && h("div.row", { role: "group", "aria-label": "Whose moves" },
        names.map((name, each) => toggle(name, each === seat, () => this.show({ seat: each })))),
      (names.length > 1 ? [findings[seat]] : findings).map((text) => h("p", {}, text)),
      own.length > 0 && chart(turns.map((turn, index) => ({ ...turn, number: index + 1 })).filter((turn) => turn.seat === seat), noun),
      own.map((mistake) => this.card(mistake, noun, seat)),
      mistakes.length === 0 && h("p", {}, no_mistakes),
      note(parts.caption));
  }

  card(mistake, noun, seat) {
    const { number, when, grade, better, reasons, position } = mistake;
    const { file, previewed } = this;
    const choice = (name, move) => toggle([h("small", {}, name), move.described], previewed === move,
      () => this.show({ previewed: previewed === move ? null : move }));
    const retry = ({ currentTarget }) => {
      const settings = { file, seat, place: [number, currentTarget.getBoundingClientRect().top] };
      this.keepInAddress("review", settings);
      this.leave("try", { position: { file, ...position }, played: mistake.described, from: ["review", settings] });
    };
    return h("article.card.fault", { class: [grade], id: `turn-${number}` },
      h("h2", {}, badge(grade), ` ${noun} ${number} cost ${costOf(mistake)}`, h("small", {}, capital(when))),
      h("div.row", {}, choice("Played", mistake), choice("Better", better)),
      [mistake, better].includes(previewed) && insetOf(this, previewed.picture),
      bullets(reasons),
      primary("Try it again", retry));
  }
}

// There a move is shown in its card, and a board that changed its height above would shift the page.
const isNarrow = () => !matchMedia("(min-width: 900px), (min-width: 640px) and (orientation: landscape)").matches;

function chart(turns, noun) {
  const most = Math.max(...turns.map((turn) => turn.cost));
  const jump = (turn) => document.getElementById(`turn-${turn.number}`)?.scrollIntoView({ behavior: "smooth" });
  const every = Math.ceil(turns.length / 8);
  return h("figure.costs", { "aria-hidden": true, style: { "--gap": turns.length > 50 ? "0" : "2px" } },
    h("div", {}, turns.map((turn) => h("span", {
      class: [turn.grade], style: { height: `${(100 * turn.cost) / most}%` }, "data-mark": MARKS[turn.grade],
      title: `${noun} ${turn.number}`, onclick: () => jump(turn),
    }))),
    h("p.axis.note", {}, turns.map(({ number }, index) => h("small", {}, index % every === 0 && number))),
    h("figcaption.note", {}, `What each ${noun.toLowerCase()} cost:`,
      Object.entries(MARKS).reverse().map(([grade, mark]) => [" ", badge(grade, `${mark} ${grade}`)])));
}
