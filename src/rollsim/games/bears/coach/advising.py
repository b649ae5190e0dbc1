"""Advice on a position of Rolling Bears: the re-roll or the set, ranked by the chance to win."""

import numpy as np

from rollsim.coach.advice import Advice, RankedMove, gap_text, tie_sentence, with_reasons
from rollsim.coach.rollouts import gap_between, mean_over, roll_out_each, work_for
from rollsim.compiled.dice import seed_for
from rollsim.engine.table import Player, Rules, Table
from rollsim.games.bears.coach.candidates import entry_of, line_of, shortlist
from rollsim.games.bears.coach.own_moves import read_own_moves
from rollsim.games.bears.coach.reasons import reasons_for
from rollsim.games.bears.notation import narration, records
from rollsim.games.bears.policies.catalog import POLICIES
from rollsim.games.bears.rules.mechanics import WIN
from rollsim.games.bears.rules.options import NAME, has_target, rule_notes
from rollsim.games.bears.rules.stepping import State
from rollsim.inputs.node import Node
from rollsim.inputs.options import resolve
from rollsim.simulation.match import Match
from rollsim.stats import intervals
from rollsim.stats.wins import win_shares
from rollsim.text.words import listed

POLICY = "heuristic"
ROLLOUT_ROUNDS = 45_000  # rounds played for one piece of advice
_SHORTLIST = 6
_PILOT_GAMES = 8  # which tell how many rounds are left before a target is reached
_MOST_ROLLOUTS = 20_000


def advise(document: Node) -> Advice:
    state = records.read_position(document)
    own = [(line_of(state, move), move) for move in read_own_moves(document, state)]
    candidates = own + [each for each in shortlist(state, _SHORTLIST) if each[0] not in dict(own)]
    wins, scores = play_out(state, [move for _, move in candidates])
    order = np.lexsort((-scores.sum(axis=1), -wins.sum(axis=1)))
    candidates, wins, scores = [candidates[row] for row in order], wins[order], scores[order]
    count = wins.shape[1]
    chances = [intervals.share_of(count, row.sum(), row @ row, WIN) for row in wins]
    gaps = [gap_between(wins / WIN, 0, row) for row in range(len(wins))]
    moves = [
        RankedMove(
            move=entry_of(state, move),
            text=text,
            expected=mean_over(scores[row]),
            gap=gaps[row],
            win_chance=chances[row],
            own=text in dict(own),
        )
        for row, (text, move) in enumerate(candidates)
    ]
    moves = with_reasons(
        moves, lambda row: reasons_for(state, candidates[0][1], candidates[row][1])
    )
    return Advice(
        picture=narration.state_lines(state),
        moves=moves,
        columns={
            "Chance to win": [chance.percent() for chance in chances],
            "Gap": ["", *(gap_text(gap, percent=True) for gap in gaps[1:])],
            "Final points": [move.expected.text(1) for move in moves],
        },
        explanation=_explain(moves, wins, scores),
        method=(
            f"The shortlist is up to {_SHORTLIST} {'takes' if state.take_is_due else 're-rolls'} "
            f"that {POLICY} likes best{', beside your own' if own else ''}. "
            f"From each, {POLICY} played every seat to the end of the "
            f"game {count:,} times, with the same dice for every move. Intervals are 95%."
        ),
        rollouts=count,
        policy=POLICY,
        warnings=[assumptions(state)],
    )


def rollout_table(rules: Rules, players: int) -> Table:
    player = Player(POLICY, POLICY, resolve(POLICIES[POLICY].params, {}))
    return Table(NAME, rules, (player,) * players)


def play_out(state: State, moves: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """The mover's shares of the win, in units of WIN, and final scores, by move and rollout."""
    table = rollout_table(state.rules, state.players)
    seeds = seed_for(0, "rollout/dice"), seed_for(0, "rollout/policy")

    def play(move: int, indices: range) -> np.ndarray:
        after = state.copy()
        after.apply(move)
        return Match(table, *seeds).play(indices.start, indices.stop, after.position).scores.T

    rounds = state.rules["rounds"] - int(state.position["round"])
    if has_target(state.rules):
        pilot = Match(table, *seeds).play(0, _PILOT_GAMES, state.position).details
        rounds = -(-int(pilot["round_lengths"].sum()) // _PILOT_GAMES)
    scores = roll_out_each(
        play, moves, rounds, work_for(len(moves), ROLLOUT_ROUNDS), _MOST_ROLLOUTS
    )
    return win_shares(scores, WIN)[..., state.seat], scores[..., state.seat]


def _explain(moves: list[RankedMove], wins: np.ndarray, scores: np.ndarray) -> list[str]:
    if len(moves) == 1:
        return [f"Play {moves[0].text}: {POLICY} finds no other move worth trying."]
    if (wins == wins[0]).all():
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


def assumptions(state: State) -> str:
    notes = [note for note in rule_notes(state.rules) if note.standing in ("assumed", "changed")]
    options = [f"'{note.option}: {note.value}'" for note in notes if note.option in state.rules]
    among = f", among them {listed(options)}" if options else ""
    kinds = "assumed or changed" if any(n.standing == "changed" for n in notes) else "assumed"
    return f"The rule book is not public, so these figures rest on {kinds} rules{among}."
