"""The sentences that open the report: which rule set is better balanced, and what to change."""

from collections.abc import Iterator

from rollsim.analyses.studies.balance import verdicts, words
from rollsim.analyses.studies.balance.evidence import Evidence
from rollsim.analyses.studies.balance.verdicts import (
    BETTER,
    FAIR,
    FAULTS,
    PLACES,
    SEATS,
    UNFAIR,
    Subject,
    fair_word,
)
from rollsim.text.words import listed

_REMEDIES = {
    SEATS: "play several games and take turns in each seat",
    verdicts.DOMINANT: "change the rules so that this strategy is more often wrong",
    verdicts.SKILL_PAYS: "give players choices that affect the result",
}
_OFTEN = 0.25  # The opening warns of a verdict that surely fails in this share of the rule books.


def answer(evidence: Evidence) -> str:
    judged = {key: word for key, word in evidence.words.items() if key[0] in FAULTS}
    best = evidence.winner
    if faults := _faults(evidence):
        state, reason = "is not fully balanced", listed(_fault_clauses(evidence, faults, best))
        advice = _remedy(evidence, faults, best)
    elif None in judged.values():
        state, reason = "may or may not be balanced", "these games show no fault, but leave doubt"
        advice = "More games may settle it."
    else:
        clauses = words.statements({k: str(w) for k, w in judged.items()}, list(evidence.sets))
        each = "in each, " if len(evidence.sets) > 1 else ""
        state, reason = "looks balanced", each + listed(clauses)
        advice = "We found nothing to change."
    standing = _standing(evidence, state, best)
    if evidence.is_ranking_fragile:
        reason = f"under the rules that we assume, {reason}"
    elif any(evidence.scope.assumed(trial.rules) for trial in evidence.trials):
        return f"Under the rules that we assume, {standing}: {reason}. {advice}"
    is_name = standing.startswith(tuple(evidence.sets))
    return f"{standing if is_name else words.capital(standing)}: {reason}. {advice}"


def _faults(evidence: Evidence) -> dict[Subject, str]:
    return {k: word for k, word in evidence.words.items() if word and word == FAULTS.get(k[0])}


def _standing(evidence: Evidence, state: str, best: str | None) -> str:
    names = list(evidence.sets)
    if len(names) == 1:
        return f"{names[0]} {state}"
    if (BETTER, "") not in evidence.words:
        return f"{listed(names)} have different player counts, so they are not ranked"
    if best:
        return f"{best} is better balanced than {listed(n for n in names if n != best)}"
    if len(names) == 2:
        return f"neither {names[0]} nor {names[1]} is clearly better balanced"
    return "no rule set is clearly the best balanced"


def _fault_clauses(evidence: Evidence, faults: dict[Subject, str], best: str | None) -> list[str]:
    clauses = words.statements(faults, list(evidence.sets))
    unnamed = {words.statement(topic, word) for (topic, _), word in faults.items()}
    found = [each + words.both(evidence) if each in unnamed else each for each in clauses]
    if best and unnamed.issuperset(clauses):
        found[-1] += f", but on average {best} is fairer"
    return found


def _remedy(evidence: Evidence, faults: dict[Subject, str], best: str | None) -> str:
    if best and all(name != best for _, name in faults):
        return f"Use {best}."
    remedies = {topic: _REMEDIES.get(topic) or _bonus_words(evidence) for topic, _ in faults}
    if _do_cures_mend_seats(evidence):
        remedies.pop(SEATS, None)
    advice = ", and ".join(remedies.values())
    return f"To mend {'the rounds' if set(remedies) == {PLACES} else 'that'}, {advice}."


def _do_cures_mend_seats(evidence: Evidence) -> bool:
    """Seats can be unfair where rounds are not, and then they have no cure."""
    unfair = {(t.name, t.count) for t in evidence.trials if fair_word(t.wins("seats")) == UNFAIR}
    after = (each.after for each in evidence.cures)
    return unfair <= {(t.name, t.count) for t in after if fair_word(t.wins("seats")) == FAIR}


def _bonus_words(evidence: Evidence) -> str:
    bonuses, unit = [each.fit.bonus for each in evidence.cures], evidence.scope.game.score_unit
    verb = "add" if all(each.verdict == FAIR for each in evidence.cures) else "try"
    text = f"{verb} a bonus of up to {max(map(max, bonuses))} {unit} a round"
    if any(any(each.old_bonus) for each in evidence.cures):
        text += " instead of the present one"
    if all(each[-1] == max(each) > 0 for each in bonuses):
        text += ", with the most for the last player in the turn order"
    else:
        text += " for the worse places in the turn order"
    is_nudged = any(each.fit.nudge for each in evidence.cures)
    return f"{text}, and make the small change listed with it" if is_nudged else text


def caveats(evidence: Evidence) -> Iterator[str]:
    """What a reader who stops after the answer must still be told."""
    seats = {word for (topic, _), word in evidence.words.items() if topic == SEATS}
    if seats == {FAIR} and words.rotates(evidence.trials, evidence):
        yield (
            f"At the skill that we tested, whole games are fair{words.both(evidence)}, "
            "as long as each player starts equally often."
        )
    best, second = evidence.words.get((BETTER, "")), evidence.second_word((BETTER, ""))
    if evidence.is_ranking_fragile:
        is_rounds = {topic for topic, _ in _faults(evidence)} == {PLACES}
        lead = "has the fairer rounds on average" if is_rounds else "is ahead"
        yield f"{best} {lead}, but that rests on our guesses at the rules."
    elif best and second != best:
        yield f"Among weaker bots, {best} is not clearly ahead."
    if all(topic != verdicts.DOMINANT for topic, _ in evidence.words):
        yield "We could not test whether one simple strategy beats all."
    if failures := list(_failures(evidence)):
        who = ", with weaker bots (computer players)" if evidence.scope.stand_in else ""
        yield f"We tried {words.books(evidence)}{who}."
        yield from (f"{each}." for each in failures)


def _failures(evidence: Evidence) -> Iterator[str]:
    """The verdicts that often fail if the assumed rules are wrong, with the ranking first."""
    for topic, own, count in sorted(evidence.book_counts(), key=lambda each: each[0] != BETTER):
        is_fragile = topic == BETTER and evidence.is_ranking_fragile
        if count.surely_fails < _OFTEN * count.books and not is_fragile:
            continue
        if topic == BETTER:
            yield words.winners(evidence)
        elif set(own.values()) == {FAIR}:
            text = (
                f"{words.capital(words.statement(topic, UNFAIR))} in {count.surely_fails} of them"
            )
            if topic == SEATS and _is_the_start_to_blame(evidence):
                text += ", but only where players do not start equally often"
            yield text
        else:
            verdict = listed(words.statements(own, list(evidence.sets)))
            yield f"“{verdict}” is false in {count.surely_fails} of them"


def _is_the_start_to_blame(evidence: Evidence) -> bool:
    rotating = [t for book in evidence.book_trials for t in book if words.rotates([t], evidence)]
    found = {fair_word(trial.wins("seats")) for trial in rotating}
    return bool(found) and UNFAIR not in found
