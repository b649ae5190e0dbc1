# A question of your own. Run it with:  rollsim run experiment.yaml
# 'rollsim list rolling-america' explains every fact that a condition may name.
name: my-questions
game: rolling-america
games: 20000

# The first policy is asked. 'expert' is stronger, and much slower.
policies: [heuristic]

questions:
  - ask: Which state takes the X?
    when: stuck                       # facts of the position
    options:                          # each says which moves it allows
      a dead one: cross and dead
      a live one: cross and not dead
    by: round                         # optional: split the answer by one or two facts
