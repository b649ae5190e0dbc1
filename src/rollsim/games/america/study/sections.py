"""The parts of the report that come from whole games, and the method."""

from rollsim.analysis.claims import Judgment, method_listing, verdict_key, verdict_listing
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study import scope as parts
from rollsim.games.america.study.answer import rung_names
from rollsim.games.america.study.contest import Contest
from rollsim.games.america.study.evidence import Evidence
from rollsim.games.america.study.examples import scouted_games
from rollsim.games.america.study.scope import EXPERT, HEURISTIC, PLAYERS
from rollsim.games.america.study.whole_games import (
    COLOR_CHANGES,
    DUPES,
    GUARDS,
    MOST_RANKS,
    NEVER,
    WHENEVER_STUCK,
    starting_rounds,
)
from rollsim.games.america.study.wording import ORDINALS, plural, saves_or_costs, xs
from rollsim.report.charts import Bars, Chart, Curves, Intervals, series_of
from rollsim.report.content import Block, Bullets, Figure, Listing, Paragraph, Section
from rollsim.stats.intervals import UNKNOWN
from rollsim.text.words import counted, listed

_HABITS = {
    GUARDS: "guard every stuck die",
    DUPES: "dupe every die that allows it",
    COLOR_CHANGES: "change the color of every die that has no place in its region",
}
_GUARD_PARTS = (parts.SURVEY, parts.HEATS, parts.FINAL, parts.CARD, parts.SCOUTING, parts.EXAMPLES)


def ladder_section(evidence: Evidence) -> Section:
    names = rung_names(evidence)
    savings = {
        policy: {rung: evidence.ladder_saving(rung, WHENEVER_STUCK, policy) for rung in names}
        for policy in PLAYERS
    }
    drawn = [rung for rung in names if rung != NEVER]
    chart = Intervals(
        [names[rung] for rung in drawn],
        [series_of(policy, [savings[policy][rung] for rung in drawn]) for policy in PLAYERS],
        "Xs a game saved, against guarding whenever stuck",
        reference=0,
    )
    rows = [
        [
            name,
            *(evidence.ladder[policy].score(rung).text() for policy in PLAYERS),
            "baseline" if rung == WHENEVER_STUCK else savings[EXPERT][rung].text(),
        ]
        for rung, name in names.items()
    ]
    columns = ["When to guard", "Xs of expert", "Xs of heuristic", "Saved by expert"]
    text = (
        "Each rung of the ladder is one habit of guarding. Every rung plays the same dice, and the "
        "player still picks the state, the order of the two dice and its other powers. All of "
        "expert's rungs share one model: it learned the game while free to guard as it liked. "
        "Had it practiced each habit, it might do a little better with it."
    )
    games = counted(parts.LADDER.games(evidence.games), "game")
    caption = (
        f"Further right is better. Expert and heuristic each played {games} on each rung. Never "
        "guarding is in the table only."
    )
    note = "The last column is against guarding whenever stuck; a minus means that it costs Xs."
    return Section(
        "The ladder: from never to own judgment",
        [Paragraph(text), Figure("guard-ladder", caption, [chart]), Listing(columns, rows, note)],
    )


def contest_section(contest: Contest) -> Section:
    text = (
        f"We scored {counted(contest.considered, 'rule')} of up to three terms against expert's "
        f"opinion of guarding and holding in sampled positions. Expert played whole games with the "
        f"best {contest.shortlisted}, and then more with the best {len(contest.behind)}. The "
        "winner's figures in this report come from yet other dice, so they owe nothing to a lucky "
        "trial. "
    )
    if rivals := contest.close_rivals:
        text += f"The final could not tell the winner from {counted(len(rivals), 'other rule')}."
    elif len(contest.behind) > 1:
        lead = list(contest.behind.values())[1]
        text += f"The winner beat every other finalist, the nearest by {xs(lead)} a game."
    rows = [
        [rule.words, rule.condition]
        + (["-", "winner"] if rule == contest.winner else [gap.text(), _standing(gap.sign)])
        for rule, gap in contest.behind.items()
    ]
    columns = ["Use a guard when", "guard_when", "Xs behind", "Verdict"]
    listing = Listing(columns, rows, "The final, played by expert.")
    return Section("How the rule was chosen", [Paragraph(text.strip()), listing])


def _standing(sign: int) -> str:
    return "worse" if sign else "too close to call"


