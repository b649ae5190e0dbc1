# Run this with: rollsim run experiment.yaml
game: rolling-america
games: 20k
seed: 1
policies:
  - greedy                    # the others are compared with the first
  - name: mine
    policy: my_policy.py      # relative to this file
    params: {guard_from: 4}   # replaces the default in PARAMS
