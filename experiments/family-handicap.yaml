# How many guards make a child's games even? The child plays one die in four at random.
name: family-handicap
game: rolling-america
policies:
  - {name: parent, policy: heuristic}
  - {name: child, policy: heuristic, params: {mistakes: 0.25}}
tables: [parent, child]
games: 20000
seed: 1
tune:
  goal: even
  player: child
  vary:
    child.rules.guards: {from: 3, to: 12}
