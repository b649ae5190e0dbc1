# A finished game of Rolling America. Type in your own turns, then grade the game with:
#
#   rollsim review record.yaml
#
# A turn lists its two dice in the order resolved. A move is a die, then what you did:
#
#   blue 4 MT           wrote it in a state (a code or a full name); the seventh die is 'wild'
#   blue 4 MT guard     circled it, with a guard
#   blue 4 MT + ND      wrote it twice, with a dupe
#   blue 4 FL           a state of another region spends a color change
#   blue 4 X MT         crossed out a state
#   blue 4 skip         the region was full

game: rolling-america         # or rolling-japan
rules: {}                     # house rules, such as {guards: 2}; 'rollsim list' shows them

turns:
  # round 1
  - [yellow 3 AR, orange 1 WA]
  - [green 1 WY, wild 3 NM]
  - [red 3 DE, purple 4 VT]
  # round 2
  - [purple 6 ME, wild 3 OK]
  - [yellow 2 CO + KS, red 2 OH]
  - [green 3 TX, orange 6 AK]
  # round 3
  - [yellow 4 MS, orange 4 HI]
  - [purple 2 NJ, blue 1 SD + MN]
  - [wild 3 PA, green 4 X NE]
  # round 4
  - [red 6 SC, blue 5 GA]
  - [green 4 skip, wild 1 ND + UT]
  - [purple 3 NY, yellow 1 KY]
  # round 5
  - [wild 5 AL, orange 4 NV guard]
  - [red 3 MD, blue 2 MT]
  - [yellow 6 FL, green 6 skip]
  # round 6
  - [wild 1 ID, purple 1 RI guard]
  - [yellow 1 IA, green 2 skip]
  - [blue 2 WI, orange 6 AZ guard]
  # round 7
  - [red 3 X VA, blue 3 MI]
  - [green 6 skip, orange 6 CA]
  - [purple 1 X MA, yellow 4 LA]
  # round 8
  - [purple 5 NH, blue 2 IL]
  - [wild 3 CT, green 5 skip]
  - [red 6 NC, yellow 3 X MO]

score: 8                      # optional; checked against the turns
