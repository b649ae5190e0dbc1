import { h } from "./dom.js";
import { Screen, addressOf, ask, button, go, primary, problem, stepper, toggle, xs } from "./screen.js";

export class Home extends Screen {
  refresh() {
    this.inTurn(async () => {
      this.shelf = await ask("shelf");
      this.rules ??= { game: this.shelf.games[0].game };
    });
  }

  render() {
    const { shelf, rules } = this;
    if (!shelf) return this.placeholder();
    const ofKind = (...kinds) => shelf.files.filter((entry) => kinds.includes(entry.kind));
    const start = (typed_dice) => () => this.inTurn(async () => this.leave("game", await ask("new", { rules, typed_dice })));
    const choice = (title, isChosen, chosen) => toggle(title, isChosen, () => this.show({ rules: chosen }));
    const [saved, unreadable] = [ofKind("game", "sheet"), ofKind("unreadable")];
    return h("main.home", {},
      h("header", {}, h("img", { src: "static/icon.svg", alt: "" }),
        h("h1", {}, "rollsim", h("small", {}, "Play beside expert, and learn why"))),
      h("section.card", {},
        h("h2", {}, "New game"),
        h("div.row", { role: "group", "aria-label": "Map" },
          shelf.games.map(({ game, title }) => choice(title, rules.game === game, { game })),
          ofKind("map").map(({ file, title, rounds }) => choice(title, rules.map === file, { map: file, rounds }))),
        rules.map && stepper("Rounds", rules.rounds, 1, shelf.most_rounds, (rounds) => this.show({ rules: { ...rules, rounds } })),
        primary(["Play", h("small", {}, "The dice are rolled for you")], start(false)),
        button(["Play at a real table", h("small", {}, "Tap in the dice as they fall")], start(true)),
        button(["Set up a sheet", h("small", {}, "Copy any position, and ask the coach")], () => go("sheet", { rules }))),
      problem(this.error),
      saved.length > 0 && h("section", {}, h("h2", {}, "Your games"), h("ul.shelf", {}, saved.map(listed))),
      unreadable.length > 0 && h("details", {},
        h("summary", {}, `Files that cannot be opened here (${unreadable.length})`),
        unreadable.map((entry) => h("p.note", {}, entry.problem))),
      h("p.note", {}, `Every move is saved in ${shelf.folder}.`, shelf.unlisted > 0 && ` ${shelf.unlisted} older files are not listed.`));
  }
}

function listed({ file, kind, title, played, turns, score }) {
  const screen = score === null ? kind : "review";
  const status = { sheet: "A sheet", game: `Turn ${played + 1} of ${turns}`, review: xs(score) }[screen];
  return h("li", {}, h("a", { href: addressOf(screen, { file }) },
    h("span", {}, file, h("small", {}, title)), h("b", {}, status)));
}
