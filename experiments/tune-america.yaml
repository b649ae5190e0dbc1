# Are there better weights for Rolling America's heuristic? The mean of three rule sets counts.
name: tune-america
game: rolling-america
policies: [heuristic]
games: 50000
seed: 2
cases:
  printed: {}
  no guards: {rules.guards: 0}
  japan: {rules.map: japan, rules.guards: 0, rules.dupes: 0}
tune:
  goal: score
  trials: 600
  vary:
    heuristic.one_fit: {from: 0.1, to: 0.39}
    heuristic.two_fit: {from: 0.2, to: 0.57}
    heuristic.three_fit: {from: 0.2, to: 0.7}
    heuristic.all_fit: {from: 0.3, to: 0.8}
    heuristic.open_border: {from: 0.04, to: 0.11}
    heuristic.crowding: {from: 0.01, to: 0.044}
    heuristic.dupe_crowding: {from: 0.01, to: 0.039}
    heuristic.fade: {from: 0.6, to: 1.8}
    heuristic.guard_price: {from: 0.5, to: 1.6}
    heuristic.guard_hurry: {from: 0.6, to: 1.7}
    heuristic.dupe_price: {from: 0.4, to: 1.3}
    heuristic.dupe_hurry: {from: 0.7, to: 2.1}
    heuristic.color_change_price: {from: 0.5, to: 1.5}
    heuristic.color_change_hurry: {from: 1, to: 3.1}
