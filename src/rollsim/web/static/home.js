import { h } from "./dom.js";
import { button, capital, note, primary, stepper, toggle } from "./parts.js";
import { Screen, addressOf, ask, recall, remember } from "./screen.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const nameOf = ({ start }) => JSON.stringify([start.game, start.rules.map ?? start.rules]);

export class Home extends Screen {
  chosen = recall("offer");
  seats = [];

  refresh() {
    this.inTurn(async () => (this.shelf = await ask("shelf")));
  }

  render() {
    const { shelf } = this;
    if (!shelf) return null;
    const [saved, unreadable] = ["kind", "problem"].map((field) => shelf.files.filter((entry) => entry[field]));
    const draft = recall("unsaved sheet");
    return h("main.home", {},
      h("header", {}, h("img", { src: "static/icon.svg", alt: "" }),
        h("h1", {}, "rollsim", h("small", {}, "Play a dice game, with a coach"))),
      this.newGame([...shelf.offers, ...shelf.files.flatMap((entry) => entry.offer ?? [])]),
      draft && h("a.button", { href: addressOf("sheet", draft) }, "Go on with your unsaved sheet"),
      saved.length > 0 && h("section", {}, h("h2", {}, "Your games"), h("ul.shelf", {}, saved.map(listed))),
      unreadable.length > 0 && h("section", {},
        h("h2", {}, "Files that cannot be opened"),
        unreadable.map(({ file, problem }) => h("p.note.doubt", {}, h("b", {}, file), h("br"), problem))),
      note([`Every move is saved in ${shelf.folder}.`, shelf.unlisted > 0 && ` ${shelf.unlisted} older files are not listed.`]));
  }

  newGame(offers) {
    const offer = offers.find((each) => nameOf(each) === this.chosen) ?? offers[0];
    const { board, players: [fewest, most], sitters, about, most_rounds } = offer;
    const rounds = this.rounds ?? offer.start.rules.rounds;
    const start = { ...offer.start, rules: { ...offer.start.rules, rounds } };
    const seats = most > 1 ? Array.from({ length: this.count ?? fewest }, (_, seat) => this.seats[seat] ?? sitters[seat && 1]) : [];
    const begin = (typed_dice) => () => this.inTurn(async () => this.leave("game", await ask("new", { start, seats, typed_dice })));
    const choose = (each) => {
      remember("offer", nameOf(each));
      this.show({ chosen: nameOf(each), seats: [], count: null, rounds: null });
    };
    const sitter = (name, seat) => h("label.stepper", {}, h("span", {}, `Seat ${seat + 1}`, h("small.note", {}, Object.hasOwn(about, name) && capital(about[name]))),
      h("select.sitter", { onchange: ({ target }) => ((this.seats[seat] = target.value), this.show()) },
        sitters.map((each) => h("option", { selected: each === name }, each))));
    return h("section.card", {},
      h("h2", {}, "New game"),
      h("div.offers", { role: "group", "aria-label": "Game" }, offers.map((each) => toggle(each.title, each === offer, () => choose(each)))),
      most_rounds && stepper("Rounds", rounds, 1, most_rounds, (count) => this.show({ rounds: count })),
      most > fewest && stepper("Players", seats.length, fewest, most, (count) => this.show({ count })),
      seats.length > 1 && h("div.fields", {}, seats.map(sitter)),
      primary(["Play", h("small", {}, "The dice are rolled for you")], begin(false)),
      button(["Play at a real table", h("small", {}, "Tap in the dice as they fall")], begin(true)),
      offer.has_editor && button(["Set up a sheet", h("small", {}, "Copy any position, and ask the coach")],
        () => this.leave("sheet", { board, draft: { start } })));
  }
}

function listed({ file, kind, board, has_editor, title, is_over, progress, standing, time }) {
  const position = has_editor ? addressOf("sheet", { board, file }) : addressOf("try", { position: { file } });
  const status = kind === "position" ? "A position" : is_over ? "Finished" : capital(progress);
  return h("li", {}, h("a", { href: kind === "position" ? position : addressOf(is_over ? "review" : "game", { file }) },
    h("span", {}, title, h("small", {}, file), h("small", {}, WHEN.format(1000 * time))),
    h("b", {}, standing, h("small", {}, status))));
}
