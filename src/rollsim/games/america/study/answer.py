"""The opening of the report: the rule, what it is worth, and a few findings in a line each."""

from rollsim.analysis.claims import UNRESOLVED
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study.card import RESCUE, Card
from rollsim.games.america.study.evidence import Evidence
from rollsim.games.america.study.scope import EXPERT, LADDER, PLAYERS
from rollsim.games.america.study.whole_games import (
    GUARDS,
    NEVER,
    OWN_JUDGMENT,
    WHENEVER_STUCK,
    from_round,
    starting_rounds,
)
from rollsim.games.america.study.wording import MATTERS, SINGULAR, plural, saves_or_costs, xs
from rollsim.inputs.options import shown
from rollsim.report.charts import Intervals, series_of
from rollsim.report.content import Block, Bullets, Code, Figure, Finding, Paragraph
from rollsim.stats.intervals import Estimate
from rollsim.text.words import counted, listed

_SMALL = 0.3  # in Xs a game
_ASSUMPTIONS = {
    ("map", "japan"): "the map of Japan is an approximation",
    ("unplaceable_wild", "x"): "a wild that fits nowhere costs an X",
    ("unplaceable_wild", "skip"): "a wild that fits nowhere does nothing",
    ("guard_covers_dupe", "false"): "each circled copy of a dupe costs a guard",
    ("guard_covers_dupe", "true"): "one guard pays for both copies of a dupe",
    ("wild_dupe_splits", "true"): "the copies of a wild may go to two regions",
    ("wild_dupe_splits", "false"): "the copies of a wild stay in one region",
}


def rung_names(evidence: Evidence) -> dict[str, str]:
    """Each value of `guard_when` on the ladder, in words."""
    names = {NEVER: "Never guard", WHENEVER_STUCK: "Guard whenever stuck"}
    if evidence.contest:
        for first in starting_rounds(evidence.subject.rules)[1:]:
            names[from_round(GUARDS, first)] = f"When stuck, from round {first}"
        same = names.get(evidence.rule)
        names[evidence.rule] = f"{same} (the rule)" if same else "The rule"
    return names | {OWN_JUDGMENT: "Own judgment"}


def lead(evidence: Evidence) -> list[Block]:
    score = evidence.ladder[EXPERT].score(evidence.rule)
    if evidence.contest is None:
        answer = "These rules give no guards, so when to use one makes no difference."
        text = f"Our strongest program (expert) averages {xs(score)} a game."
        return [Paragraph(answer, "answer"), Paragraph(text), _small_print(evidence)]
    answer = f"Use a guard when {evidence.contest.winner.words}."
    if evidence.ladder_saving(evidence.rule, NEVER).sign <= 0:
        answer = (
            f"These games do not show that any rule beats never guarding. The best try: {answer}"
        )
    return [
        Paragraph(answer, "answer"),
        Paragraph(
            f"Following this rule, our strongest program (expert) averages {xs(score)} a game. "
            "Below, a die is \u201cstuck\u201d if it fits nowhere in its region, and to "
            "\u201chold\u201d is to keep the guard for later."
        ),
        Bullets(_comparisons(evidence)),
        _headline_figure(evidence),
        Paragraph("To try the rule yourself, give expert this parameter in an experiment:"),
        Code(f'guard_when: "{evidence.rule}"'),
        _small_print(evidence),
    ]


def _how_rare(saving: Estimate) -> str:
    """A small fraction of an X, as something that a player could notice."""
    if not saving.sign or abs(saving.mean) > _SMALL:
        return ""
    return f": roughly one X in {float(f'{1 / abs(saving.mean):.1g}'):,.0f} games"


def _comparisons(evidence: Evidence) -> list[str]:
    rivals = {
        NEVER: "never guarding",
        WHENEVER_STUCK: "guarding whenever stuck",
        OWN_JUDGMENT: "expert's own judgment, which weighs the whole sheet",
    }
    lines = [
        f"Compared with {name}, the rule {saves_or_costs(saving, 'a game')}{_how_rare(saving)}."
        for rung, name in rivals.items()
        if rung != evidence.rule
        for saving in [evidence.ladder_saving(evidence.rule, rung)]
    ]
    if evidence.rule == WHENEVER_STUCK:
        lines.append("No rule with more terms did better in the trials.")
    plain = evidence.ladder_saving(WHENEVER_STUCK, NEVER)
    lost = evidence.ladder_saving(OWN_JUDGMENT, WHENEVER_STUCK)
    if plain.sign > 0 and lost.sign > 0:
        share = plain.mean / (plain.mean + lost.mean)
        lines.append(
            f"If you want it simpler, just guard whenever stuck. That gets about {share:.0%} of "
            "what expert's own judgment gets from guards."
        )
    return lines


