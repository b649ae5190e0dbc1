# When should you stop rolling in Pig? Run it with:  rollsim run experiment.yaml
name: pig
game: pig.py
games: 200000
seed: 1

policies:
  - {name: usual, policy: hold_at, params: {points: 20}}
  - {name: challenger, policy: hold_at}

# The two take turns to start.
tables:
  - [challenger, usual]

sweep:
  challenger.points: [10, 15, 20, 25, 30, 35]
