"""Every analysis, in the order in which they are read, played and reported."""

from rollsim.analyses.comparison.analysis import ComparisonAnalysis
from rollsim.analyses.fairness.analysis import FairnessAnalysis
from rollsim.analyses.habits.analysis import HabitsAnalysis
from rollsim.analyses.interface import Analysis
from rollsim.analyses.kept.analysis import KeptAnalysis
from rollsim.analyses.questions.analysis import QuestionsAnalysis
from rollsim.analyses.ranking.analysis import RankingAnalysis
from rollsim.analyses.records.analysis import RecordsAnalysis
from rollsim.analyses.studies.analysis import StudyAnalysis
from rollsim.analyses.tuning.analysis import TuningAnalysis

ANALYSES: tuple[type[Analysis], ...] = (
    TuningAnalysis,
    QuestionsAnalysis,
    StudyAnalysis,
    HabitsAnalysis,
    RankingAnalysis,
    ComparisonAnalysis,
    FairnessAnalysis,
    KeptAnalysis,
    RecordsAnalysis,
)
