"""A tuning's chapter of the report, and its table of trials."""

import math
from dataclasses import astuple
from typing import Any

from rollsim.analyses.cells.unclear import GapWords
from rollsim.analyses.interface import DataTable
from rollsim.analyses.tuning import charts
from rollsim.analyses.tuning.model import Varied
from rollsim.analyses.tuning.outcome import Probe, Tuned
from rollsim.analyses.tuning.wording import Wording, name_of, probe_text, said, start_of
from rollsim.experiment.model import column_value
from rollsim.report.content import Block, Bullets, Chapter, Finding, Listing, Paragraph, Section
from rollsim.runner.copies import SPLIT_WINS
from rollsim.stats.intervals import FEWEST_GAMES, Estimate
from rollsim.text.words import counted, cut_short, listed

_MOST_NAMED = 8
_MOST_PROBES_DRAWN = 24


def tuning_chapter(tuned: Tuned) -> Chapter:
    words = Wording(tuned)
    by_worth = sorted(tuned.tuning.varied, key=lambda each: -_largest_effect(tuned, each))
    answer = _answer(words)
    note = (
        "tuned.yaml is this experiment with the values kept. The rest of this report, and "
        "summary.csv, are of the experiment as written."
    )
    lead: list[Block] = [
        Paragraph(answer.claim, "answer"),
        _settings(words),
        Paragraph(note, "note"),
    ]
    if tuned.best:
        lead.append(charts.check_figure(words))
    findings = [*_change_of_measure(tuned), *_remaining_gap(words), *_what_matters(words, by_worth)]
    sections = [_worth(words, by_worth), _course(words, by_worth)]
    data = _data(tuned) | {"answer": answer.claim, "verdict": answer.verdict}
    sections = [each for each in sections if each.blocks]
    return Chapter("tune", "Tuning", findings, sections, lead, data, is_printed=True)


def _answer(words: Wording) -> Finding:
    tuned = words.tuned
    found, gain = tuned.search, tuned.winner.gain
    trials, values = counted(len(found.trials), "trial"), words.settings(tuned.best)
    if tuned.kept and tuned.tuning.goal == "fair_order" and (change := words.change_of_share()):
        claim = (
            f"With {values}, {change}, and the largest gap from it shrank by "
            f"{words.amount(gain)}, on dice that the search never met."
        )
        return Finding(claim, gain, "gain")
    if tuned.kept:
        before, after = map(words.figure, (tuned.start, tuned.winner))
        better = "closer to equal" if tuned.goal.is_gap else "better"
        claim = (
            f"With {values}, {words.subject} is {after}, against {before} as written. That is "
            f"{words.amount(gain)} {better}, on dice that the search never met."
        )
        return Finding(claim, gain, "gain")
    if not tuned.best:
        cause = f"None of {trials} did better than the experiment as written"
    elif math.isnan(gain.margin):
        cause = f"Fewer than {FEWEST_GAMES} games cannot judge the best of {trials} ({values})"
    else:
        verdict = ("is worse than", "cannot be told from", "is not clearly ahead of")[gain.sign + 1]
        cause = (
            f"On other dice, the best of {trials} ({values}) {verdict} the experiment as "
            f"written: its gain is {words.amount(gain)}"
        )
    claim = f"Nothing was gained. {cause}, so tuned.yaml keeps the starting values."
    if tuned.best and gain.margin > 0 and not gain.sign:
        unit = tuned.tuning.plan.game.score_unit
        claim += f" {GapWords(tuned.goal.metric, unit, tuned.games).outlook(gain)}"
    return Finding(claim, gain, "no gain")


