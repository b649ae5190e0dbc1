"""Advice on a position of Rolling Bears: the re-roll or the set, ranked by the chance to win."""

import numpy as np

from rollsim.coach.advice import Advice, RankedMove, gap_between, gap_text, mean_over, tie_sentence
from rollsim.games.bears.coach.candidates import Candidate, rollouts, shortlist
from rollsim.games.bears.notation.narration import state_lines
from rollsim.games.bears.notation.records import read_position
from rollsim.games.bears.rules.mechanics import WIN
from rollsim.games.bears.rules.options import rule_notes
from rollsim.games.bears.rules.stepping import State
from rollsim.inputs.node import Node
from rollsim.report.content import Listing
from rollsim.stats.intervals import share_of
from rollsim.system.threads import in_threads
from rollsim.text.words import listed

POLICY = "heuristic"
ROLLOUT_ROUNDS = 45_000  # rounds played for one piece of advice
_SHORTLIST = 6
_ROLLOUT_RANGE = 30, 20_000
_ROUNDS_PER_JOB = 1_000


def advise(document: Node) -> Advice:
    state = read_position(document)
    candidates = shortlist(state, _SHORTLIST)
    wins, scores = _play_out(state, candidates)
    order = np.lexsort((-scores.sum(axis=1), -wins.sum(axis=1)))
    candidates, wins, scores = [candidates[row] for row in order], wins[order], scores[order]
    count = wins.shape[1]
    moves = [
        RankedMove(
            move=candidate.entry,
            text=candidate.text,
            expected=mean_over(scores[row]),
            gap=gap_between(wins / WIN, 0, row),
            win_chance=share_of(count, wins[row].sum(), wins[row] @ wins[row], WIN),
        )
        for row, candidate in enumerate(candidates)
    ]
    rows = [
        [
            str(rank),
            move.text,
            move.win_chance.percent() if move.win_chance else "",
            gap_text(move.gap, percent=True) if rank > 1 else "",
            move.expected.text(1),
        ]
        for rank, move in enumerate(moves, 1)
    ]
    return Advice(
        picture=state_lines(state),
        moves=moves,
        listing=Listing(["", "Move", "Chance to win", "Gap", "Final points"], rows),
        explanation=_explain(moves, scores),
        method=(
            f"The shortlist is up to {_SHORTLIST} {'takes' if state.take_is_due else 're-rolls'} "
            f"that {POLICY} likes best. From each, {POLICY} played every seat to the end of the "
            f"game {count:,} times, with the same dice for every move. Intervals are 95%."
        ),
        rollouts=count,
        policy=POLICY,
        warnings=[_assumptions(state)],
    )


def _play_out(state: State, candidates: list[Candidate]) -> tuple[np.ndarray, np.ndarray]:
    """The mover's shares of the win and final scores, by candidate and rollout."""
    rounds = state.rules["rounds"] - int(state.position["round"])
    fewest, most = _ROLLOUT_RANGE
    count = min(max(ROLLOUT_ROUNDS // (len(candidates) * rounds), fewest), most)
    size = max(_ROUNDS_PER_JOB // rounds, 1)
    wins, scores = np.zeros((2, len(candidates), count), np.int64)

    def job(part: tuple[int, int]) -> None:
        row, start = part
        stop = min(start + size, count)
        played = rollouts(state, candidates[row].move, POLICY, 0, start, stop)
        wins[row, start:stop] = played.wins[state.seat]
        scores[row, start:stop] = played.scores[state.seat]

    parts = [(row, start) for row in range(len(candidates)) for start in range(0, count, size)]
    in_threads(job, parts)
    return wins, scores


def _explain(moves: list[RankedMove], scores: np.ndarray) -> list[str]:
    if len(moves) == 1:
        return [f"Play {moves[0].text}: {POLICY} finds no other move worth trying."]
    if all(move.gap.mean == move.gap.margin == 0 for move in moves):
        return [
            "In every rollout, all of these moves win or lose alike. "
            f"By final points, none does better than {moves[0].text}."
        ]
    ties = tie_sentence(moves)
    behind = next((row for row, move in enumerate(moves) if move.gap.sign), None)
    if behind is None:
        return [f"{ties} None won more rollouts than {moves[0].text}."]
    points = gap_between(scores, 0, behind)
    reason = {
        1: f"and ends with {points.text(1)} more points",
        0: "with no clear difference in its own points",
        -1: f"although it ends with {points.scaled(-1).text(1)} fewer points of its own",
    }[points.sign]
    gain = gap_text(moves[behind].gap, percent=True)
    verdict = f"Play {moves[0].text}: it wins {gain} more of the games than move {behind + 1}"
    return [f"{verdict}, {reason}.", *([ties] if ties else [])]


def _assumptions(state: State) -> str:
    notes = [note for note in rule_notes(state.rules) if note.standing == "assumed"]
    options = [f"'{note.option}: {note.value}'" for note in notes if note.option]
    among = f", among them {listed(options)}" if options else ""
    return f"The rule book is not public, so these figures rest on assumed rules{among}."
