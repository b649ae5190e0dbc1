"""The report's sayings, its method, and the measurements that follow."""

from rollsim.analyses.studies.advice.study import as_policy, pasted
from rollsim.games.america.drawing.narration import sample_section
from rollsim.games.america.study import scope
from rollsim.games.america.study.evidence import Evidence, from_round
from rollsim.games.america.study.sayings import Tested
from rollsim.games.america.study.scope import EXPERT, PLAYERS, WHEN_STUCK
from rollsim.games.america.study.wording import SINGULAR
from rollsim.report.charts import Curves, series_of
from rollsim.report.content import Block, Blocks, Bullets, Figure, Listing, Paragraph
from rollsim.text.words import counted

_ORDINALS = "First", "Second", "Third"


def sayings(tested: dict[str, Tested]) -> Blocks:
    rows = [[each.saying, each.seen, each.verdict] for each in tested.values() if each.seen]
    caption = (
        "Expert played whole games each way. Beating one other habit does not make a saying best."
    )
    yield Listing(["Saying", "What we measured", "Verdict"], rows, caption)


def method(evidence: Evidence) -> Blocks:
    points = [
        "Every effect comes from changing one thing and replaying the same dice. Each part has "
        "dice of its own, so nothing is measured on the games that chose it.",
        f"The card and the playbook come from a search that tried {evidence.lists.tried:,} changes "
        "to lists built from the game's facts. The card may use only what can be seen at a glance.",
        "A saying is supported if following it clearly saves Xs, and contradicted if that clearly "
        "costs Xs. Keeping powers for avoiding an X is also supported if it has no clear cost, and "
        "surely none above 0.05. Skill depends on how far apart two players are: between equals, "
        "luck decides.",
        "The margins in one table are widened so that, 19 times in 20, all of them hold at once. "
        "They cover the dice only: the players are programs, not people.",
    ]
    if contest := evidence.contest:
        points.append(
            f"Expert played whole games with {counted(contest.tried, 'guard rule')}. The final "
            f"could not tell the winner from {counted(len(contest.close_rivals), 'other')}. It is "
            "advised only if it clearly beats guarding every stuck die on new dice. A die is stuck "
            "if its region has a blank state, but its number fits none."
        )
    yield Bullets(points)
    parts = (part for part in scope.PARTS if contest or part not in scope.GUARD_PARTS)
    rows = [[part.title, f"{part.games(evidence.games):,}", part.each] for part in parts]
    yield Listing(["Part", "Count", "Of what"], rows, f"'games' was {evidence.games:,}.")


def ladder(evidence: Evidence) -> Blocks:
    assert evidence.contest
    names = {scope.NEVER: "Never"}
    names |= {from_round(scope.GUARDS, n): f"When stuck, from round {n}" for n in evidence.starts}
    names |= {evidence.contest.winner.condition: "The winner of the final"}
    names |= {evidence.contest.shorter.condition: "The shorter rule", evidence.rule: "The rule"}
    names |= {WHEN_STUCK: "Whenever stuck", scope.OWN_JUDGMENT: "By its own judgment"}
    saved = {rung: evidence.ladder_saving(rung, WHEN_STUCK).text() for rung in names}
    saved[WHEN_STUCK] = "baseline"
    rows = [
        [name, *(evidence.ladder[policy].score(rung).text() for policy in PLAYERS), saved[rung]]
        for rung, name in names.items()
    ]
    caption = (
        f"The shorter rule is to use a guard when {evidence.contest.shorter.words}. Expert learned "
        "the game while free to guard as it liked, so with practice it might do better at a habit."
    )
    yield Listing(
        ["When to guard", "Xs of expert", "Xs of heuristic", "Saved by expert"], rows, caption
    )


def worth(evidence: Evidence) -> Blocks:
    rows = []
    for power in evidence.subject.powers:
        for policy in PLAYERS:
            each = [evidence.worth_of(power, rank, policy).text() for rank in evidence.ranks(power)]
            total = evidence.total_worth(power, policy).text()
            rows.append([SINGULAR[power].capitalize(), policy, total, *each])
    caption = "Xs a game saved. The second guard's worth is that of having two over having one."
    yield Listing(["Power", "Player", "All", *_ORDINALS], rows, caption)


def timing(evidence: Evidence) -> Blocks:
    rounds, panels = [str(first) for first in evidence.starts], []
    for power in evidence.subject.powers:
        series = [series_of(each, evidence.start_costs(power, each).values()) for each in PLAYERS]
        name = f"{SINGULAR[power].capitalize()}s"
        panels.append(Curves(rounds, series, "Starting round", "Xs lost", name, reference=0))
    caption = (
        "The player keeps a power until some round. From then on it guards every stuck die, dupes "
        "at every chance, or changes the color of every die that has no place. The Xs are lost "
        "against its own judgment, so lower is better."
    )
    yield Figure("power-timing", caption, panels, is_narrow=True)


def best_game(evidence: Evidence) -> Blocks:
    _, *told = sample_section(evidence.subject.table(EXPERT), [evidence.best_game]).blocks
    games = counted(scope.LADDER.games(evidence.games), "game")
    yield from (Paragraph(f"This was expert's best of {games}, and owes much to its dice."), *told)


def trying(evidence: Evidence) -> list[Block]:
    policies = [as_policy(name, tips) for name, tips in evidence.lists.tips.items()]
    for name, when in (("stuck", WHEN_STUCK), ("rule", evidence.rule)) if evidence.contest else ():
        policies.append({"name": name, "policy": EXPERT, "params": {"guard_when": when}})
    return pasted(policies)
