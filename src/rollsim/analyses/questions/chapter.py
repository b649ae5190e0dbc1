"""Playing an experiment's questions, and their chapter of the report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rollsim.analyses.questions import charts
from rollsim.analyses.questions.answers import (
    Answer,
    Asked,
    EndlessOptionError,
    question_sums,
    with_luck,
)
from rollsim.analyses.questions.model import Question, option_text
from rollsim.analyses.questions.verdicts import TONES, Verdict
from rollsim.engine.habits.words import in_words, option_in_words
from rollsim.experiment.model import Cell, Experiment
from rollsim.report.content import Block, Chapter, Code, Finding, Listing, Paragraph, Section
from rollsim.runner.copies import SPLIT_WINS
from rollsim.runner.luck_pilot import LUCK_NOTE
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Task
from rollsim.stats.sequential import Look
from rollsim.system.fingerprint import fingerprint
from rollsim.text.words import listed, quote

_MOST_TOLD = 8  # cells, for each question

Answers = list[list[tuple[Cell, Answer]]]  # by question, for each cell where its player sits


def play_questions(
    experiment: Experiment, questions: Sequence[Question], look: Look, runner: Runner
) -> Answers:
    """On the dice of the cells themselves, so that a habit is what a separate experiment finds."""
    asked = [
        (number, cell, Asked(cell.table, question))
        for number, question in enumerate(questions)
        for cell in experiment.cells
        if any(player.name == question.player for player in cell.table.players)
    ]
    is_by_score = list(experiment.decide) == ["score"]
    fair = with_luck([each for *_, each in asked], experiment.games, runner, is_by_score)
    asked = [(number, cell, each) for (number, cell, _), each in zip(asked, fair, strict=True)]
    while True:
        tasks = [Task(question_sums, each, experiment.seed, look.games) for *_, each in asked]
        try:
            by_task = runner.stage(
                f"Asking to {look.games:,}" if experiment.decide else "Asking", tasks
            )
            break
        except EndlessOptionError as error:
            asked = [(n, cell, _leaving_out(each, *error.args)) for n, cell, each in asked]
    answers: Answers = [[] for _ in questions]
    for (number, cell, each), sums in zip(asked, by_task, strict=True):
        answer = Answer(each, sums.totals, None, experiment.decide, look.widening * len(asked))
        answers[number].append((cell, answer))
    return answers


def _leaving_out(asked: Asked, culprit: str, branch: int) -> Asked:
    if fingerprint(asked) != culprit:
        return asked
    return replace(asked, endless=tuple(sorted({*asked.endless, branch})))


def table_rows(answers: Answers) -> list[list[Any]]:
    return [
        [number, cell.number, answer.asked.question.player, *row]
        for number, by_cell in enumerate(answers, 1)
        for cell, answer in by_cell
        for row in answer.rows()
    ]


def questions_chapter(
    experiment: Experiment, questions: Sequence[Question], answers: Answers, may_play: bool
) -> list[Chapter]:
    """Without `may_play` no policy's code runs, so the examples are left out."""
    findings, sections = [], []
    for number, (question, by_cell) in enumerate(zip(questions, answers, strict=True), 1):
        is_one_table = len({cell.seating for cell, _ in by_cell}) == 1
        verdicts = {
            _label(cell, is_one_table): Verdict(experiment.game, answer) for cell, answer in by_cell
        }
        told = list(_told(verdicts))
        ask = question.ask + "." * question.ask[-1:].isalnum()
        findings += [replace(each, claim=f"{ask} {each.claim}") for each in told]
        blocks: list[Block] = [Paragraph(each.claim) for each in told]
        if len(told) == 1:
            answer, figures = next(iter(verdicts.values())).sentences()[:2]
            blocks = [Paragraph(answer, "answer"), *map(Paragraph, filter(None, [figures]))]
        if any(answer.has_copies for _, answer in by_cell):
            blocks.append(Paragraph(f"{SPLIT_WINS} There, the answer goes by score.", "warning"))
        blocks += _cautions(experiment, question)
        blocks += _details(f"question-{number}", verdicts, experiment.seed if may_play else None)
        sections.append(Section(question.ask, [*blocks, *_as_asked(experiment, question)]))
    method = (
        "Taken once, the player makes its best move within an option, and then plays on as usual. "
        "As a habit, it takes the option every time that the situation arises. A situation counts "
        "only if every option has a move, and all options meet the same dice. Each answer holds "
        "for the player who was asked, and another player may do best with another option. "
        "questions.csv has every figure."
    )
    if any(answer.asked.luck for by_cell in answers for _, answer in by_cell):
        method += f" {LUCK_NOTE}"
    sections.append(Section("How questions are answered", [Paragraph(method, "note")]))
    return [
        Chapter("questions", "Your questions", findings, sections, is_printed=True, tones=TONES)
    ]


