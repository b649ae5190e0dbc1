"""The end of the study's chapter: how it was done, and its long tables."""

from rollsim.analyses.studies.balance import claims, cures, trials, verdicts, words
from rollsim.analyses.studies.balance.evidence import STAND_IN_SCALE, Evidence
from rollsim.analyses.studies.balance.trials import CARELESS, CHAMPION, LONG_GAME, RANDOM, Trial
from rollsim.analyses.studies.balance.words import capital, setting
from rollsim.inputs.options import shown
from rollsim.report.content import Blocks, Bullets, Code, Listing
from rollsim.stats.intervals import Estimate
from rollsim.text.words import listed


def method(evidence: Evidence) -> Blocks:
    scope, tolerance = evidence.scope, f"{verdicts.TOLERANCE * 100:g} wins in 100"
    strong = _strong_bots(evidence)
    points = [
        f"The strong bot is {strong}. It played {trials.EQUALS.games(evidence.games):,} games "
        f"for each rule set and player count, or {trials.SECOND_LOOK.games(evidence.games):,} if "
        "fairness was still in doubt. A verdict needs the whole 95% interval on its side.",
        f"The careless bot is the same bot with “mistakes: {trials.MISTAKES}”, so the measure of "
        "skill does not set one bot's quirks against another's. A player that differs from its "
        "rivals plays the same dice from every seat. In solo play it gets the strong bot's dice.",
        "The simple strategies are the game's own, the experiment's, and playbooks of one line "
        "that seek the most or the least of each number or flag that describes a move. Where "
        "moves tie, a playbook takes the first that the game lists, so that order counts too. Two "
        "trials pick the best, which then meets the strong bot on new dice. It counts as a fault "
        f"if it loses less than {verdicts.DOMINANT_LOSS:.0%} of what random play loses.",
    ]
    if pushed := listed(dict.fromkeys(each.policy for each in scope.guide.strategies)):
        points[-1] += (
            f" Some of them are {pushed} with one weight raised. Unchanged, it stresses no one "
            "idea, so it is not among them, though it may do better than they do."
        )
    if scope.guide.strong:
        points[0] += " Stronger play may favor a seat more than this bot's does."
    if len(evidence.sets) > 1:
        points.append(
            "The faults that decide the ranking are unfair seats, unfair places, such a strategy, "
            "and choices that make no difference. A rule set is better balanced if it is ahead on "
            "one fault and behind on none. To be ahead in fairness, its most lopsided seat or "
            f"place must be nearer to an equal share by over {tolerance}, on average over the "
            "player counts. To be that far behind at one count forfeits the lead. The other rows "
            "are matters of taste."
        )
    if scope.stand_in:
        points.append(
            f"The weaker bot is {scope.stand_in.policy}. It plays all the other rule books, on "
            f"{STAND_IN_SCALE:g} times the games, and no simple strategies are tried there. "
            "At a table, it is also the rival in the two trials that pick the best strategy."
        )
    if evidence.changes and evidence.bar < verdicts.TOLERANCE:
        points.append(
            f"Under other rules, a lead in fairness counts from {evidence.bar * 100:.1f} wins in "
            "100, which is half the lead that the same bot finds under the assumed rules."
        )
    if evidence.cures:
        rounds = cures.CHECKING.games(evidence.games)
        points.append(
            "A cure is fitted, fitted again among bots that know of it, and checked on about "
            f"{rounds:,} other rounds. The stronger bot is the strong one at its default settings."
        )
    yield Bullets(points)


def _strong_bots(evidence: Evidence) -> str:
    tables: dict[str, list[str]] = {}
    for trial in evidence.trials:
        tables.setdefault(words.bot_words(trial, evidence), []).append(setting(trial, evidence))
    if len(tables) == 1:
        return next(iter(tables))
    return ", and ".join(f"{bot} (for {'; '.join(own)})" for bot, own in tables.items())


def figures(evidence: Evidence) -> Blocks:
    for by, title in ("places", "Rounds won, by place"), ("seats", "Games won, by seat"):
        rows = [
            [setting(trial, evidence), *(each.percent() for each in shares)]
            for trial in evidence.trials
            if (shares := trial.wins(by))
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
        caption = "How far the weaker bot's wins fall without it, averaged over player counts."
        yield Listing(["Tactic", *costs], rows, caption)


def _cures(evidence: Evidence) -> Blocks:
    if not evidence.cures:
        return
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
            found["careless, among weaker bots"] = second.loss(CARELESS)
        found["random"] = trial.loss(RANDOM)
        found |= {f"“{each.player.name}”": each.size for each in trial.losses.get(CHAMPION, ())}
        rows += [[setting(trial, evidence), who, text(trial, loss)] for who, loss in found.items()]
    caption = (
        "At a table, a loss of 10% means a tenth fewer wins than an equal share. In solo play, "
        "it is the "
        f"{evidence.scope.game.score_unit} by which it does worse than the usual bot."
    )
    yield Listing(["Table", "Player", "Loss"], rows, caption)


def other_rules(evidence: Evidence) -> Blocks:
    if not evidence.assumptions:
        return
    rows = [[each.question, "; ".join(each.readings)] for each in evidence.assumptions]
    caption = "An assumed rule that is not listed here was not varied."
    if not evidence.books:
        caption += (
            " We changed only one rule at a time. We played no rule books with several changes, "
            "because each would need a newly trained bot."
        )
    yield Listing(["Assumed rule", "Other readings"], rows, caption)
    rows = [
        [capital(listed(words.statements(own, list(evidence.sets)))), *map(str, count)]
        for _, own, count in evidence.book_counts()
    ]
    caption = (
        "A rule book takes one reading of every assumed rule. Each reading, ours included, comes "
        "about equally often. “Holds” takes each figure as it came out; “surely” allows for luck."
    )
    if rows:
        yield Listing(
            ["Verdict on", "Rule books", "Holds", "Surely holds", "Surely fails"], rows, caption
        )
