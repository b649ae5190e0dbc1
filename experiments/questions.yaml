# Six questions that players of Rolling America ask.
name: questions
game: rolling-america
policies: [expert, {name: contender, policy: expert}]
tables: [[expert], [contender, contender, contender]]
games: 8000
seed: 1

questions:
  - ask: Where should an early 6 go?
    when: number == 6 and round <= 2
    options:
      edge: neighbors <= 3 and not power
      middle: neighbors >= 5 and not power
    by: round

  - ask: Should I guard a number that fits nowhere?
    when: stuck
    options:
      guard: guard and not (dupe or color_change)
      take the X: cross
    by: [round, guards_left]

  - ask: Should I dupe the wild die?
    when: wild
    options:
      dupe: dupe and not guard
      keep: not (dupe or guard)

  - ask: Should Tennessee be filled first?
    when: round == 1 and not wild
    options:
      now: state == Tennessee and not power
      later: state != Tennessee and not power
    by: number

  - ask: Which die first?
    options:
      the tighter die: {first: fits <= 1}
      the freer die: {first: fits > 1}

  - ask: I am two behind in round 7. Should I spend my powers now?
    player: contender
    when: round == 7 and lead == -2
    options:
      spend: power
      save: not power
