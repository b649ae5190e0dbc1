// What every screen shares: talking to the server, the address, and the frame.

import { draw, h } from "./dom.js";

const UNREACHABLE = "The server does not answer. Every move so far is saved: start 'rollsim serve' again.";
const PROBE_MS = 2000;

export async function ask(action, request = {}) {
  const headers = { "Content-Type": "application/json" };
  const sent = fetch(`api/${action}`, { method: "POST", headers, body: JSON.stringify(request) });
  const response = await sent.catch(() => Promise.reject(new Error(UNREACHABLE)));
  if (response.headers.get("Content-Type") !== "application/json") throw new Error(await response.text());
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// The address holds a screen's name and its settings, so a reload comes back to it.
export const addressOf = (name, settings) => `#${name}/${encodeURIComponent(JSON.stringify(settings))}`;
export const go = (name, settings) => location.assign(addressOf(name, settings));

export class Screen {
  error = "";
  isOpen = true;
  #queue = Promise.resolve();
  #waiting = 0;
  #drops = 0;
  #probe;

  // Taps are dealt with in order, each with the answer to the one before.
  inTurn(task) {
    this.#setWaiting(+1);
    const drops = this.#drops;
    this.#queue = this.#queue
      .then(() => this.isOpen && drops === this.#drops && task())
      .then(() => (this.error = ""), (error) => (this.error = this.#noted(error)))
      .then(() => (this.show(), this.#setWaiting(-1)));
  }

  dropQueued() {
    this.#drops += 1;
  }

  #noted({ message }) {
    if (message === UNREACHABLE) this.#awaitServer();
    return message;
  }

  #awaitServer() {
    const recover = () => {
      if (this.advice?.error === UNREACHABLE) this.advice = null;
      if (this.error === UNREACHABLE) this.error = "";
      this.show();
      this.refresh();
    };
    const probe = () => fetch("static/icon.svg", { cache: "no-store" }).then(recover, () => this.#awaitServer());
    clearTimeout(this.#probe);
    if (this.isOpen) this.#probe = setTimeout(probe, PROBE_MS);
  }

  // A slow question, which holds up nothing. Only the latest one's answer is kept.
  async consult(name, request) {
    const slot = { isPending: true };
    this.show({ [name]: slot });
    await ask(name, request).then((answer) => (slot.answer = answer), (error) => (slot.error = this.#noted(error)));
    slot.isPending = false;
    this.show();
  }

  // What is still queued is dropped, so a double tap starts one game.
  leave(name, settings) {
    this.isOpen = false;
    go(name, settings);
  }

  show(changes) {
    Object.assign(this, changes);
    if (this.isOpen) draw(document.getElementById("page"), [this.render()]);
  }

  #setWaiting(change) {
    this.#waiting += change;
    if (this.isOpen) document.body.dataset.busy = this.#waiting > 0;
  }

  placeholder() {
    return h("main.home", {}, header("rollsim"), this.error ? problem(this.error) : spinner("Loading…"));
  }
}

export function header(title, subtitle, extra, back = "#") {
  return h("header", {},
    h("a.back", { href: back, "aria-label": "Back" }, "‹"),
    h("h1", {}, title, h("small", {}, subtitle)),
    extra);
}

export const button = (label, onclick, props) => h("button", { type: "button", onclick, ...props }, label);
export const primary = (label, onclick, props) => button(label, onclick, { class: ["primary"], ...props });
export const toggle = (label, isOn, onclick, props) => button(label, onclick, { "aria-pressed": !!isOn, ...props });
export const problem = (text) => text && h("p.problem", { role: "alert" }, text);
export const spinner = (text) => h("p.waiting", { role: "status" }, text);
export const badge = (grade) => h("span.badge", { class: [grade] }, grade);
export const bullets = (lines) => lines.length > 0 && h("ul", {}, lines.map((line) => h("li", {}, line)));
export const xs = (count) => `${count} X${count === 1 ? "" : "s"}`;

export function stepper(label, value, least, most, change) {
  const step = (sign, word, by, limit) =>
    button(sign, () => change(value + by), { disabled: value === limit, "aria-label": `${label}: ${word}` });
  return h("div.stepper", { role: "group", "aria-label": label },
    h("span", {}, label), step("−", "less", -1, least), h("output", {}, value), step("+", "more", +1, most));
}

export function rulesNote({ rules, caveats, no_model }) {
  const assumed = rules.filter((rule) => rule.standing === "assumed").length;
  return [
    no_model && h("p.note.command", {}, `You can play, but nothing is judged. ${no_model}`),
    caveats.map((caveat) => h("p.note", {}, caveat)),
    h("details", {},
      h("summary", {}, `Rules (${assumed} assumed)`),
      h("dl", {}, rules.map((rule) => [
        h("dt", {}, `${rule.option}: ${rule.value} `, rule.standing !== "printed" && badge(rule.standing)),
        h("dd", {}, rule.about),
      ]))),
  ];
}
