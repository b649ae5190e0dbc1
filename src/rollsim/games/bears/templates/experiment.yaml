# Run this with: rollsim run experiment.yaml
game: rolling-bears
games: 20000
seed: 1

rules:
  variant: hollandica     # or wuppertal
  # The rule book is not public, so these are assumed. Correct them if you own the box.
  min_set: 2              # the fewest dice in a set
  must_take: true         # a player who can take a set must
  animal_tie: all         # who scores a tied Best Animal Set: all, none or rank

policies:
  - greedy
  - heuristic
  - name: no-denial
    policy: heuristic
    params: {denial: 0}   # 'rollsim list' shows every parameter

# Who plays whom, 2 to 4 at a table. The players take turns in each seat.
tables:
  - [heuristic, greedy]
  - [no-denial, greedy]
