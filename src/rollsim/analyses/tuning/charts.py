"""A tuning's pictures: the winner beside the start, each setting's worth, the search's course."""

import math

from rollsim.analyses.tuning.model import Varied
from rollsim.analyses.tuning.outcome import Probe
from rollsim.analyses.tuning.search import Trial
from rollsim.analyses.tuning.wording import Wording, name_of, probe_text
from rollsim.report.charts import Curves, Intervals, Series, series_of
from rollsim.report.content import Figure

_MOST_PANELS = 4


def check_figure(words: Wording) -> Figure:
    tuned = words.tuned
    both = {"as written": tuned.start.parts, "best": tuned.winner.parts}
    series = [series_of(label, [each.value for each in parts]) for label, parts in both.items()]
    equal = {part.equal_share for part in tuned.start.parts}
    reference = equal.pop() if tuned.goal.is_gap and len(equal) == 1 else None
    won = words.wins if tuned.tuning.goal == "fair_order" else "games"
    label = f"Share of {won} won" if words.is_share else words.axis
    rows = list(map(words.part, tuned.start.parts))
    chart = Intervals(rows, series, label, percent=words.is_share, reference=reference)
    caption = "Both on the same dice, which the search never met. Bars are 95% intervals."
    if reference is not None:
        caption += f" The dashed line is an equal {'share' if words.is_share else 'score'}."
    return Figure("tune-check", caption, [chart], is_narrow=True)


def probes_figure(words: Wording, probes: list[Probe]) -> Figure:
    series = series_of("", [words.scaled(probe.gain) for probe in probes])
    chart = Intervals(
        list(map(probe_text, probes)), [series], f"Gain, in {words.unit}", reference=0
    )
    caption = (
        "Left of the dashed line is worse than tuned.yaml. Bars are 95% intervals, for all at once."
    )
    return Figure("tune-settings", caption, [chart], is_narrow=True)


def course_figure(words: Wording) -> Figure:
    trials = words.tuned.search.trials
    values = _first_rung(words, trials)
    best = [
        (max if words.tuned.goal.sign > 0 else min)(values[:n]) for n in range(1, len(values) + 1)
    ]
    series = [*_dots(words, trials), Series("best so far", best, look="line")]
    chart = Curves([float(each.number) for each in trials], series, "Trial", words.axis)
    caption = (
        f"Each trial's figure over the first heat's {words.tuned.search.rungs[0]:,} games, which "
        "all played. The best were partly lucky, so the winner was played again on other dice."
    )
    return Figure("tune-course", caption, [chart], is_narrow=True)


def values_figure(words: Wording, settings: list[Varied]) -> Figure | None:
    """The trials again, by each numeric setting's value."""
    trials, numeric = words.tuned.search.trials, [s for s in settings if s.values.is_ordered]
    panels = []
    for each in numeric[:_MOST_PANELS]:
        x = [float(trial.values.get(each.key, each.start)) for trial in trials]
        panels.append(Curves(x, _dots(words, trials), name_of(each), words.axis))
    caption = "The same trials, by each setting's value."
    if len(words.tuned.tuning.varied) > 1:
        caption += " The other settings differ from dot to dot."
    if len(numeric) > len(panels):
        caption += " trials.csv has all the settings."
    return Figure("tune-values", caption, panels, is_narrow=True) if panels else None


def _first_rung(words: Wording, trials: list[Trial]) -> list[float]:
    return [words.scaled(each.results[0]).mean for each in trials]


def _dots(words: Wording, trials: list[Trial]) -> list[Series]:
    kinds = list(map(words.tuned.search.standing, trials))
    values = list(zip(kinds, _first_rung(words, trials), strict=True))
    return [
        Series(label, [value if kind == label else math.nan for kind, value in values], look="dots")
        for label in ("stopped", "finalist", "winner")
        if label in kinds
    ]
