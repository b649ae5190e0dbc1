"""The key `questions`."""

from dataclasses import dataclass
from typing import ClassVar

from rollsim.analyses.interface import Analysis, DataTable, Fields, Output, Run
from rollsim.analyses.questions.chapter import play_questions, questions_chapter, table_rows
from rollsim.analyses.questions.model import Question, read_questions
from rollsim.experiment.cells import Plan
from rollsim.experiment.loading import check_words, seated_policies
from rollsim.experiment.model import Experiment
from rollsim.experiment.variations import MAX_CELLS
from rollsim.inputs.options import as_data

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
        return experiment.adding(cls(questions), questions=as_data(questions))

    def play(self, run: Run) -> Output:
        answers = play_questions(run.experiment, self.questions, run.games, run.runner)
        chapters = questions_chapter(run.experiment, self.questions, answers, run.may_play)
        return Output(chapters, tables={"questions": DataTable(_COLUMNS, table_rows(answers))})

    @property
    def activity(self) -> str:
        return "answering the questions"
