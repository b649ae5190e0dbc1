"""The scorecard: a row for each thing that a designer means by balance."""

from collections.abc import Callable, Iterator
from statistics import mean

from rollsim.analyses.studies.balance import sums, verdicts, words
from rollsim.analyses.studies.balance.evidence import Evidence
from rollsim.analyses.studies.balance.trials import (
    CARELESS,
    CHAMPION,
    LONG_GAME,
    RANDOM,
    SCREENING,
    Trial,
)
from rollsim.analyses.studies.balance.verdicts import (
    NO,
    PLACES,
    SEATS,
    UNFAIR,
    YES,
    fairness,
    sure_word,
)
from rollsim.analyses.studies.balance.words import capital, loss_words, mean_loss, percent
from rollsim.report.content import Listing
from rollsim.stats.fairness import unfairness
from rollsim.stats.intervals import average
from rollsim.text.words import listed

Cell = Callable[[Evidence, str, list[Trial]], str]


def scorecard(evidence: Evidence) -> Listing:
    rows = [
        [title, *(cell(evidence, *each) for each in evidence.sets.items()), basis]
        for title, cell, basis in _rows(evidence)
    ]
    is_solved = all(trial.table.seats[0].policy == "optimal" for trial in evidence.trials)
    caption = f"{'Perfect' if is_solved else 'Strong'} bots played, not people."
    if len(counts := evidence.scope.counts) > 1:
        caption += f" Figures are averages over {listed(map(str, counts))} players, unless they name a count."
    if counts != [1]:
        caption += f" A percentage without ± is good to about {words.PRECISE * 100:.0f} either way."
    if evidence.scope.left_out:
        caption += f" The experiment has more rule sets; these are its first {len(evidence.sets)}."
    return Listing(["Scorecard", *evidence.sets, "Rests on"], rows, caption, is_printed=True)


def _rows(evidence: Evidence) -> Iterator[tuple[str, Cell, str]]:
    game, trials = evidence.scope.game, evidence.trials
    has_rivals, topics = evidence.scope.counts != [1], {topic for topic, _ in evidence.words}
    if has_rivals:
        basis = f"Fair means within {verdicts.TOLERANCE * 100:g} wins in 100 of an equal share."
        if all(game.drawings.order_note(trial.table) for trial in trials):
            basis += " We assume that each seat starts equally often, which evens out whole games."
        yield "Seats and turn order", _fairness, basis + _held(evidence, PLACES, "rounds")
    basis = f"A careless player is a strong bot that {words.CARELESS_MEANS}."
    if most := evidence.words.get((verdicts.MORE_SKILL, "")):
        second = ", for a second bot too" if evidence.scope.stand_in else ""
        basis += f" That costs more in {most}{second}.{_held(evidence, verdicts.MORE_SKILL)}"
    yield "Luck and skill", _luck_and_skill, basis
    yield "Real choices", _choices, "Decisions with two or more legal moves."
    if has_rivals:
        basis = f"Close means won by at most {sums.CLOSE:.0%} of the score."
        yield "Comebacks and close finishes", _finishes, basis
    basis = "One-idea strategies, each set against strong play. Others may exist."
    yield "One strategy that beats all", _dominance, basis if verdicts.DOMINANT in topics else ""
    yield "Length", _length, "All players' decisions together." if has_rivals else "Strong play."


def _held(evidence: Evidence, topic: str, of: str = "") -> str:
    if not (count := evidence.book_count(topic)):
        return ""
    subject = f"The verdict on {of}" if of else "That"
    return f" {subject} held under {count.holds} of {count.books} other guesses at the rules."


def _fairness(evidence: Evidence, name: str, trials: list[Trial]) -> str:
    parts = [
        _shares(topic, evidence.words[topic, name], [t for t in trials if t.count > 1])
        for topic in (PLACES, SEATS)
        if (topic, name) in evidence.words
    ]
    return " ".join(parts) or "There are no rivals."


