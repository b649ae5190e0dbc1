# A question of your own. Run it with:  rollsim run experiment.yaml
# 'rollsim list rolling-bears' explains every fact that a condition may name.
name: my-bears-questions
game: rolling-bears
rules: {variant: wuppertal}
games: 10000

policies: [heuristic]

questions:
  - ask: Should I re-roll the bear that my opponent wants?
    # A turn has two decisions, so say which: 'rerolling', or 'not rerolling' for the take.
    when: rerolling and in_pool == bear and opponent_holds == bear
    options:                          # each says which moves it allows
      re-roll it: animal == bear
      leave it: animal != bear
    by: opponent_herd                 # optional: split the answer by one or two facts
