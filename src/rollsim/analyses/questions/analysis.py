"""The key `questions`."""

from dataclasses import dataclass, replace
from typing import ClassVar

from rollsim.analyses.interface import Analysis, DataTable, Fields, Output, Run
from rollsim.analyses.questions.chapter import play_questions, questions_chapter, table_rows
from rollsim.analyses.questions.model import Question, read_questions
from rollsim.experiment.cells import Plan
from rollsim.experiment.loading import check_words, seated_policies
from rollsim.experiment.model import Experiment
from rollsim.experiment.notes import solo_notes
from rollsim.experiment.variations import MAX_CELLS
from rollsim.inputs.options import as_data
from rollsim.runner.stages import Runner
from rollsim.stats.sequential import Look

_COLUMNS = ["question", "cell", "policy", "kind", "group", "option", "metric", "samples"]
_COLUMNS += ["diff", "ci_low", "ci_high"]


@dataclass(frozen=True)
class QuestionsAnalysis(Analysis):
    questions: tuple[Question, ...]

    keys = ("questions",)
    tables: ClassVar = {"questions": _COLUMNS}

    @classmethod
    def read(cls, fields: Fields, plan: Plan, experiment: Experiment) -> Experiment:
        node, seated = fields.get("questions"), seated_policies(plan.entries, plan.tables)
        questions = tuple(read_questions(node, plan.game.facts, plan.entries, seated))
        if not questions:
            return experiment
        if len(questions) * len(experiment.cells) > MAX_CELLS:
            raise fields["questions"].error(
                f"each question is answered in every cell. The limit is {MAX_CELLS:,} answers."
            )
        asked = {n: [c for q in questions if q.player == n for c in q.conditions] for n in seated}
        check_words(plan.game, experiment.cells, asked)
        cells = experiment.cells
        notes = (n for q in questions for n in solo_notes(plan.game, cells, q.player, q.facts))
        experiment = replace(experiment, notes=tuple(dict.fromkeys([*experiment.notes, *notes])))
        return experiment.adding(cls(questions), questions=as_data(questions))

    def has_decisions(self, experiment: Experiment) -> bool:
        asked = {question.player for question in self.questions}
        seats = (c.table.seats for c in experiment.cells if len(c.table.seats) > 1)
        has_wins = any(player.name in asked for players in seats for player in players)
        return "score" in experiment.decide or (has_wins and "win_rate" in experiment.decide)

    def is_settled(self, experiment: Experiment, look: Look, runner: Runner) -> bool:
        answers = play_questions(experiment, self.questions, look, runner)
        every = (each for by_cell in answers for _, answer in by_cell for each in answer.by_metric)
        return all(each.is_settled() for each in every if each.metric in experiment.decide)

    def play(self, run: Run) -> Output:
        experiment, look = run.experiment, Look(run.games, run.results.outcomes.widening)
        answers = play_questions(experiment, self.questions, look, run.runner)
        chapters = questions_chapter(experiment, self.questions, answers, run.may_play)
        columns = [*_COLUMNS, "verdict"] if experiment.decide else _COLUMNS
        return Output(chapters, tables={"questions": DataTable(columns, table_rows(answers))})

    @property
    def activity(self) -> str:
        return "answering the questions"
