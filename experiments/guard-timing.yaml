# When should you use a guard, and where do the numbers go? The `powers` study answers with a page
# to print (docs/powers-study.md). For a rough report at once, add `--games 200`.
game: rolling-america
games: 8000
seed: 1
policies: [heuristic, expert]
studies: [powers]
