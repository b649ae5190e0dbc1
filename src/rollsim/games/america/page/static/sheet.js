// Setting up a sheet by tapping. The draft lives in the address, and in the browser until it is saved.

import { adviceCard, consultCoach } from "../../static/advice.js";
import { h } from "../../static/dom.js";
import { button, capital, header, key, note, primary, rulesButton, stepper, toggle, warnings } from "../../static/parts.js";
import { Screen, ask, loadBoard, remember } from "../../static/screen.js";
import { colorRow, dieButton, diePicker } from "./dice.js";
import { mapOf } from "./map.js";

const POWERS = { guards: "Guards left", dupes: "Dupes left", color_changes: "Color changes left" };
const REMEDIES = {
  TOO_MANY_CIRCLES: "Lower Guards left, or rub out a circled number.",
  TOO_FEW_CIRCLES: "Raise Guards left, or write the number with Guard on.",
  TOO_MANY_MARKS: "Raise Round, add to Already used, or lower Dupes left.",
  TOO_FEW_MARKS: "Add the missing marks, lower Round, take from Already used, or raise Dupes left.",
  STRAY_MARKS: "Lower Color changes left or Dupes left.",
};

export class SheetEditor extends Screen {
  pen = "1";

  // `isChanged` is true from an edit until the next save.
  constructor({ draft, file, version, isChanged, picking = {} }) {
    super();
    Object.assign(this, { draft: draft && { marks: {}, dice: [], left: {}, ...draft }, file, version, isChanged, picking });
  }

  get settings() {
    const { draft, file, version, isChanged, picking } = this;
    return { board: "america", draft, file, version, isChanged, picking };
  }

  refresh() {
    this.inTurn(async () => {
      this.board = await loadBoard("america");
      const opened = this.file && (await ask("open-sheet", { file: this.file }).catch((error) => (this.draft ? null : Promise.reject(error))));
      if (!this.draft) Object.assign(this, opened);
      else if (this.file && opened?.version !== this.version) this.isChanged = true;
      await this.check();
    });
  }

  // A mistyped target is refused when it is used. Refused here, it would keep the sheet from being shown.
  async check() {
    const old = this.view;
    this.view = await ask("check-sheet", { draft: { ...this.draft, target: undefined } });
    if (old && this.view.clashes.some((state) => !old.clashes.includes(state))) throw new Error(this.told(this.view.flaws[0]));
  }

  // A file's remedies name its keys, and these name the page's buttons.
  told({ kind, text }) {
    if (kind === "TOO_MANY_SEEN") return "A round ends after six dice. Under Already used, keep only this round's.";
    if (kind === "CLASH") return `${capital(text)}${this.hasGuards ? " If one is circled, write it with Guard on." : ""}`;
    if (kind !== "DICE_DUE") return `${capital(text)} ${REMEDIES[kind] ?? ""}`;
    if (this.view.seen.length % 2 === 0) return "Choose the two dice to play.";
    return this.draft.seen ? "Already used shows half a turn. Choose one die to play, or change Already used." : "Choose the dice to play.";
  }

  get hasGuards() {
    return this.view.left.some(({ name, most }) => name === "guards" && most);
  }

  // The draft changes at once, so that no mark is lost while the server cannot be reached.
  edit(changes) {
    const draft = { ...this.draft, is_confirmed: false, ...changes };
    this.show({ draft, isChanged: true, advice: null, previewed: null });
    this.keep();
    this.inTurn(() => this.check());
  }

  keep() {
    this.keepInAddress("sheet", this.settings);
    remember("unsaved sheet", this.isChanged ? this.settings : null);
  }

  write(state) {
    const mark = this.pen + (this.isGuarded && this.pen !== "X" ? " guard" : "");
    const { [state]: old, ...marks } = this.draft.marks;
    this.edit({ marks: old === mark ? marks : { ...marks, [state]: mark } });
  }

