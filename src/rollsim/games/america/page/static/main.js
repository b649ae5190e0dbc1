import { Home } from "./home.js";
import { Review } from "./review.js";
import { SheetEditor } from "./sheet.js";
import { Game, Trial } from "./table.js";

const SCREENS = new Map([["game", Game], ["try", Trial], ["review", Review], ["sheet", SheetEditor]]);
let screen;

function fromAddress() {
  const [name, settings] = location.hash.slice(1).split("/");
  try {
    return new (SCREENS.get(name))(JSON.parse(decodeURIComponent(settings)));
  } catch {
    return new Home();
  }
}

function open() {
  if (screen) screen.isOpen = false;
  document.getElementById("page").replaceChildren();
  screen = fromAddress();
  screen.show();
  screen.refresh();
  scrollTo(0, 0);
}

addEventListener("hashchange", open);
document.addEventListener("visibilitychange", () => document.hidden || screen.refresh());
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (event.repeat) return; // A held U would undo the whole game.
  const key = CSS.escape(event.key.toLowerCase());
  document.querySelector(`[aria-keyshortcuts="${key}"]`)?.click();
});
open();