def _label(cell: Cell, is_one_table: bool) -> str:
    """Only what tells it from the others."""
    return f"{(is_one_table and cell.point.label) or cell.label} (cell {cell.number})"


def _told(verdicts: dict[str, Verdict]) -> Iterator[Finding]:
    for cell, verdict in list(verdicts.items())[:_MOST_TOLD]:
        finding = verdict.finding()
        yield (
            replace(finding, claim=f"With {cell}: {finding.claim}")
            if len(verdicts) > 1
            else finding
        )
    if len(verdicts) > _MOST_TOLD:
        yield Finding(
            f"The answers in {len(verdicts) - _MOST_TOLD:,} more cells are in questions.csv."
        )


def _cautions(experiment: Experiment, question: Question) -> Iterator[Block]:
    by_caution: dict[str, list[str]] = {}
    for name, lines in zip(question.names, question.options, strict=True):
        named = {fact for line in lines for fact in line.condition.facts}
        if lines[0].verb != "first":
            by_caution.setdefault(experiment.game.option_caution(named), []).append(quote(name))
    for caution, names in by_caution.items():
        if caution:
            yield Paragraph(f"To meet {listed(names, 'or')}, {caution}", "warning")


def _details(name: str, verdicts: dict[str, Verdict], seed: int | None) -> Iterator[Block]:
    """Beyond the overview, they are of the first cell where the question arose."""
    arisen = [(cell, verdict) for cell, verdict in verdicts.items() if verdict.answer.once]
    if arisen:
        yield from charts.overview(name, verdicts)
    for cell, verdict in arisen[:1]:
        if len(verdicts) > 1:
            yield Paragraph(f"The rest of this section is about {cell}.", "note")
        if verdict.answer.groups:
            yield charts.by_group(f"{name}-groups", verdict)
        sentences = verdict.by_group(), verdict.own_judgment(), verdict.how_often()
        yield from (Paragraph(text) for text in sentences if text)
        if seed is not None:
            yield from _example(f"{name}-example", verdict, seed)


def _example(name: str, verdict: Verdict, seed: int) -> Iterator[Block]:
    game, answer = verdict.game, verdict.answer
    must_differ = bool(answer.totals["differing"])
    example = answer.asked.example(seed, answer.habit.samples, must_differ)
    assert example
    table, state = answer.asked.table, example.state
    moves = dict(zip(verdict.names, example.moves, strict=True))
    which = "the first where the options differ" if must_differ else "the first where it arose"
    yield Paragraph(f"An example from game {example.game + 1:,}, {which}:")
    if game.drawings.choice:
        yield replace(game.drawings.choice(table, state, moves), name=name)
    else:
        yield Code("\n".join(game.notation.describe(table, state)[1]))
    rows = [[option, game.notation.move_text(table, state, move)] for option, move in moves.items()]
    yield Listing(
        ["Option", "Move"], rows, "The answer is an average: it may not hold in this position."
    )


def _as_asked(experiment: Experiment, question: Question) -> Iterator[Block]:
    facts = experiment.game.facts
    rows = [["when", question.when.text, in_words(question.when, facts)]]
    for name, lines in zip(question.names, question.options, strict=True):
        rows.append([name, option_text(lines), option_in_words(lines, facts)])
    yield Listing(
        ["Part", "As written", "In words"], rows, f"The question, as put to {question.player}."
    )
