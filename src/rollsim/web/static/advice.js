// Full advice. The screen keeps `advice`, and `previewed`: the move that its board shows.

import { h } from "./dom.js";
import { badge, bullets, capital, note, primary, problem, spinner, toggle } from "./parts.js";

export async function consultCoach(screen, request) {
  const { view } = screen;
  const reveal = (block) => document.querySelector(".advice, .consulting")?.scrollIntoView({ block, behavior: "smooth" });
  screen.previewed = null;
  const answered = screen.consult("advice", request);
  reveal("nearest");
  await answered;
  if (screen.view === view) reveal("start"); // If the player is tapping, the board must stay where it is.
}

export function adviceCard(screen, play) {
  const { advice, previewed } = screen;
  if (!advice) return null;
  if (!advice.answer) return h("div.consulting", {}, problem(advice.error) ?? spinner("Playing each move out, many times…"));
  const { lead, because, finding, opinion, remarks, moves, notes } = advice.answer;
  const preview = (move) => screen.show({ previewed: move === previewed ? null : move });
  return h("section.card.advice", { "aria-label": "Advice" },
    h("h2", { role: "status" }, lead || "No move stands out"),
    h("p", {}, [because && `${capital(because)}.`, finding, opinion, ...remarks].filter(Boolean).join(" ")),
    h("ol", {}, moves.map((move) => h("li", {},
      toggle([move.text, " ", move.is_own && badge("yours")], move === previewed, () => preview(move)),
      note(move.figures.map((pair, index) => [index > 0 && " · ", h("span.figure", {}, pair.join(": "))])),
      move === previewed && [insetOf(screen, move.picture), play && primary("Play this move", () => play(move))],
      bullets(move.reasons)))),
    notes.map(note));
}

// On a phone the board has scrolled away, so a move is also shown right below its button.
export const insetOf = (screen, picture) => h("div.inset", {}, screen.board.still(screen, picture));