  render() {
    const { view, previewed, draft } = this;
    if (!view) return null;
    const pen = (mark) => toggle(mark, this.pen === mark, () => this.show({ pen: mark }), key(mark.toLowerCase()));
    const sheet = previewed?.picture.sheet ?? view.sheet.map((known, state) => {
      const [entry = "", guard] = draft.marks[state]?.split(" ") ?? [];
      return { ...known, entry, guarded: !!guard };
    });
    const status = this.isChanged || !this.file ? "Not saved" : `Saved as ${this.file}`;
    return h("main.table.america.editor", {},
      header("Set up a sheet", status, rulesButton(this)),
      h("div.stage", {}, mapOf(view.backdrop, sheet, {
        clashes: view.clashes, ontap: (state) => (previewed ? this.show({ previewed: null }) : this.write(state)),
      })),
      h("section.controls", { "aria-label": "What to write" },
        h("div.choices", {}, [..."123456X"].map(pen), this.hasGuards &&
          toggle("Guard", this.isGuarded, () => this.show({ isGuarded: !this.isGuarded }), { class: ["wide"], ...key("g") })),
        note("Choose a mark, then tap states. Tap a state again to rub its mark out.")),
      h("section.panel", {}, this.dice(), this.standing(), this.questions(status), adviceCard(this), warnings(view)));
  }

  dice() {
    const { view: { backdrop }, draft: { dice, seen = [] } } = this;
    const remove = (die) => this.edit({ dice: dice.filter((other) => other !== die) });
    const isFree = (color) => !seen.includes(color) && !dice.some((die) => die.color === color);
    const pick = (part) => {
      const die = { ...this.picking, ...part };
      const isWhole = die.color !== undefined && die.number;
      this.show({ picking: isWhole ? {} : die });
      if (isWhole) this.edit({ dice: [...dice, die] });
      else this.keepInAddress("sheet", this.settings);
    };
    return h("div.fields", {},
      h("h2", {}, "Dice to play"),
      dice.length > 0 && h("div.dice", {}, dice.map((die) => dieButton(backdrop, die, false, () => remove(die), { title: "Remove" })),
        note("Tap a die to remove it.")),
      dice.length < 2 && diePicker(backdrop, this.picking, isFree, pick));
  }

  standing() {
    const { view, draft } = this;
    const [round, seen] = [draft.round ?? view.round, draft.seen ?? view.seen];
    const flip = (color) => this.edit({ round, seen: seen.includes(color) ? seen.filter((other) => other !== color) : [...seen, color] });
    const isGuessed = !draft.seen && !draft.round && !Object.keys(draft.left).length;
    const isFree = (color) => !draft.dice.some((die) => die.color === color);
    const left = Object.fromEntries(view.left.map(({ name, left }) => [name, draft.left[name] ?? left]));
    return h("div.card", {},
      h("h2", {}, "How far the game has got"),
      !draft.is_confirmed && note("What you have not set is only guessed from the marks. Check each line against your sheet."),
      stepper("Round", round, 1, view.backdrop.rounds, (count) => this.edit({ round: count })),
      h("p", {}, "Already used in this round"),
      colorRow(view.backdrop, "Already used in this round", (color) => seen.includes(color), isFree, flip),
      view.left.map(({ name, most }) => most > 0 && stepper(POWERS[name], left[name], 0, most, (count) => this.edit({ left: { ...draft.left, [name]: count } }))),
      h("div.fields", { role: "status" }, view.flaws.map((flaw) => h("p.doubt", {}, this.told(flaw)))),
      h("div.row", {},
        toggle(draft.is_confirmed ? "✓ Confirmed" : "These are right", draft.is_confirmed, () => this.edit({ round, seen, left, is_confirmed: true }),
          { class: [!draft.is_confirmed && "primary"], disabled: !view.is_legal }),
        !isGuessed && button("Guess again", () => this.edit({ seen: undefined, round: undefined, left: {} }))));
  }

  questions(status) {
    const { view, draft } = this;
    const isReady = draft.is_confirmed && view.is_legal;
    const mayAsk = { disabled: !isReady || !!view.no_model };
    const aim = ({ target: { value } }) => this.edit({ target: value || undefined, is_confirmed: draft.is_confirmed });
    const save = async () => {
      const { draft: sent, file, version } = this;
      Object.assign(this, await ask("save-sheet", { draft: sent, file, version }));
      this.isChanged = this.draft !== sent;
      this.keep();
    };
    return h("div.fields", {},
      h("label.stepper", {}, h("span", {}, "Target score (optional)"),
        h("input", { type: "text", inputmode: "numeric", value: String(draft.target ?? ""), oninput: aim })),
      h("div.row", {},
        primary("Ask the coach", () => consultCoach(this, { position: { draft } }), mayAsk),
        button("Try my move", () => this.leave("try", { position: { draft }, from: ["sheet", this.settings] }), mayAsk),
        button("Save", () => this.inTurn(save), { disabled: !isReady })),
      h("p.note.saved", { role: "status" }, `${status}.`, !isReady && " To ask or to save, first confirm how far the game has got.",
        this.original && ` The file as you wrote it is kept in ${this.original}.`));
  }
}
