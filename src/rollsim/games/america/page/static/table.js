// Making moves: in a real game, and in a position that is only tried.

import { adviceCard, consultCoach } from "./advice.js";
import { describe, legend, mapOf } from "./board.js";
import { bagOf, dieButton, diePicker } from "./dice.js";
import { h } from "./dom.js";
import {
  Screen, addressOf, ask, badge, bullets, button, header, primary, problem, rulesNote, toggle, xs,
} from "./screen.js";

const POWERS = { guard: ["Guard", "g"], dupe: ["Dupe", "d"], color_change: ["Color change", "c"] };

class Table extends Screen {
  wantsHint = false;

  refresh() {
    this.act("look");
  }

  // `changeHand` is given the hand as it is when this tap's turn comes.
  act(action, more, changeHand = (hand) => hand) {
    this.inTurn(async () => {
      const old = this.view;
      const view = await this.send({ do: action, hand: old && changeHand(old.hand), hint: this.wantsHint, ...more });
      if (view.was_behind) this.dropQueued(); // Those taps were meant for a position that is gone.
      if (this.stamp(view) !== (old && this.stamp(old))) {
        Object.assign(this, { wantsHint: !!view.hint, advice: null, inspected: null });
        this.moved?.(view);
      }
      Object.assign(this, { view, previewed: null, showsExpert: false });
    });
  }

  flip(name) {
    this.act("look", {}, (hand) => ({ ...hand, [name]: !hand[name] }));
  }

  render() {
    const { view } = this;
    if (!view) return this.placeholder();
    return h("main.table", {},
      this.header(),
      h("progress", { value: view.played, max: view.turns, "aria-label": "Turns played" }),
      h("section.controls", { "aria-label": "Dice and powers" }, this.tray(), this.tools()),
      this.map(),
      h("section.panel", { "aria-label": "Coach" },
        problem(this.error || view.refusal),
        h("div", { "aria-live": "polite" }, this.coach()),
        h("p.prompt", { role: "status" }, this.prompt()),
        view.hint && h("p.hint", { role: "status" }, h("b", {}, "Best (dashed): "), view.hint.best),
        this.remarks?.(),
        h("div.row", {},
          this.actions(),
          !view.board.is_drawn && toggle("Borders", this.showsBorders, () => this.show({ showsBorders: !this.showsBorders }))),
        adviceCard(this),
        h("p.note.inspected", {}, this.inspected != null && describe(view.board, this.inspected, view.sheet[this.inspected])),
        rulesNote(view),
        legend()));
  }

  prompt() {
    if (this.previewed) return `Showing ${this.previewed.text}. Tap the map to go back.`;
    if (this.showsExpert) return "This is expert's sheet. Tap the map to go back to yours.";
    if (!this.showsBorders) return this.view.taps?.prompt;
    return "Tap a state to see its neighbors. Switch Borders off to play.";
  }

  map() {
    const { board, sheet, taps, hint, hand, dice, expert } = this.view;
    const other = this.showsExpert ? expert : this.previewed;
    if (other) return mapOf(board, other.sheet, { ontap: () => this.show({ showsExpert: false, previewed: null }) });
    const entry = String(dice.find((die) => die.color === hand.color)?.number);
    return mapOf(board, sheet, {
      ...(!this.showsBorders && { taps, hint }),
      pending: { state: hand.first, entry, guarded: hand.first_guarded, fits: [], marked: true },
      inspected: this.inspected,
      ontap: this.showsBorders || !taps ? null : (state) => this.act("tap", { state }),
      oninspect: (inspected) => this.show({ inspected }),
    });
  }

  tray() {
    const { board, dice, hand, bag, taps } = this.view;
    const take = (color) => this.act("look", {}, (held) => (held.color === color ? held : { color }));
    return h("div.tray", {},
      h("div.dice", {}, dice.map((die, index) => dieButton(board, die, die.color === hand.color,
        () => die.is_used || take(die.color), { "aria-disabled": die.is_used, "aria-keyshortcuts": index + 1 }))),
      taps?.may_skip && primary("Skip", () => this.act("skip"), { "aria-keyshortcuts": "s" }),
      taps?.may_choose_to_cross && toggle("Cross out", hand.cross, () => this.flip("cross"), { "aria-keyshortcuts": "x" }),
      bag.length > 0 && bagOf(board, bag));
  }

  tools() {
    const { powers, hand, may_undo, taps, no_model } = this.view;
    const mayUndo = may_undo || hand.first !== null || this.typed?.length > 0;
    const hint = () => ((this.wantsHint = !this.wantsHint), this.act("look"));
    return h("div.tools", {},
      powers.map(({ name, left, may_use }) => toggle(
        [POWERS[name][0], h("small", {}, `${left} left`)], hand[name], () => this.flip(name),
        { disabled: !may_use, "aria-keyshortcuts": POWERS[name][1] })),
      button("Undo", () => this.undo(), { disabled: !mayUndo, "aria-keyshortcuts": "u" }),
      toggle("Hint", this.wantsHint, hint, { disabled: !taps || !!no_model, "aria-keyshortcuts": "h" }));
  }

  // What is only half tapped in goes first.
  undo() {
    if (this.typed?.length) this.show({ typed: [] });
    else if (this.view.hand.first === null) this.act("undo");
    else this.act("tap", { state: this.view.hand.first });
  }
}

export class Game extends Table {
  typed = [];
  picking = {};
  hasTutor = localStorage.tutor !== "off";

