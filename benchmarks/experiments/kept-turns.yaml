game: rolling-america
policies: [greedy]
keep: {turns: all}
