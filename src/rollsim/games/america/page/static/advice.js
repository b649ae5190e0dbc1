// Full advice. The screen keeps `advice`, and `previewed`: the move that its map shows.

import { insetOf } from "./board.js";
import { h } from "./dom.js";
import { badge, bullets, problem, spinner, toggle } from "./screen.js";

export async function consultCoach(screen, request) {
  const { view } = screen;
  screen.previewed = null;
  await screen.consult("advice", request);
  if (screen.view !== view) return; // The player is tapping, so the map must stay where it is.
  document.querySelector(".advice")?.scrollIntoView({ block: "start", behavior: "smooth" });
}

export function adviceCard(screen) {
  const { advice, previewed } = screen;
  if (advice?.isPending) return spinner("Playing each move out, many times…");
  if (!advice?.answer) return problem(advice?.error);
  const { lead, explanation, moves, notes } = advice.answer;
  const preview = (move) => screen.show({ previewed: move === previewed ? null : move });
  return h("section.card.advice", { "aria-label": "Advice" },
    h("h2", { role: "status" }, lead),
    h("p", {}, explanation.join(" ")),
    h("ol", {}, moves.map((move) => h("li", {},
      toggle([move.text, " ", move.is_own && badge("yours")], move === previewed, () => preview(move),
        { title: "Show on the map" }),
      h("p.note", {}, move.figures.filter(([, figure]) => figure)
        .map((pair, index) => [index > 0 && " · ", h("span.figure", {}, pair.join(": "))])),
      move === previewed && insetOf(screen.view.board, move.sheet),
      bullets(move.reasons)))),
    notes.map((note) => h("p.note", {}, note)));
}
