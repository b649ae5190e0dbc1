"""The sentences that open the report: which rule set is better balanced, and what to change."""

from collections.abc import Iterator

from rollsim.analyses.studies.balance import verdicts, words
from rollsim.analyses.studies.balance.evidence import Evidence
from rollsim.analyses.studies.balance.verdicts import BETTER, FAIR, FAULTS, PLACES, SEATS, Subject
from rollsim.text.words import listed

_REMEDIES = {
    PLACES: "let each player start equally often",
    SEATS: "play several games and take turns in each seat",
    verdicts.DOMINANT: "change the rules so that this strategy is more often wrong",
    verdicts.SKILL_PAYS: "give players choices that affect the result",
}
_OFTEN = 0.25  # The opening warns of a verdict that surely fails in this share of the rule books.


def answer(evidence: Evidence) -> str:
    judged = {key: word for key, word in evidence.words.items() if key[0] in FAULTS}
    faults = {key: word for key, word in judged.items() if word == FAULTS[key[0]]}
    if faults:
        state, reason = "is not fully balanced", listed(_fault_clauses(evidence, faults))
        advice = _remedy(evidence, faults)
    elif None in judged.values():
        state, reason = "may or may not be balanced", "these games show no fault, but leave doubt"
        advice = "More games may settle it."
    else:
        clauses = words.statements({k: str(w) for k, w in judged.items()}, list(evidence.sets))
        state, reason = "looks balanced", listed(clauses) + words.both(evidence)
        advice = "We found nothing to change."
    is_assumed = any(evidence.scope.assumed(trial.rules) for trial in evidence.trials)
    standing = _standing(evidence, state)
    if is_assumed:
        return f"Under the rules that we assume, {standing}: {reason}. {advice}"
    is_name = standing.startswith(tuple(evidence.sets))
    return f"{standing if is_name else words.capital(standing)}: {reason}. {advice}"


def _standing(evidence: Evidence, state: str) -> str:
    names = list(evidence.sets)
    if len(names) == 1:
        return f"{names[0]} {state}"
    if (BETTER, "") not in evidence.words:
        return f"{listed(names)} have different player counts, so they are not ranked"
    if best := evidence.words[BETTER, ""]:
        return f"{best} is better balanced than {listed(n for n in names if n != best)}"
    if len(names) == 2:
        return f"neither {names[0]} nor {names[1]} is clearly better balanced"
    return "no rule set is clearly the best balanced"


def _fault_clauses(evidence: Evidence, faults: dict[Subject, str]) -> list[str]:
    clauses = words.statements(faults, list(evidence.sets))
    unnamed = {words.statement(topic, word) for (topic, _), word in faults.items()}
    found = [each + words.both(evidence) if each in unnamed else each for each in clauses]
    if (best := evidence.words.get((BETTER, ""))) and unnamed.issuperset(clauses):
        found[-1] += f", but on average {best} is fairer"
    return found


def _remedy(evidence: Evidence, faults: dict[Subject, str]) -> str:
    best = evidence.words.get((BETTER, ""))
    if best and all(name != best for _, name in faults):
        return f"Use {best}."
    remedies = {topic: _REMEDIES[topic] for topic, _ in faults}
    if cures := evidence.cures:
        remedies[PLACES] = _bonus_words(evidence)
        if all(verdicts.sure_word(verdicts.fairness(c.after.wins("seats"))) == FAIR for c in cures):
            remedies.pop(SEATS, None)
    advice = listed(dict.fromkeys(remedies.values()))
    return f"To mend {'the rounds' if set(remedies) == {PLACES} else 'that'}, {advice}."


def _bonus_words(evidence: Evidence) -> str:
    bonuses, unit = [each.fit.bonus for each in evidence.cures], evidence.scope.game.score_unit
    verb = "add" if all(each.verdict == FAIR for each in evidence.cures) else "try"
    text = f"{verb} a bonus of up to {max(map(max, bonuses))} {unit} a round"
    if all(each[-1] == max(each) > 0 for each in bonuses):
        return f"{text}, the most for whoever moves last"
    return f"{text} for the worse places in the turn order"


def caveats(evidence: Evidence) -> Iterator[str]:
    """What a reader who stops after the answer must still be told."""
    seats = {word for (topic, _), word in evidence.words.items() if topic == SEATS}
    if seats == {FAIR} and words.rotates(evidence.trials, evidence):
        yield (
            f"Whole games are already fair{words.both(evidence)}, "
            "as long as each player starts equally often."
        )
    best, second = evidence.words.get((BETTER, "")), evidence.second_word((BETTER, ""))
    if best and second != best:
        yield f"Among weaker bots, {best} is not clearly ahead."
    if failures := list(_failures(evidence)):
        who = ", played by weaker bots" if evidence.scope.stand_in else ""
        yield (
            f"Our guesses at the rules matter. In {len(evidence.books)} other plausible rule "
            f"books{who}, {'; '.join(failures)}."
        )


def _failures(evidence: Evidence) -> Iterator[str]:
    """The verdicts that often fail if the assumed rules are wrong, with the ranking first."""
    for topic, own, count in sorted(evidence.book_counts(), key=lambda each: each[0] != BETTER):
        if count.surely_fails < _OFTEN * count.books:
            continue
        if topic == BETTER:
            yield words.winners(evidence)
        elif set(own.values()) == {FAIR}:
            yield f"{words.statement(topic, verdicts.UNFAIR)} in {count.surely_fails}"
        else:
            verdict = listed(words.statements(own, list(evidence.sets)))
            yield f"“{verdict}” is false in {count.surely_fails}"
