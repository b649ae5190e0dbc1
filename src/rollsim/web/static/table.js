// Making moves: in a real game, and in a position that is only tried. The board draws the game.

import { adviceCard, consultCoach } from "./advice.js";
import { h } from "./dom.js";
import { badge, bullets, button, capital, costOf, header, key, note, primary, rulesButton, warnings } from "./parts.js";
import { Screen, addressOf, ask, loadBoard, recall, remember } from "./screen.js";

const STALE = "The game had moved on elsewhere, so nothing was played. This is how it stands now.";
const BOT_STEP_MS = 1100;
const OWN_STEP_MS = 450;
const LONGEST_TRAIL = 60;

// What is only half tapped in is the `entry`: a `hand` for a move, the `faces` of a real roll, and
// whatever else a board notes. The `trail` keeps each entry, so that Undo can go back tap by tap.
class Table extends Screen {
  frames = [];
  wantsHint = false;

  // Until the first answer, the `steps` in the address tell whether the trail's last entry is current.
  constructor({ trail = [], steps }) {
    super();
    Object.assign(this, { trail, steps });
  }

  get entry() {
    const last = this.trail.at(-1);
    return last && last.steps === (this.view ?? this).steps ? last : {};
  }

  get hand() {
    return this.view.controls?.hand ?? this.entry.hand ?? {};
  }

  // The moment on show, which lags behind while a turn is shown step by step.
  get moment() {
    return this.frames[0] ?? this.view;
  }

  refresh() {
    this.act("look");
  }

  // `change` gives what this tap alters in the entry, as that is when the tap's turn comes.
  act(action, more, change) {
    this.inTurn(() => this.exchange(action, more, change));
  }

  holding(change) {
    this.act("look", {}, () => ({ hand: change(this.hand) }));
  }

  // It counts only in the position in which it was tapped. `wanted` is asked once earlier taps are answered.
  play(wanted) {
    const { stamp, steps } = this.view;
    this.inTurn(async () => stamp === this.view.stamp && steps === this.view.steps && this.exchange("move", wanted(this.view.controls)));
  }

  async exchange(action, more, change) {
    const old = this.view;
    const before = { ...this.entry, steps: old?.steps, hand: old && this.hand };
    const entry = change ? { ...before, ...change(before) } : { ...this.entry };
    const view = await this.send({ do: action, hand: entry.hand, faces: entry.faces, hint: this.wantsHint, ...more });
    this.board = await loadBoard(view.board);
    const hasMoved = view.steps !== old?.steps || view.stamp !== old?.stamp;
    if (hasMoved) {
      // A roll's taps are kept, since Undo takes back only the last of them.
      const keepsOwn = !old || action === "deal";
      this.trail = this.trail.filter(({ steps }) => steps <= view.steps && (keepsOwn || steps !== old.steps));
      Object.assign(this, { advice: null, inspected: null, droppedFace: false });
    } else if (!view.was_behind && (change || action === "move")) {
      const after = { ...before, ...entry, hand: view.controls?.hand ?? entry.hand };
      if (JSON.stringify(after) !== JSON.stringify(before)) this.trail = [...this.trail, after].slice(-LONGEST_TRAIL);
    }
    Object.assign(this, { view, wantsHint: !!view.hint, previewed: null, showsRival: false });
    this.answered(view, action, hasMoved);
  }

  // Its figures replace the estimates on show, and its best move may not be the one that was hinted.
  async advise() {
    await consultCoach(this, this.question);
    if (this.advice?.answer && (this.view.hint || this.view.verdict)) this.refresh();
  }

  undo() {
    this.droppedFace = false;
    this.inTurn(async () => {
      if (!("steps" in this.entry)) return this.takeBack();
      const { trail } = this;
      this.trail = trail.slice(0, -1);
      await this.exchange("look").catch((error) => ((this.trail = trail), Promise.reject(error)));
    });
  }

