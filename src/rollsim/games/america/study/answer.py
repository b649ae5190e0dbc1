"""The opening of the report: the rule, what it is worth, and a few findings in a line each."""

from collections.abc import Iterator

from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study import scope
from rollsim.games.america.study.candidates import terms_in
from rollsim.games.america.study.evidence import Evidence, from_round
from rollsim.games.america.study.scope import EXPERT, NEVER, OWN_JUDGMENT, WHEN_STUCK
from rollsim.games.america.study.wording import SINGULAR, finding, plural, saves_or_costs, xs
from rollsim.inputs.options import shown
from rollsim.report.charts import Intervals, series_of
from rollsim.report.content import Blocks, Bullets, Figure, Finding, Link, Paragraph
from rollsim.text.words import counted, listed

_RIVALS = {WHEN_STUCK: "guarding whenever stuck", OWN_JUDGMENT: "expert's own judgment"}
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
    names = {NEVER: "Never guard", WHEN_STUCK: "Guard whenever stuck"}
    if evidence.contest:
        for first in evidence.starts[1:]:
            names[from_round(scope.GUARDS, first)] = f"When stuck, from round {first}"
        names.setdefault(evidence.contest.winner.condition, "Winner of the trials")
        names.setdefault(evidence.contest.shorter.condition, "The shorter rule")
        same = names[evidence.rule] if evidence.rule == WHEN_STUCK else ""
        names[evidence.rule] = f"{same} (the rule)" if same else "The rule"
    return names | {OWN_JUDGMENT: "Own judgment"}


def page_title(evidence: Evidence) -> str:
    return f"How to play {evidence.subject.game.title}"


def lead(evidence: Evidence) -> Blocks:
    book = evidence.playbook
    if evidence.advised is None:
        text = "These rules give no guards, so when to use one makes no difference."
        yield Paragraph(text, "answer")
    else:
        doubt = "These games do not show that any rule beats never guarding. The best try: "
        opening = "" if evidence.ladder_saving(evidence.rule, NEVER).sign > 0 else doubt
        yield Paragraph(f"{opening}Use a guard when {evidence.advised.words}.", "answer")
        yield Paragraph(terms_in(evidence.advised.words), "note")
    yield Bullets([*_comparisons(evidence), *_placing(evidence)])
    yield Link(f"{page_title(evidence)}: one page to print, with {counted(len(book.tips), 'rule')}")
    if evidence.advised:
        yield _headline_figure(evidence)
    yield Paragraph(" ".join(small_print(evidence)), "note")


def _placing(evidence: Evidence) -> Iterator[str]:
    book, timing = evidence.playbook, evidence.ladder_saving(OWN_JUDGMENT, WHEN_STUCK)
    is_larger = evidence.advised and book.placing_saves.low > timing.high
    against = f" Even expert's judgment of guards saves only {xs(timing)} over guarding when stuck."
    opening = "Where the numbers go matters more than when you guard. " if is_larger else ""
    yield (
        f"{opening}A playbook of {counted(len(book.tips), 'line')} averages {xs(book.score)}. Its "
        f"care in placing {saves_or_costs(book.placing_saves, 'a game')}, against using the same "
        f"powers but taking the first state that fits.{against if is_larger else ''}"
    )


def _comparisons(evidence: Evidence) -> Iterator[str]:
    if not evidence.contest:
        return
    savings = {rung: evidence.ladder_saving(evidence.rule, rung) for rung in _RIVALS}
    effects = [
        f"{saves_or_costs(savings[rung], 'a game')} against {name}"
        for rung, name in _RIVALS.items()
        if rung != evidence.rule
    ]
    yield f"Played by our strongest program (expert), the rule {listed(effects)}."
    if evidence.rule == WHEN_STUCK:
        yield "These games do not show that any longer rule does better."
    shorter = evidence.contest.shorter
    saving = evidence.ladder_saving(shorter.condition, WHEN_STUCK)
    if saving.sign > 0 and evidence.rule not in (shorter.condition, WHEN_STUCK):
        effect = f"{xs(saving)} against guarding whenever stuck"
        yield f"A shorter rule still saves {effect}: guard when {shorter.words}."


def _headline_figure(evidence: Evidence) -> Figure:
    names, ladder = rung_names(evidence), evidence.ladder[EXPERT]
    scores = {rung: ladder.score(rung) for rung in (NEVER, WHEN_STUCK, evidence.rule, OWN_JUDGMENT)}
    labels = [f"{names[rung]}: {score.mean:.2f}" for rung, score in scores.items()]
    series = series_of("", scores.values())
    chart = Intervals(labels, [series], "Xs at the end of a game (fewer is better)")
    games = counted(scope.LADDER.games(evidence.games), "game")
    caption = f"Expert played the same {games} each way. Only the choice of when to guard differs."
    return Figure("guard-rule", caption, [chart], is_narrow=True)


def small_print(evidence: Evidence) -> Iterator[str]:
    subject = evidence.subject
    yield "± is the margin of error left by the luck of the dice."
    if subject.setting:
        which = f"the first with the most guards: {subject.setting}"
        yield f"This study is of one of the experiment's settings, {which}."
    openings = {"changed": "Changed from the printed rules:", "assumed": "Rules assumed:"}
    for standing, opening in openings.items():
        settings = [
            _ASSUMPTIONS.get((note.option, note.value), f"{note.option} is {note.value}")
            for note in subject.game.rulebook.notes(subject.rules)
            if note.standing == standing
        ]
        if settings:
            yield f"{opening} {'; '.join(settings)}."
    if subject.has_quirks:
        yield "The study leaves out the policies' habits, mistakes and handicaps."
    for policy, params in subject.params.items():
        if params:
            yield f"The parameters of {policy} were {shown(params)}."


def findings(evidence: Evidence) -> list[Finding]:
    found = [_worth(evidence)]
    if evidence.contest:
        found.append(_for_a_weaker_player(evidence))
        if (share := evidence.watched.guards_on_fits).sign > 0:
            text = (
                f"Left to itself, expert spends {share.percent(0)} of its guards on dice that fit."
            )
            found.append(Finding(text, share))
    return found


def _worth(evidence: Evidence) -> Finding:
    rules = evidence.rules
    worth = {power: evidence.total_worth(power) for power in evidence.subject.powers}
    parts = [
        f"having {counted(rules[power], SINGULAR[power])} {saves_or_costs(worth[power])}"
        for power in sorted(worth, key=lambda power: -worth[power].mean)
    ]
    sentences = [f"For expert, over a whole game, {listed(parts)}."] if parts else []
    if missing := [plural(power) for power in POWERS if not rules[power]]:
        sentences.append(f"These rules give no {listed(missing, 'or')}, so those have no effect.")
    return Finding(" ".join(sentences))


def _for_a_weaker_player(evidence: Evidence) -> Finding:
    rival = NEVER if evidence.rule == WHEN_STUCK else WHEN_STUCK
    savings = [evidence.ladder_saving(evidence.rule, rival, policy) for policy in scope.PLAYERS]
    effect, name = saves_or_costs(savings[1], "a game"), _RIVALS.get(rival, "never guarding")
    text = f"For our simpler program (heuristic), the rule {effect}, compared with {name}."
    if savings[0].sign * savings[1].sign < 0:
        text += " So the advice depends on skill."
    elif all(each.sign > 0 for each in savings):
        text += " So it helps a weaker player too."
    return finding(text, savings[1])
