"""The key `decide`: the run goes on until all that it asks is settled."""

from rollsim.analyses.interface import Analysis
from rollsim.experiment.model import Experiment
from rollsim.inputs.node import Node
from rollsim.runner.stages import Runner, UnfinishedError
from rollsim.stats.sequential import Look, looks


def require_something_to_decide(experiment: Experiment, place: Node) -> None:
    if not (_deciding(experiment) or experiment.seats_any_policy):
        remedy = "Add a second policy, a sweep or a question"
        if "score" not in experiment.decide:
            remedy = "Win rates are compared only where 'tables' seats rivals. Decide by 'score'"
        raise place.error(
            f"nothing here is compared in {' or '.join(experiment.decide)}, so there is nothing "
            f"to decide. {remedy}, or leave 'decide' out."
        )


def last_look(experiment: Experiment, runner: Runner) -> tuple[Look, bool]:
    """Where the run ends, and whether all is settled there."""
    if not (analyses := _deciding(experiment)):
        return Look(experiment.games), False
    finished = None
    for look in looks(experiment.games, len(analyses)):
        try:
            # The cells come last among the analyses, but they are the cheapest to play.
            if all(each.is_settled(experiment, look, runner) for each in reversed(analyses)):
                return look, True
        except UnfinishedError:  # A stopped run is being drawn. Intervals hold only at its looks.
            return finished or look, False
        finished = look
    return look, False


def _deciding(experiment: Experiment) -> list[Analysis]:
    return [each for each in experiment.asked(Analysis) if each.has_decisions(experiment)]