def _headline_figure(evidence: Evidence) -> Figure:
    names, ladder = rung_names(evidence), evidence.ladder[EXPERT]
    rungs = list(dict.fromkeys([NEVER, WHENEVER_STUCK, evidence.rule, OWN_JUDGMENT]))
    scores = [ladder.score(rung) for rung in rungs]
    chart = Intervals(
        [f"{names[rung]}: {score.mean:.2f}" for rung, score in zip(rungs, scores, strict=True)],
        [series_of(EXPERT, scores)],
        "Xs at the end of a game (fewer is better)",
    )
    games = counted(LADDER.games(evidence.games), "game")
    caption = f"Expert played the same {games} each way. Only the choice of when to guard differs."
    return Figure("guard-rule", caption, [chart])


def _small_print(evidence: Evidence) -> Paragraph:
    subject = evidence.subject
    notes = subject.game.rule_notes(subject.rules)
    parts = ["± is the margin of error left by the luck of the dice."]
    if subject.setting:
        parts.append(
            f"This study is of one of the experiment's settings, the first with the most guards: "
            f"{subject.setting}."
        )
    if evidence.contest and (rivals := evidence.contest.close_rivals):
        parts.append(
            f"The trials could not tell this rule from {counted(len(rivals), 'other')}, listed "
            "under 'How the rule was chosen'."
        )
    openings = {"changed": "Changed from the printed rules:", "assumed": "Rules assumed:"}
    for standing, opening in openings.items():
        settings = [
            _ASSUMPTIONS.get((note.option, note.value), f"{note.option} is {note.value}")
            for note in notes
            if note.standing == standing
        ]
        if settings:
            parts.append(f"{opening} {'; '.join(settings)}.")
    for policy, params in subject.params.items():
        if params:
            parts.append(f"The parameters of {policy} were {shown(params)}.")
    return Paragraph(" ".join(parts), "note")


def findings(evidence: Evidence) -> list[Finding]:
    found = [_worth(evidence)]
    if evidence.contest and evidence.card:
        found.append(_for_a_weaker_player(evidence))
        if evidence.card.overall[RESCUE].forks:
            found.append(rescue_finding(evidence.card))
    return found


def _finding(text: str, estimate: Estimate) -> Finding:
    is_settled = estimate.sign or (estimate.low > -MATTERS and estimate.high < MATTERS)
    return Finding(text, estimate, "" if is_settled else UNRESOLVED)


def _worth(evidence: Evidence) -> Finding:
    rules = evidence.subject.rules
    worth = {power: evidence.total_worth(power) for power in POWERS if rules[power]}
    parts = [
        f"having {counted(rules[power], SINGULAR[power])} {saves_or_costs(worth[power])}"
        for power in sorted(worth, key=lambda power: -worth[power].mean)
    ]
    sentences = [f"For expert, over a whole game, {listed(parts)}."] if parts else []
    if missing := [plural(power) for power in POWERS if not rules[power]]:
        sentences.append(f"These rules give no {listed(missing, 'or')}, so those have no effect.")
    return Finding(" ".join(sentences))


def _for_a_weaker_player(evidence: Evidence) -> Finding:
    is_plain = evidence.rule == WHENEVER_STUCK
    rival, name = (
        (NEVER, "never guarding") if is_plain else (WHENEVER_STUCK, "guarding whenever stuck")
    )
    savings = [evidence.ladder_saving(evidence.rule, rival, policy) for policy in PLAYERS]
    effect = saves_or_costs(savings[1], "a game")
    text = f"For our simpler program (heuristic), the rule {effect}, compared with {name}."
    if savings[0].sign * savings[1].sign < 0:
        text += " So the advice depends on skill."
    elif all(each.sign > 0 for each in savings):
        text += " So it helps a weaker player too."
    return _finding(text, savings[1])


def rescue_finding(card: Card) -> Finding:
    saving = card.overall[RESCUE].estimate
    choice, other = ("color change", "guard") if saving.sign < 0 else ("guard", "color change")
    effect = saves_or_costs(saving.scaled(saving.sign or 1), "on average")
    return _finding(
        f"When a guard or a color change would each rescue a stuck die, choosing the {choice} over "
        f"the {other} {effect} for expert.",
        saving,
    )
