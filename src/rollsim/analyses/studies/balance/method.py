"""The end of the study's chapter: how it was done, and its long tables."""

from rollsim.analyses.studies.balance import claims, cures, trials, verdicts, words
from rollsim.analyses.studies.balance.evidence import STAND_IN_SCALE, Evidence
from rollsim.analyses.studies.balance.trials import CARELESS, CHAMPION, LONG_GAME, RANDOM, Trial
from rollsim.analyses.studies.balance.words import capital, setting
from rollsim.inputs.options import shown
from rollsim.report.charts import Bars, Intervals, series_of
from rollsim.report.content import Blocks, Bullets, Code, Figure, Listing
from rollsim.stats.intervals import Estimate
from rollsim.text.words import listed


def method(evidence: Evidence) -> Blocks:
    scope, tolerance = evidence.scope, f"{verdicts.TOLERANCE * 100:g} wins in 100"
    strong = listed(dict.fromkeys(words.bot_words(each, evidence) for each in evidence.trials))
    points = [
        f"The strong bot is {strong}. It played {evidence.trials[0].games:,} games among copies "
        "of itself at each table. A verdict needs a whole 95% interval on its side.",
        f"The careless bot is the same one with mistakes: {trials.MISTAKES}, so no quirk of one "
        "bot is set against another. At a table, a player that differs from the rest plays each "
        "deal once in every seat. In solo play it meets the strong bot's dice.",
        "The strategies are the game's own policies, the experiment's, and a playbook for the "
        f"most and for the least of each number or flag that describes a move. Two rounds "
        "pick the best, which then meets the strong bot on new dice. One dominates if it "
        f"loses less than {verdicts.DOMINANT_LOSS:.0%} of what random play loses.",
    ]
    if len(evidence.sets) > 1:
        points.append(
            "A fault is an unfair seat or place, a dominant strategy, or no skill. A rule set is "
            "better balanced if it is ahead on one fault and behind on none. To be ahead in "
            f"fairness, its farthest seat or place must be nearer to an equal share by over "
            f"{tolerance}, on average over the player counts; to be behind, one count is enough. "
            "The other rows are matters of taste."
        )
    if scope.stand_in:
        points.append(
            f"The weaker, second bot is {scope.stand_in.policy}. It plays all other guesses at the "
            f"rules, on {STAND_IN_SCALE:g} times the games, and strategies are not tried there."
        )
    if evidence.cures:
        rounds = cures.CHECKING.games(evidence.games)
        points.append(
            f"A cure is fitted, fitted again among bots that know of it, and checked on about "
            f"{rounds:,} other rounds. The stronger bot is the strong one with its default settings."
        )
    yield Bullets(points)


def figures(evidence: Evidence) -> Blocks:
    for by, title in ("places", "Rounds won, by place"), ("seats", "Games won, by seat"):
        rows = [
            [setting(trial, evidence), *(each.percent() for each in shares)]
            for trial in evidence.trials
            if (shares := trial.wins(by))  # type: ignore[arg-type]
        ]
        if rows:
            yield Listing([title, *map(words.ordinal, range(max(evidence.scope.counts)))], rows)
    yield from _cures(evidence)
    yield from _losses(evidence)
    costs = {
        n: claims.tactic_costs(own) for n, own in verdicts.by_name(evidence.second_opinion).items()
    }
    if tactics := dict.fromkeys(name for own in costs.values() for name in own):
        rows = [
            [name, *(own[name].percent() if name in own else "" for own in costs.values())]
            for name in tactics
        ]
        caption = "How far the second bot's wins fall without it, averaged over player counts."
        yield Listing(["Tactic", *costs], rows, caption)


def _cures(evidence: Evidence) -> Blocks:
    if not evidence.cures:
        return
    panels = [
        Bars(
            [f"{words.ordinal(n)}\n+{points}" for n, points in enumerate(each.fit.bonus)],
            [
                series_of("now", each.before.wins("places")),
                series_of("with the cure", each.after.wins("places")),
            ],
            "",
            "Rounds won",
            setting(each.before, evidence),
            percent=True,
            reference=1 / each.before.count,
        )
        for each in evidence.cures
    ]
    caption = "Under each place is its bonus. The dashed line is an equal share."
    yield Figure("balance-position-fairness", caption, panels, columns=min(len(panels), 3))
    rows = [
        [setting(each.before, evidence), who, *(share.percent() for share in trial.wins("places"))]
        for each in evidence.cures
        for who, trial in {"strong": each.after, **each.among_others}.items()
    ]
    places = map(words.ordinal, range(max(evidence.scope.counts)))
    yield Listing(["Rounds won with the cure", "Bots", *places], rows)
    last = evidence.cures[-1].after
    lines = [f"  {name}: {shown(value)}" for name, value in last.rules.items()]
    heading = "# The last cure, for an experiment. findings.json has them all."
    yield Code("\n".join([heading, f"players: {last.count}", "rules:", *lines]))


def _losses(evidence: Evidence) -> Blocks:
    def text(trial: Trial, loss: Estimate) -> str:
        return loss.percent() if trial.count > 1 else loss.text()

    rows, long_game = [], evidence.scope.guide.long_game
    for trial, second in zip(evidence.trials, evidence.second_opinion, strict=True):
        found = {"careless": trial.loss(CARELESS)}
        if long_game:
            found[f"careless, in {long_game[0]}"] = trial.loss(LONG_GAME)
        if second is not trial:
            found["careless, for the second bot"] = second.loss(CARELESS)
        found["random"] = trial.loss(RANDOM)
        found |= {f"“{each.player.name}”": each.size for each in trial.losses.get(CHAMPION, ())}
        rows += [[setting(trial, evidence), who, text(trial, loss)] for who, loss in found.items()]
    caption = (
        "At a table, the part of an equal share of wins that the player lacks. In solo play, the "
        f"{evidence.scope.game.score_unit} by which it does worse than the usual bot."
    )
    yield Listing(["Table", "Player", "Loss"], rows, caption)
    if (verdicts.MORE_SKILL, "") in evidence.margins:
        series = [series_of(n, [t.loss(CARELESS) for t in own]) for n, own in evidence.sets.items()]
        counts = [f"{count} players" for count in evidence.scope.counts]
        chart = Intervals(counts, series, "Fall in a careless player's wins", percent=True)
        yield Figure("balance-skill", "Bars are 95% intervals.", [chart], is_narrow=True)


def other_rules(evidence: Evidence) -> Blocks:
    if not evidence.assumptions:
        return
    rows = [[each.question, "; ".join(each.readings)] for each in evidence.assumptions]
    caption = "An assumed rule that is not listed here was not varied."
    yield Listing(["Assumed rule", "Other readings"], rows, caption)
    rows = [
        [capital(listed(words.statements(own, list(evidence.sets)))), *map(str, count)]
        for _, own, count in evidence.book_counts()
    ]
    caption = (
        "A guess takes one reading of every assumed rule, and each reading comes equally often. So "
        "a count tells how widely a verdict holds, not how likely it is for the real game. “Holds” "
        "takes each figure as it came out; “surely” allows for the dice."
    )
    if rows:
        yield Listing(
            ["Verdict on", "Guesses", "Holds", "Surely holds", "Surely fails"], rows, caption
        )
