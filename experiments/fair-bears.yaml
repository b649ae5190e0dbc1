# Which bonuses for moving later give every place an equal share of the rounds?
name: fair-bears
game: rolling-bears
rules: {variant: wuppertal}
players: 4
policies: [heuristic]
games: 10000
seed: 1
tune:
  goal: fair_order
  trials: 100
  vary:
    rules.position_bonus.2: {from: 0, to: 12}
    rules.position_bonus.3: {from: 0, to: 12}
    rules.position_bonus.4: {from: 0, to: 12}
