# A game so far. Ask for the best move with: rollsim advise position.yaml
game: rolling-bears
rules: {variant: hollandica}
players: 2

# Each round is a list of turns. Stop after a roll to ask which set to take, or, once the
# opening is over, after a take to ask which dice to re-roll.
rounds:
  - - roll: [green 3, white animal, blue 3, grey 1, black 5]
      take: [green 3, blue 3]
      columns: {green: 5, blue: 4}      # the value chosen for each new color
    - roll: [green 1, white 2, blue 5, grey 4, black 2]
      take: [white 2, white animal]
      columns: {white: 4}
    - roll: [green 2, white 5, blue 4, grey 2, black animal]
    # After the opening, a turn looks like this:
    # - {reroll: [grey 1, black 5], roll: [grey 4, black 2], take: []}

# Optional: moves of your own to rank beside the coach's. A re-roll is written {reroll: [...]}.
# moves:
#   - {take: [blue 4, blue 5]}
