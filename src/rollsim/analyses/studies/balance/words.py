"""The words and figures that the report's parts share."""

import math
from collections.abc import Iterable, Mapping, Sequence

from rollsim.analyses.studies.balance import verdicts
from rollsim.analyses.studies.balance.evidence import Evidence
from rollsim.analyses.studies.balance.trials import MISTAKES, Trial
from rollsim.analyses.studies.balance.verdicts import NEITHER, Subject
from rollsim.analyses.studies.schedule import Part
from rollsim.engine.game import Game
from rollsim.engine.habits.lines import lines_of
from rollsim.engine.habits.words import line_in_words
from rollsim.engine.table import Player
from rollsim.stats.intervals import Estimate, average
from rollsim.text.words import listed

PRECISE = 0.02  # A percentage with a narrower margin is shown without it.
CARELESS_MEANS = f"makes one move in {1 / MISTAKES:g} at random"

_STATEMENTS = {
    (verdicts.PLACES, verdicts.FAIR): "single rounds are fair",
    (verdicts.PLACES, verdicts.UNFAIR): "the turn order makes single rounds unfair",
    (verdicts.SEATS, verdicts.FAIR): "whole games are fair",
    (verdicts.SEATS, verdicts.UNFAIR): "whole games favor some seats",
    (verdicts.SKILL_PAYS, verdicts.YES): "skill pays",
    (verdicts.SKILL_PAYS, verdicts.NO): "choices make next to no difference",
    (verdicts.DOMINANT, verdicts.YES): "one simple strategy does about as well as strong play",
    (verdicts.DOMINANT, verdicts.NO): "no simple strategy that we tried matches strong play",
}


def statement(topic: str, word: str, rule_sets: int = 2) -> str:
    if (topic, word) == (verdicts.BETTER, NEITHER):
        return f"{'neither' if rule_sets == 2 else 'no'} version is clearly ahead"
    if topic == verdicts.MORE_SKILL:
        return f"carelessness costs more in {word}"
    return _STATEMENTS.get((topic, word), f"{word} is ahead")


def statements(words: Mapping[Subject, str], names: Sequence[str]) -> list[str]:
    """Rule sets with one verdict share a clause, which names them unless they are all."""
    grouped: dict[str, list[str]] = {}
    for (topic, name), word in words.items():
        grouped.setdefault(statement(topic, word, len(names)), []).append(name)
    return [
        text if own in ([""], list(names)) else f"{text} in {listed(own)}"
        for text, own in grouped.items()
    ]


def both(evidence: Evidence) -> str:
    """The end of a clause that is true of every rule set."""
    return {1: "", 2: " in both"}.get(len(evidence.sets), " in all")


def rotates(trials: Iterable[Trial], evidence: Evidence) -> bool:
    """Whether the rules have each player start equally often."""
    return all(evidence.scope.game.drawings.order_note(trial.table) for trial in trials)


def books(evidence: Evidence) -> str:
    """Few assumed rules give few different rule books, and ours is then among them."""
    count, different = len(evidence.books), len(set(map(repr, evidence.books)))
    if different == count and all(evidence.books):
        return f"{count} other possible rule books"
    return f"{count} rule books ({different} different ones)"


def winners(evidence: Evidence) -> str:
    """In how many of the rule books each rule set is the better balanced."""
    counts, (first, *others) = evidence.book_winners(), evidence.sets
    if not counts:
        return "None of them shows a clear difference in balance"
    rest = (f"{name} in {counts[name]}" for name in others)
    return listed([f"{first} is clearly better balanced in {counts[first]} of them", *rest])


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def percent(share: Estimate) -> str:
    if math.isnan(share.reach):
        return f"{share.mean:z.0%} (too few games to trust)"
    return f"{share.mean:z.0%}" if share.reach <= PRECISE else share.percent(0)


def percents(shares: Iterable[Estimate]) -> str:
    return ", ".join(f"{each.mean:.0%}" for each in shares)


def ordinal(index: int) -> str:
    is_regular = index % 10 > 2 or index // 10 == 1
    return f"{index + 1}{'th' if is_regular else ('st', 'nd', 'rd')[index % 10]}"


def mean_loss(trials: Sequence[Trial], part: Part) -> Estimate:
    return average([trial.loss(part) for trial in trials])


def loss_words(loss: Estimate, is_solo: bool, game: Game) -> str:
    """'wins 12% fewer games', or 'does 1.5 ± 0.1 points worse'."""
    is_loss = round(loss.mean, 4) >= 0
    size = loss.scaled(1 if is_loss else -1)
    if is_solo:
        return f"does {size.text(1)} {game.score_unit} {'worse' if is_loss else 'better'}"
    return f"wins {percent(size)} {'fewer' if is_loss else 'more'} games"


def strategy_words(player: Player, game: Game) -> str:
    lines = lines_of(player)
    is_one_line = player.policy == "playbook" and len(lines) == 1
    return f"“{line_in_words(lines[0], game.facts).rstrip('.') if is_one_line else player.name}”"


def bot_words(trial: Trial, evidence: Evidence) -> str:
    player, strong = trial.table.seats[0], evidence.scope.guide.strong
    if player.policy == "optimal":
        return "optimal, which plays exactly the best moves"
    settings = listed(f"{key} {value}" for key, value in (strong.params if strong else {}).items())
    return f"{player.policy} at {settings}" if settings else player.policy


def setting(trial: Trial, evidence: Evidence) -> str:
    """'Classic, 3 players', less whatever all trials share."""
    name = trial.name if len(evidence.sets) > 1 or trial.count == 1 else ""
    return ", ".join(filter(None, [name, f"{trial.count} players" if trial.count > 1 else ""]))
