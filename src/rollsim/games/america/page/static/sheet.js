// Setting up a sheet by tapping. The draft lives in the address until it is saved.

import { adviceCard, consultCoach } from "./advice.js";
import { mapOf } from "./board.js";
import { colorRow, dieButton, diePicker } from "./dice.js";
import { h } from "./dom.js";
import { Screen, addressOf, ask, button, go, header, primary, problem, rulesNote, stepper, toggle } from "./screen.js";

const POWERS = { guards: "Guards left", dupes: "Dupes left", color_changes: "Color changes left" };

export class SheetEditor extends Screen {
  pen = "1";
  picking = {};

  constructor(draft) {
    super();
    this.draft = { marks: {}, dice: [], left: {}, ...draft };
  }

  refresh() {
    if (this.view) return;
    const { file } = this.draft;
    if (file) this.inTurn(async () => location.replace(addressOf("sheet", await ask("open-sheet", { file }))));
    else this.edit(() => ({}));
  }

  edit(change) {
    this.inTurn(async () => {
      const draft = { ...this.draft, ...change(this.draft) };
      const view = await ask("check-sheet", { draft });
      Object.assign(this, { draft, view, advice: null, previewed: null });
      if (this.isOpen) history.replaceState(null, "", addressOf("sheet", draft));
    });
  }

  write(state) {
    const mark = this.pen + (this.isGuarded && this.pen !== "X" ? " guard" : "");
    this.edit(({ marks: { [state]: old, ...marks } }) => ({ marks: old === mark ? marks : { ...marks, [state]: mark } }));
  }

  render() {
    const { view, previewed } = this;
    if (!view) return this.placeholder();
    const pen = (mark) => toggle(mark, this.pen === mark, () => this.show({ pen: mark }), { "aria-keyshortcuts": mark.toLowerCase() });
    return h("main.table", {},
      header("Set up a sheet", `Round ${view.round} of ${view.rounds}, turn ${view.turn}`),
      h("section.controls", { "aria-label": "What to write" },
        h("div.choices", {}, [..."123456X"].map(pen),
          toggle("Guard", this.isGuarded, () => this.show({ isGuarded: !this.isGuarded }), { class: ["wide"], "aria-keyshortcuts": "g" })),
        h("p.note", {}, "Choose a mark, then tap states. A second tap rubs it out.")),
      mapOf(view.board, (previewed ?? view).sheet, { ontap: (state) => (previewed ? this.show({ previewed: null }) : this.write(state)) }),
      h("section.panel", {},
        this.dice(),
        h("div", { role: "status" }, [view.problem, ...(view.doubts ?? [])].map((text) => text && h("p.doubt", {}, text))),
        this.standing(), this.questions(), adviceCard(this), rulesNote(view)));
  }

  dice() {
    const { view: { board }, draft: { dice, seen = [] } } = this;
    const remove = (die) => this.edit((draft) => ({ dice: draft.dice.filter(({ color }) => color !== die.color) }));
    const isFree = (color) => !seen.includes(color) && !dice.some((die) => die.color === color);
    return h("div.fields", {},
      h("h2", {}, "Dice to play"),
      dice.length > 0 && h("div.dice", {}, dice.map((die) => dieButton(board, die, false, () => remove(die), { title: "Remove" })),
        h("p.note", {}, "Tap a die to remove it.")),
      dice.length < 2 && diePicker(board, this.picking, isFree, (picking) => this.show({ picking }), (die) => {
        this.picking = {};
        this.edit((draft) => ({ dice: [...draft.dice, die] }));
      }));
  }

  questions() {
    const { view, draft, target } = this;
    const mayAsk = { disabled: !!(view.problem || view.no_model) };
    const request = { position: { draft }, target };
    const save = async () => {
      const { file } = await ask("save-sheet", { draft: this.draft });
      this.saved = file;
      this.edit(() => ({ rules: { file } }));
    };
    return h("div.fields", {},
      problem(this.error),
      h("div.row", {},
        primary("Ask the coach", () => consultCoach(this, request), mayAsk),
        button("Try my move", () => go("try", request), mayAsk),
        button("Save", () => this.inTurn(save), { disabled: !!view.problem })),
      this.saved && h("p.note", { role: "status" }, `Saved as ${this.saved}.`));
  }

  standing() {
    const { view, draft } = this;
    const flip = (color) => this.edit(() => {
      const { seen, round } = this.view;
      return { round, seen: seen.includes(color) ? seen.filter((other) => other !== color) : [...seen, color] };
    });
    const isGuessed = !draft.seen && !draft.round && !Object.keys(draft.left).length;
    const isFree = (color) => !draft.dice.some((die) => die.color === color);
    const aim = ({ target: { value } }) => this.show({ target: value === "" ? undefined : Number(value), advice: null });
    return h("div.fields", {},
      h("h2", {}, "Already used in this round"),
      colorRow(view.board, "Already used in this round", (color) => view.seen.includes(color), isFree, flip),
      !draft.seen && view.seen.length > 0 && h("p.note", {}, "Guessed from the marks. Tap to correct."),
      stepper("Round", view.round, 1, view.rounds, (round) => this.edit(() => ({ round }))),
      view.left.map(({ name, left, most }) =>
        stepper(POWERS[name], left, 0, most, (count) => this.edit((old) => ({ left: { ...old.left, [name]: count } })))),
      !isGuessed && button("Guess these from the marks", () => this.edit(() => ({ seen: undefined, round: undefined, left: {} }))),
      h("label.stepper", {}, h("span", {}, "Target score (optional)"),
        h("input", { type: "number", min: 0, inputmode: "numeric", oninput: aim })));
  }
}
