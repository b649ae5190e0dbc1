"""A goal's figures, and a tuning's settings, in words."""

from dataclasses import dataclass
from typing import Any

from rollsim.analyses.tuning.goals import Component, Measured
from rollsim.analyses.tuning.model import Values, Varied
from rollsim.analyses.tuning.outcome import Probe, Tuned
from rollsim.inputs.options import shown
from rollsim.stats.intervals import Estimate
from rollsim.text.words import ORDINALS, listed

_MOST_SETTINGS_SAID = 6


def name_of(setting: Varied) -> str:
    return setting.key.removeprefix("rules.")


def start_of(setting: Varied) -> str:
    return listed(("not set" if each is None else shown(each) for each in setting.starts), "or")


def said(value: Any) -> str:
    return "none" if value is None else shown(value)


def probe_text(probe: Probe) -> str:
    value = f"{start_of(probe.setting)} (as written)" if probe.is_start else said(probe.value)
    return f"{name_of(probe.setting)} = {value}"


@dataclass(frozen=True)
class Wording:
    tuned: Tuned

    @property
    def is_share(self) -> bool:
        return not self.tuned.goal.by_score

    @property
    def unit(self) -> str:
        return "percentage points" if self.is_share else self.tuned.tuning.plan.game.score_unit

    @property
    def cells(self) -> int:
        return len({part.cell.number for part in self.tuned.start.parts})

    @property
    def wins(self) -> str:
        """What a place in the order of play wins."""
        return "rounds" if self.tuned.start.parts[0].by == "place" else "games"

    @property
    def subject(self) -> str:
        """What the goal's figure is."""
        goal, player = self.tuned.tuning.goal, self.tuned.tuning.player
        if self._is_one_share:
            goal = "win_rate"
        elif self.tuned.goal.wins_mislead:
            goal = "even_score" if self.tuned.goal.is_gap else "score"
        text = {
            "even_score": f"the largest gap between {player}'s mean score and a rival's",
            "score": f"{player}'s mean score",
            "win_rate": f"{player}'s share of wins",
            "even": f"{player}'s distance from an equal share of wins",
            "fair_order": f"the largest distance of a place from an equal share of {self.wins} won",
        }[goal]
        over = "in the worst of" if self.tuned.goal.is_gap else "averaged over"
        return f"{text}, {over} {self.cells} cells," if self.cells > 1 else text

    @property
    def axis(self) -> str:
        if self.tuned.goal.is_gap and not self.is_share:
            return f"Gap between mean scores, in {self.unit}"
        if self.tuned.goal.is_gap:
            return "Distance from an equal share, in percentage points"
        return "Share of wins, in percent" if self.is_share else f"Mean {self.unit}"

    def scaled(self, estimate: Estimate) -> Estimate:
        return estimate.scaled(100) if self.is_share else estimate

    def amount(self, estimate: Estimate) -> str:
        return f"{self.scaled(estimate).text(1 if self.is_share else 2)} {self.unit}"

    def figure(self, measured: Measured) -> str:
        """Of the subject."""
        if self._is_one_share:
            return measured.parts[0].value.percent()
        is_rate = self.is_share and not self.tuned.goal.is_gap
        return measured.value.percent() if is_rate else self.amount(measured.value)

    @property
    def _is_one_share(self) -> bool:
        return self.tuned.tuning.goal == "even" and self.is_share and self.cells == 1

    def change_of_share(self) -> str:
        """For `fair_order`: what became of the seat or place that was farthest from equal."""

        def place(part: Component) -> tuple[object, ...]:
            return part.cell.number, part.by, part.position

        def distance(part: Component) -> tuple[float, float]:
            # Two seats are equally far, and the favored one tells more.
            return round(abs(part.value.mean - part.equal_share), 9), part.value.mean

        now = {place(part): part for part in self.tuned.winner.parts}
        if not (shared := [part for part in self.tuned.start.parts if place(part) in now]):
            return ""
        before = max(shared, key=distance)
        after, who = now[place(before)], f"seat {before.position}"
        if before.by == "place":
            who = f"the {ORDINALS[before.position - 1]} to play"
        where = f" in {before.cell.label}" if self.cells > 1 else ""
        return (
            f"{who} now wins {after.value.percent()} of {self.wins}{where}, against "
            f"{before.value.percent()} before. An equal share is {100 * after.equal_share:.3g}%"
        )

    def settings(self, values: Values) -> str:
        varied = [each for each in self.tuned.tuning.varied if each.key in values]
        if len(varied) > _MOST_SETTINGS_SAID:
            return f"the {len(varied)} values in the table"
        return listed(f"{name_of(each)} = {said(values[each.key])}" for each in varied)

    def part(self, part: Component) -> str:
        place = f"{part.by} {part.position}" if part.by else ""
        if part.rival:
            place = f"less {part.rival}"
        where = part.cell.label if self.cells > 1 or not place else ""
        return ", ".join(filter(None, [where, place]))
