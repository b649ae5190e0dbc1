# Run this with: rollsim run experiment.yaml
# 'rollsim list' shows every game, rule option, policy and parameter.
game: rolling-america         # or rolling-japan; for Rolling Bears, see 'rollsim init bears'
games: 2000                   # for each policy; 1e6 and 50k work too
seed: 1                       # the same seed gives the same dice
rules: {guards: 3, dupes: 3, color_changes: 3}

policies:                     # the others are compared with the first
  - greedy
  - heuristic
  - name: patient
    policy: heuristic
    params: {guard_when: "round >= 5 and stuck"}
  - expert

# sweep:                      # play every policy at each of these values
#   rules.guards: [0, 1, 2, 3]
# tables:                     # seat policies together, to get win rates
#   - [patient, heuristic]
# studies: [powers]           # work out when to use a guard
# records: 10                 # keep the first games move by move