  render() {
    const { view, board, previewed } = this;
    if (!view) return null;
    const { title, subtitle, extra } = board.heading(this);
    return h("main.table", { class: [view.board, view.verdict && this.advice && "advised-on"] },
      header(...this.titles(title, subtitle), extra ?? rulesButton(this), this.back),
      h("div.stage", {}, previewed
        ? h("div", { onclick: () => this.show({ previewed: null }) }, board.still(this, previewed.picture))
        : board.stage(this, this.moment.picture)),
      h("section.controls", { "aria-label": "Your move", "data-is-live": view.due === "move" && !this.frames.length }, previewed
        ? [h("p.prompt", {}, `Showing ${previewed.text}.`), button("Back to the game", () => this.show({ previewed: null }))]
        : board.controls(this)),
      h("section.panel", { "aria-label": "Coach" },
        h("div", { "aria-live": "polite" }, this.coach()),
        h("div.row", {}, this.actions(), board.actions?.(this), extra && rulesButton(this)),
        adviceCard(this, view.due === "move" && ((move) => (this.play(() => ({ typed: move.text })), scrollTo(0, 0)))),
        this.remarks(),
        board.remarks?.(this),
        warnings(view)));
  }

  // Every board shows these two, among its own buttons.
  tools() {
    const { controls, no_model } = this.view;
    const hint = () => this.inTurn(() => this.exchange("look", { hint: !this.wantsHint }));
    return [
      button("Undo", () => this.undo(), { disabled: !this.mayTakeBack && !("steps" in this.entry), ...key("u") }),
      button("Hint", hint, { "aria-pressed": this.wantsHint, disabled: !controls || !!no_model || this.frames.length > 0, ...key("h") }),
    ];
  }

  // The button that goes on while no move or die is wanted.
  onward() {}
}

export class Game extends Table {
  hasTutor = recall("tutor") ?? true;
  #timer;

  constructor(settings) {
    super(settings);
    this.file = settings.file;
    this.version = settings.version;
  }

  get mayTakeBack() {
    return this.view.may_undo;
  }

  get question() {
    const { steps, stamp } = this.view;
    return { position: { file: this.file, steps, stamp } };
  }

  async send(request) {
    const view = await ask("play", { file: this.file, version: this.version, tutor: this.hasTutor, ...request });
    if (view.was_behind) {
      this.trail = [];
      this.dropQueued(); // Those taps were meant for a position that is gone.
    }
    this.version = view.version;
    return view;
  }

  answered(view, action, hasMoved) {
    if (hasMoved) Object.assign(this, { tutor: view.tutor, frames: view.frames ?? [], pace: action === "bot" ? BOT_STEP_MS : OWN_STEP_MS });
    this.original ??= view.original;
    this.keepInAddress("game", { file: this.file, version: this.version, steps: view.steps, trail: this.trail });
    this.goOnSoon();
    if (view.was_behind && action !== "look") throw new Error(STALE);
  }

