# A strategy as a short list. Run it with:  rollsim run experiment.yaml
# 'rollsim list rolling-america' explains every fact that a line may name.
name: my-playbook
game: rolling-america
games: 20000

policies:
  - name: mine
    policy: playbook
    params:
      # Each line narrows the moves that the lines above left. One that would leave none is skipped.
      habits:
        - avoid: color_change and fits > 0
        - avoid: guard and not stuck
        - avoid: dupe and round < 4
        - avoid: cross or skip
        - least: kills
        - prefer: dupe
        - least: options_lost
  - greedy
  - heuristic
  # A child: a good player who often moves at random, with more guards to make up for it.
  - {name: kid, policy: heuristic, params: {mistakes: 0.3}, rules: {guards: 5}}
