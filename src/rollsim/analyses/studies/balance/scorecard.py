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
    UNRESOLVED,
    YES,
    fair_word,
)
from rollsim.analyses.studies.balance.words import loss_words, mean_loss, percent
from rollsim.report.content import Listing
from rollsim.stats.intervals import average, difference
from rollsim.text.words import listed

Cell = Callable[[Evidence, str, list[Trial]], str]
_MANY_DRAWS = 0.05


def scorecard(evidence: Evidence) -> Listing:
    rows = [
        [title, *(cell(evidence, *each) for each in evidence.sets.items()), basis]
        for title, cell, basis in _rows(evidence)
    ]
    is_solved = all(trial.table.seats[0].policy == "optimal" for trial in evidence.trials)
    notes = [f"The players were {'perfect' if is_solved else 'strong'} bots, not people."]
    averaged = [own for own in map(_with_rivals, evidence.sets.values()) if len(own) > 1]
    if counts := sorted({trial.count for own in averaged for trial in own}):
        notes.append(
            f"A figure that names no player count is an average over {listed(map(str, counts))} "
            "players."
        )
    notes.append("± is the margin of error.")
    if evidence.scope.counts != [1]:
        notes.append(f"Other percentages may be off by {words.PRECISE * 100:g} either way.")
    if evidence.scope.left_out:
        notes.append(f"These are only the experiment's first {len(evidence.sets)} rule sets.")
    columns = ["Scorecard", *evidence.sets, "What it rests on"]
    return Listing(columns, rows, " ".join(notes), is_printed=True)


def _with_rivals(trials: list[Trial]) -> list[Trial]:
    """Solo play is left out of averages, unless it is all that there is."""
    return [trial for trial in trials if trial.count > 1] or trials


def _rows(evidence: Evidence) -> Iterator[tuple[str, Cell, str]]:
    has_rivals = evidence.scope.counts != [1]
    if has_rivals:
        yield "Seats and turn order", _fairness, " ".join(_fairness_basis(evidence))
    basis = f"A careless player is a strong bot that {words.CARELESS_MEANS}."
    if most := evidence.words.get((verdicts.MORE_SKILL, "")):
        basis += f" That costs more in {most}"
        if count := evidence.book_count(verdicts.MORE_SKILL):
            basis += f", as it does in {count.holds} of {words.books(evidence)}"
        basis += "."
    yield "Luck and skill", _luck_and_skill, basis
    yield "Real choices", _choices, "We count decisions with two or more legal moves."
    if has_rivals:
        basis = f"Close means that the two best scores differ by at most {sums.CLOSE:.0%}."
        if "behind" in evidence.trials[0].totals:
            basis = f"Halfway is the nearest end of a round. {basis}"
        yield "Comebacks and close finishes", _finishes, basis
    basis = "We look among simple strategies, which each stress one idea. A better one may exist."
    yield "One strategy that beats all", _dominance, basis
    yield "Length", _length, "We count every decision of a game, forced or not."


def _fairness_basis(evidence: Evidence) -> Iterator[str]:
    if any(trial.wins("places") for trial in evidence.trials):
        yield "A place is where you come in a round's turn order. You keep your seat all game."
    yield f"Fair means within {verdicts.TOLERANCE * 100:g} wins in 100 of an equal share."
    if words.rotates(evidence.trials, evidence):
        yield "We assume that each seat starts equally often."


def _fairness(evidence: Evidence, name: str, trials: list[Trial]) -> str:
    parts = [
        _shares(topic, evidence.words[topic, name], [t for t in trials if t.count > 1])
        for topic in (PLACES, SEATS)
        if (topic, name) in evidence.words
    ]
    return " ".join(parts) or "There are no rivals."


def _shares(topic: str, word: str | None, trials: list[Trial]) -> str:
    subject, role = ("Rounds", "place") if topic == PLACES else ("Whole games", "seat")
    tables = [trial.wins(verdicts.WINS_BY[topic]) for trial in trials]
    text = f"{subject} are {word}" if word else f"{subject} may or may not be fair"
    if word != UNFAIR and topic == SEATS and trials[0].wins("places"):
        return f"{text}."
    unfair = [str(len(each)) for each in tables if fair_word(each) == UNFAIR]
    if 0 < len(unfair) < len(tables):
        text += f" with {listed(unfair, 'or')} players"
        if unclear := [str(len(each)) for each in tables if fair_word(each) == UNRESOLVED]:
            text += f", and may be with {listed(unclear, 'or')}"
    ranked = [sorted(enumerate(each), key=lambda pair: -pair[1].mean) for each in tables]
    if len(tables) == 1:
        (best, most), *_, (worst, least) = ranked[0]
        return (
            f"{text}: the {words.ordinal(best)} {role} wins {percent(most)} "
            f"and the {words.ordinal(worst)} {percent(least)}."
        )
    ends = [f"{percent(each[0][1])} and {percent(each[-1][1])} with {len(each)}" for each in ranked]
    ends[0] += " players"
    return f"{text}. The best and worst {role}s win {', '.join(ends)}."


