# Are there better weights for Rolling Bears' heuristic in Hollandica, against a mixed field?
name: tune-hollandica
game: rolling-bears
rules: {variant: hollandica}
policies:
  - {name: bot, policy: heuristic}
  - heuristic
  - greedy
tables:
  - [bot, greedy]
  - [bot, heuristic]
  - [bot, heuristic, greedy]
  - [bot, heuristic, heuristic, greedy]
games: 12000
seed: 2
tune:
  goal: win_rate
  player: bot
  trials: 150
  vary:
    bot.animals: {from: 0.3, to: 2}
    bot.denial: {from: 0, to: 2}
    bot.animal_denial: {from: 0, to: 2}
    bot.high_colors: {from: 0, to: 1}
    bot.color_bonus: {from: 0.3, to: 2}
    bot.columns: {from: 0, to: 2}