def _remaining_gap(words: Wording) -> list[Finding]:
    tuned = words.tuned
    gap = (tuned.winner if tuned.kept else tuned.start).value
    if not tuned.goal.is_gap or math.isnan(gap.margin):
        return []
    scaled, equal = words.scaled(gap), "an equal share" if words.is_share else "an equal score"
    low, high = (f"{bound:.{1 if words.is_share else 2}f}" for bound in (scaled.low, scaled.high))
    if gap.sign and tuned.kept:
        part = "most" if 2 * gap.high < tuned.start.value.low else "part"
        claim = f"The values kept close {part} of the gap from {equal}."
        return [Finding(f"{claim} What is left is {low} to {high} {words.unit}.", gap, "closer")]
    if gap.sign:
        claim = f"With the values kept, a gap of {low} to {high} {words.unit} from {equal} remains."
        return [Finding(claim, gap, "not equal")]
    claim = f"With the values kept, no gap from {equal} shows, and any is at most"
    return [Finding(f"{claim} {high} {words.unit}.", gap, "within noise")]


def _change_of_measure(tuned: Tuned) -> list[Finding]:
    if not tuned.goal.wins_mislead:
        return []
    opening = f"The goal '{tuned.tuning.goal}' went by score, because win rates mislead"
    return [Finding(f"{opening} at some of the values allowed. {SPLIT_WINS}")]


def _probes_of(tuned: Tuned, setting: Varied) -> list[Probe]:
    return [probe for probe in tuned.probes if probe.setting is setting]


def _largest_effect(tuned: Tuned, setting: Varied) -> float:
    """Among the moves that had a clear effect."""
    gains = (probe.gain for probe in _probes_of(tuned, setting))
    return max((abs(gain.mean) for gain in gains if gain.sign), default=0)


def _what_matters(words: Wording, by_worth: list[Varied]) -> list[Finding]:
    tuned, found = words.tuned, []

    def named(settings: list[Varied], last: str = "and") -> str:
        return listed(cut_short(list(map(name_of, settings)), _MOST_NAMED), last)

    def largest(settings: list[Varied]) -> tuple[str, Estimate]:
        sure = [probe for probe in _probes_of(tuned, settings[0]) if probe.gain.sign]
        top = max(sure, key=lambda probe: abs(probe.gain.mean))
        verb = "gains" if top.gain.sign > 0 else "costs"
        amount = words.amount(top.gain.scaled(top.gain.sign))
        return f"the largest is {probe_text(top)}, which {verb} {amount}", top.gain

    strong = [each for each in by_worth if _largest_effect(tuned, each)]
    gaining = {*tuned.kept, *(probe.setting.key for probe in tuned.probes if probe.gain.sign > 0)}
    if useful := [each for each in strong if each.key in gaining]:
        subject = "These settings matter" if useful[1:] else "This setting matters"
        text, gain = largest(useful)
        claim = f"{subject}: {named(useful)}. Of the changes tried to the values kept, {text}."
        found.append(Finding(claim, gain, "matters"))
    if harmful := [each for each in strong if each.key not in gaining]:
        text, gain = largest(harmful)
        claim = f"Leave {named(harmful)} as written. No change that was tried clearly helped"
        found.append(Finding(f"{claim}, and {text}.", gain, "leave"))
    if weak := [each for each in by_worth[len(strong) :] if _probes_of(tuned, each)]:
        gains = [probe.gain for each in weak for probe in _probes_of(tuned, each)]
        claim = (
            f"Moving {named(weak, 'or')} alone, to the first or last of the values allowed, showed "
            f"no clear effect in {counted(tuned.probe_games, 'game')}."
        )
        bounds = [
            abs(bound) for gain in map(words.scaled, gains) for bound in (gain.low, gain.high)
        ]
        if any(bounds) and not any(map(math.isnan, bounds)):
            claim += f" An effect of up to {max(bounds):.2g} {words.unit} is not ruled out."
        found.append(Finding(claim, verdict="within noise"))
    if better := [probe_text(probe) for probe in tuned.probes if probe.gain.sign > 0]:
        claim = (
            f"The values kept are not the best: {listed(cut_short(better, _MOST_NAMED))} did "
            "better. More trials or more games may find more."
        )
        found.append(Finding(claim, verdict="not the best"))
    return found


