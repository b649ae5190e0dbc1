"""What an experiment gives the study: its rule sets, their other readings, and who plays."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from rollsim.analyses.studies.balance.guide import Assumption, Guide, Settings, Style
from rollsim.analyses.studies.schedule import TRAINING_GAMES
from rollsim.engine.table import Player, Rules, Table
from rollsim.errors import InputError
from rollsim.experiment.model import Cell, Experiment
from rollsim.experiment.players import built_in_player
from rollsim.inputs.documents import from_python
from rollsim.inputs.options import as_data, shown
from rollsim.players.strong import default_player, strong_player
from rollsim.system.fingerprint import fingerprint
from rollsim.text.words import quote

MAX_RULE_SETS, MAX_GUESTS = 4, 3
_NO_STRATEGIES = "random", "search", "playbook", "optimal", "expert"


class Scope:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.game = experiment, experiment.game
        self.guide = next(iter(self.game.offered(Guide)), Guide())
        found = self._rule_sets()
        # By name, and then by the rising count of players who affect one another.
        self.rule_sets = {name: dict(sorted(found[name].items())) for name in found}
        self.rule_sets = dict(list(self.rule_sets.items())[:MAX_RULE_SETS])
        self.left_out = len(found) - len(self.rule_sets)
        self.counts = sorted({count for own in self.rule_sets.values() for count in own})
        # It stands in for the strong player where that one is too slow, or has no model.
        heuristic = self.game.policies.get("heuristic")
        self.stand_in = (
            Style("heuristic", "heuristic") if heuristic and not self.game.code else None
        )

    def _rule_sets(self) -> dict[str, dict[int, Rules]]:
        """Cases that repeat one another exactly stay apart: they set rules against themselves."""
        cases, cells = self.experiment.resolved["cases"], self.experiment.cells
        changes = [
            fingerprint(_rules_among(cases.get(cell.point.case, {}) | cell.point.swept))
            for cell in cells
        ]
        twins: dict[str, dict[str, int]] = {}
        groups = []
        for cell, change in zip(cells, changes, strict=True):
            groups.append(twins.setdefault(fingerprint([change, cell.table.seats]), {}))
            groups[-1].setdefault(cell.point.case, len(groups[-1]))
        names: dict[tuple[str, int], str] = {}
        found: dict[str, dict[int, Rules]] = {}
        for cell, change, alike in zip(cells, changes, groups, strict=True):
            key, count = (change, alike[cell.point.case]), len(cell.table.seats)
            name = names.setdefault(key, self._name(cell, is_twin=len(alike) > 1))
            found.setdefault(name, {}).setdefault(self.game.seats_together(count), cell.table.rules)
        return found

    def _name(self, cell: Cell, is_twin: bool) -> str:
        point, variant, cases = cell.point, self.guide.variant, self.experiment.resolved["cases"]
        swept = [
            str(value).title() if key == variant else f"{key} = {shown(value)}"
            for key, value in _rules_among(point.swept).items()
        ]
        case = point.case if is_twin or any(map(_rules_among, cases.values())) else ""
        title = cell.table.rules[variant].title() if variant else self.game.title
        return ", ".join(filter(None, [case, *swept])) or title

    def each(self) -> Iterator[tuple[str, int, Rules]]:
        for name, own in self.rule_sets.items():
            yield from ((name, count, rules) for count, rules in own.items())

    def assumed(self, rules: Rules) -> list[str]:
        notes = self.game.rulebook.notes(rules)
        return [note.option for note in notes if note.option and note.standing == "assumed"]

    def changed(self, rules: Rules, changes: Settings) -> Rules:
        options = (each for each in self.game.rulebook.options if each.name in changes)
        return rules | {each.name: each.parse(from_python(changes[each.name])) for each in options}

    def read_as(self, rules: Rules, reading: Settings) -> Rules:
        """A reading may name options that these rules lack."""
        assumed = self.assumed(rules)
        return self.changed(rules, {key: reading[key] for key in reading if key in assumed})

    def assumptions(self) -> list[Assumption]:
        """Whatever the experiment varies, or moves from its default, is no guess."""
        settled = set(_rules_among(dict.fromkeys(self.experiment.varied_keys)))
        settled = {key.split(".")[0] for key in settled}
        found = {}
        for _, count, rules in self.each():
            given = {key: from_python(rules[key]) for key in rules if key == self.guide.variant}
            usual = self.game.rulebook.resolve(given, count, from_python({}))
            settled |= {key for key in rules if as_data(rules[key]) != as_data(usual.get(key))}
            for note in self.game.rulebook.notes(rules):
                readings = {shown(value): {note.option: value} for value in note.alternatives}
                question = f"What is {note.option}? We assume {note.value}."
                found[note.option] = Assumption(question, readings)
        return [
            each
            for each in self.guide.assumptions or found.values()
            if each.readings and all(map(settled.isdisjoint, each.readings.values()))
        ]

    def table(self, rules: Rules, count: int, style: Style | None = None) -> Table:
        """With one style in every seat, or else the strong player."""
        if style := style or self.guide.strong:
            player = built_in_player(self.game, rules, style.policy, **style.params)
        else:
            with self.game.blaming():
                player = strong_player(self.game, rules, count, TRAINING_GAMES)
        if not self.game.policies[player.policy].takes_habits:
            raise InputError(
                f"The balance study needs {quote(player.policy)} to make mistakes. In the game's "
                "file, rename its parameter 'habits' or 'mistakes'."
            )
        return Table(self.game.name, rules, (player,) * count, False, self.game.code)

    def players(self, styles: Iterable[Style], rules: Rules) -> Iterator[Player]:
        for style in styles:
            player = built_in_player(self.game, rules, style.policy, style.name, **style.params)
            tuned = (o for o in self.game.params_of(style.policy) if o.name in style.params)
            if not any(option.idle_because(rules, player.params) for option in tuned):
                yield player

    def strategies(self, rules: Rules, count: int) -> list[Player]:
        """The game's own, the experiment's, and the most and the least of each fact of a move."""
        game, pushed = self.game, {style.policy for style in self.guide.strategies}
        names = [name for name in game.policies if name not in (*_NO_STRATEGIES, *pushed)]
        own = [default_player(game, name) for name in names]
        seated = {p.name: p for cell in self.experiment.by_point[0] for p in cell.table.players}
        guests = [
            game.equip(replace(each, rules={}), rules, count)
            for each in seated.values()
            if each.policy == "playbook" or each.policy not in _NO_STRATEGIES
            if each.code or each.params != default_player(game, each.policy).params
        ]
        lines = [
            Style(f"{verb} {fact.name}", "playbook", {"habits": [{verb: fact.name}]})
            for verb in ("most", "least")
            for fact in game.facts.values()
            if fact.of_move and not fact.words
        ]
        found = [*own, *self.players([*self.guide.strategies, *lines], rules), *guests[:MAX_GUESTS]]
        names = [each.name for each in found]
        return [
            replace(each, name=f"{each.name}, as listed") if each.name in names[:index] else each
            for index, each in enumerate(found)
        ]


def _rules_among(settings: Mapping[str, object]) -> dict[str, object]:
    return {k.removeprefix("rules."): v for k, v in settings.items() if k.startswith("rules.")}
