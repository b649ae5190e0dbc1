"""The sentences that open the report: which rule set is better balanced, and what to change."""

from collections.abc import Iterator

from rollsim.analyses.studies.balance import verdicts
from rollsim.analyses.studies.balance.evidence import Evidence
from rollsim.analyses.studies.balance.verdicts import BETTER, FAIR, FAULTS, NEITHER, Subject
from rollsim.analyses.studies.balance.words import capital, statement, statements
from rollsim.text.words import listed

_REMEDIES = {
    verdicts.PLACES: "let each player start equally often",
    verdicts.SEATS: "rotate the seats over several games",
    verdicts.DOMINANT: "change the rules so that this strategy is sometimes wrong",
    verdicts.SKILL_PAYS: "give players choices that affect the result",
}
_OFTEN = 0.25  # The opening warns of a verdict that surely fails in this share of the rule books.


def answer(evidence: Evidence) -> str:
    names, words = list(evidence.sets), evidence.words
    judged = {key: word for key, word in words.items() if key[0] in FAULTS}
    faults = {key: word for key, word in judged.items() if word == FAULTS[key[0]]}
    clauses = statements(faults, names)
    if len(names) > 1:
        everywhere = " in both" if len(names) == 2 else " in all"
        common = {statement(key[0], word) for key, word in faults.items()}
        clauses = [each + everywhere if each in common else each for each in clauses]
        if (best := words.get((BETTER, ""))) and all(each.endswith(everywhere) for each in clauses):
            clauses[-1] += f", but on average less so in {best}"
    if not faults:
        is_sure = None not in judged.values()
        found = "we found no fault" if is_sure else "no fault shows, but some are not ruled out"
        advice = "Nothing needs changing." if is_sure else "More games may settle that."
        return f"{_standing(evidence, has_fault=False)}: {found}. {advice}"
    return f"{_standing(evidence, has_fault=True)}: {listed(clauses)}. {_remedy(evidence, faults)}"


def _standing(evidence: Evidence, has_fault: bool) -> str:
    names, best = list(evidence.sets), evidence.words.get((BETTER, ""))
    if len(names) == 1:
        if has_fault:
            return f"{names[0]} is not fully balanced"
        return f"{names[0]} looks balanced"
    if (BETTER, "") not in evidence.words:
        return f"{listed(names)} are played by different numbers, so they are not ranked"
    if best not in (None, NEITHER):
        return f"{best} is better balanced than {listed(n for n in names if n != best)}"
    if len(names) == 2:
        return f"Neither {names[0]} nor {names[1]} is clearly better balanced"
    return "No rule set is clearly the best balanced"


def _remedy(evidence: Evidence, faults: dict[Subject, str]) -> str:
    best = evidence.words.get((BETTER, ""))
    if best and all(name != best for _, name in faults):
        return f"Use {best}."
    remedies = {topic: _REMEDIES[topic] for topic, _ in faults}
    if cures := evidence.cures:
        most, unit = max(max(each.fit.bonus) for each in cures), evidence.scope.game.score_unit
        verb = "give" if all(each.verdict == FAIR for each in cures) else "try giving"
        remedies[verdicts.PLACES] = (
            f"{verb} the worse places in the turn order a bonus of up to {most} {unit} a round"
        )
        if all(verdicts.sure_word(verdicts.fairness(c.after.wins("seats"))) == FAIR for c in cures):
            remedies.pop(verdicts.SEATS, None)
    return f"To mend that, {listed(remedies.values())}."


def doubts(evidence: Evidence) -> Iterator[str]:
    """The verdicts that often fail if the assumed rules are wrong."""
    for _, own, count in evidence.book_counts():
        if count.surely_fails >= _OFTEN * count.books:
            yield (
                f"{capital(listed(statements(own, list(evidence.sets))))} under the rules that we "
                f"assume, but that fails under {count.surely_fails} of {count.books} other guesses."
            )
