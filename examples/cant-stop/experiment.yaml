# Is 28 the right number in the Rule of 28? Run it with:  rollsim run experiment.yaml
name: cant-stop
game: cant_stop.py
games: 100000
seed: 1

policies: [rule_of_28]

sweep:
  rule_of_28.limit: [20, 24, 28, 32, 36]
