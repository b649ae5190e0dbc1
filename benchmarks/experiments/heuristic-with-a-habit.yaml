game: rolling-america
policies:
- {policy: heuristic, params: {habits: [{avoid: kills > 0}]}}
