# A finished game of Rolling Bears. Type in your own turns, then grade every seat with:
#
#   rollsim review record.yaml
#
# Each round is a list of turns, and the seats take them in the order of play:
#
#   reroll    the dice picked up from the pool; not during the opening
#   roll      how the dice landed
#   take      the set taken, or [] for none
#   columns   Hollandica only: the value chosen for each new color

game: rolling-bears
rules: {variant: hollandica}    # or wuppertal; 'rollsim list' shows the other options
players: 2
seats: [Ann, Ben]               # optional; over several records, each name gets its own trend

rounds:
  # round 1
  - - roll: [green 4, white 3, blue 3, grey 5, black 4]
      take: [white 3, blue 3]
      columns: {white: 5, blue: 4}
    - roll: [green 2, white 4, blue 3, grey animal, black 4]
      take: [grey 5, grey animal]
      columns: {grey: 5}
    - roll: [green 3, white 3, blue 2, grey animal, black 3]
      take: [green 3, white 3, blue 3, black 3]
      columns: {green: 3, black: 2}
    - roll: [green 3, white animal, blue 2, grey animal, black 4]
      take: [white 4, white animal]
      columns: {white: 4}
    - roll: [green animal, white 3, blue 5, grey animal, black 4]
      take: [green 2, green 3, green 4, green animal]
    - roll: [green 4, white 1, blue 1, grey 2, black 1]
      take: [white 1, blue 1, black 1]
      columns: {blue: 3, black: 2}
    - reroll: [blue 2, grey animal, grey animal, black 4, black 4, black 4]
      roll: [blue 2, grey 2, grey 4, black 1, black 3, black 4]
      take: [green 4, grey 4, black 4]
      columns: {grey: 1}
    - reroll: [blue 2, grey 2, grey animal, black 1, black 3, black 4]
      roll: [blue 5, grey animal, grey animal, black 1, black 1, black 5]
      take: [blue 2, grey 2]
    - reroll: [white 3, blue 5, grey animal, grey animal, black 1, black 1]
      roll: [white 1, blue 3, grey 1, grey 2, black 4, black 4]
      take: [black 4, black 5]
    - reroll: [white 1, blue 3, blue 5, black 4]
      roll: [white 3, blue 2, blue 3, black 1]
      take: [grey 1, grey 2]
    - reroll: [white 3, black 1]
      roll: [white 2, black 5]
      take: [blue 2, blue 3]
    - reroll: [white 2, black 5]
      roll: [white 3, black 4]
      take: []
    - reroll: [white 3, black 4]
      roll: [white 1, black 1]
      take: [white 1, black 1]
  # round 2
  - - roll: [green 2, white 2, blue 3, grey 5, black animal]
      take: [green 2, white 2]
      columns: {green: 5, white: 4}
    - roll: [green animal, white 5, blue 3, grey 1, black 3]
      take: [black 3, black animal]
      columns: {black: 5}
    - roll: [green 2, white 2, blue 3, grey animal, black 3]
      take: [green 2, green animal]
    - roll: [green animal, white 3, blue 2, grey animal, black animal]
      take: [grey 1, grey animal]
      columns: {grey: 4}
    - roll: [green 2, white 4, blue 2, grey 5, black 4]
      take: [white 2, white 3, white 4, white 5]
    - roll: [green 3, white 1, blue 3, grey 2, black 5]
      take: [black 3, black 4, black 5]
    - reroll: [green animal, white 1, blue 3, blue 3, grey 2, grey 5]
      roll: [green 5, white 5, blue animal, blue animal, grey 1, grey 5]
      take: [green 5, white 5, grey 5]
      columns: {grey: 3}
    - reroll: [green 2, blue 2, blue 3, grey 5, grey animal, black animal]
      roll: [green 4, blue 1, blue 5, grey 1, grey 5, black 1]
      take: [blue 1, blue 2, blue 3, blue 5, blue animal]
      columns: {blue: 3}
    - reroll: [blue animal, grey 1, grey 1, grey 5, black 1]
      roll: [blue animal, grey 1, grey 3, grey animal, black 2]
      take: [green 3, green 4]
    - reroll: [blue animal, grey 1, grey 3, grey animal, black 2]
      roll: [blue 2, grey 5, grey 5, grey animal, black 3]
      take: []
    - reroll: [blue 2, grey 5, black 3]
      roll: [blue 5, grey 2, black animal]
      take: [grey 5, grey animal]
    - reroll: [blue 5, grey 2, black animal]
      roll: [blue 1, grey 1, black 3]
      take: [blue 1, grey 1]

scores: [210, 171]              # optional; checked against the turns
