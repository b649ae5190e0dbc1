"""The two sheets to print: the family card, and the playbook for the keen."""

import re

from rollsim.analyses.studies.advice.words import HOW_TO_READ, facts_used
from rollsim.games.america.drawing.sketches import noted_sketch
from rollsim.games.america.study import answer, card, scope
from rollsim.games.america.study.evidence import Evidence
from rollsim.games.america.study.lists import CARD, PLAYBOOK
from rollsim.games.america.study.wording import xs
from rollsim.report.content import Blocks, Figure, Link, Listing, Paragraph
from rollsim.stats.intervals import Estimate, share_of
from rollsim.text.words import counted

BEST_GAME = "The best game"
_MOST_SCORES = 6
_COMMON = 0.9  # The table of scores goes as far as both players reach so often.


def family_card(evidence: Evidence) -> Blocks:
    lists = evidence.lists
    yield Paragraph(
        "Take the dice in the order drawn, and go down the list for each. Use a power only when "
        "its line says so. Each line chooses among the moves that the lines above it leave."
    )
    for number, (tip, words) in enumerate(zip(lists.tips[CARD], lists.words(CARD), strict=True), 1):
        yield Figure(f"card-{number}", f"{number}. {words}", [card.picture(tip)], is_small=True)
    if lists.on_map in lists.tips[CARD]:
        yield _opening_map(evidence)
    yield Paragraph(" ".join(card.notes(lists.tips[CARD], lists.on_map, evidence.rules)))
    average = xs(lists.field.score(CARD))
    score = f"Our program, which breaks ties in a fixed order, averages {average} with this card."
    yield Paragraph(" ".join([score, *answer.small_print(evidence)]), "note")


def playbook(evidence: Evidence) -> Blocks:
    lists, facts = evidence.lists, evidence.subject.game.facts
    tips, score = lists.tips[PLAYBOOK], lists.field.score(PLAYBOOK)
    yield Paragraph(f"This list needs counting, and averages {xs(score)}. {HOW_TO_READ}")
    lines = enumerate(lists.words(PLAYBOOK))
    rows = [[f"{n + 1}. {words}", lists.line_saves(PLAYBOOK, n).text()] for n, words in lines]
    caption = "The savings overlap. Without a power's line, the power is never spent."
    yield Listing(["Line", "Xs saved"], rows, caption)
    terms = (fact.about for fact in facts_used(tips, facts) if re.search("[:;] ", fact.about))
    yield Paragraph(" ".join(f"{each[0].upper()}{each[1:]}." for each in terms), "note")
    if lists.on_map in tips and lists.on_map not in lists.tips[CARD]:
        yield _opening_map(evidence)
    yield from _scores(evidence)
    yield Paragraph("Rules assumed, and other small print: see the card.", "note")


def _opening_map(evidence: Evidence) -> Figure:
    sheet_map, numbers = evidence.rules["map"], dict[int, list[int]]()
    for pair, names in evidence.watched.openings.names.items():
        for name in names:
            numbers.setdefault(sheet_map.states.index(name), []).extend(pair)
    notes = {state: ",".join(map(str, sorted(each))) for state, each in numbers.items()}
    caption = "Use this map in every round. It shows where our strongest program most often starts."
    return Figure("opening-map", caption, [noted_sketch(sheet_map, notes)], is_narrow=True)


def good_scores(evidence: Evidence) -> dict[int, dict[str, Estimate]]:
    """From expert's best up: how often expert and each list do as well."""
    players = {scope.EXPERT: evidence.ladder[scope.EXPERT].counts(scope.OWN_JUDGMENT)}
    players |= {
        PLAYBOOK: evidence.lists.field.counts(PLAYBOOK),
        "family": evidence.lists.field.counts(CARD),
    }
    shares: dict[int, dict[str, Estimate]] = {}
    for score in range(min(players[scope.EXPERT]), max(map(max, players.values())) + 1):
        for name, counts in players.items():
            games = sum(count for each, count in counts.items() if each <= score)
            shares.setdefault(score, {})[name] = share_of(sum(counts.values()), games, games)
        if all(share.mean >= _COMMON for share in shares[score].values()):
            break
    return shares


def _scores(evidence: Evidence) -> Blocks:
    shares = good_scores(evidence)
    shown = list(shares)[:: -(-len(shares) // _MOST_SCORES)]
    rows = [
        [str(score), *(_share(each.mean) for each in shares[score].values())] for score in shown
    ]
    margin = 100 * max(each.reach for score in shown for each in shares[score].values())
    caption = f"How often each does this well or better, to within {margin:.1f} percentage points."
    yield Listing(["Xs", "Expert", "The playbook", "The card"], rows, caption)
    yield Link(f"See expert's best game: {counted(evidence.best_game['score'], 'X')}.", BEST_GAME)


def _share(share: float) -> str:
    """Never 0% for what happened, nor 100% for what did not always."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"
