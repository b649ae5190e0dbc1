# Are there better weights for Rolling Bears' heuristic in Hollandica, against a mixed field?
# Its constants were refined by this search, run once with the tables of each number of players.
name: tune-hollandica
game: rolling-bears
rules: {variant: hollandica}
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
    bot.color_bonus: {from: 0.5, to: 1.5}
    bot.columns: {from: 0.3, to: 2.5}
    bot.new_colors: {from: 0, to: 4}
