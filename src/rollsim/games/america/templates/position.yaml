# A position in Rolling America. Type in your own sheet, then rank the moves with:
#
#   rollsim advise position.yaml

game: rolling-america         # or rolling-japan
rules: {}                     # house rules, such as {guards: 2}; 'rollsim list' shows them

round: 3                      # the round being played, from 1
seen: [red, blue]             # dice already used in this round, before the roll below

# Every state that is not blank, by its code or its full name:
# a number, a number and 'guard' if it is circled, or X if it is crossed out.
sheet:
  AK: 6
  WA: 2
  CA: 3
  MT: 4
  MI: 1
  IA: 5
  TX: 2
  CO: 2
  KS: 1
  FL: 5
  LA: 3
  SC: 4
  DE: 1 guard
  Maine: 6
  Rhode Island: 3

left: {guards: 2, dupes: 2, color_changes: 3}   # powers not yet spent

dice: [green 6, yellow 2]     # the roll to resolve; the seventh die is 'wild'

# Optional: turns of your own to rank beside the coach's, and a final score to play for.
# moves:
#   - [green 6 X NM, yellow 2 TN]
# target: 8

# In place of round, seen, sheet and left, you may list the turns so far, as a record does.