def worth_section(evidence: Evidence) -> Section:
    powers = [power for power in POWERS if evidence.ranks(power)]
    panels: list[Chart] = [
        Bars(
            [ORDINALS[rank] for rank in evidence.ranks(power)],
            [
                series_of(
                    policy, [evidence.worth_of(power, k, policy) for k in evidence.ranks(power)]
                )
                for policy in PLAYERS
            ],
            "",
            "Xs a game saved",
            plural(power).capitalize(),
            reference=0,
        )
        for power in powers
    ]
    rows = [
        [
            plural(power).capitalize(),
            policy,
            *(
                (
                    evidence.worth_of(power, k, policy) if k in evidence.ranks(power) else UNKNOWN
                ).text()
                for k in range(1, MOST_RANKS + 1)
            ),
            evidence.total_worth(power, policy).text(),
        ]
        for power in powers
        for policy in PLAYERS
    ]
    text = (
        "The first guard is worth what a player with one guard saves over a player with none, on "
        "the same dice; the second, two over one; and so on for each power. The other two powers "
        f"stay at their usual number. {_ranking(evidence, powers)}"
    )
    games = counted(parts.WORTH.games(evidence.games), "game")
    caption = f"Expert and heuristic each played {games} with each number of each power."
    columns = ["Power", "Player", *(name.capitalize() for name in ORDINALS.values()), "All"]
    return Section(
        "What each power is worth",
        [
            Paragraph(text.strip()),
            Figure("power-worth", caption, panels, columns=len(panels)),
            Listing(columns, rows, "Xs a game saved."),
        ],
    )


def _ranking(evidence: Evidence, powers: list[str]) -> str:
    """Which kind of power saves most, for each player, where the intervals leave no doubt."""
    if len(powers) < 2:
        return ""
    leaders = {}
    for policy in PLAYERS:
        worth = {power: evidence.total_worth(power, policy) for power in powers}
        floor = max(each.low for each in worth.values())
        leaders[policy] = [plural(power) for power in powers if not worth[power].high < floor]
    phrases = {
        policy: f"{names[0]} save the most"
        if len(names) == 1
        else f"{listed(names)} are too close to rank"
        for policy, names in leaders.items()
    }
    if phrases[EXPERT] == phrases[HEURISTIC]:
        return f"For both players, {phrases[EXPERT]}."
    return f"For expert, {phrases[EXPERT]}; for heuristic, {phrases[HEURISTIC]}."


def timing_section(evidence: Evidence) -> Section:
    rules = evidence.subject.rules
    powers = [power for power in POWERS if rules[power]]
    panels: list[Chart] = [
        Curves(
            [str(first) for first in starting_rounds(rules)],
            [
                series_of(policy, list(evidence.start_costs(power, policy).values()))
                for policy in PLAYERS
            ],
            "Starting round",
            "Xs lost",
            plural(power).capitalize(),
            reference=0,
        )
        for power in powers
    ]
    text = (
        "Suppose that you keep a power until some round, and from then on spend it at the first "
        "chance. Which round should that be? We set the round ourselves. Looking at when powers "
        "happened to be spent would mislead, because bad dice cause both early powers and more Xs."
    )
    caption = (
        "Xs a game lost against the player's own judgment, so lower is better. Expert and "
        "heuristic each played every starting round on the same dice."
    )
    blocks: list[Block] = [
        Paragraph(text),
        Figure("power-timing", caption, panels, columns=len(panels)),
        Bullets([_best_start(evidence, power) for power in powers]),
    ]
    return Section("When to start spending", blocks)


def _best_start(evidence: Evidence, power: str) -> str:
    best, *tied = evidence.best_starts(power)
    if len(tied) + 1 == len(starting_rounds(evidence.subject.rules)):
        return f"These games cannot say when to start spending {plural(power)}."
    when = f"round {listed(map(str, sorted([best, *tied])), 'or')}"
    when += " (too close to tell apart)" if tied else ""
    effect = saves_or_costs(evidence.start_costs(power)[best], "a game")
    return (
        f"If the habit is to {_HABITS[power]}, expert does best to start in {when}. Compared with "
        f"that habit, judging each chance for itself {effect}."
    )


def claims_section(judgments: list[Judgment]) -> Section:
    caption = (
        "Expert played every test. For luck and skill it played heuristic, so those two verdicts "
        "depend on how far apart these programs are: between equals, luck decides."
    )
    return Section(
        "Is the usual advice true?", [verdict_listing(judgments, caption), verdict_key()]
    )


def method_section(evidence: Evidence, judgments: list[Judgment]) -> Section:
    rows = [
        [
            part.name,
            f"{part.multiple:g}",
            f"{(scouted_games if part == parts.SCOUTING else part.games)(evidence.games):,}",
            part.each,
        ]
        for part in parts.PARTS
        if evidence.contest or part not in _GUARD_PARTS
    ]
    points = [
        "Every effect comes from changing one thing and replaying the same dice. Each part has "
        "dice of its own.",
        "To fork a position is to finish the game from it in two ways. Forks from one game are "
        "related, so each game counts once in a margin of error.",
        "The margins of the differences in one table or panel are widened so that, 19 times in 20, "
        "all of them hold at once. They cover the dice only: the players are programs, not people.",
    ]
    if evidence.card:
        points.append(
            "For the pocket card, each sampled game sets aside an assigned number of guards, and "
            "its forks have just those left. So that number says nothing about earlier luck."
        )
    caption = f"The experiment's 'games' was {evidence.games:,}."
    return Section(
        "How the study was done",
        [
            Bullets(points),
            Listing(["Part", "Times 'games'", "Count", "Of what"], rows, caption),
            method_listing(judgments, "The test of each claim."),
        ],
    )
