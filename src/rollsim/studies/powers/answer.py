"""The opening of the report: the rule, what it is worth, and a few findings in a line each."""

from rollsim.core.charts import Intervals
from rollsim.core.content import Block, Code, Figure, Finding, Paragraph
from rollsim.core.intervals import Estimate
from rollsim.core.options import shown
from rollsim.core.words import counted, listed
from rollsim.games.america.options import POWERS
from rollsim.studies.claims import UNRESOLVED
from rollsim.studies.powers.card import RESCUE, Card
from rollsim.studies.powers.evidence import Evidence
from rollsim.studies.powers.subject import EXPERT, HEURISTIC, LADDER, PLAYERS
from rollsim.studies.powers.whole_games import (
    GUARDS,
    NEVER,
    OWN_JUDGMENT,
    WHENEVER_STUCK,
    from_round,
    starting_rounds,
)
from rollsim.studies.powers.wording import plural, saves_or_costs, series_of, xs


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
        answer = "These rules give no guards, so there is no moment to choose."
        effect = saves_or_costs(evidence.ladder_saving(OWN_JUDGMENT, NEVER))
        text = (
            f"Being free to guard {effect}: expert, our strongest program, ends with {xs(score)}."
        )
        return [Paragraph(answer, "answer"), Paragraph(text), *_small_print(evidence)]
    return [
        Paragraph(f"Use a guard when {evidence.contest.winner.words}.", "answer"),
        Paragraph(_what_it_is_worth(evidence, score)),
        _headline_figure(evidence),
        Paragraph("To try the rule yourself, give expert this parameter in an experiment:"),
        Code(f'guard_when: "{evidence.rule}"'),
        *_small_print(evidence),
    ]


def _what_it_is_worth(evidence: Evidence, score: Estimate) -> str:
    sentences = [f"Following this rule, our strongest program (expert) averages {xs(score)}."]
    rivals = {
        NEVER: "never guarding",
        WHENEVER_STUCK: "guarding whenever a die is stuck (fits nowhere in its region)",
        OWN_JUDGMENT: "expert's own judgment, which weighs the whole sheet",
    }
    for rung, name in rivals.items():
        if rung != evidence.rule:
            effect = saves_or_costs(evidence.ladder_saving(evidence.rule, rung), "a game")
            sentences.append(f"Against {name}, it {effect}.")
    if evidence.rule == WHENEVER_STUCK:
        sentences.append("No longer rule did better in the trials.")
    elif evidence.ladder_saving(evidence.rule, WHENEVER_STUCK).sign <= 0:
        sentences.append("So this run does not show that it beats guarding whenever stuck.")
    return " ".join(sentences)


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


def _small_print(evidence: Evidence) -> list[Block]:
    subject = evidence.subject
    notes = subject.game.rule_notes(subject.rules)
    parts = ["± is the margin of error left by the luck of the dice."]
    if subject.setting:
        parts.append(
            f"This study is of one of the experiment's settings, the first with the most guards: "
            f"{subject.setting}."
        )
    for standing, opening in (("changed", "Rules changed"), ("assumed", "Rules assumed")):
        if settings := [f"{n.option}: {n.value}" for n in notes if n.standing == standing]:
            parts.append(f"{opening}: {listed(settings)} (see Rules, below).")
    for policy, params in subject.params.items():
        if params:
            parts.append(f"The parameters of {policy} were {shown(params)}.")
    caveat = subject.player(EXPERT).caveat
    return [Paragraph(" ".join(parts), "note"), *([Paragraph(caveat, "warning")] if caveat else [])]


def findings(evidence: Evidence) -> list[Finding]:
    found = [_worth(evidence)]
    if evidence.contest and evidence.card:
        found.append(_for_a_weaker_player(evidence))
        if evidence.card.overall[RESCUE].forks:
            found.append(rescue_finding(evidence.card))
    return found


def _finding(text: str, estimate: Estimate) -> Finding:
    return Finding(text, estimate, "" if estimate.sign else UNRESOLVED)


def _worth(evidence: Evidence) -> Finding:
    rules = evidence.subject.rules
    worth = {power: evidence.total_worth(power) for power in POWERS if rules[power]}
    parts = [
        f"having {counted(rules[power], plural(power)[:-1])} {saves_or_costs(worth[power])}"
        for power in sorted(worth, key=lambda power: -worth[power].mean)
    ]
    sentences = [f"In a game of expert's, {listed(parts)}."] if parts else []
    if missing := [plural(power) for power in POWERS if not rules[power]]:
        sentences.append(f"These rules give no {listed(missing, 'or')}, so those have no effect.")
    return Finding(" ".join(sentences))


def _for_a_weaker_player(evidence: Evidence) -> Finding:
    is_plain = evidence.rule == WHENEVER_STUCK
    rival, name = (NEVER, "never guarding") if is_plain else (WHENEVER_STUCK, "guarding when stuck")
    savings = [evidence.ladder_saving(evidence.rule, rival, policy) for policy in PLAYERS]
    if savings[0].sign * savings[1].sign < 0:
        opening = "The advice depends on skill. "
    else:
        opening = "The rule helps a weaker player too. " * all(each.sign > 0 for each in savings)
    effect = saves_or_costs(savings[1], "a game")
    text = f"{opening}Against {name}, it {effect} for {HEURISTIC}, our simpler program."
    return _finding(text if opening else text.replace(", it ", ", the rule ", 1), savings[1])


def rescue_finding(card: Card) -> Finding:
    saving = card.overall[RESCUE].estimate
    choice = "a color change" if saving.sign < 0 else "a guard"
    effect = saves_or_costs(saving.scaled(saving.sign or 1), "each time")
    return _finding(
        f"When a guard or a color change would each rescue a stuck die, choosing {choice} "
        f"{effect}, on average over the game.",
        saving,
    )
