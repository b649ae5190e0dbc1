"""A question's answer in sentences."""

import math
from dataclasses import dataclass

from rollsim.analyses.cells.unclear import GapWords
from rollsim.analyses.questions.answers import GAMES_TO_ARISE, Answer, Gains
from rollsim.analyses.questions.model import OWN, option_text
from rollsim.engine.game import Game
from rollsim.engine.habits.lines import mistakes_of
from rollsim.inputs.conditions import ALWAYS
from rollsim.report.content import Finding, Tone
from rollsim.stats.intervals import FEWEST_GAMES, Estimate
from rollsim.stats.sequential import clear_sign
from rollsim.stats.standings import Standings
from rollsim.text.words import counted, cut_short, listed, percent, quote

TONES: dict[str, Tone] = {
    "clear": "yes",
    "clear once": "yes",
    "clear as a habit": "yes",
    "no good rule": "no",
}
_MOST_NAMED = 8


@dataclass(frozen=True)
class Verdict:
    game: Game
    answer: Answer

    @property
    def sign(self) -> int:
        return self.answer.sign

    @property
    def _threshold(self) -> float | None:
        return self.answer.decide.get(self.answer.metric)

    @property
    def _words(self) -> GapWords:
        metric, games = self.answer.metric, self.answer.habit.samples
        return GapWords(metric, self.game.score_unit, games, self._threshold)

    @property
    def names(self) -> list[str]:
        return [*self.answer.asked.question.names, OWN]

    def name(self, option: int) -> str:
        is_own = option == len(self.names) - 1
        return (
            f"{self.answer.asked.question.player}'s own choice"
            if is_own
            else quote(self.names[option])
        )

    def standings(self, gains: Gains, repeats: int = 1) -> Standings[int]:
        """A lone option is set against the player's own choice. Endless options are left out."""
        own = len(self.names) - 1
        options = [option for option in range(own) if option not in gains.endless]
        options = options if len(options) > 1 else [*options, own]

        def lead(option: int, other: int, family: int = 1) -> Estimate:
            return gains.difference(option, other, family).scaled(self.sign)

        return Standings(
            options, lambda option: lead(option, options[0]).mean, lead, repeats, self._threshold
        )

    def finding(self) -> Finding:
        answer, figures, verdict = self.sentences()
        once = self.answer.once and self.standings(self.answer.once)
        lead = once.lead(*once.ranked[:2]) if once and len(once.ranked) > 1 else None
        return Finding(f"{answer} {figures}".strip(), lead, verdict)

    def sentences(self) -> tuple[str, str, str]:
        """The answer, the figures of each kind, and a verdict."""
        answer = self.answer
        if answer.once is None:
            is_given_up = answer.decide and answer.habit.samples >= GAMES_TO_ARISE
            waiting = "So 'decide' did not wait for it." if is_given_up else ""
            return self._never_arose(), waiting, "never arose"
        once, habit = self.standings(answer.once), self.standings(answer.habit)
        as_habit, endless = self._told(habit, "As a habit", "a game"), self._endless()
        if answer.once.moments.games < FEWEST_GAMES:
            seen = counted(answer.once.moments.games, "game")
            too_few = f"It arose in only {seen}: too few to say what is best once."
            needed = FEWEST_GAMES * answer.habit.samples / answer.once.moments.games
            too_few += f" That takes about {float(f'{needed:.2g}'):,.0f} games in all."
            return too_few, _joined(endless, as_habit), ""
        if not (answer.totals["differing"] or endless or answer.habit.apart[0, 1]):
            same = "The options made" if len(self.names) > 2 else "The option and the player made"
            summary, verdict = f"{same} the same move wherever the question arose.", ""
            figures = self.own_judgment(is_ahead=True)
        else:
            summary, verdict = self._summary(once, habit)
            taken_once = self._told(once, "Taken once", "each time")
            figures = _joined(taken_once, as_habit, self.own_judgment(is_ahead=True))
        if bad_rules := self._no_good_rule(answer.once):
            return _joined(bad_rules, endless), figures, "no good rule"
        return _joined(summary, endless), figures, verdict

    def _endless(self) -> str:
        """Names each option under which some game went on for ever."""
        assert self.answer.once
        kinds = {"taken once": self.answer.once.endless, "as a habit": self.answer.habit.endless}
        return _joined(
            *(
                f"With {listed(map(self.name, sorted(options)), 'or')} {kind}, a game never ends, "
                "so that has no figure."
                for kind, options in kinds.items()
                if options
            )
        )

    def _no_good_rule(self, once: Gains) -> str:
        """Says so if the player's own choice clearly beats every option, and else nothing."""
        own, habit = len(self.names) - 1, self.answer.habit

        def signs(gains: Gains) -> set[int]:
            played = [option for option in range(own) if option not in gains.endless]
            gaps = (gains.difference(n, own, len(played)).scaled(self.sign) for n in played)
            return {clear_sign(gap, self._threshold) for gap in gaps}

        if signs(habit) == {-1}:
            kind = "as a habit"
        elif signs(once) == {-1} and 1 not in signs(habit):
            kind = "taken once"
        else:
            return ""
        if own == 1:
            return f"{self.name(0)} is not a good rule: {kind}, it loses to {self.name(own)}."
        each = "each that ends the game" if habit.endless else "each"
        return f"None of the options is a good rule: {kind}, {each} loses to {self.name(own)}."

    def _summary(self, once: Standings[int], habit: Standings[int]) -> tuple[str, str]:
        first, best = self.name(once.best), "better" if len(once.ranked) == 2 else "best"
        if len(once.ranked) < 2 or len(habit.ranked) < 2:
            return "No two ways to play can be compared both once and as a habit.", ""
        if self._is_moot(once) and self._is_moot(habit):
            return "The choice does not matter, once or as a habit.", "equal"
        for other in habit.ranked:
            if once.sign(once.best, other) > 0 > habit.sign(once.best, other):
                reversal = f"{first} beats {self.name(other)} once, but loses to it as a habit"
                return f"The two answers differ: {reversal}.", "answers differ"
        if not once.tied and not habit.tied and once.best != habit.best:
            as_habit = f"{self.name(habit.best)} as a habit"
            return (
                f"The two answers differ: {first} is {best} once, and {as_habit}.",
                "answers differ",
            )
        if not once.tied and not habit.tied:
            return f"The answer is {first}, both once and as a habit.", "clear"
        if not once.tied:
            return f"The answer is {first} once; as a habit, {self._tie(habit)}.", "clear once"
        if not habit.tied:
            as_habit = f"The answer is {self.name(habit.best)} as a habit"
            return f"{as_habit}; taken once, {self._tie(once)}.", "clear as a habit"
        verdict = self._words.verdict(*self._tied_leads(once), *self._tied_leads(habit))
        if (tie := self._tie(once)) == self._tie(habit):
            return f"{tie[0].upper()}{tie[1:]}, once or as a habit.", verdict
        return f"Taken once, {self._tie(once)}; as a habit, {self._tie(habit)}.", verdict

    def _tied_leads(self, standings: Standings[int]) -> list[Estimate]:
        return [standings.lead(standings.best, other) for other in standings.tied]

    def _is_moot(self, standings: Standings[int]) -> bool:
        leads = (standings.lead(standings.best, other) for other in standings.ranked[1:])
        return all(map(self._words.is_equal, leads))

    def _tie(self, standings: Standings[int]) -> str:
        """A clause, for standings with no sole leader."""
        if self._is_moot(standings):
            return "the choice does not matter"
        if self._words.verdict(*self._tied_leads(standings)) == "equal":
            level = sorted([standings.best, *standings.tied])
            return f"{listed(map(self.name, level))} share first place"
        return f"no option is clearly {'better' if len(standings.ranked) == 2 else 'best'}"

    def _told(self, standings: Standings[int], kind: str, per: str) -> str:
        if len(standings.ranked) < 2:
            return ""
        best, second = standings.ranked[:2]
        text = f"{kind}, {self._lead(standings.lead(best, second), best, second, per)}"
        if math.isnan(standings.lead(best, second).margin):
            return f"{text}, but the games are too few to rely on that."
        if not standings.tied:
            text += ", the next best." if len(standings.ranked) > 2 else "."
            return _joined(text, self._words.caution(standings.lead(best, second)))
        unsure = [n for n in standings.tied if not self._words.is_equal(standings.lead(best, n))]
        if unsure == [second]:
            text += ", which could be luck"
        elif unsure:
            text += f", and cannot be told from {listed(map(self.name, unsure), 'or')}"
        worse = [self.name(each) for each in standings.ranked[1:] if each not in standings.tied]
        text += f"; it is clearly ahead of {listed(worse)}." if worse else "."
        gaps = {(self.name(best), self.name(n)): standings.lead(best, n) for n in standings.tied}
        return f"{text} {self._words.nearest(gaps, bool(worse) or standings.tied != [second])}"

    def _lead(self, lead: Estimate, option: int, other: int, per: str) -> str:
        one, another = self.name(option), self.name(other)
        if self.answer.metric == "win_rate":
            amount = lead.scaled(100).text(1)
            return f"{one} wins {amount} percentage points more often than {another}"
        amount = f"{lead.text()} {self.game.score_unit} {per}"
        return f"{one} {'saves' if self.sign < 0 else 'gains'} {amount} against {another}"

    def own_judgment(self, is_ahead: bool = False) -> str:
        """How the best habit compares with leaving it to the player, if that `is_ahead` or not."""
        habit, own = self.standings(self.answer.habit), len(self.names) - 1
        if own in habit.ranked:
            return ""
        gap = self.answer.habit.difference(own, habit.best, own).scaled(self.sign)
        sign = clear_sign(gap, self._threshold)
        if is_ahead != (sign > 0):
            return ""
        pair = (own, habit.best) if gap.mean >= 0 else (habit.best, own)
        text = self._lead(gap.scaled(1 if gap.mean >= 0 else -1), *pair, "a game")
        if not self.answer.habit.apart[own, habit.best]:
            return f"In these games, the habit of {self.name(habit.best)} equals {self.name(own)}."
        if math.isnan(gap.margin):
            return ""
        if sign:
            return _joined(f"Over whole games, {text}.", self._words.caution(gap))
        doubt = "" if self._words.is_equal(gap) else ", which could be luck"
        return f"Over whole games, {text}{doubt}. {self._words.outlook(gap)}"

    def by_group(self) -> str:
        groups = self.answer.groups
        clear: dict[int, list[str]] = {}
        for group, gains in groups.items():
            standings = self.standings(gains, len(groups))
            if len(standings.ranked) > 1 and not standings.tied:
                clear.setdefault(standings.best, []).append(
                    " / ".join(self.answer.values_of(group))
                )
        by = " / ".join(self.answer.asked.question.by)
        if not clear:
            return f"Split by {by}, no group has a clear answer." if groups else ""
        wins = [
            f"{self.name(option)} where {by} is {listed(cut_short(values, _MOST_NAMED), 'or')}"
            for option, values in clear.items()
        ]
        unclear = len(groups) - sum(map(len, clear.values()))
        rest = (
            f"In {counted(unclear, 'other group')} no option is clearly ahead." if unclear else ""
        )
        return _joined(f"Taken once, the answer is {'; '.join(wins)}.", rest)

    def how_often(self) -> str:
        answer, question = self.answer, self.answer.asked.question
        games, totals = answer.habit.samples, answer.totals
        if answer.once is None:
            return ""
        forks, held = answer.once.samples, self._held
        share = answer.once.moments.games / games
        text = (
            f"It arose {counted(forks, 'time')} in {counted(games, 'game')}: at least once in "
            f"{percent(share)} of them, and at {percent(forks / int(totals['decisions']))} of "
            f"{question.player}'s decisions."
        )
        if mistakes := mistakes_of(answer.asked.player):
            text += f" At about {percent(mistakes)} of them it made a mistake, and took no option."
        if held > forks:
            others = counted(held - forks, "other decision")
            others += "" if question.when == ALWAYS else " that met 'when'"
            cause = "an option had no legal move"
            if self._is_about_order:
                cause = "there were not two dice that the options tell apart"
            text += f" It leaves out {others}, where {cause}."
        return text

    @property
    def _is_about_order(self) -> bool:
        return all(lines[0].verb == "first" for lines in self.answer.asked.question.options)

    @property
    def _held(self) -> int:
        return int(self.answer.totals["parts_held"][len(self.answer.asked.question.when.parts) - 1])

    def _never_arose(self) -> str:
        question, totals = self.answer.asked.question, self.answer.totals
        parts = [quote(part.text) for part in question.when.parts]
        start = f"This never arose in {counted(self.answer.habit.samples, 'game')}:"
        if never := [part for part, n in zip(parts, totals["part_held"], strict=False) if not n]:
            return f"{start} {listed(never)} {'was' if len(never) == 1 else 'were'} never true."
        if not self._held:
            last = list(totals["parts_held"]).index(0)
            return f"{start} {parts[last]} was never true together with {listed(parts[:last])}."
        if question.when != ALWAYS:
            start += f" 'when' held {counted(self._held, 'time')}, but"
        options = zip(question.names, question.options, totals["possible"], strict=False)
        if stuck := [f"{quote(name)} ({option_text(each)})" for name, each, n in options if not n]:
            if self._is_about_order:
                return f"{start} never did just one of two dice meet {listed(stuck, 'or')}."
            return f"{start} no move there ever met {listed(stuck, 'or')}."
        return f"{start} the options never all had a move at once."


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
