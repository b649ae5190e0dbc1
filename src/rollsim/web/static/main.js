import { Home } from "./home.js";
import { Review } from "./review.js";
import { loadBoard } from "./screen.js";
import { Game, Trial } from "./table.js";

const SCREENS = new Map([["game", Game], ["try", Trial], ["review", Review]]);
const DOUBLE_TAP_MS = 350;
const DOUBLE_FACE_MS = 200; // Equal dice are tapped in quickly, on one spot.
const DOUBLE_TAP_PIXELS = 24;
let screen;
let lastTap;

async function fromAddress() {
  const [name, text] = location.hash.slice(1).split("/");
  try {
    const settings = JSON.parse(decodeURIComponent(text));
    return new (name === "sheet" ? (await loadBoard(settings.board)).Editor : SCREENS.get(name))(settings);
  } catch {
    return new Home();
  }
}

async function open() {
  if (screen) screen.isOpen = false;
  document.body.dataset.busy = true;
  document.getElementById("page").replaceChildren();
  const next = await fromAddress();
  if (screen) screen.isOpen = false;
  screen = next;
  screen.show();
  screen.refresh();
  scrollTo(0, 0);
}

// The second tap would land on whatever the first has put beneath the finger.
function ignoreSecondTap(event) {
  if (event.detail === 0) return; // It came from the keyboard.
  const [repeats, face] = ["[data-repeats]", "[data-face]"].map((mark) => event.target.closest(mark));
  const tap = { x: event.clientX, y: event.clientY, time: event.timeStamp, repeats, face };
  const isFaceAgain = face && lastTap?.face;
  const isNear = lastTap && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < DOUBLE_TAP_PIXELS;
  if (isNear && tap.time - lastTap.time < (isFaceAgain ? DOUBLE_FACE_MS : DOUBLE_TAP_MS) && !(repeats && repeats === lastTap.repeats)) {
    event.preventDefault();
    event.stopPropagation();
    if (isFaceAgain) screen.show({ droppedFace: true });
  } else {
    lastTap = tap;
  }
}

history.scrollRestoration = "manual";
addEventListener("hashchange", open);
addEventListener("click", ignoreSecondTap, { capture: true });
document.addEventListener("visibilitychange", () => document.hidden || screen?.refresh());
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (event.repeat) return; // A held U would undo the whole game.
  const key = CSS.escape(event.key.toLowerCase());
  (document.querySelector("[role=dialog]") ?? document).querySelector(`[aria-keyshortcuts="${key}"]`)?.click();
});
open();