def _settings(words: Wording) -> Listing:
    tuning, values = words.tuned.tuning, words.tuned.best
    rows = [
        [s.key, start_of(s), said(values[s.key]) if s.key in values else start_of(s), s.values.text]
        for s in tuning.varied
    ]
    moved = {s.setting.name for s in tuning.varied if s.setting.is_rule and s.key in values}
    notes = (
        tuning.plan.game.rulebook.notes(cell.table.rules) for cell in tuning.cells_with(values)
    )
    changed = sorted({n.option for own in notes for n in own if n.standing == "changed"} & moved)
    caption = f"The best values change the game's own rules: {listed(changed)}." if changed else ""
    return Listing(["Setting", "As written", "Best", "Allowed"], rows, caption)


def _worth(words: Wording, by_worth: list[Varied]) -> Section:
    tuned = words.tuned
    probes = [probe for each in by_worth for probe in _probes_of(tuned, each)]
    if not probes:
        return Section("", [])
    text = (
        "From the values kept, each setting was moved alone: back to where it started, and to the "
        f"first and last of its values. Each played {counted(tuned.probe_games, 'new game')}."
    )
    if len(probes) > _MOST_PROBES_DRAWN:
        text += f" These are {_MOST_PROBES_DRAWN} of {len(probes)}; findings.json has all."
    figure = charts.probes_figure(words, probes[:_MOST_PROBES_DRAWN])
    return Section("Which settings matter", [Paragraph(text), figure])


def _course(words: Wording, by_worth: list[Varied]) -> Section:
    found = words.tuned.search
    *rungs, final = found.rungs
    played = sum(map(found.games_of, found.trials))
    points = [
        f"All {counted(len(found.trials), 'combination')} of the values were tried."
        if found.is_exhaustive
        else f"The search made {counted(len(found.trials), 'trial')}, guided by "
        f"{found.method}. It can miss the best values.",
        f"Trials played heats of {listed(f'{size:,}' for size in rungs)} games, all on the same "
        "dice in each heat. A trial went on only while it was among the best so far.",
        f"The finalists played {counted(final, 'more game')}, and trial {found.winner.number} "
        "did best over that and the last heat.",
        f"The search took {counted(played, 'game')} in each cell.",
    ]
    if idle := [key for key in found.winner.values if key not in words.tuned.best]:
        points.append(
            f"Its {listed(idle)} changed no figure in the final, and so went back to the start."
        )
    figures = charts.course_figure(words), charts.values_figure(words, by_worth)
    return Section("The course of the search", [Bullets(points), *filter(None, figures)])


def _data(tuned: Tuned) -> dict[str, Any]:
    varied, best = tuned.tuning.varied, tuned.best
    return {
        "goal": tuned.tuning.goal,
        "metric": tuned.goal.metric,
        "player": tuned.tuning.player or None,
        "trials": len(tuned.search.trials),
        "games": tuned.games,
        "start": {"values": {each.key: each.start for each in varied}}
        | tuned.start.value.as_data(),
        "winner": {"values": {each.key: best.get(each.key, each.start) for each in varied}}
        | tuned.winner.value.as_data(),
        "gain": tuned.winner.gain,
        "kept": {each.key: tuned.kept.get(each.key, each.start) for each in varied},
        "moves": [
            {"setting": probe.setting.key, "value": probe.value, "gain": probe.gain}
            for probe in tuned.probes
        ],
    }


def trials_table(tuned: Tuned) -> DataTable:
    found, varied = tuned.search, tuned.tuning.varied
    rows = [
        [
            trial.number,
            *(column_value(trial.values.get(each.key, each.start)) for each in varied),
            *(found.standing(trial), found.games_of(trial), *astuple(trial.results[-1])),
        ]
        for trial in found.trials
    ]
    keys = [each.key for each in varied]
    return DataTable(["trial", *keys, "standing", "games", "mean", "ci_low", "ci_high"], rows)
