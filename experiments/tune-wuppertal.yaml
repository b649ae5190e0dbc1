# Are there better weights for Rolling Bears' heuristic in Wuppertal, against a mixed field?
# Its constants were refined by this search, run once with the tables of each number of players.
name: tune-wuppertal
game: rolling-bears
rules: {variant: wuppertal}
policies:
  - {name: bot, policy: heuristic}
  - heuristic
  - greedy
tables: [[bot, greedy], [bot, heuristic]]
# tables: [[bot, greedy, greedy], [bot, heuristic, heuristic]]
# tables: [[bot, greedy, greedy, greedy], [bot, heuristic, heuristic, heuristic]]
games: 48000
seed: 2
tune:
  goal: win_rate
  player: bot
  trials: 80
  vary:
    bot.animals: {from: 0.6, to: 1.8}
    bot.denial: {from: 0.4, to: 1.6}
    bot.animal_denial: {from: 0.3, to: 1.7}
    bot.high_colors: {from: 0, to: 0.5}