  goOnSoon() {
    clearTimeout(this.#timer);
    const { frames: [frame], view, tutor } = this;
    if (frame ? frame.picture.is_pause : tutor || !["bot", "over"].includes(view.due)) return;
    if (!frame && view.due === "over") this.leave("review", { file: this.file }, true);
    else this.#timer = setTimeout(() => this.isOpen && this.goOn(), frame ? this.pace : BOT_STEP_MS);
  }

  goOn() {
    clearTimeout(this.#timer);
    if (!this.frames.length) this.tutor = null;
    if (!this.frames.length && this.view.due === "bot") return this.inTurn(async () => this.view.due === "bot" && this.exchange("bot"));
    this.show({ frames: this.frames.slice(1) });
    this.goOnSoon();
  }

  onward(pauseLabel) {
    const { frames: [frame], view } = this;
    if (frame?.picture.is_pause) return primary(view.due === "over" ? "See the review" : pauseLabel, () => this.goOn(), key("n"));
    if (frame || ["bot", "over"].includes(view.due)) return button("Next ›", () => this.goOn(), { class: ["main"], ...key("n") });
  }

  async takeBack(more) {
    await this.exchange("undo", { hand: undefined, faces: undefined, hint: false, ...more });
    if (this.entry.faces) await this.exchange("look");
  }

  enterFace(face) {
    this.droppedFace = false;
    this.act("deal", {}, ({ faces = [] }) => ({ faces: [...faces, face], picking: undefined }));
  }

  titles(title, subtitle) {
    return [title, subtitle ?? this.file];
  }

  coach() {
    const { tutor, version } = this;
    if (!tutor) return null;
    // Only the move on this card, and only once, however many taps are queued.
    const takeBack = (hint) => this.inTurn(async () => version === this.version && this.takeBack({ hint }));
    const playOn = () => (this.show({ tutor: null }), this.goOnSoon());
    return h("div.card.tutor.unasked", { class: [tutor.grade] },
      h("p", {}, badge(tutor.grade), ` ${capital(tutor.half || tutor.text)} costs ${costOf(tutor)}`,
        tutor.half ? `, even as part of ${tutor.text}.` : "."),
      tutor.is_estimate && note("This is a quick guess. The review decides."),
      h("div.row", {},
        primary("Take it back", () => takeBack(false)), button("Take back + hint", () => takeBack(true)),
        button(this.view.due === "over" ? "See the review" : "Play on", playOn, key("n"))),
      bullets(tutor.reasons));
  }

  remarks() {
    return this.original && note(`The record as you wrote it is kept in ${this.original}.`);
  }

  actions() {
    const { due, no_model, is_typed } = this.view;
    const switchTutor = () => {
      remember("tutor", !this.hasTutor);
      this.show({ hasTutor: !this.hasTutor, tutor: null });
      this.goOnSoon();
    };
    return [
      due === "dice" && !is_typed && primary("Roll for me", () => this.act("roll")),
      !no_model && button("Full advice", () => this.advise(), { disabled: due !== "move" || this.frames.length > 0, ...key("a") }),
      !no_model && button(`Tutor: ${this.hasTutor ? "on" : "off"}`, switchTutor, key("t")),
    ];
  }
}

export class Trial extends Table {
  constructor(settings) {
    super(settings);
    const { position, played, from, made = [] } = settings;
    Object.assign(this, { position, played, from, made, back: from ? addressOf(...from) : "#" });
  }

  get mayTakeBack() {
    return this.made.length > 0;
  }

  get question() {
    return { position: { stamp: this.firstStamp, ...this.position }, made: this.made };
  }

  send(request) {
    return ask("try", { position: this.position, made: this.made, ...request });
  }

  answered({ made, steps, stamp }) {
    const { position, played, from, trail } = this;
    this.made = made;
    if (!made.length) this.firstStamp = stamp; // The file may be edited while it is on show.
    this.keepInAddress("try", { position, played, from, made, steps, trail });
  }

  takeBack(made = this.made.slice(0, -1)) {
    return this.exchange("look", { made, hand: undefined });
  }

  titles() {
    return [`Try ${this.view.progress}`, "Nothing here is saved"];
  }

  coach() {
    const { verdict } = this.view;
    if (!verdict) return null;
    const good = verdict.figure ? `cannot be told from the best move. The gap is ${costOf(verdict)}.` : `${verdict.is_estimate ? "seems" : "is"} as good as any move.`;
    return h("div.card.tutor.unasked", { class: [verdict.grade || "best"] },
      h("p", {}, badge(verdict.grade || "good"), ` ${capital(verdict.text)} `, verdict.grade ? `costs ${costOf(verdict)}.` : good),
      h("div.row", {},
        primary("Try again", () => this.inTurn(() => this.takeBack([]))),
        button("Rank my move", () => this.advise()),
        h("a.button", { href: this.back }, "Done")),
      verdict.grade && h("p", {}, h("b", {}, "Better: "), verdict.better.described),
      bullets(verdict.reasons));
  }

  remarks() {
    return this.played && note(`The game went: ${this.played}.`);
  }

  actions() {
    const { verdict, no_model } = this.view;
    return !verdict && !no_model && button("Full advice", () => this.advise(), key("a"));
  }
}
