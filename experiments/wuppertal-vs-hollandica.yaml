# Which variant of Rolling Bears is better balanced? See docs/balance-study.md.
# Add --games 200 for a rough first look.
game: rolling-bears
games: 10000          # each part of the study plays a stated multiple of this
seed: 8
policies: [heuristic]
cases:
  Wuppertal: {rules.variant: wuppertal}
  Hollandica: {rules.variant: hollandica}
sweep:
  players: [2, 3, 4]
studies: [balance]
