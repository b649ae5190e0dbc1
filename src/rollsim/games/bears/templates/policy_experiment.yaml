# Edit my_policy.py, then run: rollsim run experiment.yaml
game: rolling-bears
games: 20000
seed: 1
rules: {variant: hollandica}    # or wuppertal

policies:
  - greedy
  - {name: mine, policy: my_policy.py}

tables:
  - [mine, greedy]

sweep:
  mine.animal_worth: [0, 6, 12, 18]