def _shares(topic: str, word: str | None, trials: list[Trial]) -> str:
    subject, role = ("Rounds", "to move") if topic == PLACES else ("Whole games", "seat")
    tables = [trial.wins("places" if topic == PLACES else "seats") for trial in trials]
    text = f"{subject} are {word}" if word else f"{subject} may or may not be fair"
    if word != UNFAIR and topic == SEATS and trials[0].wins("places"):
        return f"{text}."
    unfair = [str(len(each)) for each in tables if sure_word(fairness(each)) == UNFAIR]
    if 0 < len(unfair) < len(tables):
        text += f" with {listed(unfair, 'or')} players"
    shares = max(tables, key=lambda each: unfairness(each).mean)
    worst, *_, best = sorted(range(len(shares)), key=lambda index: shares[index].mean)
    ends = (
        f"the {words.ordinal(best)} {role} wins {percent(shares[best])} "
        f"and the {words.ordinal(worst)} {percent(shares[worst])}."
    )
    if len(tables) == 1:
        return f"{text}: {ends}"
    off = mean(unfairness(each).mean for each in tables)
    return f"{text}: {100 * off:.0f} off on average. With {len(shares)} players, {ends}"


def _luck_and_skill(evidence: Evidence, name: str, trials: list[Trial]) -> str:
    game, is_solo = evidence.scope.game, trials[-1].count == 1
    trials = [trial for trial in trials if (trial.count == 1) == is_solo]
    luck = average([trial.luck for trial in trials])
    has_skill, has_luck = evidence.words[verdicts.SKILL_PAYS, name] == YES, luck.mean > 0
    summary = {
        (True, True): "Both count.",
        (True, False): "Skill counts, and no luck shows.",
        (False, True): "Luck counts, and no skill shows.",
        (False, False): "Neither shows.",
    }[has_skill, has_luck]
    text = f"{summary} A careless player {loss_words(mean_loss(trials, CARELESS), is_solo, game)}"
    if long_game := evidence.scope.guide.long_game:
        text += f", and {percent(mean_loss(trials, LONG_GAME))} fewer over {long_game[0]}"
    if is_solo:
        text += f", and a random one {loss_words(mean_loss(trials, RANDOM), True, game)}"
        if has_luck:
            text += f". New dice move a score by {luck.text(1)} on average"
    return f"{text}."


def _choices(evidence: Evidence, name: str, trials: list[Trial]) -> str:
    each = mean(trial.mean("course", sums.CHOICES).mean / trial.count for trial in trials)
    text = f"About {each:.0f} a game" + (" for each player" if trials[-1].count > 1 else "")
    pays = evidence.words[verdicts.SKILL_PAYS, name]
    return f"{text}." if pays == YES else f"{text}, but they show no effect."


def _finishes(_evidence: Evidence, _name: str, trials: list[Trial]) -> str:
    if not (trials := [trial for trial in trials if trial.count > 1]):
        return "There are no rivals."
    close = f"{percent(average([trial.share('finish', 1) for trial in trials]))} of games are close"
    comebacks = [found for trial in trials if (found := trial.comebacks)]
    if len(comebacks) < len(trials):
        return f"The score seldom shows a leader halfway. {capital(close)}."
    return f"The halfway leader loses {percent(average(comebacks))} of the time, and {close}."


def _dominance(evidence: Evidence, name: str, trials: list[Trial]) -> str:
    if (verdicts.DOMINANT, name) not in evidence.words:
        return "The game has no policies or facts of a move to try."
    if evidence.words[verdicts.SKILL_PAYS, name] == NO:
        return "None: even random play does about as well as strong play."
    game, word = evidence.scope.game, evidence.words[verdicts.DOMINANT, name]
    trial = max(trials, key=lambda each: verdicts.dominance(each).mean)
    best, tried = trial.losses[CHAMPION][0], len(trial.losses[SCREENING])
    count = f" with {trial.count} players" if len(trials) > 1 else ""
    return (
        f"{ {YES: 'Yes', NO: 'None found', None: 'Perhaps'}[word] }. The best of {tried}, "
        f"{words.strategy_words(best.player, game)}, "
        f"{loss_words(best.size, trial.count == 1, game)} than strong play{count}."
    )


def _length(_evidence: Evidence, _name: str, trials: list[Trial]) -> str:
    def span(values: list[float]) -> str:
        return " to ".join(dict.fromkeys(f"{end(values):.0f}" for end in (min, max)))

    text = f"{span([trial.mean('course', sums.DECISIONS).mean for trial in trials])} decisions"
    if "behind" in trials[0].totals:
        rounds = span([trial.rounds / trial.games for trial in trials])
        text += f" in {rounds} {'round' if rounds == '1' else 'rounds'}"
    return f"About {text}."