def _luck_and_skill(evidence: Evidence, name: str, trials: list[Trial]) -> str:
    game, is_solo = evidence.scope.game, trials[-1].count == 1
    trials = _with_rivals(trials)
    luck = average([trial.luck for trial in trials])
    has_skill, has_luck = evidence.words[verdicts.SKILL_PAYS, name] == YES, luck.mean > 0
    summary = {
        (True, True): "Both count.",
        (True, False): "Skill counts, and no luck shows.",
        (False, True): "Luck counts, and no skill shows.",
        (False, False): "Neither shows.",
    }[has_skill, has_luck]
    careless = loss_words(mean_loss(trials, CARELESS), is_solo, game)
    text = f"{summary} A careless player {careless} than with care"
    if long_game := evidence.scope.guide.long_game:
        text += f", and {percent(mean_loss(trials, LONG_GAME))} fewer in {long_game[0]}"
    if is_solo:
        text += f". Random play {loss_words(mean_loss(trials, RANDOM), True, game)}"
        if has_luck:
            text += f". Other dice change a score by {luck.text(1)} {game.score_unit} on average"
    return f"{text}."


def _choices(evidence: Evidence, name: str, trials: list[Trial]) -> str:
    each = mean(t.mean("course", sums.CHOICES).mean / t.count for t in _with_rivals(trials))
    text = f"About {each:.0f} a game" + (" for each player" if trials[-1].count > 1 else "")
    pays = evidence.words[verdicts.SKILL_PAYS, name]
    return f"{text}, and they {'affect' if pays == YES else 'show no effect on'} the result."


def _finishes(evidence: Evidence, _name: str, trials: list[Trial]) -> str:
    if not (trials := [trial for trial in trials if trial.count > 1]):
        return "There are no rivals."
    close = percent(average([trial.share("finish", sums.IS_CLOSE) for trial in trials]))
    margin = mean(trial.mean("finish", sums.MARGIN).mean for trial in trials)
    finish = (
        f"The average winning margin is about {margin:.{0 if margin > 3 else 1}f} "
        f"{evidence.scope.game.score_unit}, and {close} of games are close."
    )
    draws = average([trial.share("finish", sums.IS_TIED) for trial in trials])
    if draws.mean >= _MANY_DRAWS:
        finish += f" In {percent(draws)} of all games, the win is shared."
    comebacks = [found for trial in trials if (found := trial.comebacks)]
    if len(comebacks) < len(trials):
        return f"The score seldom shows a leader halfway. {finish}"
    return f"The halfway leader loses {percent(average(comebacks))} of the time. {finish}"


def _dominance(evidence: Evidence, name: str, trials: list[Trial]) -> str:
    if (verdicts.DOMINANT, name) not in evidence.words:
        return "Not tested: the game has no policies of its own, and no facts about a move."
    if evidence.words[verdicts.SKILL_PAYS, name] == NO:
        return "None: even random play does about as well as strong play."
    game, word = evidence.scope.game, evidence.words[verdicts.DOMINANT, name]
    trial = max(trials, key=lambda each: verdicts.dominance(each).mean)
    best, tried = trial.losses[CHAMPION][0], len(trial.losses[SCREENING])
    summary = {YES: "One comes close to strong play", NO: "None found", None: "Unclear"}[word]
    count = f" with {trial.count} players" if len(trials) > 1 else ""
    is_weak = difference(best.size, trial.loss(RANDOM)).sign > 0
    doubt = " Even random play does better, so this test shows little." if is_weak else ""
    return (
        f"{summary}. The best of {tried}, {words.strategy_words(best.player, game)}, "
        f"{loss_words(best.size, trial.count == 1, game)} than strong play{count}.{doubt}"
    )


def _length(_evidence: Evidence, _name: str, trials: list[Trial]) -> str:
    def span(values: list[float]) -> str:
        return " to ".join(dict.fromkeys(f"{end(values):.0f}" for end in (min, max)))

    text = f"{span([trial.mean('course', sums.DECISIONS).mean for trial in trials])} decisions"
    if "behind" in trials[0].totals:
        rounds = span([trial.rounds / trial.games for trial in trials])
        text += f" in {rounds} {'round' if rounds == '1' else 'rounds'}"
    return f"About {text}."
