"""The printable page. Each line beat the simpler advice on other dice than chose it."""

from collections.abc import Iterator, Mapping

from rollsim.games.america.drawing.narration import sample_section
from rollsim.games.america.drawing.sketches import noted_sketch
from rollsim.games.america.study import answer, scope
from rollsim.games.america.study.candidates import MAP, PLAIN_NAMES, terms_in
from rollsim.games.america.study.evidence import Evidence
from rollsim.games.america.study.playbook import Playbook
from rollsim.games.america.study.wording import saves_or_costs, xs
from rollsim.report.content import Blocks, Figure, Link, Listing, Paragraph, Section
from rollsim.stats.intervals import Estimate, share_of
from rollsim.text.words import counted

BEST_GAME = "The best game"
_CAPTION = (
    "Xs a game that the list saves with the line, against the same list without it. The lines "
    "overlap, so these do not add up. If moves are still tied, spend the fewest powers; our "
    "program then went by the order of its map file."
)
_MOST_SCORES = 13
_COMMON = 0.9  # the table of scores goes as far as both players reach so often


def how_to_play(evidence: Evidence) -> Section:
    blocks = [*_playbook(evidence), *_openings(evidence), *_scores(evidence)]
    blocks.append(Paragraph(" ".join(answer.small_print(evidence)), "note"))
    return Section(answer.page_title(evidence), blocks, is_handout=True)


def _playbook(evidence: Evidence) -> Blocks:
    book = evidence.playbook
    if not book.tips:
        yield Paragraph("These games show no line of a playbook to save any Xs.")
        return
    yield Paragraph(
        f"Followed exactly, this list averages {xs(book.score)}. Take the dice in the order "
        "drawn. For each, start with all your legal moves and go down the list: each line keeps "
        "some of them, and you pass over a line that would keep none.",
        "answer",
    )
    rows = [
        [f"{number}. {tip.words}", book.line_saves(name).text()]
        for number, (name, tip) in enumerate(book.tips.items(), 1)
    ]
    yield Listing(["Rule", "Xs saved"], rows, _CAPTION)
    yield Paragraph(terms_in(" ".join(tip.words for tip in book.tips.values())), "note")
    if comparisons := list(_against_plain(book)):
        yield Paragraph(
            " ".join(["Each rule on a power was also set against simpler advice.", *comparisons])
        )


def _against_plain(book: Playbook) -> Iterator[str]:
    for number, name in enumerate(book.tips, 1):
        if name in book.plain:
            effect = saves_or_costs(book.saves_against_plain(name))
            yield f"Line {number} {effect} against {PLAIN_NAMES[name]}."


def _openings(evidence: Evidence) -> Blocks:
    sheet_map, names = evidence.rules["map"], evidence.watched.openings.names
    numbers: dict[int, list[int]] = {}
    for pair in names:
        for name in names[pair]:
            numbers.setdefault(sheet_map.states.index(name), []).extend(pair)
    notes = {state: ",".join(map(str, sorted(each))) for state, each in numbers.items()}
    places = [f"{low} or {high}: {', '.join(each)}." for (low, high), each in names.items()]
    lines = list(evidence.playbook.tips)
    use = (
        f"Line {lines.index(MAP) + 1} uses it all game, for the wild die too."
        if MAP in lines
        else "It is not advice: these games do not show that it improves the list."
    )
    caption = " ".join(["Where expert most often writes each number in round 1.", use, *places])
    yield Figure("opening-map", caption, [noted_sketch(sheet_map, notes)], is_narrow=True)


def reached(counts: Mapping[int, int], score: int) -> Estimate:
    """The share of games that end on this score or a lower one."""
    games = sum(count for each, count in counts.items() if each <= score)
    return share_of(sum(counts.values()), games, games)


def good_scores(evidence: Evidence) -> dict[int, list[Estimate]]:
    """From expert's best up: how often expert and the playbook do as well."""
    players = evidence.ladder[scope.EXPERT].counts(scope.OWN_JUDGMENT), evidence.playbook.counts
    shares = {}
    for score in range(min(players[0]), max(map(max, players)) + 1):
        shares[score] = [reached(counts, score) for counts in players]
        if all(share.mean >= _COMMON for share in shares[score]):
            break
    return shares


def _scores(evidence: Evidence) -> Blocks:
    shares = good_scores(evidence)
    shown = list(shares)[:: -(-len(shares) // _MOST_SCORES)]
    rows = [[str(score), *(_share(each.mean) for each in shares[score])] for score in shown]
    margin = max(each.reach for score in shown for each in shares[score])
    within = f"{100 * margin:.1f} percentage points"
    caption = f"How often each does this well or better, to within {within}."
    yield Listing(["Xs", "Expert", "The list"], rows, caption)
    own = evidence.ladder[scope.EXPERT].score(scope.OWN_JUDGMENT)
    games = counted(scope.LADDER.games(evidence.games), "game")
    best = counted(evidence.best_game["score"], "X")
    yield Link(
        f"Expert, our strongest program, averages {xs(own)}. See its best of {games}: {best}.",
        BEST_GAME,
    )


def _share(share: float) -> str:
    """Never 0% for what happened, nor 100% for what did not always."""
    distance = min(share, 1 - share)
    if 0 < distance < 1e-4:
        return "<0.01%" if share < 0.5 else ">99.99%"
    return f"{share:.2%}" if 0 < distance < 0.01 else f"{share:.0%}"


def best_game(evidence: Evidence) -> Blocks:
    table, record = evidence.subject.table(scope.EXPERT), evidence.best_game
    _, *told = sample_section(table, [record]).blocks
    games = counted(scope.LADDER.games(evidence.games), "game")
    text = (
        f"Expert's best of {games} ended with {counted(record['score'], 'X')}. The best of so many "
        "owes much to its dice."
    )
    yield from (Paragraph(text), *told)
