# Are there better weights for Rolling Bears' heuristic in Wuppertal, against a mixed field?
name: tune-wuppertal
game: rolling-bears
rules: {variant: wuppertal}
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
