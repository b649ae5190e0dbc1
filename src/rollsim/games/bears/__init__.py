"""Rolling Bears. `game.BEARS` is all that the shared layers see; the rest is listed here.

For a coach:

    records.read_position(node) -> steps.State    a record that stops before a re-roll or after
                                                  a roll; .seat, .take_is_due, .totals, .rules
    records.read_record(node) -> records.Replay   any record, with its turns and last state
    telling.state_lines(state)                    the pool and the boards as terminal text
    advice.shortlist(state, limit)                candidates: .move, and .text in record notation
    advice.rollouts(state, move, policy, seed, start, stop)
                                                  .scores and .wins by seat and rollout, on dice
                                                  that are the same for every move

For studies:

    playing.play_facts(table, seed, start, stop)  the games of `Game.play` by game, round and
                                                  seat: scores, points by source, turns, choices
    sections.seat_shares, sections.position_shares
                                                  win shares with intervals, from summed details
    weights.TACTICS                               heuristic's parameters: 0 switches a tactic
                                                  off, and more than 1 leans on it

All of these may be called from several threads. Inside, the rules are `state`, `sets` and
`rules`; `engine` plays them; `baselines`, `heuristic`, `expert` and `user_api` choose moves.
"""