  constructor({ file }) {
    super();
    this.file = file;
  }

  stamp = (view) => view.version;

  send(request) {
    return ask("play", { file: this.file, version: this.view?.version, tutor: this.hasTutor, ...request });
  }

  moved(view) {
    Object.assign(this, { file: view.file, tutor: view.tutor, typed: view.typed ?? [], picking: {} });
    this.original ??= view.original;
    if (view.is_over && !view.tutor && this.isOpen) this.review();
  }

  review() {
    location.replace(addressOf("review", { file: this.file }));
  }

  header() {
    const { round, rounds, turn, expert, is_over } = this.view;
    const score = (name, sheet) => (is_over
      ? [`${name}: ${sheet.score}`, h("small", {}, xs(sheet.crossed), sheet.blank > 0 && ` + ${sheet.blank} blank`)]
      : [h("small", {}, name), xs(sheet.crossed)]);
    return header(is_over ? "Game over" : `Round ${round} of ${rounds}`, is_over ? this.file : `Turn ${turn} · ${this.file}`,
      h("div.scores", {},
        toggle(score("You", this.view), !this.showsExpert, () => this.show({ showsExpert: false })),
        expert && toggle(score("expert", expert), this.showsExpert,
          () => this.show({ showsExpert: !this.showsExpert }), { title: "Show expert's sheet" })));
  }

  get needsDice() {
    return !this.view.dice.length && !this.view.is_over;
  }

  tray() {
    if (!this.needsDice) return super.tray();
    const { board, bag } = this.view;
    const isOffered = (color) => bag.includes(color) && color !== this.typed[0]?.color;
    return diePicker(board, this.picking, isOffered, (picking) => this.show({ picking }), (die) => {
      if (this.typed.length) this.act("deal", { dice: [this.typed[0], die] });
      else this.show({ typed: [die], picking: {} });
    });
  }

  prompt() {
    const [first] = this.typed;
    if (!this.needsDice || this.showsExpert) return super.prompt();
    if (!first) return "First die: tap its color and its number.";
    return `${this.view.board.colors[first.color].name} ${first.number}. Second die: tap its color and number.`;
  }

  coach() {
    const { tutor } = this;
    // Only the move on this card, and only once, however many taps are queued.
    const takeBack = (hint) => {
      this.show({ tutor: null });
      this.act("take_back", { hint, version: this.view.version });
    };
    const playOn = () => (this.view.is_over ? this.review() : this.show({ tutor: null }));
    return tutor && h("div.card.tutor.unasked", { class: [tutor.grade] },
      h("p", {}, badge(tutor.grade), ` ${tutor.played} costs about ${tutor.cost} Xs`,
        tutor.followed_by ? `, even with ${tutor.followed_by} next.` : "."),
      h("div.row", {},
        primary("Take it back", () => takeBack(false)), button("Take back + hint", () => takeBack(true)),
        button(this.view.is_over ? "See the review" : "Play on", playOn)),
      bullets(tutor.reasons));
  }

  remarks() {
    const { expert } = this.view;
    return [
      expert?.move && h("p.note", {}, `Last turn, expert played ${expert.move}.`),
      this.original && h("p.note", {}, `The record as you wrote it is kept in ${this.original}.`),
    ];
  }

  actions() {
    const { taps, no_model, is_typed } = this.view;
    const switchTutor = () => {
      localStorage.tutor = this.hasTutor ? "off" : "on";
      this.show({ hasTutor: !this.hasTutor, tutor: null });
    };
    return [
      this.needsDice && !is_typed && primary("Roll for me", () => this.act("roll")),
      !no_model && button("Full advice", () => consultCoach(this, { position: { file: this.file } }),
        { disabled: !taps, "aria-keyshortcuts": "a" }),
      !no_model && button(`Tutor: ${this.hasTutor ? "on" : "off"}`, switchTutor, { "aria-keyshortcuts": "t" }),
    ];
  }
}

export class Trial extends Table {
  constructor({ position: { file, turn, draft }, target, played }) {
    super();
    Object.assign(this, { position: { file, turn, draft }, target, played });
    this.back = draft ? addressOf("sheet", draft) : addressOf("review", { file });
  }

  stamp = (view) => view.moves.join();

  send(request) {
    return ask("try", { position: this.position, moves: this.view?.moves, ...request });
  }

  header() {
    const { round, turn } = this.view;
    return header(`Try round ${round}, turn ${turn}`, "Nothing here is saved", null, this.back);
  }

  coach() {
    const { verdict } = this.view;
    if (!verdict) return null;
    const again = () => this.act("look", { moves: [] });
    return h("div.card.tutor", { class: [verdict.grade || "best"] },
      h("p", {}, badge(verdict.grade || "good"), ` ${verdict.played} `,
        verdict.grade ? `costs about ${verdict.cost} Xs.` : "is as good as any move that the coach finds."),
      verdict.grade && h("p", {}, h("b", {}, "Better: "), verdict.best),
      h("div.row", {}, primary("Try again", again), h("a.button", { href: this.back }, "Done")),
      bullets(verdict.reasons));
  }

  remarks() {
    return this.played && h("p.note", {}, `In the game you played ${this.played}.`);
  }

  actions() {
    const { verdict, moves } = this.view;
    const request = { position: this.position, target: this.target, moves: verdict && moves };
    return button(verdict ? "Rank my move" : "Full advice", () => consultCoach(this, request), { "aria-keyshortcuts": "a" });
  }
}
