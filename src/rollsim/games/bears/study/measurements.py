"""All that the study measures, under the rules as given and with each assumed rule varied."""

from dataclasses import replace

from rollsim.games.bears.study import parts, sensitivity
from rollsim.games.bears.study.questions import beats_every_field_met
from rollsim.games.bears.study.scope import Scope
from rollsim.games.bears.study.trials import Trial, TrialSchedule


class Measurements:
    """Making one plays the games."""

    def __init__(self, scope: Scope, schedule: TrialSchedule) -> None:
        self.scope, self.counts, self.games = scope, scope.counts, schedule.games
        self.trials = schedule.run(scope.rule_sets, parts.DUELS)
        self.names = list(self.trials)
        self.by_count = [item for players in self.counts for item in self.at(players).items()]
        self.variations, varied = [], {}
        for variation in sensitivity.VARIATIONS:
            changed = [
                variation.applied(r) for r in scope.rule_sets if variation.changes(r, scope.counts)
            ]
            if changed:
                fewer = replace(schedule, variation=variation.name)
                trials = fewer.run(changed, [parts.SKILL, parts.CLAIMS, parts.LEANINGS])
                # A strategy that does not surely beat the all-round field cannot be found dominant.
                contested = {
                    name: own for name, own in trials.items() if beats_every_field_met(own)
                }
                fewer.add(parts.OTHER_FIELDS, contested)
                self.variations.append(variation)
                varied[variation.name] = self.trials | trials
        self.marks = {
            line.key: sensitivity.mark_of(line, self.trials, varied) for line in sensitivity.LINES
        }

    def at(self, players: int) -> dict[str, Trial]:
        return {name: own[self.counts.index(players)] for name, own in self.trials.items()}
