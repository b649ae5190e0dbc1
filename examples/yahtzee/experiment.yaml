# How far is a simple habit from best play? Run it with:  rollsim run experiment.yaml
# The first run solves the game, which takes up to a minute.
name: yahtzee
game: yahtzee.py
games: 20000
seed: 1

policies: [optimal, chase_a_face]
