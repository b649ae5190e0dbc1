"""The opening of the report: the guard rule, what it is worth, and what matters more."""

from collections.abc import Iterator

from rollsim.analyses.studies.advice.study import ladder_figure
from rollsim.games.america.study.evidence import Evidence
from rollsim.games.america.study.lists import CARD, CARELESS, GREEDY, PLAYBOOK, POWERLESS
from rollsim.games.america.study.scope import EXPERT, HEURISTIC, NEVER, OWN_JUDGMENT, WHEN_STUCK
from rollsim.games.america.study.wording import SINGULAR, saves_or_costs, xs
from rollsim.inputs.options import shown
from rollsim.report.content import Blocks, Bullets, Finding, Link, Paragraph
from rollsim.text.words import counted, listed

_ASSUMPTIONS = {
    ("map", "japan"): "the map of Japan is an approximation",
    ("unplaceable_wild", "x"): "a wild that fits nowhere costs an X",
    ("guard_covers_dupe", "false"): "each circled copy of a dupe costs a guard",
    ("wild_dupe_splits", "true"): "the copies of a wild may go to two regions",
}


def lead(evidence: Evidence) -> Blocks:
    lists, ladder = evidence.lists, evidence.ladder[EXPERT]
    if evidence.advised is None:
        yield Paragraph("These rules give no guards, so there is none to use.", "answer")
    else:
        doubt = "These games do not show that any rule beats never guarding. The best try: "
        opening = "" if evidence.ladder_saving(evidence.rule, NEVER).sign > 0 else doubt
        yield Paragraph(f"{opening}Use a guard when {evidence.advised.words}.", "answer")
    yield Link(f"A card to print: {counted(len(lists.tips[CARD]), 'line')} for a whole game")
    yield Bullets(list(_comparisons(evidence)))
    rungs = {name.capitalize(): lists.field.score(name) for name in ("random", GREEDY)}
    rungs |= {f"The {name}": lists.field.score(name) for name in (CARD, PLAYBOOK)}
    rungs["Expert"] = ladder.score(OWN_JUDGMENT)
    caption = "Random and greedy are simple programs that never spend a power."
    yield ladder_figure("how-well", caption, rungs, "Mean Xs (fewer is better)")
    yield Paragraph(" ".join(small_print(evidence)), "note")


def _comparisons(evidence: Evidence) -> Iterator[str]:
    lists, rule, score = evidence.lists, evidence.rule, evidence.lists.field.score
    timing = evidence.ladder_saving(OWN_JUDGMENT, WHEN_STUCK)
    if evidence.advised:
        plain = NEVER if rule == WHEN_STUCK else WHEN_STUCK
        rival = "never guarding" if plain == NEVER else "guarding every die that would cost an X"
        behind = evidence.ladder_saving(rule, OWN_JUDGMENT)
        strong, weak = (evidence.ladder_saving(rule, plain, who) for who in (EXPERT, HEURISTIC))
        yield (
            f"For our strongest program (expert), this rule {saves_or_costs(strong)} a game, "
            f"against {rival}. For a simpler one (heuristic), it {saves_or_costs(weak)}. Against "
            f"expert's own judgment, it {saves_or_costs(behind)}."
        )
    own_lines = " Each has its own line on guards, chosen to suit it." if evidence.advised else ""
    yield (
        f"The card averages {xs(score(CARD))}, and a longer playbook {xs(score(PLAYBOOK))}."
        f"{own_lines}"
    )
    is_larger = evidence.advised and lists.placing_saves.low > timing.high
    opening = "Where the numbers go matters more than when you guard. " if is_larger else ""
    yield (
        f"{opening}The playbook's lines on powers, with no care in placing, average "
        f"{xs(score(CARELESS))}. Its placing, with no powers, averages {xs(score(POWERLESS))}."
    )


def small_print(evidence: Evidence) -> Iterator[str]:
    subject = evidence.subject
    yield "± is the margin of error from the dice."
    if subject.setting:
        yield f"This study is of the first setting with the most guards: {subject.setting}."
    openings = {"changed": "Changed from the printed rules:", "assumed": "Rules assumed:"}
    for standing, opening in openings.items():
        settings = [
            _ASSUMPTIONS.get((note.option, note.value), f"{note.option} is {note.value}")
            for note in subject.game.rulebook.notes(subject.rules)
            if note.standing == standing
        ]
        if settings:
            yield f"{opening} {'; '.join(settings)}."
    if subject.rules["unplaceable_wild"] == "skip":
        yield "Treat a wild that fits nowhere as a die that would cost an X, though it costs none."
    if subject.has_quirks:
        yield "The study leaves out the policies' habits, mistakes and handicaps."
    for policy, params in subject.params.items():
        if params:
            yield f"The parameters of {policy} were {shown(params)}."


def findings(evidence: Evidence) -> Iterator[Finding]:
    worth = {power: evidence.total_worth(power) for power in evidence.subject.powers}
    parts = [
        f"having {counted(evidence.rules[power], SINGULAR[power])} {saves_or_costs(worth[power])}"
        for power in sorted(worth, key=lambda power: -worth[power].mean)
    ]
    if parts:
        yield Finding(f"For expert, over a whole game, {listed(parts)}.")
    if (share := evidence.watched.guards_on_fits).sign > 0:
        text = f"Left to itself, expert spends {share.percent(0)} of its guards on dice that fit."
        yield Finding(text, share)
