# When should you use a guard? The `powers` study answers with a rule, a pocket card and a verdict
# on the usual advice (docs/powers-study.md). For a rough report at once, add `--games 200`.
game: rolling-america
games: 8000
seed: 1
policies: [heuristic, expert]
studies: [powers]
