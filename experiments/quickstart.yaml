# Three ways to play Rolling America, on the same million games.
name: quickstart
game: rolling-america
games: 1e6
seed: 1
policies: [greedy, random, heuristic]
