# Three questions that players of Rolling Bears ask, under both rule sets.
name: bears-questions
game: rolling-bears
policies: [heuristic]
games: 10000
seed: 1

cases:
  Wuppertal: {rules.variant: wuppertal}
  Hollandica: {rules.variant: hollandica}

questions:
  - ask: Should I re-roll the animal that my opponent wants?
    when: rerolling and pool_wanted > 0
    options:
      re-roll it: wanted > 0
      leave it: wanted == 0

  - ask: Animals or points, when I am behind in animals?
    when: not rerolling and herd < opponent_herd
    options:
      animals: herd_gain > 0
      points: animals == 0 and points > 0
    by: pool_animals

  - ask: Should I break up the best set to hunt for a better one?
    when: rerolling and best_points > 0
    options:
      keep it: keeps_best
      break it: not keeps_best
    by: pool_size
