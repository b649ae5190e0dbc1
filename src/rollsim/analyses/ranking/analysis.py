"""The ranking, which 'tables: round-robin' asks for."""

from dataclasses import astuple
from typing import ClassVar

from rollsim.analyses.interface import Analysis, DataTable, Fields, Output, Run
from rollsim.analyses.ranking.chapter import circle_warnings, leagues_of, ranking_chapter
from rollsim.experiment.cells import Plan
from rollsim.experiment.model import Experiment

_COLUMNS = ["rank", "policy", "games", "win_rate", "win_ci_low", "win_ci_high"]


class RankingAnalysis(Analysis):
    tables: ClassVar = {"ranking": ["case", *_COLUMNS]}

    @classmethod
    def read(cls, fields: Fields, plan: Plan, experiment: Experiment) -> Experiment:
        return experiment.adding(cls()) if plan.round_robin else experiment

    def play(self, run: Run) -> Output:
        rows = []
        for point, league in leagues_of(run.results):
            games = league.games * league.tables_each
            for name, rate in league.win_rates.items():
                rows.append([*point.column_values, league.rank(name), name, games, *astuple(rate)])
        return Output(
            ranking_chapter(run.results, run.best.cell.point if run.best else None),
            tables={"ranking": DataTable(["case", *run.experiment.swept_keys, *_COLUMNS], rows)},
            warnings=circle_warnings(run.results),
        )
