// What every screen shares: talking to the server, the address, and what lies over the page.

import { draw, h } from "./dom.js";
import { button, header, rulesDialog, spinner } from "./parts.js";

const UNREACHABLE = "The server does not answer, so that was not saved. Check the network, or start 'rollsim serve' again.";
const PROBE_MS = 2000;
const boards = new Map();

class Unreachable extends Error {
  message = UNREACHABLE;
}

export async function ask(action, request = {}) {
  const headers = { "Content-Type": "application/json" };
  const sent = fetch(`api/${action}`, { method: "POST", headers, body: JSON.stringify(request) });
  const response = await sent.catch(() => Promise.reject(new Unreachable()));
  if (response.headers.get("Content-Type") !== "application/json") throw new Error(await response.text());
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// A board draws one kind of game. plain/board.js shows what it must export.
export async function loadBoard(name) {
  if (!/^\w+$/.test(name)) throw new Error("There is no such board.");
  if (!boards.has(name)) {
    const style = Object.assign(document.createElement("link"), { rel: "stylesheet", href: `boards/${name}/board.css` });
    const styled = new Promise((resolve) => (style.onload = style.onerror = resolve));
    document.head.append(style);
    boards.set(name, (await Promise.all([import(`../boards/${name}/board.js`), styled]))[0]);
  }
  return boards.get(name);
}

// The address holds a screen's name and its settings, so a reload comes back to it.
export const addressOf = (name, settings) => `#${name}/${encodeURIComponent(JSON.stringify(settings))}`;

// A browser may block its storage. Then things are remembered only until the next reload.
const remembered = new Map();

export function remember(key, value) {
  remembered.set(key, value);
  try {
    localStorage.setItem(`${location.pathname}${key}`, JSON.stringify(value));
  } catch {}
}

export function recall(key) {
  try {
    return remembered.has(key) ? remembered.get(key) : JSON.parse(localStorage.getItem(`${location.pathname}${key}`));
  } catch {
    return null;
  }
}

export class Screen {
  error = null;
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
      .then(() => {
        if (!this.isOpen || drops !== this.#drops) return;
        return task().then(() => (this.error = null));
      })
      .catch((error) => (this.error = this.#noted(error)))
      .then(() => (this.show(), this.#setWaiting(-1)));
  }

  dropQueued() {
    this.#drops += 1;
  }

  #noted(error) {
    if (error instanceof Unreachable) this.#awaitServer();
    return error;
  }

  #awaitServer() {
    const recover = () => {
      if (this.advice?.error instanceof Unreachable) this.advice = null;
      this.refresh();
    };
    const probe = () => fetch("static/icon.svg", { cache: "no-store" }).then(recover, () => this.#awaitServer());
    clearTimeout(this.#probe);
    if (this.isOpen) this.#probe = setTimeout(probe, PROBE_MS);
  }

  // A slow question, which holds up nothing. Only the latest one's answer is kept.
  async consult(name, request, answer) {
    const slot = { isPending: true, answer };
    this.show({ [name]: slot, error: null });
    await ask(name, request).then((fresh) => (slot.answer = fresh), (error) => (slot.error = this.#noted(error)));
    slot.isPending = false;
    this.show();
  }

  // What is still queued is dropped, so a double tap starts one game.
  leave(name, settings, inPlace) {
    if (!this.isOpen) return;
    this.isOpen = false;
    location[inPlace ? "replace" : "assign"](addressOf(name, settings));
  }

  keepInAddress(name, settings) {
    try {
      if (this.isOpen) history.replaceState(null, "", addressOf(name, settings));
    } catch {} // Safari refuses more than a hundred changes in a short time. The next one catches up.
  }

  show(changes) {
    Object.assign(this, changes);
    if (!this.isOpen) return;
    const content = this.render();
    draw(document.getElementById("page"), [content ?? this.#placeholder(), content && this.#alert(), this.showsRules && rulesDialog(this)]);
    this.board?.drawn?.(this);
  }

  // It lies over the page, so that it is in view wherever the tap was.
  #alert() {
    return this.error && h("div.alert", {},
      h("p.problem", { role: "alert" }, this.error.message),
      button("✕", () => this.show({ error: null }), { "aria-label": "Close the message" }));
  }

  #placeholder() {
    return h("main.home", {}, header("rollsim"),
      this.error ? h("p.problem", { role: "alert" }, this.error.message) : spinner("Loading…"));
  }

  #setWaiting(change) {
    this.#waiting += change;
    if (this.isOpen) document.body.dataset.busy = this.#waiting > 0;
  }
}
